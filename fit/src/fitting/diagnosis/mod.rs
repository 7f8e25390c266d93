//! Judging a fit by its residuals.

mod gaps;
mod patterns;

use super::data::Residual;
use super::recipe::{Candidate, FoldedRows};
use super::rows::Rows;
use crate::error::Result;
use crate::model::{Description, is_too_narrow};
use crate::notice::Notice;
use crate::statistics::{mean, std_dev};
use picogp::Prediction;

/// With fewer rows, the noise is known to no better than a quarter.
const FEW_ROWS: usize = 10;
/// A model that leaves this share of the target's variance has learnt next to nothing.
const MOSTLY_UNEXPLAINED: f64 = 0.9;
/// Residuals below this share of the target's spread are rounding, and their patterns mean nothing.
const ROUNDING: f64 = 1e-6;

/// The rows on which a band's coverage is counted.
const MOST_COUNTED: usize = 20_000;

/// How well a model predicts rows that it has not learnt.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Validation {
    /// How many rows were scored.
    pub rows: usize,
    /// The root of the mean squared error, in the target's units.
    pub rmse: f64,
    /// The share of the scored rows that lie within the 95% band.
    pub coverage: f64,
}

impl Validation {
    /// Pairs the `rmse` that the `model` expects with its band's coverage of the `rows` that it has learnt.
    pub(super) fn expected(model: &Description, rows: &Rows, rmse: f64) -> Result<Self> {
        let (predictor, sample) = (model.predictor()?, rows.sample(MOST_COUNTED));
        let is_covered = |&index: &usize| {
            let prediction = predictor.predict(&rows.inputs_at(index));
            f64::from((prediction.low..=prediction.high).contains(&rows.target.values[index]))
        };
        Ok(Self { rows: sample.len(), rmse, coverage: mean(sample.indices.iter().map(is_covered)) })
    }

    pub(super) fn new(
        candidate: &Candidate,
        predictions: &[Option<Prediction<f64>>],
    ) -> Option<Self> {
        let (residuals, limit) =
            (candidate.data.residuals(predictions), candidate.model.std_devs_95());
        let is_covered =
            |it: Residual| f64::from(it.error().abs() <= limit * it.prediction.observed_std_dev());
        let (rows, coverage) = (residuals.clone().count(), mean(residuals.map(is_covered)));
        (rows > 0).then(|| Self { rows, rmse: candidate.rmse(predictions), coverage })
    }
}

/// Returns the leave-one-out residuals, or none at all if the model fits to within rounding.
fn residuals(candidate: &Candidate) -> Vec<Residual> {
    let all = Vec::from_iter(candidate.data.residuals(&candidate.fitted.left_out));
    if all.iter().any(|residual| residual.error().abs() > ROUNDING) { all } else { Vec::new() }
}

/// Returns notices of what is wrong with a model that the user named.
pub fn notices(folded: &FoldedRows, candidate: &Candidate, has_plain_errors: bool) -> Vec<Notice> {
    let (fitted, is_fleet) = (&candidate.fitted, candidate.data.units.is_some());
    let is_narrow = |predictions: &Vec<_>| {
        Validation::new(candidate, predictions)
            .is_some_and(|scored| is_too_narrow(scored.coverage, scored.rows))
    };
    let is_narrow = (has_plain_errors || is_fleet)
        && [&fitted.left_out, &fitted.held_out].into_iter().any(is_narrow);
    if is_fleet {
        // A new unit is uncertain by design.
        return Vec::from_iter(is_narrow.then_some(Notice::NarrowBandForNewUnits));
    }
    let findings = [
        gaps::useless_between_rows(folded, candidate),
        patterns::streaks(folded, &residuals(candidate)),
        is_narrow.then_some(Notice::NarrowBand),
    ];
    findings.into_iter().flatten().collect()
}

/// Returns the notice that any model of these `rows` with this `rmse` deserves: too few rows, or nothing learnt.
pub fn overall(rows: &Rows, rmse: f64) -> Option<Notice> {
    let spread = 2.0 * std_dev(&Vec::from_iter(rows.values(&rows.target).map(|y| y / 2.0)));
    if rows.len() < FEW_ROWS {
        return rows.noise.is_none().then_some(Notice::FewRows);
    }
    (spread > 0.0 && rmse > MOSTLY_UNEXPLAINED.sqrt() * spread).then_some(Notice::LearntNothing)
}
