//! Tuning a model of the kernel view.

use super::{Report, Tuner, Workspace};
use crate::error::{Error, Result, ensure};
use crate::kernel::{Hyperparameters, Process};
use crate::model::Model;
use crate::model::exact::{Buffers, ExactGp, WhenFull};
use crate::scalar::Real;
use core::borrow::BorrowMut;

impl<T: Real, const C: usize> Tuner<T, C> {
    /// Tries one set of values, in O(N³), and gives it to the model if it is better than the model's
    /// own. Returns a report once the search is over.
    ///
    /// The model may predict between steps. If it learns between them it comes to no harm, but the
    /// search may stop early.
    ///
    /// # Errors
    /// [`Error::NotEnoughData`] if the model is empty, [`Error::WrongParameterCount`] if the tuner
    /// was made for another.
    pub fn step<P, const N: usize, W: WhenFull, S: BorrowMut<Buffers<P, N>>>(
        &mut self,
        model: &mut ExactGp<P, N, W, S>,
        workspace: &mut Workspace<T, N>,
    ) -> Result<Option<Report<T>>>
    where
        P: Process<Scalar = T, Kernel: Hyperparameters>,
    {
        model.check_count(self.count())?;
        ensure(!model.is_empty(), Error::NotEnoughData)?;
        let report = self
            .step_with(|values, gradient| model.try_to_improve(values, gradient, workspace).ok());
        Ok(report.map(|report| Report {
            log_marginal_likelihood: model.log_marginal_likelihood(),
            ..report
        }))
    }

    /// Takes [steps](Self::step) until the search is over.
    ///
    /// # Errors
    /// Those of [`step`](Self::step).
    pub fn run<P, const N: usize, W: WhenFull, S: BorrowMut<Buffers<P, N>>>(
        &mut self,
        model: &mut ExactGp<P, N, W, S>,
        workspace: &mut Workspace<T, N>,
    ) -> Result<Report<T>>
    where
        P: Process<Scalar = T, Kernel: Hyperparameters>,
    {
        loop {
            if let Some(report) = self.step(model, workspace)? {
                return Ok(report);
            }
        }
    }
}
