//! Forgetting old readings.

use crate::common::*;
use nalgebra::SMatrix;
use picogp::prelude::*;
use picogp::{Error, Gaussian};

/// The exact rule, precision ← λ·precision + (1 − λ)·prior precision, in `f64`.
fn forget_exactly<const F: usize>(
    prior: &Gaussian<f64, F>,
    factor: f64,
    rows: &[(SVector<f64, F>, f64)],
) -> (SVector<f64, F>, SMatrix<f64, F, F>) {
    let prior_precision = prior.covariance().try_inverse().unwrap();
    let (mut precision, mut shift) = (SMatrix::<f64, F, F>::zeros(), SVector::<f64, F>::zeros());
    for (features, y) in rows {
        precision = precision * factor + features * features.transpose() * 4.0;
        shift = shift * factor + features * *y * 4.0;
    }
    let covariance = (precision + prior_precision).try_inverse().unwrap();
    (covariance * (shift + prior_precision * prior.mean()), covariance)
}

/// A correlated prior with a mean, under inputs that leave half of the directions unexplored.
fn check_forgetting<const F: usize>(factor: f64) {
    let mut random = Random::new(F as u64);
    let root = SMatrix::<f64, F, F>::from_fn(|_, _| random.normal() / (F as f64).sqrt());
    let prior = Gaussian::new(
        SVector::from_fn(|_, _| random.normal()),
        root * root.transpose() + SMatrix::identity() * 0.2,
    )
    .unwrap();
    let mut model = LinearModel::new(
        features::FromFn::new(|x: [f64; F]| x),
        WeightPrior::from_gaussian(&prior).unwrap(),
        Noise::std_dev(0.5),
    );
    (0..5).for_each(|_| model.set_forgetting(factor).unwrap());
    let mut rows = Vec::new();
    for step in 0..150 {
        let x = SVector::<f64, F>::from_fn(|i, _| if i % 2 == 0 { random.normal() } else { 0.0 });
        rows.push((x, x.sum() + 0.5 * random.normal()));
        model.observe(x, rows[step].1).unwrap();
        if step % 7 == 0 {
            let (mean, covariance) = forget_exactly(&prior, factor, &rows);
            for query in [
                x,
                SVector::from_fn(|i, _| (i % 2) as f64),
                SVector::from_fn(|_, _| random.normal()),
            ] {
                let (p, variance) = (model.predict(query), query.dot(&(covariance * query)));
                assert!(
                    (0.9 - 1e-9..=1.0 + 1e-9).contains(&(p.variance / variance)),
                    "{F} {factor}: {}",
                    p.variance / variance
                );
                assert!((p.mean - query.dot(&mean)).abs() <= 0.25 * variance.sqrt());
            }
        }
    }
}

#[test]
fn forgetting_stays_within_a_tenth_of_the_exact_rule() {
    for factor in [0.5, 0.95, 0.99] {
        check_forgetting::<3>(factor);
        check_forgetting::<32>(factor);
    }
}

#[test]
fn forgetting_weights_the_likelihood_and_the_noise_estimate() {
    // Below 0.9 the rule is exact, so it equals giving older readings more noise.
    let fresh = LinearModel::new(
        features::Quadratic::new(),
        WeightPrior::variances([1.0, 0.0, 3.0]),
        Noise::variance(0.25),
    );
    let (mut fading, mut weighted) = (fresh.clone(), fresh.clone());
    fading.set_forgetting(0.8).unwrap();
    let mut normalisers = 0.0;
    for age in (0..10).rev() {
        let (x, y, weight) = (f64::from(age).sin(), f64::from(age).cos(), 0.8_f64.powi(age));
        fading.observe_with_noise(x, y, Noise::variance(0.5)).unwrap();
        weighted.observe_with_noise(x, y, Noise::variance(0.5 / weight)).unwrap();
        normalisers += (std::f64::consts::PI / weight).ln() - weight * std::f64::consts::PI.ln();
    }
    assert_agree(fading.predict(0.3), weighted.predict(0.3), 1e-12);
    assert_close(
        fading.log_marginal_likelihood(),
        weighted.log_marginal_likelihood() + 0.5 * normalisers,
        1e-12,
    );

    let (mut model, mut random) = (fresh, Random::new(3));
    model.set_forgetting(0.998).unwrap();
    assert_close(model.log_marginal_likelihood(), 0.0, 1e-12);
    for step in 0..8000 {
        model
            .observe(random.normal(), random.normal() * if step < 4000 { 3.0 } else { 0.5 })
            .unwrap();
    }
    assert_close(model.estimate_noise().unwrap().to_std_dev(), 0.5, 0.04);
}

#[test]
fn forgetting_cannot_wind_up() {
    for stuck in [0.0, 2.0] {
        let mut model = LinearModel::new(
            features::FromFn::new(|[x]: [f32; 1]| [x, x * x]),
            WeightPrior::variance(4.0),
            Noise::std_dev(0.1),
        );
        model.set_forgetting(0.99).unwrap();
        let fresh = saved(&model);
        for _ in 0..20_000 {
            model.observe(stuck, stuck).unwrap();
            assert!(model.predict(-1.0).variance <= 8.0);
        }
        (0..1000).map(|i| (i as f32).sin()).for_each(|x| model.observe(x, 3.0 * x * x).unwrap());
        assert_close(model.predict(-1.0).mean, 3.0, 0.01);
        for factor in [0.49, 1.01, f32::NAN] {
            assert_refused(&mut model, Error::InvalidForgetting, |model| {
                model.set_forgetting(factor)
            });
        }
        model.clear();
        assert_eq!(saved(&model), fresh);
    }
    let mut vast = LinearModel::new(
        features::Quadratic::new(),
        WeightPrior::variance(1e36_f32),
        Noise::std_dev(0.1),
    );
    assert_refused(&mut vast, Error::Overflow, |model| model.set_forgetting(0.99));
    vast.set_forgetting(1.0).unwrap();
}

#[test]
fn a_head_start_for_forgetting_is_a_narrower_prior() {
    // The second of two statements is renewed one step later, so it starts at 1/λ of its precision.
    let new = |variances| {
        LinearModel::new(
            features::FromFn::new(|x: [f64; 2]| x),
            WeightPrior::variances(variances),
            Noise::variance(1.0),
        )
    };
    let (mut fading, mut narrower) = (new([2.0, 2.0]), new([2.0, 2.0 * 0.95]));
    let readings = [([1.0, 0.5], 3.0), ([0.0, 1.0], -2.0), ([0.3, 0.3], 1.0)];
    fading.observe_all(readings).and(narrower.observe_all(readings)).unwrap();
    fading.set_forgetting(0.95).unwrap();
    assert_agree(fading.predict([1.0, 1.0]), narrower.predict([1.0, 1.0]), 1e-14);
    assert_close(fading.log_marginal_likelihood(), narrower.log_marginal_likelihood(), 1e-14);
    let [ours, theirs] =
        [fading, narrower].map(|model| model.estimate_noise().unwrap().to_variance());
    assert_close(ours, theirs, 1e-14);
}
