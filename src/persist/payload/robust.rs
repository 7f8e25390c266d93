//! The payload of the robust wrapper: its own numbers, and then its model's payload.

use super::{Migration, Parameters, Reader, Saved, State, Writer};
use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::model::Model;
use crate::model::robust::{Robust, Trust, Watch, input_at};
use crate::persist::header::fingerprint;
use crate::scalar::{Real, const_ops, real};

/// The bit of a record's kind that says that the model is wrapped.
const WRAPPED: u8 = 0x80;

/// How many scalars the wrapper saves, and how many of those versions 1 and 2 have.
const NUMBERS: usize = 31;
const EARLIER_NUMBERS: usize = 13;

/// The numbers in this range cannot be negative.
const UNSIGNED: core::ops::Range<usize> = 3..24;

/// A level within this many deviations of the prior's mean is one that the prior expects.
const EXPECTED: f64 = 6.0;

/// Beyond this many, a fresh wrapper would have taken its first readings for a step.
const OUT_OF_REACH: f64 = 180.0;

/// The wrapper's numbers in the order of the record. A count follows them, which is 1 for a stuck sensor.
fn numbers<T>(watch: &mut Watch<T>) -> [&mut T; NUMBERS] {
    let Watch { noise, trust, curve, pattern, path, run, resolution, .. } = watch;
    [
        &mut watch.offset,
        &mut resolution.last_target,
        &mut run.mean,
        &mut run.count,
        &mut run.evidence,
        &mut watch.offset_variance,
        &mut watch.widening,
        &mut noise.variance,
        &mut noise.readings,
        &mut noise.recent,
        &mut trust.lowest,
        &mut resolution.least_change,
        &mut resolution.count,
        &mut watch.readings,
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
        &mut watch.lasting_error,
        &mut watch.probation.votes,
    ]
}

const fn watch_size(scalar_size: usize, is_earlier: bool) -> usize {
    if is_earlier { EARLIER_NUMBERS * scalar_size } else { NUMBERS * scalar_size + 4 }
}

fn write_watch<T: Real>(mut watch: Watch<T>, to: &mut Writer<'_>) {
    to.scalars(&numbers(&mut watch).map(|number| *number), NUMBERS);
    to.count(watch.is_stuck.into());
}

fn read_watch<T: Real>(from: Option<Reader<'_>>) -> Watch<T> {
    let mut watch = Watch::NEW;
    let Some(mut from) = from else { return watch };
    let is_earlier = from.len() == watch_size(size_of::<T>(), true);
    let saved = from.take_scalars::<T>(NUMBERS).values();
    numbers(&mut watch).into_iter().zip(saved).for_each(|(number, saved)| *number = saved);
    watch.is_stuck = from.count() != 0;
    if is_earlier {
        // That wrapper taught its model with the noise that it estimated, and kept only the mean of a run.
        watch.trust = Trust::starting_from(watch.noise.variance);
        watch.run.last = watch.run.mean;
        watch.pattern.level = watch.resolution.last_target - watch.offset - watch.run.mean;
    }
    watch
}

fn inspect_watch<T: Real>(from: Option<Reader<'_>>) -> Result<()> {
    let mut numbers = from.unwrap_or(Reader::ZEROS).values::<T>().take(NUMBERS).enumerate();
    let is_valid = numbers.all(|(index, number)| match UNSIGNED.contains(&index) {
        true => const_ops::is_non_negative(number),
        false => number.is_finite(),
    });
    ensure(is_valid, Error::Corrupt)
}

/// The wrapper's numbers, if the record has any, and the record as its model would have written it.
pub(in crate::persist) fn without_wrapper(mut saved: Saved<'_>) -> (Option<Reader<'_>>, Saved<'_>) {
    let is_wrapped = saved.header.kind & WRAPPED != 0;
    let size = watch_size(saved.header.scalar_size, saved.is_earlier());
    let watch = is_wrapped.then(|| saved.payload.take(size));
    saved.header.kind &= !WRAPPED;
    saved.has_learnt_noise |= is_wrapped;
    (watch, saved)
}

/// The same for a model `M`, which keeps the record's bit if it is itself a wrapper.
fn for_model<M: State>(saved: Saved<'_>) -> (Option<Reader<'_>>, Saved<'_>) {
    let (watch, mut inner) = without_wrapper(saved);
    inner.header.kind |= saved.header.kind & M::KIND & WRAPPED;
    (watch, inner)
}

/// How much of the offset belongs in the readings of a `model` with another prior.
///
/// A wrapper whose model has the wrong mean takes the difference for a step. Once the mean is put right, the
/// readings that the model holds would be off by as much.
fn misplaced_offset<T: Real>(watch: &Watch<T>, model: &impl Model<Scalar = T>) -> T {
    let [prior, elsewhere] =
        [watch.path.last, watch.path.last + T::ONE].map(|at| model.prior_at(&input_at(at)));
    let (gap, deviation) = (prior.mean - watch.pattern.level, prior.variance.sqrt());
    if watch.is_new() || gap.abs() <= deviation * real(EXPECTED) {
        T::ZERO
    } else if (gap - watch.offset).abs()
        <= (deviation * real(EXPECTED)).at_least(gap.abs() * T::EPSILON.sqrt())
    {
        watch.offset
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
    const PAYLOAD_SIZE: usize = watch_size(size_of::<T>(), false) + M::PAYLOAD_SIZE;
    const EARLIER_PAYLOAD_SIZE: usize = watch_size(size_of::<T>(), true) + M::EARLIER_PAYLOAD_SIZE;
    const SMALL_SIZE: usize = watch_size(size_of::<T>(), false) + M::SMALL_SIZE;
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
        write_watch(self.watch, to);
        self.model.write(to);
    }

    fn write_small(&self, to: &mut Writer<'_>) {
        write_watch(self.watch, to);
        self.model.write_small(to);
    }

    fn inspect(&self, saved: Saved<'_>) -> Result<()> {
        let (watch, saved) = for_model::<M>(saved);
        inspect_watch::<T>(watch)?;
        self.model.inspect(saved)
    }

    fn read(&mut self, saved: Saved<'_>) {
        let (watch, saved) = for_model::<M>(saved);
        self.watch = read_watch(watch);
        self.model.read(saved);
    }

    fn carry_over(&mut self, saved: Saved<'_>) -> Result<Migration> {
        let (watch, saved) = for_model::<M>(saved);
        inspect_watch::<T>(watch)?;
        let mut watch = read_watch::<T>(watch);
        let mut shift = T::ZERO;
        if saved.header.fingerprint != fingerprint(self) {
            shift = misplaced_offset(&watch, &self.model);
        }
        let migration = match self.model.carry_over(Saved { shift_bits: shift.to_word(), ..saved })
        {
            // Its features cannot add a constant, so the offset has to stay where it is.
            Err(Error::NotInRecord) if shift != T::ZERO => {
                shift = T::ZERO;
                self.model.carry_over(saved)?
            }
            outcome => outcome?,
        };
        watch.offset -= shift;
        watch.pattern.level += shift;
        self.watch = watch;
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
