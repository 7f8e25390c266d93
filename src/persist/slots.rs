//! Two slots that take turns, so that a power cut spoils at most the older record.

use super::State;
use super::record::{self, Header, OVERHEAD};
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
    record::seal(model, sequence.map_or(0, |last| last.saturating_add(1)), buffer)?;
    Ok(usize::from(rank(model, slots[0]) > rank(model, slots[1])))
}

pub(super) fn restore_newest(model: &mut (impl State + ?Sized), slots: [&[u8]; 2]) -> Result<()> {
    let [first, second] = slots;
    record::restore(model, if rank(model, second) > rank(model, first) { second } else { first })
}

fn sequence(slot: &[u8]) -> Option<u32> {
    Header::open(slot).ok().map(|(header, _)| header.sequence)
}

/// Orders slots by how much they are worth keeping.
fn rank(model: &(impl State + ?Sized), slot: &[u8]) -> (bool, Option<u32>, bool) {
    let fault = record::payload_for(model, slot).err();
    (fault.is_none(), sequence(slot), fault != Some(Error::NotASavedModel))
}
