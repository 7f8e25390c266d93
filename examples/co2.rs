//! Mauna Loa's monthly CO2 under the kernel of Rasmussen and Williams, *Gaussian Processes for Machine
//! Learning*, section 5.4.3: tunes it, and forecasts twenty years.

#[path = "../data/mod.rs"]
mod data;
#[path = "support/plot.rs"]
mod plot;

use picogp::kernel::{Periodic, RationalQuadratic, SquaredExponential};
use picogp::prelude::*;
use picogp::tune::{Tuner, Workspace};
use plot::{Plot, steps};

const MONTHS: usize = 521;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let readings = data::co2_monthly();
    let mean = readings.iter().map(|(_, ppm)| ppm).sum::<f64>() / readings.len() as f64;

    let smooth = |lengthscale: f64, std_dev: f64| {
        SquaredExponential::new(lengthscale).with_variance(std_dev * std_dev)
    };
    let trend = smooth(67.0, 66.0);
    let seasons = smooth(90.0, 2.4) * Periodic::new(1.3).with_period(1.0);
    let irregularities = RationalQuadratic::new(1.2).with_alpha(0.78).with_variance(0.66 * 0.66);
    let weather = smooth(0.134, 0.18);
    let process = (trend + seasons + irregularities + weather).with_mean(mean);

    // A megabyte each, so they go on the heap.
    let (mut buffers, mut workspace) =
        (Box::<Buffers<_, MONTHS>>::default(), Box::<Workspace<_, MONTHS>>::default());
    let mut gp = Gp::new_in(process, Noise::std_dev(0.19), &mut buffers);
    gp.observe_all(&readings)?;
    println!("the book's parameters: log marginal likelihood {:.3}", gp.log_marginal_likelihood());

    let start: Vec<_> = gp.parameters().collect();
    let report = Tuner::new(gp.parameters())?.fix("period")?.run(&mut gp, &mut workspace)?;
    println!("tuned: log marginal likelihood {:.3}", report.log_marginal_likelihood);
    println!("stopped after {} steps: {:?}", report.steps, report.stop);
    for (before, after) in start.iter().zip(gp.parameters()) {
        println!("{:>16}{:>12.4} →{:>12.4}", after.name, before.value, after.value);
    }
    assert!(report.log_marginal_likelihood >= -115.06, "scikit-learn reaches -115.050");

    let last = readings[MONTHS - 1].0;
    let forecast: Vec<_> =
        steps(last, last + 20.0, 400).map(|year| (year, gp.predict(year))).collect();
    Plot::new("CO2 at Mauna Loa, and a forecast of twenty years", ["year", "ppm"])
        .dots("monthly means", readings)
        .band("95% band", &forecast, Prediction::observed_std_dev)
        .save("co2")
}
