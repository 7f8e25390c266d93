//! Three points, one model, two ways to compute it.

#[path = "support/plot.rs"]
mod plot;

use picogp::prelude::*;
use plot::{ORANGE, Plot, steps};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let readings = [(1.1, 4.38), (2.1, 2.16), (3.3, 8.11)];
    let (map, prior, noise) =
        (features::Quadratic::new(), WeightPrior::variance(100.0), Noise::std_dev(0.5));

    // One unknown for each feature of [x², x, 1].
    let mut weight_view = LinearModel::new(map, prior, noise);
    weight_view.observe_all(readings)?;
    // One unknown for each reading, through k(x, z) = 100 (x²z² + xz + 1).
    let mut kernel_view = Gp::<_, 3>::new(kernel::FromFeatures::new(map, prior), noise);
    kernel_view.observe_all(readings)?;

    println!("weights of x², x and 1: {:.4?}", weight_view.weights()?.mean().as_slice());
    println!("   x{:>24}{:>24}", "weight view", "kernel view");
    for x in [0.0, 1.1, 2.7, 5.0] {
        let (a, b) = (weight_view.predict(x), kernel_view.predict(x));
        println!(
            "{x:>4}{:>13.6} ± {:.6}{:>13.6} ± {:.6}",
            a.mean,
            a.std_dev(),
            b.mean,
            b.std_dev()
        );
    }
    println!(
        "ln p(y){:>21.6}{:>24.6}",
        weight_view.log_marginal_likelihood(),
        kernel_view.log_marginal_likelihood()
    );

    let band: Vec<_> = steps(0.0, 4.0, 100).map(|x| (x, weight_view.predict(x))).collect();
    let edge = |side: f64| {
        steps(0.0, 4.0, 100)
            .map(|x| (x, kernel_view.predict(x)))
            .map(move |(x, p)| (x, p.mean + side * p.std_dev()))
    };
    Plot::new("One model, seen two ways", ["x", "y"])
        .band("95% band, weight view", &band, Prediction::std_dev)
        .thin_line("95% band, kernel view", ORANGE, edge(1.96))
        .thin_line("", ORANGE, edge(-1.96))
        .dots("readings", readings)
        .save("two_views")
}
