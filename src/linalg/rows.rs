//! The square-root-free factor GᵀV⁻¹G of a precision matrix, with G unit lower triangular.
//!
//! With a right-hand side θ it reads as independent statements about the weights, Gᵢ·w = θᵢ ± √vᵢ. It
//! keeps v, not 1/v, so a weight that is known exactly is no special case. It lies in plain rows, not
//! in panels, because an update goes row by row and three features must not pay for four.

use super::slices::{for_each_row, front_mut, keep_loop, packed_len, rows};
use super::storage::HalfSquare;
use crate::scalar::{Real, add_compensated, real};
use core::ops::{Deref, DerefMut};

/// The factor, which is used as a slice of packed rows. Row i is Gᵢ left of the diagonal, and then vᵢ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RowFactor<T: Real, const F: usize>(HalfSquare<T, F>);

/// The right-hand part of an equation coefficientsᵀw = value ± √variance, with a value for each of R right-hand sides.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Equation<T, const R: usize> {
    pub values: [T; R],
    pub variance: T,
}

impl<T: Real, const R: usize> Equation<T, R> {
    /// Adds `lead` times a statement.
    #[inline(always)]
    fn add_statement<const VARIANCE: bool>(&mut self, lead: T, values: &[T; R], variance: T) {
        for v in 0..R {
            self.values[v] += values[v] * lead;
        }
        if VARIANCE {
            self.variance += lead * variance * lead;
        }
    }
}

/// The fewest rows that are projected four at a time. With fewer, the compiler unrolls a whole
/// projection, which is quicker still.
const LEAST_ROWS_FOR_FOURS: usize = 12;

/// Does the work of [`RowFactor::project`] four rows at a time, with the same bits. Each earlier feature is loaded and
/// stored once for all four.
#[inline(never)]
fn project_fours<T: Real, const R: usize, const VARIANCE: bool>(
    factor: &[T],
    sides: &[[T; R]],
    mut features: &mut [[T; 4]],
    total: &mut Equation<T, R>,
) -> Option<()> {
    let (mut factor, mut sum) = (factor.get(..packed_len(4 * features.len()))?, *total);
    let sides = sides.as_chunks::<4>().0.get(..features.len())?;
    while let [earlier @ .., own] = features {
        let (first, mut leads, sides) = (4 * earlier.len(), *own, sides.get(earlier.len())?);
        let mut left: [&[[T; 4]]; 4] = [&[]; 4];
        unroll!(for r in (0..4).rev() {
            let row;
            (factor, row) = factor.split_at_checked(factor.len().checked_sub(first + r + 1)?)?;
            let (entries, corner) = row.split_at_checked(first)?;
            left[r] = entries.as_chunks().0;
            unroll!(for k in 0..r {
                leads[k] -= *corner.get(k)? * leads[r]
            });
            sum.add_statement::<VARIANCE>(leads[r], &sides[r], *corner.get(r)?);
        });
        *own = leads;
        let tiles = left[0].iter().zip(left[1]).zip(left[2]).zip(left[3]);
        for (x, (((a, b), c), d)) in earlier.iter_mut().zip(tiles) {
            unroll!(for k in 0..4 {
                x[k] = x[k] - d[k] * leads[3] - c[k] * leads[2] - b[k] * leads[1] - a[k] * leads[0]
            });
            keep_loop();
        }
        features = earlier;
    }
    *total = sum;
    Some(())
}

impl<T: Real, const F: usize> RowFactor<T, F> {
    pub const ZERO: Self = Self(HalfSquare::ZERO);
    const BY_FOURS: bool = F >= LEAST_ROWS_FOR_FOURS && !cfg!(optimize_for_size);

    /// Returns the packed rows. Unlike `DerefMut`, this works in a `const fn`.
    pub const fn items_mut(&mut self) -> &mut [T] {
        self.0.items_mut()
    }

    /// Returns the variance of statement i, and its entries of G.
    #[inline(always)]
    fn row_mut(&mut self, i: usize) -> Option<(&mut T, &mut [T])> {
        self.get_mut(packed_len(i)..)?.get_mut(..i + 1)?.split_last_mut()
    }

    /// Adds to `sum` what the statements say of φᵀw, term by term in the order of an update, at F²/2
    /// multiplications. Leaves G⁻ᵀφ in `features`. Without `VARIANCE` it adds only to the values.
    #[inline(always)]
    pub fn project<const R: usize, const VARIANCE: bool>(
        &self,
        sides: &[[T; R]],
        features: &mut [T],
        mut sum: Equation<T, R>,
    ) -> Equation<T, R> {
        let len = features.len().min(F);
        // The work goes from the last row up, so the rows after the last whole group of four come first.
        let fours = if Self::BY_FOURS { len / 4 } else { 0 };
        for_each_row(
            len - 4 * fours,
            false,
            #[inline(always)]
            |i| {
                let i = 4 * fours + i;
                let row = self.get(packed_len(i)..).and_then(|rest| rest.get(..i + 1));
                if let Some([entries @ .., variance]) = row
                    && let Some([earlier @ .., lead]) = features.get_mut(..i + 1)
                    && let Some(values) = sides.get(i)
                {
                    earlier.iter_mut().zip(entries).for_each(|(x, &entry)| *x -= entry * *lead);
                    sum.add_statement::<VARIANCE>(*lead, values, *variance);
                }
            },
        );
        if Self::BY_FOURS {
            project_fours::<T, R, VARIANCE>(
                self,
                sides,
                front_mut(features.as_chunks_mut().0, fours),
                &mut sum,
            );
        }
        sum
    }

    /// Replaces each right-hand side x with G⁻¹x.
    pub fn solve<const R: usize>(&self, sides: &mut [[T; R]]) {
        for (row, _) in rows(self) {
            let Some((solved, [next, ..])) = sides.split_at_mut_checked(row.len()) else { break };
            for v in 0..R {
                next[v] -= row.iter().zip(&*solved).map(|(&entry, x)| entry * x[v]).sum();
            }
        }
    }
}

impl<T: Real, const F: usize> Deref for RowFactor<T, F> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Real, const F: usize> DerefMut for RowFactor<T, F> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

/// A factor and its right-hand sides, borrowed for an update.
pub(crate) struct RowSystem<'a, T: Real, const F: usize, const R: usize> {
    pub factor: &'a mut RowFactor<T, F>,
    pub sides: &'a mut [[T; R]],
}

impl<T: Real, const F: usize, const R: usize> RowSystem<'_, T, F, R> {
    /// Takes in one equation with a positive variance, by Gentleman's square-root-free Givens
    /// rotations, in O(F²). Overwrites `features`. `carries` keeps what rounding drops from each entry.
    ///
    /// Afterwards `rest` holds the equation's residuals against the earlier statements, and the
    /// variance of those residuals.
    ///
    /// With `FINE`, elimination counts the carries too. Otherwise an input that stands still leaves a
    /// steady rounding residue, which under forgetting a model takes for information. With `IS_SMALL`, the result is
    /// of use only if the variance has no more than about doubled, which the caller must check.
    #[inline(always)]
    pub fn rotate_in<const FINE: bool, const IS_SMALL: bool>(
        &mut self,
        carries: &mut RowSystem<'_, T, F, R>,
        features: &mut [T],
        rest: &mut Equation<T, R>,
    ) {
        for_each_row(
            features.len().min(F),
            !IS_SMALL,
            #[inline(always)]
            |i| _ = self.rotate_into_row::<FINE, IS_SMALL>(carries, i, features, rest),
        );
    }

    /// Rotates the equation into statement i, which eliminates weight i from the `rest` of it.
    #[inline(always)]
    fn rotate_into_row<const FINE: bool, const IS_SMALL: bool>(
        &mut self,
        carries: &mut RowSystem<'_, T, F, R>,
        i: usize,
        features: &mut [T],
        rest: &mut Equation<T, R>,
    ) -> Option<()> {
        let (&mut lead, features) = features.get_mut(..i + 1)?.split_last_mut()?;
        let (pivot, entries) = self.factor.row_mut(i)?;
        let (values, value_carries) = (self.sides.get_mut(i)?, carries.sides.get_mut(i)?);
        let (pivot_carry, carries) = carries.factor.row_mut(i)?;

        let variance = rest.variance;
        rest.variance += lead * *pivot * lead;
        let gain = lead * *pivot / rest.variance;
        if IS_SMALL || gain * lead <= real(0.5) {
            // The change is small, and must not be rounded away.
            add_compensated(pivot, pivot_carry, -(*pivot * (gain * lead)));
            let nudge = |x: &mut T, entry: &mut T, carry: &mut T| {
                *x -= *entry * lead;
                if FINE {
                    *x -= *carry * lead;
                }
                add_compensated(entry, carry, gain * *x);
            };
            for k in 0..i {
                nudge(&mut features[k], &mut entries[k], &mut carries[k]);
            }
            for v in 0..R {
                nudge(&mut rest.values[v], &mut values[v], &mut value_carries[v]);
            }
        } else {
            // The change is large, so applying it as a difference would cancel digits. The gain is about 1/lead here,
            // so this order keeps the new pivot in range at every step.
            core::hint::cold_path();
            (*pivot, *pivot_carry) = (variance / lead * gain, T::ZERO);
            let keep = variance / rest.variance;
            let replace = |x: &mut T, entry: &mut T, carry: &mut T| {
                (*x, *entry, *carry) = (*x - *entry * lead, keep * *entry + gain * *x, T::ZERO);
            };
            for k in 0..i {
                replace(&mut features[k], &mut entries[k], &mut carries[k]);
            }
            for v in 0..R {
                replace(&mut rest.values[v], &mut values[v], &mut value_carries[v]);
            }
        }
        Some(())
    }
}
