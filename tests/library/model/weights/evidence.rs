//! Estimating the noise.

use crate::common::*;
use picogp::Error;
use picogp::prelude::*;

#[test]
fn the_noise_estimate_follows_its_formula() {
    // One weight: precision 1/3 + 5/2, mean (5/2)/(17/6) = 15/17, and γ = 1 − (6/17)/3 = 15/17.
    let mut model = LinearModel::new(
        features::FromFn::new(|x: [f64; 1]| x),
        WeightPrior::variance(3.0),
        Noise::variance(2.0),
    );
    model.observe_all([(1.0, 3.0), (2.0, 1.0)]).unwrap();
    let weight = 15.0_f64 / 17.0;
    let squares = (3.0 - weight).powi(2) + (1.0 - 2.0 * weight).powi(2);
    assert_close(model.estimate_noise().unwrap().to_variance(), squares / (2.0 - weight), 1e-14);
}

in_both_precisions!(the_noise_estimate_converges_on_the_most_likely_noise);
fn the_noise_estimate_converges_on_the_most_likely_noise<T: Real>() {
    let mut random = Random::new(2);
    let readings: Vec<(T, T)> = (0..12)
        .map(|i| f64::from(i) / 6.0)
        .map(|x| (real(x), real(x * x + 0.7 * random.normal())))
        .collect();
    let fit = |noise: Noise<T>| {
        let prior =
            WeightPrior::variances(reals([0.3, 0.0, 2.0])).with_mean(reals([0.5, 0.2, 0.0]));
        let mut model = LinearModel::new(features::Quadratic::new(), prior, noise);
        model.observe_all(&readings).map(|()| model).unwrap()
    };
    let noise =
        (0..20).fold(Noise::std_dev(real(0.05)), |noise, _| fit(noise).estimate_noise().unwrap());
    for factor in [0.97, 1.03] {
        let other = Noise::variance(noise.to_variance() * real(factor));
        assert!(fit(other).log_marginal_likelihood() < fit(noise).log_marginal_likelihood());
    }
    assert_eq!(quadratic::<T>(1.0).estimate_noise(), Err(Error::NotEnoughData));
    assert_eq!(quadratic::<T>(0.0).estimate_noise(), Err(Error::InvalidNoise));
}

#[test]
fn the_noise_estimate_counts_each_residual_in_its_own_noise() {
    let level = features::FromFn::new(|_: [f64; 1]| [1.0]);
    for own in [1.0, 4.0] {
        let mut model = LinearModel::new(level, WeightPrior::variance(1e12), Noise::std_dev(0.1));
        let signs = [1.0, -1.0].into_iter().cycle().take(100);
        model.observe_all(signs.map(|y| (0.0, y, Noise::std_dev(own)))).unwrap();
        let expected = 0.1 * (100.0 / (own * own) / 99.0_f64).sqrt();
        assert_close(model.estimate_noise().unwrap().to_std_dev(), expected, 1e-12);
    }
}
