//! `+`, `*` and `const` builders for the built-in kernels.
//!
//! Rust allows neither a blanket `Add` nor `const` trait methods, so each type gets its own.

use super::{
    Constant, FromFeatures, IgnoringInputs, IgnoringTime, Kernel, Linear, LinearQuadratic,
    Matern12, Matern32, Matern52, Monomials, OnInputs, OverTime, Periodic, Polynomial, Product,
    RationalQuadratic, Scaled, SquaredExponential, Sum, White, WithMean,
};
use crate::features::FeatureMap;
use core::ops::{Add, Mul};

macro_rules! operators {
    ($([$($generics:tt)*] $kernel:ty;)*) => {$(
        impl<$($generics)*> $kernel
        where
            Self: Kernel,
        {
            /// Does what [`Kernel::with_variance`] does, and also works in a `const`.
            #[track_caller]
            pub const fn with_variance(self, variance: <Self as Kernel>::Scalar) -> Scaled<Self> {
                Scaled::new(self, variance)
            }

            /// Does what [`Kernel::with_mean`] does, and also works in a `const`.
            pub const fn with_mean(self, mean: <Self as Kernel>::Scalar) -> WithMean<Self> {
                WithMean::new(self, mean)
            }
        }

        operators!(@one [$($generics)*] $kernel, Add, add, Sum);
        operators!(@one [$($generics)*] $kernel, Mul, mul, Product);
    )*};
    (@one [$($generics:tt)*] $kernel:ty, $operator:ident, $method:ident, $pair:ident) => {
        impl<Other, $($generics)*> $operator<Other> for $kernel
        where
            Self: Kernel,
            Other: Kernel<Scalar = <Self as Kernel>::Scalar, Input = <Self as Kernel>::Input>,
        {
            type Output = $pair<Self, Other>;

            fn $method(self, other: Other) -> Self::Output {
                $pair(self, other)
            }
        }
    };
}

operators! {
    [T, const D: usize, L] SquaredExponential<T, D, L>;
    [T, const D: usize, L] Matern12<T, D, L>;
    [T, const D: usize, L] Matern32<T, D, L>;
    [T, const D: usize, L] Matern52<T, D, L>;
    [T, const D: usize, L] RationalQuadratic<T, D, L>;
    [T, const D: usize, L] Periodic<T, D, L>;
    [T, const D: usize] Constant<T, D>;
    [T, const D: usize] White<T, D>;
    [T, const D: usize] Linear<T, D>;
    [T, const D: usize] LinearQuadratic<T, D>;
    [T, const D: usize, const P: usize] Polynomial<T, D, P>;
    [T, const D: usize, const P: usize] Monomials<T, D, P>;
    [M: FeatureMap, const F: usize] FromFeatures<M, F>;
    [K: Kernel] Scaled<K>;
    [A, B] Sum<A, B>;
    [A, B] Product<A, B>;
    [K, const D: usize, const S: usize] OnInputs<K, D, S>;
    [K] OverTime<K>;
    [K, const D: usize] IgnoringInputs<K, D>;
    [K] IgnoringTime<K>;
}
