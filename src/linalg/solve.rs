//! Forward and back substitution, each N²/2 multiplications for a right-hand side.
//!
//! A vector's entries past the factor's length must be finite, and do not change. The loops work on
//! slices, so that models of different sizes share them.

use super::panels::{Corner, PanelFactor, TILE_LEN, panel_len, panel_start, slot, tiles};
use super::slices::{keep_loop, subtract_multiple};
use super::storage::{PANEL_ROWS, Padded, RightSides};
#[cfg(any(cortex_m4, helium))]
use crate::arch::factor;
use crate::scalar::Real;

impl<T: Real, const N: usize> PanelFactor<T, N> {
    /// Replaces each x with L⁻¹x, and returns its xᵀA⁻¹x.
    #[inline(always)]
    pub fn forward<const R: usize>(&self, x: &mut impl RightSides<T, N, R>) -> [T; R] {
        let x = self.blocks(x).as_flattened_mut();
        if R == 1 {
            return [forward_one(&self.lower, &self.reciprocals, x.as_flattened_mut()); R];
        }
        forward(&self.lower, &self.reciprocals, x)
    }

    /// Replaces each x with D⁻¹x.
    pub fn scale<const R: usize>(&self, x: &mut impl RightSides<T, N, R>) {
        for (row, &reciprocal) in x.rows_mut().iter_mut().zip(self.reciprocals()) {
            row.iter_mut().for_each(|x| *x *= reciprocal);
            keep_loop();
        }
    }

    /// Replaces each x with L⁻ᵀx.
    #[inline(always)]
    pub fn backward<const R: usize>(&self, x: &mut impl RightSides<T, N, R>) {
        backward(&self.lower, self.blocks(x));
    }

    /// Returns column `index` of A⁻¹.
    pub fn inverse_column(&self, index: usize) -> Padded<T, N> {
        let mut column = Padded::unit(index);
        self.solve(&mut column);
        column
    }

    /// Replaces x with A⁻¹x.
    #[inline(always)]
    pub fn solve(&self, x: &mut Padded<T, N>) {
        self.forward(x);
        self.scale(x);
        self.backward(x);
    }

    /// Returns entry (`index`, `index`) of A⁻¹.
    pub fn inverse_diagonal(&self, index: usize) -> T {
        let [entry] = self.forward(&mut Padded::<T, N>::unit(index));
        entry
    }
}

/// Does `forward` for one right-hand side. This usual case has a function of its own, because a scalar is returned in
/// the FPU and an array is not.
#[inline(never)]
fn forward_one<T: Real>(lower: &[T], reciprocals: &[T], x: &mut [T]) -> T {
    #[cfg(any(cortex_m4, helium))]
    if size_of::<T>() == size_of::<f32>() {
        let x = x.as_chunks_mut().0;
        let lower = super::slices::front(lower, panel_start(x.len()));
        return factor::forward(lower, reciprocals, x, T::ZERO).unwrap_or(T::ZERO);
    }
    let [form] = forward(lower, reciprocals, x.as_chunks_mut::<1>().0);
    form
}

/// Replaces each x with L⁻¹x, and returns its xᵀA⁻¹x. It is inlined so that a caller that drops the
/// result does not pay for it.
#[inline(always)]
pub(super) fn forward<T: Real, const R: usize>(
    mut lower: &[T],
    reciprocals: &[T],
    x: &mut [[T; R]],
) -> [T; R] {
    let (x, mut form) = (x.as_chunks_mut::<PANEL_ROWS>().0, [T::ZERO; R]);
    for (panel, reciprocals) in reciprocals.as_chunks::<PANEL_ROWS>().0.iter().enumerate() {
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
            // Take one column at a time, since sixteen sums leave no registers for a whole tile.
            left.as_chunks().0.iter().zip(solved.as_flattened()).for_each(
                #[inline(always)]
                |(column, x)| eliminate(&mut sums, column, x),
            );
        }
        unroll!(for k in 0..PANEL_ROWS {
            let solved = sums[k];
            unsolved[k] = solved;
            for v in 0..R {
                form[v] += solved[v] * reciprocals[k] * solved[v];
            }
            unroll!(for r in 0..PANEL_ROWS {
                if r > k {
                    subtract_multiple(&mut sums[r], corner[slot(r, k)], &solved);
                }
            });
        });
    }
    form
}

#[inline(always)]
fn eliminate<T: Real, const R: usize>(
    sums: &mut [[T; R]; PANEL_ROWS],
    column: &[T; PANEL_ROWS],
    x: &[T; R],
) {
    unroll!(for r in 0..PANEL_ROWS {
        subtract_multiple(&mut sums[r], column[r], x)
    });
}

#[inline(never)]
fn backward<T: Real, const R: usize>(
    lower: &[T],
    mut x: &mut [[[T; R]; PANEL_ROWS]],
) -> Option<()> {
    let mut lower = lower.get(..panel_start(x.len()))?;
    #[cfg(cortex_m4)]
    if R == 1 && size_of::<T>() == size_of::<f32>() {
        return factor::backward(lower, x.as_flattened_mut().as_flattened_mut().as_chunks_mut().0);
    }
    while let [earlier @ .., unsolved] = x {
        let (rest, corner): (_, &Corner<T>) = lower.split_last_chunk()?;
        let left;
        (lower, left) = rest.split_at_checked(rest.len().checked_sub(TILE_LEN * earlier.len())?)?;

        let mut solved = *unsolved;
        unroll!(for r in (0..PANEL_ROWS).rev() {
            let known = solved[r];
            unroll!(for k in 0..r {
                subtract_multiple(&mut solved[k], corner[slot(r, k)], &known)
            });
        });
        *unsolved = solved;
        for (tile, sums) in tiles(left).iter().zip(&mut *earlier) {
            for (column, sum) in tile.iter().zip(sums) {
                unroll!(for r in 0..PANEL_ROWS {
                    subtract_multiple(sum, column[r], &solved[r])
                });
            }
        }
        x = earlier;
    }
    Some(())
}
