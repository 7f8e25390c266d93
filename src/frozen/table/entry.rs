//! The arithmetic of one cubic, in floats and in fixed point.
//!
//! At a share t of the way through a segment, with s = 1 − t, its four nodes have the weights
//! s³, 4 − 6t² + 3t³, 4 − 6s² + 3s³ and t³, each over 6.

use crate::arch::wide::{LARGEST_FACTOR, high_product};
use crate::scalar::{Real, power, real};
use core::fmt::Debug;

/// Float weights are left at this many times their size, and the nodes are divided by it for each input.
pub(super) const WEIGHT_SUM: f64 = 6.0;

/// What a [`Table`](super::Table) is made of: `f32`, `f64`, or `i32` for fixed point.
pub trait Entry: Arithmetic<<Self as Entry>::Scalar> {
    /// The scalar that the table takes and gives, which for `i32` is `f32`.
    type Scalar: Real;
}

/// The arithmetic of a table's entries. The trait cannot be named outside the crate, so it seals [`Entry`].
pub trait Arithmetic<T>: Copy + Debug + PartialEq + Send + Sync + 'static {
    const TYPE: &'static str;
    type Unit: Copy + Debug + PartialEq + Send + Sync;

    /// Splits a position in segments, which is not negative, into its whole part and the weights of its four nodes.
    fn split(position: T) -> (usize, [Self; 4]);

    fn weighted_sum(nodes: [Self; 4], weights: &[Self; 4]) -> Self;

    fn to_scalar(self, unit: Self::Unit) -> T;
}

impl<T: Real> Entry for T {
    type Scalar = T;
}

impl<T: Real> Arithmetic<T> for T {
    const TYPE: &'static str = T::NAME;
    type Unit = ();

    #[inline(always)]
    fn split(position: T) -> (usize, [T; 4]) {
        let segment = position.to_count();
        let t = position - T::from_count(segment);
        let (s, square, six) = (T::ONE - t, t * t, real::<T>(WEIGHT_SUM));
        let (first, last) = (s * s * s, square * t);
        let second = real::<T>(4.0) - six * square + real::<T>(3.0) * last;
        (segment, [first, second, six - first - second - last, last])
    }

    #[inline(always)]
    fn weighted_sum([a, b, c, d]: [T; 4], weights: &[T; 4]) -> T {
        a * weights[0] + d * weights[3] + b * weights[1] + c * weights[2]
    }

    #[inline(always)]
    fn to_scalar(self, (): ()) -> T {
        self
    }
}

impl Entry for i32 {
    type Scalar = f32;
}

/// Shares and weights have 30 bits after the point. Each weighted sum quarters the nodes, so none can overflow.
impl Arithmetic<f32> for i32 {
    const TYPE: &'static str = "i32";
    /// A level, and what a step of the integer is worth.
    type Unit = [f32; 2];

    #[inline(always)]
    fn split(position: f32) -> (usize, [i32; 4]) {
        const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;
        const WHOLE_EXPONENT: u32 = f32::MAX_EXP as u32 - 1 + FRACTION_BITS;
        const SIXTH: i32 = (1 << 30) / 6;

        // The position with 32 bits on either side of the point.
        let (bits, leading_one) = (position.to_bits(), 1 << FRACTION_BITS);
        let significand = u64::from(bits % leading_one + leading_one) << 32;
        let position = significand
            .checked_shr(WHOLE_EXPONENT.saturating_sub(bits >> FRACTION_BITS))
            .unwrap_or(0);

        let t = (position as u32 >> 2) as i32;
        // A share near 1 is too large for the first factor, so that is halved.
        let times = |a: i32, b: i32| high_product(a >> 1, b) << 3;
        let [(first, third), (last, second)] = [(1 << 30) - t, t].map(|share| {
            let square = times(share, share);
            let cube = times(square, share);
            (times(cube, SIXTH), 4 * SIXTH - square + cube / 2)
        });
        ((position >> 32) as usize, [first, second, third, last])
    }

    #[inline(always)]
    fn weighted_sum(nodes: [i32; 4], weights: &[i32; 4]) -> i32 {
        nodes.iter().zip(weights).map(|(&node, &weight)| high_product(node, weight)).sum()
    }

    #[inline(always)]
    fn to_scalar(self, [level, unit]: [f32; 2]) -> f32 {
        level + self as f32 * unit
    }
}

/// Writes one quantity of a float table's nodes as integers, and returns their level and unit.
pub(super) fn quantize<'a, const D: usize>(
    nodes: impl Iterator<Item = f32> + Clone,
    places: impl Iterator<Item = &'a mut i32>,
) -> [f32; 2] {
    /// The largest integer in a node, which leaves room for rounding.
    const LARGEST: f32 = 0.99 * LARGEST_FACTOR as f32;
    let values = nodes.map(|node| node * power(WEIGHT_SUM as f32, D));
    let (low, high) =
        values.clone().fold((f32::MAX, f32::MIN), |(low, high), x| (low.min(x), high.max(x)));
    // The level is the value in the range that is nearest to zero, so that adding it back never cancels digits.
    let level = 0.0_f32.max(low).min(high);
    let step = ((high - level).max(level - low) / LARGEST).max(f32::MIN_POSITIVE);
    places.zip(values).for_each(|(place, value)| *place = ((value - level) / step) as i32);
    [level, step * power(4.0, D)]
}
