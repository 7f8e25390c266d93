//! A unit's payload: its kept readings, and then its model's payload.

use super::{Migration, ModelKind, Reader, Saved, State, Writer};
use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::input::{Sensors, StoredInput};
use crate::model::unit::{KEPT_READINGS, Unit};
use crate::model::{Model, Observation};
use crate::scalar::Real;

/// The count of readings, and the fingerprint of the columns.
const WORDS_SIZE: usize = 8;

impl<T: Real, M: Model<Scalar = T>, const D: usize> Unit<M, D> {
    /// Versions 1 and 2 hold no noise for a reading.
    const fn readings_size(is_earlier: bool) -> usize {
        let ((words, word_size), scalars) = (M::Input::SHAPE, if is_earlier { 1 } else { 2 });
        KEPT_READINGS * (words * word_size + scalars * size_of::<T>())
    }

    /// Nothing else tells whether raw readings still mean the same.
    fn columns_fingerprint(&self) -> u64 {
        let mut identity = Identity::new();
        for name in self.columns {
            identity.name(name);
        }
        identity.finish().into()
    }

    /// Checks all that comes before the model's payload, and moves past it.
    fn inspect_readings(&self, saved: &mut Saved<'_>) -> Result<()> {
        let size = Self::readings_size(saved.is_earlier());
        let (_count, columns) = (saved.payload.count(), saved.payload.word(4));
        ensure(columns == self.columns_fingerprint(), Error::DifferentModel)?;
        let mut readings = saved.payload.take(size);
        ensure(readings.len() == size, Error::Corrupt)?;
        (0..KEPT_READINGS).try_for_each(|_| {
            let reading = Self::read_reading(&mut readings, saved.is_earlier());
            reading.checked().map(drop).map_err(|_| Error::Corrupt)
        })
    }

    fn read_reading(from: &mut Reader<'_>, is_earlier: bool) -> Observation<M::Input, T> {
        let (x, y) = (from.input(), from.scalar());
        let noise = if is_earlier { -T::ONE } else { from.scalar() };
        Observation { x, y, noise: (noise != -T::ONE).then_some(noise) }
    }
}

impl<T: Real, M, const D: usize> State for Unit<M, D>
where
    M: Model<Scalar = T, Input: Sensors<D>> + State,
{
    const KIND: u8 = ModelKind::Unit as u8;
    const SCALAR_SIZE: usize = M::SCALAR_SIZE;
    const CAPACITY: usize = KEPT_READINGS;
    const PAYLOAD_SIZE: usize = WORDS_SIZE + Self::readings_size(false) + M::PAYLOAD_SIZE;
    const EARLIER_PAYLOAD_SIZE: usize =
        WORDS_SIZE + Self::readings_size(true) + M::EARLIER_PAYLOAD_SIZE;
    const NOTES_SIZE: usize = 0;

    /// The fit's checksum covers its scalings.
    fn identify_model(&self, identity: &mut Identity) {
        self.model.model.identify_model(identity.count(self.fit as usize));
    }

    fn describe_state(&self, layout: &mut Identity, _notes: &mut Writer<'_>) {
        layout.name("unit");
    }

    fn write(&self, to: &mut Writer<'_>) {
        to.word(self.count.into(), 4);
        to.word(self.columns_fingerprint(), 4);
        for Observation { x, y, noise } in self.newest {
            to.inputs(&[x], 1);
            to.scalars(&[y, noise.unwrap_or(-T::ONE)], 2);
        }
        self.model.model.write(to);
    }

    fn inspect(&self, mut saved: Saved<'_>) -> Result<()> {
        self.inspect_readings(&mut saved)?;
        self.model.model.inspect(saved)
    }

    fn read(&mut self, mut saved: Saved<'_>) {
        let (is_earlier, from) = (saved.is_earlier(), &mut saved.payload);
        (self.count, _) = (from.word(4) as u32, from.word(4));
        self.newest.fill_with(|| Self::read_reading(from, is_earlier));
        self.model.model.read(saved);
    }

    fn carry_over(&mut self, saved: Saved<'_>) -> Result<Migration> {
        let mut from = saved.payload;
        let (count, _columns) = (from.count(), from.word(4));
        if saved.fits(self) {
            self.read(saved);
            return Ok(Migration::exact(count));
        }
        ensure(saved.header.has_shape_of::<Self>(), Error::DifferentModel)?;
        self.inspect_readings(&mut { saved })?;

        self.clear();
        let readings =
            (0..KEPT_READINGS).map(|_| Self::read_reading(&mut from, saved.is_earlier()));
        let kept = readings.skip(KEPT_READINGS.saturating_sub(count));
        let is_learnt = |&Observation { x, y, noise }: &Observation<M::Input, T>| {
            self.learn(Observation { x, y: [y + saved.shift()], noise }).is_ok()
        };
        let exact = kept.filter(is_learnt).count();
        Ok(Migration { dropped: count.saturating_sub(exact), ..Migration::exact(exact) })
    }

    fn clear_state(&mut self) {
        self.clear();
    }
}
