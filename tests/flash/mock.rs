//! A NOR flash that panics on any breach of the contract of `embedded-storage`, and whose power can be cut.

use embedded_storage::nor_flash::{
    ErrorType, NorFlash, NorFlashError, NorFlashErrorKind, ReadNorFlash, check_erase, check_read,
    check_write,
};
use std::cell::Cell;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    PowerCut,
    Unreadable,
}

impl NorFlashError for Fault {
    fn kind(&self) -> NorFlashErrorKind {
        NorFlashErrorKind::Other
    }
}

/// Which words a flash with error correction refuses to read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Correction {
    None,
    Torn,
    TornAndErased,
}

/// An erase takes this many steps, so that a cut can leave each kind of half-erased page.
const ERASE_STEPS: usize = 4;

#[derive(Clone)]
pub struct Mock<const READ: usize, const WRITE: usize, const ERASE: usize> {
    pub bytes: Vec<u8>,
    /// For each word. One that a cut touched may look erased and yet not be.
    pub is_erased: Vec<bool>,
    pub erases: Vec<usize>,
    /// How many more bytes can be written, or steps of an erase taken, before the power fails.
    pub power: usize,
    /// Replaces `power` at the next write or erase. A test can set it without borrowing the flash from its store,
    /// after which the store would no longer trust what it knows of the flash.
    pub next_power: Rc<Cell<Option<usize>>>,
    /// How many more reads succeed.
    pub reads: usize,
    /// A byte that keeps this value, whatever is written or erased.
    pub worn: Option<(usize, u8)>,
    /// For each word, whether its error correction fails.
    pub is_torn: Vec<bool>,
    pub correction: Correction,
}

impl<const READ: usize, const WRITE: usize, const ERASE: usize> Mock<READ, WRITE, ERASE> {
    /// Full of what some other program left.
    pub fn new(pages: usize) -> Self {
        Self {
            bytes: (0..pages * ERASE).map(|index| (index % 251) as u8).collect(),
            is_erased: vec![false; pages * ERASE / WRITE],
            erases: vec![0; pages],
            power: usize::MAX,
            next_power: Rc::default(),
            reads: usize::MAX,
            worn: None,
            is_torn: vec![false; pages * ERASE / WRITE],
            correction: Correction::None,
        }
    }

    /// All but the first and the last page, which belong to someone else.
    pub fn range(&self) -> std::ops::Range<u32> {
        ERASE as u32..(self.bytes.len() - ERASE) as u32
    }

    fn wear(&mut self) {
        self.worn.into_iter().for_each(|(address, value)| self.bytes[address] = value);
    }

    fn check_access(&self, offset: u32, bytes: &[u8]) {
        assert!(self.range().contains(&offset) && offset + bytes.len() as u32 <= self.range().end);
        assert!(bytes.len() <= 256 && bytes.as_ptr().addr().is_multiple_of(4));
    }
}

impl<const READ: usize, const WRITE: usize, const ERASE: usize> ErrorType
    for Mock<READ, WRITE, ERASE>
{
    type Error = Fault;
}

impl<const READ: usize, const WRITE: usize, const ERASE: usize> ReadNorFlash
    for Mock<READ, WRITE, ERASE>
{
    const READ_SIZE: usize = READ;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Fault> {
        check_read(self, offset, bytes.len()).unwrap();
        self.check_access(offset, bytes);
        self.reads = self.reads.checked_sub(1).ok_or(Fault::Unreadable)?;
        let is_refused = |word: usize| {
            self.is_torn[word]
                || self.correction == Correction::TornAndErased && self.is_erased[word]
        };
        let mut words = (offset as usize..).take(bytes.len()).map(|address| address / WRITE);
        if self.correction != Correction::None && words.any(is_refused) {
            return Err(Fault::Unreadable);
        }
        bytes.copy_from_slice(&self.bytes[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.bytes.len()
    }
}

impl<const READ: usize, const WRITE: usize, const ERASE: usize> NorFlash
    for Mock<READ, WRITE, ERASE>
{
    const WRITE_SIZE: usize = WRITE;
    const ERASE_SIZE: usize = ERASE;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Fault> {
        check_erase(self, from, to).unwrap();
        self.power = self.next_power.take().unwrap_or(self.power);
        assert!(self.range().start <= from && to <= self.range().end);
        let (from, to) = (from as usize, to as usize);
        let (bytes, is_cut) = (&mut self.bytes[from..to], self.power < ERASE_STEPS);
        match self.power {
            0 => {}
            1 => bytes[(to - from) / 2..].fill(0xFF),
            2 => bytes.iter_mut().step_by(7).for_each(|byte| *byte |= 0x24),
            _ => bytes.fill(0xFF),
        }
        self.is_erased[from / WRITE..to / WRITE].fill(!is_cut);
        if self.power > 0 {
            self.is_torn[from / WRITE..to / WRITE].fill(is_cut);
        }
        self.wear();
        self.erases[from / ERASE..to / ERASE].iter_mut().for_each(|count| *count += 1);
        self.power = self.power.saturating_sub(ERASE_STEPS);
        if is_cut { Err(Fault::PowerCut) } else { Ok(()) }
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Fault> {
        check_write(self, offset, bytes.len()).unwrap();
        self.power = self.next_power.take().unwrap_or(self.power);
        self.check_access(offset, bytes);
        let start = offset as usize;
        let words = &mut self.is_erased[start / WRITE..][..bytes.len() / WRITE];
        assert!(words.iter().all(|&is_erased| is_erased), "a word at {offset} is written twice");
        words.fill(false);

        let written = bytes.len().min(self.power);
        self.bytes[start..][..written].copy_from_slice(&bytes[..written]);
        self.wear();
        self.power -= written;
        if written == bytes.len() {
            return Ok(());
        }
        self.is_torn[(start + written) / WRITE] = true;
        // The word at the cut is undefined. Every other time it is spoilt, and otherwise it stays as it is.
        if written % 2 == 1 {
            self.bytes[start + written - written % WRITE..][..WRITE].fill(written as u8);
        }
        Err(Fault::PowerCut)
    }
}
