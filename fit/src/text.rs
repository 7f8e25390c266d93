//! Names and numbers as people read them.

/// Spells out the control and invisible characters in text from a file, so that the text cannot act on a terminal, end
/// a comment or break an XML document.
pub fn plain(text: &str) -> String {
    let is_ordinary = |c: char| {
        // After a letter, `escape_debug` leaves a combining mark alone.
        matches!(c, '"' | '\'' | '\\') || format!("a{c}").escape_debug().count() == 2
    };
    text.chars()
        .map(|c| if is_ordinary(c) { c.into() } else { c.escape_debug().to_string() })
        .collect()
}

/// Quotes a name or a cell for a message, and shortens it if it is long.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("\"{}...\"", plain(&text[..end])),
        None => format!("\"{}\"", plain(text)),
    }
}

/// Quotes several names for a message, and joins them with commas.
pub fn quoted_list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    names.into_iter().map(|name| quoted(name.as_ref())).collect::<Vec<_>>().join(", ")
}

/// Formats a number to four significant digits.
pub fn rounded(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        size @ 1e-3..1e6 => {
            format!("{value:.*}", (3.0 - libm::log10(size).floor()).max(0.0) as usize)
        }
        _ => format!("{value:.3e}"),
    }
}

/// Formats a count with its noun, as in "1 row" or "2 rows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A report: lines with their labels. An empty label continues the one before.
pub type Lines = Vec<(&'static str, String)>;

/// Puts several lines under one label.
pub(crate) fn block(label: &'static str, lines: impl Iterator<Item = String>) -> Lines {
    lines.enumerate().map(|(index, line)| (if index == 0 { label } else { "" }, line)).collect()
}

/// Formats the lines as text, with the labels in a column.
pub fn labelled(lines: &[(&str, String)]) -> String {
    lines.iter().map(|(label, line)| format!("{label:<12}{line}\n")).collect()
}

/// How a front end refers to its options and its rows in a message.
pub trait Wording {
    /// Names an option, given the tool's name for it, such as `mean-only`.
    fn option(&self, name: &str) -> String {
        format!("`{name}`")
    }

    /// Names a row, given its index in the arrays.
    fn row(&self, index: usize) -> String {
        format!("row {index}")
    }
}

/// The wording for no front end in particular.
pub(crate) struct Neutral;

impl Wording for Neutral {}
