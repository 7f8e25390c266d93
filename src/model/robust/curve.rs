//! One explanation of a large error: the model knows the curve less well than it thinks.
//!
//! A prior is a guess, and often far too small. That shows only where the model still leans on its prior, so the
//! allowance for it is large at a new input and vanishes where there are readings.

use super::OUTLIER;
use crate::scalar::{Real, const_ops::constant, real};

/// The factor by which the variance of a prior may be too small: 30 times in its deviation.
pub(super) const PRIOR_TOO_SMALL: f64 = 900.0;

/// The prior may be off by `PRIOR_TOO_SMALL` for this many readings. After that it has been tested, and the factor
/// falls with the square of the number of readings.
const UNTESTED_READINGS: f64 = 32.0;

/// The curve is untested until the input has moved on to this many set points. A line passes through the first
/// two, whatever the truth.
const UNTESTED_ARRIVALS: f64 = 3.0;

/// After the curve has caused an error, this many times that error's square is allowed for, since the next error may
/// well be larger.
const MARGIN: f64 = 4.0;

/// The share of the misfit that is kept at each further set point, so that it lasts through a round of set points.
const MISFIT_KEPT: f64 = 0.75;

/// The allowance falls by at least this share with each reading that does not need it.
const LEAST_DECAY: f64 = 1.0 / 64.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CurveDoubt<T> {
    /// The factor on the prior's part of the latent variance that the latest errors have needed.
    pub prior_factor: T,
    /// The square of how far the curve has lately missed at set points. It
    /// covers what no prior does: a form that cannot follow the truth, or a gain that has changed.
    pub misfit: T,
    /// How many set points the input has arrived at, up to `UNTESTED_ARRIVALS`.
    pub arrivals: T,
    /// The factor by which the prior may be too small before the readings have tested it.
    pub untested_factor: T,
}

/// The variances at one reading.
#[derive(Clone, Copy)]
pub(crate) struct Doubt<T> {
    /// The variance that the error should have, if the model is right.
    pub expected: T,
    /// The part of `expected` that comes from the prior, and not from the noise of earlier readings.
    pub from_prior: T,
    /// The factor by which `from_prior` may be too small.
    pub prior_factor: T,
}

impl<T: Real> Doubt<T> {
    /// How far an error's `square` goes beyond what it could be if the model were right.
    pub fn excess(&self, square: T) -> T {
        (square - self.expected * real(OUTLIER * OUTLIER)).at_least(T::ZERO)
    }

    fn allowance(&self) -> T {
        (self.prior_factor * self.from_prior).at_most(T::LARGEST * real(0.5))
    }
}

impl<T: Real> CurveDoubt<T> {
    pub const NEW: Self = Self { untested_factor: constant(PRIOR_TOO_SMALL), ..Self::TESTED };
    pub const TESTED: Self =
        Self { prior_factor: T::ONE, misfit: T::ZERO, arrivals: T::ZERO, untested_factor: T::ONE };

    pub fn is_untested(&self) -> bool {
        self.arrivals < real(UNTESTED_ARRIVALS)
    }

    /// The factor by which the prior may be too small, after this many `readings`. Readings at other set points
    /// say nothing of the prior on new ground.
    pub fn prior_factor(&self, readings: T, is_new_ground: bool) -> T {
        let youth = real::<T>(UNTESTED_READINGS) / readings.at_least(real(UNTESTED_READINGS));
        let untested = if is_new_ground { T::ONE } else { youth * youth };
        self.prior_factor.at_least(untested * self.untested_factor)
    }

    /// The variance that an error may have and still be blamed on the curve.
    pub fn allowed_variance(&self, doubt: Doubt<T>, is_arrival: bool) -> T {
        let allowed = doubt.expected + doubt.allowance();
        if is_arrival { allowed + self.misfit } else { allowed }
    }

    /// Takes in the `square` of the error with which the input settled at a set point.
    pub fn learn_misfit(&mut self, square: T, noise: T) {
        let excess = square - noise * real(OUTLIER * OUTLIER);
        self.misfit = bounded((excess * real(MARGIN)).at_least(self.misfit * real(MISFIT_KEPT)));
        self.arrivals = (self.arrivals + T::ONE).at_most(real(UNTESTED_ARRIVALS));
    }

    /// Updates `prior_factor` from the `excess` error of a reading that was learnt. The factor goes half of the way to
    /// what the excess suggests, or less where the prior made up little of the variance.
    #[inline(always)]
    pub fn learn(&mut self, doubt: Doubt<T>, excess: T) {
        let allowance = doubt.allowance();
        let change = (excess * real(MARGIN) - allowance) / (doubt.expected + allowance) * real(0.5);
        let change = if excess > T::ZERO { change } else { change.at_most(real(-LEAST_DECAY)) };
        let factor = doubt.prior_factor * (T::ONE + change);
        self.prior_factor =
            if excess > T::ZERO { bounded(factor) } else { factor }.at_least(T::ONE);
    }

    /// Raises `prior_factor` far enough to allow for errors with this `square`.
    pub fn allow(&mut self, doubt: Doubt<T>, square: T) {
        let needed = square / doubt.from_prior.at_least(T::SMALLEST);
        self.prior_factor = bounded(needed.at_least(doubt.prior_factor));
    }
}

/// Keeps a number finite, so that it can fall again and can be saved.
fn bounded<T: Real>(factor: T) -> T {
    if factor < T::LARGEST { factor } else { T::LARGEST }
}
