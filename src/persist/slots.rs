//! Two slots that take turns, so that a power cut spoils at most the older record.

use super::bytes::Reader;
use super::header::{Header, OVERHEAD};
use super::{State, plain};
use crate::error::{Error, Result, ensure};

pub(super) fn save_next<M: State + ?Sized>(
    model: &M,
    slots: [&[u8]; 2],
    buffer: &mut [u8],
) -> Result<usize> {
    // One short slot may be a file that a power cut left so, and an empty one stands for none.
    let is_cut = |slot: &[u8]| {
        (1..OVERHEAD + M::PAYLOAD_SIZE).contains(&slot.len()) && sequence(slot).is_none()
    };
    ensure(!(is_cut(slots[0]) && is_cut(slots[1])), Error::BufferTooSmall)?;
    let sequence = sequence(slots[0]).max(sequence(slots[1]));
    plain::save(model, sequence.map_or(0, |last| last.saturating_add(1)), buffer)?;
    Ok(usize::from(rank(model, slots[0]) > rank(model, slots[1])))
}

pub(super) fn restore_newest(model: &mut (impl State + ?Sized), slots: [&[u8]; 2]) -> Result<()> {
    let [first, second] = slots;
    plain::restore(model, if rank(model, second) > rank(model, first) { second } else { first })
}

fn sequence(slot: &[u8]) -> Option<u32> {
    Header::open(Reader::of(&slot)).ok().map(|(header, _)| header.sequence)
}

/// Orders slots by how much they are worth keeping.
fn rank(model: &(impl State + ?Sized), slot: &[u8]) -> (bool, Option<u32>, bool) {
    let fault = plain::payload_for(model, Reader::of(&slot)).err();
    (fault.is_none(), sequence(slot), fault != Some(Error::NotASavedModel))
}
