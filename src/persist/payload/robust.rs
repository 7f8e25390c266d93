//! The payload of the robust wrapper: its own numbers, and then its model's payload.

use super::{Migration, Parameters, Reader, Saved, State, Writer};
use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::model::Model;
use crate::model::robust::{Robust, Watch};
use crate::scalar::{Real, const_ops};

/// The bit of a record's kind that says that the model is wrapped.
const WRAPPED: u8 = 0x80;

const SIGNED: usize = 3;
const UNSIGNED: usize = 10;
const NUMBERS: usize = SIGNED + UNSIGNED;

/// The wrapper's numbers in the order of the record. Only the first [`SIGNED`] can be negative.
fn numbers<T>(watch: &mut Watch<T>) -> [&mut T; NUMBERS] {
    let Watch { noise, run, offset, offset_variance, widening, resolution } = watch;
    [
        offset,
        &mut resolution.last_target,
        &mut run.mean,
        &mut run.count,
        &mut run.evidence,
        offset_variance,
        widening,
        &mut noise.variance,
        &mut noise.readings,
        &mut noise.recent,
        &mut noise.lowest,
        &mut resolution.least_change,
        &mut resolution.count,
    ]
}

fn write_watch<T: Real>(mut watch: Watch<T>, to: &mut Writer<'_>) {
    to.scalars(&numbers(&mut watch).map(|number| *number), NUMBERS);
}

fn read_watch<T: Real>(from: &mut Reader<'_>) -> Watch<T> {
    let mut watch = Watch::NEW;
    numbers(&mut watch).into_iter().for_each(|number| *number = from.scalar());
    watch
}

fn inspect_watch<T: Real>(from: &mut Reader<'_>) -> Result<()> {
    ensure((0..SIGNED).all(|_| from.scalar::<T>().is_finite()), Error::Corrupt)?;
    ensure((0..UNSIGNED).all(|_| const_ops::is_non_negative(from.scalar::<T>())), Error::Corrupt)
}

/// The wrapper's numbers, if the record has any, and the record as its model would have written it.
pub(in crate::persist) fn without_wrapper(mut saved: Saved<'_>) -> (Option<Reader<'_>>, Saved<'_>) {
    let is_wrapped = saved.header.kind & WRAPPED != 0;
    let watch = is_wrapped.then(|| saved.payload.take(NUMBERS * saved.header.scalar_size));
    saved.header.kind &= !WRAPPED;
    saved.has_learnt_noise |= is_wrapped;
    (watch, saved)
}

impl<T: Real, M: Model<Scalar = T> + State> State for Robust<M> {
    const KIND: u8 = WRAPPED | M::KIND;
    const SCALAR_SIZE: usize = M::SCALAR_SIZE;
    const CAPACITY: usize = M::CAPACITY;
    const PAYLOAD_SIZE: usize = NUMBERS * size_of::<T>() + M::PAYLOAD_SIZE;
    const SMALL_SIZE: usize = NUMBERS * size_of::<T>() + M::SMALL_SIZE;
    const NOTES_SIZE: usize = M::NOTES_SIZE;

    fn identify_model(&self, identity: &mut Identity) {
        self.model.identify_model(identity);
    }

    fn describe_state(&self, layout: &mut Identity, notes: &mut Writer<'_>) {
        self.model.describe_state(layout, notes);
    }

    fn write(&self, to: &mut Writer<'_>) {
        write_watch(self.watch, to);
        self.model.write(to);
    }

    fn write_small(&self, to: &mut Writer<'_>) {
        write_watch(self.watch, to);
        self.model.write_small(to);
    }

    fn inspect(&self, mut from: Reader<'_>) -> Result<()> {
        inspect_watch::<T>(&mut from)?;
        self.model.inspect(from)
    }

    fn read(&mut self, mut from: Reader<'_>) {
        self.watch = read_watch(&mut from);
        self.model.read(from);
    }

    fn carry_over(&mut self, saved: Saved<'_>) -> Result<Migration> {
        let (watch, saved) = without_wrapper(saved);
        watch.map_or(Ok(()), |mut from| inspect_watch::<T>(&mut from))?;
        let migration = self.model.carry_over(saved)?;
        self.watch = watch.map_or(Watch::NEW, |mut from| read_watch(&mut from));
        Ok(migration)
    }

    fn clear_state(&mut self) {
        self.clear();
    }
}

impl<M: Model + Parameters> Parameters for Robust<M> {
    type Settings = M::Settings;

    fn write_parameters(&self, to: &mut Writer<'_>) {
        self.model.write_parameters(to);
    }

    fn settings_from(&self, saved: Reader<'_>) -> Result<M::Settings> {
        self.model.settings_from(saved)
    }

    fn swap_settings(&mut self, settings: &mut M::Settings) {
        self.model.swap_settings(settings);
    }
}
