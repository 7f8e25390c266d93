//! Judging a fit by its residuals.

mod gaps;
mod outliers;
mod patterns;

pub use outliers::{Strictness, outliers};

use super::recipe::{Candidate, FoldedRows};
use crate::model::is_too_narrow;
use crate::notice::Notice;
use crate::statistics::{mean, root_mean_square};
use picogp::Prediction;

/// With fewer rows, the noise is known to no better than a quarter.
const FEW_ROWS: usize = 10;
/// A model that leaves this share of the target's variance has learnt next to nothing.
const MOSTLY_UNEXPLAINED: f64 = 0.9;
/// Residuals below this share of the target's spread are rounding, and their patterns mean nothing.
const ROUNDING: f64 = 1e-6;

/// How well a model predicts rows that it has not learnt, with its hyperparameters held.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Validation {
    /// How many rows were scored.
    pub rows: usize,
    /// The root of the mean squared error, in the target's units.
    pub rmse: f64,
    /// The share of them within the 95% band.
    pub coverage: f64,
}

impl Validation {
    pub(super) fn new(
        candidate: &Candidate,
        predictions: &[Option<Prediction<f64>>],
    ) -> Option<Self> {
        let (errors, limit) = (candidate.errors(predictions), candidate.model.std_devs_95());
        let scores = predictions.iter().zip(candidate.data.targets());
        let is_covered = |(prediction, y): (&Option<Prediction<f64>>, f64)| {
            prediction.map(|prediction| {
                f64::from((y - prediction.mean).abs() <= limit * prediction.observed_std_dev())
            })
        };
        let (rows, coverage) = (errors.clone().count(), mean(scores.filter_map(is_covered)));
        (rows > 0).then(|| Self {
            rows,
            rmse: root_mean_square(errors.map(|(_, error)| error)),
            coverage,
        })
    }
}

/// A row's error when it is left out.
#[derive(Clone, Copy)]
struct Residual {
    /// Its place among the fitted rows.
    row: usize,
    /// In the model's units.
    error: f64,
    /// In the deviations that the model expects.
    std_devs: f64,
}

/// None at all if the model fits to within rounding.
fn residuals(candidate: &Candidate) -> Vec<Residual> {
    let residual = |(row, (left_out, y)): (usize, (&Option<Prediction<f64>>, f64))| {
        let error = y - (*left_out)?.mean;
        Some(Residual { row, error, std_devs: error / (*left_out)?.observed_std_dev() })
    };
    let all: Vec<_> = candidate
        .fitted
        .left_out
        .iter()
        .zip(candidate.data.targets())
        .enumerate()
        .filter_map(residual)
        .collect();
    if all.iter().any(|residual| residual.error.abs() > ROUNDING) { all } else { Vec::new() }
}

/// All that is wrong with a fit.
pub fn notices(folded: &FoldedRows, candidate: &Candidate) -> Vec<Notice> {
    let outliers = outliers(candidate, Strictness::Certain);
    // A new unit of a fleet is uncertain by design.
    let is_fleet = candidate.data.units.is_some();
    let mut notices =
        Vec::from_iter(gaps::useless_between_rows(folded, candidate).filter(|_| !is_fleet));
    if outliers.is_empty() {
        // An outlier bends the fit, which leaves patterns of its own.
        let residuals = residuals(candidate);
        notices.extend(patterns::varying_noise(candidate, &residuals));
        notices.extend(patterns::streaks(folded, candidate, &residuals));
    } else {
        notices
            .push(Notice::Outliers(outliers.iter().map(|&row| folded.rows.indices[row]).collect()));
    }
    notices.extend(overall(candidate));
    notices
}

fn overall(candidate: &Candidate) -> Option<Notice> {
    let (data, fitted) = (&candidate.data, &candidate.fitted);
    let unexplained =
        root_mean_square(residuals(candidate).iter().map(|residual| residual.error)).powi(2);
    let is_narrow = |predictions: &Vec<_>| {
        Validation::new(candidate, predictions)
            .is_some_and(|scored| is_too_narrow(scored.coverage, scored.rows))
    };
    if data.len() < FEW_ROWS && data.known_noise.is_none() {
        Some(Notice::FewRows)
    } else if data.len() >= FEW_ROWS
        && unexplained > MOSTLY_UNEXPLAINED * data.variance(data.inputs.len())
    {
        Some(Notice::LearntNothing)
    } else {
        [&fitted.left_out, &fitted.held_out].into_iter().any(is_narrow).then_some(
            if data.units.is_some() { Notice::NarrowBandForNewUnits } else { Notice::NarrowBand },
        )
    }
}
