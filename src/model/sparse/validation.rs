//! Scoring the sparse model on the readings that it has learnt.

use super::{SparseBuffers, SparseGp};
use crate::error::{Error, Result, ensure};
use crate::kernel::Process;
use crate::model::accuracy::accuracy_of;
use crate::model::reading::Observation;
use crate::model::weights::{counted_noise, without_reading};
use crate::model::{Accuracy, Model, Predict, Prediction, Reading};
use crate::scalar::{Real, real};
use core::borrow::BorrowMut;

impl<T: Real, P: Process<Scalar = T>, const M: usize, S> SparseGp<P, M, S>
where
    S: BorrowMut<SparseBuffers<P, M>>,
{
    /// Predicts each of these readings, which the model must have learnt, from all the other
    /// readings. Each prediction costs O(M²).
    ///
    /// # Errors
    /// Those of [`LinearModel::leave_one_out`](crate::LinearModel::leave_one_out).
    pub fn leave_one_out(
        &self,
        readings: impl IntoIterator<Item: Reading<P::Input, T>>,
    ) -> impl Iterator<Item = Result<Prediction<T>>> {
        readings.into_iter().map(|reading| self.without(Observation::of(&reading)))
    }

    /// The error and coverage of [`leave_one_out`](Self::leave_one_out).
    ///
    /// # Errors
    /// Those of [`LinearModel::leave_one_out_accuracy`](crate::LinearModel::leave_one_out_accuracy).
    pub fn leave_one_out_accuracy(
        &self,
        readings: impl IntoIterator<Item: Reading<P::Input, T>>,
    ) -> Result<Accuracy<T>> {
        let readings = readings.into_iter().map(|reading| Observation::of(&reading));
        accuracy_of(readings.map(|reading| (self.without(reading), reading.y)))
    }

    /// A lower bound on the log marginal likelihood that a [`Gp`](crate::Gp) would give these readings,
    /// which must be all that the model has learnt. Costs O(M²) for each.
    ///
    /// It is the variational bound of the model's posterior. Where the points are fine enough, that is
    /// Titsias's: the model's own likelihood less ½ Σ uᵢ/σᵢ², with uᵢ the
    /// [unexplained variance](Self::unexplained_variance) at a reading. Unlike the likelihood, it does
    /// not reward points that miss the data, so compare points and hyperparameters by it.
    ///
    /// # Errors
    /// [`Error::ReadingsHaveFaded`] under forgetting, [`Error::InvalidNoise`] for a reading without
    /// noise, [`Error::NonFiniteInput`], [`Error::NonFiniteTarget`], [`Error::Overflow`].
    pub fn variational_bound(
        &self,
        readings: impl IntoIterator<Item: Reading<P::Input, T>>,
    ) -> Result<T> {
        ensure(!self.forgetting.is_on(), Error::ReadingsHaveFaded)?;
        let mut penalty = T::ZERO;
        for reading in readings {
            let Observation { x, y, noise } = Observation::of(&reading).checked()?;
            let noise = noise.unwrap_or(self.noise.to_variance());
            ensure(noise > T::ZERO, Error::InvalidNoise)?;
            let unexplained = self.unexplained_variance(x)?;
            penalty += unexplained / noise;
            let counted = counted_noise(noise, unexplained);
            if counted > noise {
                // The likelihood gave this reading the raised noise, so swap that term for one with the true noise.
                let Prediction { mean, variance, .. } = self.try_predict(x)?;
                let square = (y - mean) * (y - mean) + (variance - unexplained);
                penalty += square / noise - square / counted + (noise / counted).ln();
            }
        }
        let bound = self.log_marginal_likelihood() - penalty * real(0.5);
        ensure(bound.is_finite(), Error::Overflow).map(|()| bound)
    }

    fn without(&self, reading: Observation<P::Input, T>) -> Result<Prediction<T>> {
        let Observation { x, y, noise } = reading.checked()?;
        let mut prediction = self.try_predict(x)?;
        prediction.noise_variance = noise.unwrap_or(prediction.noise_variance);
        without_reading(prediction, self.unexplained_variance(x)?, y, self.forgetting)
    }
}
