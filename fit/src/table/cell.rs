//! What one cell holds, and why it gives no value if it does not.

use super::mark::Mark;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

/// How spreadsheets, databases and statistics packages write "no value".
const BLANKS: [&str; 11] =
    ["", "-", "--", "\u{2013}", "\u{2014}", "?", "na", "n/a", "null", "none", "<na>"];
/// The errors of a spreadsheet's formulas that end in neither `!` nor `?`.
const PLAIN_ERRORS: [&str; 2] = ["#n/a", "#getting_data"];
const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// Why a line gives no complete row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    /// A cell is empty, or says that it has no value.
    Empty,
    /// A cell holds one of the [markers](super::Dialect::missing).
    Marked,
    /// A cell holds NaN or an infinity.
    NotFinite,
    /// It does not say which group it belongs to.
    Unlabelled,
    /// A line of units, a repeated header or a footer.
    Words,
    /// A total or an average below the rows.
    Summary,
    /// It is a comment.
    Comment,
    /// It is blank.
    BlankLine,
}

impl Gap {
    /// Whether the line is a row of the table all the same.
    pub fn is_row(self) -> bool {
        matches!(self, Self::Empty | Self::Marked | Self::NotFinite | Self::Unlabelled)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Number,
    Absent(Gap),
    /// Times are among the texts, until their column is asked for.
    Text,
}

impl Cell {
    pub fn of(text: &str) -> Self {
        match number(text) {
            Some(value) if value.is_finite() => Self::Number,
            Some(_) => Self::Absent(Gap::NotFinite),
            None if is_blank(text) || is_formula_error(text) => Self::Absent(Gap::Empty),
            None => Self::Text,
        }
    }
}

fn is_blank(text: &str) -> bool {
    BLANKS.iter().chain(&PLAIN_ERRORS).any(|blank| blank.eq_ignore_ascii_case(text))
}

/// Such as `#DIV/0!`, `#SPILL!` or `#NAME?`, in any language, or LibreOffice's `Err:502`.
fn is_formula_error(text: &str) -> bool {
    let name = text.strip_prefix('#').and_then(|rest| rest.strip_suffix(['!', '?']));
    name.is_some_and(|name| name.starts_with(char::is_alphabetic) && !name.contains(' '))
        || text.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok())
}

/// With a decimal point, or failing that with a decimal comma.
pub fn number(text: &str) -> Option<f64> {
    Mark::Point.read(text).or_else(|| Mark::Comma.read(text))
}

pub fn is_number(text: &str) -> bool {
    Cell::of(text) == Cell::Number
}

pub fn is_text(text: &str) -> bool {
    Cell::of(text) == Cell::Text
}

pub fn is_time(text: &str) -> bool {
    seconds(text).is_some()
}

pub fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// The seconds from 1970-01-01 UTC to an ISO 8601 date or time.
pub fn seconds(text: &str) -> Option<f64> {
    // The offset of a zone that is only named is not known here.
    let pieces = Pieces::parse(text)
        .ok()
        .filter(|pieces| pieces.offset().is_some() || pieces.time_zone_annotation().is_none())?;
    let time = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    let instant = pieces.to_numeric_offset().unwrap_or(Offset::UTC).to_timestamp(time).ok()?;
    Some(instant.as_duration().as_secs_f64())
}

/// Why a cell gives no value, and the remedy. It follows the cell in a message, and may end with an option.
pub fn fault(text: &str) -> (&'static str, Option<&'static str>) {
    let is_labelled = |(label, value): (&str, &str)| !has_digit(label) && has_digit(value);
    let has_month = text
        .split(|c: char| !c.is_alphabetic())
        .any(|word| MONTHS.iter().any(|month| word.to_lowercase().starts_with(month)));
    let has_parts = |mark, count| text.split(mark).filter(|part| has_digit(part)).count() >= count;
    let is_date = has_parts(':', 2) || ['/', '-', '.'].into_iter().any(|mark| has_parts(mark, 3));
    let cause = if is_number(text) {
        return ("does not have the decimal mark that was given to", Some("decimal"));
    } else if is_time(text) {
        "is a time in a column of numbers"
    } else if text.contains("->") || text.split_once([':', '=']).is_some_and(is_labelled) {
        "has a label or a serial monitor's timestamp before its number. Print the names once, as \
         a header, and then only numbers"
    } else if is_date || has_month && has_digit(text) {
        "looks like a date or a time, but is not a valid one in ISO 8601. Write it as 2026-03-01 \
         or 2026-03-01 10:00:00"
    } else if has_digit(text) && (text.starts_with('(') || text.ends_with('-')) {
        "is not a number. Write a negative one with its minus sign first"
    } else if text.split(char::is_alphabetic).next().is_some_and(has_digit) {
        "is not a number: it has a unit or other text attached. Put units in the header"
    } else {
        return (
            "is not a number. Correct it, or if it stands for a missing value, give it to",
            Some("missing"),
        );
    };
    (cause, None)
}
