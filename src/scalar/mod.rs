//! The two scalar types and the elementary functions on them.
//!
//! Everything here calls libm directly, never `std` or `num_traits`, so that a chip and a desktop
//! compute the same bits.

mod compensated;
pub(crate) mod const_ops;
mod decay;
mod derivative;
mod logarithm;
pub(crate) mod range;
mod remainder;
mod sine;

pub(crate) use compensated::{Compensated, add_compensated};
#[cfg(any(cortex_m4, helium))]
pub(crate) use decay::SINGLE_DECAY;
pub(crate) use decay::{STEPS_PER_NEPER, decay, decay_times, series};
pub(crate) use derivative::{derivative, difference_step};
pub(crate) use range::{least_accurate_noise, nan_unless_finite, stays_finite};
pub(crate) use remainder::{remainder, remainder_of_ticks, split_ticks};
pub(crate) use sine::{cos_sin_pi, sin_pi};

use core::fmt::{Debug, Display};
use core::iter::Sum;
use core::ops::Neg;
use num_traits::NumAssign;
use rand_distr::{Distribution, StandardNormal};

/// `f32` or `f64`: the only bound that code generic over both needs.
///
/// What the compiler lets you reach through its private supertraits is not part of the API.
///
/// ```
/// use picogp::Real;
///
/// fn half_life<T: Real>(rate: T) -> T {
///     T::from_f64(2.0).ln() / rate
/// }
/// assert_eq!(half_life(1.0_f32), core::f32::consts::LN_2);
/// ```
pub trait Real:
    Primitive
    + Copy
    + Default
    + Debug
    + Display
    + PartialOrd
    + NumAssign
    + Neg<Output = Self>
    + Sum
    + Send
    + Sync
    + 'static
{
    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;
    /// The gap between 1 and the next larger number.
    const EPSILON: Self;

    /// Returns the nearest value of this type. For a literal this costs nothing at run time.
    fn from_f64(value: f64) -> Self;
    /// Returns the same value as an `f64`.
    fn to_f64(self) -> f64;
    /// Whether the value is neither NaN nor infinite.
    fn is_finite(self) -> bool;
    /// Returns the absolute value.
    fn abs(self) -> Self;
    /// Returns the larger of two values, or the one that is not NaN.
    fn max(self, other: Self) -> Self;
    /// Returns the smaller of two values, or the one that is not NaN.
    fn min(self, other: Self) -> Self;
    /// Returns the square root.
    fn sqrt(self) -> Self;
    /// Returns the exponential, eˣ.
    fn exp(self) -> Self;
    /// Returns the natural logarithm.
    fn ln(self) -> Self;
}

/// What the library needs of a scalar beyond [`Real`]. Other crates cannot name this trait, so it seals `Real`.
pub trait Primitive: decay::Decay {
    /// An integer half as wide, from which a triangle's storage is built.
    type Half: Copy + Send + Sync;
    const HALF_ZERO: Self::Half;
    const NAME: &'static str;
    const NAN: Self;
    const INFINITY: Self;
    /// The smallest normal number. Some chips flush smaller ones to zero.
    const SMALLEST: Self;
    const LARGEST: Self;
    /// The binary digits of a number, the leading one included.
    const DIGITS: u32;

    fn from_count(count: usize) -> Self;
    /// Converts to a count, rounding down.
    fn to_count(self) -> usize;
    fn from_ticks(ticks: u64) -> Self;
    fn to_word(self) -> u64;
    fn from_word(word: u64) -> Self;
    fn ln_1p(self) -> Self;
    fn erfc(self) -> Self;
    fn standard_normal(rng: &mut (impl rand_core::Rng + ?Sized)) -> Self;

    /// Raises the value to `floor` if it is below. Unlike `max`, this keeps a NaN and needs no library call.
    fn at_least(self, floor: Self) -> Self;
    fn at_most(self, ceiling: Self) -> Self;
}

macro_rules! real {
    ($float:ident, $bits:ty, $half:ty, $sqrt:path, $ln:path) => {
        impl Real for $float {
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;
            const EPSILON: Self = $float::EPSILON;

            real!(@inline
                from_f64(value: f64) -> Self { value as Self }
                to_f64(self: Self) -> f64 { self.into() }
                is_finite(self: Self) -> bool { $float::is_finite(self) }
                abs(self: Self) -> Self { $float::abs(self) }
                max(self: Self, other: Self) -> Self { $float::max(self, other) }
                min(self: Self, other: Self) -> Self { $float::min(self, other) }
                sqrt(self: Self) -> Self { $sqrt(self) }
                exp(self: Self) -> Self { libm::Libm::<Self>::exp(self) }
                ln(self: Self) -> Self { $ln(self) }
            );
        }

        impl Primitive for $float {
            type Half = $half;
            const HALF_ZERO: $half = 0;
            const NAME: &'static str = stringify!($float);
            const NAN: Self = $float::NAN;
            const INFINITY: Self = $float::INFINITY;
            const SMALLEST: Self = $float::MIN_POSITIVE;
            const LARGEST: Self = $float::MAX;
            const DIGITS: u32 = $float::MANTISSA_DIGITS;

            real!(@inline
                from_count(count: usize) -> Self { count as Self }
                to_count(self: Self) -> usize { self as usize }
                from_ticks(ticks: u64) -> Self {
                    // An FPU converts 32-bit integers itself, and longer ones take a library call.
                    if let Ok(short) = u32::try_from(ticks) { short as Self } else { convert_long(ticks, |it| it as Self) }
                }
                to_word(self: Self) -> u64 { self.to_bits().into() }
                from_word(word: u64) -> Self { Self::from_bits(word as $bits) }
                ln_1p(self: Self) -> Self { libm::Libm::<Self>::log1p(self) }
                erfc(self: Self) -> Self { libm::Libm::<Self>::erfc(self) }
                at_least(self: Self, floor: Self) -> Self { if self < floor { floor } else { self } }
                at_most(self: Self, top: Self) -> Self { if self > top { top } else { self } }
            );

            fn standard_normal(rng: &mut (impl rand_core::Rng + ?Sized)) -> Self {
                StandardNormal.sample(rng)
            }
        }
    };
    (@inline $($name:ident $arguments:tt -> $output:ty $body:block)*) => {
        $(#[inline(always)] fn $name $arguments -> $output $body)*
    };
}

/// Converts a count of more than 32 bits. As a separate function, it keeps the compiler from sending short counts
/// through the long conversion too.
#[cold]
#[inline(never)]
fn convert_long<T>(ticks: u64, convert: impl Fn(u64) -> T) -> T {
    convert(ticks)
}

real!(f32, u32, u16, crate::arch::sqrt, logarithm::ln);
real!(f64, u64, u32, libm::sqrt, libm::log);

/// Converts a literal in generic code. It is always inlined, so that no `f64` reaches an `f32` build.
#[inline(always)]
pub(crate) fn real<T: Real>(value: f64) -> T {
    T::from_f64(value)
}

/// Returns the first literal if `T` is `f32`, and the second if it is `f64`.
#[inline(always)]
pub(crate) fn by_scalar<T: Real>([single, double]: [f64; 2]) -> T {
    if size_of::<T>() == size_of::<f32>() { real(single) } else { real(double) }
}

/// Returns the log density of N(0, variance) at `residual`.
pub(crate) fn log_normal_density<T: Real>(residual: T, variance: T) -> T {
    (residual * (residual / variance) + variance.ln() + real(LN_TAU)) * real(-0.5)
}

/// ln 2π.
pub(crate) const LN_TAU: f64 = 1.837_877_066_409_345_6;

/// Returns baseⁿ, for the small n of a polynomial's degree.
#[inline]
pub(crate) fn power<T: Real>(base: T, exponent: usize) -> T {
    (0..exponent).fold(T::ONE, |product, _| product * base)
}
