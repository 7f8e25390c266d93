//! How `Robust` implements the traits that the models share.

use super::{Memory, Robust};
use crate::error::{Error, Result};
use crate::gaussian::{Gaussian, Moments};
use crate::input::{IntoInput, entries};
use crate::model::{Joint, Model, Noise, Observation, Predict, Prediction, Sealed, Slope, Slopes};
use crate::scalar::Real;

impl<M: Model> Sealed for Robust<M> {}

impl<T: Real, M: Model<Scalar = T>> Predict for Robust<M> {
    type Scalar = T;
    type Input = M::Input;

    fn predict_outputs(&self, x: &M::Input) -> Result<[Prediction<T>; 1]> {
        let [Prediction { mean, variance, .. }] = self.model.predict_outputs(x)?;
        let Memory { offset, offset_variance, .. } = self.memory;
        let latent = Moments { mean: [mean + offset], variance: variance + offset_variance };
        Prediction::each(latent, self.noise(), T::ZERO)
    }

    fn predict_means(&self, x: impl IntoInput<M::Input>) -> [T; 1] {
        [self.model.predict_mean(x) + self.memory.offset]
    }
}

impl<T: Real, M: Model<Scalar = T>> Model for Robust<M> {
    fn learn(&mut self, reading: Observation<M::Input, T, [T; 1]>) -> Result<()> {
        self.judge_and_learn(reading.only()).map(drop)
    }

    /// Each verdict depends on the readings before it, and the model may be too large to copy. So a first
    /// pass looks for what would be refused, and the second learns.
    fn learn_all(
        &mut self,
        mut readings: impl Iterator<Item = Observation<M::Input, T, [T; 1]>> + Clone,
    ) -> Result<()> {
        readings.clone().try_for_each(|reading| {
            self.memory.judge(&self.sample(reading.only())?, self.guess()).map(drop)
        })?;
        self.check_inputs(readings.clone().map(|reading| reading.x))?;
        readings.try_for_each(|reading| self.learn(reading)).map_err(|_| Error::ReadingsChanged)
    }

    /// Returns the inner model's likelihood, which is of the readings as the wrapper passed them on.
    fn log_marginal_likelihood(&self) -> T {
        self.model.log_marginal_likelihood()
    }

    /// The noise that has been learnt.
    fn noise(&self) -> Noise<T> {
        Noise::variance(if self.memory.is_new() {
            self.guess()
        } else {
            self.memory.noise.variance
        })
    }

    fn prior_at(&self, x: &M::Input) -> Moments<T> {
        self.model.prior_at(x)
    }

    fn clear(&mut self) {
        self.model.clear();
        self.memory = Memory::NEW;
    }

    fn check_inputs(&self, inputs: impl Iterator<Item = M::Input>) -> Result<()> {
        self.model.check_inputs(inputs)
    }

    fn pass_over(&mut self, x: &M::Input) -> Result<()> {
        self.model.pass_over(x)
    }

    fn discount(&mut self, share: T) {
        self.model.discount(share);
    }
}

impl<T: Real, M: Joint<Scalar = T>> Joint for Robust<M> {
    fn prior_joint<const K: usize>(
        &self,
        points: &[impl IntoInput<M::Input>; K],
    ) -> Result<Gaussian<T, K>> {
        self.model.prior_joint(points)
    }

    fn predict_joint<const K: usize>(
        &self,
        points: &[impl IntoInput<M::Input>; K],
    ) -> Result<Gaussian<T, K>> {
        let joint = self.model.predict_joint(points)?;
        let mean = entries(joint.mean()).map(|mean| mean + self.memory.offset);
        Gaussian::derived(mean, |i, j| joint.entry(i, j) + self.memory.offset_variance)
    }
}

impl<M: Model + Slope> Slope for Robust<M> {
    fn slopes(&self, x: impl IntoInput<M::Input>) -> Result<Slopes<M::Input>> {
        self.model.slopes(x)
    }
}
