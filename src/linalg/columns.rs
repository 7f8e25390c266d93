//! The square-root-free factor U D Uᵀ of a covariance, with U unit upper triangular.
//!
//! It reads as a sum of independent parts: column j of U is how every state moves with part j, whose
//! variance is dⱼ. No update subtracts variances, so none can turn negative. The methods are from
//! G. J. Bierman, *Factorization Methods for Discrete Sequential Estimation* (1977).
//!
//! Column j is stored as the entries of U above its diagonal, and then dⱼ. The entries are compensated sums. Where
//! readings tell only the sum of two states, that knowledge is a small difference of entries, which rounding at each
//! of many short steps would wear away.

use super::lengths::{ColumnFactor, Length, Vector};
use super::slices::{packed_len, rows};
use crate::scalar::{Compensated, Real};

/// A column of the factor: its entries above the diagonal, and its variance dⱼ.
type Column<'a, T> = (&'a mut [Compensated<T>], &'a mut Compensated<T>);

/// The most states for which loops are unrolled. The vectors of an update then still fit the 32 registers of an FPU.
const MOST_UNROLLED: usize = 16;

/// A row of at most this many entries is not skipped for a zero loading, since the test costs about what it saves.
const SHORT_ROW: usize = 3;

/// Whether the loops over states are unrolled, which halves the instructions of an update. Where arithmetic is a call
/// to software, unrolling would only cost flash.
const fn is_unrolled<T, L: Length>() -> bool {
    cfg!(unroll_states) && size_of::<T>() == size_of::<f32>() && L::LEN <= MOST_UNROLLED
}

/// Visits the first `count` of L states.
#[inline(always)]
pub(crate) fn each_state<T, L: Length>(count: usize, mut visit: impl FnMut(usize)) {
    macro_rules! turns {
        ($($state:literal)*) => {{ $(if $state < count { visit($state); })* }};
    }
    if const { is_unrolled::<T, L>() } {
        turns!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    } else {
        (0..count).for_each(visit);
    }
}

/// What a reading has done to a covariance.
pub(crate) struct Conditioned<T: Real, L: Length> {
    /// The reading's variance, with its noise.
    pub variance: T,
    /// The reading's covariance with each state, before the update.
    pub covariances: Vector<T, L>,
    /// The trace of the new covariance. It may overflow where [`ColumnFactor::weighted_trace`] does not.
    pub trace: T,
}

impl<T: Real, L: Length> ColumnFactor<T, L> {
    /// Returns hᵀ U D Uᵀ h, the variance of a sum of the states with loadings h, in O(S²).
    #[inline(always)]
    pub fn variance(&self, h: &Vector<T, L>) -> T {
        let (parts, mut sum) = (self.loadings_on_parts(h), -T::ZERO);
        each_state::<T, L>(
            L::LEN,
            #[inline(always)]
            |j| sum += parts.entry(j) * self.entry(j, j).sum * parts.entry(j),
        );
        sum
    }

    /// Returns Uᵀh. It goes row by row, since many loadings are zero. The carries are added last, when the
    /// larger terms have cancelled.
    #[inline(always)]
    fn loadings_on_parts(&self, h: &Vector<T, L>) -> Vector<T, L> {
        let (mut sums, mut carries) = (*h, Vector::<T, L>::ZERO);
        // Adding to −0 changes no bit, so the compiler drops the first addition.
        each_state::<T, L>(L::LEN, |j| carries.set(j, -T::ZERO));
        each_state::<T, L>(
            L::LEN.saturating_sub(1),
            #[inline(always)]
            |i| {
                let loading = h.entry(i);
                let is_short = is_unrolled::<T, L>() && L::LEN - 1 - i <= SHORT_ROW;
                if !is_short && loading.to_word() == 0 {
                    return;
                }
                each_state::<T, L>(
                    L::LEN - 1 - i,
                    #[inline(always)]
                    |beyond| {
                        let (j, entry) = (i + 1 + beyond, self.entry(i, i + 1 + beyond));
                        sums.set(j, sums.entry(j) + entry.sum * loading);
                        carries.set(j, carries.entry(j) + entry.carry * loading);
                    },
                );
            },
        );
        each_state::<T, L>(
            L::LEN,
            #[inline(always)]
            |j| sums.set(j, sums.entry(j) + carries.entry(j)),
        );
        sums
    }

    /// Returns the sum of hᵢ² times the variance of state i. The sum is finite only if every entry is, and it is the
    /// scale of the rounding in [`variance`](Self::variance).
    pub fn weighted_trace(&self, h: impl Iterator<Item = T> + Clone) -> T {
        let parts = rows(self).map(|(above, variance)| {
            let column = above.iter().map(|entry| entry.sum).chain([T::ONE]);
            column
                .zip(h.clone())
                .map(|(entry, h)| entry * h * variance.sum * (entry * h))
                .sum::<T>()
        });
        parts.sum()
    }

    /// Conditions on a reading of hᵀs with this noise variance, in O(S²).
    #[inline(always)]
    pub fn condition(&mut self, h: &Vector<T, L>, noise: T) -> Conditioned<T, L> {
        // `cross` starts as the loadings on the parts. From turn j on, its entry j is a covariance with state j.
        let (mut total, mut cross, mut trace) = (noise, self.loadings_on_parts(h), -T::ZERO);
        each_state::<T, L>(
            L::LEN,
            #[inline(always)]
            |j| {
                let loading = cross.entry(j);
                let Some((above, variance)) = self.column_mut(j) else { return };
                let (covariance, before) = (variance.sum * loading, total);
                let explained = covariance * loading;
                total += explained;
                let mut pull = loading / before;
                if explained < before {
                    variance.add(-variance.sum * (explained / total));
                } else if total > T::ZERO {
                    // The change is large, so subtracting it would cancel digits.
                    *variance = Compensated::of(variance.sum * (before / total));
                    pull = if before > T::ZERO { pull } else { T::ZERO };
                } else {
                    // The reading has no noise and no part so far explains any of it, so nothing moves.
                    pull = T::ZERO;
                }
                let mut squares = T::ONE;
                each_state::<T, L>(
                    j,
                    #[inline(always)]
                    |i| {
                        let (Some(entry), Some(cross)) = (above.get_mut(i), cross.get_mut(i))
                        else {
                            return;
                        };
                        let change = -(*cross * pull);
                        *cross += entry.sum * covariance;
                        entry.add(change);
                        squares += entry.sum * entry.sum;
                    },
                );
                cross.set(j, covariance);
                trace += squares * variance.sum;
            },
        );
        Conditioned { variance: total, covariances: cross, trace }
    }

    /// Adds weight · v vᵀ to the covariance of the first `len` states, in O(S²).
    #[inline(never)]
    pub fn add_outer(&mut self, mut weight: T, v: &Vector<T, L>, mut len: usize) {
        let mut v = *v;
        if const { is_unrolled::<T, L>() } {
            each_state::<T, L>(
                L::LEN,
                #[inline(always)]
                |from_the_end| {
                    let j = L::LEN - 1 - from_the_end;
                    if j + 1 == len && self.add_a_little(j, &mut weight, &mut v) {
                        len = j;
                    }
                },
            );
        }
        if len > 0 {
            self.add_any(weight, v, len);
        }
    }

    #[inline(never)]
    fn add_any(&mut self, mut weight: T, mut v: Vector<T, L>, len: usize) {
        for j in (0..len).rev() {
            if self.add_a_little(j, &mut weight, &mut v) {
                continue;
            }
            // The change is large, so applying it as a difference would cancel digits.
            let (lead, Some((above, variance))) = (v.entry(j), self.column_mut(j)) else { return };
            let (added, before) = (lead * weight * lead, variance.sum);
            if added != T::ZERO {
                variance.add(added);
                let (gain, keep) = (weight * lead / variance.sum, before / variance.sum);
                weight *= keep;
                for (entry, v) in above.iter_mut().zip(&mut *v) {
                    (*entry, *v) =
                        (Compensated::of(keep * entry.sum + gain * *v), *v - lead * entry.sum);
                }
            }
        }
    }

    /// Moves part j's share of weight · v vᵀ into its column, unless that would at least double the part's
    /// variance. Returns whether it did.
    #[inline(always)]
    fn add_a_little(&mut self, j: usize, weight: &mut T, v: &mut Vector<T, L>) -> bool {
        let (lead, Some((above, variance))) = (v.entry(j), self.column_mut(j)) else {
            return false;
        };
        let (added, before) = (lead * *weight * lead, variance.sum);
        if added < before {
            variance.add(added);
            let gain = lead * *weight / variance.sum;
            *weight *= before / variance.sum;
            each_state::<T, L>(
                j,
                #[inline(always)]
                |i| {
                    let (Some(entry), Some(v)) = (above.get_mut(i), v.get_mut(i)) else { return };
                    *v -= lead * entry.sum;
                    entry.add(gain * *v);
                },
            );
        }
        added < before
    }

    #[inline(always)]
    fn entry(&self, i: usize, j: usize) -> Compensated<T> {
        self.get(packed_len(j) + i).copied().unwrap_or(Compensated::ZERO)
    }

    #[inline(always)]
    pub fn column_mut(&mut self, j: usize) -> Option<Column<'_, T>> {
        let (variance, above) =
            self.get_mut(packed_len(j)..)?.get_mut(..j + 1)?.split_last_mut()?;
        Some((above, variance))
    }
}
