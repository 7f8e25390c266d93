//! A kernel and a prior mean, which together are a Gaussian process.

use super::Kernel;
use crate::identity::Identity;
use crate::input::Input;
use crate::scalar::Real;
use core::fmt;

/// The prior of a model in the kernel view: any [`Kernel`], whose mean is zero, or the result of
/// [`with_mean`](Kernel::with_mean) or [`with_mean_fn`](Kernel::with_mean_fn).
#[diagnostic::on_unimplemented(message = "`{Self}` is not a kernel, with or without a mean")]
pub trait Process: Sealed {
    /// `f32` or `f64`.
    type Scalar: Real;
    /// An `SVector` of inputs, a `u64` timestamp, or [both](crate::Timed).
    type Input: Input<Self::Scalar>;
    /// The covariance function.
    type Kernel: Kernel<Scalar = Self::Scalar, Input = Self::Input>;

    /// The covariance function.
    fn kernel(&self) -> &Self::Kernel;

    /// The covariance function, to change its parameters.
    fn kernel_mut(&mut self) -> &mut Self::Kernel;

    /// m(x).
    fn prior_mean(&self, x: &Self::Input) -> Self::Scalar;
}

/// Unnameable outside, so it seals [`Process`].
pub trait Sealed {
    fn identify_process(&self, identity: &mut Identity);
}

/// A [`Process`] whose mean is the same everywhere, so that its slope is known.
#[diagnostic::on_unimplemented(message = "the slope of the mean function in `{Self}` is not known")]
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
    /// [`Kernel::with_mean`] in a `const`, for any kernel.
    pub const fn new(kernel: K, mean: K::Scalar) -> Self {
        Self { kernel, mean }
    }

    #[inline(always)]
    fn mean_at(&self, _: &K::Input) -> K::Scalar {
        self.mean
    }
}

impl<K: Kernel> ConstantMean for WithMean<K> {}

impl<K: Kernel> Sealed for WithMean<K> {
    fn identify_process(&self, identity: &mut Identity) {
        self.kernel.identify(identity.name("mean").values(&[self.mean]));
    }
}

/// A kernel and any prior mean function, such as a datasheet's curve that the model then corrects.
///
/// ```
/// use picogp::{nalgebra::Vector1, prelude::*};
///
/// let datasheet = |volts: &Vector1<f32>| 100.0 * volts.x - 50.0;
/// let gp = Gp::<_, 16>::new(kernel::Matern52::new(0.5).with_mean_fn(datasheet), Noise::std_dev(0.1));
/// assert_eq!(gp.predict(0.75).mean, 25.0);
/// ```
#[derive(Clone, Copy)]
pub struct WithMeanFn<K: Kernel, F = fn(&<K as Kernel>::Input) -> <K as Kernel>::Scalar> {
    kernel: K,
    mean: F,
}

impl<K: Kernel, F: Fn(&K::Input) -> K::Scalar> WithMeanFn<K, F> {
    /// [`Kernel::with_mean_fn`] in a `const`.
    pub const fn new(kernel: K, mean: F) -> Self {
        Self { kernel, mean }
    }

    #[inline(always)]
    fn mean_at(&self, x: &K::Input) -> K::Scalar {
        (self.mean)(x)
    }
}

impl<K: Kernel, F> Sealed for WithMeanFn<K, F> {
    fn identify_process(&self, identity: &mut Identity) {
        self.kernel.identify(identity.name("mean_fn"));
    }
}

impl<K: Kernel + fmt::Debug, F> fmt::Debug for WithMeanFn<K, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WithMeanFn").field("kernel", &self.kernel).finish_non_exhaustive()
    }
}

macro_rules! process {
    ($([$($generics:tt)*] $process:ty;)*) => {$(
        impl<K: Kernel, $($generics)*> Process for $process {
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
            fn prior_mean(&self, x: &K::Input) -> K::Scalar {
                self.mean_at(x)
            }
        }
    )*};
}

process! {
    [] WithMean<K>;
    [F: Fn(&K::Input) -> K::Scalar] WithMeanFn<K, F>;
}
