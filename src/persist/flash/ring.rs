//! A range of flash whose end joins its start, read and written a byte at a time through one buffer.

use super::StoreError;
use crate::error::{Error, ensure};
use crate::linalg::front_mut;
use crate::persist::bytes::{Reader, Source, Writer};
use core::cell::RefCell;
use core::num::NonZeroUsize;
use core::ops::Range;
use embedded_storage::nor_flash::NorFlash;

/// A page of most serial flashes, which they program in one go.
const BUFFER_SIZE: usize = 256;

/// What erased flash reads as, and what fills up the last word of a record.
const ERASED: u8 = 0xFF;

/// Some drivers take only buffers that are aligned to a word.
#[repr(align(8))]
struct Buffer([u8; BUFFER_SIZE]);

#[derive(Clone, Debug)]
pub(super) struct Ring<F> {
    pub flash: F,
    start: u32,
    len: NonZeroUsize,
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
        Ok(Self {
            flash,
            start: range.start,
            len: NonZeroUsize::new(len).ok_or(Error::InvalidFlashRange)?,
        })
    }

    pub fn len(&self) -> usize {
        self.len.get()
    }

    pub fn wrapped(&self, position: usize) -> usize {
        position % self.len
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
        let (mut buffer, mut outcome) = (Buffer([ERASED; BUFFER_SIZE]), Ok(()));
        let (mut position, mut filled) = (start, 0);
        write(&mut Writer(&mut |byte| {
            buffer.0[filled % BUFFER_SIZE] = byte;
            filled += 1;
            let end = position + filled;
            let is_full = filled == BUFFER_SIZE - BUFFER_SIZE % F::WRITE_SIZE;
            if is_full || end.is_multiple_of(F::ERASE_SIZE) || end == start + size {
                if outcome.is_ok() {
                    outcome = self.write_words(
                        position,
                        front_mut(&mut buffer.0, filled.next_multiple_of(F::WRITE_SIZE)),
                    );
                }
                buffer.0.fill(ERASED);
                (position, filled) = (end, 0);
            }
        }));
        outcome.map_err(StoreError::Flash)
    }

    /// The `words` lie within one page.
    fn write_words(&mut self, position: usize, words: &[u8]) -> Result<(), F::Error> {
        let address = self.address(position);
        if position.is_multiple_of(F::ERASE_SIZE) {
            self.flash.erase(address, address + F::ERASE_SIZE as u32)?;
        }
        self.flash.write(address, words)
    }

    /// Calls `read`, whose result counts only if the flash did not fail meanwhile.
    pub fn read<R>(
        &mut self,
        read: impl FnOnce(&Cached<'_, F>) -> R,
    ) -> Result<R, StoreError<F::Error>> {
        let len = self.len();
        let window = Window {
            ring: self,
            buffer: Buffer([0; BUFFER_SIZE]),
            start: 0,
            len: 0,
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
    buffer: Buffer,
    start: usize,
    len: usize,
    failure: Option<F::Error>,
}

impl<F: NorFlash> Window<'_, F> {
    fn byte(&mut self, position: usize) -> Result<u8, F::Error> {
        let position = self.ring.wrapped(position);
        if position.wrapping_sub(self.start) >= self.len {
            let most = BUFFER_SIZE - BUFFER_SIZE % F::READ_SIZE;
            self.start = position - position % most;
            self.len = most.min(self.ring.len() - self.start);
            let address = self.ring.address(self.start);
            self.ring.flash.read(address, front_mut(&mut self.buffer.0, self.len))?;
        }
        Ok(self.buffer.0[(position - self.start) % BUFFER_SIZE])
    }
}

/// The ring as a source of bytes. After a failure it gives zeros, and leaves the flash alone.
pub(super) struct Cached<'a, F: NorFlash> {
    window: RefCell<Window<'a, F>>,
    len: usize,
}

impl<F: NorFlash> Cached<'_, F> {
    /// Once round the ring.
    pub fn from(&self, start: usize) -> Reader<'_> {
        Reader::new(self, start, self.len)
    }
}

impl<F: NorFlash> Source for Cached<'_, F> {
    fn byte(&self, position: usize) -> u8 {
        let Ok(mut window) = self.window.try_borrow_mut() else { return 0 };
        if window.failure.is_some() {
            return 0;
        }
        window.byte(position).unwrap_or_else(|cause| {
            window.failure = Some(cause);
            0
        })
    }

    fn has_failed(&self) -> bool {
        self.window.try_borrow().is_ok_and(|window| window.failure.is_some())
    }
}
