//! Two slots that take turns, so that a power cut spoils at most the older record.
//!
//! Slots often lie back to back, each just large enough. When an update makes the record larger, the second slot moves,
//! and the record that it held then starts inside the first slot. So the whole first slot is searched too.

use super::bytes::{Reader, Source};
use super::header::{Header, OVERHEAD};
use super::record::{Record, size_around};
use super::saved::Saved;
use super::{Migration, State, migrate, restore};
use crate::error::{Error, Result, ensure};

/// Both slots, as if the second followed the first.
struct Slots<'a>([&'a [u8]; 2]);

impl Source for Slots<'_> {
    fn byte(&self, position: usize) -> u8 {
        let [first, second] = self.0;
        let in_second = || second.get(position.wrapping_sub(first.len()));
        first.get(position).or_else(in_second).copied().unwrap_or(0)
    }
}

impl Slots<'_> {
    /// Returns the bytes from `start` on. A record at the start of the first slot must end within that slot.
    fn from(&self, start: usize) -> Reader<'_> {
        let [first, second] = self.0.map(<[u8]>::len);
        let end = if start == 0 && first > 0 { first } else { first + second };
        Reader::new(self, start, end - start)
    }

    /// Returns the sequence number and the start of the newest whole record, if there is one.
    fn newest(&self) -> Option<(u32, usize)> {
        let whole = |start| Some((Header::open(self.from(start)).ok()?.0.sequence, start));
        (0..self.0[0].len() + 1).filter_map(whole).max()
    }

    /// Returns the newest whole record, or else the slot whose fault will give the more useful error.
    fn best(&self) -> Reader<'_> {
        let is_first_empty = Header::read(self.from(0)).is_err();
        let faulty = if is_first_empty { self.0[0].len() } else { 0 };
        self.from(self.newest().map_or(faulty, |(_, start)| start))
    }
}

pub(super) fn save_next<M: State>(
    model: &M,
    slots: [&[u8]; 2],
    buffer: &mut [u8],
) -> Result<usize> {
    // One short slot is allowed: it may be a file that a power cut truncated. An empty slice stands for no slot.
    let is_cut = |slot: &[u8]| {
        let is_short = (1..size_around::<M>(M::PAYLOAD_SIZE)).contains(&slot.len());
        is_short && (slot.len() < OVERHEAD || Header::open(Reader::of(&slot)).is_err())
    };
    ensure(!(is_cut(slots[0]) && is_cut(slots[1])), Error::BufferTooSmall)?;
    let newest = Slots(slots).newest();
    let sequence = newest.map_or(0, |(last, _)| last.saturating_add(1));
    Record::of(model).write_numbered(sequence, buffer)?;
    // A record that lies across both slots is lost either way. Writing the second slot spares the record before it.
    Ok(usize::from(newest.is_some_and(|(_, start)| start < slots[0].len())))
}

pub(super) fn restore_newest(model: &mut impl State, slots: [&[u8]; 2]) -> Result<()> {
    restore::restore(model, Slots(slots).best())
}

pub(super) fn migrate_newest(model: &mut impl State, slots: [&[u8]; 2]) -> Result<Migration> {
    migrate::migrate(model, Saved::open(Slots(slots).best())?)
}
