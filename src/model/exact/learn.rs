//! Adding and removing readings.

use super::solution::Innovations;
use super::{Buffers, Eviction, ExactGp, Hypothesis, Ranking, Target, WhenFull};
use crate::error::{Error, Result, ensure};
use crate::input::StoredInput;
use crate::kernel::{Kernel, Process};
use crate::linalg::{front, keep_loop};
use crate::model::Observation;
use crate::scalar::Real;
use core::borrow::BorrowMut;

impl<T: Real, P, const N: usize, W: WhenFull, S> ExactGp<P, N, W, S>
where
    P: Process<Scalar = T>,
    S: BorrowMut<Buffers<P, N>>,
{
    /// Forgets one reading, counted from the oldest, and returns it. Costs O(N²).
    ///
    /// # Errors
    /// [`Error::IndexOutOfRange`].
    pub fn remove(&mut self, index: usize) -> Result<(P::Input, T)> {
        let (x, y, _) = self.readings_with_noise().nth(index).ok_or(Error::IndexOutOfRange)?;
        let (hypothesis, Buffers { history, solution }, ranking) = self.split();
        ranking.remove(&solution.factor, index);
        history.remove(index);
        if solution.remove(index) == Innovations::Tainted {
            solution.recompute_innovations(hypothesis.process, history);
        }
        solution.update_weights();
        Ok((x, y))
    }
}

impl<T: Real, P, const N: usize, W: WhenFull, S, const R: usize> ExactGp<P, N, W, S, R>
where
    P: Process<Scalar = T>,
    S: BorrowMut<Buffers<P, N, R>>,
{
    #[inline(always)]
    pub(crate) fn add_one(&mut self, reading: Observation<P::Input, T, [T; R]>) -> Result<()> {
        reading.check()?;
        self.add_reading(&reading.x, &Target::of(&reading))
    }

    pub(crate) fn add_batch(
        &mut self,
        readings: impl Iterator<Item = Observation<P::Input, T, [T; R]>> + Clone,
    ) -> Result<()> {
        let (hypothesis, Buffers { history, solution }, ranking) = self.split();
        let mut end = history.len();
        for reading in readings.clone() {
            ensure(end < N || W::EVICTION != Eviction::Never, Error::Full)?;
            reading.check()?;
            history.stage(end, reading.x, Target::of(&reading));
            end = end.saturating_add(1);
            keep_loop();
        }
        if end > N {
            return self.slide_through(readings);
        }
        solution.extend::<P, W>(&hypothesis, history, end)?;
        history.len = end;
        ranking.recompute(&solution.factor);
        Ok(())
    }

    pub(crate) fn reset(&mut self) {
        let (buffers, ranking) = self.state_mut();
        buffers.cleared();
        *ranking = Ranking::EMPTY;
    }

    #[inline(always)]
    pub(super) fn split(
        &mut self,
    ) -> (Hypothesis<'_, P>, &mut Buffers<P, N, R>, &mut W::Ranking<T, N>) {
        let Self { process, noise, buffers, ranking } = self;
        let hypothesis =
            Hypothesis { process: &*process, kernel: process.kernel(), noise: noise.to_variance() };
        (hypothesis, (*buffers).borrow_mut(), ranking)
    }

    /// Learns a reading that has been checked.
    #[inline(never)]
    fn add_reading(&mut self, x: &P::Input, target: &Target<T, R>) -> Result<()> {
        let (hypothesis, Buffers { history, solution }, ranking) = self.split();
        let (mut new_ranking, mut evicted) = (*ranking, None);
        if history.len() == N {
            ensure(W::EVICTION != Eviction::Never, Error::Full)?;
            let readings = history.inputs().iter().zip(history.targets());
            let index = ranking.choose(readings.map(|(x, old)| {
                old.noise_in::<W>(hypothesis.noise, hypothesis.kernel.variance_at(x))
            }));
            new_ranking.remove(&solution.factor, index);
            evicted = Some(index);
        }
        let innovations =
            solution.push::<P, W>(&hypothesis, history.inputs(), x, target, evicted)?;
        if let Some(index) = evicted {
            history.remove(index);
        }
        history.stage(history.len(), *x, *target);
        history.len = solution.factor.len();
        if innovations == Innovations::Tainted {
            solution.recompute_innovations(hypothesis.process, history);
        }
        solution.update_weights();
        new_ranking.push(&solution.factor);
        *ranking = new_ranking;
        Ok(())
    }

    /// Slides the window through a batch that does not fit. A slide cannot be undone, and a copy of the factor is too
    /// large for the stack, so after a failure the model is refitted from a copy of its earlier readings.
    #[inline(never)]
    fn slide_through(
        &mut self,
        mut readings: impl Iterator<Item = Observation<P::Input, T, [T; R]>>,
    ) -> Result<()> {
        let (history, len) = (&self.buffers().history, self.len());
        let mut before = const { [(P::Input::ORIGIN, Target::ZERO); N] };
        for (copy, (&x, &target)) in
            before.iter_mut().zip(history.inputs().iter().zip(history.targets()))
        {
            *copy = (x, target);
            keep_loop();
        }
        readings.try_for_each(|reading| self.add_one(reading)).inspect_err(|_| {
            self.reset();
            for (x, target) in front(&before, len) {
                // Only a reading at the very edge of the precision can fail where it once passed.
                let _ = self.add_reading(x, target);
            }
        })
    }
}
