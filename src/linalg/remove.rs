//! Deleting a row and column of A from its factor, at 3N²/2 multiplications or fewer.
//!
//! The deleted column is folded into the rows below it by square-root-free Givens rotations, in
//! Gentleman's form with three multiplications. The form with two is unstable where a pivot grows
//! much, as it does with little noise.

use super::BLOCK;
use super::rows::{Panel, packed_len};
use crate::scalar::Real;
use core::cell::Cell;

#[derive(Clone, Copy)]
struct Rotation<T> {
    lead: T,
    keep: T,
    gain: T,
}

impl<T: Real> Rotation<T> {
    /// Returns the new entry, and takes the old one out of the deleted column's `spill`.
    #[inline(always)]
    fn apply(self, entry: T, spill: &mut T) -> T {
        let rotated = self.keep * entry + self.gain * *spill;
        *spill -= self.lead * entry;
        rotated
    }
}

/// One deletion in progress. Each row is rewritten into the place of the row above it.
struct Sweep<'a, T> {
    factor: &'a [Cell<T>],
    /// One more row below the factor, from the deleted column on.
    carried: &'a [Cell<T>],
    carried_spill: T,
    rotations: &'a mut [Rotation<T>],
    index: usize,
    /// What is left of the deleted pivot.
    weight: T,
}

/// Deletes row and column `index` from a factor of `carried.len()` ≤ `N` + 1 rows, and keeps
/// `carried` = D⁻¹L⁻¹y in step.
#[inline(never)]
pub(crate) fn remove<T: Real, const N: usize>(
    factor: &mut [T],
    carried: &mut [T],
    index: usize,
) -> Option<()> {
    let mut rotations = [Rotation { lead: T::ZERO, keep: T::ZERO, gain: T::ZERO }; N];
    let mut sweep = Sweep {
        weight: T::ONE / *factor.get(packed_len(index + 1).checked_sub(1)?)?,
        carried_spill: *carried.get(index)?,
        factor: Cell::from_mut(factor).as_slice_of_cells(),
        carried: Cell::from_mut(carried.get_mut(index..)?).as_slice_of_cells(),
        rotations: &mut rotations,
        index,
    };
    let mut done = 0;
    while sweep.move_up::<BLOCK>(done).is_some() {
        done += BLOCK;
    }
    while sweep.move_up::<1>(done).is_some() {
        done += 1;
    }
    Some(())
}

impl<T: Real> Sweep<'_, T> {
    /// Rewrites the next `B` rows after the `done` ones, if there are that many.
    #[inline(always)]
    fn move_up<const B: usize>(&mut self, done: usize) -> Option<()> {
        let (index, first) = (self.index, self.index + done);
        let (vacant, carried) = self.carried.get(done..)?.split_first()?;
        let carried = carried.first_chunk::<B>()?;
        let (known, fresh) = self.rotations.split_at_mut_checked(done)?;
        let fresh = fresh.first_chunk_mut::<B>()?;
        let to = Panel::<_, B>::at(self.factor, first)?;
        let from = Panel::<_, B>::at(self.factor, first + 1)?;

        for column in 0..index {
            unroll!(for r in 0..B {
                to.left[r].get(column)?.set(from.left[r].get(column)?.get())
            });
        }
        let mut spills = [T::ZERO; B];
        let (mut sources, mut targets) = (from.left, to.left);
        unroll!(for r in 0..B {
            let (spill, rest) = from.left[r].get(index..)?.split_first()?;
            spills[r] = spill.get();
            (sources[r], targets[r]) = (rest.get(..done)?, to.left[r].get(index..)?.get(..done)?);
        });

        for (tile, known) in known.as_chunks::<B>().0.iter().enumerate() {
            unroll!(for k in 0..B {
                let rotation = known[k];
                unroll!(for r in 0..B {
                    let entry = sources[r].as_chunks::<B>().0.get(tile)?[k].get();
                    let target = &targets[r].as_chunks::<B>().0.get(tile)?[k];
                    target.set(rotation.apply(entry, &mut spills[r]));
                });
            });
        }

        unroll!(for r in 0..B {
            unroll!(for k in 0..r {
                to.corner[r][k].set(fresh[k].apply(from.corner[r][k].get(), &mut spills[r]));
            });
            let (lead, reciprocal) = (spills[r], from.corner[r][r].get());
            let pull = self.weight * lead * reciprocal;
            let keep = T::ONE / (T::ONE + pull * lead);
            fresh[r] = Rotation { lead, keep, gain: pull * keep };
            self.weight *= keep;
            to.corner[r][r].set(reciprocal * keep);

            let above = if r == 0 { vacant } else { &carried[r.saturating_sub(1)] };
            above.set(fresh[r].apply(carried[r].get(), &mut self.carried_spill));
        });
        Some(())
    }
}
