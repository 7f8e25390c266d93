//! The wrapper's answers to the shared verbs.
//!
//! Predictions are always inlined, so that the scalings of a `static` become constants in the code.

use super::RawUnits;
use crate::error::{Error, Result, ensure};
use crate::gaussian::Moments;
use crate::input::{IntoInput, Sensors};
use crate::linalg::At;
use crate::model::{Model, Noise, Observation, OutputCount, Outputs, Predict, Prediction, Sealed};
use crate::scalar::{Real, nan_unless_finite};

impl<M, T, const D: usize, const R: usize> Sealed for RawUnits<M, T, D, R> {}

impl<M, T: Real, const D: usize, const R: usize> Predict<R> for RawUnits<M, T, D, R>
where
    M: Predict<R, Scalar = T, Input: Sensors<D>>,
    Outputs: OutputCount<R>,
{
    type Scalar = T;
    type Input = M::Input;

    #[inline(always)]
    fn predict_outputs(&self, x: &M::Input) -> Result<[Prediction<T>; R]> {
        let mut predictions = self.model.predict_outputs(&self.scaled_query(*x))?;
        for output in 0..R {
            let raw = self.raw_prediction(output, predictions[output]);
            let check = nan_unless_finite(raw.mean + raw.observed_variance());
            ensure(check == T::ZERO, Error::Overflow)?;
            predictions[output] = raw;
        }
        Ok(predictions)
    }

    #[inline(always)]
    fn predict_means(&self, x: impl IntoInput<M::Input>) -> [T; R] {
        self.raw_means(self.model.predict_means(self.scaled_query(x.into_input())))
    }
}

impl<M, T: Real, const D: usize, const R: usize> Model<R> for RawUnits<M, T, D, R>
where
    M: Model<R, Scalar = T, Input: Sensors<D>>,
    Outputs: OutputCount<R>,
{
    fn learn(&mut self, reading: Observation<M::Input, T, [T; R]>) -> Result<()> {
        let scaled = self.around(()).scaled_reading(reading);
        self.model.learn(scaled)
    }

    fn learn_all(
        &mut self,
        readings: impl Iterator<Item = Observation<M::Input, T, [T; R]>> + Clone,
    ) -> Result<()> {
        let units = self.around(());
        self.model.learn_all(readings.map(|reading| units.scaled_reading(reading)))
    }

    /// The model's, of the scaled readings.
    fn log_marginal_likelihood(&self) -> T {
        self.model.log_marginal_likelihood()
    }

    /// That of the first target, at its centre.
    fn noise(&self) -> Noise<T> {
        let at_center = Prediction::from_parts(T::ZERO, T::ZERO, self.model.noise().to_variance());
        Noise::variance(self.raw_prediction(0, at_center).noise_variance)
    }

    fn clear(&mut self) {
        self.model.clear();
    }

    fn check_inputs(&self, inputs: impl Iterator<Item = M::Input>) -> Result<()> {
        self.model.check_inputs(inputs.map(|x| self.scaled_input(x)))
    }

    fn pass_over(&mut self, x: &M::Input) -> Result<()> {
        let scaled = self.scaled_input(*x);
        self.model.pass_over(&scaled)
    }

    fn discount(&mut self, share: T) {
        self.model.discount(share);
    }

    fn prior_at(&self, x: &M::Input) -> Moments<T> {
        let Moments { mean, variance } = self.model.prior_at(&self.scaled_input(*x));
        let raw = self.raw_prediction(0, Prediction::from_parts(mean, variance, T::ZERO));
        Moments { mean: raw.mean, variance: raw.variance }
    }

    fn least_accurate_noise(&self, x: &M::Input) -> T {
        let least = self.model.least_accurate_noise(&self.scaled_input(*x));
        self.raw_prediction(0, Prediction::from_parts(T::ZERO, least, T::ZERO)).variance
    }
}

impl<M, T: Real, const D: usize, const R: usize> RawUnits<M, T, D, R> {
    #[inline(always)]
    fn raw_prediction(&self, output: usize, scaled: Prediction<T>) -> Prediction<T> {
        let (mean, stretch) = self.targets.at(output).raw_mean_and_stretch(&scaled);
        let factor = stretch * stretch;
        let noise_variance = self.raw_noises.at(output).unwrap_or(scaled.noise_variance * factor);
        Prediction { mean, variance: scaled.variance * factor, noise_variance }
    }

    /// The model refuses what is not valid. Its outputs share one noise, so they all get the largest.
    fn scaled_reading<X>(&self, raw: Observation<X, T, [T; R]>) -> Observation<X, T, [T; R]>
    where
        X: crate::Input<T> + Sensors<D>,
    {
        let (mut y, mut noise) = (raw.y, None::<T>);
        for output in 0..R {
            let scaling = &self.targets[output];
            if let Some(variance) = raw.noise.or(self.raw_noises[output]) {
                let is_valid = Noise::variance(variance).checked().is_ok();
                let own =
                    if is_valid { scaling.noise_to_model(y[output], variance) } else { variance };
                noise = Some(noise.map_or(own, |largest| own.at_least(largest)));
            }
            y[output] = scaling.to_model(y[output]);
        }
        Observation { x: self.scaled_input(raw.x), y, noise }
    }
}
