//! Reading a clock of 32 bits that wraps, starts again at a reboot, or is set.

/// The time that has passed since the last reading, as far as the clock tells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Passage {
    pub ticks: u32,
    /// Whether the clock has jumped, so that `ticks` is only a guess.
    pub is_guessed: bool,
}

/// Works out the time that has passed from `last` to `now`. Two times within `near` ticks of each other are taken to
/// come from a clock that has not jumped between them.
pub(super) fn passage(last: u32, now: u32, near: u32) -> Passage {
    let (ahead, behind) = (now.wrapping_sub(last), last.wrapping_sub(now));
    let (ticks, is_guessed) = if behind <= near {
        (0, false)
    } else if now > last || ahead <= near {
        (ahead, false)
    } else if now <= near || now < behind && behind < ahead {
        // The clock has started again, and has run at least this long.
        (now, true)
    } else if ahead < behind {
        // The clock has more likely wrapped than been set back.
        (ahead, true)
    } else {
        (0, true)
    };
    Passage { ticks, is_guessed }
}
