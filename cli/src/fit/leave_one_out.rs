//! What a regression on features would have predicted for a row, had it not learnt that row.

use picogp::{Accuracy, Prediction};

/// How many rows are scored. More would not move the figures.
pub const ROWS: usize = 20_000;

/// Scores `y` against a `prediction` that was made with it. `unexplained` is the part of the latent
/// variance that no reading changes.
///
/// With leverage h, leaving the row out divides its residual and its noise variance by 1 − h.
pub fn add(
    accuracy: &mut Accuracy<f64>,
    mut prediction: Prediction<f64>,
    unexplained: f64,
    y: f64,
) -> picogp::Result<()> {
    let learnt = (prediction.variance - unexplained).max(0.0);
    let rest = 1.0 - learnt / prediction.noise_variance;
    if rest < 1e-9 {
        // The other rows say nothing about this one.
        return Ok(());
    }
    prediction.mean = y - (y - prediction.mean) / rest;
    prediction.variance = unexplained + learnt / rest;
    accuracy.add(&prediction, y)
}
