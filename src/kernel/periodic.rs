//! The periodic kernel.

use super::metric::{constructors, difference, shape_parameter};
use super::{Differentiable, Kernel, Lengthscales, Metric, Shared};
use crate::identity::Identity;
use crate::input::{entries, vector};
use crate::linalg::dot;
use crate::scalar::{Real, decay, real, sin_pi};
use core::f64::consts::PI;
use nalgebra::SVector;

/// exp(−2 Σ sin²(π(xᵢ − zᵢ)/p)/ℓᵢ²), with period p.
///
/// The lengthscale has no unit: at 1, a cycle has about one hump. The sine is taken input by input,
/// because the sine of a Euclidean distance is no kernel in two dimensions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Periodic<T, const D: usize = 1, L = Shared> {
    pub(crate) metric: Metric<T, D, L>,
    pub(crate) period: T,
}

constructors!(Periodic, period);
shape_parameter!(Periodic, period, with_period, try_with_period, InvalidPeriod);

impl<T: Real, const D: usize, L: Lengthscales> Periodic<T, D, L> {
    /// The sines, and k.
    #[inline]
    fn parts(&self, difference: &[T; D]) -> ([T; D], T) {
        let sines = difference.map(|d| sin_pi(d / self.period));
        (sines, decay(self.metric.squared(&sines, real(2.0))))
    }

    /// Adds ∂k/∂a times `weighted_value`/k.
    fn add_slope_of(&self, difference: &[T; D], weighted_value: T, slope: &mut SVector<T, D>) {
        let doubled = difference.map(|d| sin_pi((d + d) / self.period));
        self.metric.add_slope(&doubled, weighted_value * real(2.0 * PI) / self.period, slope);
    }

    /// Also returns weight · ∂k/∂ln p, which is −(a − b)·∂k/∂a.
    fn add_lengthscale_gradient(&self, difference: &[T; D], weight: T, gradient: &mut [T]) -> T {
        let (sines, value) = self.parts(difference);
        self.metric.add_gradient(&sines, weight * value * real(4.0), gradient);
        let mut slope = vector([T::ZERO; D]);
        self.add_slope_of(difference, weight * value, &mut slope);
        -dot(difference, entries(&slope))
    }
}

impl<T: Real, const D: usize, L: Lengthscales> Kernel for Periodic<T, D, L> {
    type Scalar = T;
    type Input = SVector<T, D>;

    #[inline]
    fn eval(&self, a: &SVector<T, D>, b: &SVector<T, D>) -> T {
        self.parts(&difference(a, b)).1
    }

    fn identify(&self, identity: &mut Identity) {
        self.metric.identify(identity.name("periodic").values(&[self.period]));
    }
}

impl<T: Real, const D: usize, L: Lengthscales> Differentiable for Periodic<T, D, L> {
    fn add_slope(&self, a: &Self::Input, b: &Self::Input, weight: T, slope: &mut Self::Input) {
        let difference = difference(a, b);
        self.add_slope_of(&difference, weight * self.parts(&difference).1, slope);
    }
}
