//! The header and the checksum, which every version of a record has.

use super::State;
use super::bytes::{Reader, Writer};
use crate::error::{Error, Result, ensure};
use crate::identity::{CRC, Identity};

pub(super) const MAGIC: u64 = u32::from_le_bytes(*b"pcgp") as u64;
#[cfg(feature = "embedded-storage-03")]
pub(super) const SEQUENCE_OFFSET: usize = 8;
const HEADER_SIZE: usize = 24;
const CHECKSUM_SIZE: usize = 4;
pub(super) const OVERHEAD: usize = HEADER_SIZE + CHECKSUM_SIZE;

/// The first version, which has only a payload between the header and the checksum.
pub(super) const PLAIN: u16 = 1;

/// The first version that also says how its model was built.
pub(super) const DESCRIBED: u16 = 2;

/// The version that is written.
pub(super) const NEWEST: u16 = 3;

#[derive(Clone, Copy)]
pub(super) struct Header {
    pub size: usize,
    pub sequence: u32,
    pub version: u16,
    pub kind: u8,
    pub scalar_size: usize,
    pub capacity: usize,
    pub outputs: usize,
    pub fingerprint: u32,
}

impl Header {
    pub fn of<M: State>(model: &M, body_size: usize, sequence: u32) -> Self {
        Self {
            size: OVERHEAD + body_size,
            sequence,
            version: NEWEST,
            kind: M::KIND,
            scalar_size: M::SCALAR_SIZE,
            capacity: M::CAPACITY,
            outputs: M::OUTPUTS,
            fingerprint: fingerprint(model),
        }
    }

    /// Reads the header of any version and any model, without checking it.
    pub fn read(mut record: Reader<'_>) -> Result<Self> {
        ensure(record.len() >= OVERHEAD, Error::BufferTooSmall)?;
        ensure(record.word(4) == MAGIC, Error::NotASavedModel)?;
        Ok(Self {
            size: record.count(),
            sequence: record.word(4) as u32,
            version: record.word(2) as u16,
            kind: record.word(1) as u8,
            scalar_size: record.word(1) as usize,
            capacity: record.word(3) as usize,
            outputs: record.word(1) as usize + 1,
            fingerprint: record.word(4) as u32,
        })
    }

    /// Checks a record of any version and any model, and returns what follows its header.
    pub fn open(mut record: Reader<'_>) -> Result<(Self, Reader<'_>)> {
        let header = Self::read(record)?;
        ensure(header.size <= record.len(), Error::BufferTooSmall)?;
        ensure(header.size >= OVERHEAD, Error::Corrupt)?;
        let (mut body, mut digest) = (record.take(header.size - CHECKSUM_SIZE), CRC.digest());
        body.bytes().for_each(|byte| digest.update(&[byte]));
        ensure(u64::from(digest.finalize()) == record.word(CHECKSUM_SIZE), Error::Corrupt)?;
        body.take(HEADER_SIZE);
        Ok((header, body))
    }

    /// Writes the header, the `body` and the checksum of both.
    pub fn write_around(&self, to: &mut Writer<'_>, body: impl FnOnce(&mut Writer<'_>)) {
        let mut digest = CRC.digest();
        let mut counted = Writer(&mut |byte| {
            digest.update(&[byte]);
            (to.0)(byte);
        });
        let words = [
            MAGIC as usize,
            self.size,
            self.sequence as usize,
            usize::from(self.version) | usize::from(self.kind) << 16 | self.scalar_size << 24,
            self.capacity | (self.outputs - 1) << 24,
            self.fingerprint as usize,
        ];
        words.iter().for_each(|&word| counted.count(word));
        body(&mut counted);
        to.word(digest.finalize().into(), CHECKSUM_SIZE);
    }

    /// Whether the saved model had the kind and the sizes of `M`.
    pub fn has_shape_of<M: State>(&self) -> bool {
        (self.kind, self.capacity, self.outputs) == (M::KIND, M::CAPACITY, M::OUTPUTS)
    }
}

pub(super) fn fingerprint(model: &impl State) -> u32 {
    let mut identity = Identity::new();
    model.identify_model(&mut identity);
    identity.finish()
}
