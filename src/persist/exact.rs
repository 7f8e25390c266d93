//! The payload of the kernel view.

use super::bytes::{Reader, Writer};
use super::{State, points};
use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::kernel::Process;
use crate::linalg::{front, packed_len};
use crate::model::exact::{Buffers, Eviction, ExactGp, Ranking, WhenFull};
use crate::scalar::Real;
use core::borrow::BorrowMut;

const fn is_ranked<W: WhenFull>() -> bool {
    matches!(W::EVICTION, Eviction::LeastInformative)
}

impl<T: Real, P, const N: usize, W: WhenFull, S, const R: usize> State for ExactGp<P, N, W, S, R>
where
    P: Process<Scalar = T>,
    S: BorrowMut<Buffers<P, N, R>>,
{
    const KIND: u8 = match W::EVICTION {
        Eviction::Never => 1,
        Eviction::Oldest => 2,
        Eviction::LeastInformative => 3,
    };
    const SCALAR_SIZE: usize = size_of::<T>();
    const CAPACITY: usize = N;
    const OUTPUTS: usize = R;
    const PAYLOAD_SIZE: usize = points::size::<P>(N)
        + (packed_len(N) + (2 * R + 1) * N) * size_of::<T>()
        + if is_ranked::<W>() { 4 + N * size_of::<T>() } else { 0 };

    fn identify_model(&self, identity: &mut Identity) {
        points::identify(&self.process, self.noise, identity);
    }

    fn write(&self, to: &mut Writer<'_>) {
        let (Buffers { history, solution }, len) = (self.buffers(), self.len());
        points::write(&self.process, history.inputs(), N, to);
        if let Some(ranking) = self.ranking.precisions() {
            to.count(ranking.stalest);
        }
        to.factor(&solution.factor);
        to.scalars(front(&solution.innovations, len).as_flattened(), R * N);
        for target in history.targets() {
            to.scalars(&target.y, R);
            to.scalars(&[target.noise], 1);
        }
        to.scalars::<T>(&[], (R + 1) * (N - len));
        if let Some(ranking) = self.ranking.precisions() {
            to.scalars(front(&ranking.values, len), N);
        }
    }

    fn inspect(&self, mut from: Reader<'_>) -> Result<()> {
        points::inspect(&self.process, N, &mut from)?;
        ensure(!is_ranked::<W>() || from.count() <= N, Error::Corrupt)?;
        from.check_triangle::<T>(N)?;
        from.check_rest::<T>()
    }

    fn read(&mut self, mut from: Reader<'_>) {
        let (Buffers { history, solution }, ranking) = self.state_mut();
        history.len = points::read::<P>(&mut history.inputs, &mut from);
        if let Some(ranking) = ranking.precisions_mut() {
            ranking.stalest = from.count();
        }
        from.factor(&mut solution.factor, history.len);
        from.scalars(solution.innovations.as_flattened_mut(), R * N);
        solution.update_weights();
        for target in &mut history.targets {
            from.scalars(&mut target.y, R);
            target.noise = from.scalar();
        }
        if let Some(ranking) = ranking.precisions_mut() {
            from.scalars(&mut ranking.values, N);
        }
    }
}
