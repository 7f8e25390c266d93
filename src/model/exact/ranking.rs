//! Which reading tells least.
//!
//! Reading i adds −½ ln(σᵢ² pᵢ) to what the others tell, where pᵢ is its diagonal entry of
//! (K + σ²I)⁻¹. Computing all of them is O(N³), so they are updated as readings come and go, and
//! one is recomputed at each step so that rounding cannot build up.

use super::Solution;
use crate::linalg::front_mut;
use crate::scalar::raw::OneMore;
use crate::scalar::{Real, real};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ranking<T, const N: usize> {
    pub precisions: OneMore<T, N>,
    /// The next to be recomputed, counted down because removals move readings down.
    pub stalest: usize,
}

impl<T: Real, const N: usize> Ranking<T, N> {
    pub const ZERO: Self = Self { precisions: OneMore::filled(T::ZERO), stalest: 0 };

    pub fn recompute(&mut self, solution: &Solution<T, N>, len: usize) {
        for (index, precision) in front_mut(&mut self.precisions, len).iter_mut().enumerate() {
            *precision = solution.precision(index, len);
        }
    }

    /// Call once the factor holds a new last reading.
    pub fn push(&mut self, solution: &Solution<T, N>, len: usize) {
        let last = len.saturating_sub(1);
        if let Some(precision) = self.precisions.get_mut(last) {
            *precision = T::ZERO;
        }
        self.add_share(solution, last, len, T::ONE);
        self.stalest = self.stalest.checked_sub(1).unwrap_or(last).min(last);
        if let Some(precision) = self.precisions.get_mut(self.stalest) {
            *precision = solution.precision(self.stalest, len);
        }
    }

    /// Call while the factor still holds the reading.
    pub fn remove(&mut self, solution: &Solution<T, N>, index: usize, len: usize) {
        self.add_share(solution, index, len, -T::ONE);
        for later in index.saturating_add(1)..len.min(N + 1) {
            self.precisions[later - 1] = self.precisions[later];
        }
        self.stalest -= usize::from(index < self.stalest);
    }

    /// Reading j accounts for cᵢ²/cⱼ of each pᵢ, where c is its column of the inverse.
    fn add_share(&mut self, solution: &Solution<T, N>, index: usize, len: usize, sign: T) {
        let column = solution.precision_column(index, len);
        let Some(&own) = column.get(index) else { return };
        for (precision, &entry) in self.precisions.iter_mut().zip(column.iter()) {
            *precision += sign * (entry / own) * entry;
        }
    }

    /// The oldest of the readings that tell least, given the noise variance of each.
    pub fn least_informative(&self, noises: impl Iterator<Item = T>) -> usize {
        let (mut least, mut most_redundant) = (0, T::ZERO);
        for (index, (noise, &precision)) in noises.zip(self.precisions.iter()).enumerate() {
            // The floor lets exact readings be ranked among themselves.
            let redundancy = noise.at_least(real(1e-36)) * precision;
            if redundancy > most_redundant {
                (least, most_redundant) = (index, redundancy);
            }
        }
        least
    }
}
