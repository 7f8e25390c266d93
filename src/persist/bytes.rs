//! Little-endian words in and out of a byte slice.
//!
//! A serialisation crate would build a whole model on the stack before it could be checked.

use crate::error::{Error, Result, ensure};
use crate::input::Input;
use crate::linalg::{PanelFactor, packed_len};
use crate::scalar::{Compensated, Real};

#[derive(Debug)]
pub struct Writer<'a>(pub &'a mut [u8]);

impl Writer<'_> {
    pub fn word(&mut self, word: u64, size: usize) {
        let bytes = self.0.split_off_mut(..size).unwrap_or_default();
        bytes.iter_mut().zip(word.to_le_bytes()).for_each(|(to, from)| *to = from);
    }

    pub fn count(&mut self, count: usize) {
        self.word(count as u64, 4);
    }

    /// Writes the values, and then zeros up to `room`.
    pub fn scalars<T: Real>(&mut self, values: &[T], room: usize) {
        for index in 0..room {
            self.word(values.get(index).map_or(0, |value| value.to_word()), size_of::<T>());
        }
    }

    pub(super) fn sums<T: Real>(&mut self, sums: &[Compensated<T>]) {
        sums.iter().for_each(|sum| self.scalars(&[sum.sum, sum.carry], 2));
    }

    pub fn time(&mut self, time: Option<u64>) {
        self.count(time.iter().len());
        self.word(time.unwrap_or(0), 8);
    }

    /// Writes its entries, and then zeros up to its capacity.
    pub(super) fn factor<T: Real, const N: usize>(&mut self, factor: &PanelFactor<T, N>) {
        factor.entries().for_each(|entry| self.scalars(&[entry], 1));
        self.scalars::<T>(&[], packed_len(N) - packed_len(factor.len()));
    }

    /// Writes the inputs, and then zeros up to `room`.
    pub fn inputs<T: Real, X: Input<T>>(&mut self, inputs: &[X], room: usize) {
        for index in 0..room {
            let input = inputs.get(index).copied().unwrap_or(X::ORIGIN);
            input.words().for_each(|word| self.word(word, X::SHAPE.1));
        }
    }
}

/// Past the end it reads zeros.
#[derive(Clone, Debug)]
pub struct Reader<'a>(pub &'a [u8]);

impl Reader<'_> {
    pub fn word(&mut self, size: usize) -> u64 {
        let bytes = self.0.split_off(..size).unwrap_or_default();
        bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
    }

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

    /// Fills the first `room` values.
    pub fn scalars<T: Real>(&mut self, values: &mut [T], room: usize) {
        values.iter_mut().take(room).for_each(|value| *value = self.scalar());
    }

    pub(super) fn factor<T: Real, const N: usize>(
        &mut self,
        factor: &mut PanelFactor<T, N>,
        len: usize,
    ) {
        let mut entries =
            Self(self.0.split_off(..packed_len(N) * size_of::<T>()).unwrap_or_default());
        factor.set_entries(len, core::iter::repeat_with(|| entries.scalar()));
    }

    pub fn input<T: Real, X: Input<T>>(&mut self) -> X {
        X::from_words(|| self.word(X::SHAPE.1))
    }

    /// Skips a packed triangle, checking that it is finite and its diagonal not negative.
    pub fn check_triangle<T: Real>(&mut self, rows: usize) -> Result<()> {
        for row in 0..rows {
            ensure((0..row).all(|_| self.scalar::<T>().is_finite()), Error::Corrupt)?;
            ensure(crate::scalar::const_ops::is_non_negative(self.scalar::<T>()), Error::Corrupt)?;
        }
        Ok(())
    }

    /// Checks that the rest is finite scalars.
    pub fn check_rest<T: Real>(mut self) -> Result<()> {
        let count = self.0.len() / size_of::<T>();
        ensure((0..count).all(|_| self.scalar::<T>().is_finite()), Error::Corrupt)
    }
}
