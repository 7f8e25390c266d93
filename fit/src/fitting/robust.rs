//! Fitting without the outliers.
//!
//! An outlier bends the fit and can change which model is chosen, so finding them and fitting take turns.

use super::choice::{Alternative, decide};
use super::diagnosis::{Strictness, outliers};
use super::options::Options;
use super::recipe::{Candidate, FoldedRows};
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
    pub folded: FoldedRows<'a>,
    pub candidate: Candidate,
    pub alternatives: Vec<Alternative>,
    /// The indices of the rows that were left out, which without `options.robust` are none.
    pub outliers: Vec<usize>,
}

pub fn fit<'a>(rows: &Rows<'a>, options: &Options, on_progress: OnProgress) -> Result<Outcome<'a>> {
    let mut fit_without = |outliers: &[usize]| -> Result<_> {
        let mut is_kept = vec![true; rows.target.values.len()];
        outliers.iter().for_each(|&index| is_kept[index] = false);
        let mut folded =
            FoldedRows::new(rows.with_indices(
                rows.indices.iter().copied().filter(|&index| is_kept[index]).collect(),
            ));
        if !super::choice::needs_folds(&folded, options) {
            folded.folds = None;
        }
        let (candidate, alternatives) = decide(&folded, options, on_progress)?;
        Ok(Outcome { folded, candidate, alternatives, outliers: outliers.into() })
    };
    let mut outcome = fit_without(&[])?;
    for round in 0..if options.robust { MOST_ROUNDS } else { 0 } {
        let mut next = still_far(rows, &outcome.candidate, &outcome.outliers)?;
        let returned = outcome.outliers.len() - next.len();
        let found = outliers(&outcome.candidate, Strictness::Likely);
        next.extend(found.iter().map(|&row| outcome.folded.rows.indices[row]));
        next.truncate((MOST_LEFT_OUT * rows.len() as f64) as usize);
        let is_settled =
            round > 0 && ((returned + found.len()) as f64) < SETTLED * rows.len() as f64;
        if next == outcome.outliers || is_settled {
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
fn still_far(rows: &Rows, candidate: &Candidate, outliers: &[usize]) -> Result<Vec<usize>> {
    if rows.group.is_some() {
        // The model of a fleet expects anything of a new unit, and so cannot clear a row.
        return Ok(outliers.into());
    }
    let predictor = candidate.model.predictor()?;
    let is_near = |index: usize| {
        let estimate =
            predictor.predict(&Vec::from_iter(rows.inputs.iter().map(|input| input.values[index])));
        let own_noise = rows.noise.map_or(0.0, |_| rows.noise_at(index));
        (estimate.mean - rows.target.values[index]).abs()
            <= Strictness::Likely.ratio() * estimate.observed_std_dev.max(own_noise)
    };
    Ok(outliers.iter().copied().filter(|&index| !is_near(index)).collect())
}
