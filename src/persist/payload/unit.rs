//! A unit's payload: its kept readings, in raw units.

use super::earlier_unit::{EarlierFit, EarlierRecord};
use super::{Migration, ModelKind, Reader, Saved, State, Writer};
use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::model::Model;
use crate::model::unit::kept::{KEPT_READINGS, Kept};
use crate::model::unit::{HEAVIEST, Unit};
use crate::scalar::{Real, real};

/// Versions 1 and 2 hold this many of the newest readings, each without a weight. A model's payload follows.
const NEWEST_READINGS: usize = 16;

impl<T: Real, const D: usize, E: EarlierFit<T, D>> Unit<T, D, E> {
    const KEPT_SIZE: usize = 4 * 4 + KEPT_READINGS * (D + 2) * size_of::<T>();
    const NEWEST_SIZE: usize = NEWEST_READINGS * (D + 1) * size_of::<T>();

    /// Clears the unit and loads a payload that has been inspected.
    fn take_over(&mut self, saved: Saved<'_>) -> Migration {
        let mut from = saved.payload;
        let (count, _columns) = (from.count(), from.word(4));
        self.clear();
        let mut dropped = 0;
        if saved.is_earlier() {
            let (mut newest, mut recalled) = (from.take(Self::NEWEST_SIZE), 0);
            if count > NEWEST_READINGS {
                let found = &mut |x: [T; D], y| recalled += usize::from(self.observe(x, y).is_ok());
                E::recall(EarlierRecord { saved: Saved { payload: from, ..saved }, newest, found });
            }
            let unused = NEWEST_READINGS.saturating_sub(count);
            newest.take_scalars::<T>(unused * (D + 1));
            let is_learnt =
                |_: &usize| self.observe(newest.array::<T, D>(), newest.scalar()).is_ok();
            let exact = (unused..NEWEST_READINGS).filter(is_learnt).count();
            let approximate = if recalled > 0 { count - NEWEST_READINGS } else { 0 };
            return Migration {
                approximate,
                dropped: count - exact - approximate,
                ..Migration::exact(exact)
            };
        } else {
            let (len, earlier) = (from.count(), from.count());
            for index in 0..len {
                dropped += usize::from(!self.take_back(read_kept(&mut from), index < earlier));
            }
            self.count = count as u32;
            self.settle();
        }
        Migration { dropped, ..Migration::exact(count.saturating_sub(dropped)) }
    }
}

fn read_kept<T: Real, const D: usize>(from: &mut Reader<'_>) -> Kept<T, D> {
    Kept { x: from.array(), reference: from.scalar(), weight: from.scalar() }
}

impl<T: Real, const D: usize, E: EarlierFit<T, D>> State for Unit<T, D, E> {
    const KIND: u8 = ModelKind::Unit as u8;
    const SCALAR_SIZE: usize = size_of::<T>();
    const CAPACITY: usize = KEPT_READINGS;
    /// The payload is padded so that a buffer of this size also has room for a record of an earlier version.
    const PAYLOAD_SIZE: usize = match E::PAYLOAD_SIZE {
        0 => Self::KEPT_SIZE,
        of_model => 2 * 4 + Self::NEWEST_SIZE + of_model,
    };
    const NOTES_SIZE: usize = 0;
    const FITS_ANY_PRIOR: bool = true;

    fn identify_model(&self, identity: &mut Identity) {
        for name in self.prior.columns {
            identity.name(name);
        }
    }

    fn describe_state(&self, layout: &mut Identity, _notes: &mut Writer<'_>) {
        layout.name("unit");
    }

    fn write(&self, to: &mut Writer<'_>) {
        to.word(self.count.into(), 4);
        to.word(Identity::of_names(self.prior.columns), 4);
        to.count(self.len);
        to.count(self.earlier);
        for Kept { x, reference, weight } in self.readings() {
            to.scalars(x, D);
            to.scalars(&[*reference, *weight], 2);
        }
        to.scalars::<T>(&[], KEPT_READINGS.saturating_sub(self.len) * (D + 2));
        (Self::KEPT_SIZE..Self::PAYLOAD_SIZE).for_each(|_| to.word(0, 1));
    }

    fn inspect(&self, saved: Saved<'_>) -> Result<()> {
        let mut from = saved.payload;
        let (_count, columns) = (from.count(), from.word(4));
        let is_ours =
            saved.header.kind == Self::KIND && columns == Identity::of_names(self.prior.columns);
        ensure(is_ours, Error::DifferentModel)?;
        if saved.is_earlier() {
            let size = Self::NEWEST_SIZE;
            return ensure(from.len() >= size, Error::Corrupt)
                .and(from.take(size).check_rest::<T>());
        }
        let (len, earlier) = (from.count(), from.count());
        let is_sized = saved.payload.len() >= Self::KEPT_SIZE;
        ensure(is_sized && earlier <= len && len <= KEPT_READINGS, Error::Corrupt)?;
        from.check_rest::<T>()?;
        let weights = real::<T>(1.0 / HEAVIEST)..=real(HEAVIEST);
        ensure(
            (0..len).all(|_| weights.contains(&read_kept::<T, D>(&mut from).weight)),
            Error::Corrupt,
        )
    }

    fn read(&mut self, saved: Saved<'_>) {
        self.take_over(saved);
    }

    fn carry_over(&mut self, saved: Saved<'_>) -> Result<Migration> {
        self.inspect(saved).map(|()| self.take_over(saved))
    }

    fn clear_state(&mut self) {
        self.clear();
    }
}
