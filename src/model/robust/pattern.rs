//! Whether the errors are plain noise, or follow a pattern.
//!
//! Errors keep their sign if the noise is correlated, or if the model lags behind a sweep or a ramp. They
//! follow the prediction's own swings if a prior that is too small holds the curve back. Neither says how
//! noisy a reading is, and to trust the readings less would make both worse.
//!
//! Each pattern has a score, which is a sequential test on signs, so that no single reading can decide.

use crate::scalar::{Real, const_ops::constant, real};

/// What a score gains for a reading that fits its pattern, and loses for a reading that does not. A score therefore
/// holds up while more than 60% of the readings fit, and plain noise runs it down. Scores are whole numbers, so that
/// rounding never decides whether a score has reached a limit.
const GAIN: f64 = 2.0;
const LOSS: f64 = 3.0;

/// The scores start here, since a pattern must be ruled out before it is ignored. Plain noise takes about
/// 40 readings to do that.
const FIRST_SCORE: f64 = 25.0;

/// The highest score, so that a pattern is forgotten within about 60 readings of its end.
const TOP_SCORE: f64 = 30.0;

/// Plain noise keeps the scores below this more than nine tenths of the time.
const ORDINARY_SCORE: f64 = 15.0;

/// The cap on `calm`, which gains 1 for each reading with ordinary scores. Half of the cap is enough to call the errors
/// plain noise, and a sweep whose errors pass through zero does not gather so much.
const FULL_CALM: f64 = 256.0;

/// What `calm` loses for each reading whose scores are above `ORDINARY_SCORE`.
const DISTURBANCE: f64 = 4.0;

/// The pace of the running mean of the predictions.
const LEVEL_RATE: f64 = 0.125;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pattern<T> {
    /// The score of errors that keep their sign.
    pub persistence: T,
    /// The score of errors that follow the prediction's swings. Once the readings outweigh a prior they do so for good,
    /// so a score of zero is final.
    pub shrinkage: T,
    /// The running mean of the predictions.
    pub level: T,
    /// How long the scores have been ordinary.
    pub calm: T,
}

impl<T: Real> Pattern<T> {
    pub const NEW: Self = Self {
        persistence: constant(FIRST_SCORE),
        shrinkage: constant(FIRST_SCORE),
        level: T::ZERO,
        calm: T::ZERO,
    };

    pub fn is_ruled_out(&self) -> bool {
        self.persistence + self.shrinkage == T::ZERO
    }

    /// Whether the errors had long been plain noise before the last `count` readings, which may have raised the scores.
    pub fn was_absent_before(&self, count: T) -> bool {
        self.calm > T::ZERO && self.calm + count * real(DISTURBANCE) >= real(FULL_CALM / 2.0)
    }

    /// Assumes a pattern again, since the errors before a new set point or a ramp say nothing of the errors after it.
    pub fn suspect(&mut self) {
        (self.persistence, self.calm) = (real(TOP_SCORE), T::ZERO);
    }

    /// Scores whether an error `persists`, that is, keeps the sign of the last error. Returns the swing: how far the
    /// `prediction` lies from the running mean of the predictions.
    #[inline(always)]
    pub fn learn(&mut self, persists: bool, prediction: T) -> T {
        self.persistence = scored(self.persistence, persists);
        self.calm = match self.persistence + self.shrinkage <= real(ORDINARY_SCORE) {
            true => (self.calm + T::ONE).at_most(real(FULL_CALM)),
            false => (self.calm - real(DISTURBANCE)).at_least(T::ZERO),
        };
        let swing = prediction - self.level;
        self.level = self.level * real(1.0 - LEVEL_RATE) + prediction * real(LEVEL_RATE);
        swing
    }

    /// Scores whether an error `follows` the swing that `learn` returned.
    #[inline(always)]
    pub fn learn_shrinkage(&mut self, follows: impl FnOnce() -> bool) {
        if self.shrinkage > T::ZERO {
            self.shrinkage = scored(self.shrinkage, follows());
        }
    }
}

fn scored<T: Real>(score: T, fits: bool) -> T {
    match fits {
        true => (score + real(GAIN)).at_most(real(TOP_SCORE)),
        false => (score - real(LOSS)).at_least(T::ZERO),
    }
}
