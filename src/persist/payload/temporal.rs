//! The payload of the temporal model.

use super::{Migration, ModelKind, Reader, Saved, State, Writer, points};
use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::kernel::ConstantMean;
use crate::kernel::state_space::{StateSpace, System};
use crate::model::temporal::{Filter, TemporalGp};
use crate::scalar::range::STATE_MARGIN;
use crate::scalar::{Compensated, Real, real, stays_finite};

impl<T: Real, P: ConstantMean<Scalar = T, Kernel: StateSpace>> State for TemporalGp<P> {
    const KIND: u8 = ModelKind::Temporal as u8;
    const SCALAR_SIZE: usize = size_of::<T>();
    const CAPACITY: usize = P::Kernel::ORDER;
    const PAYLOAD_SIZE: usize = 4 + 8 + (6 + 6 + 2) * size_of::<T>();
    const NOTES_SIZE: usize = 2 * size_of::<T>();

    fn identify_model(&self, identity: &mut Identity) {
        points::identify(&self.process, self.noise, identity);
    }

    fn describe_state(&self, _: &mut Identity, notes: &mut Writer<'_>) {
        notes.scalars(&[self.level(), self.process.kernel().frequency()], 2);
    }

    fn write(&self, to: &mut Writer<'_>) {
        let Filter { time, mean, covariance, log_likelihood } = &self.filter;
        to.time(*time);
        covariance.iter().zip(1..).for_each(|(row, len)| to.scalars(row, len));
        to.sums(mean);
        to.sums(&[*log_likelihood]);
    }

    fn inspect(&self, mut from: Reader<'_>) -> Result<()> {
        from.check_time()?;
        from.check_triangle::<T>(3)?;
        from.check_rest::<T>()
    }

    fn read(&mut self, from: Reader<'_>) {
        self.filter = read_filter(from);
    }

    fn carry_over(&mut self, saved: Saved<'_>) -> Result<Migration> {
        if saved.fits(self) {
            self.read(saved.payload);
            return Ok(Migration::exact(Self::CAPACITY));
        }
        let [level, frequency]: [T; 2] = saved.notes_for::<Self>()?.array();
        self.inspect(saved.payload)?;

        // The states are (f − level, f′/λ, f″/λ²).
        let (mut filter, mut size) = (read_filter(saved.payload), T::ZERO);
        let ratio = frequency / self.process.kernel().frequency();
        let scales = [T::ONE, ratio, ratio * ratio];
        filter.mean[0].add(level - self.level());
        for i in 0..Self::CAPACITY {
            filter.mean[i] = Compensated::of(filter.mean[i].sum * scales[i]);
            size += filter.mean[i].sum.abs();
            // In a damaged record the diagonal need not bound the other entries.
            for j in 0..Self::CAPACITY {
                filter.covariance[i][j] *= scales[i] * scales[j];
                size += filter.covariance[i][j].abs();
            }
        }
        ensure(stays_finite(size * real(STATE_MARGIN)), Error::Overflow)?;
        self.filter = if filter.time.is_some() { filter } else { Filter::EMPTY };
        Ok(Migration::approximate(Self::CAPACITY))
    }

    fn clear_state(&mut self) {
        self.filter = Filter::EMPTY;
    }
}

fn read_filter<T: Real>(mut from: Reader<'_>) -> Filter<T> {
    let (time, [a, b, c, d, e, f]) = (from.time(), from.array());
    let covariance = [[a, b, d], [b, c, e], [d, e, f]];
    let mean = [from.sum(), from.sum(), from.sum()];
    Filter { time, mean, covariance, log_likelihood: from.sum() }
}
