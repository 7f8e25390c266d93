//! Saving a model into bytes, for flash or EEPROM. `docs/formats.md` specifies the format.

mod bytes;
#[cfg(feature = "embedded-storage-03")]
pub mod flash;
mod header;
mod info;
mod migrate;
mod payload;
mod record;
mod restore;
mod saved;
mod slots;
pub mod unit;

pub use info::{ModelKind, RecordInfo};
pub use migrate::{Migrate, Migration, Tunable};
pub use record::Record;

#[cfg(doc)]
use crate::error::Error;
use crate::error::Result;
use crate::model::{Model, ModelOutputs};
use payload::State;

/// A model that can be saved and restored, and then carries on bit for bit as the original would.
///
/// [`restore`](Self::restore) is strict, and small in flash. It takes a record of any version into a model built
/// as the saved one was: with the same kernel or features, hyperparameters, noise and forgetting.
/// Of your own kernel or feature map the fingerprint holds only what its
/// [`identify`](crate::Kernel::identify) tells. Your kernel and mean function are also checked at the
/// saved inputs, which catches most changes above 0.1%; your feature map is not checked at all.
///
/// After a change of those settings, load the same bytes with [`Migrate::migrate`].
///
/// ```
/// use picogp::prelude::*;
///
/// type Tracker = Window<kernel::Matern32<f32>, 8>;
/// const FRESH: Tracker = Window::new(kernel::Matern32::new(1.0), Noise::std_dev(0.1));
///
/// let mut model = FRESH;
/// model.observe(0.0, 1.0)?;
/// let mut bytes = [0; Tracker::SAVED_SIZE];
/// model.save(&mut bytes)?;
///
/// let mut rebooted = FRESH;
/// rebooted.restore(&bytes)?;
/// assert_eq!(rebooted.predict(0.5), model.predict(0.5));
/// # Ok::<(), picogp::Error>(())
/// ```
pub trait Persist: Model + State {
    /// The number of bytes that [`save`](Self::save) writes, however many readings there are.
    const SAVED_SIZE: usize = Self::RECORD_SIZE;

    /// Writes the model to the front of `buffer`, and returns [`SAVED_SIZE`](Self::SAVED_SIZE).
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`].
    fn save(&self, buffer: &mut [u8]) -> Result<usize> {
        self.record().write(buffer)
    }

    /// Replaces what the model has learnt by the saved model at the front of `bytes`. For a sparse model
    /// that includes its points, and for a temporal one its last time.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`] for truncated bytes, [`Error::NotASavedModel`] for erased ones,
    /// [`Error::Corrupt`], [`Error::UnsupportedVersion`], [`Error::DifferentScalar`],
    /// [`Error::DifferentModel`] or [`Error::DifferentPrior`]; [`Error::NotInRecord`] for a
    /// [small](Record::small) record, which must be migrated. Nothing changes.
    fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        restore::restore(self, bytes)
    }

    /// Like [`save`](Self::save), for storage with two slots. Given what the slots hold now, it returns
    /// the one to erase and write `buffer` to. A power cut at any byte then leaves
    /// [`restore_newest`](Self::restore_newest) either the old model or the new one.
    ///
    /// ```
    /// # use picogp::prelude::*;
    /// # let mut model = TemporalGp::new(kernel::Matern32::new(1.0_f32), Noise::std_dev(0.1));
    /// let mut flash = [[0xFF; 128]; 2];
    /// let mut buffer = [0; 128];
    /// let slot = model.save_next([&flash[0], &flash[1]], &mut buffer)?;
    /// flash[slot] = buffer;
    /// model.restore_newest([&flash[0], &flash[1]])?;
    /// # Ok::<(), picogp::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`], also for slots that are cut short: only all their bytes show which
    /// of them is whole.
    fn save_next(&self, slots: [&[u8]; 2], buffer: &mut [u8]) -> Result<usize> {
        slots::save_next(self, slots, buffer)
    }

    /// Restores from the newer of the slots that hold a whole record.
    ///
    /// # Errors
    /// Those of [`restore`](Self::restore), for the newest whole record or else for a damaged one.
    fn restore_newest(&mut self, slots: [&[u8]; 2]) -> Result<()> {
        slots::restore_newest(self, slots)
    }
}

impl<M: Model + State> Persist for M {}

/// [`Persist`] for a model [with R outputs](crate::WithOutputs). Each method has the errors of its namesake.
pub trait PersistOutputs<const R: usize>: ModelOutputs<R> + State {
    /// As [`Persist::SAVED_SIZE`].
    const SAVED_SIZE: usize = Self::RECORD_SIZE;

    /// As [`Persist::save`].
    fn save(&self, buffer: &mut [u8]) -> Result<usize> {
        self.record().write(buffer)
    }

    /// As [`Persist::restore`].
    fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        restore::restore(self, bytes)
    }

    /// As [`Persist::save_next`].
    fn save_next(&self, slots: [&[u8]; 2], buffer: &mut [u8]) -> Result<usize> {
        slots::save_next(self, slots, buffer)
    }

    /// As [`Persist::restore_newest`].
    fn restore_newest(&mut self, slots: [&[u8]; 2]) -> Result<()> {
        slots::restore_newest(self, slots)
    }
}

impl<M: ModelOutputs<R> + State, const R: usize> PersistOutputs<R> for M {}
