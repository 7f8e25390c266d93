//! The wrapper's answers to the shared verbs.
//!
//! Predictions are always inlined, so that the scalings of a `static` become constants in the code.

use super::RawUnits;
use crate::error::{Error, Result, ensure};
use crate::gaussian::Moments;
use crate::input::{IntoInput, Sensors, StoredInput};
use crate::linalg::At;
use crate::model::{Model, Noise, Observation, OutputCount, Outputs, Predict, Prediction, Sealed};
use crate::scalar::{Real, nan_unless_finite};

impl<M, T: 'static, const D: usize, const R: usize> Sealed for RawUnits<M, T, D, R> {}

impl<M, T: Real, const D: usize, const R: usize> Predict<R> for RawUnits<M, T, D, R>
where
    M: Predict<R, Scalar = T, Input: Sensors<D>>,
    Outputs: OutputCount<R>,
{
    type Scalar = T;
    type Input = M::Input;

    #[inline(always)]
    fn predict_outputs(&self, x: &M::Input) -> Result<[Prediction<T>; R]> {
        match self.held(*x) {
            None => self.predict_unheld(*x),
            Some(held) => self.predict_held(held, *x),
        }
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
        let mut scaled = self.around(()).scaled_reading(reading, self.model.noise());
        if self.predicts_an_angle() {
            // The inner model's target does not wrap round, so put each angle in the turn nearest to its prediction.
            let expected = self.model.predict_means(scaled.x);
            for output in 0..R {
                let scaling = &self.targets[output];
                if scaling.is_an_angle() {
                    scaled.y[output] = scaling.scaled_near(reading.y[output], expected[output]);
                }
            }
        }
        self.model.learn(scaled)
    }

    fn learn_all(
        &mut self,
        mut readings: impl Iterator<Item = Observation<M::Input, T, [T; R]>> + Clone,
    ) -> Result<()> {
        let (units, noise) = (self.around(()), self.model.noise());
        let scaled = readings.clone().map(|reading| units.scaled_reading(reading, noise));
        if !self.predicts_an_angle() {
            return self.model.learn_all(scaled);
        }
        // Each reading's turn depends on what was learnt before it.
        scaled.clone().try_for_each(|reading| reading.check())?;
        self.model.check_inputs(scaled.map(|reading| reading.x))?;
        readings.next().map_or(Ok(()), |first| self.learn(first))?;
        readings.try_for_each(|reading| self.learn(reading)).map_err(|_| Error::ReadingsChanged)
    }

    /// Returns the inner model's log likelihood, which is that of the scaled readings.
    fn log_marginal_likelihood(&self) -> T {
        self.model.log_marginal_likelihood()
    }

    /// Returns the raw noise of the first target, at the centre of its scaling.
    fn noise(&self) -> Noise<T> {
        let at_center = Prediction::from_parts(T::ZERO, T::ZERO, self.model.noise().to_variance());
        Noise::variance(self.raw_prediction(0, &[T::ZERO; D], at_center).noise_variance)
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
        let raw = self.raw_prediction(0, &[], Prediction::from_parts(mean, variance, T::ZERO));
        Moments { mean: raw.mean, variance: raw.variance }
    }

    fn least_accurate_noise(&self, x: &M::Input) -> T {
        let least = self.model.least_accurate_noise(&self.scaled_input(*x));
        self.raw_prediction(0, &[], Prediction::from_parts(T::ZERO, least, T::ZERO)).variance
    }
}

impl<M, T: Real, const D: usize, const R: usize> RawUnits<M, T, D, R>
where
    M: Predict<R, Scalar = T, Input: Sensors<D>>,
    Outputs: OutputCount<R>,
{
    #[inline(always)]
    fn predict_unheld(&self, x: M::Input) -> Result<[Prediction<T>; R]> {
        let mut scaled = self.scaled_input(x);
        let mut predictions = self.model.predict_outputs(&scaled)?;
        for output in 0..R {
            let raw = self.raw_prediction(output, scaled.sensors_mut(), predictions[output]);
            let check = nan_unless_finite(raw.mean + raw.observed_variance());
            ensure(check == T::ZERO, Error::Overflow)?;
            predictions[output] = raw;
        }
        Ok(predictions)
    }

    /// Returns the means at the clamped input `held`, with error bars that reach what the model expects at `asked`.
    #[cold]
    fn predict_held(&self, held: M::Input, asked: M::Input) -> Result<[Prediction<T>; R]> {
        let [at_limit, beyond] = [held, asked].map(|x| self.predict_unheld(x));
        let mut predictions = at_limit?;
        for output in 0..R {
            let prediction = &mut predictions[output];
            prediction.variance = beyond.map_or(T::INFINITY, |beyond| {
                let moved = beyond[output].mean - prediction.mean;
                beyond[output].variance + moved * moved
            });
        }
        Ok(predictions)
    }
}

impl<M, T: Real, const D: usize, const R: usize> RawUnits<M, T, D, R> {
    fn predicts_an_angle(&self) -> bool {
        self.targets.iter().any(|target| target.is_an_angle())
    }

    /// Converts one output's prediction to raw units. Only its noise depends on the scaled `inputs`.
    #[inline(always)]
    fn raw_prediction(&self, output: usize, inputs: &[T], scaled: Prediction<T>) -> Prediction<T> {
        let (mean, stretch) = self.targets.at(output).raw_mean_and_stretch(&scaled);
        let factor = stretch * stretch;
        let noise_variance = match self.raw_noises.at(output) {
            Some(noise) => noise.variance_at(inputs, scaled.mean),
            None => scaled.noise_variance * factor,
        };
        Prediction { mean, variance: scaled.variance * factor, noise_variance }
    }

    /// Converts a reading to scaled units, and leaves the model to refuse what is not valid. The outputs share one
    /// noise, so they all get the largest of their scaled noises. An output with no noise of its own has the `model`'s.
    fn scaled_reading<X>(
        &self,
        raw: Observation<X, T, [T; R]>,
        model: Noise<T>,
    ) -> Observation<X, T, [T; R]>
    where
        X: crate::Input<T> + Sensors<D>,
    {
        let (mut x, mut y, mut noise) = (self.scaled_input(raw.x), raw.y, None::<T>);
        for output in 0..R {
            let scaling = &self.targets[output];
            y[output] = scaling.to_model(raw.y[output]);
            let usual =
                self.raw_noises[output].map(|it| it.variance_at(x.sensors_mut(), y[output]));
            if let Some(variance) = raw.noise.or(usual) {
                let is_valid = Noise::variance(variance).checked().is_ok();
                let own = if is_valid {
                    scaling.noise_to_model(raw.y[output], variance)
                } else {
                    variance
                };
                noise = Some(noise.map_or(own, |largest| own.at_least(largest)));
            }
        }
        if raw.noise.is_none() && self.raw_noises.iter().any(Option::is_none) {
            noise = noise.map(|own| own.at_least(model.to_variance()));
        }
        Observation { x, y, noise }
    }
}
