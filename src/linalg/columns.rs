//! The square-root-free factor U D Uᵀ of a covariance, with U unit upper triangular.
//!
//! It reads as a sum of independent parts: column j of U is how every state moves with part j, whose
//! variance is dⱼ. No update subtracts variances, so none can turn negative. The methods are from
//! G. J. Bierman, *Factorization Methods for Discrete Sequential Estimation* (1977).

use super::slices::{front_mut, packed_len, rows, rows_mut, span_mut};
use crate::scalar::{Compensated, Real, compensated_dot, real};

/// Column j is the entries of U above its diagonal, and then dⱼ. `S` is a slice of those columns.
///
/// The entries are compensated sums. Where readings tell only the sum of two states, that knowledge is a
/// small difference of entries, which rounding at each of many short steps would wear away.
pub(crate) struct ColumnFactor<S>(pub S);

/// The entries above the diagonal, and dⱼ.
pub(crate) type Column<'a, T> = (&'a mut [Compensated<T>], &'a mut Compensated<T>);

impl<T: Real> ColumnFactor<&[Compensated<T>]> {
    /// hᵀ U D Uᵀ h, in O(S²).
    pub fn variance(&self, h: &[T]) -> T {
        let parts = rows(self.0).zip(h).map(|((above, variance), &own)| {
            let loading = compensated_dot(own, above, h);
            loading * variance.sum * loading
        });
        parts.sum()
    }

    /// Σ hᵢ² times the variance of state i. It is finite only if every entry is, and it is the scale of
    /// the rounding in [`variance`](Self::variance).
    pub fn weighted_trace(&self, h: impl Iterator<Item = T> + Clone) -> T {
        let parts = rows(self.0).map(|(above, variance)| {
            let column = above.iter().map(|entry| entry.sum).chain([T::ONE]);
            column
                .zip(h.clone())
                .map(|(entry, h)| entry * h * variance.sum * (entry * h))
                .sum::<T>()
        });
        parts.sum()
    }
}

impl<T: Real> ColumnFactor<&mut [Compensated<T>]> {
    /// Conditions on a reading of hᵀs with this noise variance, in O(S²). Returns the variance of that
    /// reading, and leaves its covariance with each state in `cross`, which must start as zeros.
    pub fn condition(&mut self, h: &[T], noise: T, cross: &mut [T]) -> T {
        let mut total = noise;
        for ((above, variance), &own) in rows_mut(self.0).zip(h) {
            let loading = compensated_dot(own, above, h);
            let (covariance, before) = (variance.sum * loading, total);
            total += covariance * loading;
            // Until a part has taken up an exact reading, `cross` is zero and nothing moves.
            let pull = if before > T::ZERO { loading / before } else { T::ZERO };
            for (entry, cross) in above.iter_mut().zip(&mut *cross) {
                let change = -(*cross * pull);
                *cross += entry.sum * covariance;
                entry.add(change);
            }
            span_mut(cross, above.len(), above.len() + 1).fill(covariance);
            if covariance * loading > before {
                // A large change, which as a difference would cancel.
                *variance = Compensated::of(variance.sum * (before / total));
            } else if total > T::ZERO {
                variance.add(-variance.sum * (covariance * loading / total));
            }
        }
        total
    }

    /// Adds weight · v vᵀ to the covariance of the first states, in O(S²). Overwrites `v`.
    pub fn add_outer(&mut self, mut weight: T, v: &mut [T]) {
        for j in (0..v.len()).rev() {
            let (Some((above, variance)), [earlier @ .., lead]) =
                (self.column_mut(j), front_mut(v, j + 1))
            else {
                continue;
            };
            let (lead, added, before) = (*lead, *lead * weight * *lead, variance.sum);
            if added == T::ZERO {
                continue;
            }
            variance.add(added);
            let (gain, keep) = (weight * lead / variance.sum, before / variance.sum);
            weight *= keep;
            for (entry, v) in above.iter_mut().zip(earlier) {
                let rest = *v - lead * entry.sum;
                if keep >= real(0.5) {
                    entry.add(gain * rest);
                } else {
                    *entry = Compensated::of(keep * entry.sum + gain * *v);
                }
                *v = rest;
            }
        }
    }

    #[inline(always)]
    pub fn column_mut(&mut self, j: usize) -> Option<Column<'_, T>> {
        let (variance, above) =
            self.0.get_mut(packed_len(j)..)?.get_mut(..j + 1)?.split_last_mut()?;
        Some((above, variance))
    }
}
