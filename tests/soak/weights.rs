//! The weight view, with and without forgetting.

use crate::common::{Random, real};
use crate::{MILLION, Worst, grid, teach};
use picogp::prelude::*;

fn quadratic<T: Real>() -> LinearModel<features::Quadratic<T>, 3> {
    LinearModel::new(
        features::Quadratic::new(),
        WeightPrior::variance(real(100.0)),
        Noise::variance(real(1e-4_f32.into())),
    )
}

fn parabola(random: &mut Random, x: f64) -> (f32, f32) {
    (x as f32, (0.5 * x * x - 0.7 * x + 0.3 + random.uniform(-0.0173, 0.0173)) as f32)
}

#[test]
#[ignore = "slow without --release"]
fn a_hundred_million_weight_updates() {
    let (mut single, mut double) = (quadratic(), quadratic());
    let (mut random, mut worst) = (Random::new(2), Worst::default());
    for step in 1..=100 * MILLION {
        let x = random.uniform(-1.0, 1.0);
        let (x, y) = parabola(&mut random, x);
        teach(&mut single, &mut double, x, y);
        if step % 100_000 == 0 {
            worst.probe(&single, &double, grid(1.0));
        }
    }
    worst.assert_within("weight view", [7e-5, 3e-6]);
    // By now the noise hides the latent variance in the observed one, so check it alone.
    let latent = f64::from(single.predict(0.5).variance) / double.predict(0.5).variance;
    let likelihood = f64::from(single.log_marginal_likelihood()) / double.log_marginal_likelihood();
    assert!(
        (latent - 1.0).abs() < 3e-6 && (likelihood - 1.0).abs() < 1e-5,
        "{latent} {likelihood}"
    );
}

#[test]
#[ignore = "slow without --release"]
fn a_million_constant_inputs_under_forgetting() {
    let (mut single, mut double) = (quadratic(), quadratic());
    single.set_forgetting(0.99).unwrap();
    double.set_forgetting(0.99_f32.into()).unwrap();
    let (mut random, mut worst) = (Random::new(3), Worst::default());
    for step in 0..MILLION + 4000 {
        let is_stuck = (2000..MILLION + 2000).contains(&step);
        let x = if is_stuck { 0.7 } else { random.uniform(-1.0, 1.0) };
        let (x, y) = parabola(&mut random, x);
        teach(&mut single, &mut double, x, y);
        if step % 101 == 100 {
            worst.probe(&single, &double, grid(1.0));
            assert!(
                grid(1.0).all(|x| single.predict(x).variance <= quadratic().predict(x).variance)
            );
        }
    }
    worst.assert_within("forgetting", [3e-4, 1e-5]);
    assert!((single.predict(-1.0).mean - 1.5).abs() < 0.01);
}
