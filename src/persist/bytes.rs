//! Reading and writing the little-endian words of a record, wherever the record is stored.
//!
//! A serialisation crate would build a whole model on the stack before it could be checked.
//!
//! The loops here are never inlined. Unrolled at each use, they take tens of kilobytes of flash for one model.

use crate::error::{Error, Result, ensure};
use crate::input::Input;
use crate::linalg::{PanelFactor, packed_len};
use crate::scalar::{Compensated, Real};

/// Hands each byte to a function, so that no record need lie in RAM.
#[allow(missing_debug_implementations, reason = "it is unnameable outside")]
pub struct Writer<'a>(pub &'a mut dyn FnMut(u8));

/// Fills the front of `buffer` with the `size` bytes that `write` gives, and returns that size.
pub(super) fn write_into(
    buffer: &mut [u8],
    size: usize,
    write: impl FnOnce(&mut Writer<'_>),
) -> Result<usize> {
    let mut places = buffer.get_mut(..size).ok_or(Error::BufferTooSmall)?.iter_mut();
    write(&mut Writer(&mut |byte| places.next().into_iter().for_each(|place| *place = byte)));
    Ok(size)
}

/// Counts the bytes that `write` gives.
pub(super) fn size_of_written(write: impl FnOnce(&mut Writer<'_>)) -> usize {
    let mut size = 0;
    write(&mut Writer(&mut |_| size += 1));
    size
}

impl Writer<'_> {
    #[inline(never)]
    pub fn word(&mut self, word: u64, size: usize) {
        word.to_le_bytes().into_iter().take(size).for_each(&mut self.0);
    }

    #[inline(never)]
    pub fn count(&mut self, count: usize) {
        self.word(count as u64, 4);
    }

    /// Writes the values, and then zeros up to `room`.
    #[inline(never)]
    pub fn scalars<T: Real>(&mut self, values: &[T], room: usize) {
        for index in 0..room {
            self.word(values.get(index).map_or(0, |value| value.to_word()), size_of::<T>());
        }
    }

    #[inline(never)]
    pub(super) fn sums<T: Real>(&mut self, sums: &[Compensated<T>]) {
        sums.iter().for_each(|sum| self.scalars(&[sum.sum, sum.carry], 2));
    }

    pub fn time(&mut self, time: Option<u64>) {
        self.count(time.iter().len());
        self.word(time.unwrap_or(0), 8);
    }

    /// Writes the factor's entries, and then zeros up to its capacity.
    pub(super) fn factor<T: Real, const N: usize>(&mut self, factor: &PanelFactor<T, N>) {
        factor.entries().for_each(|entry| self.scalars(&[entry], 1));
        self.scalars::<T>(&[], packed_len(N) - packed_len(factor.len()));
    }

    /// Writes the inputs, and then zeros up to `room`.
    #[inline(never)]
    pub fn inputs<T: Real, X: Input<T>>(&mut self, inputs: &[X], room: usize) {
        for index in 0..room {
            let input = inputs.get(index).copied().unwrap_or(X::ORIGIN);
            input.words().for_each(|word| self.word(word, X::SHAPE.1));
        }
    }
}

/// The storage that holds a record: a slice, or a flash that is not mapped into memory.
pub(super) trait Source {
    fn byte(&self, position: usize) -> u8;

    /// Whether a read has failed, so that some bytes were made up.
    fn has_failed(&self) -> bool {
        false
    }
}

impl Source for &[u8] {
    fn byte(&self, position: usize) -> u8 {
        self.get(position).copied().unwrap_or(0)
    }
}

/// A stretch of a [`Source`], read from the front. Past its end it reads zeros.
#[derive(Clone, Copy)]
#[allow(missing_debug_implementations, reason = "it is unnameable outside")]
pub struct Reader<'a> {
    source: &'a dyn Source,
    start: usize,
    len: usize,
}

impl<'a> Reader<'a> {
    pub const ZEROS: Self = Self { source: &[].as_slice(), start: 0, len: 0 };

    pub(super) fn new(source: &'a dyn Source, start: usize, len: usize) -> Self {
        Self { source, start, len }
    }

    pub fn of(bytes: &'a &[u8]) -> Self {
        Self::new(bytes, 0, bytes.len())
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn has_failed(&self) -> bool {
        self.source.has_failed()
    }

    /// Splits off the next `len` bytes, or all that are left.
    pub fn take(&mut self, len: usize) -> Self {
        let front = Self { len: len.min(self.len), ..*self };
        (self.start, self.len) = (self.start + front.len, self.len - front.len);
        front
    }

    pub fn take_scalars<T>(&mut self, count: usize) -> Self {
        self.take(count * size_of::<T>())
    }

    /// Returns a reader of what follows the next `count` scalars.
    pub fn after<T>(mut self, count: usize) -> Self {
        self.take_scalars::<T>(count);
        self
    }

    pub fn bytes(self) -> impl DoubleEndedIterator<Item = u8> {
        (0..self.len).map(move |index| self.source.byte(self.start + index))
    }

    /// Reads all the remaining bytes as scalars.
    pub fn values<T: Real>(mut self) -> impl ExactSizeIterator<Item = T> + Clone {
        (0..self.len / size_of::<T>()).map(move |_| self.scalar())
    }

    #[inline(never)]
    pub fn word(&mut self, size: usize) -> u64 {
        self.take(size).bytes().rfold(0, |word, byte| word << 8 | u64::from(byte))
    }

    #[inline(never)]
    pub fn count(&mut self) -> usize {
        usize::try_from(self.word(4)).unwrap_or(usize::MAX)
    }

    pub fn scalar<T: Real>(&mut self) -> T {
        T::from_word(self.word(size_of::<T>()))
    }

    pub(super) fn sum<T: Real>(&mut self) -> Compensated<T> {
        Compensated { sum: self.scalar(), carry: self.scalar() }
    }

    pub fn time(&mut self) -> Option<u64> {
        (self.count() == 1).then_some(self.word(8))
    }

    /// Skips a time, checking its flag.
    pub fn check_time(&mut self) -> Result<()> {
        let (has_time, _time) = (self.count(), self.word(8));
        ensure(has_time <= 1, Error::Corrupt)
    }

    pub fn array<T: Real, const LEN: usize>(&mut self) -> [T; LEN] {
        let mut values = [T::ZERO; LEN];
        self.scalars(&mut values, LEN);
        values
    }

    /// Fills the first `room` values.
    #[inline(never)]
    pub fn scalars<T: Real>(&mut self, values: &mut [T], room: usize) {
        values.iter_mut().take(room).for_each(|value| *value = self.scalar());
    }

    pub(super) fn factor<T: Real, const N: usize>(
        &mut self,
        factor: &mut PanelFactor<T, N>,
        len: usize,
    ) {
        factor.set_entries(len, self.take_scalars::<T>(packed_len(N)).values());
    }

    pub fn input<T: Real, X: Input<T>>(&mut self) -> X {
        X::from_words(|| self.word(X::SHAPE.1))
    }

    /// Skips a packed triangle, checking that it is finite and its diagonal not negative.
    #[inline(never)]
    pub fn check_triangle<T: Real>(&mut self, rows: usize) -> Result<()> {
        for row in 0..rows {
            ensure((0..row).all(|_| self.scalar::<T>().is_finite()), Error::Corrupt)?;
            ensure(crate::scalar::const_ops::is_non_negative(self.scalar::<T>()), Error::Corrupt)?;
        }
        Ok(())
    }

    /// Checks the triangle that starts here against the triangle of its `carries`. A carry is what rounding dropped
    /// from a sum, so it is far smaller than its variance. A larger carry could make the variance negative at the next
    /// reading.
    #[inline(never)]
    pub fn check_carries<T: Real>(mut self, mut carries: Self, rows: usize) -> Result<()> {
        const LARGEST_SHARE: f64 = 1e-3;
        for row in 0..rows {
            (self, carries) = (self.after::<T>(row), carries.after::<T>(row));
            let largest = self.scalar::<T>() * crate::scalar::real(LARGEST_SHARE);
            ensure(carries.scalar::<T>().abs() <= largest, Error::Corrupt)?;
        }
        Ok(())
    }

    /// Checks that the rest is finite scalars.
    #[inline(never)]
    pub fn check_rest<T: Real>(self) -> Result<()> {
        ensure(self.values::<T>().all(T::is_finite), Error::Corrupt)
    }
}
