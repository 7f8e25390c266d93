//! Learning the size of the errors, beyond what the model's own doubt accounts for.
//!
//! With z as an error in deviations and w as the noise's share of its variance, each reading multiplies
//! the noise variance by 1 + w(z² − 1)/n, where n is a fading sum of w. That is a running mean, in which a
//! reading that the model could not have predicted anyway counts for little.

use crate::scalar::{Real, real};

/// The guess counts as this many readings.
const GUESS_READINGS: f64 = 3.0;

/// The estimate is a mean over this many readings. It is then steady to 7% of the deviation.
const MEMORY: f64 = 50.0;

/// The pace of a second, quick mean of z², which notices that the estimate is far off.
const QUICK_RATE: f64 = 0.125;

/// When the quick mean leaves this range, the estimate starts again. Gaussian noise goes below the range about once in
/// 100,000 readings. Going above it takes a dozen outliers in a row, so a shorter burst does not move the estimate.
const PLAUSIBLE: [f64; 2] = [0.125, 7.25];

/// A quick mean below this value says that the estimate still holds large errors that have since stopped.
const UP_TO_DATE: f64 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NoiseEstimate<T> {
    /// The estimated noise variance. It is zero until the first reading, when it becomes the guess.
    pub variance: T,
    /// The n of the formula above: a fading count of the readings behind the estimate.
    pub readings: T,
    /// The quick mean of z².
    pub recent: T,
}

impl<T: Real> NoiseEstimate<T> {
    pub const NONE: Self = Self { variance: T::ZERO, readings: T::ZERO, recent: T::ZERO };

    pub fn starting_from(guess: T) -> Self {
        Self { variance: guess, readings: real(GUESS_READINGS), recent: T::ONE }
    }

    /// Whether about a dozen outliers have come in a row.
    pub fn is_overrun(&self) -> bool {
        self.recent > real(PLAUSIBLE[1])
    }

    pub fn is_up_to_date(&self) -> bool {
        self.recent > real(UP_TO_DATE)
    }

    /// Takes in one error's z², `clipped` at an outlier's. The noise is this `share` of the error's variance.
    #[inline(always)]
    pub fn learn(&mut self, clipped: T, is_wild: bool, share: T) {
        self.recent += (clipped - self.recent) * real(QUICK_RATE);
        if self.recent < real(PLAUSIBLE[0]) || self.is_overrun() {
            self.readings = real(GUESS_READINGS);
        }
        // A wild reading says nothing of the noise, unless the estimate itself is in doubt.
        if is_wild && !self.is_overrun() {
            return;
        }
        let remembered = self.readings * real(1.0 - 1.0 / MEMORY);
        self.readings = (remembered + share).at_least(real(GUESS_READINGS));
        self.variance += self.variance * share * (clipped - T::ONE) / self.readings;
    }
}
