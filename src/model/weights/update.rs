//! One reading into the posterior, by Gentleman's square-root-free Givens rotations.
//!
//! The covariance form of recursive least squares is half the work, but in `f32` it gives negative
//! variances within a few readings of raw sensor values.

use super::Regression;
use crate::gaussian::Moments;
use crate::linalg::{for_each_row, packed_len};
use crate::scalar::{Real, add_compensated, real};

impl<T: Real, const F: usize> Regression<T, F> {
    /// Conditions on featuresᵀw = target ± √noise, for noise > 0, in O(F²). Overwrites `features`.
    ///
    /// With `FINE`, elimination counts the carries too. Otherwise an input that stands still leaves a
    /// steady rounding residue, which under forgetting the model takes for information.
    #[inline(always)]
    pub(super) fn absorb<const FINE: bool>(&mut self, features: &mut [T], target: T, noise: T) {
        let mut rest = Moments { mean: target, variance: noise };
        for_each_row(
            features.len().min(F),
            #[inline(always)]
            |i| _ = self.absorb_row::<FINE>(i, features, &mut rest),
        );
        self.misfit.add(rest.mean / rest.variance * rest.mean);
    }

    /// Rotates the reading into statement i, which eliminates weight i from what is left of it.
    #[inline(always)]
    fn absorb_row<const FINE: bool>(
        &mut self,
        i: usize,
        features: &mut [T],
        rest: &mut Moments<T>,
    ) -> Option<()> {
        let (&mut lead, features) = features.get_mut(..i + 1)?.split_last_mut()?;
        let (pivot, entries) =
            self.weights.factor.get_mut(packed_len(i)..)?.get_mut(..i + 1)?.split_last_mut()?;
        let (pivot_carry, carries) =
            self.carries.factor.get_mut(packed_len(i)..)?.get_mut(..i + 1)?.split_last_mut()?;
        let (target, target_carry) =
            (self.weights.targets.get_mut(i)?, self.carries.targets.get_mut(i)?);

        let variance = rest.variance;
        rest.variance += lead * *pivot * lead;
        let gain = lead * *pivot / rest.variance;
        if gain * lead <= real(0.5) {
            // A small change, which must not be rounded away.
            add_compensated(pivot, pivot_carry, -(*pivot * (gain * lead)));
            let nudge = |x: &mut T, entry: &mut T, carry: &mut T| {
                *x -= *entry * lead;
                if FINE {
                    *x -= *carry * lead;
                }
                add_compensated(entry, carry, gain * *x);
            };
            for k in 0..i {
                nudge(&mut features[k], &mut entries[k], &mut carries[k]);
            }
            nudge(&mut rest.mean, target, target_carry);
        } else {
            // A large one, which as a difference would cancel. The gain is about 1/lead here, so this
            // order keeps the new pivot in range at every step.
            core::hint::cold_path();
            (*pivot, *pivot_carry) = (variance / lead * gain, T::ZERO);
            let keep = variance / rest.variance;
            let replace = |x: &mut T, entry: &mut T, carry: &mut T| {
                (*x, *entry, *carry) = (*x - *entry * lead, keep * *entry + gain * *x, T::ZERO);
            };
            for k in 0..i {
                replace(&mut features[k], &mut entries[k], &mut carries[k]);
            }
            replace(&mut rest.mean, target, target_carry);
        }
        Some(())
    }

    /// [`absorb`](Self::absorb), as one copy for all the paths that are not hot.
    #[inline(never)]
    pub(super) fn absorb_outlined(&mut self, features: &mut [T], target: T, noise: T) {
        self.absorb::<true>(features, target, noise);
    }
}
