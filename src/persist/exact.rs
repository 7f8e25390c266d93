//! The payload of the kernel view.

use super::bytes::{Reader, Writer};
use super::{State, points};
use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::kernel::Process;
use crate::linalg::{front, front_mut, packed_len};
use crate::model::exact::{Buffers, Eviction, ExactGp, Target, WhenFull};
use crate::scalar::Real;
use core::borrow::BorrowMut;

impl<T: Real, P, const N: usize, W: WhenFull, S> State for ExactGp<P, N, W, S>
where
    P: Process<Scalar = T>,
    S: BorrowMut<Buffers<P, N>>,
{
    const KIND: u8 = match W::EVICTION {
        Eviction::Never => 1,
        Eviction::Oldest => 2,
        Eviction::LeastInformative => 3,
    };
    const SCALAR_SIZE: usize = size_of::<T>();
    const CAPACITY: usize = N;
    const PAYLOAD_SIZE: usize = points::size::<P>(N)
        + (packed_len(N) + 3 * N) * size_of::<T>()
        + if Self::IS_RANKED { 4 + N * size_of::<T>() } else { 0 };

    fn identify_model(&self, identity: &mut Identity) {
        points::identify(&self.process, self.noise, identity);
    }

    fn write(&self, to: &mut Writer<'_>) {
        let (Buffers { history, solution, ranking }, len) = (self.buffers(), self.len());
        points::write(&self.process, history.inputs(), N, to);
        if Self::IS_RANKED {
            to.count(ranking.stalest);
        }
        to.scalars(front(&solution.factor, packed_len(len)), packed_len(N));
        to.scalars(front(&solution.innovations, len), N);
        for target in history.targets() {
            to.scalars(&[target.y, target.noise], 2);
        }
        to.scalars::<T>(&[], 2 * (N - len));
        if Self::IS_RANKED {
            to.scalars(front(&ranking.precisions, len), N);
        }
    }

    fn inspect(&self, mut from: Reader<'_>) -> Result<()> {
        points::inspect(&self.process, N, &mut from)?;
        ensure(!Self::IS_RANKED || from.count() <= N, Error::Corrupt)?;
        from.check_triangle::<T>(N)?;
        from.check_rest::<T>()
    }

    fn read(&mut self, mut from: Reader<'_>) {
        let Buffers { history, solution, ranking } = self.buffers_mut();
        history.len = points::read::<P>(front_mut(&mut history.inputs, N), &mut from);
        if Self::IS_RANKED {
            ranking.stalest = from.count();
        }
        from.scalars(&mut solution.factor, packed_len(N));
        from.scalars(&mut solution.innovations, N);
        for target in front_mut(&mut history.targets, N) {
            *target = Target { y: from.scalar(), noise: from.scalar() };
        }
        if Self::IS_RANKED {
            from.scalars(&mut ranking.precisions, N);
        }
        self.update_weights();
    }
}
