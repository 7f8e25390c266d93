//! The clock of the first reading, on which the terms stay when the device's clock is set.

use crate::term::AnyInput;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Origin {
    /// By how many ticks the device's clock is behind the first one, modulo 2⁶⁴.
    pub behind: u64,
    /// One tick after the first reading, so that zero can mean that its time is not known.
    pub after_start: u64,
}

impl Origin {
    pub const UNKNOWN: Self = Self { behind: 0, after_start: 0 };

    pub fn start_at(&mut self, time: u64) {
        self.after_start = time.wrapping_add(1);
    }

    /// What the device called the time `from` is now called `to`.
    pub fn set_clock(&mut self, from: u64, to: u64) {
        self.behind = self.behind.wrapping_add(from).wrapping_sub(to);
    }

    #[inline(always)]
    pub fn on_first_clock<'a, T>(&self, at: AnyInput<'a, T>) -> AnyInput<'a, T> {
        AnyInput { time: self.first_clock(at.time), ..at }
    }

    #[inline(always)]
    pub fn first_clock(&self, time: u64) -> u64 {
        time.wrapping_add(self.behind)
    }

    /// The ticks from the first reading to this `time` of the device, if they are known.
    pub fn age(&self, time: u64) -> Option<u64> {
        let start = self.after_start.checked_sub(1)?;
        Some(self.first_clock(time).wrapping_sub(start))
    }
}
