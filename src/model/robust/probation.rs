//! Taking back an outlier that came too early to be told from a prior that is too small.
//!
//! A first reading far outside the prior has to be believed, since it may be all that there is. If it was a fault,
//! the readings after it show that: they lie inside the prior, where the model now predicts outside it.

use super::OUTLIER;
use crate::gaussian::Moments;
use crate::scalar::{Real, real};

/// After this many readings the curve is known too well for an outlier to pass as part of it.
pub(super) const PROBATION: f64 = 128.0;

/// The model fails once the readings that speak for the prior outnumber those against the prior by this many.
const MAJORITY: f64 = 2.0;

/// A prediction beyond this many deviations of the prior is outside it. The gap to `OUTLIER` keeps a curve that
/// runs along the prior's edge from voting.
const OUTSIDE: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Probation<T> {
    /// The readings that spoke for the prior and against the model, less those that lay outside the prior.
    pub votes: T,
}

impl<T: Real> Probation<T> {
    pub const NEW: Self = Self { votes: T::ZERO };

    /// Counts the vote of a `target` and its `prediction`, and returns whether the model should forget all it has
    /// learnt.
    pub fn has_failed(&mut self, target: T, prediction: T, prior: Moments<T>, noise: T) -> bool {
        let deviation = (prior.variance + noise).sqrt();
        if (target - prior.mean).abs() > deviation * real(OUTLIER) {
            self.votes -= T::ONE;
        } else if (prediction - prior.mean).abs() > deviation * real(OUTSIDE) {
            self.votes += T::ONE;
        }
        self.votes >= real(MAJORITY)
    }
}
