//! Likely periods along the first input. The likelihood has a narrow peak at each, which no climb
//! would find from afar.

use crate::error::Result;
use crate::fitting::data::Data;
use picogp::features::Monomials;
use picogp::{LinearModel, Model, Noise, Predict, WeightPrior};
use std::f64::consts::TAU;

const ROWS: usize = 2000;
const MOST_CYCLES: f64 = 2000.0;
/// Frequencies tried within the width of one peak.
const OVERSAMPLING: f64 = 6.0;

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

    let span = span(data);
    let cycles = (0.5 * span / usual_step(data)).min(MOST_CYCLES);
    let steps = OVERSAMPLING as usize..=(cycles * OVERSAMPLING) as usize;
    let periods = steps.map(|step| span * OVERSAMPLING / step as f64);
    let spectrum: Vec<_> = periods.map(|period| (period, power(&readings, period))).collect();
    let is_peak = |near: &&[(f64, f64)]| near[1].1 > near[0].1 && near[1].1 >= near[2].1;
    let mut peaks: Vec<_> = spectrum.windows(3).filter(is_peak).map(|near| near[1]).collect();
    peaks.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(peaks.into_iter().map(|(period, _)| period).chain([span]).collect())
}

/// The scaled range of the first input.
pub fn span(data: &Data) -> f64 {
    let input = &data.inputs[0];
    (input.scaled(input.max) - input.scaled(input.min)).abs()
}

/// Periods under two of these steps are aliases of longer ones.
fn usual_step(data: &Data) -> f64 {
    let mut values: Vec<_> = data.column(0).collect();
    values.sort_by(f64::total_cmp);
    let mut steps: Vec<_> =
        values.windows(2).map(|pair| pair[1] - pair[0]).filter(|&step| step > 0.0).collect();
    steps.sort_by(f64::total_cmp);
    steps.get(steps.len() / 2).copied().unwrap_or(f64::INFINITY)
}

fn power(readings: &[(f64, f64)], period: f64) -> f64 {
    let (sines, cosines) = readings.iter().fold((0.0, 0.0), |(sines, cosines), (x, y)| {
        let (sine, cosine) = (TAU * x / period).sin_cos();
        (sines + y * sine, cosines + y * cosine)
    });
    sines * sines + cosines * cosines
}
