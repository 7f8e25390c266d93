//! Choosing the inducing points. A new choice clears the readings, and a failed one changes nothing.

use super::{Basis, SparseBuffers, SparseGp};
use crate::error::{Error, Result, ensure};
use crate::input::{IntoInput, finite, vector};
use crate::kernel::{Kernel, Process};
use crate::model::weights::Prior;
use crate::scalar::{Real, real};
use core::borrow::BorrowMut;
use core::ops::RangeInclusive;
use nalgebra::SVector;

/// A candidate counts as explained once its unexplained variance is within this many jitters. An inducing point leaves
/// one jitter of its own variance unexplained, and rounding in `f32` about as much again.
const EXPLAINED: f64 = 4.0;

impl<T: Real, P: Process<Scalar = T>, const M: usize, S, const R: usize> SparseGp<P, M, S, R>
where
    S: BorrowMut<SparseBuffers<P, M, R>>,
{
    /// Uses these inducing points, at most M, and clears the readings. Costs O(M³).
    ///
    /// # Errors
    /// [`Error::NoInducingPoints`], [`Error::Full`], [`Error::NonFiniteInput`], [`Error::Overflow`];
    /// [`Error::PrecisionLost`] for many points far closer than the lengthscale.
    pub fn place_at(&mut self, points: impl IntoIterator<Item: IntoInput<P::Input>>) -> Result<()> {
        self.place(self.jitter, |basis, process, jitter| {
            points.into_iter().try_for_each(|x| basis.push(process.kernel(), jitter, finite(x)?))
        })
    }

    /// Picks up to M of the `candidates`, such as the inputs of some data, and clears the readings.
    ///
    /// Each pick is the candidate that the earlier picks explain worst. The search stops early once all candidates are
    /// explained. Costs O(nM³) for n candidates, which it goes through M times.
    ///
    /// # Errors
    /// [`Error::NoInducingPoints`], [`Error::NonFiniteInput`], [`Error::Overflow`],
    /// [`Error::PrecisionLost`].
    pub fn place_among(
        &mut self,
        candidates: impl IntoIterator<Item: IntoInput<P::Input>, IntoIter: Clone>,
    ) -> Result<()> {
        self.place_among_up_to(M, self.jitter * real(EXPLAINED), candidates, &mut [])
    }

    /// Like [`place_among`](Self::place_among), but picks at most `count` points, and takes memory to speed it up.
    ///
    /// It stops early once no candidate has more than the share `tolerance` of its prior variance
    /// unexplained, or two [jitters](Self::set_jitter) if that is more.
    ///
    /// `scratch` remembers each candidate's last unexplained variance. That variance can only fall, so most candidates
    /// need not be looked at again. The picks are the same whether `scratch` has room for all candidates, some or none.
    ///
    /// # Errors
    /// Those of [`place_among`](Self::place_among).
    pub fn place_among_up_to(
        &mut self,
        count: usize,
        tolerance: T,
        candidates: impl IntoIterator<Item: IntoInput<P::Input>, IntoIter: Clone>,
        scratch: &mut [T],
    ) -> Result<()> {
        let candidates = candidates.into_iter();
        scratch.fill(T::INFINITY);
        self.place(self.jitter, |basis, process, jitter| {
            for _ in 0..count.min(M) {
                let (mut pick, mut worst) = (None, T::ZERO);
                for (index, x) in candidates.clone().enumerate() {
                    let mut unknown = T::INFINITY;
                    let unexplained = scratch.get_mut(index).unwrap_or(&mut unknown);
                    if *unexplained <= worst {
                        continue;
                    }
                    let x = finite(x)?;
                    (_, *unexplained) = basis.features(process, &x);
                    ensure(unexplained.is_finite(), Error::Overflow)?;
                    let floor = process.kernel().variance_at(&x) * tolerance.max(jitter + jitter);
                    if *unexplained > worst.at_least(floor) {
                        (pick, worst) = (Some(x), *unexplained);
                    }
                }
                let Some(x) = pick else { break };
                basis.push(process.kernel(), jitter, x)?;
            }
            Ok(())
        })
    }

    /// Spreads `counts[i]` points evenly over `ranges[i]`, ends included, in each of the D inputs,
    /// and clears the readings. A count of 1 is the middle. Costs O(M³).
    ///
    /// # Errors
    /// [`Error::InvalidRange`]; [`Error::Full`] if the counts multiply to more than M; and those of
    /// [`place_at`](Self::place_at).
    pub fn place_on_grid<const D: usize>(
        &mut self,
        ranges: [RangeInclusive<T>; D],
        counts: [usize; D],
    ) -> Result<()>
    where
        P: Process<Input = SVector<T, D>>,
    {
        let width = |range: &RangeInclusive<T>| *range.end() - *range.start();
        let is_valid = |range| width(range) > T::ZERO && width(range).is_finite();
        ensure(ranges.iter().all(is_valid), Error::InvalidRange)?;
        let total = counts.iter().fold(1, |total: usize, &count| total.saturating_mul(count));
        ensure(total <= M, Error::Full)?;
        self.place_at((0..total).map(|mut index| {
            vector(core::array::from_fn(|i| {
                let count = counts[i].max(1);
                let share = match count {
                    1 => real(0.5),
                    _ => T::from_count(index % count) / T::from_count(count - 1),
                };
                index /= count;
                *ranges[i].start() + width(&ranges[i]) * share
            }))
        }))
    }

    /// Sets the jitter, and clears the readings. The jitter is the share of the prior variance that is added at each
    /// inducing point to keep the points' matrix invertible.
    ///
    /// The default is 3e-6, the least that works in `f32`. In `f64` a smaller jitter, such as 1e-12, serves very
    /// precise readings, but such a model cannot be converted to `f32`.
    ///
    /// # Errors
    /// [`Error::InvalidJitter`], [`Error::PrecisionLost`], [`Error::Overflow`].
    pub fn set_jitter(&mut self, jitter: T) -> Result<()> {
        ensure(jitter > T::ZERO && jitter < T::ONE, Error::InvalidJitter)?;
        let (points, len) = (self.buffers().basis.points, self.buffers().basis.len());
        if len > 0 {
            self.place(jitter, |basis, process, jitter| {
                points.iter().take(len).try_for_each(|&x| basis.push(process.kernel(), jitter, x))
            })?;
        }
        self.jitter = jitter;
        Ok(())
    }

    /// Builds a new basis in place. After a failure it rebuilds the old basis from its points.
    fn place(
        &mut self,
        jitter: T,
        fill: impl FnOnce(&mut Basis<P::Input, T, M>, &P, T) -> Result<()>,
    ) -> Result<()> {
        let basis = &mut self.buffers.borrow_mut().basis;
        let (old_points, old_len) = (basis.points, basis.len());
        basis.factor.clear();
        let filled = fill(basis, &self.process, jitter);
        if let Err(cause) = filled.and(ensure(basis.len() > 0, Error::NoInducingPoints)) {
            basis.factor.clear();
            for &point in old_points.iter().take(old_len) {
                basis.push(self.process.kernel(), self.jitter, point)?;
            }
            return Err(cause);
        }
        self.reset();
        Ok(())
    }
}
