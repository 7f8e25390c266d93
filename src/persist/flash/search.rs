//! Finding the newest whole record, whatever has happened to the others.

use super::ring::{Cached, ERASED};
use crate::persist::bytes::{Reader, Source};
use crate::persist::header::{Header, MAGIC, SEQUENCE_OFFSET};
use embedded_storage::nor_flash::NorFlash;

/// It takes this many bytes that are not erased to show a write. Fewer may be bits that have decayed or worn out.
const SIGNS_OF_A_WRITE: usize = 4;

/// A word that differs from the magic number in at most this many bits counts as a damaged magic number. One bad byte
/// can change this many.
const DAMAGED_BITS: u32 = 8;

/// Where a record lies in the ring. A later record compares as greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub sequence: u32,
    pub start: usize,
    pub size: usize,
}

/// A source in which one bit is flipped.
struct Flipped<'a> {
    source: &'a dyn Source,
    bit: usize,
}

impl Source for Flipped<'_> {
    fn byte(&self, position: usize) -> u8 {
        self.source.byte(position) ^ u8::from(position == self.bit / 8) << (self.bit % 8)
    }
}

impl<F: NorFlash> Cached<'_, F> {
    /// Finds the whole record with the highest sequence number.
    ///
    /// A damaged header cannot be trusted to say where the next record starts, so every word is looked at. Only the
    /// records that claim the highest sequence numbers have their checksums worked out.
    pub fn newest(&self) -> Option<Place> {
        let mut rejected = None;
        loop {
            let claims =
                (0..self.len()).step_by(F::WRITE_SIZE).filter_map(|start| self.claim_at(start));
            let newest =
                claims.filter(|&place| rejected.is_none_or(|above| place < above)).max()?;
            if self.is_whole(newest) {
                return Some(newest);
            }
            rejected = Some(newest);
        }
    }

    /// Returns what a header at `start` says of its record, without checking the record.
    fn claim_at(&self, start: usize) -> Option<Place> {
        (self.byte(start) == MAGIC as u8).then_some(())?;
        let Header { sequence, size, .. } = Header::read(self.from(start)).ok()?;
        Some(Place { sequence, start, size })
    }

    pub fn is_whole(&self, place: Place) -> bool {
        let opened = self.try_read(|| Header::open(self.from(place.start)).ok()).ok().flatten();
        opened.is_some_and(|(header, _)| header.sequence == place.sequence)
    }

    /// Whether a save came after the one in this `place`, and has been damaged or was cut off.
    pub fn has_traces_after(&self, place: Place) -> bool {
        let end = (place.start + place.size).next_multiple_of(F::WRITE_SIZE);
        let next_page = end.next_multiple_of(F::ERASE_SIZE);
        let is_later = |page| {
            let is_next = page == next_page % self.len().max(1);
            // A page whose sequence number cannot be read counts if it is written and is where a later save would be.
            self.is_later_than(page, place.sequence)
                .unwrap_or_else(|| is_next && self.is_written(page..page + F::ERASE_SIZE))
        };
        // The rest of the record's page was erased before the record was written.
        self.is_written(end..next_page) || (0..self.len()).step_by(F::ERASE_SIZE).any(is_later)
    }

    fn is_written(&self, positions: core::ops::Range<usize>) -> bool {
        let bytes = positions.filter_map(|position| self.try_read(|| self.byte(position)).ok());
        bytes.filter(|&byte| byte != ERASED).nth(SIGNS_OF_A_WRITE - 1).is_some()
    }

    /// Whether a record starts here, perhaps a damaged one, whose sequence number is above `newest`. It is `None` if
    /// the words cannot be read.
    fn is_later_than(&self, start: usize, newest: u32) -> Option<bool> {
        let mut header = self.from(start);
        let [magic, _, sequence] = self.try_read(|| [0; 3].map(|_| header.word(4) as u32)).ok()?;
        if (magic ^ MAGIC as u32).count_ones() > DAMAGED_BITS {
            return Some(false);
        }
        // A flipped bit may be in the sequence number itself. Each try costs a checksum, so only the bits that would
        // change the answer are tried.
        let seems_later = sequence > newest;
        let misleads = |bit: usize| {
            let flipped = Flipped { source: self, bit: (start + SEQUENCE_OFFSET) * 8 + bit };
            (sequence ^ (1 << bit) > newest) != seems_later
                && Header::open(Reader::new(&flipped, start, self.len())).is_ok()
        };
        let place = Place { sequence, start, size: 0 };
        let is_damaged = magic == MAGIC as u32 && !self.is_whole(place);
        Some(seems_later != (is_damaged && (0..32).any(misleads)))
    }
}
