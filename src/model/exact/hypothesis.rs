//! Whether a reading can be taken in without losing precision.

use super::{Eviction, Target, WhenFull};
use crate::error::{Error, Result, ensure};
use crate::gaussian::Moments;
use crate::kernel::Process;
use crate::linalg::{shifted_by, sum_over};
use crate::scalar::range::{RESIDUAL_MARGIN, leaves_room};
use crate::scalar::{Real, real, stays_finite};

/// The least pivot, in units of ε · prior variance. A pivot is the prior variance less a sum of about
/// that size, so it carries a rounding error of several such units.
pub(super) const LEAST_PIVOT: f64 = 32.0;

/// A pivot below this many noise variances means that the other readings already fix the value. One
/// repeated input gives 2.
const KNOWN_VALUE: f64 = 4.0;

/// A residual of this many standard deviations is not explained by the noise that a window lends.
const CONTRADICTION: f64 = 5.0;

/// What to solve under. `process` gives the mean alone, so that a tuner can try another `kernel`.
pub(crate) struct Hypothesis<'a, P: Process> {
    pub process: &'a P,
    pub kernel: &'a P::Kernel,
    pub noise: P::Scalar,
}

impl<T: Real, P: Process<Scalar = T>> Hypothesis<'_, P> {
    /// A reading's pivot and residuals: its variance and each output's error, given what the earlier readings
    /// explain of its `prior` variance and of its target.
    ///
    /// A pivot is at least the noise variance. One far below that, or at the level of the prior's
    /// rounding, has no correct digit.
    #[inline(always)]
    pub fn checked_innovation<W: WhenFull, const R: usize>(
        &self,
        x: &P::Input,
        target: &Target<T, R>,
        prior: T,
        explained: Moments<T, [T; R]>,
    ) -> Result<(T, [T; R])> {
        let noise = target.noise_in::<W>(self.noise, prior);
        let pivot = prior - explained.variance + noise;
        let offsets = shifted_by(target.y, -self.process.prior_mean(x));
        let mut residuals = offsets;
        for v in 0..R {
            residuals[v] -= explained.mean[v];
        }
        let least_pivot = prior.abs() * (T::EPSILON * real(LEAST_PIVOT));
        let is_resolved = pivot > noise * real(0.5) && pivot > least_pivot;
        // A window lends an exact reading some noise, but not so that it can contradict the others.
        let is_contradiction = W::EVICTION != Eviction::Never
            && pivot < noise * real(KNOWN_VALUE)
            && sum_over::<T, R>(|v| residuals[v] * residuals[v])
                > pivot * real(CONTRADICTION * CONTRADICTION)
            && target.own_noise().unwrap_or(self.noise) == T::ZERO;
        if !is_resolved || is_contradiction {
            return Err(if stays_finite(pivot) { Error::PrecisionLost } else { Error::Overflow });
        }
        let pivot = pivot.at_least(noise);
        for v in 0..R {
            // The last factor covers the likelihood's residual²/pivot.
            let residual = residuals[v];
            let size =
                residual * (T::ONE / pivot) * real(RESIDUAL_MARGIN) * (residual.abs() + T::ONE);
            let has_room =
                stays_finite(size + pivot) && leaves_room(offsets[v], noise + least_pivot);
            ensure(has_room, Error::Overflow)?;
        }
        Ok((pivot, residuals))
    }
}
