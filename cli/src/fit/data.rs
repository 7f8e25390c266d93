//! Choosing the columns, and scaling the rows that are complete.

use crate::arguments::Fit;
use crate::kernel::{Point, padded};
use crate::limits::MAX_INPUTS;
use crate::model::Column;
use crate::output::warn;
use crate::sample;
use crate::table::{Rows, Table, split_line, with_table};
use crate::text::{quoted, quoted_list};
use anyhow::{Result, bail, ensure};

/// With fewer, noise cannot be told from signal, so there would be no honest error bar.
const MIN_ROWS: usize = 3;

/// Scaled inputs and a scaled target.
pub type Reading = (Point, f64);

pub struct Data {
    pub inputs: Vec<Column>,
    pub target: Column,
    /// Sentences on the rows and the columns that were left out.
    pub skipped_rows: Vec<String>,
    pub ignored_columns: Vec<String>,
    /// Row by row, scaled, with the target last.
    values: Vec<f64>,
}

impl Data {
    pub fn read(arguments: &Fit) -> Result<Self> {
        let inputs = arguments.inputs.as_deref().map(|list| split_line(list, b','));
        let mut wanted = vec![arguments.target.as_str()];
        wanted.extend(inputs.iter().flatten().map(String::as_str));
        with_table(&arguments.data, &wanted, arguments.dialect.clone(), |table| {
            let target = table.column(&arguments.target)?;
            let (mut columns, ignored) = match &inputs {
                Some(names) => (named_inputs(table, names, target)?, Vec::new()),
                None => numeric_inputs(table, target)?,
            };
            ensure!(
                columns.len() <= MAX_INPUTS,
                "there are {} inputs and the limit is {MAX_INPUTS}: choose some with --inputs",
                columns.len()
            );
            columns.push(target);
            for &column in &columns {
                // `predict` must be able to find it again.
                table.column_named(&table.names()[column])?;
            }
            Self::scale(&table.rows(&columns)?, ignored)
        })
    }

    fn scale(rows: &Rows, ignored_columns: Vec<String>) -> Result<Self> {
        let skipped_rows: Vec<_> = rows.gaps().map(|(_, lines)| lines).collect();
        let count = rows.complete().count();
        ensure!(
            count >= MIN_ROWS,
            "a fit needs at least {MIN_ROWS} complete rows to tell noise from signal, and found {count}{}",
            skipped_rows.iter().map(|lines| format!("; skipped {lines}")).collect::<String>()
        );
        let last = rows.names().len() - 1;
        let column = |i: usize| {
            (i, Column::around(&rows.names()[i], rows.complete().map(move |row| row[i])))
        };
        let (constant, varying): (Vec<_>, Vec<_>) =
            (0..last).map(column).partition(|(_, column)| column.is_constant());
        let constant_names = quoted_list(constant.iter().map(|(_, column)| column.name.as_str()));
        ensure!(!varying.is_empty(), "no input varies: every row has the same {constant_names}");
        if !constant.is_empty() {
            warn(format_args!(
                "every row has the same {constant_names}, which the model therefore leaves out"
            ));
        }
        let target = column(last);
        if target.1.is_constant() {
            warn(format_args!(
                "the target {} is constant, so the error bars mean nothing",
                quoted(&target.1.name)
            ));
        }
        let kept = || varying.iter().chain([&target]);
        let values = rows
            .complete()
            .flat_map(|row| kept().map(|(i, column)| column.scaled(row[*i])))
            .collect();
        let inputs = varying.into_iter().map(|(_, column)| column).collect();
        Ok(Self { inputs, target: target.1, skipped_rows, ignored_columns, values })
    }

    pub fn len(&self) -> usize {
        self.values.len() / (self.inputs.len() + 1)
    }

    fn reading(&self, index: usize) -> Reading {
        let inputs = self.inputs.len();
        let row = &self.values[index * (inputs + 1)..];
        (padded(&row[..inputs]), row[inputs])
    }

    pub fn readings(&self) -> impl Iterator<Item = Reading> + Clone {
        (0..self.len()).map(|index| self.reading(index))
    }

    /// Up to `most` readings from all over the file, however it is sorted. Each prefix is as fair.
    pub fn sample(&self, most: usize) -> Vec<Reading> {
        sample::indices(self.len(), most).map(|index| self.reading(index)).collect()
    }

    /// The mean square of a scaled input, or after the last input, of the target.
    pub fn variance(&self, column: usize) -> f64 {
        let values = self.values.iter().skip(column).step_by(self.inputs.len() + 1);
        values.map(|value| value * value).sum::<f64>() / self.len() as f64
    }

    /// A point as the model file holds it.
    pub fn unpadded(&self, point: &Point) -> Vec<f64> {
        point.as_slice()[..self.inputs.len()].to_vec()
    }
}

fn named_inputs(table: &Table, names: &[String], target: usize) -> Result<Vec<usize>> {
    let mut columns = Vec::new();
    for name in names {
        let column = table.column(name)?;
        ensure!(column != target, "{} cannot be both an input and the target", quoted(name));
        ensure!(!columns.contains(&column), "{} is given twice in --inputs", quoted(name));
        columns.push(column);
    }
    Ok(columns)
}

/// Every other named column of numbers, and sentences on the rest.
fn numeric_inputs(table: &Table, target: usize) -> Result<(Vec<usize>, Vec<String>)> {
    let (mut columns, mut ignored) = (Vec::new(), Vec::new());
    for (column, is_numeric) in table.numeric_columns()?.into_iter().enumerate() {
        match (table.names()[column].as_str(), is_numeric) {
            _ if column == target => {}
            ("", false) => {}
            ("", true) => ignored.push(format!("column {}, which has no name", column + 1)),
            (name, false) => {
                ignored.push(format!("{}, which is not a column of numbers", quoted(name)))
            }
            (_, true) => columns.push(column),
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
