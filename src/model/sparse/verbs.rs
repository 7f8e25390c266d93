//! The sparse model's answers to the shared verbs.

use super::{Basis, SparseBuffers, SparseGp};
use crate::error::{Error, Result, ensure};
use crate::gaussian::Gaussian;
use crate::input::{IntoInput, all_finite, finite};
use crate::kernel::{ConstantMean, Differentiable, Kernel, Process};
use crate::linalg::{self, At, front, front_mut};
use crate::model::weights::{Learner, Prior, Row};
use crate::model::{Joint, Model, Noise, Observation, Predict, Prediction, Sealed, Slope, Slopes};
use crate::scalar::Real;
use core::borrow::BorrowMut;

impl<P: Process, const M: usize, S> Sealed for SparseGp<P, M, S> {}

impl<T: Real, P: Process<Scalar = T>, const M: usize, S> Predict for SparseGp<P, M, S>
where
    S: BorrowMut<SparseBuffers<P, M>>,
{
    type Scalar = T;
    type Input = P::Input;

    fn try_predict(&self, x: impl IntoInput<P::Input>) -> Result<Prediction<T>> {
        let SparseBuffers { basis, regression } = self.buffers();
        basis.predict(&self.process, &regression.weights, self.noise, &x.into_input())
    }
}

impl<T: Real, P: Process<Scalar = T>, const M: usize, S> SparseGp<P, M, S>
where
    S: BorrowMut<SparseBuffers<P, M>>,
{
    /// Borrows the process and the learner at once.
    fn split(&mut self) -> (&P, Learner<'_, T, Basis<P::Input, T, M>, M>) {
        let SparseBuffers { basis, regression } = self.buffers.borrow_mut();
        let noise = self.noise.to_variance();
        (&self.process, Learner { regression, prior: basis, noise, forgetting: self.forgetting })
    }
}

fn row<T: Real, P: Process<Scalar = T>, const M: usize>(
    process: &P,
    basis: &Basis<P::Input, T, M>,
    reading: Observation<P::Input, T>,
) -> Result<Row<T, M>> {
    let Observation { x, y, noise } = reading.checked()?;
    ensure(basis.len() > 0, Error::NoInducingPoints)?;
    let (features, unexplained) = basis.features(process, &x);
    Ok(Row { features, target: y - process.prior_mean(&x), noise, unexplained })
}

impl<T: Real, P: Process<Scalar = T>, const M: usize, S> Model for SparseGp<P, M, S>
where
    S: BorrowMut<SparseBuffers<P, M>>,
{
    fn learn(&mut self, reading: Observation<P::Input, T>) -> Result<()> {
        let (process, mut learner) = self.split();
        learner.learn(row(process, learner.prior, reading)?)
    }

    fn learn_all(
        &mut self,
        readings: impl Iterator<Item = Observation<P::Input, T>> + Clone,
    ) -> Result<()> {
        let (process, mut learner) = self.split();
        let basis = learner.prior;
        learner.learn_all(readings.map(|reading| row(process, basis, reading)))
    }

    fn log_marginal_likelihood(&self) -> T {
        self.buffers().regression.log_marginal_likelihood(&self.buffers().basis, self.noise)
    }

    fn noise(&self) -> Noise<T> {
        self.noise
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
    P: ConstantMean<Scalar = T, Kernel: Differentiable>,
    S: BorrowMut<SparseBuffers<P, M>>,
{
    /// The variance is k(x, x) − φᵀ(D⁻¹ − Σ)φ.
    fn slopes(&self, x: impl IntoInput<P::Input>) -> Result<Slopes<P::Input>> {
        let (x, SparseBuffers { basis, regression }) = (finite(x)?, self.buffers());
        let (mut explaining, _) = basis.expansion(&self.process).whiten(&basis.factor, &x);
        let mut learnt = explaining;
        regression.weights.apply_covariance(front_mut(&mut learnt, basis.len()));
        basis.factor.scale(&mut explaining);
        linalg::add_multiple(&mut explaining, -T::ONE, &learnt);
        basis.factor.backward(&mut explaining);
        let weights = basis.mean_coefficients(&regression.weights);
        basis.expansion(&self.process).slopes(&weights, &explaining, &x)
    }
}
