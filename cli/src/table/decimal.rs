//! Reading numbers with a decimal mark, and deciding which mark a file has.

use super::Table;
use super::cell::Cell;
use anyhow::{Result, bail};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Mark {
    Point,
    Comma,
}

impl Mark {
    fn symbol(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }

    fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }

    /// Reads a number whose thousands may be set apart by the other mark, a space or an apostrophe.
    pub(super) fn read(self, text: &str) -> Option<f64> {
        if let Some(value) = text.parse().ok().filter(|_| !text.contains(self.other().symbol())) {
            return Some(value);
        }
        let is_separator = |c| c == self.other().symbol() || " \u{a0}\u{202f}'\u{2019}".contains(c);
        let (sign, digits) = match text.strip_prefix(['-', '\u{2212}']) {
            Some(digits) => ("-", digits),
            None => ("+", text.strip_prefix('+').unwrap_or(text)),
        };
        let (whole, fraction) = digits.split_once(self.symbol()).unwrap_or((digits, ""));
        if let Some((first, rest)) = whole.split_once(is_separator) {
            let is_group = |part: &str| part.len() == 3 && part.bytes().all(|b| b.is_ascii_digit());
            let is_first = first.len() <= 3 && first.starts_with(|c| matches!(c, '1'..='9'));
            if !is_first || !rest.split(is_separator).all(is_group) {
                return None;
            }
        }
        let point = if digits.contains(self.symbol()) { "." } else { "" };
        let usual = format!("{sign}{}{point}{fraction}", whole.replace(is_separator, ""));
        usual.replace('\u{2212}', "-").parse().ok().filter(|value: &f64| value.is_finite())
    }
}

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
            (Some(point), Some(comma)) => bail!(
                "{comma} has a decimal comma, but {point} has a decimal point: use one of them"
            ),
            // Between commas, a comma within a number can then only set apart thousands.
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
            Some(cell) if self.find_number(columns, shows_use).is_none() => bail!(
                "{cell} is ambiguous: its mark could set apart decimals or thousands. Give \
                 --decimal point or --decimal comma"
            ),
            _ => Ok(mark),
        }
    }

    /// The first number with a mark that passes the test, as a message names it.
    fn find_number(&self, columns: &[usize], test: impl Fn(&str) -> bool) -> Option<String> {
        let passes =
            |text: &str| text.contains(['.', ',']) && test(text) && self.cell(text) == Cell::Number;
        self.records().filter(|record| !self.is_comment(record)).find_map(|record| {
            let &column = columns.iter().find(|&&column| passes(record.cell(column)))?;
            Some(self.cite(&record, column))
        })
    }
}
