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

    /// A value that was computed afresh, and so has no carry.
    #[inline(always)]
    pub fn of(sum: T) -> Self {
        Self { sum, carry: T::ZERO }
    }

    #[inline(always)]
    pub fn add(&mut self, term: T) {
        add_compensated(&mut self.sum, &mut self.carry, term);
    }
}

/// start + Σ aᵢbᵢ. The carries are added last, when the larger terms have cancelled.
#[inline(always)]
pub(crate) fn compensated_dot<T: Real>(start: T, a: &[Compensated<T>], b: &[T]) -> T {
    let add =
        |(sum, carries), (a, &b): (&Compensated<T>, &T)| (sum + a.sum * b, carries + a.carry * b);
    let (sum, carries) = a.iter().zip(b).fold((start, T::ZERO), add);
    sum + carries
}

/// [`compensated_dot`] that also keeps what each addition rounds away, by Knuth's two-sum. It is for
/// means, which can be thousands of noise deviations from zero and are wanted to the last digit.
#[inline(never)]
pub(crate) fn accurate_dot<T: Real>(start: T, a: &[Compensated<T>], b: &[T]) -> T {
    let (mut sum, mut carries) = (start, T::ZERO);
    for (a, &b) in a.iter().zip(b) {
        let (before, term) = (sum, a.sum * b);
        sum += term;
        let added = sum - before;
        carries += (before - (sum - added)) + (term - added) + a.carry * b;
    }
    sum + carries
}
