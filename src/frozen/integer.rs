//! A curve from one integer to another, for a chip on which every float is a call into software.

use crate::arch::wide::high_product;

/// One cubic piece of a curve: its first input, the left shift that turns a distance from that input into a fraction,
/// and its coefficients from the highest power down.
pub type IntegerPiece = (i32, u8, [i32; 4]);

/// A model's mean as cubic pieces, which `picogp export --integer` writes. It links no software float.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntegerCurve<'a> {
    pieces: &'a [IntegerPiece],
    last: i32,
    fraction_bits: u8,
}

impl<'a> IntegerCurve<'a> {
    /// Builds the curve from the numbers in exported source. The `pieces` are in order, and the last one ends at the
    /// input `last`. docs/formats.md gives the formula.
    pub const fn v1(pieces: &'a [IntegerPiece], last: i32, fraction_bits: u8) -> Self {
        Self { pieces, last, fraction_bits }
    }

    /// Returns the mean at this input, or `None` beyond the pieces.
    #[inline]
    pub fn predict(&self, input: i32) -> Option<i32> {
        let index = self.pieces.partition_point(|piece| piece.0 <= input).checked_sub(1)?;
        let &(start, shift, [highest, lower @ ..]) =
            self.pieces.get(index).filter(|_| input <= self.last)?;
        let fraction = input.wrapping_sub(start).wrapping_shl(shift.into());
        let step =
            |sum: i32, next: &i32| high_product(sum, fraction).wrapping_mul(4).wrapping_add(*next);
        Some(lower.iter().fold(highest, step).wrapping_shr(self.fraction_bits.into()))
    }
}
