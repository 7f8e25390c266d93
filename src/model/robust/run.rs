//! A run of errors that lean one way, and whether a step or a ramp explains it.
//!
//! The errors after a step agree with each other, those of a ramp grow evenly, and outliers do neither. The
//! evidence is Page's cumulative sum, on errors that are clipped so that no single reading can decide.

use super::OUTLIER;
use crate::scalar::{Real, real};

/// An error counts towards a run only beyond this many deviations, so that noise sums to nothing.
const SLACK: f64 = 1.0;

/// The evidence that is needed to declare a step or a ramp. An outlier gives 2, so it takes four of them.
const ENOUGH_EVIDENCE: f64 = 7.5;

/// The errors of a small step count for only this share, so that slightly correlated noise does not add up to a step.
/// There is no hurry, since the readings are learnt meanwhile. A step of two deviations takes about 25 readings.
const SMALL_STEP_PACE: f64 = 1.0 / 3.0;

/// Two errors agree within this many deviations of a single error, which is three deviations of their difference.
const AGREEING_DEVIATIONS: f64 = 4.2;

/// Two errors also agree within this share of their size, since a large step is seldom the same at every input.
const AGREEING_SHARE: f64 = 0.125;

/// A run is a ramp if its last error exceeds its mean by this share, and by this many deviations. Four errors
/// of a ramp from zero give a share of 0.6, and those of a step none.
const RAMP_SHARE: f64 = 0.25;
const RAMP_DEVIATIONS: f64 = 2.0;

/// Whether an `error`, which should have had this `deviation`, is large enough to start a run.
pub(super) fn is_evidence<T: Real>(error: T, deviation: T) -> bool {
    error.abs() > deviation * real(SLACK)
}

/// The evidence from an error that has `jumped` by this many deviations from those before it.
pub(super) fn evidence_of_jump<T: Real>(jumped: T) -> T {
    jumped.abs().at_most(real(OUTLIER)) - real(SLACK)
}

/// The evidence from an error of this many `deviations`, which nothing but a step could keep up.
pub(super) fn evidence_of_small_step<T: Real>(deviations: T) -> T {
    evidence_of_jump(deviations) * real(SMALL_STEP_PACE)
}

/// The latest errors, as long as they lean one way and each could be told from those before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Run<T> {
    pub count: T,
    pub mean: T,
    pub evidence: T,
    /// The last error, which is kept even when there is no run.
    pub last: T,
}

impl<T: Real> Run<T> {
    /// An empty run, which remembers only this last `error`.
    pub const fn after(error: T) -> Self {
        Self { count: T::ZERO, mean: T::ZERO, evidence: T::ZERO, last: error }
    }

    /// The run after one more `error`, which should have had this `deviation`, and gives this `evidence`.
    #[inline(always)]
    pub fn with(&self, error: T, deviation: T, evidence: T) -> Self {
        if self.count > T::ZERO && self.expects(error, deviation) {
            let leans_along = (error < T::ZERO) == (self.mean < T::ZERO);
            let evidence = self.evidence + if leans_along { evidence } else { real(-SLACK) };
            if evidence > T::ZERO {
                let count = self.count + T::ONE;
                let mean = self.mean + (error - self.mean) / count;
                return Self { count, mean, evidence, last: error };
            }
        }
        match evidence > T::ZERO {
            true => Self { count: T::ONE, mean: error, evidence, last: error },
            false => Self::after(error),
        }
    }

    /// Whether a step or a ramp would give this `error` next.
    #[inline(always)]
    fn expects(&self, error: T, deviation: T) -> bool {
        let tolerance = deviation * real(AGREEING_DEVIATIONS);
        let tolerance = tolerance.at_least(self.mean.abs() * real(AGREEING_SHARE));
        (error - self.mean).abs() <= tolerance
            || (error - self.last - self.growth()).abs() <= tolerance
    }

    /// By how much the errors grow from one to the next, if they are those of a ramp.
    fn growth(&self) -> T {
        match self.count > T::ONE {
            true => (self.last - self.mean) * real(2.0) / (self.count - T::ONE),
            false => self.last,
        }
    }

    /// Whether the run has outlasted any burst of outliers, and so may be a small step.
    pub fn is_long(&self) -> bool {
        self.count > real(ENOUGH_EVIDENCE / (OUTLIER - SLACK) + 1.0)
    }

    /// Whether one more error, whatever its size, would leave the run neither long nor beyond chance.
    pub fn is_far_from_a_verdict(&self) -> bool {
        self.count < real(ENOUGH_EVIDENCE / (OUTLIER - SLACK) - 1.0)
    }

    pub fn is_beyond_chance(&self) -> bool {
        self.evidence >= real(ENOUGH_EVIDENCE)
    }

    /// Whether this `error` is a little larger than the last, as on a ramp that bends.
    pub fn is_left_behind_by(&self, error: T) -> bool {
        let growth = (error - self.last) / error;
        growth > T::ZERO && growth < real(RAMP_SHARE)
    }

    pub fn is_a_ramp(&self, deviation: T) -> bool {
        let growth = self.last.abs() - self.mean.abs();
        growth > self.mean.abs() * real(RAMP_SHARE) && growth > deviation * real(RAMP_DEVIATIONS)
    }
}
