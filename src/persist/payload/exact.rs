//! The payload of the kernel view.

use super::points::{self, Points};
use super::{Migration, ModelKind, Reader, Saved, State, Tunable, Writer, parameters};
use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::kernel::{Hyperparameters, Process};
use crate::linalg::{front, packed_len, shifted_by};
use crate::model::exact::{Buffers, Eviction, ExactGp, Ranking, Target, WhenFull};
use crate::model::{Noise, Observation};
use crate::scalar::Real;
use core::borrow::BorrowMut;
use core::mem::swap;

/// The size of the start of a small payload: the count of readings, and the flag that says whether their noises follow
/// their targets.
const SMALL_START_SIZE: usize = 8;

const fn payload_size<P: Process>(capacity: usize, outputs: usize, is_ranked: bool) -> usize {
    let scalars = packed_len(capacity) + (2 * outputs + 1) * capacity;
    let ranking = if is_ranked { 4 + capacity * size_of::<P::Scalar>() } else { 0 };
    points::size::<P>(capacity) + scalars * size_of::<P::Scalar>() + ranking
}

const fn small_size<P: Process>(len: usize, outputs: usize, has_noises: bool) -> usize {
    let scalars = outputs + has_noises as usize;
    SMALL_START_SIZE + len * (points::input_size::<P>() + scalars * size_of::<P::Scalar>())
}

const fn is_ranked<W: WhenFull>() -> bool {
    matches!(W::EVICTION, Eviction::LeastInformative)
}

impl<T: Real, P, const N: usize, W: WhenFull, S, const R: usize> State for ExactGp<P, N, W, S, R>
where
    P: Process<Scalar = T>,
    S: BorrowMut<Buffers<P, N, R>>,
{
    const KIND: u8 = match W::EVICTION {
        Eviction::Never => ModelKind::Gp,
        Eviction::Oldest => ModelKind::Window,
        Eviction::LeastInformative => ModelKind::InformativeWindow,
    } as u8;
    const SCALAR_SIZE: usize = size_of::<T>();
    const CAPACITY: usize = N;
    const OUTPUTS: usize = R;
    const PAYLOAD_SIZE: usize = payload_size::<P>(N, R, is_ranked::<W>());
    const SMALL_SIZE: usize = small_size::<P>(N, R, true);
    const NOTES_SIZE: usize = 0;

    fn identify_model(&self, identity: &mut Identity) {
        points::identify(&self.process, self.noise, identity);
    }

    fn describe_state(&self, layout: &mut Identity, _: &mut Writer<'_>) {
        points::describe::<P>(layout);
    }

    fn write(&self, to: &mut Writer<'_>) {
        let (Buffers { history, solution }, len) = (self.buffers(), self.len());
        points::write(&self.process, history.inputs(), N, to);
        if let Some(ranking) = self.ranking.precisions() {
            to.count(ranking.stalest);
        }
        to.factor(&solution.factor);
        to.scalars(front(&solution.innovations, len).as_flattened(), R * N);
        write_targets(history.targets(), true, to);
        to.scalars::<T>(&[], (R + 1) * (N - len));
        if let Some(ranking) = self.ranking.precisions() {
            to.scalars(front(&ranking.values, len), N);
        }
    }

    fn write_small(&self, to: &mut Writer<'_>) {
        let history = &self.buffers().history;
        let has_noises = history.targets().iter().any(|target| target.own_noise().is_some());
        to.count(history.len());
        to.count(has_noises.into());
        to.inputs(history.inputs(), history.len());
        write_targets(history.targets(), has_noises, to);
    }

    fn inspect(&self, Saved { payload: mut from, .. }: Saved<'_>) -> Result<()> {
        Points::take::<P>(N, &mut from)?.check_probes(&self.process)?;
        ensure(!is_ranked::<W>() || from.count() <= N, Error::Corrupt)?;
        from.check_triangle::<T>(N)?;
        from.check_rest::<T>()
    }

    fn read(&mut self, Saved { payload: mut from, .. }: Saved<'_>) {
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

    fn carry_over(&mut self, saved: Saved<'_>) -> Result<Migration> {
        if saved.fits(self) {
            self.read(saved);
            return Ok(Migration::exact(self.len()));
        }
        let (len, readings) = saved_readings::<T, P, R>(&saved)?;
        let too_old = if is_ranked::<W>() { 0 } else { len.saturating_sub(N) };
        self.reset();
        // A reading that the new settings refuse is counted as dropped.
        readings.skip(too_old).for_each(|reading| _ = self.add_one(reading));
        Ok(Migration { dropped: len - self.len(), ..Migration::exact(self.len()) })
    }

    fn clear_state(&mut self) {
        self.reset();
    }
}

fn write_targets<T: Real, const R: usize>(
    targets: &[Target<T, R>],
    with_noises: bool,
    to: &mut Writer<'_>,
) {
    for target in targets {
        to.scalars(&target.y, R);
        to.scalars(&[target.noise], with_noises.into());
    }
}

type SavedReading<P, const R: usize> =
    Observation<<P as Process>::Input, <P as Process>::Scalar, [<P as Process>::Scalar; R]>;

/// Returns the number of readings in a record of any capacity, policy and form, and the readings, oldest first.
fn saved_readings<T: Real, P: Process<Scalar = T>, const R: usize>(
    saved: &Saved<'_>,
) -> Result<(usize, impl Iterator<Item = SavedReading<P, R>>)> {
    let (mut from, capacity) = (saved.payload, saved.header.capacity);
    let is_ranked = match ModelKind::of(saved.header.kind)? {
        ModelKind::Gp | ModelKind::Window => false,
        ModelKind::InformativeWindow => true,
        _ => return Err(Error::DifferentModel),
    };
    let (points, has_noises) = if saved.is_small {
        let (len, has_noises) = (from.count(), from.count() != 0);
        let is_whole =
            len <= capacity && saved.payload.len() == small_size::<P>(len, R, has_noises);
        ensure(is_whole, Error::Corrupt)?;
        (Points::take_unprobed::<P>(len, &mut from)?, has_noises)
    } else {
        ensure(from.len() == payload_size::<P>(capacity, R, is_ranked), Error::DifferentModel)?;
        let points = Points::take::<P>(capacity, &mut from)?;
        from.take(if is_ranked { 4 } else { 0 });
        from = from.after::<T>(packed_len(capacity) + R * capacity);
        (points, true)
    };
    from.check_rest::<T>()?;
    let shift = saved.shift();
    let readings = points.inputs().map(move |x| {
        let target =
            Target { y: from.array(), noise: if has_noises { from.scalar() } else { -T::ONE } };
        Observation { x, y: shifted_by(target.y, shift), noise: target.own_noise() }
    });
    Ok((points.len, readings))
}

impl<T: Real, P, const N: usize, W: WhenFull, S> Tunable for ExactGp<P, N, W, S>
where
    P: Process<Scalar = T, Kernel: Hyperparameters>,
    S: BorrowMut<Buffers<P, N>>,
{
    type Settings = (P::Kernel, Noise<T>);

    fn write_parameters(&self, to: &mut Writer<'_>) {
        parameters::write(|| self.parameters(), to);
    }

    fn settings_from(&self, saved: Reader<'_>) -> Result<Self::Settings> {
        let trial = self.trial(parameters::read(self.parameters(), saved)?)?;
        Ok((trial.kernel, trial.noise))
    }

    fn swap_settings(&mut self, (kernel, noise): &mut Self::Settings) {
        swap(self.process.kernel_mut(), kernel);
        swap(&mut self.noise, noise);
    }
}
