//! Taking what was learnt into a model that is built differently.

use super::State;
use super::bytes::{Reader, Writer};
use super::header::OVERHEAD;
use super::record::{DESCRIPTION_SIZE, Record, layout};
use super::saved::Saved;
use crate::error::{Error, Result, ensure};

/// What became of the parts of a saved model.
///
/// The parts are the readings of a kernel model or a unit, the weights of a linear one, the inducing points of a
/// sparse one, and the states of a temporal or dynamic one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Migration {
    /// The model knows of these what it would know from the same readings, up to rounding.
    pub exact: usize,
    /// The model knows of these about what the old one did. Further readings wash the difference out.
    pub approximate: usize,
    /// The model has no room or no use for these.
    pub dropped: usize,
    /// A `flash::Store` found traces of a later save, which was damaged or cut off. What that one held is lost.
    pub fell_back: bool,
}

impl Migration {
    /// Whether nothing was approximated, dropped or lost.
    pub fn is_exact(&self) -> bool {
        self.approximate == 0 && self.dropped == 0 && !self.fell_back
    }

    pub(super) fn exact(exact: usize) -> Self {
        Self { exact, ..Self::default() }
    }

    pub(super) fn approximate(approximate: usize) -> Self {
        Self { approximate, ..Self::default() }
    }
}

/// Records that outlive a firmware update. Every live model has them, also with several outputs.
///
/// ```
/// use picogp::prelude::*;
///
/// type Old = Window<kernel::Matern32<f32>, 8>;
/// let mut old: Old = Window::new(kernel::Matern32::new(1.0), Noise::std_dev(0.1));
/// old.observe_all([(0.0, 1.0), (1.0, 1.5), (2.0, 0.5)])?;
/// let mut bytes = [0; Old::RECORD_SIZE];
/// old.record().write(&mut bytes)?;
///
/// let mut new = Gp::<_, 2>::new(kernel::Matern52::new(2.0_f32), Noise::std_dev(0.05));
/// let migration = new.migrate(&bytes)?;
/// assert_eq!((migration.exact, migration.dropped), (2, 1));
/// assert!((new.predict(2.0).mean - 0.5).abs() < 0.05);
/// # Ok::<(), picogp::Error>(())
/// ```
pub trait Migrate: State {
    /// The size of a [`record`](Self::record) without parameters.
    const RECORD_SIZE: usize = OVERHEAD + DESCRIPTION_SIZE + Self::NOTES_SIZE + Self::PAYLOAD_SIZE;

    /// The most that its [small](Record::small) form takes.
    const SMALL_RECORD_SIZE: usize = Self::RECORD_SIZE - Self::PAYLOAD_SIZE + Self::SMALL_SIZE;

    /// What the model has learnt, with enough of how it is built for another model to take that over.
    fn record(&self) -> Record<'_, Self> {
        Record::of(self)
    }

    /// Replaces what the model has learnt by the record at the front of `bytes`, and keeps its own settings.
    ///
    /// A model that is built as the saved one was carries on bit for bit. Otherwise it costs O(N³), or
    /// O(M⁴) for a sparse model with other points, another kernel or another mean. These may differ:
    ///
    /// | Model | May differ | How |
    /// |---|---|---|
    /// | kernel view | capacity, policy, kernel, mean, noise | Refits the readings, each with its own noise. It drops those that do not fit, as its policy would or oldest first, and any that it would refuse |
    /// | weight view | prior, noise, forgetting | Takes out the old prior and puts in the new. Exact, unless either model forgets, or the noise differs and readings had their own |
    /// | sparse | the same, and capacity, points, kernel, mean | Likewise, through the values at the old points, of which there may be 128. Approximate unless the points, kernel and mean are the same. A model without points takes the old ones |
    /// | temporal, dynamic | any number in the kernel or the terms; means; noise | Keeps the belief about the present, under the new prior and widened as much as the noise or a drift has grown. Approximate |
    ///
    /// Any of them may also gain a [`Robust`](crate::Robust) wrapper.
    ///
    /// It takes every version of a record. The first does not say how its model was built,
    /// which the weight view, the temporal and the dynamic model need to know if anything differs. A sparse
    /// model then leaves its readings the noise that they had.
    ///
    /// # Errors
    /// [`Error::DifferentModel`] for another view, or other inputs, outputs, features or terms.
    /// [`Error::NotInRecord`] if the record lacks what the change needs, such as what the readings said of a
    /// weight that was fixed. [`Error::Overflow`]. And for bytes that are no record of this scalar, those of
    /// [`restore`](crate::Persist::restore). Nothing changes.
    fn migrate(&mut self, bytes: &[u8]) -> Result<Migration> {
        migrate(self, Saved::open(Reader::of(&bytes))?)
    }

    /// [`migrate`](Self::migrate) from the newer of the two slots that
    /// [`save_next`](crate::Persist::save_next) takes turns on.
    ///
    /// # Errors
    /// Those of [`migrate`](Self::migrate), for the newest whole record or else for a damaged one.
    fn migrate_newest(&mut self, slots: [&[u8]; 2]) -> Result<Migration> {
        super::slots::migrate_newest(self, slots)
    }

    /// [`migrate`](Self::migrate), after taking the parameters that were
    /// [saved with the model](Record::with_parameters).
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
    /// [`Error::NotInRecord`] if it has no parameters, [`Error::DifferentPrior`] if they have other names than
    /// this model's, and those of [`migrate`](Self::migrate). Nothing changes.
    fn restore_tuned(&mut self, bytes: &[u8]) -> Result<Migration>
    where
        Self: Tunable,
    {
        restore_tuned(self, Saved::open(Reader::of(&bytes))?)
    }
}

impl<M: State> Migrate for M {}

/// A model with `parameters()` that a [`Record`] can hold: the kernel view of one output, the dynamic model,
/// and [`Robust`](crate::Robust) around either.
#[diagnostic::on_unimplemented(message = "`{Self}` has no parameters that can be tuned")]
pub trait Tunable: Parameters {}

impl<M: Parameters> Tunable for M {}

/// Unnameable outside, so it seals [`Tunable`].
pub trait Parameters {
    /// The kernel or the terms, and the noise.
    type Settings;

    fn write_parameters(&self, to: &mut Writer<'_>);

    /// The model's settings with the saved values.
    fn settings_from(&self, saved: Reader<'_>) -> Result<Self::Settings>;

    /// Exchanges its settings for these, and leaves what it has learnt as it is.
    fn swap_settings(&mut self, settings: &mut Self::Settings);
}

pub(super) fn migrate<M: Migrate>(model: &mut M, saved: Saved<'_>) -> Result<Migration> {
    ensure(saved.header.scalar_size == M::SCALAR_SIZE, Error::DifferentScalar)?;
    let has_our_layout = saved
        .layout
        .is_none_or(|theirs| theirs == layout(model) || Some(theirs) == model.earlier_layout());
    ensure(has_our_layout && saved.header.outputs == M::OUTPUTS, Error::DifferentModel)?;
    let migration = model.carry_over(saved)?;
    if saved.payload.has_failed() {
        model.clear_state();
        return Err(Error::Corrupt);
    }
    Ok(migration)
}

pub(super) fn restore_tuned<M: Migrate + Tunable>(
    model: &mut M,
    saved: Saved<'_>,
) -> Result<Migration> {
    ensure(saved.header.scalar_size == M::SCALAR_SIZE, Error::DifferentScalar)?;
    let mut settings = model.settings_from(saved.parameters)?;
    model.swap_settings(&mut settings);
    migrate(model, saved).inspect_err(|_| model.swap_settings(&mut settings))
}
