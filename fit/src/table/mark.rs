//! Reading a number with a decimal point or a decimal comma.

/// A decimal mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    /// As in 0.5.
    Point,
    /// As in 0,5.
    Comma,
}

impl Mark {
    /// Returns the mark that is called "point" or "comma".
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "point" => Some(Self::Point),
            "comma" => Some(Self::Comma),
            _ => None,
        }
    }

    pub(super) fn symbol(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }

    pub(super) fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }

    /// Reads a number whose thousands may be set apart by the other mark, a space or an apostrophe. One that
    /// starts with `0x` is hexadecimal.
    pub(super) fn read(self, text: &str) -> Option<f64> {
        if let Some(value) = text.parse().ok().filter(|_| !text.contains(self.other().symbol())) {
            return Some(value);
        }
        let is_separator = |c| c == self.other().symbol() || " \u{a0}\u{202f}'\u{2019}".contains(c);
        let (sign, digits) = match text.strip_prefix(['-', '\u{2212}']) {
            Some(digits) => ("-", digits),
            None => ("+", text.strip_prefix('+').unwrap_or(text)),
        };
        if let Some(hex) = digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
            let value = u64::from_str_radix(hex, 16).ok().filter(|_| !hex.starts_with('+'))? as f64;
            return Some(if sign == "-" { -value } else { value });
        }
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
