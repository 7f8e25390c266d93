//! The Kalman filter's two steps, on a factor of the states' covariance.

use super::Origin;
use crate::error::{Error, Result, ensure};
use crate::gaussian::Moments;
use crate::linalg::{
    self, Column, ColumnFactor, CompensatedSums, Length, Triangle, Vector, front_mut, rows_mut,
    span_mut,
};
use crate::model::weights::KNOWN_ROUNDINGS;
use crate::scalar::range::{STATE_MARGIN, leaves_room};
use crate::scalar::{Compensated, Real, accurate_dot, log_normal_density, real, stays_finite};
use crate::term::{ChainTransition, Term};

/// The belief about the states at one time. All zeros is the belief before the first reading.
pub(crate) struct Filter<T: Real, L: Length> {
    /// Of the last reading, if it `has_started`.
    pub time: u64,
    pub has_started: bool,
    pub origin: Origin,
    pub mean: CompensatedSums<T, L>,
    /// A [`ColumnFactor`].
    pub covariance: Triangle<T, L>,
    pub log_likelihood: Compensated<T>,
}

impl<T: Real, L: Length> Filter<T, L> {
    pub const EMPTY: Self = Self {
        time: 0,
        has_started: false,
        origin: Origin::UNKNOWN,
        mean: CompensatedSums::ZERO,
        covariance: Triangle::ZERO,
        log_likelihood: Compensated::ZERO,
    };

    pub fn last_time(&self) -> Option<u64> {
        self.has_started.then_some(self.time)
    }

    /// In place, so that no copy lies on the stack.
    pub fn copy_from(&mut self, other: &Self) {
        (self.time, self.has_started, self.origin) = (other.time, other.has_started, other.origin);
        linalg::copy(&mut self.mean, &other.mean);
        linalg::copy(&mut self.covariance, &other.covariance);
        self.log_likelihood = other.log_likelihood;
    }

    pub const fn clear(&mut self) {
        (self.time, self.has_started, self.log_likelihood) = (0, false, Compensated::ZERO);
        (self.origin, self.mean, self.covariance) =
            (Origin::UNKNOWN, CompensatedSums::ZERO, Triangle::ZERO);
    }

    /// The belief about loadingsᵀs at a later time, in O(S²). Overwrites the `loadings`.
    pub fn forecast(
        &self,
        terms: &impl Term<Scalar = T>,
        elapsed: Option<u64>,
        loadings: &mut [T],
    ) -> Moments<T> {
        let (mut first, mut added) = (0, T::ZERO);
        terms.steps(elapsed, &mut |step| {
            added += step.trace_back(span_mut(loadings, first, first + step.len()));
            first += step.len();
        });
        let variance = ColumnFactor(&*self.covariance).variance(loadings) + added;
        Moments { mean: accurate_dot(T::ZERO, &self.mean, loadings), variance }
    }

    /// Moves on to a later time: m ← Am and P ← APAᵀ + Q. Each state that changes costs O(S²).
    pub fn advance(&mut self, terms: &impl Term<Scalar = T>, elapsed: Option<u64>, time: u64) {
        if !self.has_started {
            self.origin.start_at(time);
        }
        (self.time, self.has_started) = (time, true);
        if elapsed == Some(0) {
            return;
        }
        let mut first = 0;
        terms.steps(elapsed, &mut |step| {
            if !step.is_still() {
                step.apply(span_mut(&mut self.mean, first, first + step.len()), T::ZERO);
                move_covariance(&mut self.covariance, step, first, &mut { Vector::<T, L>::ZERO });
            }
            first += step.len();
        });
    }

    /// Conditions on loadingsᵀs = target ± √noise, in O(S²). An error leaves the filter spoilt.
    pub fn update(&mut self, loadings: &[T], target: T, noise: T) -> Result<()> {
        let least_variance = if noise > T::ZERO { noise } else { self.check_exact(loadings)? };
        ensure(leaves_room(target, least_variance), Error::Overflow)?;

        let residual = -accurate_dot(-target, &self.mean, loadings);
        let mut cross = Vector::<T, L>::ZERO;
        let variance = ColumnFactor(&mut *self.covariance).condition(loadings, noise, &mut cross);
        for (mean, &cross) in self.mean.iter_mut().zip(&*cross) {
            mean.add(cross / variance * residual);
        }
        self.log_likelihood.add(log_normal_density(residual, variance));
        self.check_range()
    }

    /// Refuses an exact reading of what is known already, and returns the variance that rounding leaves it.
    fn check_exact(&self, loadings: &[T]) -> Result<T> {
        let factor = ColumnFactor(&*self.covariance);
        let rounding = T::EPSILON * real(KNOWN_ROUNDINGS);
        let known = factor.weighted_trace(loadings.iter().copied()) * rounding * rounding;
        ensure(stays_finite(known), Error::Overflow)?;
        ensure(factor.variance(loadings) > known, Error::PrecisionLost).map(|()| known)
    }

    /// Whether every number is finite, and leaves room for the steps to come.
    pub fn check_range(&self) -> Result<()> {
        let means: T = self.mean.iter().map(|mean| mean.sum.abs()).sum();
        let size = (means
            + ColumnFactor(&*self.covariance).weighted_trace(core::iter::repeat(T::ONE)))
            * real(STATE_MARGIN);
        ensure(stays_finite(size + self.log_likelihood.sum), Error::Overflow)
    }

    /// Makes each independent part of the belief less sure, up to its variance at the start.
    pub fn discount(&mut self, terms: &impl Term<Scalar = T>, share: T) {
        let mut columns = rows_mut(&mut self.covariance);
        terms.steps(None, &mut |start| {
            for (&(_, prior), (_, variance)) in
                start.noise.iter().take(start.len()).zip(&mut columns)
            {
                *variance =
                    Compensated::of((variance.sum / share).at_most(prior).at_least(variance.sum));
            }
        });
    }
}

/// Steps the chain whose states begin at `first`. The earlier chains must have had their turn.
#[inline(never)]
fn move_covariance<T: Real>(
    covariance: &mut [Compensated<T>],
    step: &ChainTransition<T>,
    first: usize,
    scratch: &mut [T],
) {
    let end = first + step.len();
    for (above, _) in rows_mut(covariance).skip(end) {
        step.apply(span_mut(above, first, end), T::ZERO);
    }
    let mut factor = ColumnFactor(covariance);
    for (j, (noise_column, noise)) in (first..end).zip(&step.noise) {
        let Some((above, variance)) = factor.column_mut(j) else { return };
        // The chain's own rows end in U's diagonal 1, which the step turns into its fade.
        step.apply(span_mut(above, first, j), T::ONE);
        let left_over = front_mut(scratch, j);
        let weight = merge_noise(step, (above, variance), (noise_column, *noise), first, left_over);
        factor.add_outer(weight, left_over);
    }
}

/// Merges a column c that ends in the fade a, and has the variance d, with a column g of noise that ends in
/// 1 and has the variance q. They give one column that ends in 1, and weight · v vᵀ for the earlier states.
/// Writes v into `left_over`, and returns its weight. Nothing is divided by a, which may be zero.
///
/// With d′ = a²d + q, the column is (a d c + q g)/d′, v is c − a g, and the weight is d q/d′.
fn merge_noise<T: Real>(
    step: &ChainTransition<T>,
    (column, variance): Column<'_, T>,
    (noise_column, noise): (&[T], T),
    first: usize,
    left_over: &mut [T],
) -> T {
    let old = variance.sum;
    let growth = step.faded * (step.faded + real(2.0)) * old + noise;
    if step.is_short() {
        variance.add(growth);
    } else {
        *variance = Compensated::of(step.fade * old * step.fade + noise);
    }
    // If nothing is left of the state, all of its column passes to the earlier ones.
    let new = variance.sum;
    let (keep, share) =
        if new == T::ZERO { (T::ZERO, T::ONE) } else { (step.fade * old / new, noise / new) };
    let is_small = step.is_short() && keep > real(0.5);
    // keep − 1, without the cancellation.
    let change = (step.faded * old - growth) / new;
    for (i, (entry, left_over)) in column.iter_mut().zip(left_over).enumerate() {
        let driven = i.checked_sub(first).and_then(|i| noise_column.get(i)).map_or(T::ZERO, |&g| g);
        *left_over = entry.sum - step.fade * driven;
        if is_small {
            entry.add(change * entry.sum + share * driven);
        } else {
            *entry = Compensated::of(keep * entry.sum + share * driven);
        }
    }
    old * share
}
