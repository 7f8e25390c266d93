//! What the robust wrapper costs where it is not needed: on Gaussian noise of the size that was guessed.

use crate::common::Random;
use crate::{MILLION, Worst};
use picogp::Timed;
use picogp::nalgebra::Vector1;
use picogp::prelude::*;

const NOISE: f64 = 0.1;

/// Runs a model beside its wrapped twin. `next` gives an input and the truth there.
fn compare<M: Model<Scalar = f32> + Clone>(
    label: &str,
    fresh: M,
    mut next: impl FnMut(u64, &mut Random) -> (M::Input, f64),
) {
    let (mut random, mut squares, mut steps) = (Random::new(6), [0.0; 2], 0);
    let (mut plain, mut robust) = (fresh.clone(), Robust::new(fresh));
    for time in 0..MILLION as u64 {
        let (x, truth) = next(time, &mut random);
        squares[0] += (f64::from(plain.predict(x).mean) - truth).powi(2);
        squares[1] += (f64::from(robust.predict(x).mean) - truth).powi(2);
        let y = (truth + NOISE * random.normal()) as f32;
        plain.observe(x, y).unwrap();
        steps += usize::from(robust.observe(x, y).unwrap() == Verdict::Step);
    }
    let cost = (squares[1] / squares[0]).sqrt() - 1.0;
    println!("{label}: {:.2}% more error against the truth, {steps} steps", 100.0 * cost);
    assert!(cost < 0.03 && steps < MILLION / 10_000, "{label}");
}

#[test]
#[ignore = "slow without --release"]
fn the_wrapper_costs_little_on_gaussian_noise() {
    let noise = Noise::std_dev(NOISE as f32);
    let curve = |_, random: &mut Random| {
        let x = random.uniform(-1.0, 1.0);
        (Vector1::new(x as f32), 0.5 + x - x * x)
    };
    let mut linear =
        LinearModel::new(features::Quadratic::new(), WeightPrior::variance(1.0), noise);
    compare("robust linear", linear.clone(), curve);
    linear.set_forgetting(0.99).unwrap();
    compare("robust linear, forgetting", linear, curve);
    let smooth = kernel::SquaredExponential::new(1.0);
    compare("robust window", Window::<_, 16>::new(smooth, noise), curve);

    for drift in [1e-3, 0.1] {
        let mut level = 0.0;
        let weights = term::Weights::new(features::Quadratic::new(), WeightPrior::variance(1.0));
        let model = DynamicGp::new(weights + term::RandomWalk::new(drift as f32, 1), noise);
        compare(&format!("robust dynamic, drift {drift}"), model, |time, random| {
            let (inputs, truth) = curve(time, random);
            level += drift * random.normal();
            (Timed { time, inputs }, truth + level)
        });
    }
    let (mut level, fade) = (0.0, (-1.0_f64 / 500.0).exp());
    compare(
        "robust temporal",
        TemporalGp::new(kernel::Matern12::new(500.0), noise),
        |time, random| {
            level = fade * level + (1.0 - fade * fade).sqrt() * random.normal();
            (time, level)
        },
    );
}

/// A verdict that rounding tips makes the two differ for a while, so this tolerance is not one of rounding.
#[test]
#[ignore = "slow without --release"]
fn a_million_robust_updates_with_outliers_and_steps() {
    fn new<T: Real>() -> impl Model<Scalar = T, Input = u64> {
        let drift = kernel::Matern32::new(T::from_f64(500.0));
        Robust::new(TemporalGp::new(drift, Noise::std_dev(T::from_f64(0.5))))
    }
    let (mut single, mut double) = (new::<f32>(), new::<f64>());
    let (mut random, mut level, mut worst) = (Random::new(7), 0.0, Worst::default());
    for time in 0..MILLION as u64 {
        let fault = if random.uniform(0.0, 1.0) < 0.05 { 20.0 * random.normal() } else { 0.0 };
        if time % 5000 == 4999 {
            level = 3.0 * random.normal();
        }
        let y = (level + (time as f64 / 300.0).sin() + NOISE * random.normal() + fault) as f32;
        worst.add(single.predict(time), double.predict(time));
        single.observe(time, y).and(double.observe(time, y.into())).unwrap();
    }
    worst.assert_within("robust temporal", [2e-4, 1e-5]);
}
