//! How `DynamicGp` implements the traits that the models share.

use super::clock::check_time;
use super::{DynamicBuffers, DynamicGp, Filter, Settings};
use crate::error::Result;
use crate::gaussian::Moments;
use crate::input::IntoInput;
use crate::linalg::Vector;
use crate::model::{Model, Noise, Observation, Predict, Prediction, Sealed};
use crate::scalar::Real;
use crate::term::{Query, Term, TermInput, known_mean};
use core::borrow::BorrowMut;

impl<T: Real, P: Term<Scalar = T>> Settings<'_, P> {
    /// Teaches the `filter` one reading. After an error the filter is not fit for use.
    #[inline(never)]
    pub fn teach(
        &self,
        filter: &mut Filter<T, P::States>,
        reading: Observation<P::Input, T>,
    ) -> Result<()> {
        let Observation { x, y, noise } = reading.checked()?;
        let (at, mut loadings) = (x.point(), Vector::<T, P::States>::ZERO);
        self.move_clock(filter, at.time)?;
        let at = filter.origin.on_first_clock(at);
        let known = self.terms.loadings(Query::value(at), &mut loadings);
        filter.advance(self.terms, &loadings);
        filter.update(&loadings, y - known, noise.unwrap_or(self.noise.to_variance()))
    }

    /// Moves the filter's clock to `time`, or starts the filter there if it has no reading. An error changes nothing.
    #[inline(always)]
    pub fn move_clock(&self, filter: &mut Filter<T, P::States>, time: u64) -> Result<()> {
        check_time(filter.last_time(), time, self.longest_gap)?;
        if filter.has_started {
            filter.time = time
        } else {
            filter.start(self.terms, time)
        }
        Ok(())
    }
}

impl<P: Term, S> Sealed for DynamicGp<P, S> {}

impl<T: Real, P: Term<Scalar = T>, S: BorrowMut<DynamicBuffers<P>>> Predict for DynamicGp<P, S> {
    type Scalar = T;
    type Input = P::Input;

    fn predict_outputs(&self, x: &P::Input) -> Result<[Prediction<T>; 1]> {
        Ok([self.answer::<true>(x, None, false, self.noise)?])
    }

    fn predict_means(&self, x: impl IntoInput<P::Input>) -> [T; 1] {
        [self
            .answer::<false>(&x.into_input(), None, false, self.noise)
            .map_or(T::NAN, |it| it.mean)]
    }
}

impl<T: Real, P: Term<Scalar = T>, S: BorrowMut<DynamicBuffers<P>>> Model for DynamicGp<P, S> {
    fn learn(&mut self, reading: Observation<P::Input, T, [T; 1]>) -> Result<()> {
        self.change_or_go_back(|filter, settings| settings.teach(filter, reading.only()))
    }

    fn learn_all(
        &mut self,
        mut readings: impl Iterator<Item = Observation<P::Input, T, [T; 1]>> + Clone,
    ) -> Result<()> {
        self.change_or_go_back(|filter, settings| {
            readings.try_for_each(|reading| settings.teach(filter, reading.only()))
        })
    }

    fn log_marginal_likelihood(&self) -> T {
        self.filter().log_likelihood.sum
    }

    fn noise(&self) -> Noise<T> {
        self.noise
    }

    fn prior_at(&self, x: &P::Input) -> Moments<T> {
        let at = self.filter().origin.on_first_clock(x.point());
        let variance = self.terms.covariance([at, at], at.time);
        Moments { mean: known_mean(&self.terms, at), variance }
    }

    fn clear(&mut self) {
        self.filter_mut().clear();
    }

    fn check_inputs(&self, inputs: impl Iterator<Item = P::Input>) -> Result<()> {
        let (mut last, mut times) = (self.last_time(), inputs.map(|x| x.point().time));
        times.try_for_each(|time| check_time(last.replace(time), time, self.longest_gap))
    }

    fn pass_over(&mut self, x: &P::Input) -> Result<()> {
        self.change_or_go_back(|filter, settings| {
            settings.move_clock(filter, x.point().time)?;
            filter.check_range()
        })
    }

    fn discount(&mut self, share: T) {
        // Variances too near overflow to be raised stay as they are.
        let _ = self.change_or_go_back(|filter, settings| {
            filter.discount(settings.terms, share);
            filter.check_range()
        });
    }
}
