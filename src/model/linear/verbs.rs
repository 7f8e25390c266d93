//! The weight view's answers to the shared verbs.

use super::{LinearModel, doubt_beyond, predict, row, slopes};
use crate::error::Result;
use crate::features::{DifferentiableMap, FeatureMap};
use crate::gaussian::{Gaussian, Moments, WeightBelief};
use crate::input::{IntoInput, all_finite, entries, finite};
use crate::linalg::At;
use crate::model::{
    Joint, Model, Noise, Observation, OutputCount, Outputs, Predict, Prediction, Sealed, Slope,
    Slopes,
};
use crate::scalar::Real;
use nalgebra::SVector;

impl<M: FeatureMap, const F: usize, const R: usize> Sealed for LinearModel<M, F, R> {}

impl<T: Real, M, const F: usize, const R: usize> Predict<R> for LinearModel<M, F, R>
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>>,
    Outputs: OutputCount<R>,
{
    type Scalar = T;
    type Input = M::Input;

    #[inline]
    fn predict_outputs(&self, x: &M::Input) -> Result<[Prediction<T>; R]> {
        predict(&self.map, &self.regression.weights, self.noise, x)
    }
}

impl<T: Real, M, const F: usize, const R: usize> Model<R> for LinearModel<M, F, R>
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>>,
    Outputs: OutputCount<R>,
{
    #[cfg_attr(unroll_states, inline(always))]
    #[cfg_attr(not(unroll_states), inline)]
    fn learn(
        &mut self,
        Observation { x, y, noise }: Observation<M::Input, T, [T; R]>,
    ) -> Result<()> {
        match noise {
            None => self.learn_plainly(x, y),
            Some(noise) => self.learn_with_noise(x, y, noise),
        }
    }

    fn learn_all(
        &mut self,
        readings: impl Iterator<Item = Observation<M::Input, T, [T; R]>> + Clone,
    ) -> Result<()> {
        let (map, mut learner) = self.split();
        learner.learn_all(readings.map(|reading| reading.check().map(|()| row(map, reading))))
    }

    fn log_marginal_likelihood(&self) -> T {
        self.regression.log_marginal_likelihood(&self.prior, self.noise)
    }

    fn noise(&self) -> Noise<T> {
        self.noise
    }

    fn prior_at(&self, x: &M::Input) -> Moments<T> {
        self.prior.0.project(&mut { *entries(&self.map.features(x)) })
    }

    fn clear(&mut self) {
        self.reset();
    }

    fn discount(&mut self, share: T) {
        self.regression.discount(&self.prior, self.forgetting, share);
    }
}

impl<T: Real, M, const F: usize> Joint for LinearModel<M, F>
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>>,
{
    fn prior_joint<const K: usize>(
        &self,
        points: &[impl IntoInput<M::Input>; K],
    ) -> Result<Gaussian<T, K>> {
        self.joint(&self.prior.0, points)
    }

    fn predict_joint<const K: usize>(
        &self,
        points: &[impl IntoInput<M::Input>; K],
    ) -> Result<Gaussian<T, K>> {
        let weights = &self.regression.weights;
        let joint = self.joint(weights, points)?;
        let doubts = points.map(|x| doubt_beyond(&self.map, weights, 0, &x.into_input()));
        Gaussian::derived(*entries(joint.mean()), |i, j| {
            joint.entry(i, j) + *doubts.at(i) * *doubts.at(j)
        })
    }
}

impl<T: Real, M, const F: usize> Slope for LinearModel<M, F>
where
    M: DifferentiableMap<Scalar = T, Output = SVector<T, F>>,
{
    fn slopes(&self, x: impl IntoInput<M::Input>) -> Result<Slopes<M::Input>> {
        slopes(&self.map, &self.regression.weights, &finite(x)?)
    }
}

impl<T: Real, M: FeatureMap<Scalar = T, Output = SVector<T, F>>, const F: usize> LinearModel<M, F> {
    fn joint<const K: usize>(
        &self,
        weights: &WeightBelief<T, F>,
        points: &[impl IntoInput<M::Input>; K],
    ) -> Result<Gaussian<T, K>> {
        weights.joint(all_finite(points)?.map(|x| *entries(&self.map.features(&x))))
    }
}
