//! Tables of numbers, from files as people save them.

mod decimal;
mod decode;
mod layout;
mod names;
mod number;
mod records;
mod rows;
mod split;
#[cfg(test)]
mod tests;
mod text;
mod workbook;

pub use decode::read_text;
pub use rows::{Gap, Rows};
pub use split::split_line;

use crate::limits::{MAX_COLUMNS, MAX_ROWS};
use crate::output::warn;
use anyhow::{Context, Result, bail, ensure};
use layout::Layout;
use number::{Cell, Mark};
use picogp_fit::text::{quoted, quoted_list};
use std::path::Path;

/// Enough rows to show what a column holds, without another pass over a long file.
const SAMPLE_ROWS: usize = 1000;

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

/// What a column holds. Times are among the texts.
#[derive(Clone, Default)]
struct Census {
    numbers: usize,
    texts: usize,
    has_time: bool,
}

impl Census {
    fn is_numeric(&self) -> bool {
        self.numbers > 0 && self.numbers >= self.texts
    }

    fn is_time(&self) -> bool {
        self.has_time && !self.is_numeric()
    }
}

/// Opens a table that should have the `wanted` columns, and names the file in any error of `read`.
pub fn with_table<T>(
    path: &Path,
    wanted: &[&str],
    dialect: Dialect,
    read: impl FnOnce(&Table) -> Result<T>,
) -> Result<T> {
    let open = || {
        let bytes = decode::read_bytes(path)?;
        if bytes.starts_with(workbook::SIGNATURE) {
            let (sheet, table) = best_sheet(&bytes, wanted, &dialect)?;
            return table.and_then(|table| read(&table)).context(sheet);
        }
        let text = decode::decode(&bytes)?;
        drop(bytes);
        read(&Table::new(text, wanted, dialect)?)
    };
    open().with_context(|| path.display().to_string())
}

/// The first sheet with values and the wanted columns, or else the first that comes nearest.
fn best_sheet(bytes: &[u8], wanted: &[&str], dialect: &Dialect) -> Result<(String, Result<Table>)> {
    let mut others = Vec::new();
    for sheet in workbook::sheets(bytes, dialect.decimal.unwrap_or(Mark::Point))? {
        let (place, text) = sheet?;
        let table = Table::new(text, wanted, dialect.clone());
        let (has_columns, has_values) = table.as_ref().map_or((false, false), |table| {
            let has = |name: &&str| {
                table.column(name).is_ok() || names::positions(table.names(), &[name]).is_some()
            };
            let has_values =
                |census: Vec<Census>| census.iter().any(|c| c.numbers > 0 || c.has_time);
            // A sheet with a broken row is reported, not passed over.
            (wanted.iter().all(has), table.census(SAMPLE_ROWS).map_or(true, has_values))
        });
        if has_columns && has_values {
            return Ok((place, table));
        }
        others.push(((!has_values, !has_columns), (place, table)));
    }
    let nearest = others.into_iter().min_by_key(|(lacks, _)| *lacks);
    Ok(nearest.context("the workbook has no sheet of cells")?.1)
}

impl Table {
    fn new(text: String, wanted: &[&str], dialect: Dialect) -> Result<Self> {
        let layout = Layout::find(&text, wanted)?;
        let mut rows = 0;
        for (line, number) in text.lines().zip(1..).skip(layout.first_line - 1) {
            rows += usize::from(!line.is_empty());
            ensure!(
                rows <= MAX_ROWS + usize::from(layout.has_header),
                "there are more than {MAX_ROWS} rows, which is the limit"
            );
            ensure!(
                line.len() < MAX_COLUMNS || split_line(line, layout.delimiter).len() <= MAX_COLUMNS,
                "line {number}: there are more than {MAX_COLUMNS} columns, which is the limit"
            );
        }
        let first = text[layout.body..].lines().next().unwrap_or_default().trim();
        if !layout.has_header
            && layout.names.len() == 1
            && first.contains(' ')
            && Cell::is_number(first)
        {
            warn(format_args!(
                "{} is read as one number: if it is more, add a header",
                quoted(first)
            ));
        }
        Ok(Self { text, layout, dialect })
    }

    /// The columns' names. Without a header they are the numbers from 1.
    pub fn names(&self) -> &[String] {
        &self.layout.names
    }

    pub fn has_header(&self) -> bool {
        self.layout.has_header
    }

    /// The one column that fits this name best.
    pub fn column_named(&self, name: &str) -> Result<usize> {
        let (names, line) = (self.names(), self.layout.first_line);
        match names::matching(names, name)[..] {
            [column] => Ok(column),
            [first, second, ..] if names[first] != names[second] => bail!(
                "line {line}: {} could be {} or {}: give the name in full",
                quoted(name),
                quoted(&names[first]),
                quoted(&names[second])
            ),
            [first, second, ..] => bail!(
                "line {line}: columns {} and {} are both named {}: rename one",
                first + 1,
                second + 1,
                quoted(name)
            ),
            [] if self.has_header() => bail!(
                "line {line}: there is no column {} among {} (columns are separated by commas, \
                 semicolons, tabs, | or spaces)",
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
        Ok(self.census(usize::MAX)?.iter().map(Census::is_numeric).collect())
    }

    /// Of each column, within the first `rows`.
    fn census(&self, rows: usize) -> Result<Vec<Census>> {
        let mut columns = vec![Census::default(); self.names().len()];
        self.for_each_record(rows, |record| {
            for (column, census) in columns.iter_mut().enumerate() {
                let text = record.cell(column);
                match self.cell(text) {
                    Cell::Number(_) => census.numbers += 1,
                    Cell::Text => {
                        census.texts += 1;
                        census.has_time = census.has_time || text::is_time(text);
                    }
                    Cell::Absent(_) => {}
                }
            }
            Ok(())
        })?;
        Ok(columns)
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
