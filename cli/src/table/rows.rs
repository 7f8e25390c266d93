//! The numbers in the chosen columns, and an account of every row that lacks one.

use super::number::{Cell, Mark};
use super::records::Record;
use super::split::SPACES;
use super::text::{fault, is_time, seconds};
use super::{Census, SAMPLE_ROWS, Table};
use crate::output::warn;
use anyhow::{Result, bail, ensure};
use picogp_fit::text::{counted, quoted};
use std::collections::BTreeMap;

/// Why a line gives no complete row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    Empty,
    Marked,
    NotFinite,
    /// A line of units, a repeated header or a footer.
    Words,
    /// A total or an average below the rows.
    Summary,
    Comment,
    BlankLine,
}

impl Gap {
    /// Whether the line is a row of the table all the same.
    pub fn is_row(self) -> bool {
        matches!(self, Self::Empty | Self::Marked | Self::NotFinite)
    }
}

#[derive(Debug)]
pub struct Rows {
    names: Vec<String>,
    is_time: Vec<bool>,
    /// Row by row, with NaN for a missing value.
    values: Vec<f64>,
    /// The line of each row.
    lines: Vec<usize>,
    /// By cause and by the column at fault: how many lines, and the first.
    gaps: BTreeMap<(Gap, Option<usize>), (usize, usize)>,
}

impl Rows {
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Whether this one of the [`names`](Self::names) held times, now seconds since 1970-01-01 UTC.
    pub fn is_time(&self, index: usize) -> bool {
        self.is_time[index]
    }

    pub fn all(&self) -> impl Iterator<Item = &[f64]> + Clone {
        self.values.chunks_exact(self.names.len())
    }

    pub fn complete(&self) -> impl Iterator<Item = &[f64]> + Clone {
        self.all().filter(|row| is_complete(row))
    }

    /// The line of each of [`all`](Self::all) the rows.
    pub fn lines(&self) -> &[usize] {
        &self.lines
    }

    /// The line of each of the [`complete`](Self::complete) rows.
    pub fn complete_lines(&self) -> Vec<usize> {
        let rows = self.all().zip(&self.lines);
        rows.filter(|(row, _)| is_complete(row)).map(|(_, &line)| line).collect()
    }

    /// One sentence for each cause and column.
    pub fn gaps(&self) -> impl Iterator<Item = (Gap, String)> {
        self.gaps.iter().map(|(&(gap, column), &(count, first))| {
            let column = column.map_or("any column".into(), |column| quoted(&self.names[column]));
            let cause = match gap {
                Gap::Empty => format!("with no value in {column}"),
                Gap::Marked => format!("marked as missing in {column}"),
                Gap::NotFinite => format!("with NaN or infinity in {column}"),
                Gap::Words => "of text with no numbers".into(),
                Gap::Summary => "labelled as a total or an average".into(),
                Gap::Comment => "of comment".into(),
                Gap::BlankLine => "left blank".into(),
            };
            let noun = if gap.is_row() { "row" } else { "line" };
            (gap, format!("{} {cause}, first on line {first}", counted(count, noun)))
        })
    }

    fn note(&mut self, gap: Gap, column: Option<usize>, line: usize) {
        self.gaps.entry((gap, column)).or_insert((0, line)).0 += 1;
    }
}

fn is_complete(row: &[f64]) -> bool {
    row.iter().all(|value| value.is_finite())
}

fn is_summary(record: &Record) -> bool {
    const LABELS: [&str; 7] =
        ["total", "totals", "subtotal", "grand total", "sum", "mean", "average"];
    LABELS.iter().any(|label| label.eq_ignore_ascii_case(record.cell(0).trim_end_matches(':')))
}

impl Table {
    /// Reads these columns, in this order.
    pub fn rows(&self, columns: &[usize]) -> Result<Rows> {
        let mark = self.decimal_mark(columns)?;
        let as_number = |marker: &String| match Cell::of(marker.trim()) {
            Cell::Number(number) => number.with_point.or(number.with_comma),
            _ => None,
        };
        let markers: Vec<f64> = self.dialect.missing.iter().filter_map(as_number).collect();
        let census = self.census(SAMPLE_ROWS)?;
        let mut rows = Rows {
            names: columns.iter().map(|&column| self.names()[column].clone()).collect(),
            is_time: columns.iter().map(|&column| census[column].is_time()).collect(),
            values: Vec::new(),
            lines: Vec::new(),
            gaps: BTreeMap::new(),
        };
        // Empty lines, and whether each is as wide as a row. They count only between rows.
        let mut empty_lines = Vec::new();
        // Where rows end in a number, a short one may have lost a cell anywhere.
        let (width, mut ends_in_number, mut first_short_line) = (self.named_width(), false, None);
        let comments = self.for_each_record(usize::MAX, |record| {
            let blank_lines = record.line - record.blank_lines_before..record.line;
            empty_lines.extend(blank_lines.map(|line| (line, self.names().len() == 1)));
            if record.is_empty() {
                empty_lines.push((record.line, record.width() >= width));
            } else if self.is_words(record, columns, &census, rows.values.is_empty()) {
                rows.note(Gap::Words, None, record.line);
            } else if !rows.values.is_empty() && is_summary(record) {
                rows.note(Gap::Summary, None, record.line);
            } else {
                ensure!(
                    self.layout.delimiter != SPACES || record.width() >= width,
                    "line {}: only {} of {width} cells are there, and spaces do not show which. \
                     Write NA for a missing value, and put a name that holds a space in quotes",
                    record.line,
                    record.width()
                );
                let is_between_rows = !rows.values.is_empty();
                for (line, is_row) in empty_lines.drain(..).filter(|_| is_between_rows) {
                    rows.note(if is_row { Gap::Empty } else { Gap::BlankLine }, None, line);
                    rows.values.extend(columns.iter().filter(|_| is_row).map(|_| f64::NAN));
                    rows.lines.extend(is_row.then_some(line));
                }
                rows.lines.push(record.line);
                let mut first_gap = None;
                for (index, &column) in columns.iter().enumerate() {
                    let value = self.value(record, column, rows.is_time[index], mark, &markers)?;
                    rows.values.push(value.unwrap_or(f64::NAN));
                    first_gap = first_gap.or(value.err().map(|gap| (gap, index)));
                }
                if let Some((gap, index)) = first_gap {
                    rows.note(gap, Some(index), record.line);
                } else if record.width() >= width {
                    ends_in_number =
                        ends_in_number || Cell::is_number(record.cell(width.saturating_sub(1)));
                } else if ends_in_number {
                    first_short_line.get_or_insert(record.line);
                }
            }
            Ok(())
        })?;
        if let Some(line) = first_short_line {
            warn(format_args!(
                "line {line} is the first with fewer than {width} cells: the missing ones are taken to be the last"
            ));
        }
        comments.into_iter().for_each(|line| rows.note(Gap::Comment, None, line));
        Ok(rows)
    }

    /// Whether a record is a line of units, the header again, or a remark that is narrower than a row.
    fn is_words(
        &self,
        record: &Record,
        columns: &[usize],
        census: &[Census],
        is_first: bool,
    ) -> bool {
        let cells = || (0..record.width()).map(|column| record.cell(column));
        let has_time = |&column: &usize| census[column].is_time() && is_time(record.cell(column));
        if cells().any(Cell::is_number) || columns.iter().any(has_time) {
            return false;
        }
        let is_text = |column: usize| self.cell(record.cell(column)) == Cell::Text;
        let has_text = columns.iter().copied().any(is_text);
        let is_header = columns.iter().all(|&column| record.cell(column) == self.names()[column]);
        let is_remark = cells().skip(1).all(str::is_empty);
        // The columns that are read may have no unit, so all those of numbers are asked.
        let has_unit =
            || (0..census.len()).any(|column| census[column].is_numeric() && is_text(column));
        has_text && is_header
            || self.named_width() > 1
                && (has_text && is_remark || is_first && (has_text || has_unit()))
            || record.width() < self.named_width() && is_text(0)
    }

    fn value(
        &self,
        record: &Record,
        column: usize,
        is_time: bool,
        mark: Mark,
        markers: &[f64],
    ) -> Result<Result<f64, Gap>> {
        let text = record.cell(column);
        let value = match self.cell(text) {
            Cell::Absent(gap) => return Ok(Err(gap)),
            Cell::Number(_) if is_time => {
                let place = self.place(record.line, column);
                bail!("{place}: {} is a number in a column of times", quoted(text))
            }
            Cell::Number(number) => number.with(mark),
            Cell::Text => seconds(text).filter(|_| is_time),
        };
        match value {
            Some(value) if markers.contains(&value) => Ok(Err(Gap::Marked)),
            Some(value) => Ok(Ok(value)),
            None => bail!("{}: {} {}", self.place(record.line, column), quoted(text), fault(text)),
        }
    }
}
