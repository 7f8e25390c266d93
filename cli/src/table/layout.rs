//! Finding the delimiter, the header and the first row, below any titles and comments.

use super::names::{Finder, full_positions, positions};
use super::number::Cell;
use super::records::is_comment;
use super::split::{SPACES, first_record, split_line};
use super::text::{fault, has_digit, is_time};
use crate::limits::{MAX_PREAMBLE_BYTES, MAX_PREAMBLE_LINES};
use anyhow::{Context, Result, bail};
use picogp_fit::text::quoted;

/// The comma comes last, because numbers may hold one.
const DELIMITERS: [u8; 4] = [b'\t', b';', b'|', b','];
/// Enough lines to outvote a footer and a few broken rows.
const SAMPLE_LINES: usize = 25;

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

/// The start of a file, as one delimiter splits it.
struct Shape<'a> {
    delimiter: u8,
    /// The lines that are not comments.
    content: Vec<&'a Line<'a>>,
    /// The cells of a row of the usual width.
    usual: Vec<String>,
}

fn has_number(cells: &[String]) -> bool {
    cells.iter().any(|cell| Cell::is_number(cell))
}

fn has_text(cells: &[String]) -> bool {
    cells.iter().any(|cell| Cell::is_text(cell))
}

impl Line<'_> {
    fn is_comment(&self, delimiter: u8) -> bool {
        // Only a cell can tell a comment from `#N/A`, but most lines need no splitting.
        is_comment(self.text)
            && split_line(self.text, delimiter).first().is_some_and(|cell| is_comment(cell))
    }
}

impl<'a> Shape<'a> {
    fn new(lines: &'a [Line], delimiter: u8) -> Self {
        let content: Vec<_> = lines.iter().filter(|line| !line.is_comment(delimiter)).collect();
        let sample = content[content.len() / 2..].iter().take(SAMPLE_LINES);
        let mut rows: Vec<_> = sample.map(|line| split_line(line.text, delimiter)).collect();
        rows.sort_by_key(|cells| (cells.len(), has_number(cells)));
        Self { delimiter, usual: rows.get(rows.len() / 2).cloned().unwrap_or_default(), content }
    }

    /// By the first delimiter that gives columns. Spaces also stand within cells, so they count
    /// only where there is no other, or where they alone give nothing but numbers.
    fn find(lines: &'a [Line], wanted: &[&str]) -> Self {
        let mut shapes = DELIMITERS.into_iter().map(|delimiter| Self::new(lines, delimiter));
        let other = shapes.find(|shape| shape.usual.len() > 1);
        let (spaced, single) = (Self::new(lines, SPACES), Self::new(lines, DELIMITERS[0]));
        let is_spaced = match &other {
            Some(other) => has_text(&other.usual) && !has_text(&spaced.usual),
            // "1 234" is one number, unless another row is not, or a second column is called for.
            None => {
                let is_row = |cells: Vec<String>| cells.len() > 1 && !has_text(&cells);
                let is_several = |line: &&Line| {
                    Cell::is_text(line.text.trim()) && is_row(split_line(line.text, SPACES))
                };
                !has_number(&single.usual)
                    || single.content.iter().any(is_several)
                    || wanted.len() > 1
                    || wanted.iter().any(|name| name.parse().is_ok_and(|number: usize| number > 1))
            }
        };
        let has_columns = spaced.usual.len() > 1 && has_number(&spaced.usual);
        if is_spaced && has_columns { spaced } else { other.unwrap_or(single) }
    }
}

impl Layout {
    pub fn find(text: &str, wanted: &[&str]) -> Result<Self> {
        let text = &text[..text.floor_char_boundary(MAX_PREAMBLE_BYTES)];
        let mut end = 0;
        let lines = text.split_inclusive('\n').zip(1..).map(|(text, number)| {
            end += text.len();
            Line { text: text.trim_end_matches('\n'), number, offset: end - text.len() }
        });
        let is_blank = |line: &Line| line.text.trim_matches([' ', '\t', ',', ';', '#']).is_empty();
        let lines: Vec<_> =
            lines.filter(|line| !is_blank(line)).take(MAX_PREAMBLE_LINES + 2).collect();
        let shape = Shape::find(&lines, wanted);
        // Names in full win over those that fit but for a unit, unless theirs is only a title.
        let headers = [positions, full_positions]
            .map(|finder| Self::by_names(text, &lines, &shape, wanted, finder));
        let header = headers.into_iter().flatten().max_by_key(Self::named_columns);
        header.map_or_else(|| Self::by_shape(text, &shape), Ok)
    }

    fn named_columns(&self) -> usize {
        self.names.iter().filter(|name| !name.is_empty()).count()
    }

    /// The header is the last line with the wanted names before values appear below them.
    fn by_names(
        text: &str,
        lines: &[Line],
        shape: &Shape,
        wanted: &[&str],
        finder: Finder,
    ) -> Option<Self> {
        if wanted.iter().all(|name| Cell::is_number(name)) {
            return None;
        }
        let mut found: Option<(Self, Vec<usize>)> = None;
        for line in lines {
            if found.as_ref().is_some_and(|(layout, _)| line.offset < layout.body) {
                // The rest of a header with wrapped names.
                continue;
            }
            let spaces = (shape.delimiter == SPACES).then_some(SPACES);
            let delimiters = DELIMITERS.into_iter().filter(|&delimiter| {
                // Those that are not there would all give the same one cell.
                delimiter == DELIMITERS[0] || line.text.contains([char::from(delimiter), '"'])
            });
            let headers = delimiters.chain(spaces).rev().filter_map(|delimiter| {
                let layout = Self::with_header(text, line, delimiter);
                // Spaces split a title too.
                let is_title = delimiter == SPACES && layout.names.len() != shape.usual.len();
                finder(&layout.names, wanted).filter(|_| !is_title).map(|columns| (layout, columns))
            });
            let header = headers.max_by_key(|(layout, _)| layout.names.len());
            if header.is_some() && (found.is_none() || !line.is_comment(shape.delimiter)) {
                found = header;
            } else if let Some((layout, columns)) = &found {
                let cells = split_line(line.text, layout.delimiter);
                // A date on a narrower line is part of the titles.
                let is_value = |cell: &String| {
                    Cell::is_number(cell) || cells.len() >= shape.usual.len() && is_time(cell)
                };
                if columns.iter().filter_map(|&column| cells.get(column)).any(is_value) {
                    break;
                }
            }
        }
        found.map(|(layout, _)| layout)
    }

    /// The first row has a number and the usual width, and a header is as wide and just above it.
    fn by_shape(text: &str, shape: &Shape) -> Result<Self> {
        let Shape { delimiter, content, usual } = shape;
        let cells = |line: &Line| split_line(line.text, *delimiter);
        let is_value = if has_number(usual) { Cell::is_number } else { is_time };
        let is_row = |line: &&Line| {
            let cells = cells(line);
            let (has_value, is_wide) =
                (cells.iter().any(|c| is_value(c)), cells.len() >= usual.len());
            if has_text(&cells) { has_value && is_wide } else { has_value || is_wide }
        };
        // Settings such as "Samples,5" pass for rows, but a line of names below them shows otherwise.
        let is_setting = |line: &Line| {
            cells(line)
                .iter()
                .zip(usual)
                .any(|(c, usual)| Cell::is_text(c) && Cell::is_number(usual))
        };
        let is_names = |line: &&Line| !is_row(line) && cells(line).len() >= usual.len();
        let sure_row = content.iter().position(|line| is_row(line) && !is_setting(line));
        let start = content[..sure_row.unwrap_or(0)].iter().rposition(is_names).unwrap_or(0);
        let Some(first_row) = content[start..].iter().position(is_row).map(|row| start + row)
        else {
            if let Some(cell) = usual.iter().rfind(|cell| content.len() > 1 && has_digit(cell)) {
                bail!("there is no row of numbers: {} {}", quoted(cell), fault(cell));
            }
            let header = content.first().map(|line| Self::with_header(text, line, *delimiter));
            return header.context("there is no table here: it is empty or holds only comments");
        };
        let (above, row) = (&content[..first_row], content[first_row]);
        let row_width = cells(row).iter().rposition(|cell| !cell.is_empty());
        // Wrapped names start some lines further up.
        let mut headers = above.iter().map(|line| Self::with_header(text, line, *delimiter));
        let header = headers
            .find(|header| (above[first_row - 1].offset + 1..=row.offset).contains(&header.body));
        let is_header = |header: &Self| {
            Some(header.names.len()) > row_width && header.named_columns() >= usual.len().min(2)
        };
        Ok(header.filter(is_header).unwrap_or_else(|| Self {
            delimiter: *delimiter,
            names: (1..=usual.len()).map(|number| number.to_string()).collect(),
            has_header: false,
            first_line: row.number,
            body: row.offset,
        }))
    }

    fn with_header(text: &str, line: &Line, delimiter: u8) -> Self {
        // NumPy writes its header as a comment.
        let start = line.offset + if line.text.starts_with("# ") { 2 } else { 0 };
        let (mut names, length) = first_record(&text[start..], delimiter);
        // The spaces in "PT104 [deg C]" do not start a column.
        names.dedup_by(|unit, name| {
            let is_open = name.rfind(['[', '(']) > name.rfind([']', ')']);
            let is_unit = delimiter == SPACES && (is_open || unit.starts_with(['[', '(']));
            if is_unit {
                *name = format!("{name} {unit}");
            }
            is_unit
        });
        Self { delimiter, names, has_header: true, first_line: line.number, body: start + length }
    }
}
