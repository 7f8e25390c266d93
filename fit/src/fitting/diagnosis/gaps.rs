//! Finds gaps between the rows in which a model is too uncertain to be of use.

use crate::fitting::recipe::{Candidate, FoldedRows};
use crate::notice::Notice;
use crate::statistics::sort_by_number;

/// How many of each input's widest gaps are probed, and how many rows lend their other inputs to each probe.
const PROBES: usize = 10;
/// An input with more levels than this was logged, and not set.
const MOST_LEVELS: usize = 30;
/// To be useless at a point, a model must be uncertain there by this share of the target's spread.
const OF_THE_SPREAD: f64 = 0.3;
/// To be useless at a point, a model must also be uncertain there by this many times the noise.
const TIMES_THE_NOISE: f64 = 3.0;

pub fn useless_between_rows(folded: &FoldedRows, candidate: &Candidate) -> Option<Notice> {
    let (data, predictor) = (&candidate.data, candidate.model.predictor().ok()?);
    let rows = data.sample(PROBES);
    let noise = candidate.model.noise_variance.sqrt();
    let mut limit =
        (OF_THE_SPREAD * data.variance(data.inputs.len()).sqrt()).max(TIMES_THE_NOISE * noise);
    let mut worst = None;
    for (index, (input, levels)) in data.inputs.iter().zip(&folded.set_points.levels).enumerate() {
        // Among scattered rows of several inputs, moving one of them leads away from all the rows.
        if data.inputs.len() > 1 && (levels.len() > MOST_LEVELS || 2 * levels.len() > data.len()) {
            continue;
        }
        let mut gaps: Vec<_> = levels
            .windows(2)
            .map(|pair| [input.scaled(pair[0][1]), input.scaled(pair[1][0])])
            .collect();
        sort_by_number(&mut gaps, |it| -(it[1] - it[0]).abs());
        for ([from, to], row) in
            gaps.iter().take(PROBES).flat_map(|gap| rows.iter().map(move |row| (gap, row)))
        {
            let mut x = data.unpadded(&row.x);
            x[index] = (from + to) / 2.0;
            let answer = (predictor.curve)(&x);
            if answer.variance.sqrt() > limit {
                limit = answer.variance.sqrt();
                let std_dev = limit * data.target.stretch(data.target.raw(answer.mean));
                worst = Some(Notice::UselessBetweenRows {
                    input: input.name.clone(),
                    at: input.raw(x[index]),
                    std_dev,
                });
            }
        }
    }
    worst
}
