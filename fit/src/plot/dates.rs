//! Ticks at round dates and times of day. Each place is in seconds since 1970-01-01 UTC.

use crate::model::Column;
use crate::text::rounded;
use jiff::civil::{DateTime, date};
use jiff::{Timestamp, tz::Offset};
use std::ops::Range;

/// More labels would run into each other.
const MOST_TICKS: f64 = 6.0;
const DAY: f64 = 86_400.0;
/// The steps between ticks: each unit in seconds, with its round multiples.
const STEPS: [(f64, &[f64]); 4] = [
    (1.0, &[1.0, 2.0, 5.0, 10.0, 30.0]),
    (60.0, &[1.0, 2.0, 5.0, 10.0, 30.0]),
    (3600.0, &[1.0, 2.0, 3.0, 6.0, 12.0]),
    (DAY, &[1.0, 2.0, 4.0, 7.0, 14.0]),
];
const STEPS_IN_MONTHS: [usize; 9] = [1, 2, 3, 6, 12, 24, 60, 120, 1200];

fn civil(place: f64) -> Option<DateTime> {
    Timestamp::from_second(place as i64).ok().map(|time| Offset::UTC.to_datetime(time))
}

pub fn can_show(first: f64, last: f64) -> bool {
    last - first >= MOST_TICKS && civil(first).and(civil(last)).is_some()
}

pub fn ticks(range: &Range<f64>) -> Vec<f64> {
    let least = (range.end - range.start) / MOST_TICKS;
    let mut steps =
        STEPS.iter().flat_map(|(unit, counts)| counts.iter().map(move |count| count * unit));
    if let Some(step) = steps.find(|&step| step >= least) {
        let first = (range.start / step).ceil() * step;
        return (0..)
            .map(|count| first + f64::from(count) * step)
            .take_while(|&it| it <= range.end)
            .collect();
    }
    let step = STEPS_IN_MONTHS
        .into_iter()
        .find(|&months| months as f64 * 30.0 * DAY >= least)
        .unwrap_or(usize::MAX);
    let [first, last] = [range.start, range.end].map(|end| civil(end).map_or(0, |it| it.year()));
    let months = (first..=last)
        .flat_map(|year| (1..=12).map(move |month| date(year, month, 1).at(0, 0, 0, 0)));
    let places = months.step_by(step).filter_map(|it| Offset::UTC.to_timestamp(it).ok());
    places.map(|it| it.as_second() as f64).filter(|it| range.contains(it)).collect()
}

pub fn day(place: f64) -> String {
    civil(place).map(|it| it.date().to_string()).unwrap_or_default()
}

/// Labels a tick with as much of the date and the time as tells the ticks of this `range` apart.
pub fn label(place: f64, range: &Range<f64>) -> String {
    let format = match (range.end - range.start) / MOST_TICKS {
        ..=30.0 => "%H:%M:%S",
        ..=43_200.0 => "%m-%d %H:%M",
        _ => "%Y-%m-%d",
    };
    civil(place).map(|it| it.strftime(format).to_string()).unwrap_or_default()
}

impl Column {
    /// Returns a value that a user might ask a prediction for, as they would type it. That is the middle of the range,
    /// or for a time the end of the log.
    pub fn example(&self) -> String {
        let date = self
            .clock
            .filter(|clock| clock.is_dated && clock.seconds == Some(1.0))
            .and(civil(self.max.ceil()));
        match date {
            Some(date) => date.strftime("%F %T").to_string(),
            None if self.is_time() => self.max.to_string(),
            None => rounded(self.at(0.5)),
        }
    }
}
