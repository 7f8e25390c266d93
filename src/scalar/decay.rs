//! The exponential inside the kernels: a table of 64 steps per octave and a short polynomial.
//!
//! It takes a quarter of the instructions of libm's on a Cortex-M4F, and is within 2 ulp of the
//! exponential of its argument in steps. Results below the smallest normal number flush to zero.

use super::{Real, real};
use core::f64::consts::LN_2;

const STEP_BITS: u32 = 6;
const STEPS: usize = 1 << STEP_BITS;
const STEP: f64 = LN_2 / STEPS as f64;

/// The number of table steps in one neper, which is a factor of e. Kernels fold it into their lengthscale.
pub(crate) const STEPS_PER_NEPER: f64 = 1.0 / STEP;

/// Returns e⁻ˣ for x ≥ 0.
#[inline(always)]
pub(crate) fn decay<T: Real>(x: T) -> T {
    T::decay_by_steps(x * real(STEPS_PER_NEPER))
}

/// Returns factor · e⁻ˣ, which is zero where e⁻ˣ underflows, even if the factor has overflowed.
#[inline(always)]
pub(crate) fn decay_times<T: Real>(x: T, factor: T) -> T {
    T::decay_then(x * real(STEPS_PER_NEPER), |value| factor * value)
}

pub trait Decay: Sized {
    /// Returns 2^(−steps/64) for steps ≥ 0.
    #[inline(always)]
    fn decay_by_steps(steps: Self) -> Self {
        Self::decay_then(steps, |value| value)
    }

    /// Returns `finish` of 2^(−steps/64). A result of zero or NaN is returned without calling `finish`.
    fn decay_then(steps: Self, finish: impl FnOnce(Self) -> Self) -> Self;
}

/// Returns eˣ by its series, for 0 ≤ x < 1 at compile time.
pub(crate) const fn series(x: f64) -> f64 {
    let (mut sum, mut order) = (1.0, 24);
    while order > 0 {
        sum = 1.0 + sum * x / order as f64;
        order -= 1;
    }
    sum
}

/// The constants of the exponential, for one scalar type.
pub(crate) struct Numbers<T, Bits: 'static> {
    /// Subtracting the steps from this number rounds them to an integer, which is left in the low bits.
    pub round: T,
    /// The bits of `round − steps` at and below which the result underflows.
    pub underflow: Bits,
    /// The bits of 2^(i/64), less the bits of i that adding the shifted whole steps puts back.
    pub table: &'static [Bits; STEPS],
    /// The first two coefficients of (2^(x/64) − 1)/x.
    pub polynomial: [T; 2],
}

macro_rules! decay {
    ($numbers:ident, $float:ident, $bits:ty, $signed:ty, |$x:ident, $start:ident| $polynomial:expr) => {
        pub(crate) const $numbers: Numbers<$float, $bits> = {
            static TABLE: [$bits; STEPS] = {
                let (mut table, mut i) = ([0; STEPS], 0);
                while i < STEPS {
                    let power = series(i as f64 * STEP) as $float;
                    table[i] = power.to_bits()
                        - ((i as $bits) << ($float::MANTISSA_DIGITS - 1 - STEP_BITS));
                    i += 1;
                }
                table
            };
            let round = 1.5 * (1_u64 << ($float::MANTISSA_DIGITS - 1)) as $float;
            let underflow = (round + (($float::MIN_EXP - 1) << STEP_BITS) as $float).to_bits();
            Numbers {
                round,
                underflow,
                table: &TABLE,
                polynomial: [C[1] as $float, C[2] as $float],
            }
        };

        impl Decay for $float {
            #[inline(always)]
            fn decay_then(steps: Self, finish: impl FnOnce(Self) -> Self) -> Self {
                const SHIFT: u32 = $float::MANTISSA_DIGITS - 1 - STEP_BITS;
                let Numbers { round, underflow, table, polynomial: [first, second] } = $numbers;
                let rounded = round - steps;
                let whole = rounded.to_bits();
                if (whole as $signed) <= underflow as $signed {
                    core::hint::cold_path();
                    return if steps.is_nan() { steps } else { 0.0 };
                }
                let entry = table[whole as usize % STEPS];
                let scale = Self::from_bits(entry.wrapping_add(whole << SHIFT));
                let $x = (round - rounded) - steps;
                let $start = first + $x * second;
                finish(scale + scale * $x * $polynomial)
            }
        }
    };
}

/// Returns the Taylor coefficient of xⁿ in 2^(x/64), for n = `order`.
const fn taylor(order: u32) -> f64 {
    if order == 0 { 1.0 } else { taylor(order - 1) * STEP / order as f64 }
}

const C: [f64; 6] = [taylor(0), taylor(1), taylor(2), taylor(3), taylor(4), taylor(5)];

decay!(SINGLE_DECAY, f32, u32, i32, |x, start| start);
decay!(DOUBLE_DECAY, f64, u64, i64, |x, start| (start + x * x * (C[3] + x * (C[4] + x * C[5]))));

#[cfg(test)]
mod tests {
    use super::*;

    fn worst_error<T: Real>(octaves: u32) -> f64 {
        let error = |i: u32| {
            let steps = T::from_f64(f64::from(i) * f64::from(octaves) * 64.0 / 99_991.0);
            let exact = libm::exp2(-steps.to_f64() / 64.0);
            (T::decay_by_steps(steps).to_f64() / exact - 1.0).abs()
        };
        (0..99_991).map(error).fold(0.0, f64::max) / T::EPSILON.to_f64()
    }

    #[test]
    fn is_within_two_ulp() {
        assert!(worst_error::<f32>(120) < 2.0);
        assert!(worst_error::<f64>(1000) < 2.0);
    }

    #[test]
    fn is_exact_at_the_ends_and_keeps_nan() {
        for (x, expected) in [(0.0, 1.0), (800.0, 0.0), (1e30, 0.0), (f64::INFINITY, 0.0)] {
            assert_eq!(decay(x), expected);
            assert_eq!(decay(x as f32), expected as f32);
        }
        assert!(decay(f32::NAN).is_nan() && decay(-f32::NAN).is_nan() && decay(f64::NAN).is_nan());
    }
}
