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

/// A residual beyond this many standard deviations is too large for a window's noise floor to explain.
const CONTRADICTION: f64 = 5.0;

/// The prior and the noise variance with which to solve for the readings. `process` gives only the mean, so that a
/// tuner can try another `kernel`.
pub(crate) struct Hypothesis<'a, P: Process> {
    pub process: &'a P,
    pub kernel: &'a P::Kernel,
    pub noise: P::Scalar,
}

impl<T: Real, P: Process<Scalar = T>> Hypothesis<'_, P> {
    /// Returns a reading's pivot and residuals, which are its variance and each output's error given the earlier
    /// readings. `explained` is what those readings explain of its target and of its `prior` variance.
    ///
    /// In exact arithmetic a pivot is at least the noise variance. A pivot far below that, or as small as the rounding
    /// of the prior variance, has no correct digit and is refused.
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
        // A window gives an exact reading its noise floor, but that must not let the reading contradict the others.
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
