//! Choosing the columns to fit.

use crate::arguments::Fit;
use crate::table::{Table, first_record, with_table};
use anyhow::{Result, bail, ensure};
use picogp_fit::limits::{MAX_INPUTS, MAX_TARGETS};
use picogp_fit::text::quoted;
use picogp_fit::{Error, Series, Transform, split_transform};

/// The complete rows of the inputs and then the targets.
pub struct Columns {
    /// How many of the columns are inputs.
    inputs: usize,
    names: Vec<String>,
    transforms: Vec<Option<Transform>>,
    values: Vec<Vec<f64>>,
    /// Each row's standard deviation, with `--noise-column`.
    pub noise: Option<Vec<f64>>,
    /// The number of each row's unit, with `--group`.
    pub group: Option<Vec<usize>>,
    /// Each row's line in the file.
    pub lines: Vec<usize>,
    /// The names of the columns that held times.
    pub times: Vec<String>,
    /// Sentences on the rows and the columns that were left out.
    pub skipped_rows: Vec<String>,
    pub ignored_columns: Vec<String>,
    pub sheet: Option<String>,
}

/// A column of the table, and what the user puts it through.
type Term = (usize, Option<Transform>);

impl Columns {
    pub fn read(arguments: &Fit) -> Result<Self> {
        let inputs = arguments.inputs.as_deref().map(|list| first_record(list, b',').to_vec());
        let others = inputs.iter().flatten().chain(&arguments.noise_column).chain(&arguments.group);
        let wanted: Vec<_> = arguments.target.iter().chain(others).map(String::as_str).collect();
        with_table(&arguments.data, &wanted, arguments.dialect.clone(), |table| {
            Self::of(table, Roles::find(table, arguments, inputs.as_deref())?)
        })
    }

    fn of(table: &Table, roles: Roles) -> Result<Self> {
        let Roles { inputs, targets, noise, group, ignored_columns } = roles;
        let (mut columns, transforms): (Vec<_>, Vec<_>) =
            inputs.iter().chain(&targets).copied().unzip();
        for &column in &columns {
            // `predict` must be able to find it again.
            table.column_named(&table.names()[column])?;
        }
        let count = columns.len();
        columns.extend(noise);
        let mut rows = table.rows(&columns)?;
        let group = group.map(|column| rows.group_by(table, column));
        let values_of = |column: usize| rows.complete().map(|row| row[column]).collect();
        Ok(Self {
            inputs: inputs.len(),
            names: rows.names()[..count].to_vec(),
            transforms,
            values: (0..count).map(values_of).collect(),
            noise: noise.map(|_| values_of(count)),
            group,
            lines: rows.complete_lines(),
            times: (0..count)
                .filter(|&i| rows.is_time(i))
                .map(|i| rows.names()[i].clone())
                .collect(),
            skipped_rows: rows.gaps().map(|(_, lines)| lines).collect(),
            ignored_columns,
            sheet: table.sheet.clone(),
        })
    }

    pub fn inputs_and_targets(&self) -> (Vec<Series<'_>>, Vec<Series<'_>>) {
        let series = |column: usize| {
            let mut series = Series::new(&self.names[column], &self.values[column]);
            series.transform = self.transforms[column];
            series
        };
        (
            (0..self.inputs).map(series).collect(),
            (self.inputs..self.names.len()).map(series).collect(),
        )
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
    fn find(table: &Table, arguments: &Fit, inputs: Option<&[String]>) -> Result<Self> {
        let targets = named_terms(table, &arguments.target, "--target")?;
        let column =
            |name: &Option<String>| name.as_ref().map(|name| table.column(name)).transpose();
        let (noise, group) = (column(&arguments.noise_column)?, column(&arguments.group)?);
        let target_columns = || targets.iter().map(|&(column, _)| column);
        ensure!(
            !target_columns().any(|target| Some(target) == noise),
            "the target cannot be its own --noise-column"
        );
        let (inputs, ignored_columns) = match inputs {
            Some(names) => (named_terms(table, names, "--inputs")?, Vec::new()),
            None => {
                numeric_inputs(table, &Vec::from_iter(target_columns().chain(noise).chain(group)))?
            }
        };
        for &(column, _) in &inputs {
            let name = quoted(&table.names()[column]);
            ensure!(
                target_columns().all(|target| target != column),
                "{name} cannot be both an input and the target"
            );
        }
        let is_used = |group| inputs.iter().chain(&targets).any(|&(column, _)| column == group);
        ensure!(!group.is_some_and(is_used), "the --group column cannot be an input or a target");
        // The fit would say so too, but only after every row has been read.
        ensure!(inputs.len() <= MAX_INPUTS, Error::InputCount(inputs.len()));
        ensure!(targets.len() <= MAX_TARGETS, Error::TargetCount(targets.len()));
        Ok(Self { inputs, targets, noise, group, ignored_columns })
    }
}

/// A column that really has a name such as `ln(ohms)` wins over the transform.
fn term(table: &Table, text: &str) -> Result<Term> {
    match (table.column(text), split_transform(text)) {
        (Err(_), Some((transform, name))) => Ok((table.column(name)?, Some(transform))),
        (column, _) => Ok((column?, None)),
    }
}

fn named_terms(table: &Table, names: &[String], option: &str) -> Result<Vec<Term>> {
    let mut terms: Vec<Term> = Vec::new();
    for name in names {
        let (column, transform) = term(table, name)?;
        let is_new = terms.iter().all(|&(earlier, _)| earlier != column);
        ensure!(is_new, "{} is given twice in {option}", quoted(&table.names()[column]));
        terms.push((column, transform));
    }
    Ok(terms)
}

/// Every named column of numbers but those `taken`, which start with a target; and sentences on the rest.
fn numeric_inputs(table: &Table, taken: &[usize]) -> Result<(Vec<Term>, Vec<String>)> {
    let (mut columns, mut ignored) = (Vec::new(), Vec::new());
    for (column, is_numeric) in table.numeric_columns().into_iter().enumerate() {
        match (table.names()[column].as_str(), is_numeric) {
            _ if taken.contains(&column) => {}
            ("", false) => {}
            ("", true) => ignored.push(format!("column {}, which has no name", column + 1)),
            (name, false) => {
                ignored.push(format!("{}, which is not a column of numbers", quoted(name)))
            }
            (_, true) => columns.push((column, None)),
        }
    }
    if columns.is_empty() {
        // A broken row explains more than a lack of columns does.
        let has_rows = table.rows(&taken[..1])?.all().next().is_some();
        ensure!(has_rows, "there are no rows below the header");
        let ignored: String = ignored.iter().map(|column| format!("; ignored {column}")).collect();
        bail!("there is no column of numbers to use as an input{ignored}");
    }
    Ok((columns, ignored))
}
