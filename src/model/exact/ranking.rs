//! Which reading tells least.
//!
//! Reading i adds −½ ln(σᵢ² pᵢ) to what the others tell, where pᵢ is its diagonal entry of
//! (K + σ²I)⁻¹. Computing all of them is O(N³), so they are updated as readings come and go, and
//! one is recomputed at each step so that rounding cannot build up.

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

    /// Call after changing many rows of the factor at once.
    fn recompute(&mut self, factor: &PanelFactor<T, N>) {
        let Some(precisions) = self.precisions_mut() else { return };
        for (index, value) in front_mut(&mut precisions.values, factor.len()).iter_mut().enumerate()
        {
            *value = factor.inverse_diagonal(index);
        }
    }

    /// Call once the factor holds a new last reading.
    #[inline]
    fn push(&mut self, factor: &PanelFactor<T, N>) {
        let Some(precisions) = self.precisions_mut() else { return };
        let last = factor.len().saturating_sub(1).min(N - 1);
        precisions.values[last] = T::ZERO;
        precisions.add_share(factor, last, T::ONE);
        precisions.stalest = precisions.stalest.checked_sub(1).unwrap_or(last).min(last);
        precisions.values[precisions.stalest] = factor.inverse_diagonal(precisions.stalest);
    }

    /// Call while the factor still holds the reading.
    #[inline]
    fn remove(&mut self, factor: &PanelFactor<T, N>, index: usize) {
        let Some(precisions) = self.precisions_mut() else { return };
        precisions.add_share(factor, index, -T::ONE);
        for later in index.saturating_add(1)..factor.len() {
            precisions.values[later - 1] = precisions.values[later];
        }
        precisions.stalest -= usize::from(index < precisions.stalest);
    }

    /// The reading to drop, given the noise variance of each: the oldest of those that tell least.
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
    /// The next to be recomputed, counted down because removals move readings down.
    pub stalest: usize,
}

impl<T: Real, const N: usize> Precisions<T, N> {
    /// Reading j accounts for cᵢ²/cⱼ of each pᵢ, where c is its column of the inverse.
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
