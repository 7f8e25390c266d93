//! Judging a fit.

use super::data::Data;
use crate::notice::Notice;
use picogp::Accuracy;

/// With fewer rows, the noise is known to no better than a quarter.
const FEW_ROWS: f64 = 10.0;

/// How well a model predicts each row from the others, with its hyperparameters held.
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
    pub(super) fn new(data: &Data, accuracy: &Accuracy<f64>) -> Option<Self> {
        let (rows, rmse) = (accuracy.count() as usize, accuracy.rmse()? * data.target.scale);
        Some(Self { rows, rmse, coverage: accuracy.coverage()? })
    }
}

pub fn notice(data: &Data, accuracy: &Accuracy<f64>) -> Option<Notice> {
    let rows = accuracy.count() as f64;
    let chance = 3.0 * (0.95 * 0.05 / rows).sqrt();
    if rows < FEW_ROWS {
        Some(Notice::FewRows)
    } else if accuracy.rmse()?.powi(2) > 0.9 * data.variance(data.inputs.len()) {
        Some(Notice::LearntNothing)
    } else {
        (accuracy.coverage()? < 0.93 - chance).then_some(Notice::NarrowBand)
    }
}

/// A fit in which no row can be left out is a fit all the same.
pub fn or_unscored(accuracy: picogp::Result<Accuracy<f64>>) -> picogp::Result<Accuracy<f64>> {
    match accuracy {
        Err(picogp::Error::NotEnoughData) => Ok(Accuracy::new()),
        other => other,
    }
}
