//! Reading a model's columns from another table.

use crate::output::warn;
use crate::table::{Dialect, Rows, with_table};
use anyhow::Result;
use picogp_fit::text::quoted_list;
use picogp_fit::{Column, Model};
use std::path::Path;

/// Reads these columns by name, with the markers for missing values that `fit` was given too.
pub fn read_columns<'a>(
    model: &Model,
    path: &Path,
    columns: impl IntoIterator<Item = &'a Column>,
    dialect: &Dialect,
) -> Result<Rows> {
    let names: Vec<_> = columns.into_iter().map(|column| column.name.as_str()).collect();
    let mut dialect = dialect.clone();
    dialect.missing.extend_from_slice(model.missing_markers());
    with_table(path, &names, dialect, |table| {
        let by_name: Result<Vec<_>> = names.iter().map(|name| table.column_named(name)).collect();
        if by_name.is_err() && !table.has_header() && table.names().len() == names.len() {
            let names = quoted_list(names.iter().copied());
            warn(format_args!(
                "{} has no header, so its columns are read as {names}",
                path.display()
            ));
            return table.rows(&Vec::from_iter(0..table.names().len()));
        }
        table.rows(&by_name?)
    })
}
