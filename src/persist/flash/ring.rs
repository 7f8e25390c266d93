//! A range of flash whose end joins its start, read and written a byte at a time through one buffer.

use super::StoreError;
use crate::error::{Error, ensure};
use crate::linalg::{front_mut, keep_loop};
use crate::persist::bytes::{Reader, Source, Writer};
use core::cell::RefCell;
use core::ops::Range;
use embedded_storage::nor_flash::NorFlash;

/// The size of a page on most serial flashes, which they program in one go.
const BUFFER_SIZE: usize = 256;

/// What erased flash reads as, and what fills up the last word of a record.
pub(super) const ERASED: u8 = 0xFF;

/// Some drivers take only buffers that are aligned to a word.
#[repr(align(8))]
struct Buffer([u8; BUFFER_SIZE]);

#[derive(Clone, Debug)]
pub(super) struct Ring<F> {
    pub flash: F,
    start: u32,
    len: usize,
}

impl<F: NorFlash> Ring<F> {
    pub fn new(flash: F, range: Range<u32>) -> Result<Self, Error> {
        const {
            assert!(
                F::READ_SIZE <= BUFFER_SIZE && F::WRITE_SIZE <= BUFFER_SIZE,
                "the flash must be able to read and write 256 bytes or fewer"
            );
            assert!(
                F::ERASE_SIZE.is_multiple_of(F::READ_SIZE)
                    && F::ERASE_SIZE.is_multiple_of(F::WRITE_SIZE),
                "a page of the flash must be a whole number of its reads and of its writes"
            );
        }
        let (start, end) = (range.start as usize, range.end as usize);
        let is_in_pages = start.is_multiple_of(F::ERASE_SIZE) && end.is_multiple_of(F::ERASE_SIZE);
        let len = end.saturating_sub(start);
        ensure(
            is_in_pages && end <= flash.capacity() && len / F::ERASE_SIZE >= 2,
            Error::InvalidFlashRange,
        )?;
        Ok(Self { flash, start: range.start, len })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Brings a position back into the ring. None lies more than a few turns on, so subtracting is quick, and it spares
    /// a Cortex-M0 the routine for dividing.
    pub fn wrapped(&self, mut position: usize) -> usize {
        while position >= self.len {
            position -= self.len;
            keep_loop();
        }
        position
    }

    fn address(&self, position: usize) -> u32 {
        self.start + self.wrapped(position) as u32
    }

    /// Writes the `size` bytes that `write` gives, and erases each page whose start it comes to.
    pub fn write(
        &mut self,
        start: usize,
        size: usize,
        write: impl FnOnce(&mut Writer<'_>),
    ) -> Result<(), StoreError<F::Error>> {
        let (mut buffer, mut outcome) = (Buffer([0; BUFFER_SIZE]), Ok(()));
        let (mut position, mut filled) = (start, 0);
        let mut put = |byte| {
            buffer.0[filled % BUFFER_SIZE] = byte;
            filled += 1;
            let end = position + filled;
            let is_full = filled == BUFFER_SIZE - BUFFER_SIZE % F::WRITE_SIZE;
            if is_full || end.is_multiple_of(F::ERASE_SIZE) || end == start + size {
                let words = front_mut(&mut buffer.0, filled.next_multiple_of(F::WRITE_SIZE));
                for spare in words.iter_mut().skip(filled) {
                    *spare = ERASED;
                    keep_loop();
                }
                if outcome.is_ok() {
                    outcome = self.write_words(position, words);
                }
                (position, filled) = (end, 0);
            }
        };
        // A `dyn FnMut` can also be called by value, for which the closure's code would be duplicated in flash. Passing
        // a reference to the closure avoids that.
        write(&mut Writer(&mut &mut put));
        outcome.map_err(StoreError::Flash)
    }

    /// Writes `words` that lie within one page, and erases the page first if they are at its start.
    fn write_words(&mut self, position: usize, words: &[u8]) -> Result<(), F::Error> {
        if position.is_multiple_of(F::ERASE_SIZE) {
            self.erase_page(position)?;
        }
        self.flash.write(self.address(position), words)
    }

    pub fn erase_page(&mut self, position: usize) -> Result<(), F::Error> {
        let address = self.address(position);
        self.flash.erase(address, address + F::ERASE_SIZE as u32)
    }

    /// Calls `read`, whose result counts only if the flash as a whole did not fail meanwhile.
    pub fn read<R>(
        &mut self,
        read: impl FnOnce(&Cached<'_, F>) -> R,
    ) -> Result<R, StoreError<F::Error>> {
        let (len, buffer) = (self.len(), &mut Buffer([0; BUFFER_SIZE]));
        let window = Window {
            ring: self,
            buffer,
            held: 0..0,
            troubled_block: None,
            bad_word: None,
            failure: None,
        };
        let cached = Cached { window: RefCell::new(window), len };
        let result = read(&cached);
        cached.window.into_inner().failure.map_or(Ok(result), |cause| Err(StoreError::Flash(cause)))
    }
}

/// The part of the ring that was read last.
struct Window<'a, F: NorFlash> {
    ring: &'a mut Ring<F>,
    buffer: &'a mut Buffer,
    /// The positions that are in the buffer.
    held: Range<usize>,
    /// The start of a block that could not be read in one go.
    troubled_block: Option<usize>,
    /// Why a word could not be read. On a flash with error correction, that happens to a word whose write was cut off,
    /// and on some chips to any word that is erased.
    bad_word: Option<F::Error>,
    /// Why nothing can be read any more.
    failure: Option<F::Error>,
}

impl<F: NorFlash> Window<'_, F> {
    const BLOCK_SIZE: usize = BUFFER_SIZE - BUFFER_SIZE % F::READ_SIZE;

    fn byte(&mut self, position: usize) -> Option<u8> {
        let position = self.ring.wrapped(position);
        if position < self.held.start || position >= self.held.end {
            let block = position - position % Self::BLOCK_SIZE;
            let len = Self::BLOCK_SIZE.min(self.ring.len() - block);
            if self.troubled_block != Some(block) && self.fill(block, len).is_err() {
                self.troubled_block = Some(block);
                // A read of no bytes touches no word, so it fails only if the flash or its bus does.
                self.failure = self.fill(block, 0).err();
            }
            if self.troubled_block == Some(block) {
                let word = self.fill(position - position % F::READ_SIZE, F::READ_SIZE);
                word.map_err(|cause| self.bad_word = Some(cause)).ok()?;
            }
        }
        Some(self.buffer.0[(position - self.held.start) % BUFFER_SIZE])
    }

    fn fill(&mut self, start: usize, len: usize) -> Result<(), F::Error> {
        self.held = 0..0;
        self.ring.flash.read(self.ring.address(start), front_mut(&mut self.buffer.0, len))?;
        self.held = start..start + len;
        Ok(())
    }
}

/// The ring as a source of bytes. What cannot be read gives zeros.
pub(super) struct Cached<'a, F: NorFlash> {
    window: RefCell<Window<'a, F>>,
    len: usize,
}

impl<F: NorFlash> Cached<'_, F> {
    pub fn len(&self) -> usize {
        self.len
    }

    /// Returns a reader that goes once round the ring from `start`.
    pub fn from(&self, start: usize) -> Reader<'_> {
        Reader::new(self, start, self.len)
    }

    /// Returns the result of `read`, or the flash's error if `read` needed a word that cannot be read.
    pub fn try_read<R>(&self, read: impl FnOnce() -> R) -> Result<R, F::Error> {
        let take_bad_word = || self.window.try_borrow_mut().ok()?.bad_word.take();
        take_bad_word();
        let result = read();
        take_bad_word().map_or(Ok(result), Err)
    }
}

impl<F: NorFlash> Source for Cached<'_, F> {
    fn byte(&self, position: usize) -> u8 {
        let window = self.window.try_borrow_mut().ok().filter(|window| window.failure.is_none());
        window.and_then(|mut window| window.byte(position)).unwrap_or(0)
    }

    fn has_failed(&self) -> bool {
        let window = self.window.try_borrow();
        window.is_ok_and(|window| window.failure.is_some() || window.bad_word.is_some())
    }
}
