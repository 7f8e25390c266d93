//! Choosing the columns to fit.

use super::cell::Cell;
use super::records::{Record, first_record};
use super::{Dialect, Kind, Table};
use crate::error::{Error, Result, ensure};
use crate::fitting::check_losses;
use crate::limits::{MAX_INPUTS, MAX_TARGETS};
use crate::text::{Lines, quoted};
use crate::{Model, Notice, Series, Transform, split_transform};
use std::ops::Range;

/// The columns that a user asks for, each by its name or its number from 1. An input or a target may be within a
/// [transform](split_transform).
#[derive(Clone, Copy, Debug, Default)]
pub struct ColumnChoice<'a> {
    /// The columns to predict.
    pub targets: &'a [String],
    /// The inputs, as a list with commas that is quoted like a line of CSV. The default is every other column of
    /// numbers.
    pub inputs: Option<&'a str>,
    /// The column that holds each row's standard deviation.
    pub noise: Option<&'a str>,
    /// The column that tells the units of a fleet apart.
    pub group: Option<&'a str>,
    /// The column that holds a log's time, as numbers or dates.
    pub time: Option<&'a str>,
    /// The inputs and targets that wrap, each with its full turn.
    pub angles: &'a [(String, f64)],
}

/// The chosen columns of a table, inputs first and then targets, with only their complete rows.
#[derive(Debug)]
pub struct Columns {
    /// How many of the columns are inputs, and whether the first of those is the time.
    inputs: usize,
    has_time: bool,
    names: Vec<String>,
    transforms: Vec<Option<Transform>>,
    full_turns: Vec<Option<f64>>,
    values: Vec<Vec<f64>>,
    /// Each row's standard deviation, if a column holds it.
    pub noise: Option<Vec<f64>>,
    /// The number of each row's unit, if a column tells it.
    pub group: Option<Vec<usize>>,
    /// Each row's line in the file.
    pub lines: Vec<usize>,
    /// The names of the columns that held times.
    times: Vec<String>,
    /// The unit that the cells of each input and each target had, if any.
    cell_units: Vec<Option<String>>,
    /// Sentences that describe the rows that lack a value.
    pub lost_rows: Vec<String>,
    /// Sentences that describe the rows that lack a value, and also the lines that are not rows.
    pub skipped_rows: Vec<String>,
    /// Sentences that describe the columns that were ignored.
    ignored_columns: Vec<String>,
    sheet: Option<String>,
    /// What the user should know of how the table was read.
    pub notices: Vec<Notice>,
}

/// A column's index in the table, and any transform that the user asked for.
type Term = (usize, Option<Transform>);

impl Columns {
    /// Reads the chosen columns from a file's `bytes`.
    ///
    /// # Errors
    /// [`Error::Table`], [`Error::InputCount`], [`Error::TargetCount`].
    pub fn read(bytes: Vec<u8>, choice: ColumnChoice, dialect: Dialect) -> Result<Self> {
        let inputs = choice.inputs.map(|list| first_record(list, b',').to_vec());
        let named = choice.targets.iter().chain(inputs.iter().flatten()).map(String::as_str);
        let wanted: Vec<_> =
            named.chain(choice.noise).chain(choice.group).chain(choice.time).collect();
        Table::read(bytes, &wanted, dialect, |table| {
            Self::of(table, choice, Roles::find(table, choice, inputs.as_deref())?)
        })
    }

    fn of(table: &Table, choice: ColumnChoice, roles: Roles) -> Result<Self> {
        let Roles { inputs, targets, noise, group, ignored_columns } = roles;
        let (mut columns, transforms): (Vec<_>, Vec<_>) =
            inputs.iter().chain(&targets).copied().unzip();
        for &column in &columns {
            // `predict` must be able to find the column again by its name.
            table.column_named(&table.names()[column])?;
        }
        let count = columns.len();
        let mut full_turns = vec![None; count];
        for (name, turn) in choice.angles {
            let column = table.column(name)?;
            let Some(place) = columns.iter().position(|&used| used == column) else {
                refuse!(option: Some("angle"), "{} is no input and no target, so it cannot be given to", quoted(name))
            };
            full_turns[place] = Some(*turn);
        }
        columns.extend(noise);
        let mut rows = table.rows(&columns)?;
        if choice.inputs.is_none() && rows.complete().count() < rows.lines().len() {
            // The fit will see only the complete rows.
            let all = Vec::from_iter(
                (0..count).map(|column| Vec::from_iter(rows.all().map(|row| row[column]))),
            );
            let series = Vec::from_iter(
                rows.names().iter().zip(&all).map(|(name, values)| Series::new(name, values)),
            );
            let (inputs, targets) = series.split_at(inputs.len());
            targets.iter().try_for_each(|target| check_losses(inputs, target))?;
        }
        let group = group.map(|column| rows.group_by(table, column));
        let values_of = |column: usize| rows.complete().map(|row| row[column]).collect();
        Ok(Self {
            inputs: inputs.len(),
            has_time: choice.time.is_some(),
            names: rows.names()[..count].to_vec(),
            transforms,
            full_turns,
            values: (0..count).map(values_of).collect(),
            noise: noise.map(|_| values_of(count)),
            group,
            lines: rows.complete_lines(),
            times: (0..count)
                .filter(|&i| rows.is_time(i))
                .map(|i| rows.names()[i].clone())
                .collect(),
            cell_units: (0..count).map(|index| rows.unit(index).map(String::from)).collect(),
            lost_rows: rows
                .gaps()
                .filter(|(gap, _)| gap.is_row())
                .map(|(_, lines)| lines)
                .collect(),
            skipped_rows: rows.gaps().map(|(_, lines)| lines).collect(),
            ignored_columns,
            sheet: table.sheet.clone(),
            notices: rows.notices,
        })
    }

    /// Adds what only the table knows to a report.
    pub fn with_remarks(&self, report: Lines) -> Lines {
        let time =
            |name: &String| ("", format!("{} is in seconds since 1970-01-01 UTC", quoted(name)));
        let mut lines = Lines::new();
        for (label, line) in report {
            lines.push((label, line));
            if label == "inputs" {
                lines.extend(
                    self.times
                        .iter()
                        .filter(|name| !self.has_time || **name != self.names[0])
                        .map(time),
                );
                lines.extend(self.ignored_columns.iter().map(|column| ("ignored", column.clone())));
            } else if label == "rows" {
                lines.extend(self.sheet.iter().map(|sheet| ("from", sheet.clone())));
                lines.extend(self.skipped_rows.iter().map(|rows| ("skipped", rows.clone())));
            }
        }
        lines
    }

    /// Records the units of these columns' cells in a `model` fitted to them, so that a table in other units can be
    /// refused.
    pub fn note_units(&self, model: &mut Model) {
        for column in model
            .0
            .iter_mut()
            .flat_map(|output| output.0.inputs.iter_mut().chain([&mut output.0.target]))
        {
            let index = self.names.iter().position(|name| *name == column.name);
            column.cell_unit = index.and_then(|index| self.cell_units[index].clone());
        }
    }

    /// Returns the inputs and the targets as [`fit`](crate::fit) takes them, without any time column.
    pub fn inputs_and_targets(&self) -> (Vec<Series<'_>>, Vec<Series<'_>>) {
        let series = |columns: Range<usize>| columns.map(|column| self.series(column)).collect();
        (series(self.has_time.into()..self.inputs), series(self.inputs..self.names.len()))
    }

    /// Returns the time column, if one was chosen.
    pub fn time(&self) -> Option<Series<'_>> {
        self.has_time.then(|| self.series(0))
    }

    fn series(&self, column: usize) -> Series<'_> {
        let name = &self.names[column];
        let (transform, full_turn) = (self.transforms[column], self.full_turns[column]);
        Series {
            name,
            values: &self.values[column],
            transform,
            full_turn,
            is_dated: self.times.contains(name),
        }
    }
}

/// What each column is for.
struct Roles {
    inputs: Vec<Term>,
    targets: Vec<Term>,
    noise: Option<usize>,
    group: Option<usize>,
    ignored_columns: Vec<String>,
}

impl Roles {
    fn find(table: &Table, choice: ColumnChoice, inputs: Option<&[String]>) -> Result<Self> {
        ensure(!choice.targets.is_empty(), Error::TargetCount(0))?;
        let targets = named_terms(table, choice.targets, "target")?;
        let column = |name: Option<&str>| name.map(|name| table.column(name)).transpose();
        let (noise, group, time) =
            (column(choice.noise)?, column(choice.group)?, column(choice.time)?);
        let target_columns = || targets.iter().map(|&(column, _)| column);
        require!(
            !target_columns().any(|target| Some(target) == noise),
            option: Some("noise-column"),
            "the target cannot be its own"
        );
        let taken = Vec::from_iter(target_columns().chain(noise).chain(group).chain(time));
        let (mut inputs, ignored_columns) = match inputs {
            Some(names) => (named_terms(table, names, "inputs")?, Vec::new()),
            None => numeric_inputs(table, &taken, time.is_none())?,
        };
        if let Some(time) = time {
            inputs.retain(|&(column, _)| column != time);
            inputs.insert(0, (time, None));
        }
        for &(column, _) in &inputs {
            let name = quoted(&table.names()[column]);
            require!(
                target_columns().all(|target| target != column),
                "{name} cannot be both an input and the target"
            );
        }
        let is_used = |group| inputs.iter().chain(&targets).any(|&(column, _)| column == group);
        require!(!group.is_some_and(is_used), option: Some("group"), "an input or a target cannot be the column for");
        // The fit would say so too, but only after every row has been read.
        ensure(inputs.len() <= MAX_INPUTS, Error::InputCount(inputs.len()))?;
        ensure(targets.len() <= MAX_TARGETS, Error::TargetCount(targets.len()))?;
        Ok(Self { inputs, targets, noise, group, ignored_columns })
    }
}

/// Finds the column and the transform that `text` names. A column that is really named `ln(ohms)` wins over the
/// transform.
fn term(table: &Table, text: &str) -> Result<Term> {
    match (table.column(text), split_transform(text)) {
        (Err(_), Some((transform, name))) => Ok((table.column(name)?, Some(transform))),
        (column, _) => Ok((column?, None)),
    }
}

fn named_terms(table: &Table, names: &[String], option: &'static str) -> Result<Vec<Term>> {
    let mut terms: Vec<Term> = Vec::new();
    for name in names {
        let (column, transform) = term(table, name)?;
        let is_new = terms.iter().all(|&(earlier, _)| earlier != column);
        require!(is_new, option: Some(option), "{} is given twice in", quoted(&table.names()[column]));
        terms.push((column, transform));
    }
    Ok(terms)
}

/// Returns every named column of numbers that is not `taken`, and sentences on the ignored columns. The first of
/// `taken` must be a target.
fn numeric_inputs(
    table: &Table,
    taken: &[usize],
    needs_one: bool,
) -> Result<(Vec<Term>, Vec<String>)> {
    let (mut columns, mut ignored) = (Vec::new(), Vec::new());
    for (column, kind) in table.kinds(usize::MAX).into_iter().enumerate() {
        match (table.names()[column].as_str(), kind) {
            _ if taken.contains(&column) => {}
            ("", Kind::Numbers) => {
                ignored.push(format!("column {}, which has no name", column + 1))
            }
            ("", _) => {}
            (_, Kind::Numbers) => columns.push((column, None)),
            (name, Kind::Unreadable) => {
                let is_like_one = |record: &Record| {
                    table.cell(record.cell(column)) == Cell::Text && !table.is_comment(record)
                };
                let first = table
                    .records()
                    .find(is_like_one)
                    .map_or(quoted(name), |record| table.cite(&record, column));
                refuse!(
                    option: Some("inputs"),
                    "{first} is no number, but its column looks like readings. Correct it, or leave it out by naming the others in"
                );
            }
            (name, _) => {
                ignored.push(format!("{}, which is not a column of numbers", quoted(name)))
            }
        }
    }
    if columns.is_empty() && needs_one {
        // A broken row explains more than a lack of columns does.
        let has_rows = table.rows(&taken[..1])?.all().next().is_some();
        require!(has_rows, "there are no rows below the header");
        let ignored: String = ignored.iter().map(|column| format!("; ignored {column}")).collect();
        refuse!("there is no column of numbers to use as an input{ignored}");
    }
    Ok((columns, ignored))
}
