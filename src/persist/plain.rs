//! `save` and `restore`: a record of version 1, for a model that is built as the saved one was.

use super::State;
use super::bytes::{Reader, write_into};
use super::header::{Header, OVERHEAD, PLAIN, fingerprint};
use crate::error::{Error, Result, ensure};

pub(super) fn save<M: State + ?Sized>(
    model: &M,
    sequence: u32,
    buffer: &mut [u8],
) -> Result<usize> {
    let header = Header::of(model, PLAIN, M::PAYLOAD_SIZE, sequence);
    write_into(buffer, header.size, |to| header.write_around(to, |to| model.write(to)))
}

pub(super) fn restore(model: &mut (impl State + ?Sized), bytes: &[u8]) -> Result<()> {
    let payload = payload_for(model, Reader::of(&bytes))?;
    model.read(payload);
    Ok(())
}

/// The payload of a record that this model can read.
pub(super) fn payload_for<'a, M: State + ?Sized>(
    model: &M,
    record: Reader<'a>,
) -> Result<Reader<'a>> {
    let header = Header::read(record)?;
    if header.size > record.len() {
        // The checksum is out of reach, but the header shows whether more bytes would have helped. One
        // whose writing was cut off has no scalar's size.
        ensure(matches!(header.scalar_size, 4 | 8), Error::Corrupt)?;
        check_type::<M>(&header)?;
    }
    let (header, payload) = Header::open(record)?;
    check_type::<M>(&header)?;
    ensure(header.fingerprint == fingerprint(model), Error::DifferentPrior)?;
    model.inspect(payload).map(|()| payload)
}

fn check_type<M: State + ?Sized>(header: &Header) -> Result<()> {
    ensure(header.version == PLAIN, Error::UnsupportedVersion)?;
    ensure(header.scalar_size == M::SCALAR_SIZE, Error::DifferentScalar)?;
    let is_ours = header.has_shape_of::<M>() && header.size == OVERHEAD + M::PAYLOAD_SIZE;
    ensure(is_ours, Error::DifferentModel)
}
