//! Turning what a sketch prints to a serial monitor into a plain table. Every line keeps its number.

use super::cell::{Cell, quantity};
use super::layout::Layout;
use crate::limits::MAX_COLUMNS;

/// What the Arduino IDE puts between its time of day and each line.
const ARROW: &str = " -> ";
/// The number of lines that are searched for timestamps and labels.
const SAMPLE_LINES: usize = 200;

/// Removes the serial monitor's own timestamps, which are not a column of the table.
pub fn without_timestamps(text: String) -> String {
    fn after_time(line: &str) -> Option<&str> {
        let (time, rest) = line.split_once(ARROW.trim_end())?;
        let is_a_time = time.contains(':')
            && time.bytes().all(|it| it.is_ascii_digit() || b":.,".contains(&it));
        is_a_time.then(|| rest.strip_prefix(' ').unwrap_or(rest))
    }
    if !text.lines().take(SAMPLE_LINES).any(|line| after_time(line).is_some()) {
        return text;
    }
    text.split_inclusive('\n').map(|line| after_time(line).unwrap_or(line)).collect()
}

/// Converts a text in which most lines are like `adc:100 temp:21.5` to values between tabs, with the labels as the
/// columns' names. Any other line becomes a comment.
pub fn without_labels(text: &str) -> Option<(String, Layout)> {
    let sample = Vec::from_iter(
        text.lines().filter(|line| !line.trim().is_empty()).take(SAMPLE_LINES).map(pairs),
    );
    // The first and the last line are often cut off, so the names are those of a usual one.
    let mut labelled = Vec::from_iter(
        sample.iter().flatten().map(|pairs| Vec::from_iter(pairs.iter().map(|it| it.0))),
    );
    labelled.sort_by(|a, b| a.len().cmp(&b.len()).then(a.cmp(b)));
    let names =
        labelled.get(labelled.len() / 2).filter(|names| names.len() <= MAX_COLUMNS)?.clone();
    // Where each line has only a part of a row, nothing says which lines belong together.
    let is_usual = |labels: &&Vec<&str>| names.iter().all(|name| labels.contains(name));
    if 2 * labelled.iter().filter(is_usual).count() <= sample.len() {
        return None;
    }
    let row = |line: &str| match pairs(line)
        .filter(|pairs| pairs.iter().any(|it| names.contains(&it.0)))
    {
        Some(pairs) => {
            let value = |name: &&str| pairs.iter().find(|it| it.0 == *name).map_or("NA", |it| it.1);
            Vec::from_iter(names.iter().map(value)).join("\t") + "\n"
        }
        None if line.trim().is_empty() => "\n".into(),
        None => "# text\n".into(),
    };
    let names = names.iter().map(|&name| name.into()).collect();
    let layout =
        Layout { delimiter: b'\t', names, has_header: true, first_line: 1, body: 0, notice: None };
    Some((text.lines().map(row).collect(), layout))
}

/// Returns each label with its value, if the line holds nothing else.
fn pairs(line: &str) -> Option<Vec<(&str, &str)>> {
    let mut pieces = line.split([':', '=']).peekable();
    let (mut label, mut pairs) = (pieces.next()?.trim().trim_start_matches('>'), Vec::new());
    while let Some(piece) = pieces.next() {
        let (value, next) =
            if pieces.peek().is_some() { value_and_label(piece.trim())? } else { (piece, "") };
        let value = value.trim().trim_end_matches([',', ';', '|']).trim_end();
        let is_a_value =
            !value.is_empty() && (Cell::of(value) != Cell::Text || quantity(value).is_some());
        let is_a_label =
            label.starts_with(char::is_alphabetic) && !label.contains(['\t', ',', ';']);
        if !is_a_value
            || !is_a_label
            || pairs.len() > MAX_COLUMNS
            || pairs.iter().any(|&(earlier, _)| earlier == label)
        {
            return None;
        }
        pairs.push((label, value));
        label = next.trim();
    }
    (!pairs.is_empty()).then_some(pairs)
}

/// Splits a value from the next label. A label of several words must follow a delimiter. After only a space, the label
/// is the last word.
fn value_and_label(piece: &str) -> Option<(&str, &str)> {
    let is_before_a_word =
        |&(at, _): &(usize, &str)| piece[at + 1..].trim_start().starts_with(char::is_alphabetic);
    let delimiter =
        piece.rmatch_indices(['\t', ';', '|', ',']).find(is_before_a_word).map(|(at, _)| at);
    let at = delimiter.or(piece.rfind(' '))?;
    Some((&piece[..at], &piece[at + 1..]))
}
