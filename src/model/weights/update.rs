//! Updating the posterior with one reading.
//!
//! The covariance form of recursive least squares is half the work of these rotations, but in `f32` it
//! gives negative variances within a few readings of raw sensor values.

use super::Regression;
use crate::linalg::{Equation, squares_over};
use crate::scalar::Real;

impl<T: Real, const F: usize, const R: usize> Regression<T, F, R> {
    /// Conditions on featuresᵀw = target ± √noise, in O(F²). Overwrites `features`. A negative noise
    /// takes out a statement that was learnt.
    /// [`rotate_in`](crate::linalg::RowSystem::rotate_in) explains `FINE` and `IS_SMALL`. Returns the reading's variance.
    #[inline(always)]
    pub(super) fn absorb<const FINE: bool, const IS_SMALL: bool>(
        &mut self,
        features: &mut [T],
        target: [T; R],
        noise: T,
    ) -> T {
        let mut rest = Equation { values: target, variance: noise };
        self.weights.system().rotate_in::<FINE, IS_SMALL>(
            &mut self.carries.system(),
            features,
            &mut rest,
        );
        self.misfit.add(squares_over(&rest.values, rest.variance));
        rest.variance
    }

    /// Calls [`absorb`](Self::absorb) out of line, so that all the paths that are not hot share one copy of its code.
    #[inline(never)]
    pub(super) fn absorb_outlined(&mut self, features: &mut [T], target: [T; R], noise: T) {
        self.absorb::<true, false>(features, target, noise);
    }
}
