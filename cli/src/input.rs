//! Reading files, and the tables in them.

use crate::arguments::Dialect;
use crate::output::{FlagsAndLines, warn, warn_of};
use anyhow::{Context, Result, anyhow, ensure};
use picogp_fit::limits::MAX_FILE_BYTES;
use picogp_fit::table::{self, Rows, Table};
use picogp_fit::text::quoted;
use picogp_fit::{Column, Model, Output, front_end};
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Reads a file and passes its bytes to `parse`. Any error names the file.
pub fn read<T>(path: &Path, parse: impl FnOnce(Vec<u8>) -> picogp_fit::Result<T>) -> Result<T> {
    let read_and_parse = || {
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        // A pipe tells its size only by being read.
        table::check_file_size(file.metadata()?.len())?;
        table::check_file_size(file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64)?;
        anyhow::Ok(parse(bytes)?)
    };
    read_and_parse().with_context(|| path.display().to_string())
}

/// Reads rows for a model, with the markers for missing values that `fit` was given too.
pub fn read_rows(
    model: &Model,
    path: &Path,
    wanted: &[&str],
    dialect: &Dialect,
    rows_of: impl FnOnce(&Table) -> picogp_fit::Result<Rows>,
) -> Result<Rows> {
    let mut dialect = dialect.for_tables();
    dialect.missing.extend_from_slice(model.missing_markers());
    let rows = read(path, |bytes| Table::read(bytes, wanted, dialect, rows_of))?;
    warn_of(&rows.notices, &[]);
    let fitted =
        Vec::from_iter(model.inputs().iter().chain(model.outputs().iter().map(Output::target)));
    let names = Vec::from_iter(fitted.iter().map(|column| column.name.clone()));
    for (index, name) in rows.names().iter().enumerate() {
        let own = table::matching(&names, name)
            .first()
            .and_then(|&column| fitted[column].cell_unit.as_deref());
        if let Some((unit, own)) = rows.unit(index).zip(own) {
            let [name, unit_given, unit_fitted] = [name, unit, own].map(quoted);
            ensure!(
                unit == own,
                "{}: {name} is in {unit_given}, but the model was fitted in {unit_fitted}",
                path.display()
            );
        }
    }
    Ok(rows)
}

/// Warns of lines that give no complete row, for a command that prints one row for each row of the table.
pub fn warn_of_gaps(rows: &Rows) {
    for (gap, lines) in rows.gaps() {
        let printed = if gap.is_row() { "NaN" } else { "nothing" };
        warn(format_args!("{printed} is printed for {lines}"));
    }
}

/// Reads the model's inputs and then its targets. At least one row is complete.
pub fn read_readings(model: &Model, path: &Path, dialect: &Dialect) -> Result<Rows> {
    let targets = model.outputs().iter().map(Output::target);
    let names =
        Vec::from_iter(model.inputs().iter().chain(targets).map(|column| column.name.as_str()));
    let rows = read_rows(model, path, &names, dialect, |table| table.rows_named(&names))?;
    rows.gaps().for_each(|(_, lines)| warn(format_args!("skipped {lines}")));
    ensure!(rows.complete().next().is_some(), "{}: there is no complete row", path.display());
    check_times(model, path, &rows).map(|()| rows)
}

/// Refuses `rows` that a tracker cannot replay. Each row starts with the model's inputs.
pub fn check_times(model: &Model, path: &Path, rows: &Rows) -> Result<()> {
    model.check_times(rows.all()).map_err(|error| {
        anyhow!("{}: {}", path.display(), error.message(&FlagsAndLines(rows.lines())))
    })
}

/// Warns of values for which the model has no answer or only a guess. Each row starts with the `inputs`.
pub fn warn_of_strays(inputs: &[Column], rows: &Rows) {
    warn_of(&front_end::strays(inputs, rows.all()), rows.lines());
}
