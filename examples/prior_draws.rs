//! Functions drawn from two priors with mean 1: the white kernel, and a smooth one.

#[path = "support/plot.rs"]
mod plot;

use picogp::prelude::*;
use plot::{BLUE, GREY, Plot};
use rand_xoshiro::{Xoshiro256PlusPlus, rand_core::SeedableRng};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let xs: [f64; 101] = std::array::from_fn(|i| i as f64 / 10.0 - 5.0);
    let exact = Noise::std_dev(0.0);
    let white = Gp::<_, 1>::new(kernel::White::new().with_mean(1.0), exact).prior_joint(&xs)?;
    let smooth = Gp::<_, 1>::new(kernel::SquaredExponential::new(1.0).with_mean(1.0), exact)
        .prior_joint(&xs)?;

    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut plot = Plot::new("Draws from two priors with mean 1 and variance 1", ["x", "f(x)"]);
    for label in ["white kernel", ""] {
        plot =
            plot.thin_line(label, GREY, xs.into_iter().zip(white.sample(&mut rng).iter().copied()));
    }
    for label in ["squared exponential", "", ""] {
        plot = plot.line(label, BLUE, xs.into_iter().zip(smooth.sample(&mut rng).iter().copied()));
    }
    plot.save("prior_draws")
}
