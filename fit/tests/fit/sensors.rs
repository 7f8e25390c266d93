//! Simulated sensors with a known truth, fitted with no options.
//!
//! `cargo test -p picogp-fit sensors -- --nocapture` prints each error.

use crate::support::try_fit;
use picogp_fit::Options;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

struct Sensor {
    name: &'static str,
    /// The input and the true target, at a share of the way through the calibration.
    truth: fn(f64) -> [f64; 2],
    noise: f64,
    set_points: usize,
    repeats: usize,
}

const fn sensor(
    name: &'static str,
    truth: fn(f64) -> [f64; 2],
    noise: f64,
    [set_points, repeats]: [usize; 2],
) -> Sensor {
    Sensor { name, truth, noise, set_points, repeats }
}

fn thermistor(share: f64) -> [f64; 2] {
    let celsius = -20.0 + 120.0 * share;
    [1e4 * (3950.0 * (1.0 / (celsius + 273.15) - 1.0 / 298.15)).exp(), celsius]
}

fn platinum(share: f64) -> [f64; 2] {
    let celsius = 400.0 * share;
    [100.0 * (1.0 + 3.9083e-3 * celsius - 5.775e-7 * celsius * celsius), celsius]
}

fn barometer(share: f64) -> [f64; 2] {
    let metres = 8000.0 * share;
    [1013.25 * (1.0 - metres / 44330.0).powf(5.255), metres]
}

const SENSORS: [Sensor; 14] = [
    sensor("thermistor, table", thermistor, 0.02, [25, 1]),
    sensor("thermistor, bath", thermistor, 0.1, [7, 6]),
    sensor("platinum", platinum, 0.05, [5, 4]),
    sensor("barometer", barometer, 2.0, [12, 1]),
    sensor("load cell", |s| [8e3 + 4e5 * s, 1e3 * s], 0.05, [2, 5]),
    sensor("pH", |s| [0.41 - 0.355 * s, 4.0 + 6.0 * s], 0.02, [3, 3]),
    sensor("orifice", |s| [500.0 * (0.1 + s).powi(2), 10.0 + 100.0 * s], 0.2, [9, 1]),
    sensor("distance", |s| [27.0 / (12.0 + 70.0 * s), 10.0 + 70.0 * s], 0.3, [8, 3]),
    sensor("gas", |s| [5.0 * (-1.8 * s).exp(), 200.0 * (3.9 * s).exp()], 20.0, [10, 2]),
    sensor("hall", |s| [2.5 + 2.0 * (3.0 * s - 1.5).tanh(), 200.0 * s], 0.5, [40, 1]),
    sensor("battery", |s| [3.0 + 1.2 * s, 100.0 / (1.0 + (7.0 - 12.0 * s).exp())], 0.5, [16, 2]),
    sensor("encoder", |s| [360.0 * s, 360.0 * s + (12.6 * s).sin()], 0.05, [60, 1]),
    sensor("crystal", |s| [125.0 * s - 40.0, -0.034 * (125.0 * s - 65.0).powi(2)], 0.5, [6, 1]),
    sensor(
        "converter",
        |s| [4095.0 * s, 3.1 * s - 3.0 * (s - 0.75).max(0.0).powi(2)],
        4e-3,
        [90, 1],
    ),
];

/// The RMS error midway between the set points, in noise deviations.
fn error_between_rows(sensor: &Sensor, seed: u64) -> f64 {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut normal = || generator.sample::<f64, _>(StandardNormal);
    let (mut columns, steps) = ([Vec::new(), Vec::new()], (sensor.set_points - 1) as f64);
    for row in 0..sensor.set_points * sensor.repeats {
        // No set point is reached exactly.
        let share = (row / sensor.repeats) as f64 / steps + 2e-4 * normal();
        let [x, y] = (sensor.truth)(share);
        columns[0].push(x);
        columns[1].push(y + sensor.noise * normal());
    }
    let fit = try_fit(&columns, &Options::default()).unwrap();
    let predictor = fit.model.outputs()[0].predictor().unwrap();
    let squared_error = |gap: usize| {
        let [x, y] = (sensor.truth)((gap as f64 + 0.5) / steps);
        (predictor.predict(&[x]).mean - y).powi(2)
    };
    ((0..sensor.set_points - 1).map(squared_error).sum::<f64>() / steps).sqrt() / sensor.noise
}

#[test]
#[allow(clippy::print_stdout, reason = "the manual quotes these figures")]
fn the_error_between_rows_is_about_the_noise_or_less() {
    let errors: Vec<_> =
        (0..).zip(&SENSORS).map(|(seed, sensor)| error_between_rows(sensor, seed)).collect();
    for (sensor, error) in SENSORS.iter().zip(&errors) {
        println!("{:20}{error:.2}", sensor.name);
    }
    let typical = (errors.iter().map(|error| error.ln()).sum::<f64>() / errors.len() as f64).exp();
    println!("{:20}{typical:.2}", "geometric mean");
    assert!(typical <= 1.0 && errors.iter().all(|&error| error <= 3.0));
}

#[test]
fn the_band_from_six_rows_holds_95_percent_of_readings() {
    const FITS: usize = 1500;
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut reading = |x: f64| 2.0 * x + generator.sample::<f64, _>(StandardNormal);
    let line = crate::support::with_method(picogp_fit::Method::Polynomial { degree: 1 });
    let is_covered = |_: &usize| {
        let x = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0];
        let model = try_fit(&[x.into(), x.map(&mut reading).into()], &line).unwrap().model;
        let estimate = model.outputs()[0].predictor().unwrap().predict(&[1.5]);
        (estimate.low..estimate.high).contains(&reading(1.5))
    };
    let coverage = (0..FITS).filter(is_covered).count() as f64 / FITS as f64;
    // Three standard errors. With 1.96 deviations it would be 88%.
    assert!((coverage - 0.95).abs() < 0.017, "{coverage}");
}
