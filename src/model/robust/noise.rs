//! Learning the noise from the errors of predictions.
//!
//! With z as an error in deviations and w as the noise's share of its variance, each reading multiplies
//! the noise variance by 1 + w(z² − 1)/n, where n is a fading sum of w. That is a running mean, in which a
//! reading that the model could not have predicted anyway counts for little.

use super::{OUTLIER, WILD};
use crate::scalar::{Real, real};

/// The guess counts as this many readings.
const GUESS_READINGS: f64 = 3.0;

/// The estimate is a mean over this many. It is then steady to 7% of the deviation.
const MEMORY: f64 = 50.0;

/// The estimate stays above this share of the guess's variance: a thirtieth of its deviation. Readings
/// without any noise would otherwise take it to zero, and everything after them would be an outlier.
const LEAST_SHARE_OF_GUESS: f64 = 1e-3;

/// The pace of a second, quick mean of z², which notices that the estimate is far off.
const QUICK_RATE: f64 = 0.125;

/// Beyond these, that mean says to start again. Gaussian noise goes below the first about once in 100,000
/// readings. The second takes a dozen outliers in a row, so a shorter burst does not move the estimate.
const PLAUSIBLE: [f64; 2] = [0.125, 7.25];

/// If the variance rises this many times, the earlier readings were trusted too much, or the sensor has
/// changed. Either way they are discounted, by the square of the rise.
const LARGE_RISE: f64 = 16.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NoiseEstimate<T> {
    /// Zero until the first reading, when it becomes the guess.
    pub variance: T,
    /// n.
    pub readings: T,
    /// The quick mean of z².
    pub recent: T,
    /// The lowest variance since the earlier readings were last discounted.
    pub lowest: T,
}

impl<T: Real> NoiseEstimate<T> {
    pub const NONE: Self =
        Self { variance: T::ZERO, readings: T::ZERO, recent: T::ZERO, lowest: T::ZERO };

    /// The estimate, which starts as the `guess`.
    pub fn or_guess(self, guess: T) -> Self {
        if self.variance > T::ZERO {
            return self;
        }
        Self { variance: guess, readings: real(GUESS_READINGS), recent: T::ONE, lowest: guess }
    }

    /// Takes in one error's z², of whose variance the noise is this `share`.
    pub fn learn(&mut self, square: T, share: T) {
        let clipped = square.at_most(real(OUTLIER * OUTLIER));
        self.recent += (clipped - self.recent) * real(QUICK_RATE);
        if self.recent < real(PLAUSIBLE[0]) || self.recent > real(PLAUSIBLE[1]) {
            self.readings = real(GUESS_READINGS);
        }
        // A wild reading says nothing of the noise, unless the estimate itself is in doubt.
        if square > real(WILD * WILD) && self.recent <= real(PLAUSIBLE[1]) {
            return;
        }
        let remembered = self.readings * real(1.0 - 1.0 / MEMORY);
        self.readings = (remembered + share).at_least(real(GUESS_READINGS));
        self.variance += self.variance * share * (clipped - T::ONE) / self.readings;
    }

    /// Holds the estimate above a known `floor`, and above what the `guess` allows.
    pub fn keep_above(&mut self, floor: T, guess: T) {
        self.variance = self.variance.at_least(floor).at_least(guess * real(LEAST_SHARE_OF_GUESS));
        self.lowest = self.lowest.at_most(self.variance);
    }

    /// After a large rise, the share of their weight that the earlier readings keep. A rise counts only as
    /// far as it shows beside the `latent` variance.
    pub fn take_discount(&mut self, latent: T) -> Option<T> {
        let ratio = (self.lowest + latent) / (self.variance + latent);
        (ratio < real(1.0 / LARGE_RISE)).then(|| {
            self.lowest = self.variance;
            ratio * ratio
        })
    }
}
