//! Reading a model's columns from another table.

use crate::output::{warn, warn_of};
use crate::table::{Dialect, Rows, Table, with_table};
use anyhow::{Result, ensure};
use picogp_fit::text::quoted_list;
use picogp_fit::{Column, Model, Output};
use std::path::Path;

/// Reads these columns by name, with the markers for missing values that `fit` was given too.
pub fn read_columns<'a>(
    model: &Model,
    path: &Path,
    columns: impl IntoIterator<Item = &'a Column>,
    dialect: &Dialect,
) -> Result<Rows> {
    let names: Vec<_> = columns.into_iter().map(|column| column.name.as_str()).collect();
    with_queries(model, path, &names, dialect, |table| columns_of(table, path, &names))
}

/// Opens a table for a model.
pub fn with_queries<T>(
    model: &Model,
    path: &Path,
    wanted: &[&str],
    dialect: &Dialect,
    read: impl FnOnce(&Table) -> Result<T>,
) -> Result<T> {
    let mut dialect = dialect.clone();
    dialect.missing.extend_from_slice(model.missing_markers());
    with_table(path, wanted, dialect, read)
}

/// By their names, or in a table without a header, in order.
pub fn columns_of(table: &Table, path: &Path, names: &[&str]) -> Result<Rows> {
    let by_name: Result<Vec<_>> = names.iter().map(|name| table.column_named(name)).collect();
    if by_name.is_err() && !table.has_header() && table.names().len() == names.len() {
        let names = quoted_list(names.iter().copied());
        warn(format_args!("{} has no header, so its columns are read as {names}", path.display()));
        return table.rows(&Vec::from_iter(0..table.names().len()));
    }
    table.rows(&by_name?)
}

/// For a command that prints one row for each of the table's.
pub fn warn_of_gaps(rows: &Rows) {
    for (gap, lines) in rows.gaps() {
        let printed = if gap.is_row() { "NaN" } else { "nothing" };
        warn(format_args!("{printed} is printed for {lines}"));
    }
}

/// Reads the model's inputs and then its targets. At least one row is complete.
pub fn read_readings(model: &Model, path: &Path, dialect: &Dialect) -> Result<Rows> {
    let targets = model.outputs().iter().map(Output::target);
    let rows = read_columns(model, path, model.inputs().iter().chain(targets), dialect)?;
    rows.gaps().for_each(|(_, lines)| warn(format_args!("skipped {lines}")));
    ensure!(rows.complete().next().is_some(), "{}: there is no complete row", path.display());
    Ok(rows)
}

/// Warns, for each of the `inputs` that the rows start with, of where the model has no answer or only a guess.
pub fn warn_of_strays(inputs: &[Column], rows: &Rows) {
    for (index, input) in inputs.iter().enumerate() {
        warn_of(&input.strays(rows.all().map(|row| row[index])), rows.lines());
    }
}
