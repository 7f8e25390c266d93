//! The square-root-free factor A = L D Lᵀ, and how it lies in memory.
//!
//! L is stored in panels of four rows, column by column. A hot loop then streams through one
//! pointer, and keeps four rows in registers, so that each shared operand is loaded once for four
//! products:
//!
//! ```text
//! panel 0   ◺
//! panel 1   ▢ ◺        ▢  a tile: four columns of four rows
//! panel 2   ▢ ▢ ◺      ◺  the corner: the six entries below the unit diagonal
//! ```
//!
//! The last panel is filled up with rows of zeros, so no loop has a remainder.

use super::slices::{
    copy, front, front_mut, keep_loop, packed_len, packed_positions, span, weighted_dot,
};
use super::storage::{PANEL_ROWS, Padded, Panels, RightSides};
use crate::scalar::Real;

pub(super) const TILE_LEN: usize = PANEL_ROWS * PANEL_ROWS;
pub(super) const CORNER_LEN: usize = packed_len(PANEL_ROWS - 1);

/// A block of four rows and four columns, indexed by column and then by row.
pub(super) type Tile<X> = [[X; PANEL_ROWS]; PANEL_ROWS];
pub(super) type Corner<X> = [X; CORNER_LEN];

/// Returns where a corner keeps an entry. The first column has the places that it would have in a tile, the second
/// comes next, and the one entry of the third takes the place that the diagonal leaves free.
#[inline(always)]
pub(super) const fn slot(row: usize, column: usize) -> usize {
    if column < 2 { row + 2 * column } else { 0 }
}

#[inline(always)]
pub(super) const fn panel_len(panel: usize) -> usize {
    TILE_LEN * panel + CORNER_LEN
}

/// Returns where a panel starts, which is the sum of the lengths of the panels before it.
#[inline(always)]
pub(super) const fn panel_start(panel: usize) -> usize {
    (TILE_LEN / 2 * panel).saturating_sub(TILE_LEN / 2 - CORNER_LEN) * panel
}

#[inline(always)]
const fn position(row: usize, column: usize) -> usize {
    let (panel, lane) = (row / PANEL_ROWS, row % PANEL_ROWS);
    panel_start(panel)
        + match column.checked_sub(PANEL_ROWS * panel) {
            None => PANEL_ROWS * column + lane,
            Some(column) => TILE_LEN * panel + slot(lane, column),
        }
}

#[inline(always)]
pub(super) fn tiles<X>(entries: &[X]) -> &[Tile<X>] {
    entries.as_chunks().0.as_chunks().0
}

/// The factor L D Lᵀ of a matrix with up to N rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PanelFactor<T: Real, const N: usize> {
    pub(super) len: usize,
    /// The pivots' reciprocals 1/D, which are stored because a division takes many cycles.
    pub(super) reciprocals: Padded<T, N>,
    pub(super) lower: Panels<T, N>,
}

impl<T: Real, const N: usize> PanelFactor<T, N> {
    pub const EMPTY: Self = Self { len: 0, reciprocals: Padded::ZERO, lower: Panels::ZERO };

    /// Builds a factor of N rows from its entries, in the order that [`entries`](Self::entries) lists them.
    pub const fn from_entries(entries: &[T]) -> Self {
        let mut factor = Self { len: N, ..Self::EMPTY };
        let (lower, reciprocals) = (factor.lower.items_mut(), factor.reciprocals.items_mut());
        let mut row = 0;
        while row < N {
            let (start, mut column) = (packed_len(row), 0);
            while column < row {
                lower[position(row, column)] = entries[start + column];
                column += 1;
            }
            reciprocals[row] = entries[start + row];
            row += 1;
        }
        factor
    }

    /// Lists, row by row, the entries of L left of the diagonal and then 1/D. The stored formats use this order.
    pub fn entries(&self) -> impl Iterator<Item = T> {
        packed_positions(self.len()).map(|(row, column)| self.get(row, column))
    }

    /// Becomes the factor of `len` rows with these [`entries`](Self::entries).
    pub fn set_entries(&mut self, len: usize, entries: impl Iterator<Item = T>) {
        for ((row, column), entry) in packed_positions(len.min(N)).zip(entries) {
            self.set(row, column, entry);
        }
        self.truncate(len.min(N));
    }

    /// Becomes a copy of `other`. Unlike an assignment, it needs no stack and skips the unused rows.
    pub fn copy_from(&mut self, other: &Self) {
        let panels = other.len().div_ceil(PANEL_ROWS);
        copy(&mut self.lower, front(&other.lower, panel_start(panels)));
        copy(&mut self.reciprocals, front(&other.reciprocals, PANEL_ROWS * panels));
        self.len = other.len;
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len.min(N)
    }

    #[inline(always)]
    pub const fn clear(&mut self) {
        self.len = 0;
    }

    /// Keeps the first `len` rows, and zeroes the rest of their last panel.
    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        for row in len..len.next_multiple_of(PANEL_ROWS) {
            self.set_row(row, &const { Padded::ZERO }, T::ZERO);
        }
        self.len = len;
    }

    /// Returns 1/D for the rows in use.
    #[inline(always)]
    pub fn reciprocals(&self) -> &[T] {
        front(&self.reciprocals, self.len())
    }

    /// Returns aᵀD⁻¹b.
    pub fn pivot_dot(&self, a: &[T], b: &[T]) -> T {
        weighted_dot(self.reciprocals().iter().copied(), a, b)
    }

    /// Reads a row of L, left of its diagonal.
    pub(super) fn get_row(&self, row: usize, entries: &mut Padded<T, N>) {
        let (panel, lane) = (row / PANEL_ROWS, row % PANEL_ROWS);
        let columns = span(&self.lower, panel_start(panel), panel_start(panel + 1))
            .as_chunks::<PANEL_ROWS>()
            .0;
        for (entry, column) in front_mut(entries, PANEL_ROWS * panel).iter_mut().zip(columns) {
            *entry = column[lane];
        }
        for (column, entry) in entries.iter_mut().enumerate().take(row).skip(PANEL_ROWS * panel) {
            *entry = self.get(row, column);
        }
    }

    /// Overwrites a row of L and its 1/D.
    #[inline(never)]
    pub(super) fn set_row(
        &mut self,
        row: usize,
        entries: &Padded<T, N>,
        reciprocal: T,
    ) -> Option<()> {
        let (panel, lane) = (row / PANEL_ROWS, row % PANEL_ROWS);
        *self.reciprocals.get_mut(row)? = reciprocal;
        let stored = self.lower.get_mut(panel_start(panel)..)?.get_mut(..panel_len(panel))?;
        let (columns, corner) = stored.split_last_chunk_mut::<CORNER_LEN>()?;
        let (left, rest) = entries.split_at_checked(PANEL_ROWS * panel)?;
        let tiles: &mut [Tile<T>] = columns.as_chunks_mut().0.as_chunks_mut().0;
        for (tile, entries) in tiles.iter_mut().zip(left.as_chunks::<PANEL_ROWS>().0) {
            unroll!(for k in 0..PANEL_ROWS {
                tile[k][lane] = entries[k]
            });
            keep_loop();
        }
        unroll!(for k in 0..lane {
            *corner.get_mut(slot(lane, k))? = *rest.get(k)?
        });
        Some(())
    }

    /// Returns an entry of L, or 1/D on the diagonal.
    pub fn get(&self, row: usize, column: usize) -> T {
        let entry = if row == column {
            self.reciprocals.get(row)
        } else {
            self.lower.get(position(row, column))
        };
        entry.copied().unwrap_or(T::ZERO)
    }

    pub(super) fn set(&mut self, row: usize, column: usize, value: T) {
        let Self { reciprocals, lower, .. } = self;
        let entry = if row == column {
            reciprocals.get_mut(row)
        } else {
            lower.get_mut(position(row, column))
        };
        entry.into_iter().for_each(|entry| *entry = value);
    }

    /// Returns the part of the right-hand sides that the panels in use cover, in a block for each panel.
    #[inline(always)]
    pub(super) fn blocks<'a, const R: usize>(
        &self,
        x: &'a mut impl RightSides<T, N, R>,
    ) -> &'a mut [[[T; R]; PANEL_ROWS]] {
        front_mut(x.rows_mut().as_chunks_mut().0, self.len().div_ceil(PANEL_ROWS))
    }
}

impl<T: Real, const N: usize> PartialEq for PanelFactor<T, N> {
    fn eq(&self, other: &Self) -> bool {
        self.entries().eq(other.entries())
    }
}
