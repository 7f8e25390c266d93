//! Finding the set points at which rows were read.
//!
//! Repeats at one set point flatter any curve that passes through them, so they must be left out
//! together. Their inputs differ slightly, so they show as small gaps among much larger ones.

use super::rows::Rows;
use crate::statistics::{extent, order_of, sorted};

/// The smallest gap between set points is at least this many times the largest within one.
const LEAST_RATIO: f64 = 3.5;
/// The gaps between set points make up at least this share of the range. Otherwise the rows are a sweep
/// with holes in it.
const LEAST_COVER: f64 = 0.7;

pub struct SetPoints {
    /// For each input, the lowest and the highest raw value of each of its levels, in order. An input
    /// without repeats has a level for each value.
    pub levels: Vec<Vec<[f64; 2]>>,
    /// For each row, the number of its set point, which is a combination of levels. With one input, the numbers
    /// rise with that input.
    pub of_row: Vec<usize>,
    pub count: usize,
}

impl SetPoints {
    pub fn find(rows: &Rows) -> Self {
        let (mut levels, mut of_row) = (Vec::new(), vec![0; rows.len()]);
        for input in &rows.inputs {
            let values = Vec::from_iter(rows.values(input));
            let order = order_of(&values);
            let (own, mut level) = (levels_of(order.iter().map(|&row| values[row]).collect()), 0);
            // A row's key counts its set point so far in whole rounds of this input's levels, and then its level.
            let mut keys = vec![0.0; rows.len()];
            for row in order {
                level += usize::from(own[level][1] < values[row]);
                keys[row] = of_row[row] as f64 * own.len() as f64 + level as f64;
            }
            for (number, same) in order_of(&keys).chunk_by(|&a, &b| keys[a] == keys[b]).enumerate()
            {
                same.iter().for_each(|&row| of_row[row] = number);
            }
            levels.push(own);
        }
        Self { levels, count: of_row.iter().max().map_or(0, |last| last + 1), of_row }
    }

    /// Returns the positions of the rows of each set point.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        let mut groups = vec![Vec::new(); self.count];
        self.of_row.iter().enumerate().for_each(|(row, &point)| groups[point].push(row));
        groups
    }

    /// Whether the rows take most combinations of a few levels, as a planned measurement does and a log does not.
    pub fn are_a_grid(&self) -> bool {
        self.levels.iter().map(|levels| levels.len() as f64).product::<f64>()
            <= 2.0 * self.count as f64
    }

    /// Whether most rows share their set point with another.
    pub fn have_repeats(&self) -> bool {
        3 * self.count <= 2 * self.of_row.len()
    }
}

/// Returns the least and the greatest value of each level, from sorted `values`.
fn levels_of(mut values: Vec<f64>) -> Vec<[f64; 2]> {
    let rows = values.len();
    values.dedup();
    let plain: Vec<_> = values.windows(2).map(|pair| pair[1] / 2.0 - pair[0] / 2.0).collect();
    let logarithmic: Vec<_> = values.windows(2).map(|pair| libm::log(pair[1] / pair[0])).collect();
    // Decades look like clusters on a plain axis, and so do even steps from near zero on a logarithmic axis.
    let is_regular = is_regular(&plain)
        || is_regular(&logarithmic[usize::from(values[0] == 0.0).min(logarithmic.len())..]);
    let axes = [Some(plain), (values[0] > 0.0).then_some(logarithmic)].into_iter().flatten();
    let splits = axes.filter(|_| !is_regular).filter_map(|gaps| Some((split(&gaps, rows)?, gaps)));
    let best = splits.max_by(|a, b| a.0.ratio.total_cmp(&b.0.ratio));

    let mut levels = vec![[values[0]; 2]];
    for (gap, &value) in values[1..].iter().enumerate() {
        match (&best, levels.last_mut()) {
            (Some((split, gaps)), Some([_, highest])) if gaps[gap] < split.least_gap => {
                *highest = value
            }
            _ => levels.push([value; 2]),
        }
    }
    levels
}

fn is_regular(gaps: &[f64]) -> bool {
    let (least, most) = extent(gaps.iter().copied());
    gaps.len() > 1
        && gaps.iter().all(|gap| gap.is_finite())
        && least > 0.0
        && most < LEAST_RATIO * least
}

struct Split {
    /// The ratio of the smallest gap between set points to the largest gap within one.
    ratio: f64,
    least_gap: f64,
}

/// Splits the gaps into those between and those within set points, where the sorted gaps fall furthest. Taking just any
/// large fall would split the set points themselves.
fn split(gaps: &[f64], rows: usize) -> Option<Split> {
    let mut sorted = sorted(gaps.iter().copied());
    sorted.reverse();
    let (range, mut covered) = (sorted.iter().sum::<f64>(), 0.0);
    // Set points have at least two rows each, on average.
    let splits = sorted.windows(2).take((rows / 2).saturating_sub(1)).filter_map(|pair| {
        covered += pair[0];
        (covered >= LEAST_COVER * range)
            .then(|| Split { ratio: pair[0] / pair[1], least_gap: pair[0] })
    });
    let best = splits
        .max_by(|a, b| a.ratio.total_cmp(&b.ratio))
        .filter(|best| best.ratio >= LEAST_RATIO)?;
    // A sweep with one value far away is no pair of set points.
    let is_between = |gap: Option<&f64>| gap.is_none_or(|&gap| gap >= best.least_gap);
    let alone = (0..=gaps.len()).filter(|&value| {
        is_between(gaps.get(value)) && is_between(gaps.get(value.wrapping_sub(1)))
    });
    let count = gaps.iter().filter(|&&gap| gap >= best.least_gap).count() + 1;
    let has_exact_repeats = rows > gaps.len() + count;
    (2 * alone.count() < count || has_exact_repeats).then_some(best)
}
