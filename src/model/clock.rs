//! The order of times, for the models that only go forward.

use crate::error::{Error, Result, ensure};

/// The ticks from the last reading, if there is one, to `time`.
#[inline(always)]
pub(crate) fn elapsed(last: Option<u64>, time: u64, longest_gap: u64) -> Result<Option<u64>> {
    let Some(last) = last else { return Ok(None) };
    let ticks = time.checked_sub(last).ok_or(Error::TimeRunsBackwards)?;
    ensure(ticks <= longest_gap, Error::GapTooLong)?;
    Ok(Some(ticks))
}

/// Checks that readings at these times could follow the `last` one, in order and with no gap that is too long.
pub(crate) fn check_times(
    mut last: Option<u64>,
    mut times: impl Iterator<Item = u64>,
    longest_gap: u64,
) -> Result<()> {
    times.try_for_each(|time| elapsed(last.replace(time), time, longest_gap).map(drop))
}
