//! The payload of the temporal model.

use super::{Migration, ModelKind, Reader, Saved, State, Writer, points};
use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::kernel::ConstantMean;
use crate::kernel::state_space::{StateSpace, System};
use crate::model::temporal::{Filter, TemporalGp};
use crate::scalar::range::STATE_MARGIN;
use crate::scalar::{Compensated, Real, power, real, stays_finite};

impl<T: Real, P: ConstantMean<Scalar = T, Kernel: StateSpace>> State for TemporalGp<P> {
    const KIND: u8 = ModelKind::Temporal as u8;
    const SCALAR_SIZE: usize = size_of::<T>();
    const CAPACITY: usize = P::Kernel::ORDER;
    const PAYLOAD_SIZE: usize = 4 + 8 + (6 + 6 + 2) * size_of::<T>();
    const NOTES_SIZE: usize = 4 * size_of::<T>();

    fn identify_model(&self, identity: &mut Identity) {
        points::identify(&self.process, self.noise, identity);
    }

    fn describe_state(&self, _: &mut Identity, notes: &mut Writer<'_>) {
        let (kernel, noise) = (self.process.kernel(), self.noise.to_variance());
        notes.scalars(&[self.level(), kernel.frequency(), kernel.variance(), noise], 4);
    }

    fn write(&self, to: &mut Writer<'_>) {
        let Filter { time, mean, covariance, log_likelihood } = &self.filter;
        to.time(*time);
        covariance.iter().zip(1..).for_each(|(row, len)| to.scalars(row, len));
        to.sums(mean);
        to.sums(&[*log_likelihood]);
    }

    fn inspect(&self, Saved { payload: mut from, .. }: Saved<'_>) -> Result<()> {
        from.check_time()?;
        from.check_triangle::<T>(3)?;
        from.check_rest::<T>()
    }

    fn read(&mut self, Saved { payload: from, .. }: Saved<'_>) {
        self.filter = read_filter(from);
    }

    fn carry_over(&mut self, saved: Saved<'_>) -> Result<Migration> {
        if saved.fits(self) {
            self.read(saved);
            return Ok(Migration::exact(Self::CAPACITY));
        }
        let [level, frequency, variance, noise]: [T; 4] = saved.notes_for::<Self>()?.array();
        self.inspect(saved)?;

        // The states are (f − level, f′/λ, f″/λ²).
        let (mut filter, kernel) = (read_filter(saved.payload), self.process.kernel());
        let ratio = frequency / kernel.frequency();
        filter.mean[0].add(level + (saved.shift::<T>() - self.level()));
        rescale(&mut filter, Self::CAPACITY, ratio, T::ONE)?;

        // The belief is never surer than a fresh one if it widens as much as any variance of the model has grown.
        // Those are the noise, and the kernel's spectrum at its two ends. Version 2 does not tell them.
        if !saved.is_earlier() {
            let growth = kernel.variance() / variance;
            let [quick, slow] = [growth / power(ratio, 2 * Self::CAPACITY - 1), growth * ratio];
            let noisier =
                if saved.has_learnt_noise { T::ONE } else { self.noise.to_variance() / noise };
            let widening = quick.max(slow).max(noisier).max(T::ONE);
            if filter.covariance[0][0] * widening < kernel.variance() {
                rescale(&mut filter, Self::CAPACITY, T::ONE, widening)?;
            } else {
                // No more is known than before any reading, but the mean is still the best guess.
                filter.covariance = Filter::EMPTY.advanced(kernel, 0, 0)?.covariance;
            }
        }
        self.filter = if filter.time.is_some() { filter } else { Filter::EMPTY };
        Ok(Migration::approximate(Self::CAPACITY))
    }

    fn clear_state(&mut self) {
        self.filter = Filter::EMPTY;
    }
}

/// Multiplies each of the first `len` states by one more `ratio` than the last, and the covariance by `widening` too.
fn rescale<T: Real>(filter: &mut Filter<T>, len: usize, ratio: T, widening: T) -> Result<()> {
    let (scales, mut size) = ([T::ONE, ratio, ratio * ratio], T::ZERO);
    for i in 0..len.min(3) {
        filter.mean[i] = Compensated::of(filter.mean[i].sum * scales[i]);
        size += filter.mean[i].sum.abs();
        // In a damaged record the diagonal need not bound the other entries.
        for j in 0..len.min(3) {
            filter.covariance[i][j] *= scales[i] * scales[j] * widening;
            size += filter.covariance[i][j].abs();
        }
    }
    ensure(stays_finite(size * real(STATE_MARGIN)), Error::Overflow)
}

fn read_filter<T: Real>(mut from: Reader<'_>) -> Filter<T> {
    let (time, [a, b, c, d, e, f]) = (from.time(), from.array());
    let covariance = [[a, b, d], [b, c, e], [d, e, f]];
    let mean = [from.sum(), from.sum(), from.sum()];
    Filter { time, mean, covariance, log_likelihood: from.sum() }
}
