//! The two extreme kernels: under `Constant` all values move together, and under `White` none are related.

use super::{Differentiable, Kernel, Stationary, no_parameters};
use crate::identity::Identity;
use crate::scalar::Real;
use core::marker::PhantomData;
use nalgebra::SVector;

/// Defines a kernel that has nothing to set, from its formula.
macro_rules! fixed_kernel {
    ($(#[$doc:meta])* $kernel:ident, $name:literal, |$a:pat_param, $b:pat_param| $value:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct $kernel<T, const D: usize = 1>(PhantomData<T>);

        impl<T: Real, const D: usize> $kernel<T, D> {
            /// Creates the kernel.
            pub const fn new() -> Self {
                Self(PhantomData)
            }
        }

        impl<T: Real, const D: usize> Kernel for $kernel<T, D> {
            type Scalar = T;
            type Input = SVector<T, D>;

            #[inline]
            fn eval(&self, $a: &SVector<T, D>, $b: &SVector<T, D>) -> T {
                $value
            }

            fn identify(&self, identity: &mut Identity) {
                identity.name($name);
            }
        }

        no_parameters!([T: Real, const D: usize] $kernel<T, D>);
    };
}
pub(super) use fixed_kernel;

fixed_kernel! {
    /// The kernel that is 1 everywhere. It models an unknown offset, whose size `with_variance` sets. A large known
    /// offset belongs in `with_mean`, since a huge constant kernel uses up the precision.
    Constant, "constant", |_, _| T::ONE
}

fixed_kernel! {
    /// The kernel δ(x, z), which is 1 for equal inputs and otherwise 0. Its randomness is part of the function, so a
    /// repeated input repeats its value. For measurement error, use [`Noise`](crate::Noise).
    White, "white", |a, b| if a.data.0 == b.data.0 { T::ONE } else { T::ZERO }
}

impl<T: Real, const D: usize> Stationary for Constant<T, D> {}
impl<T: Real, const D: usize> Stationary for White<T, D> {}

impl<T: Real, const D: usize> Differentiable for Constant<T, D> {
    fn add_slope(&self, _: &Self::Input, _: &Self::Input, _: T, _: &mut Self::Input) {}
}
