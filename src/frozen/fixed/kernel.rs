//! The kernel 2^(−r²), computed in integers.

use crate::arch::wide::{SQUARE_SHIFT, scaled_square};
use crate::error::{Error, Result, ensure};
use crate::scalar::series;
use core::f64::consts::LN_2;

/// A coordinate has this many bits after the point, as an `f32` near 1 has.
pub(super) const PLACE_BITS: u32 = 24;

/// Beyond a distance of this many half units along one input, the kernel is smaller than the last bit.
const REACH: i32 = 11;

/// The furthest that a point may lie from the centre. A query that is clamped to the ends of an `i32` is then out of
/// every point's reach.
pub(super) const FURTHEST_POINT: i32 = i32::MAX - (REACH << (PLACE_BITS - 1));

/// A squared distance has this many bits after the point.
const SQUARE_BITS: u32 = 2 * PLACE_BITS - SQUARE_SHIFT;

/// The table has this many bits of index. Its steps are then so fine that the remainder needs no product wider than a
/// word.
const STEP_BITS: u32 = 8;
const REST_BITS: u32 = SQUARE_BITS - STEP_BITS;

/// 2^(−(i + ½)/256), with 30 bits after the point.
static POWERS: [u32; 1 << STEP_BITS] = {
    let (mut table, mut i) = ([0; 1 << STEP_BITS], 0);
    while i < table.len() {
        let exponent = (i as f64 + 0.5) / table.len() as f64;
        table[i] = ((1_u32 << 30) as f64 / series(exponent * LN_2) + 0.5) as u32;
        i += 1;
    }
    table
};

/// Returns a query's offsets from the centre, and its integer coordinates.
#[inline(always)]
pub(super) fn place<const D: usize>(
    axes: &[[f32; 2]; D],
    x: &[f32; D],
) -> Result<([f32; D], [i32; D])> {
    let (mut offsets, mut coordinates) = ([0.0; D], [0; D]);
    for i in 0..D {
        ensure(x[i].is_finite(), Error::NonFiniteInput)?;
        let [center, factor] = axes[i];
        offsets[i] = x[i] - center;
        coordinates[i] = saturate(offsets[i] * factor);
    }
    Ok((offsets, coordinates))
}

/// Computes `value as i32` from the bits. The cast would take three software comparisons.
#[inline(always)]
fn saturate(value: f32) -> i32 {
    const EXPONENT_OF_OVERFLOW: u32 = f32::MAX_EXP as u32 - 1 + 31;
    let (bits, fraction_bits) = (value.abs().to_bits(), f32::MANTISSA_DIGITS - 1);
    let significand = bits << (31 - fraction_bits) | 1 << 31;
    let magnitude = match EXPONENT_OF_OVERFLOW.saturating_sub(bits >> fraction_bits) {
        0 => i32::MAX,
        shift => significand.checked_shr(shift).unwrap_or(0) as i32,
    };
    if value.is_sign_negative() { -magnitude } else { magnitude }
}

/// Returns 2^(−‖a − b‖²), with 30 bits after the point.
#[inline(always)]
pub(super) fn covariance<const D: usize>(a: &[i32; D], b: &[i32; D]) -> i32 {
    let mut square = 0;
    for i in 0..D {
        // The difference wraps only for a query at one end and a point near the other, which stays out of reach.
        let distance = a[i].wrapping_sub(b[i]);
        if !(-REACH..REACH).contains(&(distance >> (PLACE_BITS - 1))) {
            return 0;
        }
        square += scaled_square(distance);
        if square >= 32 << SQUARE_BITS {
            return 0;
        }
    }
    power_of_half(square)
}

/// Returns 2^(−x) for x below 32, within a relative error of 1.5e-7 or the last bit.
#[inline(always)]
fn power_of_half(x: u32) -> i32 {
    /// ln 2, with 14 bits after the point.
    const LN_2_BITS: i32 = (LN_2 * (1 << 14) as f64 + 0.5) as i32;

    let power = POWERS[(x >> REST_BITS) as usize % POWERS.len()];
    // e^(−r) ≈ 1 − r + r²/2, for the rest r from the middle of the step, with 25 bits after the point.
    let rest = (x % (1 << REST_BITS)) as i32 - (1 << (REST_BITS - 1));
    let r = (rest * LN_2_BITS) >> 15;
    let fall = r - (((r >> 1) * (r >> 1)) >> 24);
    let value = power.wrapping_sub((((power >> 15) as i32 * fall) >> 10) as u32);
    (value >> (x >> SQUARE_BITS)) as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_power_is_as_accurate_as_f32() {
        for x in (0..1_u32 << 31).step_by(9973).chain([1, (1 << 31) - 1]) {
            let exact = libm::exp2(30.0 - f64::from(x) / f64::from(1 << SQUARE_BITS));
            assert!((f64::from(power_of_half(x)) - exact).abs() <= 1.0 + 1.5e-7 * exact, "{x}");
        }
    }

    #[test]
    fn saturating_is_the_cast() {
        for value in
            [0.0, 1e-40, 0.99, 1.0, 12_345.678, 2_147_483_500.0, 2.2e9, 1e38, f32::INFINITY]
        {
            assert_eq!([saturate(value), saturate(-value)], [value as i32, -(value as i32)]);
        }
    }
}
