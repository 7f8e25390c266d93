//! Choosing the columns to fit.

use crate::arguments::Fit;
use crate::table::{Table, first_record, with_table};
use anyhow::{Result, bail, ensure};
use picogp_fit::limits::MAX_INPUTS;
use picogp_fit::text::quoted;
use picogp_fit::{Error, Series, Transform, split_transform};

/// The complete rows of the inputs and, last, the target.
pub struct Columns {
    names: Vec<String>,
    transforms: Vec<Option<Transform>>,
    values: Vec<Vec<f64>>,
    /// Each row's standard deviation, with `--noise-column`.
    pub noise: Option<Vec<f64>>,
    /// Each row's line in the file.
    pub lines: Vec<usize>,
    /// The names of the columns that held times.
    pub times: Vec<String>,
    /// Sentences on the rows and the columns that were left out.
    pub skipped_rows: Vec<String>,
    pub ignored_columns: Vec<String>,
}

/// A column of the table, and what the user puts it through.
type Term = (usize, Option<Transform>);

impl Columns {
    pub fn read(arguments: &Fit) -> Result<Self> {
        let split = |list| first_record(list, b',').to_vec();
        let inputs = arguments.inputs.as_deref().map(split);
        let mut wanted = vec![arguments.target.as_str()];
        wanted.extend(inputs.iter().flatten().chain(&arguments.noise_column).map(String::as_str));
        with_table(&arguments.data, &wanted, arguments.dialect.clone(), |table| {
            let target = term(table, &arguments.target)?;
            let noise =
                arguments.noise_column.as_ref().map(|name| table.column(name)).transpose()?;
            let (mut terms, ignored_columns) = match &inputs {
                Some(names) => (named_inputs(table, names, target.0)?, Vec::new()),
                None => numeric_inputs(table, target.0, noise)?,
            };
            // The fit would say so too, but only after every row has been read.
            ensure!(terms.len() <= MAX_INPUTS, Error::InputCount(terms.len()));
            terms.push(target);
            let (mut columns, transforms): (Vec<_>, Vec<_>) = terms.into_iter().unzip();
            for &column in &columns {
                // `predict` must be able to find it again.
                table.column_named(&table.names()[column])?;
            }
            ensure!(noise != Some(target.0), "the target cannot be its own --noise-column");
            let count = columns.len();
            columns.extend(noise);
            let rows = table.rows(&columns)?;
            let values_of = |column: usize| rows.complete().map(|row| row[column]).collect();
            Ok(Self {
                names: rows.names()[..count].to_vec(),
                transforms,
                values: (0..count).map(values_of).collect(),
                noise: noise.map(|_| values_of(count)),
                lines: rows.complete_lines(),
                times: (0..count)
                    .filter(|&i| rows.is_time(i))
                    .map(|i| rows.names()[i].clone())
                    .collect(),
                skipped_rows: rows.gaps().map(|(_, lines)| lines).collect(),
                ignored_columns,
            })
        })
    }

    pub fn inputs_and_target(&self) -> (Vec<Series<'_>>, Series<'_>) {
        let series = |column: usize| {
            let mut series = Series::new(&self.names[column], &self.values[column]);
            series.transform = self.transforms[column];
            series
        };
        let last = self.names.len() - 1;
        ((0..last).map(series).collect(), series(last))
    }
}

/// A column that really has a name such as `ln(ohms)` wins over the transform.
fn term(table: &Table, text: &str) -> Result<Term> {
    match (table.column(text), split_transform(text)) {
        (Err(_), Some((transform, name))) => Ok((table.column(name)?, Some(transform))),
        (column, _) => Ok((column?, None)),
    }
}

fn named_inputs(table: &Table, names: &[String], target: usize) -> Result<Vec<Term>> {
    let mut terms: Vec<Term> = Vec::new();
    for name in names {
        let (column, transform) = term(table, name)?;
        ensure!(column != target, "{} cannot be both an input and the target", quoted(name));
        let is_new = terms.iter().all(|&(earlier, _)| earlier != column);
        ensure!(is_new, "{} is given twice in --inputs", quoted(&table.names()[column]));
        terms.push((column, transform));
    }
    Ok(terms)
}

/// Every other named column of numbers, and sentences on the rest.
fn numeric_inputs(
    table: &Table,
    target: usize,
    noise: Option<usize>,
) -> Result<(Vec<Term>, Vec<String>)> {
    let (mut columns, mut ignored) = (Vec::new(), Vec::new());
    for (column, is_numeric) in table.numeric_columns().into_iter().enumerate() {
        match (table.names()[column].as_str(), is_numeric) {
            _ if column == target || Some(column) == noise => {}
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
        let has_rows = table.rows(&[target])?.all().next().is_some();
        ensure!(has_rows, "there are no rows below the header");
        let ignored: String = ignored.iter().map(|column| format!("; ignored {column}")).collect();
        bail!("there is no column of numbers to use as an input{ignored}");
    }
    Ok((columns, ignored))
}
