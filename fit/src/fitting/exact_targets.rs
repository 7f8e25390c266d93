//! Set points that show in the target: a reference that is exact, such as a buffer or a mass, beside noisy inputs.

use super::rows::Rows;
use crate::model::Column;
use crate::statistics::{correlation, extent, mean, order_of, root_mean_square, sort_by_number};

/// With several inputs, the most levels of the target that are taken for set points. No fitted curve
/// can be flat at more.
const MOST_LEVELS_OF_SEVERAL: usize = 8;
/// If a level's value is exact and not just rounded, its rows lie within this share of the way to the next level.
const MOST_SPREAD: f64 = 0.25;
/// Along the other inputs, a level is cut into parts of at least this many rows, and at most this many parts.
const LEAST_IN_A_PART: usize = 3;
const MOST_PARTS: usize = 12;

/// Groups the rows' positions by set point, if most rows share their target with another.
pub fn by_exact_target(rows: &Rows) -> Option<Vec<Vec<usize>>> {
    let targets = Vec::from_iter(rows.values(&rows.target));
    let order = order_of(&targets);
    let levels = Vec::from_iter(order.chunk_by(|&a, &b| targets[a] == targets[b]));
    if levels.len() < 2 || 3 * levels.len() > 2 * rows.len() {
        return None;
    }
    let scaled = |series| {
        let column = Column::spanning("", rows.extent(series));
        Vec::from_iter(rows.values(series).map(|value| column.scaled(value)))
    };
    let mut inputs = Vec::from_iter(rows.inputs.iter().map(scaled));
    // The sensor is the input that follows the target most closely.
    let closeness = |input: &Vec<f64>| correlation(input, &scaled(&rows.target)).abs();
    sort_by_number(&mut inputs, |it| -closeness(it));
    let (sensor, others) = (&inputs[0], &inputs[1..]);

    let middles =
        Vec::from_iter(levels.iter().map(|level| mean(level.iter().map(|&row| sensor[row]))));
    let is_tight = |index: usize| {
        let spread =
            root_mean_square(levels[index].iter().map(|&row| sensor[row] - middles[index]));
        let neighbours =
            [index.wrapping_sub(1), index + 1].into_iter().filter_map(|it| middles.get(it));
        neighbours
            .map(|middle| (middle - middles[index]).abs())
            .any(|gap| spread < MOST_SPREAD * gap)
    };
    let is_in_order = middles.is_sorted() || middles.iter().rev().is_sorted();
    let are_tight =
        4 * (0..levels.len()).filter(|&level| is_tight(level)).count() >= 3 * levels.len();
    if !is_in_order || !are_tight || !others.is_empty() && levels.len() > MOST_LEVELS_OF_SEVERAL {
        return None;
    }
    // A level that is not tight is a plateau, whose rows each tell something of the curve.
    let of_level = |(index, level): (usize, &&[usize])| match is_tight(index) {
        true => parts(level.to_vec(), others, (level.len() / LEAST_IN_A_PART).clamp(1, MOST_PARTS)),
        false => level.iter().map(|&row| vec![row]).collect(),
    };
    Some(levels.iter().enumerate().flat_map(of_level).collect())
}

/// Splits a level into about `most` parts, by halving again and again the part that is widest along
/// any of the `inputs`.
fn parts(level: Vec<usize>, inputs: &[Vec<f64>], most: usize) -> Vec<Vec<usize>> {
    /// A part that spans more than this share of an input's range is no set point, however few rows it has.
    const WIDEST: f64 = 0.25;
    let mut parts = vec![level];
    loop {
        let each = parts.iter().enumerate().flat_map(|(index, part)| {
            inputs
                .iter()
                .map(move |input| (index, input, extent(part.iter().map(|&row| input[row]))))
        });
        let widest = each.max_by(|a, b| (a.2.1 - a.2.0).total_cmp(&(b.2.1 - b.2.0)));
        let least = if parts.len() < most { f64::EPSILON } else { 2.0 * WIDEST };
        let Some((index, input, (low, high))) =
            widest.filter(|&(.., (low, high))| high - low > least)
        else {
            return parts;
        };
        let (below, above) =
            parts[index].iter().partition(|&&row| input[row] < low / 2.0 + high / 2.0);
        parts[index] = below;
        parts.push(above);
    }
}
