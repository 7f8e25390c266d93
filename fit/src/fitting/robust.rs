//! Fitting without the outliers.
//!
//! An outlier bends the fit and can change which model is chosen, so finding them and fitting take turns.

use super::choice::{Alternative, decide};
use super::diagnosis::{Strictness, outliers};
use super::options::Options;
use super::recipe::{Bench, Candidate};
use super::rows::Rows;
use crate::error::Result;
use crate::progress::OnProgress;

const MOST_ROUNDS: usize = 5;
/// Beyond this share of the rows, they are not outliers but the data.
const MOST_LEFT_OUT: f64 = 0.25;
/// A round that would change less than this share of the rows is not worth another fit.
const SETTLED: f64 = 1e-3;

/// A fit, and the rows that it is of.
pub struct Outcome<'a> {
    pub bench: Bench<'a>,
    pub candidate: Candidate,
    pub alternatives: Vec<Alternative>,
    /// The indices of the rows that were left out, which without `options.robust` are none.
    pub left_out: Vec<usize>,
}

pub fn fit<'a>(rows: &Rows<'a>, options: &Options, on_progress: OnProgress) -> Result<Outcome<'a>> {
    let mut fit_without = |left_out: &[usize]| -> Result<_> {
        let mut is_kept = vec![true; rows.target.values.len()];
        left_out.iter().for_each(|&index| is_kept[index] = false);
        let mut bench =
            Bench::new(rows.with_indices(
                rows.indices.iter().copied().filter(|&index| is_kept[index]).collect(),
            ));
        if !super::choice::needs_folds(&bench, options) {
            bench.folds = None;
        }
        let (candidate, alternatives) = decide(&bench, options, on_progress)?;
        Ok(Outcome { bench, candidate, alternatives, left_out: left_out.into() })
    };
    let mut outcome = fit_without(&[])?;
    for round in 0..if options.robust { MOST_ROUNDS } else { 0 } {
        let mut next = still_far(rows, &outcome.candidate, &outcome.left_out)?;
        let returned = outcome.left_out.len() - next.len();
        let found = outliers(&outcome.candidate, Strictness::Likely);
        next.extend(found.iter().map(|&row| outcome.bench.rows.indices[row]));
        next.truncate((MOST_LEFT_OUT * rows.len() as f64) as usize);
        let is_settled =
            round > 0 && ((returned + found.len()) as f64) < SETTLED * rows.len() as f64;
        if next == outcome.left_out || is_settled {
            break;
        }
        // The other rows may not be enough on their own.
        let Ok(without) = fit_without(&next) else { break };
        outcome = without;
    }
    Ok(outcome)
}

/// Those of the rows left out that a model without them still does not expect. The others only looked far
/// beside a bent fit.
fn still_far(rows: &Rows, candidate: &Candidate, left_out: &[usize]) -> Result<Vec<usize>> {
    if rows.group.is_some() {
        // The model of a fleet expects anything of a new unit, and so cannot clear a row.
        return Ok(left_out.into());
    }
    let predictor = candidate.model.predictor()?;
    let is_near = |index: usize| {
        let estimate =
            predictor.predict(&Vec::from_iter(rows.inputs.iter().map(|input| input.values[index])));
        let own_noise = rows.noise.map_or(0.0, |_| rows.noise_at(index));
        (estimate.mean - rows.target.values[index]).abs()
            <= Strictness::Likely.ratio() * estimate.observed_std_dev.max(own_noise)
    };
    Ok(left_out.iter().copied().filter(|&index| !is_near(index)).collect())
}
