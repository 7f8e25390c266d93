//! What one cell holds, and why it gives no value if it does not.

use super::dates::is_time;
use super::mark::Mark;
use crate::error::Error;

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
    /// The row does not say which group it belongs to.
    Unlabelled,
    /// The row has fewer cells than most rows, so its numbers may stand in the wrong columns.
    Short,
    /// A line of units, a repeated header or a footer.
    Words,
    /// A total or an average below the rows.
    Summary,
    /// The line is a comment.
    Comment,
    /// The line is blank.
    BlankLine,
}

impl Gap {
    /// Returns whether the line still counts as a row of the table.
    pub fn is_row(self) -> bool {
        matches!(
            self,
            Self::Empty | Self::Marked | Self::NotFinite | Self::Unlabelled | Self::Short
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Number,
    Absent(Gap),
    /// Any other text. Dates and times count as text until their column is read.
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

/// Recognises errors such as `#DIV/0!`, `#SPILL!` or `#NAME?`, in any language, and LibreOffice's `Err:502`.
fn is_formula_error(text: &str) -> bool {
    let name = text.strip_prefix('#').and_then(|rest| rest.strip_suffix(['!', '?']));
    name.is_some_and(|name| name.starts_with(char::is_alphabetic) && !name.contains(' '))
        || text.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok())
}

/// Reads a number with a decimal point, or failing that with a decimal comma.
pub fn number(text: &str) -> Option<f64> {
    Mark::Point.read(text).or_else(|| Mark::Comma.read(text))
}

/// The number and the unit of a text such as `21.5 C` or `40%`.
pub fn quantity(text: &str) -> Option<(&str, &str)> {
    /// A longer word is a remark.
    const LONGEST_UNIT: usize = 8;
    let is_of_a_unit = |c: char| {
        c.is_alphabetic() || "%\u{b0}/\u{b2}\u{b3}\u{b7}\u{2103}\u{2109}\u{2030}*".contains(c)
    };
    // A power is written as a digit in m/s2 and ug/m3.
    let without_power = text
        .strip_suffix(['2', '3'])
        .map(|it| it.trim_end_matches('^'))
        .filter(|it| it.contains('/'));
    let body = without_power.unwrap_or(text);
    let digits = body.trim_end_matches(is_of_a_unit);
    let (digits, unit) = (digits.trim_end(), &text[digits.len()..]);
    let is_a_unit = body.ends_with(is_of_a_unit)
        && unit.chars().count() <= LONGEST_UNIT
        && !unit.starts_with('/');
    let is_a_month = MONTHS.iter().any(|month| unit.eq_ignore_ascii_case(month));
    (is_a_unit && !is_a_month && has_digit(digits) && is_number(digits) && !is_number(text))
        .then_some((digits, unit))
}

/// The text without any unit.
pub fn bare(text: &str) -> &str {
    quantity(text).map_or(text, |(number, _)| number)
}

/// Whether a text that is no number seems meant as one, as `<0.5`, `(12)` and `3FA` do. A date or a time does not.
pub fn looks_like_a_reading(text: &str) -> bool {
    let is_hexadecimal = text.len() <= 8 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let rest = text.trim_start_matches(['<', '>', '~', '(', '+', '-', '$', '\u{20ac}', ' ']);
    let starts_as_a_number = rest.starts_with(|c: char| c.is_ascii_digit());
    has_digit(text)
        && !is_a_date(text)
        && !is_a_label(text)
        && (is_hexadecimal || starts_as_a_number)
}

/// Whether a text is like `2b` or `A1`, as the names of samples are.
pub fn is_a_label(text: &str) -> bool {
    let letters = text.chars().filter(char::is_ascii_alphabetic).count();
    text.len() <= 3 && letters == 1 && text.chars().all(|c| c.is_ascii_alphanumeric())
}

fn is_a_date(text: &str) -> bool {
    let has_month = text
        .split(|c: char| !c.is_alphabetic())
        .any(|word| MONTHS.iter().any(|month| word.to_lowercase().starts_with(month)));
    let has_parts = |mark, count| text.split(mark).filter(|part| has_digit(part)).count() >= count;
    has_parts(':', 2)
        || ['/', '-', '.'].into_iter().any(|mark| has_parts(mark, 3))
        || has_month && has_digit(text)
}

pub fn is_number(text: &str) -> bool {
    Cell::of(text) == Cell::Number
}

pub fn is_text(text: &str) -> bool {
    Cell::of(text) == Cell::Text
}

pub fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// Returns the error for a cell that gives no value, with the remedy. Its sentence starts with `cited`.
pub fn fault(cited: &str, text: &str) -> Error {
    let error = |cause, option| Error::Table { cause: format!("{cited} {cause}"), option };
    let is_labelled = |(label, value): (&str, &str)| !has_digit(label) && has_digit(value);
    let cause = if is_number(bare(text)) {
        return error("does not have the decimal mark that was given to", Some("decimal"));
    } else if is_time(text) {
        "is a time in a column of numbers"
    } else if text.split_once([':', '=']).is_some_and(is_labelled) {
        "has a label before its number. Print each row on one line, with a label before every \
         number or before none"
    } else if is_a_date(text) {
        "looks like a date or a time, but is no valid date in a known spelling. Write it as 2026-03-01 \
         or 2026-03-01 10:00:00"
    } else if has_digit(text) && (text.starts_with('(') || text.ends_with('-')) {
        "is not a number. Write a negative one with its minus sign first"
    } else if text.split(char::is_alphabetic).next().is_some_and(has_digit) {
        "is not a number: it has other text than a unit attached"
    } else {
        return error(
            "is not a number. Correct it, or if it stands for a missing value, give it to",
            Some("missing"),
        );
    };
    error(cause, None)
}
