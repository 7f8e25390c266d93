//! Everything that reads the kernel view without changing it.

use super::history::noise_in;
use super::{Buffers, ExactGp, WhenFull};
#[cfg(doc)]
use crate::error::Error;
use crate::error::Result;
use crate::input::StoredInput;
use crate::kernel::{Kernel, Process};
use crate::model::accuracy::accuracy_of;
use crate::model::{Accuracy, Noise, Prediction};
use crate::scalar::Real;
use core::borrow::BorrowMut;

impl<T: Real, P, const N: usize, W: WhenFull, S, const R: usize> ExactGp<P, N, W, S, R>
where
    P: Process<Scalar = T>,
    S: BorrowMut<Buffers<P, N, R>>,
{
    /// Returns the model's noise, after any window's floor, at an input with this `prior` variance.
    #[inline(always)]
    pub(super) fn noise_beside(&self, prior: T) -> Noise<T> {
        Noise::variance(noise_in::<T, W>(self.noise.to_variance(), prior))
    }

    /// The noise with which a reading at the newest input would count.
    pub(crate) fn noise_at_newest_input(&self) -> Noise<T> {
        let newest = self.buffers().history.inputs().last().copied().unwrap_or(P::Input::ORIGIN);
        self.noise_beside(self.process.kernel().variance_at(&newest))
    }
}

impl<T: Real, P, const N: usize, W: WhenFull, S> ExactGp<P, N, W, S>
where
    P: Process<Scalar = T>,
    S: BorrowMut<Buffers<P, N>>,
{
    /// Predicts each reading, oldest first, from all the other readings. Each prediction costs O(N²).
    ///
    /// With p = [(K + σ²I)⁻¹]ᵢᵢ, the mean is yᵢ − αᵢ/p and the observed variance is 1/p.
    pub fn leave_one_out(&self) -> impl ExactSizeIterator<Item = Prediction<T>> {
        let Buffers { history, solution } = self.buffers();
        let readings = history.inputs().iter().zip(history.targets()).zip(&*solution.weights);
        readings.enumerate().map(|(index, ((x, target), &[weight]))| {
            let observed_variance = T::ONE / solution.factor.inverse_diagonal(index);
            let noise_variance = target
                .noise_in::<W>(self.noise.to_variance(), self.process.kernel().variance_at(x));
            Prediction {
                mean: target.y[0] - weight * observed_variance,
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
        accuracy_of(self.leave_one_out().map(Ok).zip(self.readings_with_noise().map(|(_, y, _)| y)))
    }
}
