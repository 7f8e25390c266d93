//! Exchanging the filter's prior for another, while keeping what the readings told.
//!
//! A belief's precision is its prior's plus what the readings told. So for a state that stays still, one prior can
//! be taken out and another put in, exactly. For a state that moves, the same is done with the variance that it
//! would have by now without any readings, which is close.

use super::Filter;
use crate::gaussian::Moments;
use crate::linalg::{Length, Vector, rows, rows_mut};
use crate::scalar::{Compensated, Real, real};
use crate::term::{Chains, Term};

/// A variance within this many ε of its prior's may differ only by rounding, so it is no sign of a reading.
const ROUNDINGS: f64 = 32.0;

/// A draw from a prior is seldom more than this many of its deviations from its mean.
const FURTHEST_DRAW: f64 = 3.0;

/// What the terms say of each state before any reading.
pub(crate) struct StatePrior<T: Real, L: Length> {
    /// Each state's prior variance at the time of the last reading.
    pub variances: Vector<T, L>,
    /// How strongly a state moves in the short run (`quick`) and in the long run (`slow`). Both are zero except for the
    /// first state of a chain.
    pub quick: Vector<T, L>,
    pub slow: Vector<T, L>,
}

impl<T: Real, L: Length> StatePrior<T, L> {
    /// Returns the prior of the `terms` at `age` ticks after the first reading.
    pub fn of(terms: &impl Term<Scalar = T>, age: u64) -> Self {
        let mut prior = Self { variances: Vector::ZERO, quick: Vector::ZERO, slow: Vector::ZERO };
        terms.chains(Chains::ALL, |first, chain| {
            for state in 0..chain.len() {
                let mut loadings = [0, 1, 2].map(|i| if i == state { T::ONE } else { T::ZERO });
                // A chain that fades has the same variances at all times.
                let added = if chain.fades() {
                    T::ZERO
                } else {
                    chain.trace_back::<true>(Some(age), &mut loadings)
                };
                let at_start = chain.trace_back::<true>(None, &mut loadings);
                prior.variances.set(first + state, (added + at_start).min(T::LARGEST));
            }
            let [quick, slow] = chain.strengths(prior.variances.entry(first));
            prior.quick.set(first, quick);
            prior.slow.set(first, slow);
        });
        prior
    }
}

impl<T: Real, L: Length> Filter<T, L> {
    /// The ticks since the first reading, unless the belief comes from a record that did not keep them.
    pub fn age(&self) -> Option<u64> {
        self.origin.age(self.time)
    }

    fn mean_of(&self, index: usize) -> T {
        self.mean.get(index).map_or(T::ZERO, |mean| mean.sum)
    }

    /// Multiplies the covariance by `factor`.
    pub fn widen(&mut self, factor: T) {
        for (_, variance) in rows_mut(&mut self.covariance) {
            *variance = Compensated::of(variance.sum * factor);
        }
    }

    /// Returns the covariance of every state with the state at `index`.
    fn covariances(&self, index: usize) -> Vector<T, L> {
        let mut cross = Vector::<T, L>::ZERO;
        for (above, part) in rows(&self.covariance).skip(index) {
            let covariance = above.get(index).map_or(T::ONE, |entry| entry.sum) * part.sum;
            let column = above.iter().map(|entry| entry.sum).chain([T::ONE]);
            cross.iter_mut().zip(column).for_each(|(sum, entry)| *sum += entry * covariance);
        }
        cross
    }

    /// The least prior variance under which one state could have come to its mean and its variance.
    pub fn least_prior(&self, index: usize) -> T {
        let deviation = self.mean_of(index) * real(1.0 / FURTHEST_DRAW);
        self.covariances(index).entry(index).at_least(deviation * deviation)
    }

    /// Makes the prior of one state `factor` times as wide as the `variance` that it had.
    pub fn weaken_prior(&mut self, index: usize, variance: T, factor: T) {
        let cross = self.covariances(index);
        // The share of the state's precision that is the prior's, and the share that is the readings'.
        let from_prior = cross.entry(index) / variance;
        let from_readings = (T::ONE - from_prior - T::EPSILON * real(ROUNDINGS)).at_least(T::ZERO);
        let weight = (T::ONE - T::ONE / factor) / (from_readings + from_prior / factor) / variance;

        self.add_along(&cross, Moments { mean: weight * self.mean_of(index), variance: weight });
    }

    /// Adds an independent `change` to the states, which moves each by its share in `along`.
    pub fn add_along(&mut self, along: &Vector<T, L>, change: Moments<T>) {
        self.mean.iter_mut().zip(&**along).for_each(|(mean, &share)| mean.add(share * change.mean));
        self.covariance.add_outer(change.variance, along, L::LEN);
    }

    /// Learns that the state at `index` is zero, give or take this `variance`.
    pub fn add_prior(&mut self, index: usize, variance: T) {
        let (mut loadings, log_likelihood) = (Vector::ZERO, self.log_likelihood);
        loadings.set(index, T::ONE);
        // An exact statement of what is known already is refused, and changes nothing. The caller checks the range.
        let _ = self.update(&loadings, T::ZERO, variance);
        self.log_likelihood = log_likelihood;
    }
}
