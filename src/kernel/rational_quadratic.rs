//! The rational quadratic kernel.

use super::metric::{constructors, difference, shape_parameter};
use super::{Differentiable, Kernel, Lengthscales, Metric, Shared, Stationary};
use crate::identity::Identity;
use crate::scalar::{Real, decay, real};
use nalgebra::SVector;

/// (1 + r²/2α)^−α with r = ‖(x − z)/ℓ‖: a mixture of squared exponentials, which it approaches as α grows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RationalQuadratic<T, const D: usize = 1, L = Shared> {
    pub(crate) metric: Metric<T, D, L>,
    pub(crate) alpha: T,
}

constructors!(RationalQuadratic, alpha);
shape_parameter!(RationalQuadratic, alpha, with_alpha, try_with_alpha, InvalidAlpha);

impl<T: Real, const D: usize, L: Lengthscales> RationalQuadratic<T, D, L> {
    /// Returns q = r²/2α, ln(1 + q) and the kernel's value k.
    #[inline]
    fn parts(&self, difference: &[T; D]) -> (T, T, T) {
        let q = self.metric.squared(difference, real(0.5)) / self.alpha;
        let log = if q < T::INFINITY { q.ln_1p() } else { self.log_far_away(difference) };
        (q.at_most(T::LARGEST), log, decay(self.alpha * log))
    }

    /// Returns ln q where q itself overflows. For a small α the kernel is far from zero even there.
    #[cold]
    fn log_far_away(&self, difference: &[T; D]) -> T {
        let largest = difference.iter().fold(T::ZERO, |largest, d| d.abs().at_least(largest));
        let shrunk = self.metric.squared(&difference.map(|d| d / largest), real(0.5));
        shrunk.ln() + largest.ln() * real(2.0) - self.alpha.ln()
    }

    /// Adds weight · ∂k/∂ln ℓ to `gradient`, and returns weight · ∂k/∂ln α.
    fn add_lengthscale_gradient(
        &self,
        a: &SVector<T, D>,
        b: &SVector<T, D>,
        weight: T,
        gradient: &mut [T],
    ) -> T {
        let difference = difference(a, b);
        let (q, log, value) = self.parts(&difference);
        self.metric.add_gradient(&difference, weight * value / (T::ONE + q), gradient);
        weight * value * self.alpha * (q / (T::ONE + q) - log)
    }
}

impl<T: Real, const D: usize, L: Lengthscales> Stationary for RationalQuadratic<T, D, L> {}

impl<T: Real, const D: usize, L: Lengthscales> Kernel for RationalQuadratic<T, D, L> {
    type Scalar = T;
    type Input = SVector<T, D>;

    #[inline]
    fn eval(&self, a: &SVector<T, D>, b: &SVector<T, D>) -> T {
        self.parts(&difference(a, b)).2
    }

    fn identify(&self, identity: &mut Identity) {
        self.metric.identify(identity.name("rational_quadratic").values(&[self.alpha]));
    }
}

impl<T: Real, const D: usize, L: Lengthscales> Differentiable for RationalQuadratic<T, D, L> {
    fn add_slope(&self, a: &Self::Input, b: &Self::Input, weight: T, slope: &mut Self::Input) {
        let difference = difference(a, b);
        let (q, _, value) = self.parts(&difference);
        self.metric.add_slope(&difference, weight * value / (T::ONE + q), slope);
    }
}
