//! Widening a tracker's band when its sensor is noisier than it was in the fitted log.
//!
//! All the variances grow by one factor. That leaves the filter's gain, and so its forecasts, as they are.

use crate::scalar::{Real, real};

/// The factor follows the squared errors of about this many readings.
const MEMORY: f64 = 32.0;
/// A squared error widens the band only as far as it exceeds the factor by more than this many variances. Otherwise the
/// scatter of the errors alone would widen a band that is right.
const SLACK: f64 = 0.15;
/// One error counts for at most three deviations, so that a single wild reading hardly moves the band.
const LARGEST_SQUARE: f64 = 9.0;
/// The factor is kept in whole steps, with this many to a unit. A record then holds it exactly in 16 bits.
const STEPS: f64 = 256.0;

/// How many steps the factor is above 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Widening(pub usize);

impl Widening {
    pub const NONE: Self = Self(0);
    /// The most steps, which make the band 16 times as wide.
    pub const MOST: usize = 0xFFFE;

    /// The factor on every variance.
    pub fn factor<T: Real>(self) -> T {
        T::ONE + T::from_count(self.0) / real(STEPS)
    }

    /// Updates the factor from the `square` of an error, in units of the variance that the model itself expects.
    pub fn learn<T: Real>(&mut self, square: T) {
        let factor: T = self.factor();
        let surprise = square.at_most(factor * real(LARGEST_SQUARE)) - factor - real(SLACK);
        let steps = T::from_count(self.0) + surprise * real(STEPS / MEMORY) + real(0.5);
        self.0 = steps.at_least(T::ZERO).to_count().min(Self::MOST);
    }
}
