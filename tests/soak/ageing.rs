//! A gyro learns its bias over the whole range of temperature. Then the bias rises everywhere, while the
//! gyro stays near 35 °C. `docs/performance.md` quotes the figures.

use crate::common::Random;
use picogp::term::{RandomWalk, Weights};
use picogp::{Timed, prelude::*};

const SEEDS: u64 = 40;
const SWEEP: u64 = 2000;
const END: u64 = 20_000;
const RISE: f64 = 0.2;

fn gyro() -> impl Model<Scalar = f32, Input = Timed<f32>> {
    let curve =
        Weights::new(features::Splines::<_, 12>::new(-10.0..=60.0), WeightPrior::variance(1.0));
    DynamicGp::new(curve + RandomWalk::new(1e-3, 1), Noise::std_dev(0.03))
}

fn bias(celsius: f64) -> f64 {
    -0.2 + 0.01 * (celsius - 25.0) + 0.2 * (celsius / 18.0).sin()
}

/// Checks the RMSE and the coverage of the latent band over the whole range, at the end.
fn check<M: Model<Scalar = f32, Input = Timed<f32>>>(label: &str, new: fn() -> M, rise_time: u64) {
    let (mut rmse, mut coverage) = (0.0, 0.0);
    for seed in 0..SEEDS {
        let (mut model, mut random) = (new(), Random::new(seed));
        for time in 0..END {
            let celsius =
                if time < SWEEP { random.uniform(-10.0, 60.0) } else { 35.0 + random.normal() };
            let aged = RISE * (time.saturating_sub(SWEEP) as f64 / rise_time as f64).min(1.0);
            let reading = bias(celsius) + aged + 0.03 * random.normal();
            model.observe((time, celsius as f32), reading as f32).unwrap();
        }
        let mut accuracy = picogp::Accuracy::new();
        for celsius in -10..=60 {
            let mut latent = model.predict((END, celsius as f32));
            latent.noise_variance = 0.0;
            accuracy.add(&latent, (bias(celsius.into()) + RISE) as f32).unwrap();
        }
        rmse += accuracy.rmse().unwrap() / SEEDS as f32;
        coverage += accuracy.coverage().unwrap() / SEEDS as f32;
    }
    println!("{label}: RMSE {rmse:.4}, coverage {coverage:.3}");
    assert!(rmse <= 0.015 && coverage >= 0.85, "{label}");
}

#[test]
#[ignore = "slow without --release"]
fn a_curve_outlives_the_ageing_of_its_offset() {
    check("gyro that ages steadily", gyro, END - SWEEP);
    check("robust gyro that ages steadily", || Robust::new(gyro()), END - SWEEP);
    check("robust gyro that ages at once", || Robust::new(gyro()), 1);
}
