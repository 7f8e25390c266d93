//! Cross-validation that leaves out whole set points.

use super::data::{Data, ScaledRow};
use super::set_points::SetPoints;
use crate::error::Result;
use crate::sample;
use picogp::Prediction;

/// Up to this many set points are left out one at a time.
const MOST_SINGLE: usize = 20;
/// More set points are left out in this many turns. Each takes points that lie far apart, which tells as
/// much at a bounded cost.
const TURNS: usize = 10;

pub struct Folds {
    /// The turn in which each row is scored. The last is for the rows that are never left out.
    turn_of_row: Vec<usize>,
    last_turn: usize,
}

impl Folds {
    /// Leaves out whole stretches of a log, whose neighbouring rows are nearly the same reading.
    pub fn of_stretches(rows: usize, stretches: usize) -> Self {
        Self {
            turn_of_row: (0..rows).map(|row| row * stretches / rows).collect(),
            last_turn: stretches,
        }
    }

    /// Leaves out whole set points. Returns `None` if no set point lies between others.
    pub fn new(set_points: &SetPoints) -> Option<Self> {
        let count = set_points.count;
        let last_turn = if count <= MOST_SINGLE { count } else { TURNS };
        let turns: Vec<_> =
            match set_points.levels.len() {
                // Leaving out an end would measure extrapolation.
                1 => (0..count)
                    .map(|point| {
                        if point == 0 || point + 1 == count { last_turn } else { point % last_turn }
                    })
                    .collect(),
                // Without shuffling, a turn could take a whole side of a grid.
                _ => sample::fair_sample(count, count).map(|point| point % last_turn).collect(),
            };
        let turn_of_row = set_points.of_row.iter().map(|&point| turns[point]).collect();
        (count > set_points.levels.len() + 1).then_some(Self { turn_of_row, last_turn })
    }
}

/// Predicts each row with a model that has not learnt its set point. The rows at the ends are predicted by a model that
/// has learnt everything. Without folds, the result is empty.
///
/// `predict` learns the readings in its first argument and predicts those in its second.
pub fn cross_predict(
    folds: Option<&Folds>,
    data: &Data,
    mut predict: impl FnMut(&[ScaledRow], &[ScaledRow]) -> Result<Vec<Prediction<f64>>>,
) -> Vec<Option<Prediction<f64>>> {
    let Some(Folds { turn_of_row, last_turn }) = folds else { return Vec::new() };
    let mut predictions = vec![None; data.len()];
    for turn in 0..=*last_turn {
        let scored: Vec<_> = (0..data.len()).filter(|&row| turn_of_row[row] == turn).collect();
        if scored.is_empty() {
            continue;
        }
        let is_learnt = |&row: &usize| turn == *last_turn || turn_of_row[row] != turn;
        let learnt: Vec<_> =
            (0..data.len()).filter(is_learnt).map(|row| data.reading(row)).collect();
        let queries: Vec<_> = scored.iter().map(|&row| data.reading(row)).collect();
        // A model that fails in one turn has no score at all.
        let Ok(answers) = predict(&learnt, &queries) else { return Vec::new() };
        for ((row, query), mut answer) in scored.into_iter().zip(queries).zip(answers) {
            answer.noise_variance *= query.noise_share;
            predictions[row] = Some(answer);
        }
    }
    predictions
}
