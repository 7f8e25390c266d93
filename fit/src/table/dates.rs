//! Dates and times, in ISO 8601 or as spreadsheets save them.

use jiff::civil::{Date, Time};
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

/// The ways to write a day.
const DAYS: [&str; 11] = [
    "%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y",
    "%d-%b-%Y", "%Y/%m/%d", "%F",
];
const TIMES_OF_DAY: [&str; 5] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p", "%H.%M.%S"];
/// Earlier years are refused, because `%Y` also takes two digits and reads them as a year of antiquity.
const FIRST_YEAR: i16 = 1900;

/// Those of the [`DAYS`] that fit all the cells of a column so far.
#[derive(Clone)]
pub struct Spellings(Vec<&'static str>);

impl Spellings {
    pub fn all() -> Self {
        Self(DAYS.into())
    }

    /// Keeps the spellings that fit this cell too. A cell that fits none is a typo, and rules nothing out.
    pub fn narrow(&mut self, text: &str) {
        if self.0.len() > 1 && self.readings(text).next().is_some() {
            self.0.retain(|day| spelt(text, day).is_some());
        }
    }

    /// What a cell may stand for, in seconds since 1970-01-01 UTC.
    pub fn readings<'a>(&'a self, text: &'a str) -> impl Iterator<Item = f64> + 'a {
        let standard = in_iso_8601(text);
        standard.into_iter().chain(
            self.0
                .iter()
                .filter(move |_| standard.is_none())
                .filter_map(move |day| spelt(text, day)),
        )
    }
}

pub fn is_time(text: &str) -> bool {
    // Most cells that are asked about are numbers, which this test turns away at little cost.
    let has_parts = text.matches(['/', '.', '-']).count() >= 2;
    in_iso_8601(text).is_some() || has_parts && DAYS.iter().any(|day| spelt(text, day).is_some())
}

pub fn time_of_day(text: &str) -> Option<Time> {
    TIMES_OF_DAY.iter().find_map(|format| Time::strptime(format, text).ok())
}

/// Whether it is a date without a time of day.
pub fn is_a_day(text: &str) -> bool {
    is_time(text) && !text.contains([':', ' ', 'T'])
}

fn in_iso_8601(text: &str) -> Option<f64> {
    // The offset of a zone that is only named is not known here.
    let pieces = Pieces::parse(text)
        .ok()
        .filter(|pieces| pieces.offset().is_some() || pieces.time_zone_annotation().is_none())?;
    seconds(
        pieces.date(),
        pieces.time().unwrap_or_default(),
        pieces.to_numeric_offset().unwrap_or(Offset::UTC),
    )
}

fn spelt(text: &str, format: &str) -> Option<f64> {
    let (day, time) = text.split_once(' ').unwrap_or((text, "0:00"));
    let date = Date::strptime(format, day.trim_end_matches(','))
        .ok()
        .filter(|date| date.year() >= FIRST_YEAR)?;
    seconds(date, time_of_day(time.trim())?, Offset::UTC)
}

fn seconds(date: Date, time: Time, offset: Offset) -> Option<f64> {
    Some(offset.to_timestamp(date.to_datetime(time)).ok()?.as_duration().as_secs_f64())
}
