//! Deleting a row and column of A from its factor, at about N² multiplications.
//!
//! The deleted column is folded into the rows below it by Gentleman's square-root-free Givens
//! rotations. Their form with two multiplications magnifies rounding by the root of the factor by which
//! a pivot grows, so once a panel's pivots grow by 256 between them, the form with three takes over.

use super::factor::{BLOCK, Factor, Tile, panel_len, slot, tiles};
use super::slices::{front_mut, keep_loop};
use crate::scalar::raw::Padded;
use crate::scalar::{Real, real};
use core::cell::Cell;

#[derive(Clone, Copy)]
struct Rotation<T> {
    lead: T,
    keep: T,
    gain: T,
}

impl<T: Real> Rotation<T> {
    const ZERO: Self = Self { lead: T::ZERO, keep: T::ZERO, gain: T::ZERO };

    /// Returns the new entry, and takes the old one out of the deleted column's `spill`.
    #[inline(always)]
    fn apply(self, entry: T, spill: &mut T) -> T {
        let rotated = self.keep * entry + self.gain * *spill;
        *spill -= self.lead * entry;
        rotated
    }

    /// The same, with one multiplication less.
    #[inline(always)]
    fn apply_quickly(self, entry: T, spill: &mut T) -> T {
        *spill -= self.lead * entry;
        entry + self.gain * *spill
    }
}

impl<T: Real, const N: usize> Factor<T, N> {
    /// Deletes row and column `index`, and keeps D⁻¹L⁻¹a and D⁻¹L⁻¹b in step.
    ///
    /// Returns by how much aᵀA⁻¹a and aᵀA⁻¹b have fallen. The rest of the last panel is then not yet
    /// zero, so [`push`](Self::push) or [`truncate`](Self::truncate) must follow.
    #[inline(always)]
    pub fn remove(&mut self, index: usize, a: &mut Padded<T, N>, b: &mut Padded<T, N>) -> [T; 2] {
        if index > 0 {
            self.move_to_front(index);
            bring_forward(a, index);
            bring_forward(b, index);
        }
        // The rows past the end take part in the sweep, and must add nothing.
        let len = self.len();
        for row in len..len.next_multiple_of(BLOCK) {
            if let (Some(a), Some(b)) = (a.get_mut(row), b.get_mut(row)) {
                (*a, *b) = (T::ZERO, T::ZERO);
            }
            keep_loop();
        }
        let fallen = self.remove_first(a, b).unwrap_or([T::NAN; 2]);
        self.len = len.saturating_sub(1);
        fallen
    }

    /// A row above `index` has nothing in its column, so the sweep will leave that row as it is.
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

    /// Moves each entry one row up and one column left, through its column's rotation.
    #[inline(never)]
    fn remove_first(&mut self, a: &mut Padded<T, N>, b: &mut Padded<T, N>) -> Option<[T; 2]> {
        let panels = self.len().div_ceil(BLOCK);
        let mut rotations = const { [Rotation::ZERO; N] };
        let rotations = rotations.as_chunks_mut::<BLOCK>().0;
        let mut weight = T::ONE / self.reciprocals[0];
        let mut is_gentle = true;
        let mut carried_spills = [a[0], b[0]];
        let mut lower = Cell::from_mut(&mut *self.lower).as_slice_of_cells();

        for panel in 0..panels {
            let own = lower.split_off(..panel_len(panel))?;
            // The fourth row comes from the first of the next panel. For the last panel any numbers
            // will do, since without a pivot they reach no other row.
            let has_next = panel + 1 < panels;
            let next = if has_next { lower } else { own };
            let (own_first, own_rest) = own.split_first_chunk::<BLOCK>()?;
            let (next_first, next_rest) = next.split_first_chunk::<BLOCK>()?;
            let (next_left, last_row) = next_rest.split_at_checked(16 * panel)?;
            let (left, corner) = own.split_last_chunk::<6>()?;

            let mut spills = shifted(own_first, next_first);
            let tiles = [tiles(left), tiles(own_rest), tiles(next_left)];
            if is_gentle {
                rotate_tiles(tiles, rotations, &mut spills, Rotation::apply_quickly);
            } else {
                rotate_tiles(tiles, rotations, &mut spills, Rotation::apply);
            }

            let last_row = match last_row {
                [a, _, _, _, b, _, _, _, c, ..] => [a.get(), b.get(), c.get(), T::ZERO],
                _ => [T::ZERO; BLOCK],
            };
            let (reciprocals, old_reciprocals) =
                block_and_shifted(&mut self.reciprocals, panel, has_next)?;
            let (a, old_a) = block_and_shifted(a, panel, has_next)?;
            let (b, old_b) = block_and_shifted(b, panel, has_next)?;
            let (mut fresh, weight_before) = ([Rotation::ZERO; BLOCK], weight);
            unroll!(for k in 0..BLOCK {
                let pull = weight * spills[k] * old_reciprocals[k];
                let keep = T::ONE / (T::ONE + pull * spills[k]);
                let rotation = Rotation { lead: spills[k], keep, gain: pull * keep };
                (fresh[k], reciprocals[k]) = (rotation, old_reciprocals[k] * keep);
                weight *= keep;
                a[k] = rotation.apply(old_a[k], &mut carried_spills[0]);
                b[k] = rotation.apply(old_b[k], &mut carried_spills[1]);
                unroll!(for r in 0..BLOCK {
                    if r > k {
                        let entry = if r == 3 {
                            last_row[k]
                        } else {
                            corner.get(slot(r + 1, k + 1))?.get()
                        };
                        corner[slot(r, k)].set(rotation.apply(entry, &mut spills[r]));
                    }
                });
            });
            // The weight falls by the factor by which each pivot grows.
            is_gentle &= weight > weight_before * real(1.0 / 256.0);
            if let Some(stored) = rotations.get_mut(panel) {
                *stored = fresh;
            }
        }
        let [spill_a, spill_b] = carried_spills;
        Some([spill_a * weight * spill_a, spill_a * weight * spill_b])
    }
}

/// Moves one entry to the front, and those before it back by one.
fn bring_forward<T: Real>(entries: &mut [T], index: usize) {
    let mut moved = entries.get(index).copied().unwrap_or(T::ZERO);
    front_mut(entries, index + 1).iter_mut().for_each(|entry| core::mem::swap(entry, &mut moved));
}

#[inline(always)]
fn rotate_tiles<T: Real>(
    [targets, own, next]: [&[Tile<Cell<T>>]; 3],
    rotations: &[[Rotation<T>; BLOCK]],
    spills: &mut [T; BLOCK],
    apply: impl Fn(Rotation<T>, T, &mut T) -> T,
) {
    for (((target, own), next), rotations) in targets.iter().zip(own).zip(next).zip(rotations) {
        for k in 0..BLOCK {
            let (rotation, entries) = (rotations[k], shifted(&own[k], &next[k]));
            unroll!(for r in 0..BLOCK {
                target[k][r].set(apply(rotation, entries[r], &mut spills[r]))
            });
        }
    }
}

/// One column's entries of the four rows that move into a panel.
#[inline(always)]
fn shifted<T: Real>(own: &[Cell<T>; BLOCK], next: &[Cell<T>; BLOCK]) -> [T; BLOCK] {
    [own[1].get(), own[2].get(), own[3].get(), next[0].get()]
}

/// A panel's block of a vector, and the entries that move into it.
#[inline(always)]
fn block_and_shifted<T: Real>(
    vector: &mut [T],
    panel: usize,
    has_next: bool,
) -> Option<(&mut [T; BLOCK], [T; BLOCK])> {
    let (block, rest) = vector.get_mut(BLOCK * panel..)?.split_first_chunk_mut::<BLOCK>()?;
    let shifted = [block[1], block[2], block[3], if has_next { *rest.first()? } else { T::ZERO }];
    Some((block, shifted))
}
