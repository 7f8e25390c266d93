//! The dynamic model's hyperparameters: listing them, changing them, and trying others on a stream.

use super::{DynamicBuffers, DynamicGp, Settings};
use crate::error::{Error, Result, ensure};
use crate::kernel::Parameter;
use crate::model::{Observation, Trial};
use crate::scalar::Real;
use crate::term::{self, Term};
use core::borrow::BorrowMut;

impl<T: Real, P: Term<Scalar = T> + Clone, S: BorrowMut<DynamicBuffers<P>>> DynamicGp<P, S> {
    /// Lists the terms' parameters from left to right, and then `"noise_variance"`.
    pub fn parameters(&self) -> impl Iterator<Item = Parameter<T>> {
        let noise = Parameter::new("noise_variance", self.noise.to_variance());
        term::parameters(&self.terms).chain([noise])
    }

    /// Sets the parameters to these values, in the order of [`parameters`](Self::parameters). The model keeps no
    /// readings, so what it has learnt stays as it is.
    ///
    /// # Errors
    /// [`Error::WrongParameterCount`], or the cause that makes a value invalid.
    pub fn set_parameters(&mut self, values: &[T]) -> Result<()> {
        let trial = self.trial(values.iter().copied())?;
        // A belief too near overflow to be moved on is left as it is.
        let _ = self.change_or_go_back(|filter, settings| {
            filter.catch_up(settings.terms);
            filter.check_range()
        });
        Trial { kernel: self.terms, noise: self.noise } = trial;
        Ok(())
    }

    pub(crate) fn trial(&self, values: impl ExactSizeIterator<Item = T>) -> Result<Trial<P, T>> {
        ensure(values.len() == self.parameters().count(), Error::WrongParameterCount)?;
        Trial::new(self.terms.clone(), P::set_parameter, values)
    }

    /// Returns the log likelihood of a stream, learnt from its start with other parameter `values`. If that is above
    /// `to_beat`, the model takes the values and what was learnt with them. Otherwise the model stays as it is.
    pub(crate) fn try_on(
        &mut self,
        values: &[T],
        mut readings: impl Iterator<Item = Observation<P::Input, T>>,
        to_beat: T,
    ) -> Result<T> {
        let Trial { kernel: terms, noise } = self.trial(values.iter().copied())?;
        // A recording may have pauses that the device would not accept.
        let settings = Settings { terms: &terms, noise, longest_gap: u64::MAX };
        let DynamicBuffers { filter, spare } = self.buffers.borrow_mut();
        spare.clear();
        readings.try_for_each(|reading| settings.teach(spare, reading))?;
        let likelihood = spare.log_likelihood.sum;
        if likelihood > to_beat {
            filter.copy_from(spare);
            (self.terms, self.noise) = (terms, noise);
        }
        Ok(likelihood)
    }
}
