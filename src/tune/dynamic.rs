//! Tuning a dynamic model on a recorded stream.

use super::period::PeriodSearch;
use super::tuner::Evaluation;
use super::{Report, Tuner};
use crate::error::{Error, Result, ensure};
use crate::linalg::{copy, front, span_mut};
use crate::model::dynamic::{DynamicBuffers, DynamicGp};
use crate::model::{Observation, Reading};
use crate::scalar::{Real, by_scalar};
use crate::term::{Term, TermInput};
use core::borrow::BorrowMut;

/// The step in each parameter's logarithm for the central differences that give the gradient, in `f32` and in `f64`. A
/// few times the cube root of ε balances the likelihood's rounding against its curvature.
const NUDGE: [f64; 2] = [2e-2, 2e-5];

impl<T: Real, const C: usize> Tuner<T, C> {
    /// Tries one set of values on a recorded stream, which takes two passes over it for each free parameter
    /// and one more. Returns a report once the search is over.
    ///
    /// After each step the model has the best values so far, and has learnt this stream and nothing else.
    /// Give every step the same readings.
    ///
    /// A cycle's period is sought within 10% of the given one, in the first step and the last, which take up
    /// to 400 more passes. The period stays exactly as given unless the stream clearly says otherwise.
    /// `fix("period")` skips this search.
    ///
    /// # Errors
    /// [`Error::NotEnoughData`] without readings; [`Error::WrongParameterCount`] if the tuner was made
    /// for another model; and at the first step, any error of
    /// [`observe_all`](crate::Model::observe_all) for these readings. The model is then as it was.
    pub fn step_on<P: Term<Scalar = T> + Clone, S: BorrowMut<DynamicBuffers<P>>>(
        &mut self,
        model: &mut DynamicGp<P, S>,
        readings: impl IntoIterator<Item: Reading<P::Input, T>, IntoIter: Clone>,
    ) -> Result<Option<Report<T>>> {
        let readings = readings.into_iter().map(|reading| Observation::of(&reading));
        ensure(model.parameters().count() == self.count, Error::WrongParameterCount)?;
        ensure(readings.clone().next().is_some(), Error::NotEnoughData)?;
        let (mut is_free, was_over, count) = (self.free_parameters(), self.is_over(), self.count);
        let times = || readings.clone().map(|reading| reading.x.point().time);
        let span = || T::from_ticks(times().max().unwrap_or(0) - times().min().unwrap_or(0));
        let mut likelihood_at =
            |values: &[T], to_beat| model.try_on(front(values, count), readings.clone(), to_beat);
        if self.progress.report.steps == 0 {
            likelihood_at(&self.trial_values(), -T::INFINITY)?;
            for (index, _, limits) in self.periods() {
                let values = self.trial_values();
                let mut search =
                    PeriodSearch { values, index, limits, likelihood_at: &mut likelihood_at };
                self.move_to(index, search.scan(span()), -T::INFINITY);
            }
        }
        self.periods().for_each(|(index, ..)| span_mut(&mut is_free, index, index + 1).fill(false));

        let (nudge, to_beat) =
            (by_scalar::<T>(NUDGE), self.progress.report.log_marginal_likelihood);
        let report = self.advance(|values, gradient| {
            for (index, (slope, is_free)) in gradient.iter_mut().zip(is_free).enumerate() {
                let mut nudged_by = |change: T| {
                    let mut nudged = [T::ZERO; C];
                    copy(&mut nudged, values);
                    *nudged.get_mut(index)? *= change.exp();
                    likelihood_at(&nudged, T::INFINITY).ok()
                };
                if is_free {
                    *slope = (nudged_by(nudge)? - nudged_by(-nudge)?) / (nudge + nudge);
                }
            }
            likelihood_at(values, to_beat).ok().map(Evaluation::of)
        });

        for (index, given, limits) in self.periods().filter(|_| report.is_some() && !was_over) {
            let values = self.progress.best;
            let mut search =
                PeriodSearch { values, index, limits, likelihood_at: &mut likelihood_at };
            if let Some((period, likelihood)) = search.settle(given, span()) {
                self.move_to(index, period, likelihood);
            }
        }
        Ok(report.map(|_| self.progress.report))
    }

    /// Takes [steps](Self::step_on) until the search is over.
    ///
    /// ```
    /// use picogp::{prelude::*, tune::Tuner};
    ///
    /// let recording: [(u64, f32); 100] = core::array::from_fn(|i| (i as u64, (i % 2) as f32));
    /// let mut model = DynamicGp::new(term::RandomWalk::new(0.1, 1), Noise::std_dev(0.05));
    /// Tuner::new(model.parameters())?.run_on(&mut model, &recording)?;
    /// assert!((model.noise().to_std_dev() - 0.5).abs() < 0.01);
    /// # Ok::<(), picogp::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`step_on`](Self::step_on).
    pub fn run_on<P: Term<Scalar = T> + Clone, S: BorrowMut<DynamicBuffers<P>>>(
        &mut self,
        model: &mut DynamicGp<P, S>,
        readings: impl IntoIterator<Item: Reading<P::Input, T>, IntoIter: Clone>,
    ) -> Result<Report<T>> {
        let readings = readings.into_iter();
        loop {
            if let Some(report) = self.step_on(model, readings.clone())? {
                return Ok(report);
            }
        }
    }
}
