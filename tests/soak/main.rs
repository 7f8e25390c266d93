//! Months of uptime in `f32`, against `f64`:
//! `cargo test --release --test soak -- --include-ignored`.
//!
//! Tolerances are [mean, variance]: the mean's error in observed deviations, and the observed
//! variance's relative error. r is the noise variance over the signal variance.

#[path = "../common/mod.rs"]
mod common;

mod ageing;
mod dynamic;
mod little_noise;
mod no_harm;
mod robust;
mod sparse;
mod temporal;
mod weights;
mod window;

use common::{Line, Random, errors};
use picogp::prelude::*;

const MILLION: usize = 1_000_000;

/// The worst errors so far.
#[derive(Default)]
struct Worst([f64; 2]);

impl Worst {
    fn add(&mut self, single: Prediction<f32>, double: Prediction<f64>) {
        let errors = errors(single, double);
        self.0 = [0, 1].map(|i| self.0[i].max(errors[i]));
    }

    fn probe(
        &mut self,
        single: &impl Line<f32>,
        double: &impl Line<f64>,
        queries: impl Iterator<Item = f32>,
    ) {
        queries.for_each(|x| self.add(single.predict(x), double.predict(f64::from(x))));
    }

    #[track_caller]
    fn assert_within(&self, label: &str, tolerance: [f64; 2]) {
        println!("{label}: {:.1e} / {:.1e}", self.0[0], self.0[1]);
        assert!(self.0[0] <= tolerance[0] && self.0[1] <= tolerance[1], "{label}: {:?}", self.0);
    }
}

fn teach(single: &mut impl Line<f32>, double: &mut impl Line<f64>, x: f32, y: f32) {
    single.observe(x, y).unwrap();
    double.observe(f64::from(x), f64::from(y)).unwrap();
}

fn grid(half_width: f32) -> impl Iterator<Item = f32> {
    (-6..=6).map(move |i| half_width * i as f32 / 6.0)
}

#[derive(Clone, Copy, Debug)]
enum Inputs {
    Uniform,
    Clustered,
    Repeated,
}

impl Inputs {
    const ALL: [Self; 3] = [Self::Uniform, Self::Clustered, Self::Repeated];

    /// A reading of sin x.
    fn reading(self, random: &mut Random, noise_variance: f64) -> (f32, f32) {
        let x = random.uniform(-3.0, 3.0);
        let x = match self {
            Self::Uniform => x,
            Self::Clustered => (x / 2.0).round() * 2.0 + 0.01 * random.normal(),
            Self::Repeated => x.round(),
        } as f32;
        (x, (f64::from(x).sin() + noise_variance.sqrt() * random.normal()) as f32)
    }
}
