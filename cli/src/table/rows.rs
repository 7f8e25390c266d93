//! The numbers in the chosen columns, and an account of every row that lacks one.

use super::Table;
use super::number::{Cell, Mark};
use super::records::Record;
use crate::output::warn;
use anyhow::{Result, bail};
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

    pub fn all(&self) -> impl Iterator<Item = &[f64]> + Clone {
        self.values.chunks_exact(self.names.len())
    }

    pub fn complete(&self) -> impl Iterator<Item = &[f64]> + Clone {
        self.all().filter(|row| row.iter().all(|value| value.is_finite()))
    }

    /// The line of each of [`all`](Self::all) the rows.
    pub fn lines(&self) -> &[usize] {
        &self.lines
    }

    /// The line of each of the [`complete`](Self::complete) rows.
    pub fn complete_lines(&self) -> Vec<usize> {
        let rows = self.all().zip(&self.lines);
        rows.filter(|(row, _)| row.iter().all(|value| value.is_finite()))
            .map(|(_, &line)| line)
            .collect()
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
        let names = columns.iter().map(|&column| self.names()[column].clone()).collect();
        let mut rows = Rows { names, values: Vec::new(), lines: Vec::new(), gaps: BTreeMap::new() };
        // Empty lines, and whether each is as wide as a row. They count only between rows.
        let mut empty_lines = Vec::new();
        // Where rows end in a number, a short one may have lost a cell anywhere.
        let (width, mut ends_in_number, mut first_short_line) = (self.named_width(), false, None);
        let comments = self.for_each_record(|record| {
            let blank_lines = record.line - record.blank_lines_before..record.line;
            empty_lines.extend(blank_lines.map(|line| (line, self.names().len() == 1)));
            if record.is_empty() {
                empty_lines.push((record.line, record.width() >= self.named_width()));
            } else if self.is_words(record, columns, rows.values.is_empty()) {
                rows.note(Gap::Words, None, record.line);
            } else if !rows.values.is_empty() && is_summary(record) {
                rows.note(Gap::Summary, None, record.line);
            } else {
                let is_between_rows = !rows.values.is_empty();
                for (line, is_row) in empty_lines.drain(..).filter(|_| is_between_rows) {
                    rows.note(if is_row { Gap::Empty } else { Gap::BlankLine }, None, line);
                    rows.values.extend(columns.iter().filter(|_| is_row).map(|_| f64::NAN));
                    rows.lines.extend(is_row.then_some(line));
                }
                rows.lines.push(record.line);
                let mut first_gap = None;
                for (index, &column) in columns.iter().enumerate() {
                    let value = self.value(record, column, mark, &markers)?;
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
    fn is_words(&self, record: &Record, columns: &[usize], is_first: bool) -> bool {
        let cells = || (0..record.width()).map(|column| record.cell(column));
        let is_text = |&column: &usize| self.cell(record.cell(column)) == Cell::Text;
        let is_header =
            || columns.iter().all(|&column| record.cell(column) == self.names()[column]);
        let is_remark = || self.named_width() > 1 && cells().skip(1).all(str::is_empty);
        let is_units = || is_first && self.named_width() > 1;
        !cells().any(Cell::is_number)
            && (columns.iter().any(is_text) && (is_header() || is_remark() || is_units())
                || record.width() < self.named_width() && is_text(&0))
    }

    fn value(
        &self,
        record: &Record,
        column: usize,
        mark: Mark,
        markers: &[f64],
    ) -> Result<Result<f64, Gap>> {
        let text = record.cell(column);
        let value = match self.cell(text) {
            Cell::Absent(gap) => return Ok(Err(gap)),
            Cell::Number(number) => number.with(mark),
            Cell::Text => None,
        };
        match value {
            Some(value) if markers.contains(&value) => Ok(Err(Gap::Marked)),
            Some(value) => Ok(Ok(value)),
            None => bail!(
                "{}: {} is not a number with the decimal mark '{}'. Correct it, or if it stands \
                 for a missing value, give it to --missing",
                self.place(record.line, column),
                quoted(text),
                mark.symbol()
            ),
        }
    }
}
