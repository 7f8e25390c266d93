//! How far hyperparameters are from where the scalar loses its accuracy.
//!
//! The measure is the ratio of a variance that must be resolved to the prior variance that it is computed from. For
//! future readings, the variance to resolve is the noise. For a reading that the model holds, it is that reading's
//! variance given all the others, 1/[(K + σ²I)⁻¹]ᵢᵢ.

use super::{Buffers, ExactGp, Solution, WhenFull};
use crate::kernel::{Hyperparameters, Kernel, Process};
use crate::linalg::front_mut;
use crate::model::Trial;
use crate::scalar::{Real, least_accurate_noise};
use core::borrow::BorrowMut;

/// The variance that is hardest to resolve.
#[derive(Clone, Copy)]
pub(crate) struct Resolution<T> {
    /// The logarithm of the variance's ratio to the least variance that is accurate.
    pub headroom: T,
    /// The index of the reading whose prior variance is the yardstick.
    reading: usize,
    /// Whether the variance is the model's noise, and not the reading's variance given the others.
    is_noise: bool,
}

impl<T: Real, P, const N: usize, W: WhenFull, S> ExactGp<P, N, W, S>
where
    P: Process<Scalar = T, Kernel: Hyperparameters>,
    S: BorrowMut<Buffers<P, N>>,
{
    /// The least noise variance that is accurate under this kernel, at every reading.
    pub(crate) fn least_noise(&self, kernel: &P::Kernel) -> T {
        let priors = self.buffers().history.inputs().iter().map(|x| kernel.variance_at(x));
        least_accurate_noise(priors.fold(T::ZERO, T::at_least))
    }

    /// Finds the variance that is hardest to resolve among those of the readings and, if `with_noise`, the noise. Costs
    /// O(N²) for each reading, except that `with_noise` spares those that have the model's noise.
    pub(crate) fn resolution(
        &self,
        trial: &Trial<P::Kernel, T>,
        solution: &Solution<T, N>,
        with_noise: bool,
    ) -> Resolution<T> {
        let noise = if with_noise { trial.noise.to_variance() } else { T::INFINITY };
        let (mut least, mut reading, mut is_noise) = (T::INFINITY, 0, false);
        let history = &self.buffers().history;
        let readings = history.inputs().iter().zip(history.targets());
        for (index, (x, target)) in readings.enumerate() {
            // A reading's variance is at least its noise.
            let is_covered = with_noise && target.own_noise().is_none();
            let variance = if is_covered {
                noise
            } else {
                noise.at_most(T::ONE / solution.factor.inverse_diagonal(index))
            };
            let ratio = variance / least_accurate_noise(trial.kernel.variance_at(x));
            if ratio < least {
                (least, reading, is_noise) = (ratio, index, variance == noise);
            }
        }
        Resolution { headroom: least.ln(), reading, is_noise }
    }

    /// Adds weight · ∂headroom/∂ ln θ. Costs O(N²).
    pub(crate) fn add_headroom_gradient(
        &self,
        trial: &Trial<P::Kernel, T>,
        solution: &Solution<T, N>,
        Resolution { reading, is_noise, .. }: Resolution<T>,
        weight: T,
        gradient: &mut [T],
    ) {
        let (history, kernel) = (&self.buffers().history, &trial.kernel);
        let for_kernel = gradient.len().saturating_sub(1);
        let Some(x) = history.inputs().get(reading) else { return };
        kernel.add_gradient(x, x, -weight / kernel.variance_at(x), front_mut(gradient, for_kernel));
        if is_noise {
            gradient.last_mut().into_iter().for_each(|by_noise| *by_noise += weight);
            return;
        }
        // With c as the reading's column of the inverse, ∂ ln(1/cᵢ) = cᵀ ∂(K + σ²I) c / cᵢ.
        let column = solution.factor.inverse_column(reading);
        let own = column.get(reading).copied().unwrap_or(T::ONE);
        let points = || history.inputs().iter().zip(&*column);
        for ((a, &first), target) in points().zip(history.targets()) {
            let weight = weight * (first / own);
            for (b, &second) in points() {
                kernel.add_gradient(a, b, weight * second, front_mut(gradient, for_kernel));
            }
            Self::add_noise_gradient(kernel, trial.noise, (a, target), weight * first, gradient);
        }
    }
}
