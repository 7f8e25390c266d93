//! Reading a clock of 32 bits that wraps, starts again at a reboot, or is set.

/// What a time says about the time since the last reading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Passage {
    pub ticks: u32,
    /// Whether the clock has jumped, so that `ticks` is only a guess.
    pub is_guessed: bool,
}

/// From the `last` time to `now`. Times that are within `near` of each other are of one run of the clock.
pub(super) fn passage(last: u32, now: u32, near: u32) -> Passage {
    let (ahead, behind) = (now.wrapping_sub(last), last.wrapping_sub(now));
    let (ticks, is_guessed) = if behind <= near {
        (0, false)
    } else if now > last || ahead <= near {
        (ahead, false)
    } else if now <= near || now < behind && behind < ahead {
        // It has started again, and has run at least this long.
        (now, true)
    } else if ahead < behind {
        // It has more likely wrapped than been set back.
        (ahead, true)
    } else {
        (0, true)
    };
    Passage { ticks, is_guessed }
}
