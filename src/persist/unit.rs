//! What the `Unit` of `picogp export --learnable` is made of. Only exported source needs these names.
//!
//! A unit learns in the scaled units of one fit, and the next firmware may bring another fit, with other
//! scales, features or transforms. So a unit also keeps its newest readings as they were given, and
//! [`migrate`](crate::Migrate::migrate) teaches those to the new fit.

use super::bytes::{Reader, Writer};
use super::saved::Saved;
use super::{Migrate, Migration, ModelKind, State, restore, slots};
use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::input::StoredInput;
use crate::model::{Model, Predict};
use crate::scalar::Real;

/// How many readings a unit keeps. A calibration has two or three, and may be repeated a few times.
pub const KEPT_READINGS: usize = 16;

/// A model in scaled units, and the newest of its readings in raw ones.
#[derive(Clone, Debug)]
pub struct Learner<M: Model> {
    /// The model in scaled units.
    pub scaled: M,
    /// How many readings it has learnt.
    count: u32,
    /// The newest last.
    newest: [(M::Input, M::Scalar); KEPT_READINGS],
}

impl<M: Model> Learner<M> {
    /// One that has no readings of its own yet.
    pub const fn new(scaled: M) -> Self {
        Self { scaled, count: 0, newest: [(M::Input::ORIGIN, M::Scalar::ZERO); KEPT_READINGS] }
    }

    /// Keeps a raw reading that the model has just learnt, in place of the oldest.
    pub fn keep(&mut self, inputs: M::Input, target: M::Scalar) {
        let mut reading = (inputs, target);
        for place in self.newest.iter_mut().rev() {
            core::mem::swap(place, &mut reading);
        }
        self.count = self.count.saturating_add(1);
    }
}

type InputOf<U> = <<U as Unit>::Scaled as Predict>::Input;
type ScalarOf<U> = <<U as Unit>::Scaled as Predict>::Scalar;

/// An exported unit. This gives it [`Migrate`](crate::Migrate), and so a place in a `flash::Store`.
///
/// Under the same fit it carries on bit for bit. Under another it starts afresh, on the stack, and learns its
/// kept readings again. Older ones are dropped, and so is any that the new fit refuses. Other columns give
/// [`Error::DifferentModel`].
pub trait Unit: Sized {
    /// The model in scaled units.
    type Scaled: Model + State;

    /// The names of the inputs in order, and then the target's.
    const COLUMNS: &'static [&'static str];

    /// A checksum of the fit.
    const FIT: u32;

    /// As [`Persist::SAVED_SIZE`](crate::Persist::SAVED_SIZE).
    const SAVED_SIZE: usize = <Self as Migrate>::RECORD_SIZE;

    /// A unit without readings of its own.
    fn fresh() -> Self;

    /// What it has learnt.
    fn learner(&self) -> &Learner<Self::Scaled>;

    /// The same, to change.
    fn learner_mut(&mut self) -> &mut Learner<Self::Scaled>;

    /// Learns a raw reading, and [keeps](Learner::keep) it.
    ///
    /// # Errors
    /// Those of [`Model::observe`]. Nothing changes.
    fn learn(&mut self, inputs: InputOf<Self>, target: ScalarOf<Self>) -> Result<()>;

    /// As [`Persist::save`](crate::Persist::save), with its errors.
    fn save(&self, buffer: &mut [u8]) -> Result<usize> {
        self.record().write(buffer)
    }

    /// As [`Persist::restore`](crate::Persist::restore), with its errors.
    fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        restore::restore(self, bytes)
    }

    /// As [`Persist::save_next`](crate::Persist::save_next), with its errors.
    fn save_next(&self, slots: [&[u8]; 2], buffer: &mut [u8]) -> Result<usize> {
        slots::save_next(self, slots, buffer)
    }

    /// As [`Persist::restore_newest`](crate::Persist::restore_newest), with its errors.
    fn restore_newest(&mut self, slots: [&[u8]; 2]) -> Result<()> {
        slots::restore_newest(self, slots)
    }
}

const fn readings_size<U: Unit>() -> usize {
    let (words, word_size) = InputOf::<U>::SHAPE;
    KEPT_READINGS * (words * word_size + size_of::<ScalarOf<U>>())
}

/// Nothing else tells whether raw readings still mean the same.
fn columns_fingerprint<U: Unit>() -> u64 {
    let mut identity = Identity::new();
    for name in U::COLUMNS {
        identity.name(name);
    }
    identity.finish().into()
}

/// Checks all that comes before the model's payload, and moves past it.
fn inspect_readings<U: Unit>(from: &mut Reader<'_>) -> Result<()> {
    let (_count, columns) = (from.count(), from.word(4));
    ensure(columns == columns_fingerprint::<U>(), Error::DifferentModel)?;
    let readings = from.take(readings_size::<U>());
    ensure(readings.len() == readings_size::<U>(), Error::Corrupt)?;
    readings.check_rest::<ScalarOf<U>>()
}

impl<U: Unit> State for U {
    const KIND: u8 = ModelKind::Unit as u8;
    const SCALAR_SIZE: usize = U::Scaled::SCALAR_SIZE;
    const CAPACITY: usize = KEPT_READINGS;
    const PAYLOAD_SIZE: usize = 8 + readings_size::<U>() + U::Scaled::PAYLOAD_SIZE;
    const EARLIER_PAYLOAD_SIZE: usize = 8 + readings_size::<U>() + U::Scaled::EARLIER_PAYLOAD_SIZE;
    const NOTES_SIZE: usize = 0;

    fn identify_model(&self, identity: &mut Identity) {
        self.learner().scaled.identify_model(identity.count(U::FIT as usize));
    }

    fn describe_state(&self, layout: &mut Identity, _notes: &mut Writer<'_>) {
        layout.name("unit");
    }

    fn write(&self, to: &mut Writer<'_>) {
        let Learner { scaled, count, newest } = self.learner();
        to.word((*count).into(), 4);
        to.word(columns_fingerprint::<U>(), 4);
        for &(inputs, target) in newest {
            to.inputs(&[inputs], 1);
            to.scalars(&[target], 1);
        }
        scaled.write(to);
    }

    fn inspect(&self, mut saved: Saved<'_>) -> Result<()> {
        inspect_readings::<U>(&mut saved.payload)?;
        self.learner().scaled.inspect(saved)
    }

    fn read(&mut self, mut saved: Saved<'_>) {
        let from = &mut saved.payload;
        let Learner { scaled, count, newest } = self.learner_mut();
        (*count, _) = (from.word(4) as u32, from.word(4));
        newest.fill_with(|| (from.input(), from.scalar()));
        scaled.read(saved);
    }

    fn carry_over(&mut self, saved: Saved<'_>) -> Result<Migration> {
        let mut from = saved.payload;
        let count = from.count();
        if saved.fits(self) {
            self.read(saved);
            return Ok(Migration::exact(count));
        }
        ensure(saved.header.has_shape_of::<U>(), Error::DifferentModel)?;
        inspect_readings::<U>(&mut { saved.payload })?;

        *self = U::fresh();
        let _columns = from.word(4);
        let readings = (0..KEPT_READINGS).map(|_| (from.input(), from.scalar()));
        let kept = readings.skip(KEPT_READINGS.saturating_sub(count));
        let exact = kept.filter(|&(inputs, target)| self.learn(inputs, target).is_ok()).count();
        Ok(Migration { dropped: count.saturating_sub(exact), ..Migration::exact(exact) })
    }

    fn clear_state(&mut self) {
        *self = U::fresh();
    }
}
