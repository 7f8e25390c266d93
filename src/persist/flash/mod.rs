//! Storing a model in a range of NOR flash, through the traits of `embedded-storage` 0.3.
//!
//! ```
//! use embedded_storage::nor_flash::NorFlash;
//! use picogp::flash::{Store, StoreError};
//! use picogp::{Error, prelude::*};
//!
//! fn run<F: NorFlash>(flash: F) -> Result<(), StoreError<F::Error>> {
//!     let mut store = Store::new(flash, 0x3_C000..0x4_0000)?;
//!     let mut model = Window::<_, 24>::new(kernel::Matern32::new(1.0_f32), Noise::std_dev(0.1));
//!     match store.migrate(&mut model) {
//!         Ok(_) | Err(StoreError::Record(Error::NotASavedModel)) => {} // the second: not calibrated yet
//!         Err(cause) => return Err(cause),
//!     }
//!     model.observe(0.5, 1.0)?;
//!     store.save(model.record())
//! }
//! ```

mod ring;
mod search;

use super::saved::Saved;
use super::{Migration, Persist, Record, RecordInfo, State, Tunable, migrate};
use crate::error::{Error, ensure};
use crate::model::{OutputCount, Outputs};
use core::fmt;
use core::ops::Range;
use embedded_storage::nor_flash::NorFlash;
use ring::{Cached, Ring};
use search::Place;

/// Why a [`Store`] failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum StoreError<E> {
    /// The flash's own error.
    Flash(E),
    /// The flash works, but the record does not suit the model, or the range does not suit the record.
    Record(Error),
}

impl<E> From<Error> for StoreError<E> {
    fn from(cause: Error) -> Self {
        Self::Record(cause)
    }
}

impl<E: fmt::Debug> fmt::Display for StoreError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flash(cause) => write!(f, "the flash failed: {cause:?}"),
            Self::Record(cause) => cause.fmt(f),
        }
    }
}

impl<E: fmt::Debug> core::error::Error for StoreError<E> {}

/// Keeps the newest [`Record`] of one model in a range of flash.
///
/// Each record goes after the one before it, round the range, so all pages wear alike. A power cut at any
/// byte, or in an erase, leaves the old record or the new. A load gives the newest whole record, whatever has
/// happened to the others, and a save passes over a page that is worn out. A call takes 256 bytes of buffer on the stack,
/// whatever the model's size.
///
/// Small records share a page. But the first record that a `Store` saves starts on a fresh page, since a write that was
/// cut off may have left words that only look erased. So keep the `Store` between saves.
///
/// The flash's read size and write size must each be at most 256 bytes and divide its erase size. Other sizes are a
/// compile error.
#[derive(Clone, Debug)]
pub struct Store<F> {
    ring: Ring<F>,
    /// The newest record, if this store wrote it. The rest of its page is then erased.
    written: Option<Place>,
    /// Whether the caller has borrowed the flash since the last save, and so may have changed it.
    was_lent: bool,
}

impl<F: NorFlash> Store<F> {
    /// Creates a store on the pages in `range`, whatever they hold. They must have room for two records, each rounded
    /// up to whole pages. Pass `&mut flash` to only lend the flash.
    ///
    /// # Errors
    /// [`Error::InvalidFlashRange`].
    pub fn new(flash: F, range: Range<u32>) -> Result<Self, Error> {
        Ok(Self { ring: Ring::new(flash, range)?, written: None, was_lent: false })
    }

    /// Lends out the flash, for access to what lies outside the range.
    pub fn flash_mut(&mut self) -> &mut F {
        self.was_lent = true;
        &mut self.ring.flash
    }

    /// Writes the record, and reads it back. If a page does not take it, the next one is tried.
    ///
    /// # Errors
    /// [`Error::FlashTooSmall`]. If no page takes the record, the flash's own error or [`Error::NotWritten`]. The flash
    /// then holds the old record or the new.
    pub fn save<M: State>(&mut self, record: Record<'_, M>) -> Result<(), StoreError<F::Error>> {
        let (size, written) = (record.size(), self.written.take());
        let (pages, all_pages) = (size.div_ceil(F::ERASE_SIZE), self.ring.len() / F::ERASE_SIZE);
        ensure(2 * pages <= all_pages, Error::FlashTooSmall)?;
        let is_known = written.is_some() && !self.was_lent;
        let newest = if is_known { written } else { self.ring.read(|ring| ring.newest())? };
        self.was_lent = false;

        // A save that was cut off may hold the next sequence number, in words that can be read only now and then.
        let stride = if newest == written { 1 } else { 2 };
        let sequence = newest.map_or(0, |newest| newest.sequence.saturating_add(stride));
        let behind =
            written.filter(|_| newest == written).and_then(|it| Self::room_after(it, size));
        let Range { start: first_taken, end: first_free } = Self::pages_of(newest);
        let free = first_free..(first_taken + all_pages + 1).saturating_sub(pages);

        let mut outcome = Err(Error::FlashTooSmall.into());
        for start in behind.into_iter().chain(free.map(|page| page * F::ERASE_SIZE)) {
            let place = Place { sequence, start: self.ring.wrapped(start), size };
            outcome = self.write(record, place, is_known);
            if outcome.is_ok() {
                self.written = Some(place);
                break;
            }
        }
        outcome
    }

    /// Erases every record, as for a return to the factory's state. The newest goes last, so a power cut cannot
    /// bring back an older one.
    ///
    /// # Errors
    /// The flash's own error, or [`Error::NotWritten`], if a record is still there.
    pub fn erase(&mut self) -> Result<(), StoreError<F::Error>> {
        self.written = None;
        let first_free = Self::pages_of(self.ring.read(|ring| ring.newest())?).end;
        let mut outcome = Err(Error::NotWritten.into());
        for page in first_free..first_free + self.ring.len() / F::ERASE_SIZE {
            // A page that is worn out does no harm, as long as it holds no whole record.
            if let Err(cause) = self.ring.erase_page(page * F::ERASE_SIZE) {
                outcome = Err(StoreError::Flash(cause));
            }
        }
        if self.ring.read(|ring| ring.newest())?.is_none() { Ok(()) } else { outcome }
    }

    /// Loads the newest record with [`Persist::migrate`]. Call it at every boot: if the firmware has not changed, the
    /// model carries on bit for bit. [`Migration::fell_back`] tells whether a later save has been lost.
    ///
    /// # Errors
    /// [`Error::NotASavedModel`] if there is no whole record, as at a first boot or after damage; the flash's own
    /// error, if more than single words of the flash fail; and those of [`Persist::migrate`]. An error leaves the model
    /// unchanged, except that a flash that fails after the record has been checked can leave the model cleared.
    pub fn migrate<const R: usize>(
        &mut self,
        model: &mut impl Persist<R>,
    ) -> Result<Migration, StoreError<F::Error>>
    where
        Outputs: OutputCount<R>,
    {
        self.load(|saved| migrate::migrate(model, saved))
    }

    /// Loads the newest record with [`Persist::restore`]. The code is some kilobytes smaller than that of
    /// [`migrate`](Self::migrate), but it refuses the record of a model that is built differently, and does not report
    /// a later save that was lost. The record stays as it is, so the update that changes the model can call `migrate`.
    ///
    /// # Errors
    /// As for [`migrate`](Self::migrate), with those of [`Persist::restore`].
    pub fn restore<M: State>(&mut self, model: &mut M) -> Result<(), StoreError<F::Error>> {
        self.with_newest(
            |_, _| (),
            |saved| {
                saved.check_fit(model)?;
                model.read(saved);
                saved.check_source(model)
            },
        )
        .map(|_| ())
    }

    /// Loads the newest record with [`Persist::restore_tuned`].
    ///
    /// # Errors
    /// Those of [`migrate`](Self::migrate) and of [`Persist::restore_tuned`].
    pub fn restore_tuned(
        &mut self,
        model: &mut impl Tunable,
    ) -> Result<Migration, StoreError<F::Error>> {
        self.load(|saved| migrate::restore_tuned(model, saved))
    }

    /// Describes the newest record.
    ///
    /// # Errors
    /// The flash's own error, [`Error::NotASavedModel`], and those of [`RecordInfo::of`].
    pub fn info(&mut self) -> Result<RecordInfo, StoreError<F::Error>> {
        self.with_newest(|_, _| (), RecordInfo::describe).map(|(info, _)| info)
    }

    fn load(
        &mut self,
        load: impl FnOnce(Saved<'_>) -> Result<Migration, Error>,
    ) -> Result<Migration, StoreError<F::Error>> {
        let (migration, fell_back) =
            self.with_newest(|ring, place| ring.has_traces_after(place), load)?;
        Ok(Migration { fell_back, ..migration })
    }

    /// Returns the result of `action` on the newest record, and that of a `survey` of the flash around the record.
    fn with_newest<R, S>(
        &mut self,
        survey: impl FnOnce(&Cached<'_, F>, Place) -> S,
        action: impl FnOnce(Saved<'_>) -> Result<R, Error>,
    ) -> Result<(R, S), StoreError<F::Error>> {
        self.ring.read(|ring| {
            let place = ring.newest().ok_or(Error::NotASavedModel)?;
            let found = survey(ring, place);
            let outcome = ring.try_read(|| action(Saved::open(ring.from(place.start))?));
            Ok((outcome.map_err(StoreError::Flash)??, found))
        })?
    }

    /// Writes the record and reads it back. Unless the other records are known, it also checks that none of them would
    /// hide this one.
    fn write<M: State>(
        &mut self,
        record: Record<'_, M>,
        place: Place,
        knows_others: bool,
    ) -> Result<(), StoreError<F::Error>> {
        self.ring.write(place.start, place.size, |to| record.write_to(place.sequence, to))?;
        let is_found = self.ring.read(|ring| match knows_others {
            true => ring.is_whole(place),
            false => ring.newest() == Some(place),
        })?;
        Ok(ensure(is_found, Error::NotWritten)?)
    }

    /// Returns the pages that a record touches. Their numbers may run on past the end of the range.
    fn pages_of(place: Option<Place>) -> Range<usize> {
        let pages = |Place { start, size, .. }| {
            start / F::ERASE_SIZE..(start + size).div_ceil(F::ERASE_SIZE)
        };
        place.map_or(0..0, pages)
    }

    /// Returns the position after a record, if `size` more bytes fit there within the page in which the record starts.
    fn room_after(place: Place, size: usize) -> Option<usize> {
        let in_page = place.start % F::ERASE_SIZE;
        let used = place.size.checked_next_multiple_of(F::WRITE_SIZE)?;
        (in_page.checked_add(used)?.checked_add(size)? <= F::ERASE_SIZE).then(|| place.start + used)
    }
}
