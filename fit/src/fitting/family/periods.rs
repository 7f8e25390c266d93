//! Likely periods along the first input. The likelihood has a narrow peak at each, which no climb
//! would find from afar.

use crate::error::Result;
use crate::fitting::data::Data;
use crate::spectrum::peaks;
use picogp::features::Monomials;
use picogp::{LinearModel, Model, Noise, Predict, WeightPrior};

const ROWS: usize = 20_000;

/// The scaled periods at the peaks of the periodogram, highest first. There is at least one.
pub fn candidates(data: &Data) -> Result<Vec<f64>> {
    let mut readings: Vec<_> =
        data.sample(ROWS).iter().map(|reading| (reading.x[0], reading.y)).collect();
    // A trend would bury the peaks.
    let mut trend = LinearModel::new(
        Monomials::<f64, 1, 2, 3>::new(),
        WeightPrior::variance(1e6),
        Noise::variance(1.0),
    );
    trend.observe_all(readings.iter().copied())?;
    readings.iter_mut().for_each(|(x, y)| *y -= trend.predict_mean(*x));

    let found = peaks(&readings, [2.0 * usual_step(data), span(data)]);
    Ok(found.into_iter().map(|peak| peak.period).chain([span(data)]).collect())
}

/// The scaled range of the first input.
pub fn span(data: &Data) -> f64 {
    let input = &data.inputs[0];
    (input.scaled(input.max) - input.scaled(input.min)).abs()
}

/// Returns the median step between the values of the first input. Periods under two such steps are
/// aliases of longer ones.
fn usual_step(data: &Data) -> f64 {
    let mut values: Vec<_> = data.column(0).collect();
    values.sort_by(f64::total_cmp);
    let mut steps: Vec<_> =
        values.windows(2).map(|pair| pair[1] - pair[0]).filter(|&step| step > 0.0).collect();
    steps.sort_by(f64::total_cmp);
    steps.get(steps.len() / 2).copied().unwrap_or(f64::INFINITY)
}
