//! Forward and back substitution, each N²/2 multiplications.

use super::BLOCK;
use super::rows::{Panel, reciprocals};
use crate::scalar::Real;

/// Replaces x with L⁻¹x, and returns xᵀA⁻¹x.
#[inline(never)]
pub(crate) fn forward<T: Real>(factor: &[T], x: &mut [T]) -> T {
    let [form] = forward_many(factor, x.as_chunks_mut::<1>().0);
    form
}

/// [`forward`] for `R` interleaved vectors.
#[inline(always)]
pub(super) fn forward_many<T: Real, const R: usize>(factor: &[T], x: &mut [[T; R]]) -> [T; R] {
    let mut form = [T::ZERO; R];
    let mut row = 0;
    while forward_rows::<T, BLOCK, R>(factor, x, row, &mut form).is_some() {
        row += BLOCK;
    }
    while forward_rows::<T, 1, R>(factor, x, row, &mut form).is_some() {
        row += 1;
    }
    form
}

/// Solves the `B` rows from `first` on, if there are that many.
#[inline(always)]
fn forward_rows<T: Real, const B: usize, const R: usize>(
    factor: &[T],
    x: &mut [[T; R]],
    first: usize,
    form: &mut [T; R],
) -> Option<()> {
    let (solved, rest) = x.split_at_mut_checked(first)?;
    let unsolved = rest.first_chunk_mut::<B>()?;
    let Panel { left, corner } = Panel::<T, B>::at(factor, first)?;

    let mut sums = *unsolved;
    for (tile, solved) in solved.as_chunks::<B>().0.iter().enumerate() {
        unroll!(for k in 0..B {
            unroll!(for r in 0..B {
                let entry = left[r].as_chunks::<B>().0.get(tile)?[k];
                unroll!(for v in 0..R {
                    sums[r][v] -= entry * solved[k][v]
                });
            });
        });
    }
    unroll!(for r in 0..B {
        unroll!(for k in 0..r {
            unroll!(for v in 0..R {
                sums[r][v] = sums[r][v] - corner[r][k] * sums[k][v]
            });
        });
        unroll!(for v in 0..R {
            form[v] += sums[r][v] * corner[r][r] * sums[r][v]
        });
    });
    *unsolved = sums;
    Some(())
}

/// Replaces x with L⁻ᵀx.
#[inline(never)]
pub(crate) fn backward<T: Real>(factor: &[T], x: &mut [T]) {
    backward_inline(factor, x);
}

/// [`backward`] for a caller that knows the size, for which a few rows become straight-line code.
#[inline(always)]
pub(crate) fn backward_inline<T: Real>(factor: &[T], x: &mut [T]) {
    let blocks = x.len() / BLOCK;
    for row in (blocks * BLOCK..x.len()).rev() {
        backward_rows::<T, 1>(factor, x, row);
    }
    for block in (0..blocks).rev() {
        backward_rows::<T, BLOCK>(factor, x, block * BLOCK);
    }
}

/// Solves the `B` entries from `first` on, and takes them out of those before.
#[inline(always)]
fn backward_rows<T: Real, const B: usize>(factor: &[T], x: &mut [T], first: usize) -> Option<()> {
    let (earlier, rest) = x.split_at_mut_checked(first)?;
    let unsolved = rest.first_chunk_mut::<B>()?;
    let Panel { left, corner } = Panel::<T, B>::at(factor, first)?;

    let mut solved = *unsolved;
    unroll!(for r in (0..B).rev() {
        unroll!(for k in 0..r {
            solved[k] = solved[k] - corner[r][k] * solved[r]
        });
    });
    *unsolved = solved;
    for (tile, earlier) in earlier.as_chunks_mut::<B>().0.iter_mut().enumerate() {
        let mut sums = *earlier;
        unroll!(for r in (0..B).rev() {
            let entries = left[r].as_chunks::<B>().0.get(tile)?;
            unroll!(for k in 0..B {
                sums[k] -= entries[k] * solved[r]
            });
        });
        *earlier = sums;
    }
    Some(())
}

/// Replaces x with D⁻¹x.
pub(crate) fn scale<T: Real>(factor: &[T], x: &mut [T]) {
    for (x, reciprocal) in x.iter_mut().zip(reciprocals(factor)) {
        *x *= reciprocal;
    }
}

/// Replaces x with A⁻¹x.
pub(crate) fn solve<T: Real>(factor: &[T], x: &mut [T]) {
    forward(factor, x);
    scale(factor, x);
    backward(factor, x);
}

/// aᵀb.
#[inline(always)]
pub(crate) fn dot<T: Real>(a: &[T], b: &[T]) -> T {
    a.iter().zip(b).map(|(&a, &b)| a * b).sum()
}

/// aᵀD⁻¹b, with the same bits as bᵀD⁻¹a and without forming ab, which may leave the range.
#[inline(always)]
pub(crate) fn pivot_dot<T: Real>(factor: &[T], a: &[T], b: &[T]) -> T {
    let terms = a.iter().zip(b).zip(reciprocals(factor));
    terms.map(|((&a, &b), scale)| if a < b { a * scale * b } else { b * scale * a }).sum()
}

/// sums += multiple · terms.
#[inline]
pub(crate) fn add_multiple<T: Real>(sums: &mut [T], multiple: T, terms: &[T]) {
    for (sum, &term) in sums.iter_mut().zip(terms) {
        *sum += multiple * term;
    }
}
