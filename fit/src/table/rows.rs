//! The numbers in the chosen columns, and an account of every row that lacks one.

use super::cell::{Cell, Gap, bare, fault, has_digit, is_number, number, quantity};
use super::dates::{Spellings, is_a_day, is_time, time_of_day};
use super::mark::Mark;
use super::records::{Record, SPACES, first_record};
use super::{Kind, SAMPLE_ROWS, Table};
use crate::error::Result;
use crate::notice::Notice;
use crate::text::{counted, quoted};
use std::collections::BTreeMap;

const SUMMARIES: [&str; 7] =
    ["total", "totals", "subtotal", "grand total", "sum", "mean", "average"];

/// If at most one row in this many is short, the short rows were cut off, as the first line from a serial port often
/// is. If more are short, the last columns were only filled in now and then.
const ROWS_FOR_A_SHORT_ONE: usize = 4;

/// The numbers in some columns of a table.
#[derive(Debug, Default)]
pub struct Rows {
    /// What the user should know of how the table was read.
    pub notices: Vec<Notice>,
    names: Vec<String>,
    is_time: Vec<bool>,
    /// The unit after each column's numbers, with the line of the first such number.
    units: Vec<Option<(String, usize)>>,
    /// Row by row, with NaN for a missing value.
    values: Vec<f64>,
    /// The line of each row.
    lines: Vec<usize>,
    /// For each cause and column at fault, the number of lines and the first such line.
    gaps: BTreeMap<(Gap, Option<usize>), (usize, usize)>,
}

impl Rows {
    /// The columns' names, as the table has them.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Returns whether the column at this index of [`names`](Self::names) held dates. Its values are then seconds since
    /// 1970-01-01 UTC.
    pub fn is_time(&self, index: usize) -> bool {
        self.is_time[index]
    }

    /// Returns the unit in the cells of the column at this index of [`names`](Self::names), if there is one.
    pub fn unit(&self, index: usize) -> Option<&str> {
        self.units[index].as_ref().map(|(unit, _)| unit.as_str()).filter(|unit| !unit.is_empty())
    }

    /// Every row, with NaN for a missing value.
    pub fn all(&self) -> impl Iterator<Item = &[f64]> + Clone {
        self.values.chunks_exact(self.names.len())
    }

    /// The rows that lack no value.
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

    /// Describes the lines that gave no complete row, in one sentence for each cause and column.
    pub fn gaps(&self) -> impl Iterator<Item = (Gap, String)> {
        self.gaps.iter().map(|(&(gap, column), &(count, first))| {
            let column = column.map_or("any column".into(), |column| quoted(&self.names[column]));
            let cause = match gap {
                Gap::Empty => format!("with no value in {column}"),
                Gap::Marked => format!("marked as missing in {column}"),
                Gap::NotFinite => format!("with NaN or infinity in {column}"),
                Gap::Unlabelled => "with no group".into(),
                Gap::Short => "with too few cells".into(),
                Gap::Words => "of text with no numbers".into(),
                Gap::Summary => "labelled as a total or an average".into(),
                Gap::Comment => "of comment".into(),
                Gap::BlankLine => "left blank".into(),
            };
            let noun = if gap.is_row() { "row" } else { "line" };
            (gap, format!("{} {cause}, first on line {first}", counted(count, noun)))
        })
    }

    /// Numbers the labels in this `column` of the table, and returns each complete row's number. A row without a label
    /// becomes incomplete.
    pub(super) fn group_by(&mut self, table: &Table, column: usize) -> Vec<usize> {
        let (mut numbers, mut groups, width) = (BTreeMap::new(), Vec::new(), self.names.len());
        for record in table.records() {
            let Ok(index) = self.lines.binary_search(&record.line) else { continue };
            let (row, label) = (&self.values[index * width..][..width], record.cell(column));
            if is_complete(row) && matches!(table.cell(label), Cell::Absent(_)) {
                self.drop_values(index, Gap::Unlabelled);
            } else if is_complete(row) {
                let next = numbers.len();
                groups.push(*numbers.entry(label.to_owned()).or_insert(next));
            }
        }
        groups
    }

    /// Adds a row. If values are missing, the first of them gives the cause.
    fn push(&mut self, line: usize, row: &[Result<f64, Gap>]) {
        self.lines.push(line);
        self.values.extend(row.iter().map(|value| value.unwrap_or(f64::NAN)));
        if let Some((gap, index)) = row.iter().zip(0..).find_map(|(v, i)| Some((v.err()?, i))) {
            self.note(gap, Some(index), line);
        }
    }

    /// An empty line is a row of missing values if it is as wide as a row.
    fn push_empty(&mut self, line: usize, is_row: bool) {
        self.note(if is_row { Gap::Empty } else { Gap::BlankLine }, None, line);
        if is_row {
            self.push(line, &vec![Ok(f64::NAN); self.names.len()]);
        }
    }

    /// Turns the row of this `index` into one of missing values.
    fn drop_values(&mut self, index: usize, gap: Gap) {
        let width = self.names.len();
        self.values[index * width..][..width].fill(f64::NAN);
        self.note(gap, None, self.lines[index]);
    }

    fn note(&mut self, gap: Gap, column: Option<usize>, line: usize) {
        self.gaps.entry((gap, column)).or_insert((0, line)).0 += 1;
    }
}

fn is_complete(row: &[f64]) -> bool {
    row.iter().all(|value| value.is_finite())
}

/// Reads the chosen columns of a table.
struct Reader<'a> {
    table: &'a Table,
    columns: &'a [usize],
    /// The kind of every column of the table, chosen or not.
    kinds: Vec<Kind>,
    /// The number of columns, without those at the end that have no name.
    width: usize,
    mark: Mark,
    /// The numbers that stand for a missing value.
    markers: Vec<f64>,
    /// For each of the chosen columns that holds dates, how they are spelt.
    spellings: BTreeMap<usize, Spellings>,
}

impl Table {
    /// Reads the columns of these names, or in a table without a header, all of them in order.
    ///
    /// # Errors
    /// [`Error::Table`](crate::Error::Table) for a column that is not there, or a cell that could be misread.
    pub fn rows_named(&self, names: &[&str]) -> Result<Rows> {
        let by_name: Result<Vec<_>> = names.iter().map(|name| self.column_named(name)).collect();
        if by_name.is_ok() || self.has_header() || self.names().len() != names.len() {
            return self.rows(&by_name?);
        }
        let mut rows = self.rows(&Vec::from_iter(0..names.len()))?;
        rows.notices.push(Notice::NoHeader(names.iter().map(|&name| name.into()).collect()));
        Ok(rows)
    }

    /// Reads these columns, in this order.
    pub(super) fn rows(&self, columns: &[usize]) -> Result<Rows> {
        let (mark, kinds) = (self.decimal_mark(columns)?, self.kinds(SAMPLE_ROWS));
        let width = self.width();
        let markers = self.dialect.missing.iter().filter_map(|text| number(text.trim())).collect();
        let of_column = |&column: &usize| {
            let mut spellings = Spellings::all();
            self.records().for_each(|record| spellings.narrow(record.cell(column)));
            (column, spellings)
        };
        let spellings =
            columns.iter().filter(|&&column| kinds[column] == Kind::Times).map(of_column).collect();
        Reader { table: self, columns, kinds, width, mark, markers, spellings }.read()
    }
}

impl Reader<'_> {
    fn read(&self) -> Result<Rows> {
        let Self { table, columns, width, .. } = *self;
        let mut rows = Rows {
            notices: Vec::from_iter(table.layout.notice.clone()),
            names: columns.iter().map(|&column| table.names()[column].clone()).collect(),
            is_time: columns.iter().map(|&column| self.kinds[column] == Kind::Times).collect(),
            units: vec![None; columns.len()],
            ..Rows::default()
        };
        // Empty lines, and whether each is as wide as a row. They count only between rows.
        let (mut empty_lines, has_one_column) = (Vec::new(), table.names().len() == 1);
        // Where rows end in a number, a short one may have lost a cell anywhere.
        let (ends_in_a_number, mut short_rows) =
            (self.kinds[..width].last() == Some(&Kind::Numbers), Vec::new());
        for record in table.records() {
            self.check_cells(&record)?;
            let (line, is_first) = (record.line, rows.lines.is_empty());
            empty_lines.extend(record.blank_lines.clone().map(|line| (line, has_one_column)));
            if record.is_empty() {
                empty_lines.push((line, record.width() >= width));
            } else if let Some(gap) = self.passed_over(&record, is_first) {
                rows.note(gap, None, line);
            } else {
                let row = self.row(&record)?;
                self.check_units(&record, &row, &mut rows.units)?;
                for (line, is_row) in empty_lines.drain(..).filter(|_| !is_first) {
                    rows.push_empty(line, is_row);
                }
                if ends_in_a_number && record.width() < width && row.iter().all(Result::is_ok) {
                    short_rows.push(rows.lines.len());
                }
                rows.push(line, &row);
            }
        }
        if short_rows.len() * ROWS_FOR_A_SHORT_ONE <= rows.lines.len() {
            short_rows.into_iter().for_each(|index| rows.drop_values(index, Gap::Short));
        }
        Ok(rows)
    }

    /// Refuses a record that would lose rows, or put cells in the wrong columns.
    fn check_cells(&self, record: &Record) -> Result<()> {
        let Self { table, width, .. } = *self;
        let (line, delimiter) = (record.line, table.layout.delimiter);
        let is_row = |inner: Record| inner.width() + 1 >= width && inner.cells().any(is_number);
        for ((raw, cell), column) in record.raw.iter().zip(record.cells()).zip(1..) {
            let mut wrapped = raw.lines().skip(1).filter(|text| has_digit(text));
            require!(
                !wrapped.any(|text| is_row(first_record(text, delimiter))),
                "line {line}, column {column}: a quote opens here and runs on over the rows below: \
                 close it"
            );
            // Below an empty name at the end, a number may be what a decimal comma cut off.
            let is_surplus = column > table.names().len() && !cell.is_empty()
                || column > width && delimiter == b',' && is_number(cell);
            require!(
                !is_surplus || table.is_comment(record),
                "line {line}, column {column}: {} lies beyond the table's {width} columns. A cell \
                 that holds the delimiter, as a decimal comma may, needs quotes",
                quoted(cell)
            );
        }
        Ok(())
    }

    /// Refuses a cell whose unit is not that of the first in its column. A zero needs none.
    fn check_units(
        &self,
        record: &Record,
        row: &[Result<f64, Gap>],
        units: &mut [Option<(String, usize)>],
    ) -> Result<()> {
        for ((&column, value), first) in self.columns.iter().zip(row).zip(units) {
            let unit = quantity(record.cell(column)).map_or("", |(_, unit)| unit);
            if value.is_ok_and(|value| value != 0.0 || !unit.is_empty()) {
                let (usual, line) = first.get_or_insert_with(|| (unit.into(), record.line));
                require!(
                    usual == unit,
                    "{} mixes units with line {line}, which {}. Write the whole column in one unit",
                    self.table.cite(record, column),
                    match usual.as_str() {
                        "" => "has no unit".into(),
                        usual => format!("is in {}", quoted(usual)),
                    }
                );
            }
        }
        Ok(())
    }

    /// Returns why a record is passed over, or `None` if it is a row.
    fn passed_over(&self, record: &Record, is_first: bool) -> Option<Gap> {
        let label = record.cell(0).trim_end_matches(':');
        if self.table.is_comment(record) {
            Some(Gap::Comment)
        } else if self.is_words(record, is_first) {
            Some(Gap::Words)
        } else {
            let is_summary = SUMMARIES.iter().any(|summary| summary.eq_ignore_ascii_case(label));
            (is_summary && !is_first).then_some(Gap::Summary)
        }
    }

    /// Whether a record is a line of units, the header again, or a remark.
    fn is_words(&self, record: &Record, is_first: bool) -> bool {
        let Self { table, columns, ref kinds, width, .. } = *self;
        let has_time = |&i: &usize| kinds[i] == Kind::Times && is_time(record.cell(i));
        // A footer such as "5 rows" has only one cell.
        let quantities = record.cells().filter(|cell| quantity(cell).is_some()).count();
        let is_header = columns.iter().all(|&i| record.cell(i) == table.names()[i]);
        if record.cells().any(is_number)
            || columns.iter().any(has_time)
            || quantities >= width.clamp(1, 2) && !is_header
        {
            return false;
        }
        let is_text = |column: usize| {
            table.cell(record.cell(column)) == Cell::Text || quantity(record.cell(column)).is_some()
        };
        let has_text = columns.iter().copied().any(is_text);
        // The chosen columns may have no unit, so every column of numbers is examined.
        let has_unit = (0..kinds.len()).any(|i| kinds[i] == Kind::Numbers && is_text(i));
        let is_units = is_first && width > 1 && (has_text || has_unit);
        let is_one_cell = width > 1 && record.cells().skip(1).all(str::is_empty);
        is_units || has_text && (is_header || is_one_cell) || record.width() < width && is_text(0)
    }

    /// Each chosen cell's value, or why it is missing.
    fn row(&self, record: &Record) -> Result<Vec<Result<f64, Gap>>> {
        let (line, cells, width) = (record.line, record.width(), self.width);
        require!(
            cells >= width || self.table.layout.delimiter != SPACES,
            "line {line}: only {cells} of {width} cells are there, and spaces do not show which. \
             Write NA for a missing value, and put a name that holds a space in quotes"
        );
        self.columns.iter().map(|&column| self.value(record, column)).collect()
    }

    fn value(&self, record: &Record, column: usize) -> Result<Result<f64, Gap>> {
        let (text, is_time) = (record.cell(column), self.kinds[column] == Kind::Times);
        let cite = || self.table.cite(record, column);
        let value = match self.table.cell(text) {
            Cell::Absent(gap) => return Ok(Err(gap)),
            Cell::Number if is_time => refuse!("{} is a number in a column of times", cite()),
            Cell::Number => self.mark.read(bare(text)),
            Cell::Text if is_time => Some(self.time(record, column)?),
            Cell::Text => None,
        };
        let value = value.ok_or_else(|| fault(&cite(), text))?;
        Ok(if self.markers.contains(&value) { Err(Gap::Marked) } else { Ok(value) })
    }

    fn time(&self, record: &Record, column: usize) -> Result<f64> {
        let (own, next, cite) =
            (record.cell(column), record.cell(column + 1), || self.table.cite(record, column));
        // Many loggers give the time of day a column of its own, beside the date.
        let text = if time_of_day(next).is_some() && is_a_day(own) {
            &format!("{own} {next}")
        } else {
            own
        };
        let mut readings = self.spellings[&column].readings(text);
        let Some(seconds) = readings.next() else {
            require!(!is_time(own), "{} is not spelt as the dates above it are", cite());
            return Err(fault(&cite(), own));
        };
        require!(
            readings.all(|other| other == seconds),
            "{} may have its day or its month first, and no other row tells. Write the dates as 2026-03-01",
            cite()
        );
        Ok(seconds)
    }
}
