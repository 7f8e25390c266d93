//! A kernel and a prior mean, which together are a Gaussian process.

use super::Kernel;
use crate::identity::Identity;
use crate::input::{Input, Sensors, StoredInput};
use crate::scalar::Real;
use core::fmt;

/// The prior of a model in the kernel view: any [`Kernel`], whose mean is zero, or the result of
/// [`with_mean`](Kernel::with_mean) or [`with_mean_of`](Kernel::with_mean_of).
#[diagnostic::on_unimplemented(message = "`{Self}` is not a kernel, with or without a mean")]
pub trait Process: Sealed {
    /// `f32` or `f64`.
    type Scalar: Real;
    /// An `SVector` of inputs, a `u64` timestamp, or [both](crate::Timed).
    type Input: Input<Self::Scalar>;
    /// The type of the covariance function.
    type Kernel: Kernel<Scalar = Self::Scalar, Input = Self::Input>;

    /// Returns the covariance function.
    fn kernel(&self) -> &Self::Kernel;

    /// Returns the covariance function, so that its parameters can be changed.
    fn kernel_mut(&mut self) -> &mut Self::Kernel;

    /// Returns the prior mean m(x), which the model predicts before any reading.
    fn prior_mean(&self, x: &Self::Input) -> Self::Scalar;
}

/// Other crates cannot name this trait, so it seals [`Process`].
pub trait Sealed {
    const HAS_MEAN_FUNCTION: bool = false;

    fn identify_process(&self, identity: &mut Identity);
}

/// A [`Process`] whose mean is the same everywhere.
#[diagnostic::on_unimplemented(message = "`{Self}` has a mean function, and not a constant mean")]
pub trait ConstantMean: Process {}

impl<K: Kernel> Sealed for K {
    fn identify_process(&self, identity: &mut Identity) {
        self.identify(identity);
    }
}

impl<K: Kernel> ConstantMean for K {}

impl<K: Kernel> Process for K {
    type Scalar = K::Scalar;
    type Input = K::Input;
    type Kernel = K;

    #[inline(always)]
    fn kernel(&self) -> &K {
        self
    }

    fn kernel_mut(&mut self) -> &mut K {
        self
    }

    #[inline(always)]
    fn prior_mean(&self, _: &K::Input) -> K::Scalar {
        K::Scalar::ZERO
    }
}

/// A kernel and a constant prior mean, to which predictions return far from the readings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WithMean<K: Kernel> {
    pub(crate) kernel: K,
    pub(crate) mean: K::Scalar,
}

impl<K: Kernel> WithMean<K> {
    /// Does what [`Kernel::with_mean`] does for any kernel, and also works in a `const`.
    pub const fn new(kernel: K, mean: K::Scalar) -> Self {
        Self { kernel, mean }
    }
}

impl<K: Kernel> ConstantMean for WithMean<K> {}

impl<K: Kernel> Sealed for WithMean<K> {
    fn identify_process(&self, identity: &mut Identity) {
        self.kernel.identify(identity.name("mean").values(&[self.mean]));
    }
}

/// A kernel and a prior mean that is a function, such as an exported model's `predict_mean` or
/// a datasheet's curve. The model then learns a correction to it.
///
/// ```
/// use picogp::prelude::*;
/// # mod model { pub fn predict_mean([volts, celsius]: [f32; 2]) -> f32 { 100.0 * volts + celsius } }
///
/// let correction = kernel::Matern52::per_input([0.5, 30.0]).with_mean_of(model::predict_mean);
/// let mut gp = Gp::<_, 16>::new(correction, Noise::std_dev(0.01));
/// assert_eq!(gp.predict([0.5, 20.0]).mean, 70.0);
/// gp.observe([0.5, 20.0], 70.4)?;
/// assert!((gp.predict([0.5, 21.0]).mean - 71.4).abs() < 0.01);
/// # Ok::<(), picogp::Error>(())
/// ```
///
/// The function takes what `predict` does: an array, a `u64` time, or a pair `(time, array)`.
/// For a frozen model, give `|x| FROZEN.predict_mean(x)`. The mean's part of a [slope](crate::Slope) comes
/// from differences, as that of [`FromFn`](crate::features::FromFn) does.
#[derive(Clone, Copy)]
pub struct WithMeanOf<K: Kernel, const D: usize, F = fn(PlainInput<K>) -> <K as Kernel>::Scalar> {
    pub(crate) kernel: K,
    pub(crate) mean: F,
}

pub(crate) type PlainInput<K> = <<K as Kernel>::Input as StoredInput<<K as Kernel>::Scalar>>::Plain;

impl<K: Kernel, const D: usize, F: Fn(PlainInput<K>) -> K::Scalar> WithMeanOf<K, D, F> {
    /// Does what [`Kernel::with_mean_of`] does, and also works in a `const`.
    pub const fn new(kernel: K, mean: F) -> Self
    where
        K::Input: Sensors<D>,
    {
        Self { kernel, mean }
    }
}

impl<K: Kernel, const D: usize, F> Sealed for WithMeanOf<K, D, F> {
    const HAS_MEAN_FUNCTION: bool = true;

    fn identify_process(&self, identity: &mut Identity) {
        self.kernel.identify(identity.name("mean_fn"));
    }
}

impl<K: Kernel + fmt::Debug, const D: usize, F> fmt::Debug for WithMeanOf<K, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WithMeanOf").field("kernel", &self.kernel).finish_non_exhaustive()
    }
}

/// Implements [`Process`] for a kernel with a mean, from the formula of that mean.
macro_rules! process {
    ($([$($generics:tt)*] $process:ty, |$this:ident, $x:pat_param| $mean:expr;)*) => {$(
        impl<$($generics)*> Process for $process {
            type Scalar = K::Scalar;
            type Input = K::Input;
            type Kernel = K;

            #[inline(always)]
            fn kernel(&self) -> &K {
                &self.kernel
            }

            fn kernel_mut(&mut self) -> &mut K {
                &mut self.kernel
            }

            #[inline(always)]
            fn prior_mean(&$this, $x: &K::Input) -> K::Scalar {
                $mean
            }
        }
    )*};
}

process! {
    [K: Kernel] WithMean<K>, |self, _| self.mean;
    [K: Kernel, const D: usize, F: Fn(PlainInput<K>) -> K::Scalar] WithMeanOf<K, D, F>,
        |self, x| (self.mean)(x.to_plain());
}
