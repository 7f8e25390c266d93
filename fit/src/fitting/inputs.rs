//! Which columns are inputs, where the user has not said.
//!
//! A table also holds what the bench knew and the device will not: a clock, a row number, the setting of the bath.
//! Such a column often predicts the target better than the sensor does.

use super::average::{Average, Menu};
use super::options::{Method, Options, Series};
use super::rows::Rows;
use crate::error::{Error, Result, ensure};
use crate::model::{Column, EPOCH};
use crate::notice::Notice;
use crate::statistics::{correlation, mean, median, std_dev, steps};

/// What loggers and spreadsheets call a row number, without case or punctuation.
const ROW_NUMBERS: [&str; 15] = [
    "", "index", "idx", "id", "row", "line", "no", "nr", "num", "number", "sample", "record",
    "entry", "unnamed", "seq",
];
/// Words in the name of a clock. A sensor may have some of them too, so its values must also rise down the table.
const CLOCKS: [&str; 27] = [
    "time",
    "timestamp",
    "ts",
    "millis",
    "micros",
    "ms",
    "us",
    "uptime",
    "runtime",
    "elapsed",
    "clock",
    "epoch",
    "unix",
    "tick",
    "ticks",
    "s",
    "sec",
    "secs",
    "seconds",
    "min",
    "minutes",
    "hour",
    "hours",
    "day",
    "date",
    "zeit",
    "t",
];
/// A clock may stand still or go back in this share of its steps, as a coarse one or a restart makes it do.
const MOST_BACKWARDS: f64 = 0.05;
/// A row number may skip values in this share of its steps, where rows were deleted.
const MOST_SKIPPED: f64 = 0.2;
/// An input's missing values may cost this share of the rows that are otherwise complete.
const MOST_LOST: f64 = 0.25;
/// A column nearly equals the target if it differs by less than this share of the target's deviation.
const NEARLY_EQUAL: f64 = 0.03;
/// A column is the target in other units if a straight line leaves less than this share of its deviation unexplained.
const A_COPY: f64 = 2e-4;
/// A copy may also have been rounded, which is an error of about 0.29 of its last digit.
const ROUNDING: f64 = 0.35;
/// Inputs are enough on their own if they leave less than this share of the target's deviation unexplained.
const ON_THEIR_OWN: f64 = 0.2;
/// Inputs are useless if they leave more than this share of the target's deviation unexplained.
const USELESS: f64 = 0.7;
/// The most rows in a trial fit, which measures how much some inputs leave unexplained.
const TRIAL_ROWS: usize = 200;

/// Refuses an input that lacks a value in many rows.
pub fn check_losses(inputs: &[Series], target: &Series) -> Result<()> {
    let with_a_target =
        Vec::from_iter((0..target.values.len()).filter(|&row| target.values[row].is_finite()));
    let lost_to = |input: &Series| {
        let lacks = |&row: &usize| input.values.get(row).is_some_and(|it| !it.is_finite());
        Vec::from_iter(with_a_target.iter().copied().filter(lacks))
    };
    let is_one_complete = inputs.iter().any(|input| lost_to(input).is_empty());
    let has_all_others = |row: usize| {
        let has_a_value = |input: &&Series| input.values.get(row).is_some_and(|it| it.is_finite());
        inputs.iter().filter(has_a_value).count() + 1 == inputs.len()
    };
    for input in inputs.iter().filter(|_| inputs.len() > 1) {
        let (lost, rows) = (lost_to(input), with_a_target.len());
        // Rows that lack every input, as when a whole device was off, are no reason to choose among them.
        let cost = lost.iter().filter(|&&row| is_one_complete || has_all_others(row)).count();
        let refusal = Error::InputCostsRows { input: input.name.into(), lost: lost.len(), rows };
        ensure(cost as f64 <= MOST_LOST * rows as f64, refusal)?;
    }
    Ok(())
}

/// Leaves out the clocks and the row numbers, and refuses a column that may be the target under another name.
pub fn without_bystanders<'a>(
    mut rows: Rows<'a>,
    targets: &[Series<'a>],
    options: &Options,
) -> Result<(Rows<'a>, Vec<Notice>)> {
    let mut notices = Vec::new();
    while let Some((input, notice)) = bystander(&rows, targets, options)? {
        notices.push(notice);
        rows = rows.without_input(input);
    }
    for &target in targets.iter().filter(|_| rows.inputs.len() > 1) {
        let rows = rows.with_target(target);
        let is_the_target = |&input: &usize| {
            resembles_the_target(&rows, input)
                && unexplained(&rows.without_input(input)) < ON_THEIR_OWN
        };
        if let Some(input) = (0..rows.inputs.len()).find(is_the_target) {
            let [input, target] = [rows.inputs[input].name, target.name].map(String::from);
            return Err(Error::InputIsTheTarget { input, target });
        }
    }
    Ok((rows, notices))
}

/// Finds the first input that is a row number or a clock, with the notice that says so. A lone input is always kept.
fn bystander<'a>(
    rows: &Rows<'a>,
    targets: &[Series<'a>],
    options: &Options,
) -> Result<Option<(usize, Notice)>> {
    for (input, series) in rows.inputs.iter().enumerate().filter(|_| rows.inputs.len() > 1) {
        let values = Vec::from_iter(rows.values(series));
        let counts_up = values.iter().all(|it| it.fract() == 0.0)
            && share_of_steps(&values, |it| it < 1.0) == 0.0
            && share_of_steps(&values, |it| it > 1.0) <= MOST_SKIPPED;

        let left = |rows: Rows<'a>| {
            targets.iter().map(move |&target| unexplained(&rows.with_target(target)))
        };
        let both = || left(rows.clone()).zip(left(rows.without_input(input)));
        let is_chosen = matches!(options.method, Method::Choose | Method::Monotone);
        let is_idle = || is_chosen && both().all(|(with, without)| without < 1.1 * with);
        if counts_up && (is_named_as_a_row_number(series.name) || is_idle()) {
            return Ok(Some((input, Notice::RowNumber(series.name.into()))));
        }
        if is_a_clock(series.name, &values) {
            // An echo's time is a sensor, and rises too if the distance was stepped up.
            return match both().any(|(with, without)| with < ON_THEIR_OWN && without > USELESS) {
                true => Err(Error::InputMayBeAClock(series.name.into())),
                false => Ok(Some((input, Notice::Clock(series.name.into())))),
            };
        }
    }
    Ok(None)
}

/// Whether this is a usual name for a row number. A numeric name is not, since a table without a header names its
/// columns 1, 2 and so on.
pub fn is_named_as_a_row_number(name: &str) -> bool {
    let letters: String = name.chars().filter(|c| c.is_alphabetic()).collect();
    ROW_NUMBERS.contains(&letters.to_lowercase().as_str()) && name.parse::<usize>().is_err()
}

/// Whether a column of this name and these values counts the time.
pub fn is_a_clock(name: &str, values: &[f64]) -> bool {
    let share = |holds| share_of_steps(values, holds);
    let is_epoch = [1.0, 1e3, 1e6, 1e9]
        .iter()
        .any(|unit| values.iter().all(|value| EPOCH.contains(&(value / unit))));
    let rises = share(|it| it < 0.0) <= MOST_BACKWARDS && (share(|it| it > 0.0) > 0.5 || is_epoch);
    rises && (is_epoch || is_named_as_a_clock(name, values))
}

/// Returns the share of the steps between successive `values` for which a condition `holds`.
fn share_of_steps(values: &[f64], holds: fn(f64) -> bool) -> f64 {
    mean(steps(values).map(|step| f64::from(holds(step))))
}

/// Whether the name has a clock's word in it. A `T` is a temperature, and so may a `t` be, unless its steps are even.
fn is_named_as_a_clock(name: &str, values: &[f64]) -> bool {
    let usual = median(steps(values));
    let is_even = median(steps(values).map(|step| (step - usual).abs())) < 0.05 * usual;
    let words =
        Vec::from_iter(name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()));
    let is_a_word = |word: &&str| match *word {
        "T" | "S" => false,
        "t" | "s" => is_even && words.len() == 1,
        _ => CLOCKS.contains(&word.to_lowercase().as_str()) || word.to_lowercase().contains("time"),
    };
    words.iter().any(is_a_word)
}

fn resembles_the_target(rows: &Rows, input: usize) -> bool {
    let target = Column::spanning("", rows.extent(&rows.target));
    let [x, y] = [&rows.inputs[input], &rows.target]
        .map(|it| Vec::from_iter(rows.values(it).map(|raw| target.scaled(raw))));
    let difference = median(x.iter().zip(&y).map(|(x, y)| (x - y).abs()));
    let (least, most) = rows.extent(&rows.inputs[input]);
    let last_digit = super::rounding::Steps::of_an_input(rows, &rows.inputs[input])
        .resolution(most - least)
        / target.scale;
    let left_by_a_line = A_COPY.max(ROUNDING * last_digit / std_dev(&x));
    difference < NEARLY_EQUAL * std_dev(&y)
        || 1.0 - correlation(&x, &y).powi(2) < left_by_a_line * left_by_a_line
}

/// The share of the target's deviation that the inputs leave in a typical row.
fn unexplained(rows: &Rows) -> f64 {
    let sample = Rows { group: None, noise: None, ..rows.sample(TRIAL_ROWS) };
    let menu = Menu { may_wander: false, ..Menu::full(&sample) };
    Average::unexplained(&sample, &menu).unwrap_or(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// This would take hours if the time grew with the square of the rows.
    #[test]
    fn a_long_log_of_a_device_that_was_often_off_is_accepted() {
        let readings = [1.0, f64::NAN].repeat(500_000);
        let inputs = [Series::new("a", &readings), Series::new("b", &readings)];
        assert_eq!(check_losses(&inputs, &Series::new("y", &vec![1.0; readings.len()])), Ok(()));
    }
}
