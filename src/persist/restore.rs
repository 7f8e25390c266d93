//! Loading a record of any version into a model that is built as the saved one was.

use super::State;
use super::bytes::Reader;
use super::header::{Header, NEWEST};
use super::record::size_around;
use super::saved::Saved;
use crate::error::{Error, Result, ensure};

/// Loads a record that this model can read as it is.
pub(super) fn restore<M: State>(model: &mut M, record: Reader<'_>) -> Result<()> {
    let header = Header::read(record)?;
    if header.size > record.len() {
        // The checksum is out of reach, but the header shows whether more bytes would have helped. A header whose
        // writing was cut off has no valid scalar size.
        ensure(matches!(header.scalar_size, 4 | 8), Error::Corrupt)?;
        ensure(header.version <= NEWEST, Error::UnsupportedVersion)?;
        ensure(header.scalar_size == M::SCALAR_SIZE, Error::DifferentScalar)?;
        ensure(
            header.has_shape_of::<M>() && header.size <= size_around::<M>(M::PAYLOAD_SIZE),
            Error::DifferentModel,
        )?;
    }
    let saved = Saved::open(record)?;
    saved.check_fit(model).map(|()| model.read(saved))
}
