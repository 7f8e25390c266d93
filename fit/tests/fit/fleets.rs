//! The random-effects fit, against the analysis of variance and on units with few rows.

use crate::support::*;
use picogp_fit::{Fit, Method};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

/// Units with an offset of deviation 1 and a slope's of 0.5, each read at `inputs` with a noise of 0.1.
fn fleet(
    units: usize,
    mut inputs: impl FnMut(&mut Xoshiro256PlusPlus) -> Vec<f64>,
    degree: usize,
) -> ([Vec<f64>; 2], Fit) {
    let (mut generator, mut columns, mut group) =
        (Xoshiro256PlusPlus::seed_from_u64(1), [vec![], vec![]], vec![]);
    for unit in 0..units {
        let x = inputs(&mut generator);
        let mut normal = || generator.sample::<f64, _>(StandardNormal);
        let (offset, slope) = (normal(), 3.0 + 0.5 * normal());
        columns[1].extend(x.iter().map(|x| offset + slope * x + 0.1 * normal()));
        group.extend(x.iter().map(|_| 7 * unit));
        columns[0].extend(x);
    }
    let mut options = with_method(Method::Polynomial { degree });
    options.group = Some(&group);
    let fit = try_fit(&columns, &options).unwrap();
    (columns, fit)
}

/// Where all units have the same inputs, restricted maximum likelihood has a closed form.
#[test]
fn a_balanced_fleet_gives_the_analysis_of_variance() {
    const UNITS: f64 = 12.0;
    /// For 11 degrees of freedom, over 1.96.
    const STUDENT: f64 = 2.200_985 / 1.959_964;
    let ([_, y], fit) = fleet(UNITS as usize, |_| vec![-1.0, 0.0, 1.0], 1);
    let levels = Vec::from_iter(y.chunks(3).map(|y| (y[0] + y[1] + y[2]) / 3.0));
    let noise = y.chunks(3).map(|y| (y[0] - 2.0 * y[1] + y[2]).powi(2) / 6.0).sum::<f64>() / UNITS;
    let mean = levels.iter().sum::<f64>() / UNITS;
    let between = levels.iter().map(|level| (level - mean).powi(2)).sum::<f64>() / (UNITS - 1.0);
    let unseen = (between - noise / 3.0) * STUDENT * STUDENT + between / UNITS;

    let output = &fit.model.outputs()[0];
    let estimate = output.predictor().unwrap().predict(&[0.0]);
    assert!((estimate.mean - mean).abs() < 1e-9, "{estimate:?} {mean}");
    assert!((estimate.std_dev / unseen.sqrt() - 1.0).abs() < 2e-3, "{estimate:?} {unseen}");
    // The climb stops short of the top by this much.
    assert!((output.noise_std_dev() / noise.sqrt() - 1.0).abs() < 0.03, "{noise}");
}

#[test]
fn units_may_have_fewer_rows_than_there_are_weights() {
    let (_, fit) =
        fleet(150, |generator| (0..3).map(|_| generator.random_range(-1.0..1.0)).collect(), 3);
    let (fleet, noise) =
        (fit.reports[0].fleet.as_ref().unwrap(), fit.model.outputs()[0].noise_std_dev());
    assert!((noise - 0.1).abs() < 0.025 && (fleet.spread - 1.04).abs() < 0.15, "{noise} {fleet:?}");
    let [.., last] = fleet.after_points[..] else { panic!() };
    assert!(fleet.after_points.len() == 3 && last.rmse < 0.16 && last.coverage > 0.9, "{fleet:?}");
}
