//! Deleting a row and column of A from its factor, at about N² multiplications.
//!
//! The deleted column is folded into the rows below it by Gentleman's square-root-free Givens
//! rotations. Their form with two multiplications magnifies rounding by the root of the factor by which
//! a pivot grows, so once pivots grow steeply, the form with three takes over.

use super::panels::{CORNER_LEN, PanelFactor, TILE_LEN, Tile, panel_len, slot, tiles};
use super::slices::{front_mut, keep_loop};
use super::storage::{PANEL_ROWS, Padded, RightSides};
use crate::scalar::{Real, real};
use core::cell::Cell;

/// The factor by which a panel's pivots may grow in total under the quick rotation. Such growth costs four bits.
const GENTLE_GROWTH: f64 = 256.0;

/// The rotation that folds the deleted column into one column of the factor.
#[derive(Clone, Copy)]
struct Rotation<T> {
    /// What is left of the deleted column in this column's own row.
    lead: T,
    /// The old pivot divided by the new pivot.
    keep: T,
    /// How much of the deleted column each new entry takes.
    gain: T,
}

impl<T: Real> Rotation<T> {
    const ZERO: Self = Self { lead: T::ZERO, keep: T::ZERO, gain: T::ZERO };

    /// Returns the new entry, and takes the old one out of what is `left` of the deleted column.
    #[inline(always)]
    fn apply(self, entry: T, left: &mut T) -> T {
        let rotated = self.keep * entry + self.gain * *left;
        *left -= self.lead * entry;
        rotated
    }

    /// Does what `apply` does, with one multiplication fewer.
    #[inline(always)]
    fn apply_quickly(self, entry: T, left: &mut T) -> T {
        *left -= self.lead * entry;
        entry + self.gain * *left
    }
}

/// How much a deletion lowers the products with A⁻¹: aᵀA⁻¹b falls by `of_a` · `weight` · `of_b`,
/// and likewise aᵀA⁻¹a and bᵀA⁻¹b.
pub(crate) struct Fall<T, const R: usize> {
    pub weight: T,
    pub of_a: T,
    pub of_b: [T; R],
}

impl<T: Real, const N: usize> PanelFactor<T, N> {
    /// Deletes row and column `index`, and keeps D⁻¹L⁻¹a in step for a row a that is about
    /// to be appended, and D⁻¹L⁻¹b for each right-hand side b.
    ///
    /// This leaves the rest of the last panel not yet zero, so [`push`](Self::push) or
    /// [`truncate`](Self::truncate) must follow.
    #[inline(always)]
    pub fn remove<const R: usize>(
        &mut self,
        index: usize,
        a: &mut Padded<T, N>,
        b: &mut impl RightSides<T, N, R>,
    ) -> Fall<T, R> {
        if index > 0 {
            self.move_to_front(index);
            bring_forward(a, index);
            bring_forward(b.rows_mut(), index);
        }
        // The rows past the end take part in the sweep, and must add nothing.
        let len = self.len();
        for row in len..len.next_multiple_of(PANEL_ROWS) {
            if let (Some(a), Some(b)) = (a.get_mut(row), b.rows_mut().get_mut(row)) {
                (*a, *b) = (T::ZERO, [T::ZERO; R]);
            }
            keep_loop();
        }
        let fallen = self.remove_first(a, b).unwrap_or(Fall {
            weight: T::NAN,
            of_a: T::NAN,
            of_b: [T::NAN; R],
        });
        self.len = len.saturating_sub(1);
        fallen
    }

    /// Moves row and column `index` to the front, for `remove_first` to delete. A row above `index` has nothing in that
    /// column, so the sweep will leave the row as it is.
    #[inline(never)]
    fn move_to_front(&mut self, index: usize) {
        let (mut entries, own_reciprocal) = (Padded::ZERO, self.get(index, index));
        for row in (0..self.len()).rev().filter(|&row| row != index) {
            self.get_row(row, &mut entries);
            if row < index {
                entries.get_mut(row).into_iter().for_each(|past_the_end| *past_the_end = T::ZERO);
            }
            bring_forward(&mut entries, index.min(row));
            self.set_row(row + usize::from(row < index), &entries, self.get(row, row));
        }
        self.set(0, 0, own_reciprocal);
    }

    /// Deletes the first row and column. Each other entry moves one row up and one column left,
    /// through its column's rotation.
    #[inline(never)]
    fn remove_first<const R: usize>(
        &mut self,
        a: &mut Padded<T, N>,
        b: &mut impl RightSides<T, N, R>,
    ) -> Option<Fall<T, R>> {
        let b = b.rows_mut();
        let panels = self.len().div_ceil(PANEL_ROWS);
        let mut weight = T::ONE / self.reciprocals[0];
        let (mut left_of_a, mut left_of_b) = (a[0], *b.first()?);
        #[cfg(cortex_m4)]
        if size_of::<T>() == size_of::<f32>() {
            use crate::arch::remove::{Carried, sweep};
            let lower = self.lower.get_mut(..super::panels::panel_start(panels))?;
            let reciprocals = self.reciprocals.as_chunks_mut().0.get_mut(..panels)?;
            let mut carried =
                Carried { gentle_share: real(1.0 / GENTLE_GROWTH), weight, left_of_a, left_of_b };
            sweep::<T, N, R>(lower, reciprocals, (a, b), &mut carried)?;
            return Some(Fall {
                weight: carried.weight,
                of_a: carried.left_of_a,
                of_b: carried.left_of_b,
            });
        }
        let mut rotations = const { [Rotation::ZERO; N] };
        let rotations = rotations.as_chunks_mut::<PANEL_ROWS>().0;
        let mut is_gentle = true;
        let mut lower = Cell::from_mut(&mut *self.lower).as_slice_of_cells();

        for panel in 0..panels {
            let own = lower.split_off(..panel_len(panel))?;
            // The fourth row comes from the first of the next panel. For the last panel any numbers
            // will do, since without a pivot they reach no other row.
            let has_next = panel + 1 < panels;
            let next = if has_next { lower } else { own };
            let (own_first, own_rest) = own.split_first_chunk::<PANEL_ROWS>()?;
            let (next_first, next_rest) = next.split_first_chunk::<PANEL_ROWS>()?;
            let (next_left, last_row) = next_rest.split_at_checked(TILE_LEN * panel)?;
            let (own_left, corner) = own.split_last_chunk::<CORNER_LEN>()?;

            let mut leftovers = shifted(own_first, next_first);
            let tiles = [tiles(own_left), tiles(own_rest), tiles(next_left)];
            if is_gentle {
                rotate_tiles(tiles, rotations, &mut leftovers, Rotation::apply_quickly);
            } else {
                rotate_tiles(tiles, rotations, &mut leftovers, Rotation::apply);
            }

            let last_row = match last_row {
                [a, _, _, _, b, _, _, _, c, ..] => [a.get(), b.get(), c.get(), T::ZERO],
                _ => [T::ZERO; PANEL_ROWS],
            };
            let (reciprocals, old_reciprocals) =
                block_and_shifted(&mut self.reciprocals, panel, has_next)?;
            let (a, old_a) = block_and_shifted(a, panel, has_next)?;
            let (b, next_b) =
                b.get_mut(PANEL_ROWS * panel..)?.split_first_chunk_mut::<PANEL_ROWS>()?;
            let next_b = if has_next { next_b.first()? } else { &[T::ZERO; R] };
            let (mut fresh, weight_before) = ([Rotation::ZERO; PANEL_ROWS], weight);
            unroll!(for k in 0..PANEL_ROWS {
                let pull = weight * leftovers[k] * old_reciprocals[k];
                let keep = T::ONE / (T::ONE + pull * leftovers[k]);
                let rotation = Rotation { lead: leftovers[k], keep, gain: pull * keep };
                (fresh[k], reciprocals[k]) = (rotation, old_reciprocals[k] * keep);
                weight *= keep;
                a[k] = rotation.apply(old_a[k], &mut left_of_a);
                for v in 0..R {
                    let old = b.get(k + 1).unwrap_or(next_b)[v];
                    b[k][v] = rotation.apply(old, &mut left_of_b[v]);
                }
                unroll!(for r in 0..PANEL_ROWS {
                    if r > k {
                        let entry = if r == PANEL_ROWS - 1 {
                            last_row[k]
                        } else {
                            corner.get(slot(r + 1, k + 1))?.get()
                        };
                        corner[slot(r, k)].set(rotation.apply(entry, &mut leftovers[r]));
                    }
                });
            });
            // The weight falls by the factor by which each pivot grows.
            is_gentle &= weight > weight_before * real(1.0 / GENTLE_GROWTH);
            if let Some(stored) = rotations.get_mut(panel) {
                *stored = fresh;
            }
        }
        Some(Fall { weight, of_a: left_of_a, of_b: left_of_b })
    }
}

/// Moves one entry to the front, and those before it back by one.
fn bring_forward<X: Copy>(entries: &mut [X], index: usize) {
    let Some(&(mut moved)) = entries.get(index) else { return };
    front_mut(entries, index + 1).iter_mut().for_each(|entry| core::mem::swap(entry, &mut moved));
}

#[inline(always)]
fn rotate_tiles<T: Real>(
    [targets, own, next]: [&[Tile<Cell<T>>]; 3],
    rotations: &[[Rotation<T>; PANEL_ROWS]],
    leftovers: &mut [T; PANEL_ROWS],
    apply: impl Fn(Rotation<T>, T, &mut T) -> T,
) {
    for (((target, own), next), rotations) in targets.iter().zip(own).zip(next).zip(rotations) {
        for k in 0..PANEL_ROWS {
            let (rotation, entries) = (rotations[k], shifted(&own[k], &next[k]));
            unroll!(for r in 0..PANEL_ROWS {
                target[k][r].set(apply(rotation, entries[r], &mut leftovers[r]))
            });
        }
    }
}

/// Returns one column's entries of the four rows that move into a panel.
#[inline(always)]
fn shifted<T: Real>(own: &[Cell<T>; PANEL_ROWS], next: &[Cell<T>; PANEL_ROWS]) -> [T; PANEL_ROWS] {
    [own[1].get(), own[2].get(), own[3].get(), next[0].get()]
}

/// Returns a panel's block of a vector, and the entries that move into that block.
#[inline(always)]
fn block_and_shifted<T: Real>(
    vector: &mut [T],
    panel: usize,
    has_next: bool,
) -> Option<(&mut [T; PANEL_ROWS], [T; PANEL_ROWS])> {
    let (block, rest) =
        vector.get_mut(PANEL_ROWS * panel..)?.split_first_chunk_mut::<PANEL_ROWS>()?;
    let shifted = [block[1], block[2], block[3], if has_next { *rest.first()? } else { T::ZERO }];
    Some((block, shifted))
}
