//! A dynamic model on a device, where readings may be wrong and the clock may jump.
//!
//! The tool's replay and a tracker in exported C follow the same rules: see fit/src/model/tracking/guard.rs and
//! fit/src/export/c/templates/tracker_verbs.c.in.

mod clock;
mod widening;

pub(crate) use widening::Widening;

use super::dynamic::DynamicGp;
use super::robust::Verdict;
use super::{Model, Noise, Observation, Predict, Prediction, Sealed};
use crate::error::{Error, Result, ensure};
use crate::gaussian::Moments;
use crate::input::{IntoInput, StoredInput};
use crate::scalar::{Real, real};
use crate::term::{Term, TermInput};
use clock::{Passage, passage};

/// A reading beyond this many deviations is held back. Real noise reaches four or five.
const SUSPECT: f64 = 6.0;
/// This many held-back readings in a row are a step, if their errors agree. Two errors agree if they differ by no more
/// than an ordinary error, or by no more than twice `AGREEING_SHARE` of their mean.
const READINGS_OF_A_STEP: u8 = 3;
const AGREEING_SHARE: f64 = 0.125;
/// After this many suspect readings in a row, agreeing or not, the model is taken to have failed and starts afresh.
const READINGS_OF_A_FAILURE: u8 = 10;
/// A step adds this many times a forecast's variance to the level, so that the step's reading alone sets the level.
const FREE_LEVEL: f64 = 100.0;
/// Two times within this many usual gaps of each other are taken to come from a clock that has not jumped.
const NEAR_GAPS: u32 = 5;

/// What a [`Tracker`] knows of its sensor, beside the model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TrackerSettings<T> {
    /// The names of the time, the inputs and the target. A saved record loads only if these names are the same.
    pub columns: &'static [&'static str],
    /// The usual number of ticks from one reading to the next.
    pub usual_gap: u32,
    /// The furthest that the level can jump within a few usual gaps. Over a longer time, the limit grows with the
    /// square root of that time.
    pub largest_step: T,
    /// The standard deviation by which the level may move while the device is off.
    pub drift_while_off: T,
}

/// The model that `picogp export` gives for a fit with `--time`: a [`DynamicGp`] that is safe to leave alone.
///
/// - A reading far from the forecast is held back. Three in a row that agree are a step, which it follows.
/// - Its band widens while the errors are larger than the model expects, as when the sensor has grown noisier.
/// - An absurd reading is refused, as [`Error::SlippedDecimalPoint`] or [`Error::AbsurdReading`].
/// - Only the low 32 bits of a time count, so the clock may wrap. If it starts again or is set back, the tracker keeps
///   what it has learnt, but doubts its level and the phase of any cycle until new readings confirm them.
/// - Its record loads under any later fit of the same columns, which then starts from the last reading.
///
/// ```
/// use picogp::{Tracker, TrackerSettings, prelude::*};
///
/// let zero = DynamicGp::new(term::RandomWalk::new(0.01_f32, 1000), Noise::std_dev(0.1));
/// let settings = TrackerSettings { columns: &["millis", "grams"], usual_gap: 1000, largest_step: 50.0, drift_while_off: 1.0 };
/// let mut tracker = Tracker::new(zero, settings);
/// tracker.observe(4_294_967_000, 0.5)?;
/// assert_eq!(tracker.observe(704, 9.0)?, Verdict::Outlier); // a second later
/// assert!((tracker.predict_mean(704) - 0.5).abs() < 0.01);
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tracker<P: Term> {
    /// The filter, which runs on a clock of its own that has 64 bits and never goes back.
    pub(crate) model: DynamicGp<P>,
    pub(crate) settings: TrackerSettings<P::Scalar>,
    /// The input of the last reading that was learnt, with the device's own time.
    pub(crate) last: P::Input,
    pub(crate) suspects: Suspects<P::Scalar>,
    pub(crate) widening: Widening,
}

/// The readings that have been held back since the last ordinary one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Suspects<T> {
    count: u8,
    /// How many of the latest errors agree with each other. `error` is the last of them.
    agreeing: u8,
    error: T,
}

impl<T: Real> Suspects<T> {
    pub const NONE: Self = Self { count: 0, agreeing: 0, error: T::ZERO };

    /// Returns the suspects with one more `error` added. Errors up to `limit` are ordinary.
    fn with(self, error: T, limit: T) -> Self {
        let agrees = (error - self.error).abs()
            <= limit.at_least((error + self.error).abs() * real(AGREEING_SHARE));
        let agreeing = if agrees { self.agreeing.saturating_add(1) } else { 1 };
        Self { count: self.count.saturating_add(1), agreeing, error }
    }
}

impl<T: Real, P: Term<Scalar = T>> Tracker<P> {
    /// Wraps a `model` that has no readings.
    pub const fn new(model: DynamicGp<P>, settings: TrackerSettings<T>) -> Self {
        Self {
            model,
            settings,
            last: P::Input::ORIGIN,
            suspects: Suspects::NONE,
            widening: Widening::NONE,
        }
    }

    /// Learns a reading as [`Model::observe`] does, and returns a verdict on it. A reading that is held back is no
    /// error, and is not saved.
    ///
    /// # Errors
    /// [`Error::SlippedDecimalPoint`], [`Error::AbsurdReading`], and those of [`Model::observe`].
    pub fn observe(&mut self, x: impl IntoInput<P::Input>, y: T) -> Result<Verdict> {
        self.judge_and_learn(Observation::of(&(x, y)))
    }

    /// The model inside. Its clock counts the ticks since its first reading.
    pub fn model(&self) -> &DynamicGp<P> {
        &self.model
    }

    /// Returns the input with its time on the model's clock, and the time that has passed since the last reading.
    fn on_its_clock(&self, x: P::Input) -> (P::Input, Passage) {
        let Some(then) = self.model.last_time() else {
            return (x.at_time(0), Passage { ticks: 0, is_guessed: false });
        };
        let passage = passage(self.last.point().time as u32, x.point().time as u32, self.near());
        (x.at_time(then.saturating_add(passage.ticks.into())), passage)
    }

    fn near(&self) -> u32 {
        self.settings.usual_gap.saturating_mul(NEAR_GAPS).max(1)
    }

    fn doubt_of(&self, passage: Passage) -> Option<T> {
        passage.is_guessed.then_some(self.settings.drift_while_off * self.settings.drift_while_off)
    }

    fn forecast(&self, x: P::Input) -> Result<Prediction<T>> {
        let (x, passage) = self.on_its_clock(x);
        let mut prediction = self.model.try_predict(x)?;
        prediction.variance +=
            self.doubt_of(passage).map_or(T::ZERO, |level| self.model.doubt_of_the_time(&x, level));
        // A reading that has grown large is rounded by more than its noise.
        let rounding = prediction.mean * T::EPSILON * real(0.5);
        prediction.noise_variance += rounding * rounding;
        Ok(prediction)
    }

    fn judge_and_learn(&mut self, reading: Observation<P::Input, T>) -> Result<Verdict> {
        let Observation { x, y, noise } = reading.checked()?;
        let Prediction { mean, variance, noise_variance } = self.forecast(x)?;
        let noise = noise.unwrap_or(noise_variance);
        let (reading, error, variance) =
            (Observation { noise: Some(noise), ..reading }, y - mean, variance + noise);
        let limit = (variance * self.widening.factor()).sqrt() * real(SUSPECT);
        if error.abs() <= limit {
            self.teach(reading, None)?;
            self.suspects = Suspects::NONE;
            self.widening.learn(error / variance * error);
            return Ok(Verdict::Normal);
        }
        if self.model.last_time().is_some() {
            // Look for a slipped decimal point, but not near zero, where a tenth of any reading would fit.
            let was_meant = |factor: f64| {
                (y * real(factor) - mean).abs() <= limit && mean.abs() > limit + limit
            };
            ensure(!was_meant(10.0) && !was_meant(0.1), Error::SlippedDecimalPoint)?;
            let gaps = T::from_ticks(self.on_its_clock(x).1.ticks.into())
                / T::from_ticks(self.near().into());
            ensure(
                error.abs() <= limit + self.settings.largest_step * gaps.at_least(T::ONE).sqrt(),
                Error::AbsurdReading,
            )?;
        }

        let suspects = self.suspects.with(error, limit);
        if suspects.count >= READINGS_OF_A_FAILURE {
            self.start_from(reading)?;
        } else if suspects.agreeing >= READINGS_OF_A_STEP {
            self.teach(
                reading,
                Some(Moments { mean: error, variance: variance * real(FREE_LEVEL) }),
            )?;
            self.suspects = Suspects { count: suspects.count, ..Suspects::NONE };
        } else {
            self.suspects = suspects;
            return Ok(Verdict::Outlier);
        }
        Ok(Verdict::Step)
    }

    /// Forgets all that was learnt, and takes the level from this reading.
    pub(crate) fn start_from(&mut self, reading: Observation<P::Input, T>) -> Result<()> {
        let Moments { mean, variance } = self.model.prior_at(&reading.x.at_time(0));
        let step = Moments { mean: reading.y - mean, variance: variance * real(FREE_LEVEL) };
        self.model.learn_after(
            Observation { x: reading.x.at_time(0), ..reading },
            true,
            None,
            Some(step),
        )?;
        (self.last, self.suspects, self.widening) = (reading.x, Suspects::NONE, Widening::NONE);
        Ok(())
    }

    fn teach(&mut self, reading: Observation<P::Input, T>, step: Option<Moments<T>>) -> Result<()> {
        let (x, passage) = self.on_its_clock(reading.x);
        // A reading that is a little out of order must not set the clock back.
        let stays =
            self.model.last_time().is_some() && passage == Passage { ticks: 0, is_guessed: false };
        self.model.learn_after(
            Observation { x, ..reading },
            false,
            self.doubt_of(passage),
            step,
        )?;
        self.last = if stays { reading.x.at_time(self.last.point().time) } else { reading.x };
        Ok(())
    }
}

impl<P: Term> Sealed for Tracker<P> {}

impl<T: Real, P: Term<Scalar = T>> Predict for Tracker<P> {
    type Scalar = T;
    type Input = P::Input;

    fn predict_outputs(&self, x: &P::Input) -> Result<[Prediction<T>; 1]> {
        let (mut prediction, Suspects { agreeing, error, .. }) =
            (self.forecast(*x)?, self.suspects);
        prediction.variance *= self.widening.factor();
        prediction.noise_variance *= self.widening.factor();
        // One held-back reading is most likely an outlier, but two that agree are most likely a step.
        if agreeing > 1 {
            prediction.variance += error * error;
        }
        Ok([prediction])
    }

    fn predict_means(&self, x: impl IntoInput<P::Input>) -> [T; 1] {
        self.model.predict_means(self.on_its_clock(x.into_input()).0)
    }
}

impl<T: Real, P: Term<Scalar = T>> Model for Tracker<P> {
    fn learn(&mut self, reading: Observation<P::Input, T, [T; 1]>) -> Result<()> {
        self.judge_and_learn(reading.only()).map(drop)
    }

    /// Each verdict depends on the readings before it, so a batch cannot be checked beforehand.
    fn learn_all(
        &mut self,
        mut readings: impl Iterator<Item = Observation<P::Input, T, [T; 1]>> + Clone,
    ) -> Result<()> {
        let before = (self.model.buffers.clone(), self.last, self.suspects, self.widening);
        readings.try_for_each(|reading| self.learn(reading)).inspect_err(|_| {
            (self.model.buffers, self.last, self.suspects, self.widening) = before;
        })
    }

    fn log_marginal_likelihood(&self) -> T {
        self.model.log_marginal_likelihood()
    }

    fn noise(&self) -> Noise<T> {
        self.model.noise()
    }

    fn prior_at(&self, x: &P::Input) -> Moments<T> {
        self.model.prior_at(x)
    }

    fn clear(&mut self) {
        self.model.clear();
        (self.last, self.suspects, self.widening) =
            (P::Input::ORIGIN, Suspects::NONE, Widening::NONE);
    }

    fn discount(&mut self, share: T) {
        self.model.discount(share);
    }
}
