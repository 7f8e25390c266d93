//! A model in a range of NOR flash, through the traits of `embedded-storage` 0.3.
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

use super::bytes::Reader;
use super::header::{Header, OVERHEAD};
use super::saved::Saved;
use super::{Migrate, Migration, Record, RecordInfo, Tunable, migrate};
use crate::error::{Error, ensure};
use core::fmt;
use core::ops::Range;
use embedded_storage::nor_flash::NorFlash;
use ring::Ring;

/// Why a [`Store`] failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum StoreError<E> {
    /// The flash's own error.
    Flash(E),
    /// The flash works, but its record does not suit the model, or its range the record.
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
/// byte, or in an erase, leaves the old record or the new. A call takes 256 bytes of buffer on the stack,
/// whatever the model's size.
///
/// Small records share a page. But the first that a `Store` saves starts on a fresh one, since a write that
/// was cut off may have left words that only look erased. So keep the `Store` between saves.
///
/// The flash may have any sizes of read and write up to 256 bytes that divide its size of erase. Others are a
/// compile error.
#[derive(Clone, Debug)]
pub struct Store<F> {
    ring: Ring<F>,
    /// The newest record, if this store wrote it. The rest of its page is then erased.
    written: Option<Place>,
}

/// Where a record lies in the ring. A later one compares as greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    sequence: u32,
    start: usize,
    size: usize,
}

impl<F: NorFlash> Store<F> {
    /// Takes the pages in `range`, whatever they hold. They must have room for two records, each rounded up to
    /// whole pages. Pass `&mut flash` to only lend the flash.
    ///
    /// # Errors
    /// [`Error::InvalidFlashRange`].
    pub fn new(flash: F, range: Range<u32>) -> Result<Self, Error> {
        Ok(Self { ring: Ring::new(flash, range)?, written: None })
    }

    /// The flash, for what lies outside the range.
    pub fn flash_mut(&mut self) -> &mut F {
        &mut self.ring.flash
    }

    /// Writes the record, and reads it back.
    ///
    /// # Errors
    /// The flash's own; [`Error::FlashTooSmall`]; [`Error::NotWritten`] for a page that is worn out or
    /// protected. The flash then holds the old record or the new.
    pub fn save<M: Migrate>(&mut self, record: Record<'_, M>) -> Result<(), StoreError<F::Error>> {
        let place = self.next_place(record.size())?;
        self.written = None;
        self.ring.write(place.start, place.size, |to| record.write_to(place.sequence, to))?;
        let found = self
            .ring
            .read(|ring| Header::open(ring.from(place.start)).ok().map(|(header, _)| header))?;
        ensure(found.is_some_and(|header| header.sequence == place.sequence), Error::NotWritten)?;
        self.written = Some(place);
        Ok(())
    }

    /// [`Migrate::migrate`] from the newest record. Call it at every boot: if the firmware has not changed, the
    /// model carries on bit for bit.
    ///
    /// # Errors
    /// The flash's own; [`Error::NotASavedModel`] if there is no whole record, as at a first boot or after damage; and those of
    /// [`Migrate::migrate`]. Nothing changes, except that a flash that fails after the record has been checked
    /// can leave the model cleared.
    pub fn migrate(&mut self, model: &mut impl Migrate) -> Result<Migration, StoreError<F::Error>> {
        self.with_newest(|saved| migrate::migrate(model, saved))
    }

    /// [`Migrate::restore_tuned`] from the newest record.
    ///
    /// # Errors
    /// Those of [`migrate`](Self::migrate) and of [`Migrate::restore_tuned`].
    pub fn restore_tuned(
        &mut self,
        model: &mut (impl Migrate + Tunable),
    ) -> Result<Migration, StoreError<F::Error>> {
        self.with_newest(|saved| migrate::restore_tuned(model, saved))
    }

    /// Describes the newest record.
    ///
    /// # Errors
    /// The flash's own, [`Error::NotASavedModel`], and those of [`RecordInfo::of`].
    pub fn info(&mut self) -> Result<RecordInfo, StoreError<F::Error>> {
        self.with_newest(RecordInfo::describe)
    }

    fn with_newest<R>(
        &mut self,
        action: impl FnOnce(Saved<'_>) -> Result<R, Error>,
    ) -> Result<R, StoreError<F::Error>> {
        let place = self.find_newest()?.ok_or(Error::NotASavedModel)?;
        Ok(self.ring.read(|ring| action(Saved::open(ring.from(place.start))?))??)
    }

    /// The whole record with the highest sequence number. Only those that claim a higher one are checked too.
    fn find_newest(&mut self) -> Result<Option<Place>, StoreError<F::Error>> {
        let len = self.ring.len();
        self.ring.read(|ring| {
            let mut rejected = None;
            loop {
                let pages = (0..len / F::ERASE_SIZE).map(|page| page * F::ERASE_SIZE);
                let claims =
                    pages.flat_map(|page| Self::claims_in_page(page, |start| ring.from(start)));
                let newest =
                    claims.filter(|&place| rejected.is_none_or(|above| place < above)).max()?;
                if Header::open(ring.from(newest.start)).is_ok() {
                    return Some(newest);
                }
                rejected = Some(newest);
            }
        })
    }

    /// What the headers in a page say of their records, unchecked.
    fn claims_in_page<'a>(
        page: usize,
        from: impl Fn(usize) -> Reader<'a>,
    ) -> impl Iterator<Item = Place> {
        let mut next = Some(page);
        core::iter::from_fn(move || {
            let start = next?;
            let Header { sequence, size, .. } = Header::read(from(start)).ok()?;
            let place = Place { sequence, start, size: size.max(OVERHEAD) };
            next = Self::room_after(place, OVERHEAD);
            Some(place)
        })
    }

    /// Where `size` more bytes fit into the page in which a record starts.
    fn room_after(place: Place, size: usize) -> Option<usize> {
        let in_page = place.start % F::ERASE_SIZE;
        let used = place.size.checked_next_multiple_of(F::WRITE_SIZE)?;
        (in_page.checked_add(used)?.checked_add(size)? <= F::ERASE_SIZE).then(|| place.start + used)
    }

    /// A place that leaves the newest record whole.
    fn next_place(&mut self, size: usize) -> Result<Place, StoreError<F::Error>> {
        let (pages, all_pages) = (size.div_ceil(F::ERASE_SIZE), self.ring.len() / F::ERASE_SIZE);
        ensure(2 * pages <= all_pages, Error::FlashTooSmall)?;
        let newest = if self.written.is_some() { self.written } else { self.find_newest()? };
        let Some(newest) = newest else { return Ok(Place { sequence: 0, start: 0, size }) };

        let sequence = newest.sequence.saturating_add(1);
        if let Some(start) = self.written.and_then(|written| Self::room_after(written, size)) {
            return Ok(Place { sequence, start, size });
        }
        let (first_page, end_page) =
            (newest.start / F::ERASE_SIZE, (newest.start + newest.size).div_ceil(F::ERASE_SIZE));
        ensure(end_page - first_page + pages <= all_pages, Error::FlashTooSmall)?;
        Ok(Place { sequence, start: self.ring.wrapped(end_page * F::ERASE_SIZE), size })
    }
}
