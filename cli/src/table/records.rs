//! The records below the header, checked for what would put cells in the wrong columns.

use super::number::Cell;
use super::split::{Splitter, clean, split_line};
use super::text::has_digit;
use super::{SAMPLE_ROWS, Table};
use anyhow::{Result, bail};
use csv::StringRecord;
use picogp_fit::text::quoted;

pub struct Record<'a> {
    pub line: usize,
    /// Blank lines between the record before and this one.
    pub blank_lines_before: usize,
    cells: &'a StringRecord,
}

impl Record<'_> {
    /// Empty beyond the end of a short record.
    pub fn cell(&self, column: usize) -> &str {
        clean(self.cells.get(column).unwrap_or_default())
    }

    pub fn is_empty(&self) -> bool {
        self.cells.iter().all(|cell| clean(cell).is_empty())
    }

    pub fn width(&self) -> usize {
        self.cells.len()
    }
}

pub fn is_comment(first_cell: &str) -> bool {
    let cell = first_cell.trim();
    (cell.starts_with('#') || cell.starts_with("//")) && Cell::is_text(cell)
}

impl Table {
    /// Visits up to `limit` records, and returns the lines of the comments among them.
    pub(super) fn for_each_record(
        &self,
        limit: usize,
        mut visit: impl FnMut(&Record) -> Result<()>,
    ) -> Result<Vec<usize>> {
        let (above, body) = self.text.split_at(self.layout.body);
        let lines_above = above.matches('\n').count();
        // Rows may be labelled #1, #2 and so on.
        let is_label = |line: &str| {
            line.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
        };
        let has_labels =
            body.lines().filter(|line| !line.is_empty()).take(SAMPLE_ROWS).all(is_label);

        let (mut splitter, mut cells) =
            (Splitter::new(body, self.layout.delimiter), StringRecord::new());
        let (mut comments, mut blank_lines_before) = (Vec::new(), 0);
        for _ in 0..limit {
            let start = splitter.position().clone();
            if !splitter.read(&mut cells) {
                break;
            }
            let rest = &body[start.byte() as usize..];
            let blank_lines = rest.bytes().take_while(|&byte| byte == b'\n').count();
            let line = lines_above + start.line() as usize + blank_lines;
            blank_lines_before += blank_lines;
            let record = Record { line, blank_lines_before, cells: &cells };
            if cells.as_slice().contains('\n') {
                self.check_quotes(&record)?;
            }
            if !has_labels && cells.get(0).is_some_and(is_comment) {
                comments.push(line);
            } else {
                self.check_width(&record)?;
                visit(&record)?;
                blank_lines_before = 0;
            }
        }
        Ok(comments)
    }

    /// A quote that is never closed would swallow the rows after it.
    fn check_quotes(&self, record: &Record) -> Result<()> {
        let is_row = |line: &str| {
            let cells = split_line(line, self.layout.delimiter);
            cells.len() + 1 >= self.named_width() && cells.iter().any(|cell| Cell::is_number(cell))
        };
        let has_rows = |cell: &str| cell.lines().skip(1).filter(|line| has_digit(line)).any(is_row);
        match record.cells.iter().position(has_rows) {
            None => Ok(()),
            Some(column) => bail!(
                "line {}, column {}: a quote opens here and runs on over the rows below: close it",
                record.line,
                column + 1
            ),
        }
    }

    /// A cell too many means that those before it may be in the wrong columns.
    fn check_width(&self, record: &Record) -> Result<()> {
        let is_surplus = |&column: &usize| match record.cell(column) {
            "" => false,
            _ if column >= self.names().len() => true,
            cell => self.layout.delimiter == b',' && Cell::is_number(cell),
        };
        match (self.named_width()..record.width()).find(is_surplus) {
            None => Ok(()),
            Some(column) => bail!(
                "line {}, column {}: {} lies beyond the table's {} columns. A cell that holds the \
                 delimiter, as a decimal comma may, needs quotes",
                record.line,
                column + 1,
                quoted(record.cell(column)),
                self.named_width()
            ),
        }
    }

    /// The number of columns, without those at the end that have no name.
    pub(super) fn named_width(&self) -> usize {
        self.names().iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1)
    }
}
