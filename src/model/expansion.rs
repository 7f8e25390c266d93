//! A function written as m(x) + Σ wᵢ k(x, xᵢ): the mathematics that the kernel view, the sparse
//! model and their frozen forms share.

use super::prediction::means_or_nan;
use super::{Noise, Prediction, Slopes};
use crate::error::{Error, Result, ensure};
use crate::gaussian::{Gaussian, Moments};
use crate::input::{IntoInput, StoredInput, add_slope_by_differences, all_finite};
use crate::kernel::{Differentiable, Kernel, Process, batch};
use crate::linalg::{At, Padded, PanelFactor, dots, front, shifted_by};
use crate::scalar::{Real, real};

/// How far below zero rounding may take a variance, in units of ε · prior variance: one unit for each
/// term of a sum over a thousand readings.
const VARIANCE_ROUNDING: f64 = 1e3;

/// A process, and the points at which its kernel is centred.
pub(crate) struct Expansion<'a, P: Process> {
    pub process: &'a P,
    pub points: &'a [P::Input],
}

impl<T: Real, P: Process<Scalar = T>> Expansion<'_, P> {
    /// Returns m(x) + Σ wᵢ k(x, xᵢ) for each output, or NaN if the input or a mean is not finite.
    #[inline]
    pub fn means<const R: usize>(&self, weights: &[[T; R]], x: &P::Input) -> [T; R] {
        let sums = batch::sums(self.process.kernel(), x, self.points, weights);
        means_or_nan(shifted_by(sums, self.process.prior_mean(x)), x.nan_unless_finite())
    }

    /// Writes k(points, x) into `cross`, and returns k(x, x).
    #[inline(never)]
    pub fn covariances(&self, x: &P::Input, cross: &mut [T]) -> T {
        let kernel = self.process.kernel();
        batch::row(kernel, x, self.points, cross);
        kernel.variance_at(x)
    }

    /// The kernel view's prediction, from the factor of K + σ²I and the weights (K + σ²I)⁻¹(y − m).
    #[inline]
    pub fn predict<const N: usize, const R: usize>(
        &self,
        factor: &PanelFactor<T, N>,
        weights: &[[T; R]],
        noise_for_prior: impl FnOnce(T) -> Noise<T>,
        x: &P::Input,
    ) -> Result<[Prediction<T>; R]> {
        let mut cross = Padded::ZERO;
        let prior = self.covariances(x, &mut cross);
        let mean = dots(weights, front(&cross, self.points.len()));
        let mean = shifted_by(mean, self.process.prior_mean(x));
        let [explained] = factor.forward(&mut cross);
        let variance = prior - explained;
        let noise = noise_for_prior(prior);
        let mut each = Prediction::each(Moments { mean, variance }, noise, x.nan_unless_finite())?;
        if variance < T::ZERO {
            let is_rounding =
                -variance <= noise.to_variance() + prior * real(VARIANCE_ROUNDING) * T::EPSILON;
            ensure(is_rounding, Error::PrecisionLost)?;
            each.iter_mut().for_each(|prediction| prediction.variance = T::ZERO);
        }
        Ok(each)
    }

    /// Returns L⁻¹k(points, x), and the variance k(x, x) − kᵀA⁻¹k that the points leave unexplained.
    /// `factor` holds A = L D Lᵀ.
    #[inline(always)]
    pub fn whiten<const N: usize>(
        &self,
        factor: &PanelFactor<T, N>,
        x: &P::Input,
    ) -> (Padded<T, N>, T) {
        let mut cross = Padded::ZERO;
        let prior = self.covariances(x, &mut cross);
        let [explained] = factor.forward(&mut cross);
        (cross, prior - explained)
    }

    pub fn prior_joint<const M: usize>(
        &self,
        points: &[impl IntoInput<P::Input>; M],
    ) -> Result<Gaussian<T, M>> {
        let points = all_finite(points)?;
        let mean = points.map(|x| self.process.prior_mean(&x));
        Gaussian::derived(mean, |i, j| self.process.kernel().eval(points.at(i), points.at(j)))
    }

    /// The slopes of the kernel view's [prediction](Self::predict).
    pub fn exact_slopes<const N: usize>(
        &self,
        factor: &PanelFactor<T, N>,
        weights: &[T],
        x: &P::Input,
    ) -> Result<Slopes<P::Input>>
    where
        P::Kernel: Differentiable,
    {
        let mut explaining = Padded::ZERO;
        self.covariances(x, &mut explaining);
        factor.solve(&mut explaining);
        self.slopes(weights, &explaining, x)
    }

    /// The slopes of a mean with these `weights`, and of a variance k(x, x) − kᵀBk where Bk is
    /// `explaining`.
    pub fn slopes(&self, weights: &[T], explaining: &[T], x: &P::Input) -> Result<Slopes<P::Input>>
    where
        P::Kernel: Differentiable,
    {
        let (kernel, mut variance) = (self.process.kernel(), P::Input::ORIGIN);
        kernel.add_slope(x, x, real(2.0), &mut variance);
        for (point, &explaining) in self.points.iter().zip(explaining) {
            kernel.add_slope(x, point, explaining * real(-2.0), &mut variance);
        }
        Slopes { mean: self.mean_slope(weights, x), variance }.checked()
    }

    /// The gradient of m(x) + Σ wᵢ k(x, xᵢ), unchecked.
    pub fn mean_slope(&self, weights: &[T], x: &P::Input) -> P::Input
    where
        P::Kernel: Differentiable,
    {
        let mut slope = P::Input::ORIGIN;
        for (point, &weight) in self.points.iter().zip(weights) {
            self.process.kernel().add_slope(x, point, weight, &mut slope);
        }
        if P::HAS_MEAN_FUNCTION {
            add_slope_by_differences(|x| [self.process.prior_mean(x)], x, &[T::ONE], &mut slope);
        }
        slope
    }
}
