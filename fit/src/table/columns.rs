//! Choosing the columns to fit.

use super::cell::Cell;
use super::records::first_record;
use super::{Dialect, Gap, Kind, Table};
use crate::error::{Error, Result, ensure};
use crate::fitting::check_losses;
use crate::limits::{MAX_INPUTS, MAX_TARGETS};
use crate::text::{Lines, quoted};
use crate::{Fit, KnownNoise, Notice, Options, Progress, Series, Transform, split_transform};

/// Splits a list of names that is written like a line of CSV.
pub fn names_in(list: &str) -> Vec<String> {
    first_record(list, b',').to_vec()
}

/// The columns that a user asks for, each by its name or its number from 1. An input or a target may be within a
/// [transform](split_transform).
#[derive(Clone, Copy, Debug, Default)]
pub struct ColumnChoice<'a> {
    /// The columns to predict.
    pub targets: &'a [String],
    /// The inputs. The default is every other column of numbers.
    pub inputs: Option<&'a [String]>,
    /// The column that holds each row's standard deviation.
    pub noise: Option<&'a str>,
    /// The column that tells the units of a fleet apart.
    pub group: Option<&'a str>,
    /// The column that holds a log's time, as numbers or dates.
    pub time: Option<&'a str>,
    /// The inputs and targets that wrap, each with its full turn.
    pub angles: &'a [(String, f64)],
}

/// The chosen columns of a table, with only their complete rows.
#[derive(Clone, Debug)]
pub struct Columns {
    time: Option<Chosen>,
    inputs: Vec<Chosen>,
    targets: Vec<Chosen>,
    are_inputs_guessed: bool,
    /// Each row's standard deviation, if a column holds it.
    noise: Option<Vec<f64>>,
    /// The number of each row's unit, if a column tells it.
    group: Option<Vec<usize>>,
    /// Each row's line in the file.
    pub lines: Vec<usize>,
    /// The lines that gave no complete row, as [`Rows::gaps`](super::Rows::gaps) describes them.
    pub gaps: Vec<(Gap, String)>,
    /// Sentences that describe the columns that were ignored.
    ignored_columns: Vec<String>,
    sheet: Option<String>,
    missing_markers: Vec<String>,
    /// What the user should know of how the table was read.
    pub notices: Vec<Notice>,
}

/// A time, an input or a target.
#[derive(Clone, Debug)]
struct Chosen {
    name: String,
    values: Vec<f64>,
    transform: Option<Transform>,
    full_turn: Option<f64>,
    is_dated: bool,
    /// The unit that its cells had, if any.
    cell_unit: Option<String>,
}

impl Chosen {
    fn series(&self) -> Series<'_> {
        let Self { ref name, ref values, transform, full_turn, is_dated, .. } = *self;
        Series { name, values, transform, full_turn, is_dated }
    }
}

/// A column's index in the table, and any transform that the user asked for.
type Term = (usize, Option<Transform>);

impl Columns {
    /// Reads the chosen columns from a file's `bytes`.
    ///
    /// # Errors
    /// [`Error::Table`], [`Error::InputCount`], [`Error::TargetCount`].
    pub fn read(bytes: Vec<u8>, choice: ColumnChoice, dialect: Dialect) -> Result<Self> {
        let named =
            choice.targets.iter().chain(choice.inputs.unwrap_or_default()).map(String::as_str);
        let wanted: Vec<_> =
            named.chain(choice.noise).chain(choice.group).chain(choice.time).collect();
        Table::read(bytes, &wanted, dialect, |table| Self::of(table, choice))
    }

    fn of(table: &Table, choice: ColumnChoice) -> Result<Self> {
        let Roles { inputs, targets, noise, group, ignored_columns } = Roles::find(table, choice)?;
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
        let values_of = |index: usize| rows.complete().map(|row| row[index]).collect();
        let chosen = |index: usize| Chosen {
            name: rows.names()[index].clone(),
            values: values_of(index),
            transform: transforms[index],
            full_turn: full_turns[index],
            is_dated: rows.is_time(index),
            cell_unit: rows.unit(index).map(String::from),
        };
        Ok(Self {
            time: choice.time.map(|_| chosen(0)),
            inputs: (choice.time.is_some().into()..inputs.len()).map(chosen).collect(),
            targets: (inputs.len()..count).map(chosen).collect(),
            are_inputs_guessed: choice.inputs.is_none(),
            noise: noise.map(|_| values_of(count)),
            group,
            lines: rows.complete_lines(),
            gaps: rows.gaps().collect(),
            ignored_columns,
            sheet: table.sheet.clone(),
            missing_markers: table.dialect.missing.clone(),
            notices: rows.notices,
        })
    }

    /// Returns the values of the time, the input or the target of this name.
    pub fn values(&self, name: &str) -> Option<&[f64]> {
        self.named(name).map(|column| &column.values[..])
    }

    fn named(&self, name: &str) -> Option<&Chosen> {
        self.time.iter().chain(&self.inputs).chain(&self.targets).find(|it| it.name == name)
    }

    /// Returns these columns without the rows on these `lines` of the file.
    pub fn without(&self, lines: &[usize]) -> Self {
        fn keep<T>(values: &mut Vec<T>, is_kept: &[bool]) {
            let mut is_kept = is_kept.iter();
            values.retain(|_| is_kept.next() == Some(&true));
        }
        let is_kept = Vec::from_iter(self.lines.iter().map(|line| !lines.contains(line)));
        let mut rest = self.clone();
        let chosen = rest.time.iter_mut().chain(&mut rest.inputs).chain(&mut rest.targets);
        chosen.map(|it| &mut it.values).chain(&mut rest.noise).for_each(|it| keep(it, &is_kept));
        rest.group.iter_mut().chain([&mut rest.lines]).for_each(|it| keep(it, &is_kept));
        rest
    }

    /// Does as [`fit`](crate::fit), with the `options` that the columns settle filled in. The model keeps the markers
    /// for missing values and the units of the cells, so that other tables are read alike or refused.
    ///
    /// # Errors
    /// Those of `fit`.
    pub fn fit(&self, options: Options, on_progress: &mut dyn FnMut(Progress)) -> Result<Fit> {
        let options = Options {
            noise: options.noise.or(self.noise.as_deref().map(KnownNoise::PerRow)),
            group: self.group.as_deref(),
            time: self.time.as_ref().map(Chosen::series),
            guess_inputs: self.are_inputs_guessed,
            ..options
        };
        let [inputs, targets] =
            [&self.inputs, &self.targets].map(|it| Vec::from_iter(it.iter().map(Chosen::series)));
        let mut fit = crate::fit(&inputs, &targets, &options, on_progress)?;
        fit.model.set_missing_markers(&self.missing_markers);
        for output in &mut fit.model.0 {
            for column in output.0.inputs.iter_mut().chain([&mut output.0.target]) {
                column.cell_unit = self.named(&column.name).and_then(|it| it.cell_unit.clone());
            }
        }
        Ok(fit)
    }

    /// Adds what only the table knows to a report.
    pub fn with_remarks(&self, report: Lines) -> Lines {
        let in_seconds =
            |it: &Chosen| ("", format!("{} is in seconds since 1970-01-01 UTC", quoted(&it.name)));
        let mut lines = Lines::new();
        for (label, line) in report {
            lines.push((label, line));
            if label == "inputs" {
                let dated = self.inputs.iter().chain(&self.targets).filter(|it| it.is_dated);
                lines.extend(dated.map(in_seconds));
                lines.extend(self.ignored_columns.iter().map(|column| ("ignored", column.clone())));
            } else if label == "rows" {
                lines.extend(self.sheet.iter().map(|sheet| ("from", sheet.clone())));
                lines.extend(self.gaps.iter().map(|(_, rows)| ("skipped", rows.clone())));
            }
        }
        lines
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
    fn find(table: &Table, choice: ColumnChoice) -> Result<Self> {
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
        let (mut inputs, ignored_columns) = match choice.inputs {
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
                let first = table.content().find(|it| table.cell(it.cell(column)) == Cell::Text);
                let first = first.map_or(quoted(name), |record| table.cite(&record, column));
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
