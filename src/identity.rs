//! The fingerprint by which a saved model recognises its prior.

use crate::scalar::Real;
use core::fmt;
use crc::{CRC_32_ISO_HDLC, Crc, Digest, NoTable};

/// Saving is rare and flash is scarce, so the checksum goes without its 1 KB table.
pub(crate) static CRC: Crc<u32, NoTable> = Crc::<u32, NoTable>::new(&CRC_32_ISO_HDLC);

/// Collects what distinguishes one kernel or feature map from another, so that
/// [`restore`](crate::Persist::restore) can refuse a model saved under a different one.
///
/// See [`Kernel::identify`](crate::Kernel::identify).
#[derive(Clone)]
pub struct Identity(Digest<'static, u32, NoTable>);

impl Identity {
    pub(crate) fn new() -> Self {
        Self(CRC.digest())
    }

    /// Adds a name. Change it when the formula changes.
    pub fn name(&mut self, name: &str) -> &mut Self {
        self.count(name.len()).0.update(name.as_bytes());
        self
    }

    /// Adds the values of parameters, bit for bit.
    pub fn values<T: Real>(&mut self, values: &[T]) -> &mut Self {
        for &value in values {
            // Adding zero turns −0 into 0.
            self.0.update(&(value + T::ZERO).to_word().to_le_bytes());
        }
        self
    }

    /// Adds a size, a degree or an index.
    pub fn count(&mut self, count: usize) -> &mut Self {
        self.0.update(&(count as u32).to_le_bytes());
        self
    }

    pub(crate) fn finish(self) -> u32 {
        self.0.finalize()
    }
}

impl fmt::Debug for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Identity").field(&self.clone().finish()).finish()
    }
}
