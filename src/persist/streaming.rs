//! The payloads of the models that keep no readings: weight view, sparse and temporal.

use super::bytes::{Reader, Writer};
use super::{State, points};
use crate::error::{Error, Result, ensure};
use crate::features::FeatureMap;
use crate::identity::Identity;
use crate::kernel::state_space::{StateSpace, System};
use crate::kernel::{ConstantMean, Process};
use crate::linalg::{front, packed_len};
use crate::model::LinearModel;
use crate::model::sparse::{SparseBuffers, SparseGp};
use crate::model::temporal::{Filter, TemporalGp};
use crate::model::weights::Regression;
use crate::scalar::Real;
use core::borrow::BorrowMut;
use nalgebra::SVector;

impl<T: Real, const F: usize, const R: usize> Regression<T, F, R> {
    const SAVED_SIZE: usize = 4 + (2 * packed_len(F) + (2 * R + 1) * F + 6) * size_of::<T>();

    fn write(&self, len: usize, to: &mut Writer<'_>) {
        to.count(self.phase);
        for belief in [&self.weights, &self.carries] {
            to.scalars(front(&belief.factor, packed_len(len)), packed_len(F));
            to.scalars(front(&belief.targets, len).as_flattened(), R * F);
        }
        to.scalars(&self.excess, F);
        to.sums(&[self.misfit, self.count, self.log_noise]);
    }

    fn inspect(mut from: Reader<'_>) -> Result<()> {
        ensure(from.count() <= F, Error::Corrupt)?;
        from.check_triangle::<T>(F)?;
        from.check_rest::<T>()
    }

    fn read(&mut self, mut from: Reader<'_>) {
        self.phase = from.count();
        for belief in [&mut self.weights, &mut self.carries] {
            from.scalars(&mut belief.factor, packed_len(F));
            from.scalars(belief.targets.as_flattened_mut(), R * F);
        }
        from.scalars(&mut self.excess, F);
        for sum in [&mut self.misfit, &mut self.count, &mut self.log_noise] {
            *sum = from.sum();
        }
    }
}

impl<T: Real, M, const F: usize, const R: usize> State for LinearModel<M, F, R>
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>>,
{
    const KIND: u8 = 4;
    const SCALAR_SIZE: usize = size_of::<T>();
    const CAPACITY: usize = F;
    const OUTPUTS: usize = R;
    const PAYLOAD_SIZE: usize = Regression::<T, F, R>::SAVED_SIZE;

    fn identify_model(&self, identity: &mut Identity) {
        self.map.identify(identity.values(&[self.noise.to_variance(), self.forgetting.factor]));
        self.prior.identify(identity);
    }

    fn write(&self, to: &mut Writer<'_>) {
        self.regression.write(F, to);
    }

    fn inspect(&self, from: Reader<'_>) -> Result<()> {
        Regression::<T, F, R>::inspect(from)
    }

    fn read(&mut self, from: Reader<'_>) {
        self.regression.read(from);
    }
}

impl<T: Real, P: Process<Scalar = T>, const M: usize, S, const R: usize> State
    for SparseGp<P, M, S, R>
where
    S: BorrowMut<SparseBuffers<P, M, R>>,
{
    const KIND: u8 = 5;
    const SCALAR_SIZE: usize = size_of::<T>();
    const CAPACITY: usize = M;
    const OUTPUTS: usize = R;
    const PAYLOAD_SIZE: usize =
        points::size::<P>(M) + packed_len(M) * size_of::<T>() + Regression::<T, M, R>::SAVED_SIZE;

    fn identify_model(&self, identity: &mut Identity) {
        points::identify(&self.process, self.noise, identity);
        identity.values(&[self.forgetting.factor, self.jitter]);
    }

    fn write(&self, to: &mut Writer<'_>) {
        let SparseBuffers { basis, regression } = self.buffers();
        points::write(&self.process, basis.points(), M, to);
        to.factor(&basis.factor);
        regression.write(basis.factor.len(), to);
    }

    fn inspect(&self, mut from: Reader<'_>) -> Result<()> {
        points::inspect(&self.process, M, &mut from)?;
        from.check_triangle::<T>(M)?;
        Regression::<T, M, R>::inspect(from)
    }

    fn read(&mut self, mut from: Reader<'_>) {
        let SparseBuffers { basis, regression } = self.buffers_mut();
        let len = points::read::<P>(&mut basis.points, &mut from);
        from.factor(&mut basis.factor, len);
        regression.read(from);
    }
}

impl<T: Real, P: ConstantMean<Scalar = T, Kernel: StateSpace>> State for TemporalGp<P> {
    const KIND: u8 = 6;
    const SCALAR_SIZE: usize = size_of::<T>();
    const CAPACITY: usize = P::Kernel::ORDER;
    const PAYLOAD_SIZE: usize = 4 + 8 + (6 + 6 + 2) * size_of::<T>();

    fn identify_model(&self, identity: &mut Identity) {
        points::identify(&self.process, self.noise, identity);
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

    fn read(&mut self, mut from: Reader<'_>) {
        let Filter { time, mean, covariance, log_likelihood } = &mut self.filter;
        *time = from.time();
        let [a, b, c, d, e, f] = [(); 6].map(|()| from.scalar());
        *covariance = [[a, b, d], [b, c, e], [d, e, f]];
        mean.iter_mut().chain([log_likelihood]).for_each(|sum| *sum = from.sum());
    }
}
