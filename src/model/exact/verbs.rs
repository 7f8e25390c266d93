//! The kernel view's answers to the shared verbs.

use super::{Buffers, Eviction, ExactGp, Ranking, WhenFull};
use crate::error::{Error, Result, ensure};
use crate::gaussian::{Gaussian, Moments};
use crate::input::{IntoInput, all_finite, finite};
use crate::kernel::{Differentiable, Kernel, Process};
use crate::linalg::{At, front_mut};
use crate::model::{
    Joint, Model, Noise, Observation, OutputCount, Outputs, Predict, Prediction, Sealed, Slope,
    Slopes,
};
use crate::scalar::range::RESIDUAL_MARGIN;
use crate::scalar::{Real, least_accurate_noise, real};
use core::borrow::BorrowMut;

impl<P: Process, const N: usize, W: WhenFull, S, const R: usize> Sealed for ExactGp<P, N, W, S, R> {}

impl<T: Real, P, const N: usize, W: WhenFull, S, const R: usize> Predict<R>
    for ExactGp<P, N, W, S, R>
where
    P: Process<Scalar = T>,
    S: BorrowMut<Buffers<P, N, R>>,
    Outputs: OutputCount<R>,
{
    type Scalar = T;
    type Input = P::Input;

    #[inline]
    fn predict_outputs(&self, x: &P::Input) -> Result<[Prediction<T>; R]> {
        let solution = &self.buffers().solution;
        let noise = |prior| self.noise_beside(prior);
        self.expansion().predict(&solution.factor, &solution.weights, noise, x)
    }

    #[inline]
    fn predict_means(&self, x: impl IntoInput<P::Input>) -> [T; R] {
        self.expansion().means(&self.buffers().solution.weights, &x.into_input())
    }
}

impl<T: Real, P, const N: usize, W: WhenFull, S, const R: usize> Model<R> for ExactGp<P, N, W, S, R>
where
    P: Process<Scalar = T>,
    S: BorrowMut<Buffers<P, N, R>>,
    Outputs: OutputCount<R>,
{
    #[inline]
    fn learn(&mut self, reading: Observation<P::Input, T, [T; R]>) -> Result<()> {
        self.add_one(reading)
    }

    fn learn_all(
        &mut self,
        readings: impl Iterator<Item = Observation<P::Input, T, [T; R]>> + Clone,
    ) -> Result<()> {
        self.add_batch(readings)
    }

    fn log_marginal_likelihood(&self) -> T {
        self.buffers().solution.log_marginal_likelihood()
    }

    /// Returns the model's noise. A window raises it to the floor at the newest reading, unless it is zero, because
    /// zero still marks the readings as exact.
    fn noise(&self) -> Noise<T> {
        if self.noise.to_variance() == T::ZERO { self.noise } else { self.noise_at_newest_input() }
    }

    fn noise_of_reading_at(&self, x: &P::Input) -> Noise<T> {
        self.noise_beside(self.process.kernel().variance_at(x))
    }

    fn prior_at(&self, x: &P::Input) -> Moments<T> {
        Moments { mean: self.process.prior_mean(x), variance: self.process.kernel().variance_at(x) }
    }

    fn clear(&mut self) {
        self.reset();
    }

    fn check_inputs(&self, inputs: impl Iterator<Item = P::Input>) -> Result<()> {
        ensure(W::EVICTION != Eviction::Never || inputs.count() <= N - self.len(), Error::Full)
    }

    /// Refits with more noise on each reading, in O(N³).
    fn discount(&mut self, share: T) {
        let (hypothesis, Buffers { history, solution }, ranking) = self.split();
        for target in front_mut(&mut history.targets, history.len) {
            let noise = target.own_noise().unwrap_or(hypothesis.noise) / share;
            target.noise = noise.at_most(T::LARGEST / real(RESIDUAL_MARGIN));
        }
        solution.factor.clear();
        // More noise only raises the pivots, so this cannot fail where the first fit passed.
        let _ = solution.extend::<P, W>(&hypothesis, history, history.len());
        history.len = solution.factor.len();
        ranking.recompute(&solution.factor);
    }

    fn least_accurate_noise(&self, x: &P::Input) -> T {
        least_accurate_noise(self.process.kernel().variance_at(x))
    }
}

impl<T: Real, P, const N: usize, W: WhenFull, S> Joint for ExactGp<P, N, W, S>
where
    P: Process<Scalar = T>,
    S: BorrowMut<Buffers<P, N>>,
{
    fn prior_joint<const M: usize>(
        &self,
        points: &[impl IntoInput<P::Input>; M],
    ) -> Result<Gaussian<T, M>> {
        self.expansion().prior_joint(points)
    }

    fn predict_joint<const M: usize>(
        &self,
        points: &[impl IntoInput<P::Input>; M],
    ) -> Result<Gaussian<T, M>> {
        let (points, factor) = (all_finite(points)?, &self.buffers().solution.factor);
        let whitened = points.map(|x| self.expansion().whiten::<N>(factor, &x).0);
        Gaussian::derived(points.map(|x| self.predict_mean(x)), |i, j| {
            let explained = factor.pivot_dot(whitened.at(i), whitened.at(j));
            self.process.kernel().eval(points.at(i), points.at(j)) - explained
        })
    }
}

impl<T: Real, P, const N: usize, W: WhenFull, S> Slope for ExactGp<P, N, W, S>
where
    P: Process<Scalar = T, Kernel: Differentiable>,
    S: BorrowMut<Buffers<P, N>>,
{
    fn slopes(&self, x: impl IntoInput<P::Input>) -> Result<Slopes<P::Input>> {
        let solution = &self.buffers().solution;
        self.expansion().exact_slopes(
            &solution.factor,
            solution.weights.as_flattened(),
            &finite(x)?,
        )
    }
}
