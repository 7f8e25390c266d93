//! Splitting text into records and cells.

use super::cell::is_text;
use crate::limits::{MAX_COLUMNS, MAX_PREAMBLE_BYTES};
use csv::{ReaderBuilder, StringRecord};
use std::ops::Range;

/// As a delimiter, it stands for any run of spaces.
pub const SPACES: u8 = b' ';
/// A name may be wrapped over a few lines, but a stray quote must not run through the file.
const MAX_WRAPPED_LINES: usize = 64;

/// The cells of a line, or of several lines if a cell in quotes is wrapped.
#[derive(Default)]
pub struct Record {
    pub line: usize,
    /// The blank lines between the record before and this one.
    pub blank_lines: Range<usize>,
    /// The offset of its end in the text that was split.
    pub end: usize,
    /// The cells with their padding, up to one past the limit.
    pub raw: StringRecord,
}

impl Record {
    /// Returns a cell's text, which is empty beyond the end of a short record.
    pub fn cell(&self, column: usize) -> &str {
        clean(self.raw.get(column).unwrap_or_default())
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.raw.iter().map(clean)
    }

    pub fn to_vec(&self) -> Vec<String> {
        self.cells().map(String::from).collect()
    }

    pub fn width(&self) -> usize {
        self.raw.len()
    }

    pub fn is_empty(&self) -> bool {
        self.cells().all(str::is_empty)
    }

    /// A spreadsheet's error such as `#N/A` starts no comment.
    pub fn is_comment(&self) -> bool {
        let first = self.raw.get(0).unwrap_or_default().trim();
        (first.starts_with('#') || first.starts_with("//")) && is_text(first)
    }
}

/// The records of a text that starts on this line of its file.
pub fn records(text: &str, first_line: usize, delimiter: u8) -> impl Iterator<Item = Record> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    let (mut reader, mut cells) = (builder.from_reader(text.as_bytes()), StringRecord::new());
    std::iter::from_fn(move || {
        let start = reader.position().clone();
        // Text in memory, with records of any length, leaves the parser nothing to fail on.
        reader.read_record(&mut cells).ok().filter(|&has_record| has_record)?;
        let next_line = first_line + start.line() as usize - 1;
        let blanks = text[start.byte() as usize..].bytes().take_while(|&byte| byte == b'\n');
        let line = next_line + blanks.count();
        let kept = cells.iter().filter(|cell| delimiter != SPACES || !cell.is_empty());
        let (raw, end) = (kept.take(MAX_COLUMNS + 1).collect(), reader.position().byte() as usize);
        Some(Record { line, blank_lines: next_line..line, end, raw })
    })
}

/// The first record, at a cost that does not grow with the text.
pub fn first_record(text: &str, delimiter: u8) -> Record {
    let text = &text[..text.floor_char_boundary(MAX_PREAMBLE_BYTES)];
    let end = text.split_inclusive('\n').take(MAX_WRAPPED_LINES).map(str::len).sum();
    records(&text[..end], 1, delimiter).next().unwrap_or_default()
}

/// Drops spaces, and the quotes that a space before them hid from the CSV parser.
fn clean(cell: &str) -> &str {
    let cell =
        cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'));
    let unquoted =
        ['"', '\''].iter().find_map(|&quote| cell.strip_prefix(quote)?.strip_suffix(quote));
    unquoted.unwrap_or(cell).trim()
}
