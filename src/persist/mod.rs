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

pub use info::{ModelKind, RecordInfo};
pub use migrate::{Migration, Tunable};
pub use payload::{EarlierFit, EarlierRecord};
pub use record::Record;

#[cfg(doc)]
use crate::error::Error;
use crate::error::Result;
use crate::model::{Model, OutputCount, Outputs};
use bytes::Reader;
use payload::State;
use saved::Saved;

/// A model that can be saved and loaded. Every live model implements this trait.
///
/// There is one kind of record, and two ways to load it. [`migrate`](Self::migrate) adapts the record to the model as
/// this firmware builds it, whatever an update has changed. [`restore`](Self::restore) needs less flash for its code,
/// and refuses any change. If nothing has changed, both carry on bit for bit as the original would.
///
/// ```
/// use picogp::prelude::*;
///
/// type Old = Window<kernel::Matern32<f32>, 8>;
/// const FRESH: Old = Window::new(kernel::Matern32::new(1.0), Noise::std_dev(0.1));
///
/// let mut model = FRESH;
/// model.observe_all([(0.0, 1.0), (1.0, 1.5), (2.0, 0.5)])?;
/// let mut bytes = [0; Old::SAVED_SIZE];
/// model.save(&mut bytes)?;
///
/// let mut rebooted = FRESH;
/// rebooted.restore(&bytes)?;
/// assert_eq!(rebooted.predict(0.5), model.predict(0.5));
///
/// let mut updated = Gp::<_, 2>::new(kernel::Matern52::new(2.0_f32), Noise::std_dev(0.05));
/// let migration = updated.migrate(&bytes)?;
/// assert_eq!((migration.exact, migration.dropped), (2, 1));
/// assert!((updated.predict(2.0).mean - 0.5).abs() < 0.05);
/// # Ok::<(), picogp::Error>(())
/// ```
pub trait Persist<const R: usize = 1>: Model<R> + State
where
    Outputs: OutputCount<R>,
{
    /// The number of bytes that [`save`](Self::save) writes, however many readings there are.
    const SAVED_SIZE: usize = Self::RECORD_SIZE;

    /// The size of a [`record`](Self::record) without options, which is what `save` writes.
    const RECORD_SIZE: usize = record::size_around::<Self>(Self::PAYLOAD_SIZE);

    /// The largest size of a [small](Record::small) record, in bytes.
    const SMALL_RECORD_SIZE: usize = record::size_around::<Self>(Self::SMALL_SIZE);

    /// Returns the record that [`save`](Self::save) would write, so that you can give it options or hand it to a
    /// `flash::Store`.
    fn record(&self) -> Record<'_, Self> {
        Record::of(self)
    }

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
    /// The record may be of any version, but the model must have the same kernel or features, hyperparameters, noise
    /// and forgetting as the saved one. A fingerprint checks this. For your own kernel or feature map, the fingerprint
    /// holds only what its [`identify`](crate::Kernel::identify) reports. Your kernel and mean function are also
    /// checked at the saved inputs, which catches most changes above 0.1%; your feature map's values are not checked at
    /// all.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`] for truncated bytes, [`Error::NotASavedModel`] for erased ones, [`Error::Corrupt`],
    /// [`Error::UnsupportedVersion`], [`Error::DifferentScalar`], [`Error::DifferentModel`] or
    /// [`Error::DifferentPrior`]; [`Error::NotInRecord`] for a [small](Record::small) record, which must be migrated.
    /// An error leaves the model unchanged.
    fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        restore::restore(self, bytes::Reader::of(&bytes))
    }

    /// Writes the model to `buffer` as [`save`](Self::save) does, for storage with two slots. Given the present
    /// contents of the slots, it returns the index of the slot to erase and write `buffer` to. A power cut at any byte
    /// then leaves [`restore_newest`](Self::restore_newest) either the old model or the new one.
    ///
    /// ```
    /// # use picogp::prelude::*;
    /// # let mut model = TemporalGp::new(kernel::Matern32::new(1.0_f32), Noise::std_dev(0.1));
    /// let mut flash = [[0xFF; 256]; 2];
    /// let mut buffer = [0; 256];
    /// let slot = model.save_next([&flash[0], &flash[1]], &mut buffer)?;
    /// flash[slot] = buffer;
    /// model.restore_newest([&flash[0], &flash[1]])?;
    /// # Ok::<(), picogp::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`], also for `slots` that are cut short: it takes all of a slot's bytes to tell whether
    /// its record is whole.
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

    /// Replaces what the model has learnt by the record at the front of `bytes`, and keeps its own settings.
    ///
    /// A model that is built as the saved one was carries on bit for bit. Otherwise migrating costs O(N³), or O(M⁴) for
    /// a sparse model with other points, another kernel or another mean. The two models may differ in these ways:
    ///
    /// | Model | May differ | How |
    /// |---|---|---|
    /// | kernel view | capacity, policy, kernel, mean, noise | Refits the readings, each with its own noise. It drops those that do not fit, as its policy would or oldest first, and any that it would refuse |
    /// | weight view | prior, noise, forgetting | Takes out the old prior and puts in the new. Exact, unless either model forgets, or the noise differs and readings had their own |
    /// | sparse | the same, and capacity, points, kernel, mean | Likewise, through the values at the old points, of which there may be 128. Approximate unless the points, kernel and mean are the same. A model without points takes the old ones |
    /// | temporal, dynamic | any number in the kernel or the terms; means; noise | Keeps the belief about the present, under the new prior and widened as much as the noise or a drift has grown. Approximate |
    ///
    /// Any of these models may also gain a [`Robust`](crate::Robust) wrapper.
    ///
    /// Records of every version are accepted. Version 1 does not say how its model was built, which the weight view,
    /// the temporal model and the dynamic model need to know if anything differs. With such a record, a sparse model
    /// leaves its readings the noise that they had.
    ///
    /// # Errors
    /// [`Error::DifferentModel`] for another view, or other inputs, outputs, features or terms. [`Error::NotInRecord`]
    /// if the record lacks what the change needs, such as what the readings said of a weight that was fixed.
    /// [`Error::Overflow`]. Bytes that are not a record of this scalar type give the errors of
    /// [`restore`](Self::restore). An error leaves the model unchanged.
    fn migrate(&mut self, bytes: &[u8]) -> Result<Migration> {
        migrate::migrate(self, Saved::open(Reader::of(&bytes))?)
    }

    /// Migrates, as [`migrate`](Self::migrate) does, from the newer of the two slots that
    /// [`save_next`](Self::save_next) uses in turn.
    ///
    /// # Errors
    /// Those of [`migrate`](Self::migrate), for the newest whole record or else for a damaged one.
    fn migrate_newest(&mut self, slots: [&[u8]; 2]) -> Result<Migration> {
        slots::migrate_newest(self, slots)
    }

    /// Adopts the parameters that were [saved with the model](Record::with_parameters), and then loads the record as
    /// [`migrate`](Self::migrate) does.
    ///
    /// ```
    /// use picogp::{prelude::*, tune::Workspace};
    ///
    /// let fresh = Gp::<_, 8>::new(kernel::Matern32::new(1.0_f32), Noise::std_dev(0.1));
    /// let mut tuned = fresh.clone();
    /// tuned.observe(0.0, 1.0)?;
    /// tuned.set_parameters(&[2.5, 0.04], &mut Workspace::new())?;
    /// let mut bytes = [0; 128];
    /// tuned.record().small().with_parameters().write(&mut bytes)?;
    ///
    /// let mut rebooted = fresh;
    /// rebooted.restore_tuned(&bytes)?;
    /// assert_eq!(rebooted.predict(1.0), tuned.predict(1.0));
    /// # Ok::<(), picogp::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NotInRecord`] if the record has no parameters, [`Error::DifferentPrior`] if their names differ from
    /// this model's, and those of [`migrate`](Self::migrate). An error leaves the model unchanged.
    fn restore_tuned(&mut self, bytes: &[u8]) -> Result<Migration>
    where
        Self: Tunable,
    {
        migrate::restore_tuned(self, Saved::open(Reader::of(&bytes))?)
    }
}

impl<M: Model<R> + State, const R: usize> Persist<R> for M where Outputs: OutputCount<R> {}
