//! Telling a column that numbers the rows from an input that happens to count up.

use super::candidates::{SCREENING_ROWS, polynomials};
use super::judging::tolerance;
use crate::fitting::data::Transforms;
use crate::fitting::options::{Method, Series};
use crate::fitting::recipe::FoldedRows;
use crate::fitting::rows::Rows;

/// What loggers and spreadsheets call such a column, without case or punctuation.
const NAMES: [&str; 14] = [
    "", "index", "idx", "id", "row", "line", "no", "nr", "num", "number", "sample", "record",
    "entry", "unnamed",
];
/// A count may skip this share of its steps, where rows were deleted.
const MOST_SKIPPED: f64 = 0.2;
/// The degree up to which polynomials are asked whether a column helps.
const DEGREE: usize = 3;

/// An input that counts up by one, and either has such a name or, where the model is to be chosen anyway,
/// does not help to predict any target. A lone input is never one.
pub fn row_number<'a>(rows: &Rows<'a>, targets: &[Series<'a>], method: &Method) -> Option<usize> {
    let is_row_number = |&input: &usize| {
        let letters: String =
            rows.inputs[input].name.chars().filter(|c| c.is_alphabetic()).collect();
        let has_such_a_name = NAMES.contains(&letters.to_lowercase().as_str())
            && !is_numbered(rows.inputs[input].name);
        let is_chosen = matches!(method, Method::Choose | Method::Monotone);
        let helps_one =
            || targets.iter().any(|&target| helps(&Rows { target, ..rows.clone() }, input));
        counts_up(rows, input) && (has_such_a_name || is_chosen && !helps_one())
    };
    (0..rows.inputs.len()).filter(|_| rows.inputs.len() > 1).find(is_row_number)
}

/// A table without a header names its columns 1, 2 and so on, which says nothing of them.
fn is_numbered(name: &str) -> bool {
    name.parse::<usize>().is_ok()
}

fn counts_up(rows: &Rows, input: usize) -> bool {
    let values = || rows.values(&rows.inputs[input]);
    let steps = || values().zip(values().skip(1)).map(|(before, value)| value - before);
    let skips = steps().filter(|&step| step != 1.0).count();
    values().all(|value| value.fract() == 0.0)
        && steps().all(|step| step >= 1.0)
        && skips as f64 <= MOST_SKIPPED * rows.len() as f64
}

fn helps(rows: &Rows, input: usize) -> bool {
    let sample = rows.sample(SCREENING_ROWS);
    let least_error = |rows: Rows| {
        let (given, mut folded) = (Transforms::given(&rows), FoldedRows::new(rows));
        // Both must leave out the same rows.
        folded.folds = FoldedRows::new(sample.clone()).folds;
        polynomials(&folded, &[given], DEGREE, || {}).iter().map(|one| one.error).reduce(f64::min)
    };
    match (least_error(sample.clone()), least_error(sample.without_input(input))) {
        (Some(with), Some(without)) => with * tolerance(sample.len()) < without,
        _ => true,
    }
}
