//! Finding the least informative reading.
//!
//! Reading i adds the information −½ ln(σᵢ² pᵢ) to that of the others, where pᵢ is its diagonal entry of (K + σ²I)⁻¹.
//! Computing every pᵢ is O(N³), so they are updated as readings come and go, and one is recomputed at each step so that
//! rounding cannot build up.

#![allow(private_interfaces, reason = "the trait is public only to seal `WhenFull`")]

use crate::linalg::{PanelFactor, front_mut};
use crate::scalar::Real;
use core::fmt::Debug;

/// What a policy remembers of its readings: [`Precisions`], or nothing.
pub trait Ranking<T: Real, const N: usize>: Copy + Debug + Send + Sync {
    const EMPTY: Self;

    fn precisions(&self) -> Option<&Precisions<T, N>> {
        None
    }

    fn precisions_mut(&mut self) -> Option<&mut Precisions<T, N>> {
        None
    }

    /// Recomputes every precision. Call it after changing many rows of the factor at once.
    fn recompute(&mut self, factor: &PanelFactor<T, N>) {
        let Some(precisions) = self.precisions_mut() else { return };
        for (index, value) in front_mut(&mut precisions.values, factor.len()).iter_mut().enumerate()
        {
            *value = factor.inverse_diagonal(index);
        }
    }

    /// Adds the newest reading to the ranking. Call it once the factor holds that reading.
    #[inline]
    fn push(&mut self, factor: &PanelFactor<T, N>) {
        let Some(precisions) = self.precisions_mut() else { return };
        let last = factor.len().saturating_sub(1).min(N - 1);
        precisions.values[last] = T::ZERO;
        precisions.add_share(factor, last, T::ONE);
        precisions.stalest = precisions.stalest.checked_sub(1).unwrap_or(last).min(last);
        precisions.values[precisions.stalest] = factor.inverse_diagonal(precisions.stalest);
    }

    /// Takes a reading out of the ranking. Call it while the factor still holds that reading.
    #[inline]
    fn remove(&mut self, factor: &PanelFactor<T, N>, index: usize) {
        let Some(precisions) = self.precisions_mut() else { return };
        precisions.add_share(factor, index, -T::ONE);
        for later in index.saturating_add(1)..factor.len() {
            precisions.values[later - 1] = precisions.values[later];
        }
        precisions.stalest -= usize::from(index < precisions.stalest);
    }

    /// Returns the index of the reading to drop, given each reading's noise variance: the oldest of
    /// the least informative.
    #[inline]
    fn choose(&self, noises: impl Iterator<Item = T>) -> usize {
        let Some(precisions) = self.precisions() else { return 0 };
        let (mut least, mut most_redundant) = (0, T::ZERO);
        for (index, (noise, &precision)) in noises.zip(&precisions.values).enumerate() {
            let redundancy = noise * precision;
            if redundancy > most_redundant {
                (least, most_redundant) = (index, redundancy);
            }
        }
        least
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Precisions<T, const N: usize> {
    pub values: [T; N],
    /// The index of the next precision to recompute. It counts down, because removals move readings to lower indices.
    pub stalest: usize,
}

impl<T: Real, const N: usize> Precisions<T, N> {
    /// Adds or takes away, by `sign`, the share of the reading j = `index` in each pᵢ. That share is cᵢ²/cⱼ, where c is
    /// column j of the inverse.
    fn add_share(&mut self, factor: &PanelFactor<T, N>, index: usize, sign: T) {
        let column = factor.inverse_column(index);
        let Some(&own) = column.get(index) else { return };
        for (value, &entry) in self.values.iter_mut().zip(&*column) {
            *value += sign * (entry / own) * entry;
        }
    }
}

impl<T: Real, const N: usize> Ranking<T, N> for () {
    const EMPTY: Self = ();
}

impl<T: Real, const N: usize> Ranking<T, N> for Precisions<T, N> {
    const EMPTY: Self = Self { values: [T::ZERO; N], stalest: 0 };

    fn precisions(&self) -> Option<&Self> {
        Some(self)
    }

    fn precisions_mut(&mut self) -> Option<&mut Self> {
        Some(self)
    }
}
