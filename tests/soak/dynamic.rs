//! The dynamic model, from short steps to long ones.

use crate::common::Random;
use crate::{MILLION, Worst};
use picogp::Timed;
use picogp::prelude::*;
use picogp::term::{Cycle, Matern, RandomWalk, Term, Trend, Weights};

/// Steps of 1 to 10⁶ ticks span the range that we promise.
const LENGTHSCALE: f64 = 1e6;

fn real<T: Real>(value: f64) -> T {
    T::from_f64(f64::from(value as f32))
}

fn curve<T: Real>(variance: f64) -> Weights<features::Quadratic<T>, 3> {
    Weights::new(features::Quadratic::new(), WeightPrior::variance(real(variance)))
}

/// Nine states that each fade on their own, or stay.
fn fading<T: Real>(prior: f64) -> impl Term<Scalar = T, Input = Timed<T>> {
    let length = real(LENGTHSCALE);
    let level = Matern::new(kernel::Matern12::new(length).with_variance(real(0.05)));
    let cycle =
        Cycle::<T, 1>::new(real(86_400.0)).with_variance(real(0.02)).with_lengthscale(length);
    curve(prior) + curve(0.05).with_lengthscales([length; 3]) + level + cycle
}

/// Eleven states, of which most drive each other.
fn chained<T: Real>(prior: f64) -> impl Term<Scalar = T, Input = Timed<T>> {
    let (length, variance) = (real(LENGTHSCALE), real(0.05));
    let smooth = Matern::new(kernel::Matern52::new(length).with_variance(variance))
        + Matern::new(kernel::Matern32::new(length).with_variance(variance));
    curve(prior) + smooth + Trend::new(real(0.1), 1 << 40) + RandomWalk::new(real(0.1), 1 << 40)
}

/// The noise's deviation, the prior variance of the curve, and the usual step in ticks.
const CASES: [(f64, f64, f64); 5] =
    [(0.1, 1e2, 1.0), (0.001, 1e6, 1.0), (0.1, 1e6, 1e3), (0.001, 1e2, 1e3), (0.001, 1e6, 1e6)];

fn follow<A, B>(single: fn(f64) -> A, double: fn(f64) -> B, stands_still: bool, worst: &mut Worst)
where
    A: Term<Scalar = f32, Input = Timed<f32>>,
    B: Term<Scalar = f64, Input = Timed<f64>>,
{
    for &(noise, prior, ticks) in &CASES {
        let mut truth = DynamicGp::new(double(1.0), Noise::std_dev(real(noise)));
        let mut single = DynamicGp::new(single(prior), Noise::std_dev(real(noise)));
        let mut double = DynamicGp::new(double(prior), Noise::std_dev(real(noise)));
        let (mut random, mut time) = (Random::new(5), 1 << 50);
        for step in 0..MILLION {
            time += (ticks * random.uniform(0.5, 2.0)) as u64;
            let is_still = stands_still && step > 100;
            let x: f64 = real(if is_still { 0.7 } else { random.uniform(-1.0, 1.0) });
            // Drawing from a model's own forecast makes the stream a true sample of its prior.
            let forecast = truth.predict((time, x));
            let y: f64 = real(forecast.mean + forecast.observed_std_dev() * random.normal());
            if step % 101 == 100 {
                for x in [x, real(random.uniform(-1.0, 1.0))] {
                    worst.add(single.predict((time, x as f32)), double.predict((time, x)));
                }
            }
            single.observe((time, x as f32), y as f32).unwrap();
            double.observe((time, x), y).and(truth.observe((time, x), y)).unwrap();
        }
    }
}

fn check(label: &str, stands_still: bool, tolerance: [f64; 2]) {
    let mut worst = Worst::default();
    follow(fading, fading, stands_still, &mut worst);
    follow(chained, chained, stands_still, &mut worst);
    worst.assert_within(label, tolerance);
}

/// The readings reach 4,000 noise deviations, where this tolerance is half a step of `f32`.
#[test]
#[ignore = "slow without --release"]
fn a_million_dynamic_updates() {
    check("dynamic", false, [2e-4, 1e-5]);
}

#[test]
#[ignore = "slow without --release"]
fn a_million_dynamic_updates_while_the_input_stands_still() {
    check("dynamic, still", true, [6e-3, 3e-2]);
}
