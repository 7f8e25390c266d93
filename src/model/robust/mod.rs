//! A wrapper for any model, for a sensor whose noise is unknown and that sometimes lies.
//!
//! `judgement` decides what to do about a reading, and `memory` records the outcome. `verbs` implements the model
//! traits, and each of the other files holds one part of the memory. `docs/models.md` gives the rules in words.

mod band;
mod curve;
mod judgement;
mod memory;
mod noise;
mod path;
mod pattern;
mod probation;
mod resolution;
mod run;
mod trust;
mod verbs;

pub(crate) use memory::Memory;
pub(crate) use path::input_at;
pub(crate) use trust::Trust;

use super::{Model, Noise, Observation, Predict};
#[cfg(doc)]
use crate::error::Error;
use crate::error::Result;
use crate::gaussian::Moments;
use crate::input::IntoInput;
use crate::scalar::Real;
use band::Coverage;
use core::ops::RangeInclusive;
use judgement::Sample;

/// An error beyond this many deviations is an outlier. Gaussian noise gives one in 370 readings.
const OUTLIER: f64 = 3.0;

/// An error beyond this many deviations is a fault, and not the tail of the noise. Its reading is not learnt at all.
const WILD: f64 = 6.0;

/// What [`Robust`] or a [`Tracker`](crate::Tracker) made of a reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Verdict {
    /// The reading was learnt in full. Noise, a ramp or a curve that is not yet known explains its error.
    Normal,
    /// Nothing explains the reading's error, so the reading counted for less or for nothing.
    Outlier,
    /// The reading and those just before it agree on a new level, which predictions follow from here on.
    Step,
}

/// Wraps any model so that it learns its noise, discounts outliers and follows steps.
///
/// The model's own noise is only a guess, which may be ten times off either way. The wrapper adds 34 scalars of memory,
/// and one prediction to the cost of a reading. It observes and predicts as its model does, and is saved with the
/// model.
///
/// ```
/// use picogp::prelude::*;
///
/// let line = features::FromFn::new(|[volts]: [f32; 1]| [1.0, volts]);
/// let model = LinearModel::new(line, WeightPrior::variance(100.0), Noise::std_dev(1.0));
/// let mut model = Robust::new(model);
/// for i in 0..200 {
///     let (volts, wobble) = ((i % 10) as f32, 0.1 * (i as f32).sin());
///     model.observe(volts, 2.0 * volts + wobble)?;
/// }
/// assert!(model.noise().to_std_dev() < 0.1);
/// assert_eq!(model.observe(3.0, 65535.0)?, Verdict::Outlier);
/// assert!(model.band(3.0)?.contains(&6.05));
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Robust<M: Model> {
    pub(crate) model: M,
    pub(crate) memory: Memory<M::Scalar>,
    coverage: Coverage<M::Scalar>,
}

impl<T: Real, M: Model<Scalar = T>> Robust<M> {
    /// Wraps a model, which may have learnt already. Its noise must not be zero.
    pub const fn new(model: M) -> Self {
        Self { model, memory: Memory::NEW, coverage: Coverage::USUAL }
    }

    /// Learns a reading as [`Model::observe`] does, and returns a verdict on it.
    ///
    /// # Errors
    /// [`Error::InvalidNoise`] if the model's noise is zero, and those of [`Model::observe`]. An outlier is no error.
    pub fn observe(&mut self, x: impl IntoInput<M::Input>, y: T) -> Result<Verdict> {
        self.judge_and_learn(Observation::of(&(x, y)))
    }

    /// Learns a reading as [`Model::observe_with_noise`] does, and returns a verdict on it. The reading's noise is
    /// taken to be off by the same factor as the model's noise.
    ///
    /// # Errors
    /// [`Error::InvalidNoise`], also for zero, and those of [`observe`](Self::observe).
    pub fn observe_with_noise(
        &mut self,
        x: impl IntoInput<M::Input>,
        y: T,
        noise: Noise<T>,
    ) -> Result<Verdict> {
        self.judge_and_learn(Observation::of(&(x, y, noise)))
    }

    /// Returns the range in which a new reading at `x` will fall 95% of the time, unless you
    /// [set another coverage](Self::set_coverage).
    ///
    /// The band is corrected by what it has covered, so in the long run it holds for noise of any shape.
    /// Readings more than six deviations off are faults, and count neither as hits nor as misses.
    ///
    /// # Errors
    /// Those of [`try_predict`](Predict::try_predict).
    pub fn band(&self, x: impl IntoInput<M::Input>) -> Result<RangeInclusive<T>> {
        let prediction = self.try_predict(x)?;
        let reach = prediction.observed_std_dev() * self.coverage.deviations * self.memory.widening;
        Ok(prediction.mean - reach..=prediction.mean + reach)
    }

    /// Sets the share of readings that the [`band`](Self::band) is to hold. This setting is not saved.
    ///
    /// # Errors
    /// [`Error::InvalidCoverage`] unless 0.5 ≤ coverage ≤ 0.9999.
    pub fn set_coverage(&mut self, coverage: T) -> Result<()> {
        self.coverage = Coverage::new(coverage)?;
        Ok(())
    }

    /// The sum of the steps so far. The wrapper adds it to what its model predicts.
    pub fn offset(&self) -> T {
        self.memory.offset
    }

    /// The model inside. It knows nothing of the [`offset`](Self::offset), and its noise is still the guess.
    pub fn model(&self) -> &M {
        &self.model
    }

    /// The model inside, to change its settings.
    pub fn model_mut(&mut self) -> &mut M {
        &mut self.model
    }

    fn guess(&self) -> T {
        self.model.noise().to_variance()
    }

    #[inline(always)]
    fn sample(&self, Observation { x, y, noise }: Observation<M::Input, T>) -> Result<Sample<T>> {
        let prediction = self.model.try_predict(x)?;
        let sample = Sample {
            y,
            noise_factor: noise.map_or(T::ONE, |own| own / self.guess()),
            position: path::position(x),
            latent: Moments { mean: prediction.mean, variance: prediction.variance },
            is_routine: false,
        };
        let is_routine = noise.is_none() && self.memory.is_routine(&sample);
        if !is_routine {
            Observation { x, y, noise }.checked()?;
        }
        Ok(Sample { is_routine, ..sample })
    }

    #[inline(always)]
    fn judge_and_learn(&mut self, reading: Observation<M::Input, T>) -> Result<Verdict> {
        let sample = self.sample(reading)?;
        match sample.is_routine && !cfg!(optimize_for_size) {
            true => self.take_in(reading.x, Sample { is_routine: true, ..sample }),
            false => self.take_in_any(reading.x, sample),
        }
    }

    /// Calls [`take_in`](Self::take_in) out of line. This one copy keeps all the rules, so it serves any reading.
    #[cold]
    #[inline(never)]
    fn take_in_any(&mut self, x: M::Input, sample: Sample<T>) -> Result<Verdict> {
        self.take_in(x, sample)
    }

    #[inline(always)]
    fn take_in(&mut self, x: M::Input, sample: Sample<T>) -> Result<Verdict> {
        let guess = self.guess();
        let judgement = self.memory.judge(&sample, guess)?;
        match judgement.counted_noise {
            Some(noise) => {
                // The estimated noise must not be so small that the model would refuse readings.
                let least = self.model.least_accurate_noise(&x);
                let noise =
                    if least > T::ZERO { noise.at_least(least.at_most(guess)) } else { noise };
                let y = sample.y - self.memory.offset;
                self.model.learn(Observation { x, y: [y], noise: Some(noise) })?;
            }
            None => self.model.pass_over(&x)?,
        }
        let prior = || self.model.prior_at(&x);
        if let Some(share) = self.memory.remember(&sample, &judgement, guess, self.coverage, prior)
        {
            self.model.discount(share);
        }
        Ok(judgement.verdict())
    }
}
