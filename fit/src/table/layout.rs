//! Finding the delimiter, the header and the first row, below any titles and comments.
//!
//! The header is the line with the wanted names. Where no line has them, as when columns are given
//! by number, the rows are told from the titles by their likeness to a usual row.

use super::cell::{fault, has_digit, is_number, is_text, quantity};
use super::dates::is_time;
use super::names::{is_same, positions};
use super::records::{Record, SPACES, first_record};
use crate::error::Result;
use crate::limits::{MAX_PREAMBLE_BYTES, MAX_PREAMBLE_LINES};
use crate::notice::Notice;
use crate::text::quoted;

/// The comma comes last, because numbers may hold one.
const DELIMITERS: [u8; 4] = [b'\t', b';', b'|', b','];
/// The delimiter of a table with one column.
const NO_DELIMITER: u8 = b'\t';
/// Enough lines to outvote a footer and a few broken rows.
const SAMPLE_LINES: usize = 25;

#[derive(Debug)]
pub struct Layout {
    pub delimiter: u8,
    pub names: Vec<String>,
    pub has_header: bool,
    /// The header's line, or without one the first row's.
    pub first_line: usize,
    /// The offset of the first row.
    pub body: usize,
    /// What was assumed, where the file could be read another way.
    pub notice: Option<Notice>,
}

/// A line that is not blank.
struct Line<'a> {
    text: &'a str,
    /// The text from here on, since a header may be wrapped over the next lines.
    onward: &'a str,
    number: usize,
    offset: usize,
}

impl Line<'_> {
    fn split(&self, delimiter: u8) -> Record {
        first_record(self.text, delimiter)
    }

    fn is_comment(&self, delimiter: u8) -> bool {
        // Most lines need no splitting to tell.
        self.text.trim_start().starts_with(['#', '/']) && self.split(delimiter).is_comment()
    }

    fn as_header(&self, delimiter: u8) -> Layout {
        // NumPy writes its header as a comment.
        let start = if self.text.starts_with("# ") { 2 } else { 0 };
        let record = first_record(&self.onward[start..], delimiter);
        let (names, body) = (record.to_vec(), self.offset + start + record.end);
        Layout { delimiter, names, has_header: true, first_line: self.number, body, notice: None }
    }

    fn as_first_row(&self, delimiter: u8, width: usize) -> Layout {
        let names = (1..=width).map(|number| number.to_string()).collect();
        Layout {
            delimiter,
            names,
            has_header: false,
            first_line: self.number,
            body: self.offset,
            notice: None,
        }
    }
}

pub fn find(text: &str, wanted: &[&str]) -> Result<Layout> {
    let text = &text[..text.floor_char_boundary(MAX_PREAMBLE_BYTES)];
    let mut end = 0;
    let lines = text.split_inclusive('\n').zip(1..).map(|(line, number)| {
        let offset = end;
        end += line.len();
        Line { text: line.trim_end_matches('\n'), onward: &text[offset..], number, offset }
    });
    let is_blank = |line: &Line| line.text.trim_matches([' ', '\t', ',', ';', '#']).is_empty();
    let lines: Vec<_> = lines.filter(|line| !is_blank(line)).take(MAX_PREAMBLE_LINES + 2).collect();
    let shape = RowShape::find(&lines);
    if let Some(layout) = by_names(&lines, &shape, wanted) {
        return Ok(layout);
    }
    let layout = by_shape(&lines, &shape)?;
    // "1 234" is one number, unless a header or the wanted columns call for two.
    let row = shape.usual.to_vec().join(" ");
    let wants_one = matches!(wanted, [name] if !matches!(name.parse(), Ok(2..=usize::MAX)));
    if shape.delimiter == SPACES && !layout.has_header && wants_one && is_number(&row) {
        let layout = by_shape(&lines, &RowShape::new(&lines, NO_DELIMITER))?;
        return Ok(Layout { notice: Some(Notice::ReadAsOneNumber(row)), ..layout });
    }
    Ok(layout)
}

/// What the rows look like, as one delimiter splits them.
struct RowShape {
    delimiter: u8,
    /// A row of the usual width.
    usual: Record,
}

impl RowShape {
    fn new(lines: &[Line], delimiter: u8) -> Self {
        let content: Vec<_> = lines.iter().filter(|line| !line.is_comment(delimiter)).collect();
        let sample = content[content.len() / 2..].iter().take(SAMPLE_LINES);
        let mut rows: Vec<_> = sample.map(|line| line.split(delimiter)).collect();
        rows.sort_by_key(|row| (row.width(), row.cells().any(is_number)));
        let middle = rows.len() / 2;
        Self { delimiter, usual: rows.into_iter().nth(middle).unwrap_or_default() }
    }

    /// Finds the shape with the first delimiter that gives columns. Spaces also stand within cells, so they count only
    /// where there is no other delimiter, or where they alone give nothing but numbers.
    fn find(lines: &[Line]) -> Self {
        let has_columns = |shape: &Self| shape.usual.width() > 1;
        let has_text = |shape: &Self| shape.usual.cells().any(is_text);
        let other = DELIMITERS.into_iter().map(|d| Self::new(lines, d)).find(has_columns);
        let spaced = Self::new(lines, SPACES);
        let is_spaced = has_columns(&spaced)
            && spaced.usual.cells().any(is_number)
            && other.as_ref().is_none_or(|other| has_text(other) && !has_text(&spaced));
        if is_spaced { spaced } else { other.unwrap_or_else(|| Self::new(lines, NO_DELIMITER)) }
    }

    fn is_wide(&self, record: &Record) -> bool {
        record.width() >= self.usual.width()
    }

    /// Returns whether a record has a value or is as wide as a row. A record with text in it must pass both tests.
    fn is_row(&self, record: &Record) -> bool {
        let is_quantity: fn(&str) -> bool = |cell| quantity(cell).is_some();
        let kinds = [is_number, is_quantity, is_time];
        let is_value =
            kinds.into_iter().find(|&is_such| self.usual.cells().any(is_such)).unwrap_or(is_time);
        let (has_value, is_wide) = (record.cells().any(is_value), self.is_wide(record));
        if record.cells().any(is_text) { has_value && is_wide } else { has_value || is_wide }
    }
}

/// Reads the line as a header, if it has all the wanted names, and returns their columns too.
fn named_header(line: &Line, shape: &RowShape, wanted: &[&str]) -> Option<(Layout, Vec<usize>)> {
    let with_columns = |header: Layout| positions(&header.names, wanted).map(|at| (header, at));
    // Delimiters that are not there would all give the same one cell.
    let is_there = |&d: &u8| d == NO_DELIMITER || line.text.contains([char::from(d), '"']);
    let headers = DELIMITERS.into_iter().rev().filter(is_there).map(|d| line.as_header(d));
    headers.filter_map(with_columns).max_by_key(|(header, _)| header.names.len()).or_else(|| {
        // Spaces split a title too, so these names must be as many as a row's cells.
        let spaced = (shape.delimiter == SPACES).then(|| line.as_header(SPACES))?;
        with_columns(spaced).filter(|(header, _)| header.names.len() == shape.usual.width())
    })
}

/// The header is the last line with the wanted names before values appear below them.
fn by_names(lines: &[Line], shape: &RowShape, wanted: &[&str]) -> Option<Layout> {
    if wanted.iter().all(|name| is_number(name)) {
        return None;
    }
    let header_on = |line: &Line| named_header(line, shape, wanted);
    // If a line has the names in full, any lines above it that match except for a unit are titles.
    let is_in_full = |(header, columns): (Layout, Vec<usize>)| {
        columns.into_iter().zip(wanted).all(|(column, name)| is_same(&header.names[column], name))
    };
    let start = lines.iter().position(|line| header_on(line).is_some_and(is_in_full));
    let mut below = lines[start.unwrap_or(0)..].iter();
    let (mut header, mut columns) = below.find_map(header_on)?;
    for line in below {
        let record = line.split(header.delimiter);
        // A date on a narrow line is part of the titles.
        let is_value = |cell| {
            is_number(cell) || (is_time(cell) || quantity(cell).is_some()) && shape.is_wide(&record)
        };
        if line.offset < header.body {
            // The rest of a header with wrapped names.
        } else if let Some(later) = header_on(line).filter(|_| !record.is_comment()) {
            (header, columns) = later;
        } else if columns.iter().any(|&column| is_value(record.cell(column))) {
            break;
        }
    }
    Some(header)
}

/// The header is just above the first row, and as wide.
fn by_shape(lines: &[Line], shape: &RowShape) -> Result<Layout> {
    let (delimiter, usual) = (shape.delimiter, &shape.usual);
    let lines: Vec<_> = lines.iter().filter(|line| !line.is_comment(delimiter)).collect();
    let Some(index) = first_row(&lines, shape) else {
        if let Some(cell) = usual.cells().filter(|cell| lines.len() > 1 && has_digit(cell)).last() {
            return Err(fault(&format!("there is no row of numbers: {}", quoted(cell)), cell));
        }
        let Some(line) = lines.first() else {
            refuse!("there is no table here: it is empty or holds only comments")
        };
        return Ok(line.as_header(delimiter));
    };
    let row = lines[index];
    let names_the_row = |header: &Layout| {
        let named = header.names.iter().filter(|name| !name.is_empty()).count();
        let has_more = row.split(delimiter).cells().skip(header.names.len()).any(|c| !c.is_empty());
        header.body <= row.offset && named >= usual.width().min(2) && !has_more
    };
    let header = last_as_header(&lines[..index], delimiter).filter(names_the_row);
    Ok(header.unwrap_or_else(|| row.as_first_row(delimiter, usual.width())))
}

/// Finds the first row. Settings such as "Samples,5" pass for rows, unless a line of names follows them.
fn first_row(lines: &[&Line], shape: &RowShape) -> Option<usize> {
    let mut first = None;
    for (index, line) in lines.iter().enumerate() {
        let record = line.split(shape.delimiter);
        if shape.is_row(&record) {
            first.get_or_insert(index);
            let mut pairs = record.cells().zip(shape.usual.cells());
            let may_be_setting = pairs.any(|(cell, usual)| is_text(cell) && is_number(usual));
            if !may_be_setting {
                break;
            }
        } else if shape.is_wide(&record) {
            first = None;
        }
    }
    first
}

/// Reads the last of these lines as a header. If it closes a quote, the names are wrapped and start further up.
fn last_as_header(lines: &[&Line], delimiter: u8) -> Option<Layout> {
    let last = lines.last()?;
    let starts = if last.text.matches('"').count() % 2 == 1 { lines } else { &[*last] };
    starts.iter().map(|line| line.as_header(delimiter)).find(|header| header.body > last.offset)
}
