//! Likely periods along the first input. The likelihood has a narrow peak at each, which no climb
//! would find from afar.

use crate::error::Result;
use crate::fitting::data::Data;
use crate::spectrum::peaks;
use crate::statistics::{median, sorted, steps};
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

    // Periods under two usual steps are aliases of longer ones.
    let usual_step = median(steps(&sorted(data.column(0))).filter(|&step| step > 0.0));
    let found = peaks(&readings, [2.0 * usual_step, span(data)]);
    Ok(found.into_iter().map(|peak| peak.period).chain([span(data)]).collect())
}

/// The scaled range of the first input.
pub fn span(data: &Data) -> f64 {
    let (low, high) = data.inputs[0].scaled_range();
    high - low
}
