//! Adding and removing readings.

use super::{Buffers, Eviction, ExactGp, WhenFull};
use crate::error::{Error, Result, ensure};
use crate::kernel::{Kernel, Process};
use crate::linalg::{self, front_mut};
use crate::model::{Model, Noise, Observation};
use crate::scalar::Real;
use core::borrow::BorrowMut;

impl<T: Real, P, const N: usize, W: WhenFull, S> ExactGp<P, N, W, S>
where
    P: Process<Scalar = T>,
    S: BorrowMut<Buffers<P, N>>,
{
    pub(crate) const IS_RANKED: bool = matches!(W::EVICTION, Eviction::LeastInformative);

    /// Forgets one reading, counted from the oldest, and returns it. Costs O(N²).
    ///
    /// # Errors
    /// [`Error::IndexOutOfRange`].
    pub fn remove(&mut self, index: usize) -> Result<(P::Input, T)> {
        let reading = self.readings().nth(index).ok_or(Error::IndexOutOfRange)?;
        self.evict(index, self.len());
        self.update_weights();
        Ok(reading)
    }

    fn least_informative(&self) -> usize {
        let (Buffers { history, ranking, .. }, kernel) = (self.buffers(), self.process.kernel());
        let readings = history.inputs().iter().zip(history.targets());
        ranking.least_informative(
            readings.map(|(x, target)| target.noise_in::<W>(self.noise.to_variance(), kernel.eval(x, x))),
        )
    }

    #[inline(always)]
    fn evict(&mut self, index: usize, len: usize) {
        let Buffers { history, solution, ranking } = self.buffers_mut();
        if Self::IS_RANKED {
            ranking.remove(solution, index, len);
        }
        linalg::remove::<T, N>(
            &mut solution.factor,
            front_mut(&mut solution.innovations, len),
            index,
        );
        history.remove(index, len);
    }

    /// Factors the staged readings up to `end`. They count only once `len` includes them.
    #[inline(never)]
    fn factor_staged(&mut self, end: usize) -> Result<()> {
        let Buffers { history, solution, .. } = self.buffers.borrow_mut();
        let (process, noise) = (&self.process, self.noise.to_variance());
        solution.extend::<P, W>(process, process.kernel(), noise, history, history.len()..end)
    }

    #[inline(never)]
    pub(crate) fn update_weights(&mut self) {
        let len = self.len();
        self.buffers_mut().solution.update_weights(len);
    }

    /// Call after changing many rows of the factor at once.
    pub(crate) fn update_ranking(&mut self) {
        if Self::IS_RANKED {
            let Buffers { history, solution, ranking } = self.buffers_mut();
            ranking.recompute(solution, history.len());
        }
    }

    /// Slides through a batch that does not fit. A slide cannot be undone, and a copy of the factor
    /// has no place on the stack, so a failure refits a copy of the readings.
    #[inline(never)]
    fn slide_through(
        &mut self,
        mut readings: impl Iterator<Item = Observation<P::Input, T>> + Clone,
    ) -> Result<()> {
        readings.clone().try_for_each(|reading| reading.checked().map(drop))?;
        let before = self.buffers().history;
        readings.try_for_each(|reading| self.learn(reading)).inspect_err(|_| {
            self.clear();
            for reading in before.observations() {
                // Only a reading at the very edge of the precision can fail where it once passed.
                let _ = self.learn(reading);
            }
        })
    }
}

impl<T: Real, P, const N: usize, W: WhenFull, S> Model for ExactGp<P, N, W, S>
where
    P: Process<Scalar = T>,
    S: BorrowMut<Buffers<P, N>>,
{
    #[inline(never)]
    fn learn(&mut self, reading: Observation<P::Input, T>) -> Result<()> {
        let len = self.len();
        self.buffers_mut().history.stage(len, reading)?;
        ensure(len < N || W::EVICTION != Eviction::Never, Error::Full)?;
        self.factor_staged(len + 1)?;

        let Buffers { history, solution, ranking } = self.buffers_mut();
        if Self::IS_RANKED {
            ranking.push(solution, len + 1);
        }
        if len < N {
            history.len = len + 1;
        } else {
            let index = if Self::IS_RANKED { self.least_informative() } else { 0 };
            self.evict(index, len + 1);
        }
        self.update_weights();
        Ok(())
    }

    fn learn_all(
        &mut self,
        readings: impl Iterator<Item = Observation<P::Input, T>> + Clone,
    ) -> Result<()> {
        let mut end = self.len();
        for reading in readings.clone() {
            if end == N {
                ensure(W::EVICTION != Eviction::Never, Error::Full)?;
                return self.slide_through(readings);
            }
            self.buffers_mut().history.stage(end, reading)?;
            end += 1;
        }
        self.factor_staged(end)?;
        self.buffers_mut().history.len = end;
        self.update_weights();
        self.update_ranking();
        Ok(())
    }

    fn log_marginal_likelihood(&self) -> T {
        self.buffers().solution.log_marginal_likelihood(self.len())
    }

    fn noise(&self) -> Noise<T> {
        self.noise
    }

    fn clear(&mut self) {
        let buffers = self.buffers_mut();
        (buffers.history.len, buffers.ranking.stalest) = (0, 0);
    }
}
