//! Covariance functions k(x, z), for the kernel view.
//!
//! With r = ‖(x − z)/ℓ‖:
//!
//! | Kernel | k(x, z) | Suits |
//! |---|---|---|
//! | [`SquaredExponential`] | exp(−r²/2) | very smooth functions |
//! | [`Matern52`], [`Matern32`], [`Matern12`] | a polynomial in r times exp(−√(2ν) r) | ever rougher ones |
//! | [`RationalQuadratic`] | (1 + r²/2α)^−α | several lengthscales at once |
//! | [`Periodic`] | exp(−2 Σ sin²(π(xᵢ − zᵢ)/p)/ℓᵢ²) | cycles |
//! | [`Linear`], [`Polynomial`], [`LinearQuadratic`], [`Monomials`] | functions of xᵀz | trends |
//! | [`Constant`], [`White`] | 1, and δ(x, z) | an offset, and unrelated values |
//! | [`FromFeatures`] | φ(x)ᵀΣp φ(z) | any weight-view model |
//!
//! None has an amplitude of its own: [`with_variance`](Kernel::with_variance) gives it one.
//!
//! ```
//! use picogp::prelude::*;
//!
//! let trend = kernel::SquaredExponential::new(50.0_f32).with_variance(9.0);
//! let daily = kernel::Periodic::new(1.0).with_period(24.0).with_variance(0.25);
//! let gp = Gp::<_, 48>::new((trend + daily).with_mean(20.0), Noise::std_dev(0.1));
//! assert_eq!(gp.predict(12.0).variance, 9.25);
//! ```
//!
//! Constructors for literals are `const` and panic on a bad value, which in a `const` or a `static`
//! is a compile error. For values known only at run time each has a `try_` twin.
//!
//! ```compile_fail
//! use picogp::kernel::Matern32;
//! const KERNEL: Matern32<f32> = Matern32::new(-1.0);
//! ```

mod adapt;
pub(crate) mod batch;
mod combine;
mod dot_product;
mod from_features;
mod metric;
mod operators;
mod periodic;
mod plain;
mod process;
mod radial;
mod rational_quadratic;
pub(crate) mod state_space;
mod timed;

use crate::arch::Batch;
pub use adapt::{OnInputs, OverTime};
pub use combine::{Product, Scaled, Sum};
pub use dot_product::{Linear, LinearQuadratic, Monomials, Polynomial};
pub use from_features::FromFeatures;
pub(crate) use metric::Metric;
pub use metric::{Lengthscales, PerInput, Shared};
pub use periodic::Periodic;
pub use plain::{Constant, White};
pub(crate) use process::PlainInput;
pub use process::{ConstantMean, Process, WithMean, WithMeanOf};
pub use radial::{Matern12, Matern32, Matern52, SquaredExponential};
pub use rational_quadratic::RationalQuadratic;
pub use timed::{IgnoringInputs, IgnoringTime};

#[cfg(doc)]
use crate::error::Error;
use crate::error::Result;
use crate::identity::Identity;
use crate::input::{Input, IntoInput, Sensors, StoredInput};
use crate::scalar::Real;
use core::array;
use nalgebra::{ArrayStorage, SMatrix, SVector};

/// A covariance function k(x, z).
///
/// A kernel of your own needs only [`eval`](Self::eval). It must be symmetric and positive semi-definite, which
/// [`verify`](crate::verify) can test.
///
/// ```
/// use picogp::{nalgebra::Vector1, prelude::*};
///
/// struct Brownian;
///
/// impl Kernel for Brownian {
///     type Scalar = f32;
///     type Input = Vector1<f32>;
///
///     fn eval(&self, a: &Vector1<f32>, b: &Vector1<f32>) -> f32 {
///         a.x.min(b.x)
///     }
/// }
///
/// let gp = Gp::<_, 8>::new(Brownian.with_variance(2.0), Noise::std_dev(0.1));
/// assert_eq!(gp.predict(3.0).variance, 6.0);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a kernel",
    note = "`with_mean` and `with_mean_of` come last, after `+`, `*` and `with_variance`"
)]
pub trait Kernel: Sized {
    /// `f32` or `f64`.
    type Scalar: Real;
    /// An `SVector` of inputs, a `u64` timestamp, or [both](crate::Timed).
    type Input: Input<Self::Scalar>;

    /// Returns k(a, b), the prior covariance of the function's values at `a` and `b`.
    fn eval(&self, a: &Self::Input, b: &Self::Input) -> Self::Scalar;

    /// Returns k(x, x) for a finite `x`, with the same bits as [`eval`](Self::eval). Many kernels need not compute it.
    #[doc(hidden)]
    #[inline(always)]
    fn variance_at(&self, x: &Self::Input) -> Self::Scalar {
        self.eval(x, x)
    }

    /// Evaluates the first points of a `batch` by a faster routine, with the same bits as [`eval`](Self::eval) times
    /// any `variance`. Returns how many points it did, or `None` if the kernel has no such routine.
    #[doc(hidden)]
    #[inline(always)]
    fn eval_batch(
        &self,
        _variance: Option<Self::Scalar>,
        _batch: Batch<'_, Self::Input, Self::Scalar>,
    ) -> Option<usize> {
        None
    }

    /// Describes the kernel to a saved model. Give its name and its parameters, as in
    /// `identity.name("brownian").values(&[self.rate]);`, and `restore` notices any change in them.
    fn identify(&self, identity: &mut Identity) {
        identity.name("custom");
    }

    /// Returns the Gram matrix Kᵢⱼ = k(xᵢ, xⱼ), which [`Definiteness`](crate::Definiteness) can check.
    fn gram<const N: usize>(
        &self,
        points: &[impl IntoInput<Self::Input>; N],
    ) -> SMatrix<Self::Scalar, N, N> {
        let points = points.map(IntoInput::into_input);
        let columns = array::from_fn(|j| array::from_fn(|i| self.eval(&points[i], &points[j])));
        SMatrix::from_array_storage(ArrayStorage(columns))
    }

    /// Multiplies the kernel by a literal variance. The variance is the square of the amplitude λ,
    /// in the target's units squared.
    ///
    /// # Panics
    /// Where [`try_with_variance`](Self::try_with_variance) returns an error.
    #[track_caller]
    fn with_variance(self, variance: Self::Scalar) -> Scaled<Self> {
        Scaled::new(self, variance)
    }

    /// Multiplies the kernel by a variance.
    ///
    /// # Errors
    /// [`Error::InvalidVariance`].
    fn try_with_variance(self, variance: Self::Scalar) -> Result<Scaled<Self>> {
        Scaled::try_new(self, variance)
    }

    /// Returns the sum k + other. Built-in kernels also have `+`.
    fn plus<K: Kernel<Scalar = Self::Scalar, Input = Self::Input>>(self, other: K) -> Sum<Self, K> {
        Sum(self, other)
    }

    /// Returns the product k · other. Built-in kernels also have `*`.
    fn times<K>(self, other: K) -> Product<Self, K>
    where
        K: Kernel<Scalar = Self::Scalar, Input = Self::Input>,
    {
        Product(self, other)
    }

    /// Applies this kernel to some of a model's D inputs, chosen by literal indices. See [`OnInputs`].
    ///
    /// # Panics
    /// Where [`OnInputs::try_new`] returns an error.
    #[track_caller]
    fn on_inputs<const D: usize, const S: usize>(self, inputs: [usize; S]) -> OnInputs<Self, D, S>
    where
        Self: Kernel<Input = SVector<<Self as Kernel>::Scalar, S>>,
    {
        OnInputs::new(self, inputs)
    }

    /// Applies this kernel to `u64` timestamps. See [`OverTime`].
    fn over_time(self) -> OverTime<Self>
    where
        Self: Stationary<Input = SVector<<Self as Kernel>::Scalar, 1>>,
    {
        OverTime::new(self)
    }

    /// Adapts this kernel of time to a model that has D sensor inputs too. See [`IgnoringInputs`].
    fn ignoring_inputs<const D: usize>(self) -> IgnoringInputs<Self, D>
    where
        Self: Kernel<Input = u64>,
    {
        IgnoringInputs::new(self)
    }

    /// Adapts this kernel of sensor inputs to a model that has a time too. See [`IgnoringInputs`].
    fn ignoring_time(self) -> IgnoringTime<Self> {
        IgnoringTime::new(self)
    }

    /// Returns the process with this kernel and a constant prior mean. Apply it last.
    fn with_mean(self, mean: Self::Scalar) -> WithMean<Self> {
        WithMean::new(self, mean)
    }

    /// Returns the process with this kernel and a prior mean that is a function, such as an exported `predict_mean`.
    /// Apply it last. See [`WithMeanOf`].
    fn with_mean_of<const D: usize, F>(self, mean: F) -> WithMeanOf<Self, D, F>
    where
        Self::Input: Sensors<D>,
        F: Fn(PlainInput<Self>) -> Self::Scalar,
    {
        WithMeanOf::new(self, mean)
    }
}

/// A kernel that depends on a − b alone.
pub trait Stationary: Kernel {
    /// Returns k between two times that are `ticks` apart along the first input. [`OverTime`] calls this method.
    ///
    /// By default `ticks` is first rounded to the scalar type. A periodic kernel must take out its whole periods before
    /// that rounding, and a kernel that wraps another should pass the call on.
    #[inline]
    fn eval_apart(&self, ticks: u64) -> Self::Scalar {
        self.eval(&StoredInput::after(ticks), &StoredInput::ORIGIN)
    }
}

/// A kernel with a derivative in its input, which gives its models a [`Slope`](crate::Slope).
///
/// [`Matern12`] and [`White`] have none.
#[diagnostic::on_unimplemented(message = "the kernel `{Self}` has no derivative in its input")]
pub trait Differentiable: Kernel {
    /// Adds weight · ∂k(a, b)/∂a to `slope`.
    fn add_slope(
        &self,
        a: &Self::Input,
        b: &Self::Input,
        weight: Self::Scalar,
        slope: &mut Self::Input,
    );
}

/// A kernel whose positive parameters can be [tuned](crate::tune).
///
/// A combined kernel lists its parameters from left to right, with a variance before the kernel that it scales.
pub trait Hyperparameters: Kernel + Clone {
    /// Returns the parameter at `index`, or `None` past the last.
    fn parameter(&self, index: usize) -> Option<Parameter<Self::Scalar>>;

    /// Changes one parameter.
    ///
    /// # Errors
    /// [`Error::UnknownParameter`], or the cause that makes the value invalid. Nothing changes.
    fn set_parameter(&mut self, index: usize, value: Self::Scalar) -> Result<()>;

    /// Adds weight · ∂k(a, b)/∂ln θᵢ to `gradient[i]`, for each parameter θᵢ that `gradient` has room for.
    fn add_gradient(
        &self,
        a: &Self::Input,
        b: &Self::Input,
        weight: Self::Scalar,
        gradient: &mut [Self::Scalar],
    );

    /// Returns all the parameters, in order.
    fn parameters(&self) -> impl Iterator<Item = Parameter<Self::Scalar>> {
        (0..usize::MAX).map_while(|index| self.parameter(index))
    }

    /// Returns the number of parameters.
    fn parameter_count(&self) -> usize {
        self.parameters().count()
    }
}

/// A named hyperparameter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Parameter<T> {
    /// The name: `"variance"`, `"lengthscale"`, `"period"`, `"alpha"`, `"offset"`, `"noise_variance"`, or one from your
    /// own kernel. A parameter of a [term](crate::term) starts with the term's name, as in `"walk.drift"`.
    pub name: &'static str,
    /// The value itself, not its logarithm.
    pub value: T,
}

impl<T> Parameter<T> {
    /// Creates the parameter with this name and value.
    pub const fn new(name: &'static str, value: T) -> Self {
        Self { name, value }
    }

    /// Returns the name without its term's prefix, such as `"drift"` for `"walk.drift"`.
    pub(crate) fn short_name(&self) -> &'static str {
        let terms = ["weights.", "walk.", "trend.", "matern.", "cycle."];
        terms.into_iter().find_map(|term| self.name.strip_prefix(term)).unwrap_or(self.name)
    }
}

/// Adds `term` to `gradient[index]`, if there is one.
#[inline]
fn add_at<T: Real>(gradient: &mut [T], index: usize, term: T) {
    if let Some(sum) = gradient.get_mut(index) {
        *sum += term;
    }
}

/// Implements [`Hyperparameters`] for a kernel that has none.
macro_rules! no_parameters {
    ([$($generics:tt)*] $kernel:ty $(where $($bounds:tt)*)?) => {
        impl<$($generics)*> $crate::kernel::Hyperparameters for $kernel $(where $($bounds)*)? {
            fn parameter(&self, _: usize) -> Option<$crate::kernel::Parameter<T>> {
                None
            }

            fn set_parameter(&mut self, _: usize, _: T) -> $crate::Result<()> {
                Err($crate::Error::UnknownParameter)
            }

            fn add_gradient(&self, _: &Self::Input, _: &Self::Input, _: T, _: &mut [T]) {}
        }
    };
}
use no_parameters;
