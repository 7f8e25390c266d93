//! Growing the factor by rows, at N²/2 multiplications each.

use super::rows::{packed_len, span_mut};
use super::solve::{forward, forward_many};
use crate::error::{Error, Result};
use crate::scalar::Real;

/// Appends `R` rows to a factor of `cross.len()` rows. The bits do not depend on `R`.
///
/// `cross` holds the new rows of A left of the corner, interleaved, and `corner` their lower
/// triangle. `accept` judges the pivot of each new row, and returns the reciprocal to store.
///
/// `carried` is D⁻¹L⁻¹y for a right-hand side y, followed by the `R` new entries of y, which are
/// brought into the same form.
#[inline(always)]
pub(crate) fn extend<T: Real, const R: usize>(
    factor: &mut [T],
    carried: &mut [T],
    cross: &mut [[T; R]],
    mut corner: [[T; R]; R],
    mut accept: impl FnMut(usize, T) -> Result<T>,
) -> Result<()> {
    let len = cross.len();
    let (old, mut free) = factor.split_at_mut_checked(packed_len(len)).ok_or(Error::Full)?;
    let (carried, pending) = carried.split_at_mut_checked(len).ok_or(Error::Full)?;
    let pending = pending.first_chunk_mut::<R>().ok_or(Error::Full)?;
    let mut left: [&mut [T]; R] = core::array::from_fn(|_| Default::default());
    let mut right: [&mut [T]; R] = core::array::from_fn(|_| Default::default());
    unroll!(for r in 0..R {
        left[r] = free.split_off_mut(..len).ok_or(Error::Full)?;
        right[r] = free.split_off_mut(..r + 1).ok_or(Error::Full)?;
    });

    if R == 1 {
        // Shares its code with prediction.
        forward(old, cross.as_flattened_mut());
    } else {
        forward_many(old, cross);
    }

    let mut residuals = *pending;
    let mut diagonal = 0;
    for (k, solved) in cross.iter().enumerate() {
        let reciprocal = *old.get(diagonal).ok_or(Error::Full)?;
        diagonal += k + 2;
        unroll!(for r in 0..R {
            let entry = solved[r] * reciprocal;
            left[r][k] = entry;
            residuals[r] -= solved[r] * carried[k];
            unroll!(for below in 0..R {
                if below >= r {
                    corner[below][r] -= entry * solved[below];
                }
            });
        });
    }

    unroll!(for r in 0..R {
        unroll!(for k in 0..r {
            let entry = corner[r][k] * right[k][k];
            right[r][k] = entry;
            residuals[r] -= corner[r][k] * pending[k];
            unroll!(for below in 0..R {
                if below >= r {
                    corner[below][r] = corner[below][r] - entry * corner[below][k];
                }
            });
        });
        right[r][r] = accept(r, corner[r][r])?;
        pending[r] = residuals[r] * right[r][r];
    });
    Ok(())
}

/// Appends these rows, all below `N`, of a matrix given entry by entry.
pub(crate) fn factorise<T: Real, const N: usize>(
    factor: &mut [T],
    rows: core::ops::Range<usize>,
    entry: impl Fn(usize, usize) -> T,
    mut accept: impl FnMut(usize, T) -> Result<T>,
) -> Result<()> {
    let (mut cross, mut unused) = ([[T::ZERO]; N], [T::ZERO; N]);
    for row in rows {
        let cross = span_mut(&mut cross, 0, row);
        for (column, [value]) in cross.iter_mut().enumerate() {
            *value = entry(row, column);
        }
        extend(factor, &mut unused, cross, [[entry(row, row)]], |_, pivot| accept(row, pivot))?;
    }
    Ok(())
}
