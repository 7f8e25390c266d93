//! The noise with which the model is taught.
//!
//! The errors set the band, whatever their cause. But the model's trust in a reading falls only for errors that
//! have been shown to be noise, since less trust would make any other cause worse. With a good guess the model
//! therefore learns as it would unwrapped.

use crate::scalar::{Real, real};

/// The mean squared error is taken over this many readings.
const MEMORY: f64 = 50.0;

/// The taught variance is capped at this many times the mean squared error. The true noise variance is no more than
/// that mean, and the factor allows for the mean's scatter.
const ABOVE_ERRORS: f64 = 2.0;

/// If the guess is this many times the mean squared error, the cap is that mean itself, without `ABOVE_ERRORS`.
const FAR_TOO_HIGH: f64 = 6.0;

/// The mean squared error caps the variance only after this many readings, since correlated noise can stay small for a
/// shorter time.
const FEWEST_READINGS: f64 = 32.0;

/// The estimate of the noise comes out too low if the model overstates its own doubt, as a sparse one does between
/// its points. So the variance is not lowered below this share of the mean squared error.
const BELOW_ERRORS: f64 = 0.25;

/// An estimate that is `FAR_ABOVE` times above the taught variance, or `FAR_BELOW` times below it, is taken at once.
/// The estimate of a steady noise hardly ever strays so far.
const FAR_ABOVE: f64 = 3.0;
const FAR_BELOW: f64 = 2.0;

/// A nearer estimate is approached at this pace, so that its scatter does not weigh the readings unevenly.
const PACE: f64 = 1.0 / 256.0;

/// A rise of the variance by this factor is more than a poor prior causes. After `EARLY` readings it means that the
/// sensor has changed.
const LARGE_RISE: f64 = 16.0;

/// For this many readings the prior still holds the curve back, and a rise means that the guess was too low.
const EARLY: f64 = 256.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Trust<T> {
    pub variance: T,
    /// The lowest variance since the last large rise.
    pub lowest: T,
    pub mean_square: T,
}

impl<T: Real> Trust<T> {
    pub const fn starting_from(variance: T) -> Self {
        Self { variance, lowest: variance, mean_square: variance }
    }

    /// Adds the square of an error of any cause to the mean, and caps the variance by that mean. The square is
    /// `clipped` at an outlier's, and `count` is the number of errors with this one.
    #[inline(always)]
    pub fn learn(&mut self, clipped: T, count: T, guess: T) {
        let count = count.at_most(real(MEMORY));
        self.mean_square += (clipped - self.mean_square) / count;
        if count >= real(FEWEST_READINGS) {
            let is_far_too_high = guess > self.mean_square * real(FAR_TOO_HIGH);
            let factor = if is_far_too_high { T::ONE } else { real(ABOVE_ERRORS) };
            self.variance = self.variance.at_most(self.mean_square * factor);
        }
    }

    /// Moves the variance towards an `estimate` from errors that are plain noise. `prior_has_failed` tells whether the
    /// curve lies where the prior does not expect it.
    #[inline(always)]
    pub fn follow(&mut self, estimate: T, readings: T, prior_has_failed: impl FnOnce() -> bool) {
        let aim = estimate.at_least(self.variance.at_most(self.mean_square * real(BELOW_ERRORS)));
        let is_large_rise = aim > self.lowest * real(LARGE_RISE);
        let leaps = match readings < real(EARLY) {
            true => is_large_rise && !prior_has_failed(),
            false => is_large_rise || aim > self.variance * real(FAR_ABOVE),
        };
        if leaps {
            (self.variance, self.mean_square) = (aim, self.mean_square.at_least(aim));
        } else if aim * real(FAR_BELOW) < self.variance {
            self.variance = aim;
        } else {
            self.variance += (aim - self.variance) * real(PACE);
        }
    }

    /// If the variance has just leapt up from `before`, returns the share of their weight that earlier readings keep.
    #[inline(always)]
    pub fn discount(&mut self, before: T, latent: T, readings: T, is_roaming: bool) -> Option<T> {
        let lowest = self.lowest.at_most(self.variance);
        let is_large_rise = self.variance > lowest * real(LARGE_RISE);
        self.lowest = if is_large_rise { self.variance } else { lowest };
        if !is_large_rise && self.variance <= before * real(FAR_ABOVE) {
            return None;
        }
        // With this share, earlier readings count as much as those to come, as they would without the wrapper.
        let equal = (before / self.variance).at_most(T::ONE);
        if readings < real(EARLY) {
            return Some(equal);
        }
        // A rise counts only as far as it shows beside the latent variance.
        let stale =
            if is_large_rise { (lowest + latent) / (self.variance + latent) } else { T::ONE };
        // Under a roaming input a new gain looks like noise, so the old curve must give way. Under any other input the
        // rise really is noise, and the readings at other inputs could not be replaced.
        is_roaming.then(|| (equal * stale * stale).at_least(T::EPSILON * T::EPSILON))
    }
}
