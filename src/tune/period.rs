//! Refining a cycle's period.
//!
//! The likelihood has a narrow peak for each number of cycles that a stream may hold. A climb would stay on the nearest
//! peak, so the period is found by a scan.

use crate::error::Result;
use crate::linalg::{At, span_mut};
use crate::scalar::{Real, real};

/// The scan reaches this share of the period to either side, in at most `MOST_STRIDES` strides.
const REACH: f64 = 0.1;
const MOST_STRIDES: usize = 200;
/// A stride moves the end of the stream by this share of a cycle, so that the scan steps over no peak.
const STRIDE: f64 = 0.125;
/// After the scan, the best peak is climbed with a stride that halves this many times.
const HALVINGS: usize = 8;
/// A period replaces the given one only if it raises the log likelihood by this much.
/// Chance does so once in 200 streams.
const CLEAR_GAIN: f64 = 4.0;

/// A search along one of a model's parameters.
pub(super) struct PeriodSearch<'a, T, const C: usize> {
    pub values: [T; C],
    pub index: usize,
    pub limits: [T; 2],
    /// Returns the likelihood of some values, and gives them to the model if it is above the second argument.
    pub likelihood_at: &'a mut dyn FnMut(&[T], T) -> Result<T>,
}

impl<T: Real, const C: usize> PeriodSearch<'_, T, C> {
    /// Returns the likeliest period near the present one, for a stream that lasts `span` ticks.
    pub fn scan(&mut self, span: T) -> T {
        let (start, stride) = (*self.values.at(self.index), self.stride(span));
        let strides = (real::<T>(REACH) * start / stride).to_count().min(MOST_STRIDES);
        let mut best = self.with_likelihood(start, T::INFINITY);
        for count in 1..strides + 1 {
            best = self.best_around(start, stride * T::from_count(count), best);
        }
        self.climb(best, stride).0
    }

    /// Gives the model the period at the top of the present peak, or the `given` period if that is not clearly worse.
    /// Returns the chosen period and its likelihood.
    pub fn settle(&mut self, given: T, span: T) -> Option<(T, T)> {
        let (start, stride) =
            (self.with_likelihood(*self.values.at(self.index), T::INFINITY), self.stride(span));
        let (top, given) = (self.climb(start, stride), self.with_likelihood(given, T::INFINITY));
        let (period, _) = if top.1 > given.1 + real(CLEAR_GAIN) { top } else { given };
        Some(self.with_likelihood(period, -T::INFINITY)).filter(|found| found.1.is_finite())
    }

    fn stride(&self, span: T) -> T {
        let period = *self.values.at(self.index);
        period * (real::<T>(STRIDE) * period / span).at_most(real(REACH / 4.0))
    }

    fn climb(&mut self, mut best: (T, T), mut stride: T) -> (T, T) {
        for _ in 0..HALVINGS {
            stride *= real(0.5);
            best = self.best_around(best.0, stride, best);
        }
        best
    }

    fn best_around(&mut self, middle: T, distance: T, best: (T, T)) -> (T, T) {
        let sides = [middle - distance, middle + distance]
            .map(|period| self.with_likelihood(period, T::INFINITY));
        sides.into_iter().fold(best, |best, side| if side.1 > best.1 { side } else { best })
    }

    fn with_likelihood(&mut self, period: T, to_beat: T) -> (T, T) {
        let (period, mut values) =
            (period.at_least(self.limits[0]).at_most(self.limits[1]), self.values);
        span_mut(&mut values, self.index, self.index + 1).fill(period);
        (period, (self.likelihood_at)(&values, to_beat).unwrap_or(-T::INFINITY))
    }
}
