//! The payload of the robust wrapper: its own numbers, and then its model's payload.

use super::State;
use super::bytes::{Reader, Writer};
use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::model::Model;
use crate::model::robust::{Robust, Watch};
use crate::scalar::{Real, const_ops};

/// The bit of a record's kind that says that the model is wrapped.
const WRAPPED: u8 = 0x80;

const SIGNED: usize = 3;
const UNSIGNED: usize = 10;

/// The wrapper's numbers in the order of the record. Only the first [`SIGNED`] can be negative.
fn numbers<T>(watch: &mut Watch<T>) -> [&mut T; SIGNED + UNSIGNED] {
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

impl<T: Real, M: Model<Scalar = T> + State> State for Robust<M> {
    const KIND: u8 = WRAPPED | M::KIND;
    const SCALAR_SIZE: usize = M::SCALAR_SIZE;
    const CAPACITY: usize = M::CAPACITY;
    const PAYLOAD_SIZE: usize = (SIGNED + UNSIGNED) * size_of::<T>() + M::PAYLOAD_SIZE;

    fn identify_model(&self, identity: &mut Identity) {
        self.model.identify_model(identity);
    }

    fn write(&self, to: &mut Writer<'_>) {
        to.scalars(&numbers(&mut { self.watch }).map(|number| *number), SIGNED + UNSIGNED);
        self.model.write(to);
    }

    fn inspect(&self, mut from: Reader<'_>) -> Result<()> {
        ensure((0..SIGNED).all(|_| from.scalar::<T>().is_finite()), Error::Corrupt)?;
        ensure(
            (0..UNSIGNED).all(|_| const_ops::is_non_negative(from.scalar::<T>())),
            Error::Corrupt,
        )?;
        self.model.inspect(from)
    }

    fn read(&mut self, mut from: Reader<'_>) {
        numbers(&mut self.watch).into_iter().for_each(|number| *number = from.scalar());
        self.model.read(from);
    }
}
