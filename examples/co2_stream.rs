//! Streams 44 years of weekly CO2 readings, gaps included, through fixed memory in `f32`. Each model
//! predicts a reading before it learns it.

#[path = "../data/mod.rs"]
mod data;

use picogp::kernel::{Matern32, Periodic, SquaredExponential};
use picogp::{Accuracy, prelude::*};

fn stream<M: Model<Scalar = f32, Input = u64>>(
    name: &str,
    mut model: M,
    readings: &[(u64, f32)],
) -> picogp::Result<f32> {
    let mut one_step = Accuracy::new();
    model.observe_all(&readings[..1])?;
    for &(week, ppm) in &readings[1..] {
        one_step.add(&model.predict(week), ppm)?;
        model.observe(week, ppm)?;
    }
    let (rmse, coverage) =
        one_step.rmse().zip(one_step.coverage()).ok_or(picogp::Error::NotEnoughData)?;
    println!("{name:<32}{rmse:>10.3}{:>13.1}%{:>8}", 100.0 * coverage, size_of::<M>());
    Ok(rmse)
}

fn main() -> picogp::Result<()> {
    let readings: Vec<_> =
        data::co2_weekly().into_iter().map(|(week, ppm)| (week, ppm as f32)).collect();
    let changes = readings.windows(2).map(|pair| (pair[1].1 - pair[0].1).powi(2));
    let naive = (changes.sum::<f32>() / (readings.len() - 1) as f32).sqrt();
    println!("{} readings{:>29}{:>14}{:>8}", readings.len(), "RMSE, ppm", "in 95% band", "bytes");
    println!("{:<32}{naive:>10.3}", "repeat the last value");

    // Lengthscales are in weeks, and are set by hand for this series.
    let (level, noise) = (340.0, Noise::std_dev(0.29));
    let drift = Matern32::new(65.0).with_variance(225.0);
    let temporal =
        stream("temporal, Matérn 3/2", TemporalGp::new(drift.with_mean(level), noise), &readings)?;

    let trend = SquaredExponential::new(1500.0).with_variance(400.0);
    let seasons = Periodic::new(1.3).with_period(52.18).with_variance(6.0);
    let weather = Matern32::new(10.0).with_variance(0.3);
    let process = (trend + seasons + weather).over_time().with_mean(level);
    let window =
        stream("window of 128, with seasons", Window::<_, 128>::new(process, noise), &readings)?;

    let trend = term::Trend::new(0.3, 52).with_variance(400.0).with_mean(level);
    let seasons = term::Cycle::<_, 2>::new(52.18).with_variance(3.0);
    let weather = term::Matern::new(weather);
    let model = DynamicGp::new(trend + seasons + weather, noise);
    assert!(size_of_val(&model) < 1024, "the dynamic model must fit 1 KB");
    let dynamic = stream("trend + seasons + weather", model, &readings)?;
    assert!(temporal < naive && window < naive, "every model must beat the last value");
    assert!(dynamic <= 0.40, "the dynamic model must come close to the window");
    Ok(())
}
