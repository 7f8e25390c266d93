//! A table in which much of the target is one and the same value, as that of a valve which opens late.
//!
//! Those rows have no noise, so beside them any ordinary error looks like a typo. The other rows are therefore
//! judged without them, and the noise is that of the other rows.

use super::rows::Rows;
use crate::statistics::sorted;

/// The target stands still in more than this share of the rows. Fewer may be stuck, and are judged like any others.
const LEAST_SHARE: f64 = 0.35;
/// A curve needs this many other rows to judge them by.
const LEAST_OTHERS: usize = 5;
/// A target with this many different values is not coarse, however many rows it has.
const MANY_VALUES: usize = 100;
/// Noise may take this share of the other rows across the level.
const MOST_ACROSS: f64 = 0.1;
/// The middle half of the rows spans at least this share of some input's range. Otherwise they are one set point.
const LEAST_WIDTH: f64 = 0.05;

/// The value at which the target stands still.
#[derive(Clone, Copy)]
pub struct Standstill {
    pub level: f64,
    /// 1 if the other targets lie above the level, and −1 if they lie below.
    pub side: f64,
    /// The share of the rows that are at the level.
    pub share: f64,
}

impl Standstill {
    /// Finds a lowest or highest target that has too many rows to be taken for stuck.
    pub fn find(rows: &Rows) -> Option<Self> {
        let targets = sorted(rows.values(&rows.target));
        let runs = Vec::from_iter(targets.chunk_by(|a, b| a == b));
        let longest = runs.iter().max_by_key(|run| run.len())?;
        let (level, others) = (longest[0], targets.len() - longest.len());
        let share = longest.len() as f64 / targets.len() as f64;
        let below = targets.partition_point(|&it| it < level);
        let is_wide = |input| {
            let still = rows.indices.iter().filter(|&&index| rows.target.values[index] == level);
            let (least, most) = rows.extent(input);
            let own = sorted(still.map(|&index| input.values[index]));
            own[3 * own.len() / 4] - own[own.len() / 4] > LEAST_WIDTH * (most - least)
        };
        // A coarse target repeats its other values too, and is as free of noise there.
        let is_found = share > LEAST_SHARE
            && runs.len() > LEAST_OTHERS.max(others / 2).min(MANY_VALUES)
            && (below.min(others - below) as f64) <= (MOST_ACROSS * others as f64).max(1.0)
            && rows.inputs.iter().any(is_wide);
        is_found.then_some(Self { level, side: if 2 * below < others { 1.0 } else { -1.0 }, share })
    }

    /// Returns the `rows` that are not at the level.
    pub fn others<'a>(&self, rows: &Rows<'a>) -> Rows<'a> {
        let is_other = |index: &usize| rows.target.values[*index] != self.level;
        rows.with_indices(rows.indices.iter().copied().filter(is_other).collect())
    }
}
