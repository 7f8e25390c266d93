//! Learns sin x from twelve noisy readings, and draws functions from the posterior.

#[path = "support/plot.rs"]
mod plot;

use picogp::prelude::*;
use plot::{GREY, ORANGE, Plot};
use rand_distr::{Distribution, Normal};
use rand_xoshiro::{Xoshiro256PlusPlus, rand_core::SeedableRng};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut rng, noise) =
        (Xoshiro256PlusPlus::seed_from_u64(4), Normal::new(0.0, 0.1).expect("valid"));
    let inputs = [-4.2, -3.7, -3.0, -2.6, -2.0, -1.4, 1.1, 1.6, 2.3, 2.7, 3.2, 3.6_f64];
    let readings = inputs.map(|x| (x, x.sin() + noise.sample(&mut rng)));

    let mut gp = Gp::<_, 12>::new(
        kernel::SquaredExponential::new(1.0).with_variance(1.0),
        Noise::std_dev(0.1),
    );
    gp.observe_all(readings)?;

    let xs: [f64; 101] = std::array::from_fn(|i| i as f64 / 10.0 - 5.0);
    let posterior = gp.predict_joint(&xs)?;
    let mut plot = Plot::new("sin x, from twelve readings with noise 0.1", ["x", "y"]);
    for label in ["draws", "", ""] {
        plot = plot.thin_line(
            label,
            GREY,
            xs.into_iter().zip(posterior.sample(&mut rng).iter().copied()),
        );
    }
    plot.line("truth", ORANGE, xs.map(|x| (x, x.sin())))
        .band("95% band", &xs.map(|x| (x, gp.predict(x))), Prediction::std_dev)
        .dots("readings", readings)
        .save("sine")
}
