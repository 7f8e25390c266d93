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
pub struct Identity {
    digest: Digest<'static, u32, NoTable>,
    /// The shortest period of any built-in kernel that was added. It is kept as bits, which for positive
    /// floats sort as the values do.
    shortest_period: Option<u64>,
}

impl Identity {
    pub(crate) fn new() -> Self {
        Self { digest: CRC.digest(), shortest_period: None }
    }

    /// Adds a name. Change it when the formula changes.
    pub fn name(&mut self, name: &str) -> &mut Self {
        self.count(name.len()).bytes(name.as_bytes())
    }

    /// Adds the values of parameters, bit for bit.
    pub fn values<T: Real>(&mut self, values: &[T]) -> &mut Self {
        for &value in values {
            // Adding zero turns −0 into 0.
            self.bytes(&(value + T::ZERO).to_word().to_le_bytes());
        }
        self
    }

    /// Adds a size, a degree or an index.
    pub fn count(&mut self, count: usize) -> &mut Self {
        self.bytes(&(count as u32).to_le_bytes())
    }

    pub(crate) fn ticks(&mut self, ticks: u64) -> &mut Self {
        self.bytes(&ticks.to_le_bytes())
    }

    /// Adds bytes to the checksum. If this were inlined, the checksum would be unrolled for each parameter of a prior.
    #[inline(never)]
    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.digest.update(bytes);
        self
    }

    /// Adds a period as a value, and remembers it if it is the shortest so far.
    pub(crate) fn period<T: Real>(&mut self, period: T) -> &mut Self {
        self.shortest_period = Some(self.shortest_period.unwrap_or(u64::MAX).min(period.to_word()));
        self.values(&[period])
    }

    pub(crate) fn shortest_period<T: Real>(&self) -> Option<T> {
        self.shortest_period.map(T::from_word)
    }

    /// Returns the fingerprint of some column names, as a record holds it. Only the names tell whether saved raw
    /// readings still mean the same.
    pub(crate) fn of_names(names: &[&str]) -> u64 {
        let mut identity = Self::new();
        names.iter().for_each(|name| _ = identity.name(name));
        identity.finish().into()
    }

    pub(crate) fn finish(self) -> u32 {
        self.digest.finalize()
    }
}

impl fmt::Debug for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Identity").field(&self.clone().finish()).finish()
    }
}
