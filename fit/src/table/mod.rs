//! Tables of numbers, from files as people save them.
//!
//! A file becomes text (`text`, `workbook`, `monitor`), `layout` finds the table in it, and `rows` reads the
//! columns that are asked for. `columns` chooses the columns for a fit.

/// Returns an [`Error::Table`], whose sentence may end with the name of an option.
macro_rules! refuse {
    (option: $option:expr, $($cause:tt)*) => {
        return Err($crate::Error::Table { cause: format!($($cause)*), option: $option })
    };
    ($($cause:tt)*) => { refuse!(option: None, $($cause)*) };
}

macro_rules! require {
    ($condition:expr, $($cause:tt)*) => {
        if !$condition {
            refuse!($($cause)*);
        }
    };
}

mod cell;
mod columns;
mod dates;
mod decimal;
mod kind;
mod layout;
mod mark;
mod monitor;
mod names;
mod preview;
mod records;
mod rows;
mod text;
mod workbook;

pub use cell::Gap;
pub use columns::{ColumnChoice, Columns, names_in};
pub use mark::Mark;
pub use names::matching;
pub use preview::{Preview, value_of};
pub use rows::Rows;
pub use text::text_of;

use crate::error::{Error, Result};
use crate::limits::{MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS};
use crate::text::{quoted, quoted_list};
use cell::Cell;
use kind::{Kind, Tally};
use layout::Layout;
use records::{Record, first_record};
use workbook::Sheet;

/// Enough rows to show what a column holds, without another pass over a long file.
const SAMPLE_ROWS: usize = 1000;

/// The settings for reading a table that its file cannot supply.
#[derive(Clone, Debug, Default)]
pub struct Dialect {
    /// The numbers and words that stand for a missing value.
    pub missing: Vec<String>,
    /// The decimal mark, for a file in which 1,234 or 1.234 could be read either way.
    pub decimal: Option<Mark>,
}

/// A table whose header and delimiter have been found, and whose cells are still text.
#[derive(Debug)]
pub struct Table {
    text: String,
    layout: Layout,
    dialect: Dialect,
    /// Whether the rows are labelled #1, #2 and so on, so that `#` starts no comment.
    has_labels: bool,
    /// Which sheet it is, if its workbook has several.
    sheet: Option<String>,
}

/// Refuses a file of this many bytes if it is over the limit, so that it need not be read.
///
/// # Errors
/// [`Error::Table`].
pub fn check_file_size(bytes: u64) -> Result<()> {
    require!(bytes <= MAX_FILE_BYTES, "the file is over the limit of {} MiB", MAX_FILE_BYTES >> 20);
    Ok(())
}

/// Starts an error's sentence with the `place` where it arose.
fn within(place: &str, error: Error) -> Error {
    match error {
        Error::Table { cause, option } => {
            Error::Table { cause: format!("{place}: {cause}"), option }
        }
        other => other,
    }
}

/// Returns the first sheet with values and the wanted columns, or else the first that comes nearest.
fn best_sheet(bytes: &[u8], wanted: &[&str], dialect: &Dialect) -> Result<(String, Result<Table>)> {
    let mut others = Vec::new();
    for sheet in workbook::sheets(bytes, dialect.decimal.unwrap_or(Mark::Point))? {
        let Sheet { place, text, is_alone } = sheet?;
        let table = Table::new(text, wanted, dialect.clone())
            .map(|table| Table { sheet: (!is_alone).then(|| place.clone()), ..table });
        let lacks = table.as_ref().map_or((true, true), |table| {
            let has = |name: &&str| {
                table.column(name).is_ok() || names::positions(table.names(), &[name]).is_some()
            };
            let has_values = table.kinds(SAMPLE_ROWS).iter().any(|&kind| kind != Kind::Other);
            (!has_values, !wanted.iter().all(has))
        });
        if lacks == (false, false) {
            return Ok((place, table));
        }
        others.push((lacks, (place, table)));
    }
    let nearest = others.into_iter().min_by_key(|(lacks, _)| *lacks);
    let Some((_, nearest)) = nearest else { refuse!("the workbook has no visible sheet of cells") };
    Ok(nearest)
}

impl Table {
    /// Finds the table in a file's `bytes`, and returns what `read` takes from it. The `wanted` names of columns tell
    /// which line is the header, and which sheet of a workbook is meant.
    ///
    /// # Errors
    /// [`Error::Table`], which names any sheet, and those of `read`.
    pub fn read<T>(
        bytes: Vec<u8>,
        wanted: &[&str],
        dialect: Dialect,
        read: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        check_file_size(bytes.len() as u64)?;
        if bytes.starts_with(workbook::SIGNATURE) {
            let (sheet, table) = best_sheet(&bytes, wanted, &dialect)?;
            return table.and_then(|table| read(&table)).map_err(|error| within(&sheet, error));
        }
        let text = text_of(&bytes)?;
        drop(bytes);
        read(&Self::new(text, wanted, dialect)?)
    }

    fn new(text: String, wanted: &[&str], dialect: Dialect) -> Result<Self> {
        let text = monitor::without_timestamps(text);
        let (text, layout) = match monitor::without_labels(&text) {
            Some(labelled) => labelled,
            None => layout::find(&text, wanted).map(|layout| (text, layout))?,
        };
        let lines = text[layout.body..].lines().filter(|line| !line.is_empty());
        require!(
            lines.clone().count() <= MAX_ROWS,
            "there are more than {MAX_ROWS} rows, which is the limit"
        );
        for (line, number) in text.lines().zip(1..).skip(layout.first_line - 1) {
            require!(
                line.len() < MAX_COLUMNS
                    || first_record(line, layout.delimiter).width() <= MAX_COLUMNS,
                "line {number}: there are more than {MAX_COLUMNS} columns, which is the limit"
            );
        }
        let has_labels = lines.take(SAMPLE_ROWS).all(|line| {
            line.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
        });
        Ok(Self { text, layout, dialect, has_labels, sheet: None })
    }

    /// The columns' names. Without a header they are the numbers from 1.
    pub fn names(&self) -> &[String] {
        &self.layout.names
    }

    /// The number of columns, without those at the end that have no name.
    fn width(&self) -> usize {
        self.names().iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1)
    }

    fn has_header(&self) -> bool {
        self.layout.has_header
    }

    /// Returns the index of the one column that fits this name best.
    ///
    /// # Errors
    /// [`Error::Table`] if there is none, or several fit equally.
    pub fn column_named(&self, name: &str) -> Result<usize> {
        let (names, line) = (self.names(), self.layout.first_line);
        match names::matching(names, name)[..] {
            [column] => Ok(column),
            [first, second, ..] if names[first] != names[second] => refuse!(
                "line {line}: {} could be {} or {}: give the name in full",
                quoted(name),
                quoted(&names[first]),
                quoted(&names[second])
            ),
            [first, second, ..] => refuse!(
                "line {line}: columns {} and {} are both named {}: rename one",
                first + 1,
                second + 1,
                quoted(name)
            ),
            [] if self.has_header() => refuse!(
                "line {line}: there is no column {} among {} (columns are separated by commas, \
                 semicolons, tabs, | or spaces)",
                quoted(name),
                quoted_list(names.iter().take(40))
            ),
            [] => refuse!(
                "line {line}: there is no column {}: the file has no header, so its columns are \
                 numbered 1 to {}",
                quoted(name),
                self.names().len()
            ),
        }
    }

    /// The column of this name, or failing that of this number.
    fn column(&self, name_or_number: &str) -> Result<usize> {
        self.column_named(name_or_number).or_else(|error| match name_or_number.trim().parse() {
            Ok(number @ 1..) if number <= self.names().len() => Ok(number - 1),
            _ => Err(error),
        })
    }

    /// Returns the kind of each column, going by the first `rows` rows.
    fn kinds(&self, rows: usize) -> Vec<Kind> {
        let mut tallies = vec![Tally::default(); self.names().len()];
        for record in self.content().take(rows) {
            for (text, tally) in record.cells().zip(&mut tallies) {
                tally.add(text, self.cell(text));
            }
        }
        tallies.iter().map(Tally::kind).collect()
    }

    /// The records below the header.
    fn records(&self) -> impl Iterator<Item = Record> {
        let (above, body) = self.text.split_at(self.layout.body);
        records::records(body, above.matches('\n').count() + 1, self.layout.delimiter)
    }

    /// The records below the header that are no comments.
    fn content(&self) -> impl Iterator<Item = Record> {
        self.records().filter(|record| !self.is_comment(record))
    }

    fn is_comment(&self, record: &Record) -> bool {
        !self.has_labels && record.is_comment()
    }

    fn cell(&self, text: &str) -> Cell {
        if self.dialect.missing.iter().any(|marker| marker.trim().eq_ignore_ascii_case(text)) {
            Cell::Absent(Gap::Marked)
        } else {
            Cell::of(cell::bare(text))
        }
    }

    /// Names a cell and its place, for a message.
    fn cite(&self, record: &Record, column: usize) -> String {
        let (name, text) = (quoted(&self.names()[column]), quoted(record.cell(column)));
        format!("line {}, column {name}: {text}", record.line)
    }
}
