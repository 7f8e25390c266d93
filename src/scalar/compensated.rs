//! Kahan's compensated sum, which keeps growing after a plain `f32` sum has stalled.

use super::Real;

/// Adds `term` to `sum`, and keeps in `carry` what rounding dropped.
#[inline(always)]
pub(crate) fn add_compensated<T: Real>(sum: &mut T, carry: &mut T, term: T) {
    let term = *carry + term;
    let rounded = *sum + term;
    *carry = term - (rounded - *sum);
    *sum = rounded;
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Compensated<T> {
    pub sum: T,
    pub carry: T,
}

impl<T: Real> Compensated<T> {
    pub const ZERO: Self = Self { sum: T::ZERO, carry: T::ZERO };

    /// Starts a sum from a value that was computed afresh, and so has no carry.
    #[inline(always)]
    pub fn of(sum: T) -> Self {
        Self { sum, carry: T::ZERO }
    }

    #[inline(always)]
    pub fn add(&mut self, term: T) {
        add_compensated(&mut self.sum, &mut self.carry, term);
    }
}
