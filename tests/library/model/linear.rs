//! The weight view.

use crate::common::*;
use crate::model::formulas::*;
use nalgebra::Vector2;
use picogp::prelude::*;
use picogp::verify::strategies;

in_both_precisions!(the_weight_view_conditions_its_prior_in_any_order);
fn the_weight_view_conditions_its_prior_in_any_order<T: Real>() {
    let cases = (readings::<T>(), queries(), strategies::gaussian::<T, 6>());
    for_all(64, cases, |(readings, queries, prior)| {
        let map = features::Monomials::<T, 2, 2, 6>::new();
        let fresh = LinearModel::new(
            map,
            WeightPrior::from_gaussian(&prior).unwrap(),
            Noise::std_dev(real(0.5)),
        );
        let (mut batched, mut reversed) = (fresh.clone(), fresh);
        batched.observe_all(&readings).unwrap();
        for &(x, y, noise) in readings.iter().rev() {
            if noise == reversed.noise() {
                reversed.observe(x, y)
            } else {
                reversed.observe_with_noise(x, y, noise)
            }
            .unwrap();
        }
        let mean = |x: &Vector2<T>| prior.mean().dot(&map.features(x));
        let covariance = |a: &Vector2<T>, b: &Vector2<T>| {
            let [a, b] = [a, b].map(|x| map.features(x).map(Real::to_f64));
            real(a.dot(&(prior.covariance().map(Real::to_f64) * b)))
        };
        for model in [batched, reversed] {
            check_against_the_formulas(&model, mean, covariance, &readings, &queries);
            let through_weights = model
                .weights()
                .unwrap()
                .affine(&map.features(&queries[0]).transpose(), T::ZERO)
                .unwrap();
            let direct = model.predict(queries[0]);
            assert_all_close(
                &[through_weights.mean()[0], through_weights.covariance()[0]],
                &[direct.mean, direct.variance],
                1e-4,
            );
        }
    });
}

#[test]
fn a_vague_prior_survives_f32() {
    let mut model = LinearModel::new(
        features::Monomials::<f32, 1, 1, 2>::new(),
        WeightPrior::variance(1e8),
        Noise::variance(1.0),
    );
    [1000.0, 1001.0, 1002.0].into_iter().for_each(|t| model.observe(t, 0.0).unwrap());
    let variances = model.weights().unwrap().covariance().diagonal();
    assert_all_close(&[variances[0] / 498_503.0, variances[1] / 0.497_507], &[1.0; 2], 0.01);
}
