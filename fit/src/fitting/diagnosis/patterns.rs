//! Finds a shape in the residuals that a named model has missed.

use crate::fitting::data::Residual;
use crate::fitting::recipe::FoldedRows;
use crate::notice::Notice;
use crate::statistics::{mean, sort_by_number};

/// At this correlation, three successive rows tell no more than one.
const NOTABLE_CORRELATION: f64 = 0.5;
/// Chance moves a correlation by 1/√rows, and hardly ever by this many times that.
const STANDARD_ERRORS: f64 = 3.5;

pub fn streaks(
    FoldedRows { rows, set_points, .. }: &FoldedRows,
    residuals: &[Residual],
) -> Option<Notice> {
    let least = NOTABLE_CORRELATION.max(STANDARD_ERRORS / (residuals.len() as f64).sqrt());
    let mut spread = rows
        .inputs
        .iter()
        .zip(&set_points.levels)
        .filter(|(_, levels)| 2 * levels.len() > rows.len());
    // Repeats stay in the order of the file, so an input with many repeats would show only the errors that they share.
    spread.find_map(|(input, _)| {
        let (mut sorted, value) =
            (residuals.to_vec(), |it: &Residual| input.values[rows.indices[it.row]]);
        sort_by_number(&mut sorted, |it| value(it));
        let sizes = Vec::from_iter(sorted.iter().map(Residual::std_devs));
        let products = mean(sizes.windows(2).map(|pair| pair[0] * pair[1]));
        let correlation = products / mean(sizes.iter().map(|size| size * size));
        (correlation > least).then(|| Notice::Streaks { input: input.name.into(), correlation })
    })
}
