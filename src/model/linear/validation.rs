//! Scoring the weight view on the readings that it has learnt.

use super::{LinearModel, doubt_beyond};
#[cfg(doc)]
use crate::error::Error;
use crate::error::Result;
use crate::features::FeatureMap;
use crate::model::accuracy::accuracy_of;
use crate::model::reading::Observation;
use crate::model::weights::without_reading;
use crate::model::{Accuracy, Predict, Prediction, Reading};
use crate::scalar::Real;
use nalgebra::SVector;

impl<T: Real, M: FeatureMap<Scalar = T, Output = SVector<T, F>>, const F: usize> LinearModel<M, F> {
    /// Predicts each of these readings from all the other readings. Each prediction costs O(F²).
    ///
    /// The model keeps no readings, so pass some or all of those that it has learnt, as they were
    /// given. The residual and the variance are the model's own divided by 1 − h, where h = φᵀA⁻¹φ/σ² is the
    /// reading's leverage.
    ///
    /// ```
    /// use picogp::prelude::*;
    ///
    /// let level = features::FromFn::new(|_: [f64; 1]| [1.0]);
    /// let mut model = LinearModel::new(level, WeightPrior::variance(1e12), Noise::std_dev(1.0));
    /// let readings = [(0.0, 9.0), (1.0, 2.0), (2.0, 4.0)];
    /// model.observe_all(readings)?;
    /// let first = model.leave_one_out(readings).next().unwrap()?;
    /// assert!((first.mean - 3.0).abs() < 1e-9); // the mean of the other two
    /// # Ok::<(), picogp::Error>(())
    /// ```
    ///
    /// # Errors
    /// An item is [`Error::NotEnoughData`] if the others say next to nothing of that reading,
    /// [`Error::ReadingsHaveFaded`] under forgetting, or an error of
    /// [`observe_with_noise`](crate::Model::observe_with_noise).
    pub fn leave_one_out(
        &self,
        readings: impl IntoIterator<Item: Reading<M::Input, T>>,
    ) -> impl Iterator<Item = Result<Prediction<T>>> {
        readings.into_iter().map(|reading| self.without(Observation::of(&reading)))
    }

    /// The error and coverage of [`leave_one_out`](Self::leave_one_out), over the readings that the
    /// others predict.
    ///
    /// # Errors
    /// [`Error::NotEnoughData`] if no reading can be predicted, and the other errors of
    /// [`leave_one_out`](Self::leave_one_out).
    pub fn leave_one_out_accuracy(
        &self,
        readings: impl IntoIterator<Item: Reading<M::Input, T>>,
    ) -> Result<Accuracy<T>> {
        let readings = readings.into_iter().map(|reading| Observation::of(&reading));
        accuracy_of(readings.map(|reading| (self.without(reading), reading.y)))
    }

    fn without(&self, reading: Observation<M::Input, T>) -> Result<Prediction<T>> {
        let Observation { x, y, noise } = reading.checked()?;
        let mut prediction = self.try_predict(x)?;
        prediction.noise_variance = noise.unwrap_or(prediction.noise_variance);
        // The doubt that splines add beyond their knots is no part of a reading's leverage.
        let doubt = doubt_beyond(&self.map, &self.regression.weights, 0, &x);
        prediction.variance -= doubt * doubt;
        let mut prediction = without_reading(prediction, T::ZERO, y, self.forgetting)?;
        prediction.variance += doubt * doubt;
        Ok(prediction)
    }
}
