//! Growing the factor by a row or a whole panel, at N²/2 multiplications a row.

use super::panels::{CORNER_LEN, PanelFactor, Tile, panel_len, panel_start, slot};
use super::solve::forward;
use super::storage::{PANEL_ROWS, Padded, RightSides};
use crate::error::{Error, Result, ensure};
use crate::scalar::Real;

impl<T: Real, const N: usize> PanelFactor<T, N> {
    /// Appends a row of L and its 1/D. The factor must have room for it.
    #[inline(always)]
    pub fn push(&mut self, row: &Padded<T, N>, reciprocal: T) {
        let len = self.len();
        self.set_row(len, row, reciprocal);
        self.truncate(len + 1);
    }

    /// Appends a row of A. `entry` gives the row's entry in each column, up to the diagonal. `accept` checks the row's
    /// pivot, and returns the reciprocal to store. An error changes nothing.
    pub fn push_row_of(
        &mut self,
        entry: impl Fn(usize) -> T,
        accept: impl FnOnce(T) -> Result<T>,
    ) -> Result<()> {
        ensure(self.len() < N, Error::Full)?;
        let mut row = Padded::<T, N>::ZERO;
        row.iter_mut().zip(0..self.len()).for_each(|(to, column)| *to = entry(column));
        let diagonal = entry(self.len());
        let [explained] = self.forward(&mut row);
        let reciprocal = accept(diagonal - explained)?;
        self.scale(&mut row);
        self.push(&row, reciprocal);
        Ok(())
    }

    /// Appends four rows of A to a factor of whole panels, with the same bits as appending them one by one. An error
    /// leaves the rows in use unchanged.
    ///
    /// `fill` writes the new rows' columns left of the corner, straight into the new panel, and `corner` gives their
    /// entries on and below the diagonal. `carried` is D⁻¹L⁻¹y for each right-hand side y. For each new row, `finish`
    /// takes the row's index in the panel, its diagonal entry, and what the rows above explain of that entry and of the
    /// row's entries of y. It returns the row's 1/D and its entries of `carried`.
    #[inline(always)]
    pub fn push_panel<const R: usize>(
        &mut self,
        fill: impl FnOnce(&mut [[T; PANEL_ROWS]]),
        corner: impl Fn(usize, usize) -> T,
        carried: &mut impl RightSides<T, N, R>,
        finish: impl Fn(usize, T, T, [T; R]) -> Result<(T, [T; R])>,
    ) -> Result<()> {
        let panel = self.len() / PANEL_ROWS;
        let (old, free) = self.lower.split_at_mut_checked(panel_start(panel)).ok_or(Error::Full)?;
        let stored =
            free.get_mut(..panel_len(panel)).and_then(<[T]>::split_last_chunk_mut::<CORNER_LEN>);
        let (columns, stored_corner) = stored.ok_or(Error::Full)?;
        let columns = columns.as_chunks_mut::<PANEL_ROWS>().0;
        let (reciprocals, new_reciprocals) = split_at_panel(&mut self.reciprocals, panel)?;
        let (carried, new_carried) = split_at_panel(carried.rows_mut(), panel)?;

        fill(columns);
        forward_panel(old, reciprocals, columns);

        let zeros = [T::ZERO; PANEL_ROWS];
        let (mut diagonal, mut sums) = (
            zeros,
            CornerSums {
                below: [zeros; PANEL_ROWS],
                diagonal: zeros,
                y: [[T::ZERO; R]; PANEL_ROWS],
            },
        );
        unroll!(for r in 0..PANEL_ROWS {
            unroll!(for k in 0..r {
                sums.below[k][r] = corner(r, k)
            });
            diagonal[r] = corner(r, r);
        });
        for ((column, &reciprocal), carried) in columns.iter_mut().zip(reciprocals).zip(carried) {
            *column = sums.take_out(*column, reciprocal, carried);
        }
        unroll!(for k in 0..PANEL_ROWS {
            (new_reciprocals[k], new_carried[k]) =
                finish(k, diagonal[k], sums.diagonal[k], sums.y[k])?;
            let column = sums.take_out(sums.below[k], new_reciprocals[k], &new_carried[k]);
            unroll!(for r in 0..PANEL_ROWS {
                if r > k {
                    stored_corner[slot(r, k)] = column[r];
                }
            });
        });
        self.len = PANEL_ROWS * (panel + 1);
        Ok(())
    }
}

/// The running sums for a new panel's corner, while the columns left of the corner are eliminated.
struct CornerSums<T, const R: usize> {
    /// What remains of the corner's entries below the diagonal.
    below: Tile<T>,
    /// What the eliminated columns explain of the diagonal. `y` holds the same for the right-hand sides.
    diagonal: [T; PANEL_ROWS],
    y: [[T; R]; PANEL_ROWS],
}

impl<T: Real, const R: usize> CornerSums<T, R> {
    /// Eliminates one column of LD, and returns the matching column of L.
    #[inline(always)]
    fn take_out(
        &mut self,
        solved: [T; PANEL_ROWS],
        reciprocal: T,
        carried: &[T; R],
    ) -> [T; PANEL_ROWS] {
        let mut column = solved;
        unroll!(for r in 0..PANEL_ROWS {
            column[r] *= reciprocal;
            self.diagonal[r] += column[r] * solved[r];
            for (y, &carried) in self.y[r].iter_mut().zip(carried) {
                *y += solved[r] * carried;
            }
            unroll!(for k in 0..r {
                self.below[k][r] -= column[k] * solved[r]
            });
        });
        column
    }
}

/// Returns a vector's entries before a panel, and the panel's own four.
#[inline(always)]
fn split_at_panel<T>(x: &mut [T], panel: usize) -> Result<(&[T], &mut [T; PANEL_ROWS])> {
    let (before, rest) = x.split_at_mut_checked(PANEL_ROWS * panel).ok_or(Error::Full)?;
    Ok((before, rest.first_chunk_mut().ok_or(Error::Full)?))
}

#[inline(never)]
fn forward_panel<T: Real>(lower: &[T], reciprocals: &[T], columns: &mut [[T; PANEL_ROWS]]) {
    #[cfg(cortex_m4)]
    if size_of::<T>() == size_of::<f32>() {
        crate::arch::factor::forward_four(lower, columns.as_chunks_mut().0);
        return;
    }
    forward(lower, reciprocals, columns);
}
