//! The temporal model, from short steps to long ones.

use crate::common::Random;
use crate::{MILLION, Worst};
use picogp::StateSpace;
use picogp::prelude::*;

/// A lengthscale of 10⁶ ticks, so that steps of 10 to 10⁷ ticks span the range that we promise.
pub const LENGTHSCALE: f32 = 1e6;

fn filter<A, B>(single: A, double: B, name: &str)
where
    A: StateSpace<Scalar = f32> + Copy,
    B: StateSpace<Scalar = f64> + Copy,
{
    let mut worst = Worst::default();
    for (r, ticks, steps) in [(1e-2, 1e4, MILLION), (1e-6, 1e4, MILLION)].into_iter().chain(
        [1e-2, 1e-4, 1e-6_f32]
            .into_iter()
            .flat_map(|r| [1e1, 1e3, 1e5, 1e7].map(|ticks| (r, ticks, MILLION / 5))),
    ) {
        let mut single = TemporalGp::new(single, Noise::variance(r));
        let mut double = TemporalGp::new(double, Noise::variance(r.into()));
        let (mut random, mut time) = (Random::new(5), 1_800_000_000_000_000);
        for step in 0..steps {
            time += (ticks * random.uniform(0.5, 1.5)) as u64;
            // Drawing from the model's own forecast makes the stream a true sample of the process.
            let forecast = double.predict(time);
            let y = (forecast.mean + forecast.observed_std_dev() * random.normal()) as f32;
            if step % 7 == 0 {
                worst.add(single.predict(time), forecast);
            }
            single.observe(time, y).unwrap();
            double.observe(time, y.into()).unwrap();
        }
    }
    worst.assert_within(name, [6e-4, 3e-4]);
}

#[test]
#[ignore = "slow without --release"]
fn a_million_temporal_updates() {
    use kernel::{Matern12, Matern32, Matern52};
    filter(Matern12::new(LENGTHSCALE), Matern12::new(LENGTHSCALE.into()), "temporal 1/2");
    filter(Matern32::new(LENGTHSCALE), Matern32::new(LENGTHSCALE.into()), "temporal 3/2");
    filter(Matern52::new(LENGTHSCALE), Matern52::new(LENGTHSCALE.into()), "temporal 5/2");
}
