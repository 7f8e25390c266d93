//! The sparse model's answers to the shared verbs.

use super::{SparseBuffers, SparseGp};
use crate::error::{Error, Result, ensure};
use crate::gaussian::{Gaussian, Moments};
use crate::input::{IntoInput, all_finite, finite};
use crate::kernel::{Differentiable, Kernel, Process};
use crate::linalg::{At, front, front_mut};
use crate::model::weights::Prior;
use crate::model::{
    Joint, Model, Noise, Observation, OutputCount, Outputs, Predict, Prediction, Sealed, Slope,
    Slopes,
};
use crate::scalar::Real;
use core::borrow::BorrowMut;

impl<P: Process, const M: usize, S, const R: usize> Sealed for SparseGp<P, M, S, R> {}

impl<T: Real, P, const M: usize, S, const R: usize> Predict<R> for SparseGp<P, M, S, R>
where
    P: Process<Scalar = T>,
    S: BorrowMut<SparseBuffers<P, M, R>>,
    Outputs: OutputCount<R>,
{
    type Scalar = T;
    type Input = P::Input;

    fn predict_outputs(&self, x: &P::Input) -> Result<[Prediction<T>; R]> {
        let SparseBuffers { basis, regression } = self.buffers();
        basis.predict(&self.process, &regression.weights, self.noise, x)
    }

    fn predict_means(&self, x: impl IntoInput<P::Input>) -> [T; R] {
        let SparseBuffers { basis, regression } = self.buffers();
        basis.means(&self.process, &regression.weights, &x.into_input())
    }
}

impl<T: Real, P, const M: usize, S, const R: usize> Model<R> for SparseGp<P, M, S, R>
where
    P: Process<Scalar = T>,
    S: BorrowMut<SparseBuffers<P, M, R>>,
    Outputs: OutputCount<R>,
{
    fn learn(&mut self, reading: Observation<P::Input, T, [T; R]>) -> Result<()> {
        let (process, mut learner) = self.split();
        learner.learn(learner.prior.row(process, reading)?)
    }

    fn learn_all(
        &mut self,
        readings: impl Iterator<Item = Observation<P::Input, T, [T; R]>> + Clone,
    ) -> Result<()> {
        let (process, mut learner) = self.split();
        let basis = learner.prior;
        learner.learn_all(readings.map(|reading| basis.row(process, reading)))
    }

    fn log_marginal_likelihood(&self) -> T {
        self.buffers().regression.log_marginal_likelihood(&self.buffers().basis, self.noise)
    }

    fn noise(&self) -> Noise<T> {
        self.noise
    }

    fn prior_at(&self, x: &P::Input) -> Moments<T> {
        Moments { mean: self.process.prior_mean(x), variance: self.process.kernel().variance_at(x) }
    }

    fn clear(&mut self) {
        self.reset();
    }

    fn check_inputs(&self, mut inputs: impl Iterator<Item = P::Input>) -> Result<()> {
        ensure(self.buffers().basis.len() > 0 || inputs.next().is_none(), Error::NoInducingPoints)
    }

    fn discount(&mut self, share: T) {
        let SparseBuffers { basis, regression } = self.buffers.borrow_mut();
        regression.discount(basis, self.forgetting, share);
    }
}

impl<T: Real, P: Process<Scalar = T>, const M: usize, S> Joint for SparseGp<P, M, S>
where
    S: BorrowMut<SparseBuffers<P, M>>,
{
    fn prior_joint<const K: usize>(
        &self,
        points: &[impl IntoInput<P::Input>; K],
    ) -> Result<Gaussian<T, K>> {
        self.buffers().basis.expansion(&self.process).prior_joint(points)
    }

    fn predict_joint<const K: usize>(
        &self,
        points: &[impl IntoInput<P::Input>; K],
    ) -> Result<Gaussian<T, K>> {
        let SparseBuffers { basis, regression } = self.buffers();
        let (points, weights) = (all_finite(points)?, &regression.weights);
        let features = points.map(|x| basis.features(&self.process, &x).0);
        let mut projected = features;
        let mean = core::array::from_fn(|i| {
            let latent = weights.project(front_mut(&mut projected[i], basis.len()));
            self.process.prior_mean(points.at(i)) + latent.mean
        });
        Gaussian::derived(mean, |i, j| {
            let explained = basis.factor.pivot_dot(features.at(i), features.at(j));
            let learnt = weights.covariance(front(projected.at(i), basis.len()), projected.at(j));
            self.process.kernel().eval(points.at(i), points.at(j)) - explained + learnt
        })
    }
}

impl<T: Real, P, const M: usize, S> Slope for SparseGp<P, M, S>
where
    P: Process<Scalar = T, Kernel: Differentiable>,
    S: BorrowMut<SparseBuffers<P, M>>,
{
    fn slopes(&self, x: impl IntoInput<P::Input>) -> Result<Slopes<P::Input>> {
        let SparseBuffers { basis, regression } = self.buffers();
        basis.slopes(&self.process, &regression.weights, &finite(x)?)
    }
}
