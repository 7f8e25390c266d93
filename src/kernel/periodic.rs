//! The periodic kernel.

use super::metric::{constructors, difference, shape_parameter};
use super::{Differentiable, Kernel, Lengthscales, Metric, Shared, Stationary};
use crate::identity::Identity;
use crate::input::{entries, vector};
use crate::linalg::dot;
use crate::scalar::{Real, decay, real, remainder, remainder_of_ticks, sin_pi};
use core::array;
use core::f64::consts::PI;
use nalgebra::SVector;

/// The periodic kernel exp(−2 Σ sin²(π(xᵢ − zᵢ)/p)/ℓᵢ²), with period p.
///
/// The lengthscale has no unit: at 1, a cycle has about one hump. The sine is taken input by input,
/// because the sine of a Euclidean distance is no kernel in two dimensions.
///
/// The phase is exact after any number of periods, for the period as the scalar holds it. An `f32` holds a period in
/// ticks exactly only if it has at most 24 significant bits, as a day has in µs but not in ns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Periodic<T, const D: usize = 1, L = Shared> {
    pub(crate) metric: Metric<T, D, L>,
    pub(crate) period: T,
}

constructors!(Periodic, period);
shape_parameter!(Periodic, period, with_period, try_with_period, InvalidPeriod);

/// Inputs within this many periods are simply subtracted, which rounds their phase by at most 8ε of a
/// cycle. Further apart, the periods are taken out of each input first.
const FEW_PERIODS: f64 = 8.0;

impl<T: Real, const D: usize, L: Lengthscales> Periodic<T, D, L> {
    /// Returns (a − b)/p for each input, give or take a whole number of cycles.
    #[inline]
    fn phases(&self, a: &SVector<T, D>, b: &SVector<T, D>) -> [T; D] {
        array::from_fn(|i| {
            let (a, b) = (entries(a)[i], entries(b)[i]);
            let phase = (a - b) / self.period;
            if phase.abs() <= real(FEW_PERIODS) {
                return phase;
            }
            (remainder(a, self.period) - remainder(b, self.period)) / self.period
        })
    }

    /// Returns sin(π · phase) for each input, and the kernel's value k.
    #[inline]
    fn parts(&self, phases: &[T; D]) -> ([T; D], T) {
        let sines = phases.map(sin_pi);
        (sines, decay(self.metric.squared(&sines, real(2.0))))
    }

    /// Adds weight · ∂k/∂a to `slope`, given `weighted_value` = weight · k.
    fn add_slope_of(&self, phases: &[T; D], weighted_value: T, slope: &mut SVector<T, D>) {
        let doubled = phases.map(|phase| sin_pi(phase + phase));
        self.metric.add_slope(&doubled, weighted_value * real(2.0 * PI) / self.period, slope);
    }

    /// Adds weight · ∂k/∂ln ℓ to `gradient`. Returns weight · ∂k/∂ln p, where ∂k/∂ln p = −(a − b)·∂k/∂a.
    fn add_lengthscale_gradient(
        &self,
        a: &SVector<T, D>,
        b: &SVector<T, D>,
        weight: T,
        gradient: &mut [T],
    ) -> T {
        let phases = self.phases(a, b);
        let (sines, value) = self.parts(&phases);
        self.metric.add_gradient(&sines, weight * value * real(4.0), gradient);
        let mut slope = vector([T::ZERO; D]);
        self.add_slope_of(&phases, weight * value, &mut slope);
        -dot(&difference(a, b), entries(&slope))
    }
}

impl<T: Real, const D: usize, L: Lengthscales> Kernel for Periodic<T, D, L> {
    type Scalar = T;
    type Input = SVector<T, D>;

    #[inline]
    fn eval(&self, a: &SVector<T, D>, b: &SVector<T, D>) -> T {
        self.parts(&self.phases(a, b)).1
    }

    fn identify(&self, identity: &mut Identity) {
        self.metric.identify(identity.name("periodic").period(self.period));
    }
}

impl<T: Real, const D: usize, L: Lengthscales> Stationary for Periodic<T, D, L> {
    #[inline]
    fn eval_apart(&self, ticks: u64) -> T {
        let mut phase = T::from_ticks(ticks) / self.period;
        if phase > real(FEW_PERIODS) {
            phase = remainder_of_ticks(ticks, self.period) / self.period;
        }
        self.parts(&array::from_fn(|i| if i == 0 { phase } else { T::ZERO })).1
    }
}

impl<T: Real, const D: usize, L: Lengthscales> Differentiable for Periodic<T, D, L> {
    fn add_slope(&self, a: &Self::Input, b: &Self::Input, weight: T, slope: &mut Self::Input) {
        let phases = self.phases(a, b);
        self.add_slope_of(&phases, weight * self.parts(&phases).1, slope);
    }
}
