//! The Kalman filter's two steps, on a factor of the states' covariance.
//!
//! Each chain of states keeps its own time, and moves on only when a reading depends on it. That is exact, since chains
//! move independently. A reading therefore moves only four of a spline's drifting weights.

use super::Origin;
use crate::error::{Error, Result, ensure};
use crate::gaussian::Moments;
use crate::linalg::{
    ColumnFactor, CompensatedSums, Conditioned, Length, Times, Vector, copy_in_blocks, each_state,
    packed_len, span, span_mut, unroll,
};
use crate::model::weights::KNOWN_ROUNDINGS;
use crate::scalar::range::{STATE_MARGIN, leaves_room};
use crate::scalar::{Compensated, Real, log_normal_density, real, stays_finite};
use crate::term::{Chains, Term, Transition};

/// The belief about the states. All zeros is the belief before the first reading.
pub(crate) struct Filter<T: Real, L: Length> {
    /// The time of the last reading, if the filter `has_started`.
    pub time: u64,
    pub has_started: bool,
    pub origin: Origin,
    pub log_likelihood: Compensated<T>,
    /// The time that each moving chain has reached, on the clock of the first reading. It is stored at the index of the
    /// chain's first state.
    pub times: Times<T, L>,
    pub mean: CompensatedSums<T, L>,
    pub covariance: ColumnFactor<T, L>,
}

impl<T: Real, L: Length> Filter<T, L> {
    pub const EMPTY: Self = Self {
        time: 0,
        has_started: false,
        origin: Origin::UNKNOWN,
        log_likelihood: Compensated::ZERO,
        times: Times::ZERO,
        mean: CompensatedSums::ZERO,
        covariance: ColumnFactor::ZERO,
    };

    #[inline(always)]
    pub fn last_time(&self) -> Option<u64> {
        self.has_started.then_some(self.time)
    }

    /// Copies `other` in place, so that no temporary filter lies on the stack.
    #[inline(never)]
    pub fn copy_from(&mut self, other: &Self) {
        (self.time, self.has_started, self.origin) = (other.time, other.has_started, other.origin);
        self.log_likelihood = other.log_likelihood;
        copy_in_blocks(&mut self.times, &other.times);
        copy_in_blocks(&mut self.mean, &other.mean);
        copy_in_blocks(&mut self.covariance, &other.covariance);
    }

    pub const fn clear(&mut self) {
        (self.time, self.has_started, self.log_likelihood) = (0, false, Compensated::ZERO);
        (self.origin, self.times) = (Origin::UNKNOWN, Times::ZERO);
        (self.mean, self.covariance) = (CompensatedSums::ZERO, ColumnFactor::ZERO);
    }

    /// Returns the belief about loadingsᵀs at the later time `now`, which is on the clock of the first reading. The
    /// variance costs O(S²), and is left out unless `VARIANCE` is true.
    #[inline(always)]
    pub fn forecast<const VARIANCE: bool>(
        &self,
        terms: &impl Term<Scalar = T>,
        now: u64,
        loadings: &mut Vector<T, L>,
    ) -> Moments<T> {
        if !self.has_started {
            return Moments { mean: T::ZERO, variance: prior_variance(terms, *loadings) };
        }
        let mut added = -T::ZERO;
        terms.chains(
            Chains { is_brief: !VARIANCE, ..Chains::MOVING },
            #[inline(always)]
            |first, chain| {
                let own = span_mut(loadings, first, first + chain.len());
                if depends_on(own) {
                    added += chain.trace_back::<VARIANCE>(Some(self.ticks_until(first, now)), own);
                }
            },
        );
        let variance = if VARIANCE { self.covariance.variance(loadings) + added } else { T::ZERO };
        Moments { mean: self.mean_along(loadings, None), variance }
    }

    /// Returns loadingsᵀm less any `target`. The sum includes the means' carries, and recovers what each addition
    /// rounds away by Knuth's two-sum, since a mean can be thousands of noise deviations from zero and is wanted to the
    /// last digit.
    #[cfg_attr(unroll_states, inline(always))]
    fn mean_along(&self, loadings: &Vector<T, L>, target: Option<T>) -> T {
        /// With this many states or more, most belong to a spline, and it pays to skip the loadings that are zero.
        const MANY_STATES: usize = 10;
        let start = target.map(|target| -target).or((L::LEN >= MANY_STATES).then_some(T::ZERO));
        let (mut sum, mut small) = (start, -T::ZERO);
        each_state::<T, L>(
            L::LEN,
            #[inline(always)]
            |i| {
                let (loading, Some(mean)) = (loadings.entry(i), self.mean.get(i)) else { return };
                if L::LEN >= MANY_STATES && !depends_on(&[loading]) {
                    return;
                }
                let term = mean.sum * loading;
                small += mean.carry * loading;
                sum = Some(sum.map_or(term, |before| {
                    let added = before + term - before;
                    small += (before - (before + term - added)) + (term - added);
                    before + term
                }));
            },
        );
        sum.map_or(T::ZERO, |sum| sum + small)
    }

    #[inline(always)]
    fn ticks_until(&self, state: usize, now: u64) -> u64 {
        now.wrapping_sub(self.times.get(state).copied().unwrap_or(now))
    }

    /// Takes the prior as the belief at the time of the first reading.
    #[cold]
    pub fn start(&mut self, terms: &impl Term<Scalar = T>, time: u64) {
        self.origin.start_at(time);
        (self.time, self.has_started) = (time, true);
        self.times.fill(time);
        terms.chains(Chains::ALL, |first, chain| {
            let step = chain.step(None);
            for (j, (column, variance)) in (first..first + step.len).zip(step.noise) {
                let Some((above, own)) = self.covariance.column_mut(j) else { return };
                *own = Compensated::of(variance);
                span_mut(above, first, j)
                    .iter_mut()
                    .zip(column)
                    .for_each(|(to, entry)| to.sum = entry);
            }
        });
    }

    /// Moves the chains that these `loadings` depend on to the time of the last reading: m ← Am and P ← APAᵀ + Q.
    /// Each state that changes costs O(S²).
    #[inline(never)]
    pub fn advance(&mut self, terms: &impl Term<Scalar = T>, loadings: &Vector<T, L>) {
        // The scratch vector's first contents do not matter, so a copy of the loadings will do.
        let (now, mut scratch) = (self.origin.first_clock(self.time), *loadings);
        terms.chains(
            Chains::MOVING,
            #[cfg_attr(unroll_states, inline(always))]
            |first, chain| {
                let (end, elapsed) = (first + chain.len(), self.ticks_until(first, now));
                if depends_on(span(loadings, first, end)) && elapsed != 0 {
                    span_mut(&mut self.times, first, first + 1).fill(now);
                    self.take_step(&chain.step(Some(elapsed)), first, &mut scratch);
                }
            },
        );
    }

    /// Moves every chain to the time of the last reading, which must be done before the `terms` change.
    pub fn catch_up(&mut self, terms: &impl Term<Scalar = T>) {
        if self.has_started {
            let mut all = Vector::ZERO;
            all.fill(T::ONE);
            self.advance(terms, &all);
            self.times.fill(self.origin.first_clock(self.time));
        }
    }

    /// Applies one `step` to the mean and the covariance, for the chain whose states begin at `first`.
    #[cfg_attr(unroll_states, inline(always))]
    fn take_step(&mut self, step: &Transition<T>, first: usize, left_over: &mut Vector<T, L>) {
        let end = first + step.len;
        step.apply(span_mut(&mut self.mean, first, end), None);
        for column in end..L::LEN {
            let start = packed_len(column) + first;
            if let Some(rows) = self.covariance.get_mut(start..start + step.len) {
                step.apply(rows, None);
            }
        }
        unroll!(for link in 0..(step.len) {
            let weight = self.merge_noise(step, first, link, left_over);
            if first + link > 0 {
                self.covariance.add_outer(weight, left_over, first + link);
            }
        });
    }

    /// Merges a column c that ends in the fade a, and has the variance d, with a column g of noise that ends in
    /// 1 and has the variance q. They give one column that ends in 1, and weight · v vᵀ for the earlier states.
    /// Writes v into `left_over`, and returns its weight. Nothing is divided by a, which may be zero.
    ///
    /// With d′ = a²d + q, the column is (a d c + q g)/d′, v is c − a g, and the weight is d q/d′.
    #[cfg_attr(unroll_states, inline(always))]
    fn merge_noise(
        &mut self,
        step: &Transition<T>,
        first: usize,
        link: usize,
        left_over: &mut Vector<T, L>,
    ) -> T {
        let (Some((column, variance)), Some(&(noise_column, noise))) =
            (self.covariance.column_mut(first + link), step.noise.get(link))
        else {
            return T::ZERO;
        };
        // The chain's own rows end in U's diagonal 1, which the step turns into its fade.
        step.apply(span_mut(column, first, first + link), Some(T::ONE));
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
        let driven = |i: usize| i.checked_sub(first).and_then(|i| noise_column.get(i)).copied();
        let entries = column.iter_mut().zip(&mut **left_over).enumerate();
        if step.is_short() && keep > real(0.5) {
            // This is keep − 1, computed without the cancellation.
            let change = (step.faded * old - growth) / new;
            for (i, (entry, left_over)) in entries {
                *left_over = driven(i).map_or(entry.sum, |g| entry.sum - step.fade * g);
                entry.add(driven(i).map_or(change * entry.sum, |g| change * entry.sum + share * g));
            }
        } else {
            for (i, (entry, left_over)) in entries {
                let g = driven(i).unwrap_or(T::ZERO);
                (*left_over, *entry) =
                    (entry.sum - step.fade * g, Compensated::of(keep * entry.sum + share * g));
            }
        }
        old * share
    }

    /// Conditions on loadingsᵀs = target ± √noise, in O(S²). After an error the filter is not fit for use.
    #[inline(never)]
    pub fn update(&mut self, loadings: &Vector<T, L>, target: T, noise: T) -> Result<()> {
        match noise > T::ZERO {
            true => ensure(leaves_room(target, noise), Error::Overflow)?,
            false => self.check_exact(loadings, target)?,
        }

        let residual = -self.mean_along(loadings, Some(target));
        let Conditioned { variance, covariances, trace: mut size } =
            self.covariance.condition(loadings, noise);
        each_state::<T, L>(
            L::LEN,
            #[inline(always)]
            |i| {
                let Some(mean) = self.mean.get_mut(i) else { return };
                mean.add(covariances.entry(i) / variance * residual);
                size += mean.sum.abs();
            },
        );
        self.log_likelihood.add(log_normal_density(residual, variance));
        if self.has_room(size) { Ok(()) } else { self.check_range() }
    }

    /// Refuses an exact reading of what is known already, or of what is known too finely for the scalar's range.
    #[cold]
    fn check_exact(&self, loadings: &Vector<T, L>, target: T) -> Result<()> {
        let rounding = T::EPSILON * real(KNOWN_ROUNDINGS);
        let known = self.covariance.weighted_trace(loadings.iter().copied()) * rounding * rounding;
        ensure(
            stays_finite(known) && leaves_room(target, known.at_least(T::ONE)),
            Error::Overflow,
        )?;
        ensure(
            self.covariance.variance(loadings) > known && leaves_room(target, known),
            Error::PrecisionLost,
        )
    }

    /// Checks that every number is finite, and leaves room for the steps to come.
    #[cold]
    pub fn check_range(&self) -> Result<()> {
        let means: T = self.mean.iter().map(|mean| mean.sum.abs()).sum();
        ensure(
            self.has_room(means + self.covariance.weighted_trace(core::iter::repeat(T::ONE))),
            Error::Overflow,
        )
    }

    #[inline(always)]
    fn has_room(&self, size: T) -> bool {
        stays_finite(size * real(STATE_MARGIN) + self.log_likelihood.sum)
    }

    /// Makes each independent part of the belief less sure, up to its variance at the start.
    pub fn discount(&mut self, terms: &impl Term<Scalar = T>, share: T) {
        terms.chains(Chains::ALL, |first, chain| {
            for (state, (_, prior)) in (first..first + chain.len()).zip(chain.step(None).noise) {
                let Some((_, variance)) = self.covariance.column_mut(state) else { return };
                *variance =
                    Compensated::of((variance.sum / share).at_most(prior).at_least(variance.sum));
            }
        });
    }
}

/// Whether any loading is not zero. The bits are quicker to test than the value, and it does no harm that −0 passes.
#[inline(always)]
fn depends_on<T: Real>(loadings: &[T]) -> bool {
    loadings.iter().any(|&loading| loading.to_word() != 0)
}

#[cold]
#[inline(never)]
fn prior_variance<T: Real, L: Length>(
    terms: &impl Term<Scalar = T>,
    mut loadings: Vector<T, L>,
) -> T {
    let mut variance = T::ZERO;
    terms.chains(Chains::ALL, |first, chain| {
        variance +=
            chain.trace_back::<true>(None, span_mut(&mut loadings, first, first + chain.len()));
    });
    variance
}
