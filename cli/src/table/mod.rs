//! Tables of numbers, from files as people save them.

mod decimal;
mod decode;
mod layout;
mod number;
mod records;
mod rows;
#[cfg(test)]
mod tests;

pub use records::split_line;
pub use rows::{Gap, Rows};

use crate::limits::MAX_ROWS;
use anyhow::{Context, Result, bail, ensure};
use layout::Layout;
use number::{Cell, Mark};
use picogp_fit::text::{quoted, quoted_list};
use std::path::Path;

/// What a file cannot say about itself.
#[derive(clap::Args, Clone, Default)]
pub struct Dialect {
    /// A number or a word that stands for a missing value. May be repeated
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    pub missing: Vec<String>,
    /// The decimal mark, for a file in which 1,234 or 1.234 could be read either way
    #[arg(long, value_name = "MARK")]
    pub decimal: Option<Mark>,
}

pub struct Table {
    text: String,
    layout: Layout,
    dialect: Dialect,
}

/// Opens a table that should have the `wanted` columns, and names the file in any error of `read`.
pub fn with_table<T>(
    path: &Path,
    wanted: &[&str],
    dialect: Dialect,
    read: impl FnOnce(&Table) -> Result<T>,
) -> Result<T> {
    read_text(path)
        .and_then(|text| read(&Table::new(text, wanted, dialect)?))
        .with_context(|| path.display().to_string())
}

pub use decode::read_text;

impl Table {
    fn new(text: String, wanted: &[&str], dialect: Dialect) -> Result<Self> {
        let layout = Layout::find(&text, wanted)?;
        let lines = text[layout.body..].lines().filter(|line| !line.is_empty());
        ensure!(
            lines.count() <= MAX_ROWS,
            "there are more than {MAX_ROWS} rows, which is the limit"
        );
        Ok(Self { text, layout, dialect })
    }

    /// The columns' names. Without a header they are the numbers from 1.
    pub fn names(&self) -> &[String] {
        &self.layout.names
    }

    pub fn has_header(&self) -> bool {
        self.layout.has_header
    }

    /// The column of this name, in the same case if there is one and otherwise in any.
    pub fn column_named(&self, name: &str) -> Result<usize> {
        let matching = |is_match: fn(&str, &str) -> bool| -> Vec<usize> {
            (0..self.names().len()).filter(|&i| is_match(&self.names()[i], name)).collect()
        };
        let exact = matching(|a, b| a == b);
        let line = self.layout.first_line;
        match if exact.is_empty() { matching(layout::is_same_name) } else { exact }[..] {
            [column] => Ok(column),
            [first, second, ..] => bail!(
                "line {line}: columns {} and {} are both named {}: rename one",
                first + 1,
                second + 1,
                quoted(name)
            ),
            [] if self.has_header() => bail!(
                "line {line}: there is no column {} among {} (columns are separated by commas, \
                 semicolons or tabs)",
                quoted(name),
                quoted_list(self.names().iter().take(40).map(String::as_str))
            ),
            [] => bail!(
                "line {line}: there is no column {}: the file has no header, so its columns are \
                 numbered 1 to {}",
                quoted(name),
                self.names().len()
            ),
        }
    }

    /// The column of this name, or failing that of this number.
    pub fn column(&self, name_or_number: &str) -> Result<usize> {
        self.column_named(name_or_number).or_else(|error| match name_or_number.trim().parse() {
            Ok(number @ 1..) if number <= self.names().len() => Ok(number - 1),
            _ => Err(error),
        })
    }

    /// For each column, whether it holds numbers, and no more text than numbers.
    pub fn numeric_columns(&self) -> Result<Vec<bool>> {
        let mut counts = vec![(0, 0); self.names().len()];
        self.for_each_record(|record| {
            for (column, (numbers, texts)) in counts.iter_mut().enumerate() {
                match self.cell(record.cell(column)) {
                    Cell::Number(_) => *numbers += 1,
                    Cell::Text => *texts += 1,
                    Cell::Absent(_) => {}
                }
            }
            Ok(())
        })?;
        Ok(counts.into_iter().map(|(numbers, texts)| numbers > 0 && numbers >= texts).collect())
    }

    fn cell(&self, text: &str) -> Cell {
        if self.dialect.missing.iter().any(|marker| marker.trim().eq_ignore_ascii_case(text)) {
            Cell::Absent(Gap::Marked)
        } else {
            Cell::of(text)
        }
    }

    /// A cell within a message.
    fn place(&self, line: usize, column: usize) -> String {
        format!("line {line}, column {}", quoted(&self.names()[column]))
    }
}
