//! The kernels that are a fixed function of the distance r = ‖(x − z)/ℓ‖.

use super::metric::{constructors, difference};
use super::{
    Differentiable, Hyperparameters, Kernel, Lengthscales, Metric, Parameter, Shared, Stationary,
};
use crate::error::Result;
use crate::identity::Identity;
use crate::scalar::{Real, STEPS_PER_NEPER, decay, decay_times, real};
use nalgebra::SVector;

pub(crate) const SQRT_3: f64 = 1.732_050_807_568_877_2;
pub(crate) const SQRT_5: f64 = 2.236_067_977_499_79;

/// Defines a kernel from its `value` and its `steepness`, −∂k/∂(r²/2). Both are expressions in `at`, the measure of
/// distance that the kernel's `let` computes.
macro_rules! radial {
    (
        $(#[$doc:meta])* $kernel:ident, $name:literal,
        |$metric:ident, $difference:ident| let $at:ident = $argument:expr;
        value: $value:expr, steepness: $steepness:expr $(, $differentiable:ident)? $(; $($method:tt)*)?
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $kernel<T, const D: usize = 1, L = Shared> {
            pub(crate) metric: Metric<T, D, L>,
        }

        constructors!($kernel);

        impl<T: Real, const D: usize, L: Lengthscales> Stationary for $kernel<T, D, L> {}

        impl<T: Real, const D: usize, L: Lengthscales> $kernel<T, D, L> {
            #[inline(always)]
            fn argument(&self, $difference: &[T; D]) -> T {
                let $metric = &self.metric;
                $argument
            }

            fn steepness(&self, difference: &[T; D]) -> T {
                let $at = self.argument(difference);
                $steepness
            }
        }

        impl<T: Real, const D: usize, L: Lengthscales> Kernel for $kernel<T, D, L> {
            type Scalar = T;
            type Input = SVector<T, D>;

            #[inline(always)]
            fn eval(&self, a: &SVector<T, D>, b: &SVector<T, D>) -> T {
                let $at = self.argument(&difference(a, b));
                $value
            }

            #[inline(always)]
            fn variance_at(&self, _: &SVector<T, D>) -> T {
                T::ONE
            }

            $($($method)*)?

            fn identify(&self, identity: &mut Identity) {
                self.metric.identify(identity.name($name));
            }
        }

        impl<T: Real, const D: usize, L: Lengthscales> Hyperparameters for $kernel<T, D, L> {
            fn parameter(&self, index: usize) -> Option<Parameter<T>> {
                self.metric.parameter(index)
            }

            fn set_parameter(&mut self, index: usize, value: T) -> Result<()> {
                self.metric.set_parameter(index, value)
            }

            fn add_gradient(&self, a: &Self::Input, b: &Self::Input, weight: T, gradient: &mut [T]) {
                let difference = difference(a, b);
                self.metric.add_gradient(&difference, weight * self.steepness(&difference), gradient);
            }
        }

        $(impl<T: Real, const D: usize, L: Lengthscales> $differentiable for $kernel<T, D, L> {
            fn add_slope(&self, a: &Self::Input, b: &Self::Input, weight: T, slope: &mut Self::Input) {
                let difference = difference(a, b);
                self.metric.add_slope(&difference, weight * self.steepness(&difference), slope);
            }
        })?
    };
}

radial! {
    /// exp(−r²/2) with r = ‖(x − z)/ℓ‖, also called the Gaussian or RBF kernel. Its functions are
    /// infinitely smooth.
    SquaredExponential, "squared_exponential",
    |metric, difference| let steps = metric.squared(difference, real(STEPS_PER_NEPER / 2.0));
    value: T::decay_by_steps(steps),
    steepness: T::decay_by_steps(steps),
    Differentiable;

    #[cfg(any(cortex_m4, helium))]
    #[inline(always)]
    fn eval_batch(&self, variance: Option<T>, batch: super::Batch<'_, Self::Input, T>) -> Option<usize> {
        use crate::arch::squared_exponential::eval;
        let (rates, variance) = (self.metric.rates_times(real(STEPS_PER_NEPER / 2.0)), variance.unwrap_or(T::ONE));
        if L::SHARED { eval::<T, D, true>(rates, variance, batch) } else { eval::<T, D, false>(rates, variance, batch) }
    }
}

radial! {
    /// exp(−r) with r = ‖(x − z)/ℓ‖. Its functions are continuous, like a random walk, and have no slope.
    Matern12, "matern12",
    |metric, difference| let r = metric.distance(difference, T::ONE);
    value: decay(r),
    steepness: if r > T::ZERO { decay(r) / r } else { T::ZERO }
}

radial! {
    /// (1 + s) exp(−s) with s = √3 ‖(x − z)/ℓ‖. Its functions have one derivative.
    Matern32, "matern32",
    |metric, difference| let s = metric.distance(difference, real(SQRT_3));
    value: decay_times(s, T::ONE + s),
    steepness: decay(s) * real(3.0),
    Differentiable
}

radial! {
    /// (1 + s + s²/3) exp(−s) with s = √5 ‖(x − z)/ℓ‖. Its functions have two derivatives.
    Matern52, "matern52",
    |metric, difference| let s = metric.distance(difference, real(SQRT_5));
    value: decay_times(s, T::ONE + s * (T::ONE + s * real(1.0 / 3.0))),
    steepness: decay_times(s, T::ONE + s) * real(5.0 / 3.0),
    Differentiable
}
