//! Calibrates NIST's Pontius load cell with the features [x², x, 1], in both views.

#[path = "../data/mod.rs"]
mod data;

use picogp::prelude::*;

fn main() -> picogp::Result<()> {
    let pontius = data::pontius();
    let noise = Noise::std_dev(pontius.residual_std_dev);

    // Under a vague prior the posterior is the least-squares fit that NIST certifies.
    let mut model =
        LinearModel::new(features::Quadratic::new(), WeightPrior::variance(1e30), noise);
    model.observe_all(&pontius.readings)?;
    let weights = model.weights()?;
    println!("deflection = w₂·load² + w₁·load + w₀, from {} readings\n", pontius.readings.len());
    println!("{:>22}{:>20}{:>20}{:>20}", "picogp", "certified", "deviation", "certified");
    for (i, name) in ["w₂", "w₁", "w₀"].into_iter().enumerate() {
        let (mean, std_dev) = (weights.mean()[i], weights.std_devs()[i]);
        let (certified, certified_std_dev) = (pontius.coefficients[2 - i], pontius.std_devs[2 - i]);
        println!(
            "{name}{mean:>20.11e}{certified:>20.11e}{std_dev:>20.11e}{certified_std_dev:>20.11e}"
        );
    }

    // The kernel view adds the prior to the noise, so it needs one that f64 can tell the noise from.
    let map = features::Normalized::new(features::Quadratic::new(), [0.0..=3e6]);
    let prior = WeightPrior::variance(1.0);
    let mut weight_view = LinearModel::new(map, prior, noise);
    let mut kernel_view = Gp::<_, 40>::new(kernel::FromFeatures::new(map, prior), noise);
    weight_view.observe_all(&pontius.readings)?;
    kernel_view.observe_all(&pontius.readings)?;

    println!("\n{:>10}{:>32}{:>32}", "load", "weight view (3 × 3)", "kernel view (40 × 40)");
    let mut gap = 0.0_f64;
    for load in [2e5, 1e6, 2e6, 3e6] {
        let (a, b) = (weight_view.predict(load), kernel_view.predict(load));
        println!(
            "{load:>10}{:>20.9} ± {:.3e}{:>21.9} ± {:.3e}",
            a.mean,
            a.std_dev(),
            b.mean,
            b.std_dev()
        );
        gap = gap.max((a.mean - b.mean).abs().max((a.std_dev() - b.std_dev()).abs()) / a.std_dev());
    }
    println!("\nThe two views differ by at most {gap:.0e} of a standard deviation.");
    assert!(gap < 1e-4, "the two views must agree");
    Ok(())
}
