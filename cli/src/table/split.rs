//! Splitting text into cells.

use crate::limits::{MAX_COLUMNS, MAX_PREAMBLE_BYTES};
use csv::{Position, Reader, ReaderBuilder, StringRecord};

/// As a delimiter, it stands for any run of spaces.
pub const SPACES: u8 = b' ';
/// A name may be wrapped over a few lines, but a stray quote must not run through the file.
const MAX_WRAPPED_LINES: usize = 64;

pub struct Splitter<'a> {
    reader: Reader<&'a [u8]>,
    delimiter: u8,
}

impl<'a> Splitter<'a> {
    pub fn new(text: &'a str, delimiter: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true);
        Self { reader: builder.from_reader(text.as_bytes()), delimiter }
    }

    /// Reads the next record, if there is one.
    pub fn read(&mut self, cells: &mut StringRecord) -> bool {
        // Text in memory, with records of any length, leaves the parser nothing to fail on.
        let has_record = self.reader.read_record(cells).unwrap_or(false);
        if self.delimiter == SPACES {
            *cells = cells.iter().filter(|cell| !cell.is_empty()).collect();
        }
        has_record
    }

    pub fn position(&self) -> &Position {
        self.reader.position()
    }
}

/// Drops spaces, and the quotes that a space before them hid from the CSV parser.
pub fn clean(cell: &str) -> &str {
    let cell =
        cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'));
    let unquoted =
        ['"', '\''].iter().find_map(|&quote| cell.strip_prefix(quote)?.strip_suffix(quote));
    unquoted.unwrap_or(cell).trim()
}

pub fn split_line(line: &str, delimiter: u8) -> Vec<String> {
    first_record(line, delimiter).0
}

/// The cells of the first record, up to one past the limit, and its length in bytes.
pub fn first_record(text: &str, delimiter: u8) -> (Vec<String>, usize) {
    let text = &text[..text.floor_char_boundary(MAX_PREAMBLE_BYTES)];
    let end = text.split_inclusive('\n').take(MAX_WRAPPED_LINES).map(str::len).sum();
    let (mut splitter, mut record) = (Splitter::new(&text[..end], delimiter), StringRecord::new());
    splitter.read(&mut record);
    let cells = record.iter().take(MAX_COLUMNS + 1).map(|cell| clean(cell).into());
    (cells.collect(), splitter.position().byte() as usize)
}
