//! A column that holds a tracker's time, and durations as people say them.

use super::Column;
use crate::text::{plain, quoted, rounded};
use serde::{Deserialize, Serialize};
use std::ops::{Range, RangeInclusive};

/// The seconds since 1970 of the years 2001 to 2065.
pub const EPOCH: Range<f64> = 1e9..3e9;
/// The words for a unit that a time column's name may hold, with the seconds in that unit. The last word is the usual
/// one.
const UNITS: [(&[&str], f64); 6] = [
    (&["us", "micros", "microseconds"], 1e-6),
    (&["ms", "millis", "milliseconds"], 1e-3),
    (&["s", "sec", "secs", "second", "seconds"], 1.0),
    (&["min", "mins", "minute", "minutes"], 60.0),
    (&["h", "hr", "hrs", "hour", "hours"], 3600.0),
    (&["d", "day", "days"], 86_400.0),
];
/// Round durations, each in seconds and in words.
const ROUND_DURATIONS: [(f64, &str); 8] = [
    (1.0, "a second"),
    (60.0, "a minute"),
    (600.0, "10 minutes"),
    (3600.0, "an hour"),
    (21_600.0, "6 hours"),
    (86_400.0, "a day"),
    (604_800.0, "a week"),
    (2_592_000.0, "30 days"),
];

/// What is known of a time's unit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clock {
    /// The seconds in one unit, if they can be told.
    pub seconds: Option<f64>,
    /// Whether it counts from 1970-01-01 UTC.
    pub is_dated: bool,
}

impl Clock {
    /// Infers the clock from a column's name, from whether its cells were dates, and from its first value.
    pub fn of(name: &str, has_dates: bool, first: f64) -> Self {
        let name = name.to_lowercase();
        let mut words = name.split(|c: char| !c.is_alphabetic());
        let named = words
            .find_map(|word| UNITS.iter().find(|(words, _)| words.contains(&word)))
            .map(|it| it.1);
        let is_epoch = |seconds: &f64| {
            EPOCH.contains(&(first * seconds)) && named.is_none_or(|it| it == *seconds)
        };
        let dated =
            if has_dates { Some(1.0) } else { [1.0, 1e-3, 1e-6, 1e-9].into_iter().find(is_epoch) };
        Self { seconds: dated.or(named), is_dated: dated.is_some() }
    }
}

impl Column {
    pub(crate) fn seconds_in_a_tick(&self) -> Option<f64> {
        Some(self.clock?.seconds? * self.scale)
    }

    /// Says in words what a device's clock must count, such as "milliseconds".
    pub(crate) fn ticks_in_words(&self) -> String {
        let is_a_tick = |seconds: f64| {
            self.seconds_in_a_tick().is_some_and(|tick| (tick / seconds - 1.0).abs() < 1e-9)
        };
        match UNITS.iter().find(|(_, seconds)| is_a_tick(*seconds)) {
            Some((words, _)) => words[words.len() - 1].into(),
            None if self.scale == 1.0 => format!("the units of {}", quoted(&self.name)),
            None => format!("steps of {:?} of {}", self.scale, quoted(&self.name)),
        }
    }

    /// Says in words how long this many ticks are.
    pub(crate) fn duration(&self, ticks: f64) -> String {
        let Some(seconds) = self.seconds_in_a_tick().map(|tick| tick * ticks) else {
            return format!("{} of {}", rounded(ticks * self.scale), plain(&self.name));
        };
        let units = [(86_400.0, "days", 3.0), (3600.0, "h", 2.0), (60.0, "min", 10.0)];
        let (size, unit, _) = units
            .into_iter()
            .find(|(size, _, least)| seconds >= size * least)
            .unwrap_or((1.0, "s", 0.0));
        format!("{} {unit}", rounded(seconds / size))
    }

    /// The round durations within a range of ticks, each in ticks and in words.
    pub(crate) fn round_durations(&self, range: RangeInclusive<f64>) -> Vec<(f64, String)> {
        let in_words = |tick| {
            ROUND_DURATIONS.map(|(seconds, words)| (seconds / tick, words.to_owned())).to_vec()
        };
        let in_decades = || {
            (0..19)
                .map(|power| 10_f64.powi(power))
                .map(|ticks| (ticks, self.duration(ticks)))
                .collect()
        };
        let within = |all: Vec<(f64, String)>| {
            Vec::from_iter(all.into_iter().filter(|it| range.contains(&it.0.round())))
        };
        let known = self.seconds_in_a_tick().map(in_words).map(within).filter(|it| it.len() > 1);
        known.unwrap_or_else(|| within(in_decades()))
    }
}
