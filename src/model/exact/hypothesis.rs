//! Whether a reading can be taken in without losing precision.

use super::{Eviction, Target, WhenFull};
use crate::error::{Error, Result};
use crate::gaussian::Moments;
use crate::kernel::Process;
use crate::scalar::{Real, real};

/// What to solve under. `process` gives the mean alone, so that a tuner can try another `kernel`.
pub(crate) struct Hypothesis<'a, P: Process> {
    pub process: &'a P,
    pub kernel: &'a P::Kernel,
    pub noise: P::Scalar,
}

impl<T: Real, P: Process<Scalar = T>> Hypothesis<'_, P> {
    /// A reading's pivot and residual: its variance and its error, given what the earlier readings
    /// explain of its `prior` variance and of its target.
    ///
    /// A pivot is at least the noise variance. One far below that, or at the level of the prior's
    /// rounding, has no correct digit.
    #[inline(always)]
    pub fn judge<W: WhenFull>(
        &self,
        x: &P::Input,
        target: &Target<T>,
        prior: T,
        explained: Moments<T>,
    ) -> Result<[T; 2]> {
        let noise = target.noise_in::<W>(self.noise, prior);
        let pivot = prior - explained.variance + noise;
        let residual = target.y - self.process.prior_mean(x) - explained.mean;
        let is_resolved =
            pivot > noise * real(0.5) && pivot > prior.abs() * (T::EPSILON * real(32.0));
        // A window lends an exact reading some noise, but not so that it can contradict the others.
        let is_contradiction = W::EVICTION != Eviction::Never
            && pivot < noise * real(4.0)
            && residual * residual > pivot * real(25.0)
            && target.own_noise().unwrap_or(self.noise) == T::ZERO;
        if !is_resolved || is_contradiction {
            return Err(if pivot * T::ZERO == T::ZERO {
                Error::PrecisionLost
            } else {
                Error::Overflow
            });
        }
        let pivot = pivot.at_least(noise);
        // The room to spare keeps the weights and the likelihood finite too.
        let size = residual * (T::ONE / pivot) * real(1e8) * (residual.abs() + T::ONE);
        if (size + pivot) * T::ZERO == T::ZERO {
            Ok([pivot, residual])
        } else {
            Err(Error::Overflow)
        }
    }
}
