//! Every feature map has its kernel, and its documented order.

use crate::common::*;
use crate::kernel::assert_lawful;
use nalgebra::vector;
use picogp::features::DifferentiableMap;
use picogp::prelude::*;
use picogp::verify::{Laws, strategies};

/// Checks a map that has no kernel of its own, by the kernel of its features.
fn assert_map_is_lawful<T: Real, M, const D: usize, const F: usize>(map: M)
where
    M: DifferentiableMap<Scalar = T, Input = SVector<T, D>, Output = SVector<T, F>> + Copy,
{
    let kernel = kernel::FromFeatures::new(map, WeightPrior::variance(T::ONE));
    assert_lawful(Laws::of(&kernel).with_slopes().with_features(&map));
}

in_both_precisions!(each_map_has_its_kernel_and_both_views_agree);
fn each_map_has_its_kernel_and_both_views_agree<T: Real>() {
    use {features as f, kernel as k};
    let (kernel, map) = (k::Monomials::<T, 1, 2>::new(), f::Quadratic::new());
    assert_lawful(Laws::of(&kernel).with_slopes().with_features(&map));
    let (kernel, map) =
        (k::Polynomial::<T, 2, 2>::new(T::ONE), f::Polynomial::<T, 2, 2, 6>::new(T::ONE));
    assert_lawful(Laws::of(&kernel).with_slopes().with_features(&map));
    let (kernel, map) =
        (k::Polynomial::<T, 2, 3>::new(real(0.4)), f::Polynomial::<T, 2, 3, 10>::new(real(0.4)));
    assert_lawful(Laws::of(&kernel).with_slopes().with_features(&map));
    let (kernel, map) = (
        k::Monomials::<T, 3, 2>::without_constant(),
        f::Monomials::<T, 3, 2, 9>::without_constant(),
    );
    assert_lawful(Laws::of(&kernel).with_slopes().with_features(&map));
    let (kernel, map) = (k::Monomials::<T, 1, 10>::new(), f::Monomials::<T, 1, 10, 11>::new());
    assert_lawful(Laws::of(&kernel).with_features(&map));
    let (kernel, map) = (k::LinearQuadratic::<T, 3>::new(), f::LinearQuadratic::<T, 3, 9>::new());
    assert_lawful(Laws::of(&kernel).with_slopes().with_features(&map));
    let (kernel, map) = (k::Linear::<T, 3>::new(), f::FromFn::new(|x: [T; 3]| x));
    assert_lawful(Laws::of(&kernel).with_slopes().with_features(&map));

    assert_map_is_lawful(f::ExponentialSeries::<T, 6>::new(real(1.3)));
    let polynomial = f::Polynomial::<T, 2, 2, 6>::new(real(2.0));
    assert_map_is_lawful(f::Normalized::new(polynomial, [span(-1.0, 3.0), span(0.0, 5.0)]));
}

in_both_precisions!(the_series_is_within_its_bound);
fn the_series_is_within_its_bound<T: Real>() {
    let cases = (strategies::input::<T, 2>(span(-3.0, 3.0)), 0.3..3.0);
    for_all(256, cases, |(points, lengthscale)| {
        let (map, kernel) = (
            features::ExponentialSeries::<T, 12>::new(real(lengthscale)),
            kernel::SquaredExponential::new(real(lengthscale)),
        );
        let (x, z) = (vector![points[0]], vector![points[1]]);
        let rounding = T::EPSILON * real(30.0);
        let error = (map.features(&x).dot(&map.features(&z)) - kernel.eval(&x, &z)).abs();
        assert!(error <= map.truncation_bound(x, z) + rounding);
        // Where it matters, the bound on k(x, x) is close.
        let left_out = T::ONE - map.features(&x).dot(&map.features(&x));
        assert!(
            left_out > real(0.01) || map.truncation_bound(x, x) <= left_out * real(1.1) + rounding
        );
    });
}

in_both_precisions!(the_series_survives_large_arguments);
fn the_series_survives_large_arguments<T: Real>() {
    let map = features::ExponentialSeries::<T, 600>::new(T::ONE);
    let [a, b] = [20.0, 21.0].map(|x| map.features(&vector![real(x)]));
    assert_close(a.dot(&b), (-0.5_f64).exp(), by_precision::<T>(1e-4, 1e-9));
    assert_eq!(widen(&map.features(&vector![largest::<T>()])).amax(), 0.0);
}

#[test]
fn features_come_in_the_documented_order() {
    let (x, root) = (vector![2.0, 3.0], 2.0_f64.sqrt());
    assert_eq!(features::Quadratic::new().features(&vector![3.0]), vector![9.0, 3.0, 1.0]);
    let polynomial = features::Polynomial::<_, 2, 2, 6>::new(1.0).features(&x);
    assert_all_close(
        polynomial.as_slice(),
        &[1.0, 4.0, 9.0, root * 2.0, root * 3.0, root * 6.0],
        1e-15,
    );
    let weighted = features::LinearQuadratic::<_, 2, 5>::new().features(&x);
    assert_all_close(weighted.as_slice(), &[2.0, 3.0, 4.0, root * 6.0, 9.0], 1e-15);
    let plain =
        features::Monomials::<_, 3, 2, 9>::without_constant().features(&vector![2.0, 3.0, 5.0]);
    assert_eq!(plain, vector![2.0, 3.0, 5.0, 4.0, 6.0, 10.0, 9.0, 15.0, 25.0]);
    let series = features::ExponentialSeries::<_, 4>::new(0.5_f64.sqrt()).features(&vector![0.7]);
    let term = |k: i32, factorial: f64| {
        (2.0_f64.powi(k) / factorial).sqrt() * (-0.49_f64).exp() * 0.7_f64.powi(k)
    };
    assert_all_close(
        series.as_slice(),
        &[term(0, 1.0), term(1, 1.0), term(2, 2.0), term(3, 6.0)],
        1e-15,
    );
}

#[test]
fn splines_are_lawful_and_hold_every_line() {
    let knots = [-2.0, -1.5, 0.0, 0.25, 2.0];
    let splines = features::Splines::<f64, 5>::from_knots(knots);
    assert_map_is_lawful(splines);
    // A line's weights are its values at the ends, and at the means of three knots in a row.
    let places = vector![-2.0, -3.5 / 3.0, -1.25 / 3.0, 0.75, 2.0];
    for x in (-30..=30).map(|tenths| f64::from(tenths) / 10.0) {
        let features = splines.features(&vector![x]);
        assert!((features.sum() - 1.0).abs() < 1e-14 && (features.dot(&places) - x).abs() < 1e-14);
    }
    assert!(features::Splines::<f64, 3>::try_from_knots([0.0, 1.0, 1.0]).is_err());
}

#[test]
fn splines_over_a_range_have_even_knots() {
    let by_knots = features::Splines::from_knots([1.0, 3.0, 5.0, 7.0, 9.0]);
    assert_eq!(features::Splines::<f64, 5>::new(1.0..=9.0), by_knots);
}

#[test]
fn the_band_of_splines_grows_beyond_their_range() {
    let (splines, noise) = (features::Splines::<f64, 8>::new(0.0..=60.0), Noise::std_dev(0.05));
    let prior = WeightPrior::variance(1.0).with_mean([0.2; 8]);
    let mut linear = LinearModel::new(splines, prior, noise);
    let mut dynamic = DynamicGp::new(term::Weights::new(splines, prior), noise);
    let (mut random, truth) = (Random::new(1), |x: f64| (x / 15.0).sin());
    for time in 0..2000 {
        let x = random.uniform(0.0, 60.0);
        let y = truth(x) + 0.05 * random.normal();
        linear.observe(x, y).and(dynamic.observe((time, x), y)).unwrap();
    }
    for beyond in [[63.0, 66.0, 80.0], [-3.0, -10.0, -30.0]] {
        let predictions = beyond.map(|x| linear.predict(x));
        assert!(predictions.is_sorted_by(|near, far| far.variance > 4.0 * near.variance));
        for (x, prediction) in beyond.into_iter().zip(predictions) {
            assert!((prediction.mean - truth(x)).abs() < 2.0 * prediction.std_dev(), "{x}");
            assert_agree(dynamic.predict((2000, x)), prediction, 1e-9);
            assert_agree(linear.freeze().predict(x), prediction, 1e-12);
            let joint = linear.predict_joint(&[x, 30.0]).unwrap();
            assert_close(joint.covariance()[0], prediction.variance, 1e-12);
            let rise = linear.predict(x + 1e-4).variance - linear.predict(x - 1e-4).variance;
            assert_close(linear.slopes(x).unwrap().variance[0], rise / 2e-4, 1e-6);
        }
    }
    assert!(linear.predict(66.0).std_dev() < 0.3 && linear.predict(60.0).std_dev() < 0.01);
    let readings = [(5.0, 1.0), (30.0, -1.0), (70.0, 0.5)];
    picogp::verify::views_agree(&splines, &prior, noise, &readings, &[-9.0, 40.0, 66.0]).unwrap();
}

#[test]
fn waves_follow_their_map_and_agree_with_their_kernel() {
    let line = features::Monomials::<f64, 2, 1, 3>::new();
    let waves = features::Waves::<_, 2, 7>::new(line, 1, [0.25, 0.4]);
    let [slow, fast] = [0.25, 0.4].map(|it| std::f64::consts::TAU * it * 1.3);
    let expected = [1.0, 0.7, 1.3, slow.sin(), slow.cos(), fast.sin(), fast.cos()];
    assert_all_close(waves.features(&vector![0.7, 1.3]).as_slice(), &expected, 1e-12);
    assert_map_is_lawful(waves);

    let refused =
        |input, frequency| features::Waves::<_, 1, 5>::try_new(line, input, [frequency]).err();
    assert_eq!(refused(2, 1.0), Some(picogp::Error::IndexOutOfRange));
    assert_eq!(refused(0, 0.0), Some(picogp::Error::InvalidPeriod));
}
