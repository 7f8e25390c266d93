//! Choosing the columns to fit.

use crate::arguments::Fit;
use crate::table::{Table, split_line, with_table};
use anyhow::{Result, bail, ensure};
use picogp_fit::limits::MAX_INPUTS;
use picogp_fit::text::quoted;
use picogp_fit::{Error, Series};

/// The complete rows of the inputs and, last, the target.
pub struct Columns {
    names: Vec<String>,
    values: Vec<Vec<f64>>,
    /// Sentences on the rows and the columns that were left out.
    pub skipped_rows: Vec<String>,
    pub ignored_columns: Vec<String>,
}

impl Columns {
    pub fn read(arguments: &Fit) -> Result<Self> {
        let inputs = arguments.inputs.as_deref().map(|list| split_line(list, b','));
        let mut wanted = vec![arguments.target.as_str()];
        wanted.extend(inputs.iter().flatten().map(String::as_str));
        with_table(&arguments.data, &wanted, arguments.dialect.clone(), |table| {
            let target = table.column(&arguments.target)?;
            let (mut columns, ignored_columns) = match &inputs {
                Some(names) => (named_inputs(table, names, target)?, Vec::new()),
                None => numeric_inputs(table, target)?,
            };
            // The fit would say so too, but only after every row has been read.
            ensure!(columns.len() <= MAX_INPUTS, Error::InputCount(columns.len()));
            columns.push(target);
            for &column in &columns {
                // `predict` must be able to find it again.
                table.column_named(&table.names()[column])?;
            }
            let rows = table.rows(&columns)?;
            Ok(Self {
                names: rows.names().to_vec(),
                values: (0..columns.len())
                    .map(|i| rows.complete().map(|row| row[i]).collect())
                    .collect(),
                skipped_rows: rows.gaps().map(|(_, lines)| lines).collect(),
                ignored_columns,
            })
        })
    }

    pub fn inputs_and_target(&self) -> (Vec<Series<'_>>, Series<'_>) {
        let series = |i: usize| Series { name: &self.names[i], values: &self.values[i] };
        let last = self.names.len() - 1;
        ((0..last).map(series).collect(), series(last))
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
