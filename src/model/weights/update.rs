//! One reading into the posterior, by Gentleman's square-root-free Givens rotations.
//!
//! The covariance form of recursive least squares is half the work, but in `f32` it gives negative
//! variances within a few readings of raw sensor values.

use super::Regression;
use crate::linalg::packed_len;
use crate::scalar::{Real, add_compensated, real};

impl<T: Real, const F: usize> Regression<T, F> {
    /// Conditions on featuresᵀw = target ± √noise, for noise > 0, in O(F²). Overwrites `features`.
    ///
    /// With `FINE`, elimination counts the carries too. Otherwise an input that stands still leaves a
    /// steady rounding residue, which under forgetting the model takes for information.
    #[inline(always)]
    pub(super) fn absorb<const FINE: bool>(&mut self, features: &mut [T], target: T, noise: T) -> Option<()> {
        // What is left of the reading, and its variance, as the weights are eliminated in turn.
        let (mut residual, mut variance) = (target, noise);
        for i in (0..features.len().min(F)).rev() {
            let (&mut lead, earlier) = features.get_mut(..=i)?.split_last_mut()?;
            let row = packed_len(i)..packed_len(i + 1);
            let (pivot, entries) = self.weights.factor.get_mut(row.clone())?.split_last_mut()?;
            let (pivot_carry, carries) = self.carries.factor.get_mut(row)?.split_last_mut()?;
            let columns = earlier.iter_mut().zip(entries).zip(carries);
            let last =
                ((&mut residual, &mut self.weights.targets[i]), &mut self.carries.targets[i]);

            let widened = variance + lead * *pivot * lead;
            let gain = lead * *pivot / widened;
            if gain * lead <= real(0.5) {
                // A small change, which must not be rounded away.
                add_compensated(pivot, pivot_carry, -(*pivot * (gain * lead)));
                let nudge = |((x, entry), carry): ((&mut T, &mut T), &mut T)| {
                    *x -= *entry * lead;
                    if FINE {
                        *x -= *carry * lead;
                    }
                    add_compensated(entry, carry, gain * *x);
                };
                columns.for_each(nudge);
                nudge(last);
            } else {
                // A large one, which as a difference would cancel.
                core::hint::cold_path();
                (*pivot, *pivot_carry) = (*pivot / widened * variance, T::ZERO);
                let keep = variance / widened;
                let replace = |((x, entry), carry): ((&mut T, &mut T), &mut T)| {
                    (*x, *entry, *carry) = (*x - *entry * lead, keep * *entry + gain * *x, T::ZERO);
                };
                columns.for_each(replace);
                replace(last);
            }
            variance = widened;
        }
        self.misfit.add(residual / variance * residual);
        Some(())
    }

    /// [`absorb`](Self::absorb), as one copy for all the paths that are not hot.
    #[inline(never)]
    pub(super) fn absorb_outlined(&mut self, features: &mut [T], target: T, noise: T) {
        self.absorb::<true>(features, target, noise);
    }
}
