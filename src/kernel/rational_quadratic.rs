//! The rational quadratic kernel.

use super::metric::{constructors, difference, shape_parameter};
use super::{Differentiable, Kernel, Lengthscales, Metric, Shared};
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
    /// q = r²/2α, ln(1 + q) and k.
    #[inline]
    fn parts(&self, difference: &[T; D]) -> (T, T, T) {
        let q = self.metric.squared(difference, real(0.5)) / self.alpha;
        let log = q.ln_1p();
        (q, log, decay(self.alpha * log))
    }

    /// Also returns weight · ∂k/∂ln α.
    fn add_lengthscale_gradient(&self, difference: &[T; D], weight: T, gradient: &mut [T]) -> T {
        let (q, log, value) = self.parts(difference);
        self.metric.add_gradient(difference, weight * value / (T::ONE + q), gradient);
        weight * value * self.alpha * (q / (T::ONE + q) - log)
    }
}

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
