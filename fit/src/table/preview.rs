//! A first look at a table, for a front end that shows it and guesses what each column is for.

use super::cell::{bare, number};
use super::dates::Spellings;
use super::kind::Kind;
use super::{Dialect, Mark, SAMPLE_ROWS, Table};
use crate::error::Result;
use crate::fitting::{LEAST_TIMES, is_a_clock, is_named_as_a_row_number};
use crate::statistics::correlation;
use crate::text::quoted;

/// Words that suggest a sensor's raw output in a column's name. `TRUE` suggests a reference, and `AMBIENT` the weather.
const RAW: [&str; 15] = [
    "raw",
    "adc",
    "count",
    "counts",
    "code",
    "ohm",
    "ohms",
    "resistance",
    "v",
    "mv",
    "volts",
    "voltage",
    "analog",
    "sensor",
    "reading",
];
const TRUE: [&str; 7] = ["ref", "reference", "true", "actual", "known", "target", "standard"];
const AMBIENT: [&str; 10] =
    ["t", "c", "temp", "temperature", "celsius", "air", "ambient", "rh", "hum", "humidity"];
/// A raw reading that correlates with the temperature this closely comes from a thermometer, and is not a drift.
const AS_A_THERMOMETER: f64 = 0.98;

/// A table's columns as they were read, and a guess at their roles.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Preview {
    /// The names of all the columns.
    pub names: Vec<String>,
    /// Whether each column holds numbers, and so is an input unless the user or the fit says otherwise.
    pub has_numbers: Vec<bool>,
    /// The line number and the cells of each of the first rows.
    pub first_rows: Vec<(usize, Vec<String>)>,
    /// The number of rows in the table.
    pub rows: usize,
    /// The column that is most likely to be predicted.
    pub target: usize,
    /// The time column, if the table looks like a log of drift.
    pub time: Option<usize>,
}

impl Preview {
    /// Previews the table in a file's `bytes`, and keeps its first `shown` rows.
    ///
    /// # Errors
    /// [`Error::Table`](crate::Error::Table).
    pub fn read(bytes: Vec<u8>, dialect: Dialect, shown: usize) -> Result<Self> {
        Table::read(bytes, &[], dialect, |table| {
            let records = || table.content().filter(|it| !it.is_empty());
            let (kinds, rows) = (table.kinds(SAMPLE_ROWS), records().count());
            let width = table.width();
            let values = |column| {
                Vec::from_iter(
                    records()
                        .take(SAMPLE_ROWS)
                        .map(|it| finite(it.cell(column)).unwrap_or(f64::NAN)),
                )
            };
            let Some((target, time)) = guess(&table.names()[..width], &kinds, values, rows) else {
                refuse!(
                    "there is no column of numbers. A table needs a row for each reading, and a column for each quantity"
                )
            };
            let cells = |record: super::Record| {
                (record.line, (0..width).map(|column| record.cell(column).into()).collect())
            };
            Ok(Self {
                names: table.names()[..width].into(),
                has_numbers: kinds[..width].iter().map(|&kind| kind == Kind::Numbers).collect(),
                first_rows: records().take(shown).map(cells).collect(),
                rows,
                target,
                time,
            })
        })
    }
}

/// Reads a number that a user has typed. A date is read as seconds since 1970.
///
/// # Errors
/// [`Error::Table`](crate::Error::Table).
pub fn value_of(text: &str) -> Result<f64> {
    let (text, spellings) = (text.trim(), Spellings::all());
    // A typed point is a decimal point. A comma may be one too, or set the thousands apart.
    let with_a_comma = Mark::Comma.read(bare(text)).filter(|_| text.contains(','));
    let numbers = finite(text).into_iter().chain(with_a_comma);
    let values = Vec::from_iter(numbers.chain(spellings.readings(text)));
    let Some(&value) = values.first() else { refuse!("{} is not a number", quoted(text)) };
    require!(
        values.iter().all(|&other| other == value),
        "{} could be read in two ways: write a number without a comma, or a date as 2026-03-01",
        quoted(text)
    );
    Ok(value)
}

fn finite(text: &str) -> Option<f64> {
    number(bare(text)).filter(|it| it.is_finite())
}

/// Guesses the target's column, and any time column.
fn guess(
    names: &[String],
    kinds: &[Kind],
    values: impl Fn(usize) -> Vec<f64>,
    rows: usize,
) -> Option<(usize, Option<usize>)> {
    let of_kind = |kind| {
        (0..names.len()).filter(move |&column| kinds[column] == kind && !names[column].is_empty())
    };
    let numbers = |column| Vec::from_iter(values(column).into_iter().filter(|it| it.is_finite()));
    let clock = of_kind(Kind::Times)
        .chain(
            of_kind(Kind::Numbers).filter(|&column| is_a_clock(&names[column], &numbers(column))),
        )
        .next();
    let mut columns = Vec::from_iter(
        of_kind(Kind::Numbers)
            .filter(|&it| Some(it) != clock && !is_named_as_a_row_number(&names[it])),
    );
    if columns.is_empty() {
        columns.extend(of_kind(Kind::Numbers).chain(of_kind(Kind::Unreadable)));
    }
    let has = |column: usize, words: &[&str]| {
        names[column]
            .to_lowercase()
            .split(|c: char| !c.is_alphabetic())
            .any(|word| words.contains(&word))
    };

    // A log of drift has one reading beside its time, and perhaps the weather.
    let (ambient, others): (Vec<_>, Vec<_>) =
        columns.iter().partition(|&&column| has(column, &AMBIENT) && columns.len() > 1);
    if let (Some(clock), &[only], true) = (clock, &others[..], rows >= LEAST_TIMES) {
        let follows =
            |&other: &usize| correlation(&values(only), &values(other)).abs() > AS_A_THERMOMETER;
        if only != clock
            && !has(only, &["ohm", "ohms", "resistance"])
            && !(has(only, &RAW) && ambient.iter().any(follows))
        {
            return Some((only, Some(clock)));
        }
    }
    // Among equals the last column wins, since people usually write the target last.
    let merit = |&column: &usize| (has(column, &TRUE), !has(column, &RAW), !has(column, &AMBIENT));
    columns.into_iter().max_by_key(merit).map(|target| (target, None))
}
