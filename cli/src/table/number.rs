//! What one cell holds.

use super::Gap;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Mark {
    Point,
    Comma,
}

impl Mark {
    pub(super) fn symbol(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }

    pub(super) fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Number(Number),
    Absent(Gap),
    Text,
}

/// A cell's value under each decimal mark, of which at least one fits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    pub with_point: Option<f64>,
    pub with_comma: Option<f64>,
}

impl Number {
    pub fn with(self, mark: Mark) -> Option<f64> {
        if mark == Mark::Point { self.with_point } else { self.with_comma }
    }
}

/// How spreadsheets, databases and statistics packages write "no value".
const BLANKS: [&str; 17] = [
    "", "-", "--", "\u{2013}", "\u{2014}", "?", "na", "n/a", "null", "none", "#n/a", "#div/0!",
    "#value!", "#num!", "#ref!", "#name?", "#null!",
];

impl Cell {
    pub fn of(text: &str) -> Self {
        match text.parse::<f64>() {
            Ok(value) if !value.is_finite() => return Self::Absent(Gap::NotFinite),
            Ok(value) => {
                let with_comma =
                    if text.contains('.') { parse(text, Mark::Comma) } else { Some(value) };
                return Self::Number(Number { with_point: Some(value), with_comma });
            }
            Err(_) => {}
        }
        match (parse(text, Mark::Point), parse(text, Mark::Comma)) {
            (None, None) if BLANKS.iter().any(|blank| blank.eq_ignore_ascii_case(text)) => {
                Self::Absent(Gap::Empty)
            }
            (None, None) => Self::Text,
            (with_point, with_comma) => Self::Number(Number { with_point, with_comma }),
        }
    }

    pub fn is_number(text: &str) -> bool {
        matches!(Self::of(text), Self::Number(_))
    }

    pub fn is_text(text: &str) -> bool {
        Self::of(text) == Self::Text
    }
}

/// Reads a number whose thousands may be set apart by the other mark, a space or an apostrophe.
fn parse(text: &str, mark: Mark) -> Option<f64> {
    let is_separator = |c| {
        c == mark.other().symbol() || matches!(c, ' ' | '\u{a0}' | '\u{202f}' | '\'' | '\u{2019}')
    };
    let (sign, digits) = match text.strip_prefix(['-', '\u{2212}']) {
        Some(digits) => ("-", digits),
        None => ("+", text.strip_prefix('+').unwrap_or(text)),
    };
    let (whole, fraction) = digits.split_once(mark.symbol()).unwrap_or((digits, ""));
    if let Some((first, rest)) = whole.split_once(is_separator) {
        let is_group = |group: &str| group.len() == 3 && group.bytes().all(|b| b.is_ascii_digit());
        let is_first = first.len() <= 3 && first.starts_with(|c| matches!(c, '1'..='9'));
        if !is_first || !rest.split(is_separator).all(is_group) {
            return None;
        }
    }
    let point = if digits.contains(mark.symbol()) { "." } else { "" };
    let usual = format!("{sign}{}{point}{fraction}", whole.replace(is_separator, ""));
    usual.replace('\u{2212}', "-").parse().ok().filter(|value: &f64| value.is_finite())
}
