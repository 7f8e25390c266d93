//! Splitting text into records and cells.

use super::Table;
use super::number::Cell;
use anyhow::{Result, bail};
use csv::{Reader, ReaderBuilder, StringRecord};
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

fn reader(text: &str, delimiter: u8) -> Reader<&[u8]> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// Drops spaces, and the quotes that a space before them hid from the CSV parser.
fn clean(cell: &str) -> &str {
    let cell =
        cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'));
    let unquoted =
        ['"', '\''].iter().find_map(|&quote| cell.strip_prefix(quote)?.strip_suffix(quote));
    unquoted.unwrap_or(cell).trim()
}

pub fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    let first_cell = line.split([',', ';', '\t']).next().unwrap_or_default();
    (line.starts_with('#') || line.starts_with("//")) && Cell::of(first_cell) == Cell::Text
}

pub fn split_line(line: &str, delimiter: u8) -> Vec<String> {
    first_record(line, delimiter).0
}

/// The cells of the first record, and its length in bytes.
pub fn first_record(text: &str, delimiter: u8) -> (Vec<String>, usize) {
    let line = text.split_inclusive('\n').next().unwrap_or_default();
    if !line.contains('"') {
        // A parser takes long to build, and the search for a header would build thousands.
        return (
            line.split(char::from(delimiter)).map(|cell| clean(cell).into()).collect(),
            line.len(),
        );
    }
    // A name may be wrapped over a few lines, but a stray quote must not run through the file.
    let end = text.split_inclusive('\n').take(64).map(str::len).sum();
    let mut reader = reader(&text[..end], delimiter);
    let record = reader.records().flatten().next().unwrap_or_default();
    (record.iter().map(|cell| clean(cell).into()).collect(), reader.position().byte() as usize)
}

impl Table {
    /// Visits the records below the header, and returns the lines of the comments among them.
    pub(super) fn for_each_record(
        &self,
        mut visit: impl FnMut(&Record) -> Result<()>,
    ) -> Result<Vec<usize>> {
        let (above, body) = self.text.split_at(self.layout.body);
        let lines_above = above.matches('\n').count();
        // Rows may be labelled #1, #2 and so on.
        let is_label = |line: &str| {
            line.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
        };
        let has_labels =
            body.lines().filter(|line| !line.is_empty()).take(MAX_LABEL_SAMPLE).all(is_label);

        let (mut reader, mut cells) = (reader(body, self.layout.delimiter), StringRecord::new());
        let (mut comments, mut blank_lines_before) = (Vec::new(), 0);
        loop {
            let start = reader.position().clone();
            if !reader.read_record(&mut cells)? {
                return Ok(comments);
            }
            let rest = &body[start.byte() as usize..];
            let blank_lines = rest.bytes().take_while(|&byte| byte == b'\n').count();
            let line = lines_above + start.line() as usize + blank_lines;
            blank_lines_before += blank_lines;
            let record = Record { line, blank_lines_before, cells: &cells };
            self.check_quotes(&record)?;
            if !has_labels && is_comment(&cells[0]) {
                comments.push(line);
            } else {
                self.check_width(&record)?;
                visit(&record)?;
                blank_lines_before = 0;
            }
        }
    }

    /// A quote that is never closed would swallow the rows after it.
    fn check_quotes(&self, record: &Record) -> Result<()> {
        let is_row = |line: &str| {
            let cells = || line.split(char::from(self.layout.delimiter));
            cells().count() + 1 >= self.named_width()
                && cells().any(|cell| Cell::is_number(clean(cell)))
        };
        match record.cells.iter().position(|cell| cell.lines().skip(1).any(is_row)) {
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

/// If this many rows in a row start with `#`, it is part of a label.
const MAX_LABEL_SAMPLE: usize = 1000;
