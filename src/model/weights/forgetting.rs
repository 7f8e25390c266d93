//! Exponential forgetting that decays towards the prior, so that it cannot wind up.
//!
//! The exact rule, precision ← λ·precision + (1 − λ)·prior precision, is O(F³). Here each of the
//! prior's F statements is renewed once in a period of steps, by enough to last the period. The
//! prior then never counts for less than under the exact rule, and for at most 1/0.9 times as much.

use super::{Prior, Regression};
use crate::error::{Error, Result, ensure};
use crate::linalg::{self, front_mut, unroll};
use crate::scalar::range::RENEWAL_MARGIN;
use crate::scalar::{Real, add_compensated, real};

/// The least share of a renewed statement that is left when its next renewal comes. A higher share
/// would cost more passes.
const LEAST_SHARE_LEFT: f64 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Forgetting<T> {
    /// The factor λ by which each step multiplies the weight of all earlier readings.
    pub factor: T,
    /// The longest period over which λ leaves [`LEAST_SHARE_LEFT`] of the prior.
    longest_period: usize,
}

impl<T: Real> Forgetting<T> {
    pub const NONE: Self = Self { factor: T::ONE, longest_period: 0 };

    /// Checks the `factor`, and works out the period of renewal for a model of up to `size` weights.
    pub fn new(factor: T, size: usize) -> Result<Self> {
        ensure(factor >= real(0.5) && factor <= T::ONE, Error::InvalidForgetting)?;
        let remaining = core::iter::successors(Some(T::ONE), |&left| Some(left * factor));
        let longest_period =
            remaining.take(size).take_while(|&left| left >= real(LEAST_SHARE_LEFT)).count();
        Ok(if factor == T::ONE { Self::NONE } else { Self { factor, longest_period } })
    }

    #[inline(always)]
    pub fn is_on(&self) -> bool {
        self.longest_period != 0
    }

    /// Whether forgetting is so slow that each step renews just one of `len` statements, and changes it little.
    #[inline(always)]
    pub fn is_slow_for(&self, len: usize) -> bool {
        // One statement has a period of 1 under any factor, so that period says nothing of the speed.
        len > 1 && self.longest_period == len
    }

    fn rate(&self) -> T {
        T::ONE - self.factor
    }

    fn period(&self, len: usize) -> usize {
        self.longest_period.min(len).max(1)
    }

    /// Returns λ^−steps − 1, the excess weight that a statement needs in order to last this many steps.
    fn excess_for(&self, steps: usize) -> T {
        let growth = self.rate() / self.factor;
        (0..steps).fold(T::ZERO, |excess, _| excess + growth * (T::ONE + excess))
    }

    /// Whether a prior variance leaves room for the weak statements that renew it.
    pub fn has_room_for(&self, variance: T) -> bool {
        !self.is_on() || (variance / self.rate() * real(RENEWAL_MARGIN)).is_finite()
    }
}

impl<T: Real, const F: usize, const R: usize> Regression<T, F, R> {
    /// Gives each statement of the prior enough excess weight to last until its first renewal.
    pub fn start_forgetting(&mut self, prior: &impl Prior<T>, forgetting: Forgetting<T>) {
        self.phase = 0;
        if forgetting.is_on() {
            let waits = (0..forgetting.period(prior.len())).cycle();
            for (index, wait) in (0..prior.len()).zip(waits) {
                self.renew::<false>(prior, index, forgetting.excess_for(wait));
            }
        }
    }

    /// Multiplies the weight of every reading by `share` at once, in O(F³). `forgetting` is the model's.
    pub fn discount(&mut self, prior: &impl Prior<T>, forgetting: Forgetting<T>, share: T) {
        // No variance is above its prior's, so the prior's divided by `share` is the most that any can reach here.
        let mut priors = (0..prior.len()).map(|index| prior.statement(index, &mut []).variance);
        if priors.all(|variance| (variance / share * real(RENEWAL_MARGIN)).is_finite()) {
            self.phase = 0;
            self.forget(prior, Forgetting { factor: share, longest_period: 1 });
            self.start_forgetting(prior, forgetting);
        }
    }

    /// Ages everything by one step.
    pub(super) fn forget(&mut self, prior: &impl Prior<T>, forgetting: Forgetting<T>) {
        let period = forgetting.period(prior.len());
        let (mut index, excess) = self.fade(prior, forgetting);
        while index < prior.len() {
            self.renew::<false>(prior, index, excess);
            index += period;
        }
    }

    /// Does what [`forget`](Self::forget) does without loops, for up to four weights and a
    /// [long memory](Forgetting::is_slow_for).
    #[inline(always)]
    pub(super) fn forget_a_little(&mut self, prior: &impl Prior<T>, forgetting: Forgetting<T>) {
        let (due, excess) = self.fade(prior, Forgetting { longest_period: F, ..forgetting });
        unroll!(for index in 0..F {
            if index == due {
                self.renew::<true>(prior, index, excess);
            }
        });
    }

    /// Lowers the weight of all that was learnt. Returns the first statement to renew, and the excess that it needs.
    #[inline(always)]
    fn fade(&mut self, prior: &impl Prior<T>, forgetting: Forgetting<T>) -> (usize, T) {
        let (rate, period) = (forgetting.rate(), forgetting.period(prior.len()));
        let growth = rate / forgetting.factor;
        let rows = linalg::rows_mut(&mut self.weights.factor)
            .zip(linalg::rows_mut(&mut self.carries.factor));
        for (((_, variance), (_, carry)), excess) in
            rows.zip(front_mut(&mut self.excess, prior.len()))
        {
            add_compensated(variance, carry, *variance * growth);
            *excess -= rate * (T::ONE + *excess);
        }
        for sum in [&mut self.misfit, &mut self.count, &mut self.log_noise] {
            sum.add(-rate * sum.sum);
        }

        let next = if self.phase + 1 < period { self.phase + 1 } else { 0 };
        (core::mem::replace(&mut self.phase, next), forgetting.excess_for(period - 1))
    }

    /// Observes one statement of the prior again, so that it is counted 1 + `excess` times.
    #[inline(always)]
    fn renew<const IS_SMALL: bool>(&mut self, prior: &impl Prior<T>, index: usize, excess: T) {
        let Some(current) = self.excess.get_mut(index).filter(|current| **current < excess) else {
            return;
        };
        let missing = excess - core::mem::replace(current, excess);
        let mut row = [T::ZERO; F];
        let statement = prior.statement(index, &mut row);
        if statement.variance > T::ZERO {
            let row = front_mut(&mut row, index + 1);
            let (targets, noise) = ([statement.mean; R], statement.variance / missing);
            match IS_SMALL {
                true => _ = self.absorb::<true, true>(row, targets, noise),
                false => self.absorb_outlined(row, targets, noise),
            }
        }
    }
}
