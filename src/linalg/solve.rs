//! Forward and back substitution, each N²/2 multiplications.
//!
//! A vector's entries past the factor's length must be finite, and do not change. The loops work on
//! slices, so that models of different sizes share them.

use super::factor::{BLOCK, Corner, Factor, panel_len, panel_start, slot, tiles};
use crate::scalar::Real;
use crate::scalar::raw::Padded;

impl<T: Real, const N: usize> Factor<T, N> {
    /// Replaces x with L⁻¹x, and returns xᵀA⁻¹x.
    #[inline(always)]
    pub fn forward(&self, x: &mut Padded<T, N>) -> T {
        forward_one(&self.lower, &self.reciprocals, self.blocks(x).as_flattened_mut())
    }

    /// Replaces x with D⁻¹x.
    pub fn scale(&self, x: &mut Padded<T, N>) {
        x.iter_mut().zip(self.reciprocals()).for_each(|(x, &reciprocal)| *x *= reciprocal);
    }

    /// Replaces x with L⁻ᵀx.
    #[inline(always)]
    pub fn backward(&self, x: &mut Padded<T, N>) {
        backward(&self.lower, self.blocks(x));
    }

    /// Column `index` of A⁻¹.
    pub fn inverse_column(&self, index: usize) -> Padded<T, N> {
        let mut column = Padded::unit(index);
        self.forward(&mut column);
        self.scale(&mut column);
        self.backward(&mut column);
        column
    }

    /// Entry (`index`, `index`) of A⁻¹.
    pub fn inverse_diagonal(&self, index: usize) -> T {
        self.forward(&mut Padded::unit(index))
    }
}

#[inline(never)]
fn forward_one<T: Real>(lower: &[T], reciprocals: &[T], x: &mut [T]) -> T {
    let [form] = forward(lower, reciprocals, x.as_chunks_mut::<1>().0);
    form
}

/// Forward substitution on `R` interleaved vectors.
#[inline(always)]
pub(super) fn forward<T: Real, const R: usize>(
    mut lower: &[T],
    reciprocals: &[T],
    x: &mut [[T; R]],
) -> [T; R] {
    let (x, mut form) = (x.as_chunks_mut::<BLOCK>().0, [T::ZERO; R]);
    for (panel, reciprocals) in reciprocals.as_chunks::<BLOCK>().0.iter().enumerate() {
        let Some((solved, [unsolved, ..])) = x.split_at_mut_checked(panel) else { break };
        let Some(stored) = lower.split_off(..panel_len(panel)) else { break };
        let Some((left, corner)): Option<(_, &Corner<T>)> = stored.split_last_chunk() else {
            break;
        };

        let mut sums = *unsolved;
        if R == 1 {
            for (tile, solved) in tiles(left).iter().zip(&*solved) {
                tile.iter().zip(solved).for_each(|(column, x)| eliminate(&mut sums, column, x));
            }
        } else {
            // Sixteen sums leave no registers for a whole tile.
            for (column, x) in left.as_chunks().0.iter().zip(solved.as_flattened()) {
                eliminate(&mut sums, column, x);
            }
        }
        unroll!(for k in 0..BLOCK {
            let solved = sums[k];
            unsolved[k] = solved;
            unroll!(for v in 0..R {
                form[v] += solved[v] * reciprocals[k] * solved[v]
            });
            unroll!(for r in 0..BLOCK {
                if r > k {
                    unroll!(for v in 0..R {
                        sums[r][v] -= corner[slot(r, k)] * solved[v]
                    });
                }
            });
        });
    }
    form
}

#[inline(always)]
fn eliminate<T: Real, const R: usize>(sums: &mut [[T; R]; BLOCK], column: &[T; BLOCK], x: &[T; R]) {
    unroll!(for r in 0..BLOCK {
        unroll!(for v in 0..R {
            sums[r][v] -= column[r] * x[v]
        });
    });
}

#[inline(never)]
fn backward<T: Real>(lower: &[T], mut x: &mut [[T; BLOCK]]) -> Option<()> {
    let mut lower = lower.get(..panel_start(x.len()))?;
    while let [earlier @ .., unsolved] = x {
        let (rest, corner): (_, &Corner<T>) = lower.split_last_chunk()?;
        let left;
        (lower, left) = rest.split_at_checked(rest.len().checked_sub(16 * earlier.len())?)?;

        let mut solved = *unsolved;
        unroll!(for r in (0..BLOCK).rev() {
            let known = solved[r];
            unroll!(for k in 0..r {
                solved[k] -= corner[slot(r, k)] * known
            });
        });
        *unsolved = solved;
        for (tile, sums) in tiles(left).iter().zip(&mut *earlier) {
            for (column, sum) in tile.iter().zip(sums) {
                unroll!(for r in 0..BLOCK {
                    *sum -= column[r] * solved[r]
                });
            }
        }
        x = earlier;
    }
    Some(())
}
