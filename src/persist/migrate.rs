//! Taking what was learnt into a model that is built differently.

use super::State;
use super::bytes::{Reader, Writer};
use super::record::layout;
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
    /// How many parts the model knows as it would from the same readings, up to rounding.
    pub exact: usize,
    /// How many parts the model knows roughly as the old model did. Further readings wash the difference out.
    pub approximate: usize,
    /// How many parts the model has no room or no use for.
    pub dropped: usize,
    /// Whether a `flash::Store` found traces of a later save that was damaged or cut off. What that save held is lost.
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

/// A model with `parameters()` that a [`Record`](super::Record) can hold: the kernel view of one output, the dynamic model,
/// and [`Robust`](crate::Robust) around either.
#[diagnostic::on_unimplemented(message = "`{Self}` has no parameters that can be tuned")]
pub trait Tunable: State {
    /// The kernel or the terms, and the noise.
    #[doc(hidden)]
    type Settings;

    #[doc(hidden)]
    fn write_parameters(&self, to: &mut Writer<'_>);

    /// Returns a copy of the model's settings that has the saved values.
    #[doc(hidden)]
    fn settings_from(&self, saved: Reader<'_>) -> Result<Self::Settings>;

    /// Exchanges the model's settings for `settings`, and leaves what the model has learnt as it is.
    #[doc(hidden)]
    fn swap_settings(&mut self, settings: &mut Self::Settings);
}

pub(super) fn migrate<M: State>(model: &mut M, saved: Saved<'_>) -> Result<Migration> {
    ensure(saved.header.scalar_size == M::SCALAR_SIZE, Error::DifferentScalar)?;
    let has_our_layout = saved
        .layout
        .is_none_or(|theirs| theirs == layout(model) || Some(theirs) == model.earlier_layout());
    ensure(has_our_layout && saved.header.outputs == M::OUTPUTS, Error::DifferentModel)?;
    let migration = model.carry_over(saved)?;
    saved.check_source(model).map(|()| migration)
}

pub(super) fn restore_tuned<M: Tunable>(model: &mut M, saved: Saved<'_>) -> Result<Migration> {
    ensure(saved.header.scalar_size == M::SCALAR_SIZE, Error::DifferentScalar)?;
    let mut settings = model.settings_from(saved.parameters)?;
    model.swap_settings(&mut settings);
    migrate(model, saved).inspect_err(|_| model.swap_settings(&mut settings))
}
