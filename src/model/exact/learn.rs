//! Adding and removing readings.

use super::history::noise_in;
use super::solution::Innovations;
use super::{Buffers, Eviction, ExactGp, Hypothesis, Ranking, Target, WhenFull};
use crate::error::{Error, Result, ensure};
use crate::input::StoredInput;
use crate::kernel::{Kernel, Process};
use crate::linalg::{front, front_mut, keep_loop};
use crate::model::{Model, Noise, Observation};
use crate::scalar::range::RESIDUAL_MARGIN;
use crate::scalar::{Real, least_accurate_noise, real};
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
        let (x, y) = self.readings().nth(index).ok_or(Error::IndexOutOfRange)?;
        let (hypothesis, Buffers { history, solution }, ranking) = self.split();
        ranking.remove(&solution.factor, index);
        history.remove(index);
        if solution.remove(index) == Innovations::Tainted {
            solution.recompute_innovations(hypothesis.process, history);
        }
        solution.update_weights();
        Ok((x, y))
    }

    #[inline(always)]
    fn split(&mut self) -> (Hypothesis<'_, P>, &mut Buffers<P, N>, &mut W::Ranking<T, N>) {
        let Self { process, noise, buffers, ranking } = self;
        let hypothesis =
            Hypothesis { process: &*process, kernel: process.kernel(), noise: noise.to_variance() };
        (hypothesis, (*buffers).borrow_mut(), ranking)
    }

    /// The noise with which a reading at the newest input would count.
    pub(crate) fn noise_at_newest_input(&self) -> Noise<T> {
        let newest = self.buffers().history.inputs().last();
        self.noise_of_reading_at(newest.unwrap_or(&P::Input::ORIGIN))
    }

    /// Learns a reading that has been checked.
    #[inline(never)]
    fn add_reading(&mut self, x: &P::Input, target: &Target<T>) -> Result<()> {
        let (hypothesis, Buffers { history, solution }, ranking) = self.split();
        let (mut new_ranking, mut evicted) = (*ranking, None);
        if history.len() == N {
            ensure(W::EVICTION != Eviction::Never, Error::Full)?;
            let readings = history.inputs().iter().zip(history.targets());
            let index =
                ranking.choose(readings.map(|(x, old)| {
                    old.noise_in::<W>(hypothesis.noise, hypothesis.kernel.eval(x, x))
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

    /// Slides through a batch that does not fit. A slide cannot be undone, and a copy of the factor
    /// has no place on the stack, so a failure refits a copy of the readings.
    #[inline(never)]
    fn slide_through(
        &mut self,
        mut readings: impl Iterator<Item = Observation<P::Input, T>>,
    ) -> Result<()> {
        let (history, len) = (&self.buffers().history, self.len());
        let mut before = const { [(P::Input::ORIGIN, Target::ZERO); N] };
        for (copy, (&x, &target)) in
            before.iter_mut().zip(history.inputs().iter().zip(history.targets()))
        {
            *copy = (x, target);
            keep_loop();
        }
        readings.try_for_each(|reading| self.learn(reading)).inspect_err(|_| {
            self.clear();
            for (x, target) in front(&before, len) {
                // Only a reading at the very edge of the precision can fail where it once passed.
                let _ = self.add_reading(x, target);
            }
        })
    }
}

impl<T: Real, P, const N: usize, W: WhenFull, S> Model for ExactGp<P, N, W, S>
where
    P: Process<Scalar = T>,
    S: BorrowMut<Buffers<P, N>>,
{
    #[inline]
    fn learn(&mut self, reading: Observation<P::Input, T>) -> Result<()> {
        self.add_reading(&reading.x, &Target::of(&reading.checked()?))
    }

    fn learn_all(
        &mut self,
        readings: impl Iterator<Item = Observation<P::Input, T>> + Clone,
    ) -> Result<()> {
        let (hypothesis, Buffers { history, solution }, ranking) = self.split();
        let mut end = history.len();
        for reading in readings.clone() {
            ensure(end < N || W::EVICTION != Eviction::Never, Error::Full)?;
            history.stage(end, reading.x, Target::of(&reading.checked()?));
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

    fn log_marginal_likelihood(&self) -> T {
        self.buffers().solution.log_marginal_likelihood()
    }

    /// In a window it is at least the floor at the newest reading, unless it is zero, which still marks
    /// the readings as exact.
    fn noise(&self) -> Noise<T> {
        if self.noise.to_variance() == T::ZERO {
            return self.noise;
        }
        self.noise_at_newest_input()
    }

    fn noise_of_reading_at(&self, x: &P::Input) -> Noise<T> {
        let prior = self.process.kernel().eval(x, x);
        Noise::variance(noise_in::<T, W>(self.noise.to_variance(), prior))
    }

    fn clear(&mut self) {
        let (Buffers { history, solution }, ranking) = self.state_mut();
        (history.len, *ranking) = (0, Ranking::EMPTY);
        solution.factor.clear();
    }

    fn check_inputs(&self, inputs: impl Iterator<Item = P::Input>) -> Result<()> {
        ensure(W::EVICTION != Eviction::Never || inputs.count() <= N - self.len(), Error::Full)
    }

    /// Refits with more noise on each reading, in O(N³).
    fn discount(&mut self, share: T) {
        let (hypothesis, Buffers { history, solution }, ranking) = self.split();
        for target in front_mut(&mut history.targets, history.len) {
            let noise = target.own_noise().unwrap_or(hypothesis.noise) / share;
            target.noise = noise.at_most(T::LARGEST / real(RESIDUAL_MARGIN));
        }
        solution.factor.clear();
        // More noise only raises the pivots, so this cannot fail where the first fit passed.
        let _ = solution.extend::<P, W>(&hypothesis, history, history.len());
        history.len = solution.factor.len();
        ranking.recompute(&solution.factor);
    }

    fn least_accurate_noise(&self, x: &P::Input) -> T {
        least_accurate_noise(self.process.kernel().eval(x, x))
    }
}
