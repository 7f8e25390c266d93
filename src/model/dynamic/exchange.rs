//! Another prior under the same readings.
//!
//! A belief's precision is its prior's plus what the readings told. So for a state that stays still, one prior can
//! be taken out and another put in, exactly. For a state that moves, the same is done with the variance that it
//! would have by now without any readings, which is close.

use super::Filter;
use crate::linalg::{ColumnFactor, Length, Vector, rows, rows_mut, span_mut};
use crate::scalar::{Compensated, Real, real};
use crate::term::Term;

/// A variance this many ε below its prior's may be so only by rounding, and tells of no reading.
const ROUNDINGS: f64 = 32.0;

/// A draw from a prior is seldom more than this many of its deviations from its mean.
const FURTHEST_DRAW: f64 = 3.0;

/// What the terms say of each state before any reading.
pub(crate) struct StatePrior<T: Real, L: Length> {
    /// At the time of the last reading.
    pub variances: Vector<T, L>,
    /// How strongly it moves in the short run, and in the long. They are zero but for the first of a chain.
    pub quick: Vector<T, L>,
    pub slow: Vector<T, L>,
}

impl<T: Real, L: Length> StatePrior<T, L> {
    /// This many ticks after the first reading.
    pub fn of(terms: &impl Term<Scalar = T>, age: u64) -> Self {
        let mut prior = Self { variances: Vector::ZERO, quick: Vector::ZERO, slow: Vector::ZERO };
        for elapsed in [None, Some(age)] {
            let mut first = 0;
            terms.steps(elapsed, &mut |step| {
                let variances = span_mut(&mut prior.variances, first, first + step.len());
                first += step.len();
                // A chain that fades has the same variances at all times. The others start independent.
                if elapsed.is_some() && step.fades() {
                    return;
                }
                for index in 0..variances.len() {
                    let mut loadings = [0, 1, 2].map(|i| if i == index { T::ONE } else { T::ZERO });
                    let added = step.trace_back(span_mut(&mut loadings, 0, variances.len()));
                    let kept = loadings.iter().zip(&*variances).map(|(&h, &start)| h * start * h);
                    let variance = (added + kept.sum()).min(T::LARGEST);
                    span_mut(variances, index, index + 1).fill(variance);
                }
            });
        }
        let mut first = 0;
        terms.steps(Some(1), &mut |step| {
            let [quick, slow] = step.strengths(prior.variances.entry(first));
            prior.quick.set(first, quick);
            prior.slow.set(first, slow);
            first += step.len();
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

    /// The covariance of every state with one.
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
        let mut cross = self.covariances(index);
        // The share of the state's precision that is the prior's, and the share that is the readings'.
        let from_prior = cross.entry(index) / variance;
        let from_readings = (T::ONE - from_prior - T::EPSILON * real(ROUNDINGS)).at_least(T::ZERO);
        let weight = (T::ONE - T::ONE / factor) / (from_readings + from_prior / factor) / variance;

        let pull = weight * self.mean_of(index);
        self.mean.iter_mut().zip(&*cross).for_each(|(mean, &cross)| mean.add(cross * pull));
        ColumnFactor(&mut *self.covariance).add_outer(weight, &mut cross);
    }

    /// Learns that one state is zero, give or take this `variance`.
    pub fn add_prior(&mut self, index: usize, variance: T) {
        let (mut loadings, mut cross) = (Vector::<T, L>::ZERO, Vector::<T, L>::ZERO);
        loadings.set(index, T::ONE);
        let total = ColumnFactor(&mut *self.covariance).condition(&loadings, variance, &mut cross);
        if total > T::ZERO {
            let pull = -self.mean_of(index) / total;
            self.mean.iter_mut().zip(&*cross).for_each(|(mean, &cross)| mean.add(cross * pull));
        }
    }
}
