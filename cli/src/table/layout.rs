//! Finding the delimiter, the header and the first row, below any titles and comments.

use super::number::Cell;
use super::records::{first_record, is_comment, split_line};
use crate::limits::MAX_PREAMBLE_LINES;
use anyhow::{Context, Result};

/// The comma comes last, because numbers may hold one.
const DELIMITERS: [u8; 4] = [b'\t', b';', b'|', b','];

pub struct Layout {
    pub delimiter: u8,
    pub names: Vec<String>,
    pub has_header: bool,
    /// The header's line, or without one the first row's.
    pub first_line: usize,
    /// The offset of the first row.
    pub body: usize,
}

/// A line that is not blank.
struct Line<'a> {
    text: &'a str,
    number: usize,
    offset: usize,
}

pub fn is_same_name(a: &str, b: &str) -> bool {
    let folded = |name: &str| name.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
    !a.is_empty() && folded(a) == folded(b)
}

impl Layout {
    pub fn find(text: &str, wanted: &[&str]) -> Result<Self> {
        let mut end = 0;
        let lines = text.split_inclusive('\n').zip(1..).map(|(text, number)| {
            end += text.len();
            Line { text: text.trim_end_matches('\n'), number, offset: end - text.len() }
        });
        let is_blank = |line: &Line| line.text.trim_matches([' ', '\t', ',', ';']).is_empty();
        let lines: Vec<_> =
            lines.filter(|line| !is_blank(line)).take(MAX_PREAMBLE_LINES + 2).collect();
        Self::by_names(text, &lines, wanted)
            .or_else(|| Self::by_shape(text, &lines))
            .context("there is no table here: the file is empty or holds only comments")
    }

    /// The header is the last line with the wanted names before numbers appear below them.
    fn by_names(text: &str, lines: &[Line], wanted: &[&str]) -> Option<Self> {
        if wanted.iter().all(|name| Cell::is_number(name)) {
            return None;
        }
        let mut found: Option<(Self, Vec<usize>)> = None;
        for line in lines {
            if found.as_ref().is_some_and(|(layout, _)| line.offset < layout.body) {
                // The rest of a header with wrapped names.
                continue;
            }
            let headers = DELIMITERS.iter().rev().filter_map(|&delimiter| {
                let layout = Self::with_header(text, line, delimiter);
                let named =
                    |name: &str| layout.names.iter().position(|own| is_same_name(own, name));
                let position =
                    |name| named(name).or_else(|| named(picogp_fit::split_transform(name)?.1));
                let columns = wanted.iter().copied().map(position).collect::<Option<Vec<_>>>()?;
                Some((layout, columns))
            });
            let header = headers.max_by_key(|(layout, _)| layout.names.len());
            if header.is_some() && (found.is_none() || !is_comment(line.text)) {
                found = header;
            } else if let Some((layout, columns)) = &found {
                let cells = split_line(line.text, layout.delimiter);
                let is_number =
                    |&column: &usize| cells.get(column).is_some_and(|c| Cell::is_number(c));
                if columns.iter().any(is_number) {
                    break;
                }
            }
        }
        found.map(|(layout, _)| layout)
    }

    /// The first row has a number and the usual width, and a header is a line as wide just above it.
    fn by_shape(text: &str, lines: &[Line]) -> Option<Self> {
        let content: Vec<_> = lines.iter().filter(|line| !is_comment(line.text)).collect();
        let last_lines = &content[content.len() / 2..];
        let usual_width = |delimiter| {
            let width = |line: &&Line| split_line(line.text, delimiter).len();
            let mut widths: Vec<_> = last_lines.iter().take(25).map(width).collect();
            widths.sort_unstable();
            widths.get(widths.len() / 2).copied().unwrap_or(1)
        };
        let delimiter = DELIMITERS.into_iter().find(|&d| usual_width(d) > 1).unwrap_or(b'\t');
        let width = usual_width(delimiter);
        let cells = |line: &Line| split_line(line.text, delimiter);
        let is_row = |line: &&Line| {
            let cells = cells(line);
            let has_number = cells.iter().any(|cell| Cell::is_number(cell));
            let has_text = cells.iter().any(|cell| Cell::of(cell) == Cell::Text);
            if has_text {
                has_number && cells.len() >= width
            } else {
                has_number || cells.len() >= width
            }
        };
        let Some(first_row) = content.iter().position(is_row) else {
            return Some(Self::with_header(text, content.first()?, delimiter));
        };
        let row_width = cells(content[first_row]).iter().rposition(|cell| !cell.is_empty());
        let is_header = |line: &&&Line| {
            let cells = cells(line);
            let names = cells.iter().filter(|cell| !cell.is_empty()).count();
            Some(cells.len()) > row_width && names >= width.min(2)
        };
        Some(match content[..first_row].last().filter(is_header) {
            Some(header) => Self::with_header(text, header, delimiter),
            None => Self {
                delimiter,
                names: (1..=width).map(|number| number.to_string()).collect(),
                has_header: false,
                first_line: content[first_row].number,
                body: content[first_row].offset,
            },
        })
    }

    fn with_header(text: &str, line: &Line, delimiter: u8) -> Self {
        // NumPy writes its header as a comment.
        let start = line.offset + if line.text.starts_with("# ") { 2 } else { 0 };
        let (names, length) = first_record(&text[start..], delimiter);
        Self { delimiter, names, has_header: true, first_line: line.number, body: start + length }
    }
}
