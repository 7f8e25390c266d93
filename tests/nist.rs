//! NIST's certified regressions, from raw inputs under a vague prior.

#[path = "../data/mod.rs"]
mod data;

use nalgebra::SVector;
use picogp::prelude::*;

/// The fewest correct digits among the coefficients and their deviations. `order[i]` is the certified
/// coefficient that weight i stands for.
fn digits<T: Real, M, const D: usize, const F: usize>(
    problem: &data::Certified<D>,
    map: M,
    prior_variance: T,
    order: [usize; F],
) -> f64
where
    M: FeatureMap<Scalar = T, Input = SVector<T, D>, Output = SVector<T, F>>,
{
    let noise = Noise::std_dev(T::from_f64(problem.residual_std_dev));
    let mut model = LinearModel::new(map, WeightPrior::variance(prior_variance), noise);
    for &(x, y) in &problem.readings {
        model.observe(x.map(T::from_f64), T::from_f64(y)).unwrap();
    }
    let weights = model.weights().unwrap();
    let correct = |actual: T, certified: f64| -(actual.to_f64() / certified - 1.0).abs().log10();
    let each = order.iter().enumerate().flat_map(|(i, &b)| {
        [
            correct(weights.mean()[i], problem.coefficients[b]),
            correct(weights.std_devs()[i], problem.std_devs[b]),
        ]
    });
    let fewest = each.min_by(f64::total_cmp).unwrap();
    println!("{fewest:.1} digits");
    fewest
}

#[test]
fn pontius_in_f64() {
    assert!(digits(&data::pontius(), features::Quadratic::new(), 1e30_f64, [2, 1, 0]) >= 11.0);
}

#[test]
fn pontius_in_f32() {
    for prior_variance in [1e2, 1e6, 1e10_f32] {
        assert!(
            digits(&data::pontius(), features::Quadratic::new(), prior_variance, [2, 1, 0]) >= 4.0
        );
    }
}

#[test]
fn longley() {
    let plane = features::Monomials::<_, 6, 1, 7>::new();
    assert!(digits(&data::longley(), plane, 1e30_f64, std::array::from_fn(|i| i)) >= 10.0);
}

#[test]
fn filip() {
    let degree_ten = features::Monomials::<_, 1, 10, 11>::new();
    assert!(digits(&data::filip(), degree_ten, 1e30_f64, std::array::from_fn(|i| i)) >= 6.0);
}

#[test]
fn the_noise_estimate_is_the_certified_residual_deviation() {
    let pontius = data::pontius();
    let mut model = LinearModel::new(
        features::Quadratic::new(),
        WeightPrior::variance(1e20),
        Noise::std_dev(1.0),
    );
    model.observe_all(&pontius.readings).unwrap();
    let estimate = model.estimate_noise().unwrap().to_std_dev();
    assert!((estimate / pontius.residual_std_dev - 1.0).abs() < 1e-10, "{estimate}");
}

/// The quadratic formula on the certified coefficients, and the delta method on the normal equations.
#[test]
fn pontius_backwards() {
    use nalgebra::{Matrix3, Vector3};
    let data = data::pontius();
    let ([c, b, a], noise) =
        ([0, 1, 2].map(|power| data.coefficients[power]), data.residual_std_dev);
    let mut model = LinearModel::new(
        features::Quadratic::new(),
        WeightPrior::variance(1e12),
        Noise::std_dev(noise),
    );
    model.observe_all(&data.readings).unwrap();
    let powers = |load: f64| Vector3::new(1.0, load / 1e6, (load / 1e6).powi(2));
    let information: Matrix3<f64> =
        data.readings.iter().map(|&([x], _)| powers(x) * powers(x).transpose()).sum();

    for deflection in [0.12, 0.5, 1.3, 2.16] {
        let load: f64 = 2.0 * (deflection - c) / (b + (b * b + 4.0 * a * (deflection - c)).sqrt());
        let leverage = powers(load).dot(&information.lu().solve(&powers(load)).unwrap());
        let std_dev = noise * (1.0 + leverage).sqrt() / (b + 2.0 * a * load);
        let inverse = model.invert(deflection, 150_000.0..=3e6, |load| load).unwrap();
        assert!((inverse.value / load - 1.0).abs() < 1e-11, "{inverse:?} {load}");
        assert!((inverse.std_dev / std_dev - 1.0).abs() < 1e-9, "{inverse:?} {std_dev}");
    }
}
