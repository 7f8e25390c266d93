//! The header and checksum around every payload.

use super::State;
use super::bytes::{Reader, Writer};
use crate::error::{Error, Result, ensure};
use crate::identity::{CRC, Identity};

const MAGIC: u64 = u32::from_le_bytes(*b"pcgp") as u64;
const VERSION: u64 = 1;
const HEADER_SIZE: usize = 24;
const CHECKSUM_SIZE: usize = 4;
pub(super) const OVERHEAD: usize = HEADER_SIZE + CHECKSUM_SIZE;

pub(super) struct Header {
    size: usize,
    version: u64,
    kind: u64,
    scalar_size: u64,
    pub sequence: u32,
    shape: usize,
    fingerprint: u64,
}

impl Header {
    /// Reads the header of any version and any model, without checking it.
    fn read(bytes: &[u8]) -> Result<Self> {
        ensure(bytes.len() >= OVERHEAD, Error::BufferTooSmall)?;
        let mut reader = Reader(bytes);
        ensure(reader.word(4) == MAGIC, Error::NotASavedModel)?;
        Ok(Self {
            size: reader.count(),
            sequence: reader.word(4) as u32,
            version: reader.word(2),
            kind: reader.word(1),
            scalar_size: reader.word(1),
            shape: reader.count(),
            fingerprint: reader.word(4),
        })
    }

    /// Checks a record of any version and any model, and returns its payload.
    pub fn open(bytes: &[u8]) -> Result<(Self, Reader<'_>)> {
        let header = Self::read(bytes)?;
        let record = bytes.get(..header.size).ok_or(Error::BufferTooSmall)?;
        let (body, checksum) = record.split_last_chunk().ok_or(Error::Corrupt)?;
        ensure(CRC.checksum(body) == u32::from_le_bytes(*checksum), Error::Corrupt)?;
        Ok((header, Reader(body.get(HEADER_SIZE..).ok_or(Error::Corrupt)?)))
    }

    /// Whether it is the header of a model of the type `M`.
    fn check_shape<M: State + ?Sized>(&self) -> Result<()> {
        ensure(self.version == VERSION, Error::UnsupportedVersion)?;
        ensure(self.scalar_size == M::SCALAR_SIZE as u64, Error::DifferentScalar)?;
        let ours = (M::KIND.into(), shape::<M>(), OVERHEAD + M::PAYLOAD_SIZE);
        ensure((self.kind, self.shape, self.size) == ours, Error::DifferentModel)
    }
}

/// The capacity in three bytes, and then the number of outputs beyond the first.
const fn shape<M: State + ?Sized>() -> usize {
    M::CAPACITY + ((M::OUTPUTS - 1) << 24)
}

fn fingerprint(model: &(impl State + ?Sized)) -> u64 {
    let mut identity = Identity::new();
    model.identify_model(&mut identity);
    identity.finish().into()
}

pub(super) fn seal<M: State + ?Sized>(model: &M, sequence: u32, buffer: &mut [u8]) -> Result<()> {
    let size = OVERHEAD + M::PAYLOAD_SIZE;
    let record = buffer.get_mut(..size).and_then(<[u8]>::split_last_chunk_mut::<CHECKSUM_SIZE>);
    let (body, checksum) = record.ok_or(Error::BufferTooSmall)?;
    let mut writer = Writer(body);
    writer.word(MAGIC, 4);
    writer.count(size);
    writer.word(sequence.into(), 4);
    writer.word(VERSION, 2);
    writer.word(M::KIND.into(), 1);
    writer.word(M::SCALAR_SIZE as u64, 1);
    writer.count(shape::<M>());
    writer.word(fingerprint(model), 4);
    model.write(&mut writer);
    *checksum = CRC.checksum(body).to_le_bytes();
    Ok(())
}

/// The payload of a record that this model can read.
pub(super) fn payload_for<'a, M: State + ?Sized>(model: &M, bytes: &'a [u8]) -> Result<Reader<'a>> {
    let header = Header::read(bytes)?;
    if header.size > bytes.len() {
        // The checksum is out of reach, but the header shows whether more bytes would have helped. One
        // whose writing was cut off has no scalar's size.
        ensure(matches!(header.scalar_size, 4 | 8), Error::Corrupt)?;
        header.check_shape::<M>()?;
    }
    let (header, payload) = Header::open(bytes)?;
    header.check_shape::<M>()?;
    ensure(header.fingerprint == fingerprint(model), Error::DifferentPrior)?;
    model.inspect(payload.clone())?;
    Ok(payload)
}

pub(super) fn restore(model: &mut (impl State + ?Sized), bytes: &[u8]) -> Result<()> {
    let payload = payload_for(model, bytes)?;
    model.read(payload);
    Ok(())
}
