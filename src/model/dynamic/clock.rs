//! The order of times, and the *first clock*: the device's clock as it ran at the first reading. The terms stay on it
//! when the device's clock is set.

use crate::error::{Error, Result, ensure};
use crate::term::AnyInput;

/// Checks that `time` may follow the `last` reading, if there is one.
#[inline(always)]
pub(super) fn check_time(last: Option<u64>, time: u64, longest_gap: u64) -> Result<()> {
    let Some(last) = last else { return Ok(()) };
    let ticks = time.checked_sub(last).ok_or(Error::TimeRunsBackwards)?;
    ensure(ticks <= longest_gap, Error::GapTooLong)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Origin {
    /// The number of ticks by which the device's clock is behind the first clock, modulo 2⁶⁴.
    pub behind: u64,
    /// The time of the first reading plus one tick, so that zero can mean that the time is not known.
    pub after_start: u64,
}

impl Origin {
    pub const UNKNOWN: Self = Self { behind: 0, after_start: 0 };

    pub fn start_at(&mut self, time: u64) {
        self.after_start = time.wrapping_add(1);
    }

    /// Records that the device's clock has been set from the time `from` to the time `to`.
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
