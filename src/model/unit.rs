//! One device's own calibration, which outlives the fit that it started from.

use super::{Model, Noise, Observation, Predict, Prediction, RawUnits, Sealed};
use crate::error::Result;
use crate::gaussian::Moments;
use crate::input::{IntoInput, Sensors, StoredInput};
use crate::scalar::Real;

/// How many readings a unit keeps. A calibration has two or three, and may be repeated a few times.
pub(crate) const KEPT_READINGS: usize = 16;

/// The model that `picogp export --learnable` gives: a live model in [raw units](RawUnits), and its newest readings.
///
/// It learns in the scaled units of one fit, and the next firmware may bring another fit, with other scales,
/// features or transforms. So [`migrate`](crate::Persist::migrate) then starts afresh, on the stack, and learns the
/// newest 16 readings again. Older ones are dropped, and so is any that the new fit refuses. Other columns give
/// [`Error::DifferentModel`](crate::Error::DifferentModel). [`clear`](Model::clear) returns it to the factory's state.
#[derive(Clone, Debug)]
pub struct Unit<M: Model, const D: usize> {
    pub(crate) model: RawUnits<M, M::Scalar, D>,
    factory: fn() -> Self,
    pub(crate) columns: &'static [&'static str],
    pub(crate) fit: u32,
    /// How many readings it has learnt.
    pub(crate) count: u32,
    /// The newest last.
    pub(crate) newest: [Observation<M::Input, M::Scalar>; KEPT_READINGS],
}

impl<T: Real, M: Model<Scalar = T>, const D: usize> Unit<M, D> {
    /// How many of its newest readings a unit keeps.
    pub const KEPT_READINGS: usize = KEPT_READINGS;

    /// A unit without readings of its own. `factory` is the function that makes this call. `columns` names the
    /// inputs in order and then the target, and `fit` is a checksum that differs from one fit to the next.
    pub const fn new(
        model: RawUnits<M, T, D>,
        factory: fn() -> Self,
        columns: &'static [&'static str],
        fit: u32,
    ) -> Self {
        let blank = Observation { x: M::Input::ORIGIN, y: T::ZERO, noise: None };
        Self { model, factory, columns, fit, count: 0, newest: [blank; KEPT_READINGS] }
    }

    /// Keeps a reading that the model has just learnt, in place of the oldest.
    fn keep(&mut self, mut reading: Observation<M::Input, T>) {
        for place in self.newest.iter_mut().rev() {
            core::mem::swap(place, &mut reading);
        }
        self.count = self.count.saturating_add(1);
    }
}

impl<M: Model, const D: usize> Sealed for Unit<M, D> {}

impl<T: Real, M: Model<Scalar = T, Input: Sensors<D>>, const D: usize> Predict for Unit<M, D> {
    type Scalar = T;
    type Input = M::Input;

    fn predict_outputs(&self, x: &M::Input) -> Result<[Prediction<T>; 1]> {
        self.model.predict_outputs(x)
    }

    fn predict_means(&self, x: impl IntoInput<M::Input>) -> [T; 1] {
        self.model.predict_means(x)
    }
}

impl<T: Real, M: Model<Scalar = T, Input: Sensors<D>>, const D: usize> Model for Unit<M, D> {
    fn learn(&mut self, reading: Observation<M::Input, T, [T; 1]>) -> Result<()> {
        self.model.learn(reading).map(|()| self.keep(reading.only()))
    }

    fn learn_all(
        &mut self,
        readings: impl Iterator<Item = Observation<M::Input, T, [T; 1]>> + Clone,
    ) -> Result<()> {
        self.model.learn_all(readings.clone())?;
        // An iterator that reads a sensor may give other values this time, and a bad one would spoil the record.
        readings.filter_map(|reading| reading.only().checked().ok()).for_each(|it| self.keep(it));
        Ok(())
    }

    fn log_marginal_likelihood(&self) -> T {
        self.model.log_marginal_likelihood()
    }

    fn noise(&self) -> Noise<T> {
        self.model.noise()
    }

    fn clear(&mut self) {
        *self = (self.factory)();
    }

    fn check_inputs(&self, inputs: impl Iterator<Item = M::Input>) -> Result<()> {
        self.model.check_inputs(inputs)
    }

    fn pass_over(&mut self, x: &M::Input) -> Result<()> {
        self.model.pass_over(x)
    }

    /// The kept readings count for less too, so that a later fit does not trust them again.
    fn discount(&mut self, share: T) {
        let usual = self.noise().to_variance();
        for reading in self.newest.iter_mut().rev().take(self.count as usize) {
            reading.noise = Some((reading.noise.unwrap_or(usual) / share).at_most(T::LARGEST));
        }
        self.model.discount(share);
    }

    fn prior_at(&self, x: &M::Input) -> Moments<T> {
        self.model.prior_at(x)
    }

    fn least_accurate_noise(&self, x: &M::Input) -> T {
        self.model.least_accurate_noise(x)
    }
}
