//! Deciding which decimal mark a file has.

use super::cell::{Cell, bare};
use super::{Mark, Table};
use crate::error::Result;

impl Table {
    /// The one decimal mark of these columns.
    pub(super) fn decimal_mark(&self, columns: &[usize]) -> Result<Mark> {
        if let Some(mark) = self.dialect.decimal {
            return Ok(mark);
        }
        // A number that makes sense with only one mark, as "0,5" does, proves it.
        let proof = |mark: Mark| self.find_number(columns, |n| mark.other().read(n).is_none());
        let (point, comma) = (proof(Mark::Point), proof(Mark::Comma));
        let mark = match (&point, &comma) {
            (Some(point), Some(comma)) => refuse!(
                "{comma} has a decimal comma, but {point} has a decimal point: use one of them"
            ),
            // In a comma-separated file with decimal points, a comma within a number can only set apart thousands.
            (Some(_), None) if self.layout.delimiter == b',' => return Ok(Mark::Point),
            (None, Some(_)) => Mark::Comma,
            (None, None) if self.layout.delimiter == b';' => Mark::Comma,
            _ => Mark::Point,
        };
        // The other mark leaves a doubt in "1,234", unless a number such as "1,234.5" shows its use.
        let other = mark.other();
        let shows_use =
            |number: &str| number.contains(other.symbol()) && other.read(number).is_none();
        match self.find_number(columns, |number| number.contains(other.symbol())) {
            Some(cell) if self.find_number(columns, shows_use).is_none() => refuse!(
                option: Some("decimal"),
                "{cell} is ambiguous: its mark could set apart decimals or thousands. Give \
                 \"point\" or \"comma\" to"
            ),
            _ => Ok(mark),
        }
    }

    /// Finds the first number that has a mark and passes the test, and cites it for a message.
    fn find_number(&self, columns: &[usize], test: impl Fn(&str) -> bool) -> Option<String> {
        let passes =
            |text: &str| text.contains(['.', ',']) && test(text) && self.cell(text) == Cell::Number;
        self.content().find_map(|record| {
            let &column = columns.iter().find(|&&column| passes(bare(record.cell(column))))?;
            Some(self.cite(&record, column))
        })
    }
}
