//! Telling a step from a run of outliers: the errors after a step agree with each other.
//!
//! It is Page's cumulative sum, on errors that are clipped so that no single reading can decide.

use super::OUTLIER;
use crate::scalar::{Real, real};

/// An error counts towards a step only beyond this many deviations, so that noise sums to nothing.
const SLACK: f64 = 1.0;

/// The evidence for a step. An outlier gives 2, so it takes four of them, or about eight readings that are
/// two deviations off. Gaussian noise gets there less than once in a million readings.
const ENOUGH_EVIDENCE: f64 = 7.5;

/// Two errors agree within this many deviations of one, which is three deviations of their difference.
const AGREEING_DEVIATIONS: f64 = 4.2;

/// They also agree within this share of their size, since a large step is seldom the same at every input.
const AGREEING_SHARE: f64 = 0.125;

/// The latest errors, as long as they agree and lean one way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Run<T> {
    pub count: T,
    pub mean: T,
    pub evidence: T,
}

impl<T: Real> Run<T> {
    pub const NONE: Self = Self { count: T::ZERO, mean: T::ZERO, evidence: T::ZERO };

    /// The run after one more error, which was expected to have this `deviation`.
    pub fn with(self, error: T, deviation: T) -> Self {
        let tolerance = deviation * real(AGREEING_DEVIATIONS);
        let tolerance = tolerance.at_least(self.mean.abs() * real(AGREEING_SHARE));
        let longer = self.extended(error, deviation);
        if (error - self.mean).abs() <= tolerance && longer.evidence > T::ZERO {
            return longer;
        }
        let new = Self::NONE.extended(error, deviation);
        if new.evidence > T::ZERO { new } else { Self::NONE }
    }

    fn extended(self, error: T, deviation: T) -> Self {
        let count = self.count + T::ONE;
        let mean = self.mean + (error - self.mean) / count;
        let lean = if mean < T::ZERO { -error } else { error } / deviation;
        Self { count, mean, evidence: self.evidence + lean.at_most(real(OUTLIER)) - real(SLACK) }
    }

    pub fn is_a_step(&self) -> bool {
        self.evidence >= real(ENOUGH_EVIDENCE)
    }
}
