//! Everything that reads the kernel view without changing it.

use super::history::noise_in;
use super::{Buffers, ExactGp, WhenFull};
use crate::error::{Error, Result, ensure};
use crate::gaussian::Gaussian;
use crate::input::{IntoInput, all_finite, finite};
use crate::kernel::{ConstantMean, Differentiable, Kernel, Process};
use crate::linalg::At;
use crate::model::{Accuracy, Joint, Noise, Predict, Prediction, Sealed, Slope, Slopes};
use crate::scalar::Real;
use core::borrow::BorrowMut;

impl<P: Process, const N: usize, W: WhenFull, S> Sealed for ExactGp<P, N, W, S> {}

impl<T: Real, P, const N: usize, W: WhenFull, S> ExactGp<P, N, W, S>
where
    P: Process<Scalar = T>,
    S: BorrowMut<Buffers<P, N>>,
{
    /// For each reading, oldest first, what all the others predict of it. Each costs O(N²).
    ///
    /// With p = [(K + σ²I)⁻¹]ᵢᵢ, the mean is yᵢ − αᵢ/p and the observed variance is 1/p.
    pub fn leave_one_out(&self) -> impl ExactSizeIterator<Item = Prediction<T>> {
        let Buffers { history, solution } = self.buffers();
        let readings = history.inputs().iter().zip(history.targets()).zip(&*solution.weights);
        readings.enumerate().map(|(index, ((x, target), &weight))| {
            let observed_variance = T::ONE / solution.factor.inverse_diagonal(index);
            let noise_variance =
                target.noise_in::<W>(self.noise.to_variance(), self.process.kernel().eval(x, x));
            Prediction {
                mean: target.y - weight * observed_variance,
                variance: (observed_variance - noise_variance).at_least(T::ZERO),
                noise_variance,
            }
        })
    }

    /// The error and coverage of [`leave_one_out`](Self::leave_one_out). Costs O(N³).
    ///
    /// # Errors
    /// [`Error::NotEnoughData`] if the model is empty, [`Error::Overflow`].
    pub fn leave_one_out_accuracy(&self) -> Result<Accuracy<T>> {
        ensure(!self.is_empty(), Error::NotEnoughData)?;
        let mut accuracy = Accuracy::new();
        for (prediction, (_, y)) in self.leave_one_out().zip(self.readings()) {
            accuracy.add(&prediction, y)?;
        }
        Ok(accuracy)
    }
}

impl<T: Real, P, const N: usize, W: WhenFull, S> Predict for ExactGp<P, N, W, S>
where
    P: Process<Scalar = T>,
    S: BorrowMut<Buffers<P, N>>,
{
    type Scalar = T;
    type Input = P::Input;

    #[inline]
    fn try_predict(&self, x: impl IntoInput<P::Input>) -> Result<Prediction<T>> {
        let solution = &self.buffers().solution;
        self.expansion().predict::<N>(
            &solution.factor,
            &solution.weights,
            |prior| Noise::variance(noise_in::<T, W>(self.noise.to_variance(), prior)),
            &x.into_input(),
        )
    }

    #[inline]
    fn predict_mean(&self, x: impl IntoInput<P::Input>) -> T {
        self.expansion().mean(&self.buffers().solution.weights, &x.into_input())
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
    P: ConstantMean<Scalar = T, Kernel: Differentiable>,
    S: BorrowMut<Buffers<P, N>>,
{
    fn slopes(&self, x: impl IntoInput<P::Input>) -> Result<Slopes<P::Input>> {
        let (x, solution) = (finite(x)?, &self.buffers().solution);
        let (mut explaining, _) = self.expansion().whiten::<N>(&solution.factor, &x);
        solution.factor.scale(&mut explaining);
        solution.factor.backward(&mut explaining);
        self.expansion().slopes(&solution.weights, &explaining, &x)
    }
}
