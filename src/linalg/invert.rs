//! Inverses in place, for gradients and priors. No prediction uses one: they are less accurate.

use super::rows::{packed_len, rows, rows_mut};
use super::solve::add_multiple;
use crate::scalar::Real;

/// Replaces L with L⁻¹ in the first `len` rows, at N³/6 multiplications. The diagonal stays.
pub(crate) fn invert_unit_triangle<T: Real>(factor: &mut [T], len: usize) -> Option<()> {
    for i in 1..len {
        let (above, rest) = factor.split_at_mut_checked(packed_len(i))?;
        let row = rest.get_mut(..i)?;
        for (k, (inverted, _)) in rows(above).enumerate() {
            let (left, rest) = row.split_at_mut_checked(k)?;
            let entry = rest.first_mut()?;
            *entry = -*entry;
            add_multiple(left, *entry, inverted);
        }
    }
    Some(())
}

/// Replaces the factor with the lower triangle of A⁻¹ = L⁻ᵀD⁻¹L⁻¹, at N³/3 multiplications.
pub(crate) fn invert<T: Real>(factor: &mut [T], len: usize) -> Option<()> {
    invert_unit_triangle(factor, len)?;
    for i in 0..len {
        let (above, rest) = factor.split_at_mut_checked(packed_len(i))?;
        let (&mut reciprocal, row) = rest.get_mut(..=i)?.split_last_mut()?;
        for ((sums, diagonal), &entry) in rows_mut(above).zip(&*row) {
            add_multiple(sums, entry * reciprocal, row);
            *diagonal += entry * reciprocal * entry;
        }
        row.iter_mut().for_each(|entry| *entry *= reciprocal);
    }
    Some(())
}
