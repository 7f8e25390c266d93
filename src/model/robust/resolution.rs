//! Noticing a sensor that repeats itself, because it is stuck or too coarse to show its noise.

use crate::scalar::{Real, real};

/// Rounding to whole counts adds count² / `ROUNDING` to the noise variance.
const ROUNDING: f64 = 12.0;

/// The largest factor by which the variance of rounding may exceed the guessed noise variance. A jump that would imply
/// more is not taken for one count of the sensor.
const MOST_ABOVE_GUESS: f64 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Resolution<T> {
    pub last_target: T,
    /// The smallest change from one reading to the next, or zero before any.
    pub least_change: T,
    /// The size of one count of the sensor, taken from `least_change` once a value has come twice in a row. Until then
    /// it is zero.
    pub count: T,
}

impl<T: Real> Resolution<T> {
    pub const NONE: Self = Self { last_target: T::ZERO, least_change: T::ZERO, count: T::ZERO };

    /// Takes in the reading `y`, which may be a repeat of the last.
    #[inline(always)]
    pub fn learn(&mut self, y: T, is_repeat: bool) {
        let change = (y - self.last_target).abs();
        if is_repeat {
            self.count = self.least_change;
        } else if change < self.least_change || self.least_change == T::ZERO {
            core::hint::cold_path();
            (self.least_change, self.count) =
                (change.at_most(T::LARGEST), self.count.at_most(change));
        }
        self.last_target = y;
    }

    /// The noise variance of rounding to counts. With it, a flip to the next count is never taken for a fault.
    #[inline(always)]
    pub fn noise(&self, guess: T) -> T {
        let variance = self.count * self.count / real(ROUNDING);
        if variance <= guess * real(MOST_ABOVE_GUESS) { variance } else { T::ZERO }
    }
}
