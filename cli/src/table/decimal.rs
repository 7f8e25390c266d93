//! Deciding a file's decimal mark, or saying why it cannot be decided.

use super::Table;
use super::number::{Cell, Mark};
use anyhow::{Result, bail};
use picogp_fit::text::quoted;

/// What the cells say of one mark. Each is the first such cell, as a message names it.
#[derive(Default)]
struct Evidence {
    /// Makes sense only with this as the decimal mark, as "0,5" does.
    proof: Option<String>,
    /// Has this mark before three digits, as "1,234" has.
    doubt: Option<String>,
    /// Whether it sets apart thousands beyond doubt, as in "1,234.5".
    groups_thousands: bool,
}

impl Table {
    /// The one decimal mark of these columns.
    pub(super) fn decimal_mark(&self, columns: &[usize]) -> Result<Mark> {
        if let Some(mark) = self.dialect.decimal {
            return Ok(mark);
        }
        let [point, comma] = self.evidence(columns)?;
        let delimiter = self.layout.delimiter;
        // A doubt is dropped where the file's other cells, or its delimiter, leave one usual reading.
        let (mark, doubt) = match (point.proof, comma.proof) {
            (Some(point), Some(comma)) => {
                bail!(
                    "{comma} has a decimal comma, but {point} has a decimal point: use one of them"
                )
            }
            (Some(_), None) => {
                (Mark::Point, comma.doubt.filter(|_| !comma.groups_thousands && delimiter != b','))
            }
            (None, Some(_)) => (Mark::Comma, point.doubt.filter(|_| !point.groups_thousands)),
            (None, None) if delimiter == b';' => (Mark::Comma, point.doubt),
            (None, None) => (Mark::Point, comma.doubt),
        };
        match doubt {
            None => Ok(mark),
            Some(cell) => bail!(
                "{cell} is ambiguous: its mark could set apart decimals or thousands. Give \
                 --decimal point or --decimal comma"
            ),
        }
    }

    /// For the point, and for the comma.
    fn evidence(&self, columns: &[usize]) -> Result<[Evidence; 2]> {
        let mut evidence = [Evidence::default(), Evidence::default()];
        self.for_each_record(usize::MAX, |record| {
            for &column in columns {
                let text = record.cell(column);
                let Cell::Number(number) = self.cell(text) else { continue };
                let describe = || format!("{}: {}", self.place(record.line, column), quoted(text));
                for (mark, evidence) in [Mark::Point, Mark::Comma].into_iter().zip(&mut evidence) {
                    let is_present = text.contains(mark.symbol());
                    match (number.with(mark), number.with(mark.other())) {
                        (Some(_), None) => _ = evidence.proof.get_or_insert_with(describe),
                        (None, _) => evidence.groups_thousands |= is_present,
                        _ if is_present => _ = evidence.doubt.get_or_insert_with(describe),
                        _ => {}
                    }
                }
            }
            Ok(())
        })?;
        Ok(evidence)
    }
}
