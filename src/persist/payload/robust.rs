//! The payload of the robust wrapper: its own numbers, and then its model's payload.

use super::{Migration, Reader, Saved, State, Tunable, Writer};
use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::model::Model;
use crate::model::robust::{Memory, Robust, Trust, input_at};
use crate::persist::header::fingerprint;
use crate::scalar::{Real, const_ops, real};

/// The bit of a record's kind that says that the model is wrapped.
const WRAPPED: u8 = 0x80;

/// How many scalars the wrapper saves, and how many of those versions 1 and 2 have.
const NUMBERS: usize = 31;
const EARLIER_NUMBERS: usize = 13;

/// The indices of the saved numbers that cannot be negative.
const UNSIGNED: core::ops::Range<usize> = 3..24;

/// A level within this many deviations of the prior's mean is one that the prior expects.
const EXPECTED: f64 = 6.0;

/// If the level is more than this many deviations from the prior's mean, a fresh wrapper would have taken its first
/// readings for a step.
const OUT_OF_REACH: f64 = 180.0;

/// Lists the wrapper's numbers in the order of the record. A count follows them there, which is 1 for a stuck sensor.
fn numbers<T>(memory: &mut Memory<T>) -> [&mut T; NUMBERS] {
    let Memory { noise, trust, curve, pattern, path, run, resolution, .. } = memory;
    [
        &mut memory.offset,
        &mut resolution.last_target,
        &mut run.mean,
        &mut run.count,
        &mut run.evidence,
        &mut memory.offset_variance,
        &mut memory.widening,
        &mut noise.variance,
        &mut noise.readings,
        &mut noise.recent,
        &mut trust.lowest,
        &mut resolution.least_change,
        &mut resolution.count,
        &mut memory.readings,
        &mut trust.variance,
        &mut trust.mean_square,
        &mut curve.prior_factor,
        &mut curve.misfit,
        &mut curve.arrivals,
        &mut curve.untested_factor,
        &mut pattern.persistence,
        &mut pattern.shrinkage,
        &mut pattern.calm,
        &mut path.stride,
        &mut path.lowest,
        &mut path.highest,
        &mut path.last,
        &mut pattern.level,
        &mut run.last,
        &mut memory.lasting_error,
        &mut memory.probation.votes,
    ]
}

const fn memory_size(scalar_size: usize, is_earlier: bool) -> usize {
    if is_earlier { EARLIER_NUMBERS * scalar_size } else { NUMBERS * scalar_size + 4 }
}

fn write_memory<T: Real>(mut memory: Memory<T>, to: &mut Writer<'_>) {
    to.scalars(&numbers(&mut memory).map(|number| *number), NUMBERS);
    to.count(memory.is_stuck.into());
}

fn read_memory<T: Real>(from: Option<Reader<'_>>) -> Memory<T> {
    let mut memory = Memory::NEW;
    let Some(mut from) = from else { return memory };
    let is_earlier = from.len() == memory_size(size_of::<T>(), true);
    let saved = from.take_scalars::<T>(NUMBERS).values();
    numbers(&mut memory).into_iter().zip(saved).for_each(|(number, saved)| *number = saved);
    memory.is_stuck = from.count() != 0;
    if is_earlier {
        // The wrapper of versions 1 and 2 taught its model with the noise that it estimated, and kept only a run's
        // mean.
        memory.trust = Trust::starting_from(memory.noise.variance);
        memory.run.last = memory.run.mean;
        memory.pattern.level = memory.resolution.last_target - memory.offset - memory.run.mean;
    }
    memory
}

fn inspect_memory<T: Real>(from: Option<Reader<'_>>) -> Result<()> {
    let mut numbers = from.unwrap_or(Reader::ZEROS).values::<T>().take(NUMBERS).enumerate();
    let is_valid = numbers.all(|(index, number)| match UNSIGNED.contains(&index) {
        true => const_ops::is_non_negative(number),
        false => number.is_finite(),
    });
    ensure(is_valid, Error::Corrupt)
}

/// Splits a record into the wrapper's numbers, if it has any, and the record that the inner model would have written.
pub(in crate::persist) fn without_wrapper(mut saved: Saved<'_>) -> (Option<Reader<'_>>, Saved<'_>) {
    let is_wrapped = saved.header.kind & WRAPPED != 0;
    let size = memory_size(saved.header.scalar_size, saved.is_earlier());
    let memory = is_wrapped.then(|| saved.payload.take(size));
    saved.header.kind &= !WRAPPED;
    saved.has_learnt_noise |= is_wrapped;
    (memory, saved)
}

/// Splits a record as `without_wrapper` does, for the inner model `M`. The record stays marked as wrapped if `M` is
/// itself a wrapper.
fn for_model<M: State>(saved: Saved<'_>) -> (Option<Reader<'_>>, Saved<'_>) {
    let (memory, mut inner) = without_wrapper(saved);
    inner.header.kind |= saved.header.kind & M::KIND & WRAPPED;
    (memory, inner)
}

/// Returns how much of the wrapper's offset belongs in the readings of a `model` with another prior.
///
/// A wrapper whose model has the wrong mean takes the difference for a step. Once the mean is put right, the
/// readings that the model holds would be off by as much.
fn misplaced_offset<T: Real>(memory: &Memory<T>, model: &impl Model<Scalar = T>) -> T {
    let [prior, elsewhere] =
        [memory.path.last, memory.path.last + T::ONE].map(|at| model.prior_at(&input_at(at)));
    let (gap, deviation) = (prior.mean - memory.pattern.level, prior.variance.sqrt());
    if memory.is_new() || gap.abs() <= deviation * real(EXPECTED) {
        T::ZERO
    } else if (gap - memory.offset).abs()
        <= (deviation * real(EXPECTED)).at_least(gap.abs() * T::EPSILON.sqrt())
    {
        memory.offset
    } else if gap.abs() > deviation * real(OUT_OF_REACH) && prior.mean == elsewhere.mean {
        gap
    } else {
        T::ZERO
    }
}

impl<T: Real, M: Model<Scalar = T> + State> State for Robust<M> {
    const KIND: u8 = WRAPPED | M::KIND;
    const SCALAR_SIZE: usize = M::SCALAR_SIZE;
    const CAPACITY: usize = M::CAPACITY;
    const PAYLOAD_SIZE: usize = memory_size(size_of::<T>(), false) + M::PAYLOAD_SIZE;
    const EARLIER_PAYLOAD_SIZE: usize = memory_size(size_of::<T>(), true) + M::EARLIER_PAYLOAD_SIZE;
    const SMALL_SIZE: usize = memory_size(size_of::<T>(), false) + M::SMALL_SIZE;
    const NOTES_SIZE: usize = M::NOTES_SIZE;

    fn identify_model(&self, identity: &mut Identity) {
        self.model.identify_model(identity);
    }

    fn describe_state(&self, layout: &mut Identity, notes: &mut Writer<'_>) {
        self.model.describe_state(layout, notes);
    }

    fn earlier_layout(&self) -> Option<u32> {
        self.model.earlier_layout()
    }

    fn write(&self, to: &mut Writer<'_>) {
        write_memory(self.memory, to);
        self.model.write(to);
    }

    fn write_small(&self, to: &mut Writer<'_>) {
        write_memory(self.memory, to);
        self.model.write_small(to);
    }

    fn inspect(&self, saved: Saved<'_>) -> Result<()> {
        let (memory, saved) = for_model::<M>(saved);
        inspect_memory::<T>(memory)?;
        self.model.inspect(saved)
    }

    fn read(&mut self, saved: Saved<'_>) {
        let (memory, saved) = for_model::<M>(saved);
        self.memory = read_memory(memory);
        self.model.read(saved);
    }

    fn carry_over(&mut self, saved: Saved<'_>) -> Result<Migration> {
        let (memory, saved) = for_model::<M>(saved);
        inspect_memory::<T>(memory)?;
        let mut memory = read_memory::<T>(memory);
        let mut shift = T::ZERO;
        if saved.header.fingerprint != fingerprint(self) {
            shift = misplaced_offset(&memory, &self.model);
        }
        let migration = match self.model.carry_over(Saved { shift_bits: shift.to_word(), ..saved })
        {
            // The model's features cannot add a constant, so the offset has to stay in the wrapper.
            Err(Error::NotInRecord) if shift != T::ZERO => {
                shift = T::ZERO;
                self.model.carry_over(saved)?
            }
            outcome => outcome?,
        };
        memory.offset -= shift;
        memory.pattern.level += shift;
        self.memory = memory;
        // A fresh wrapper would have judged the readings against another prior.
        Ok(match shift == T::ZERO {
            true => migration,
            false => Migration {
                exact: 0,
                approximate: migration.approximate + migration.exact,
                ..migration
            },
        })
    }

    fn clear_state(&mut self) {
        self.clear();
    }
}

impl<M: Model + Tunable> Tunable for Robust<M> {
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
