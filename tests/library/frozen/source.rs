//! Exported source, against what version 1 wrote.

#[path = "../../golden/v1_exported.rs"]
mod exported;

use super::{queries, readings};
use crate::common::*;
use nalgebra::Vector2;
use picogp::prelude::*;

const GOLDEN: &str = include_str!("../../golden/v1_exported.rs");

/// Faster arithmetic may change the last digit of an `f32`, and no more.
const TOLERANCE: f64 = 1e-6;

/// Cuts source into words, numbers with their signs, and single characters.
fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (first, bytes) = (rest.chars().next()?, rest.as_bytes());
        let is_digit = |i: usize| bytes.get(i).is_some_and(u8::is_ascii_digit);
        let is_number = is_digit(0) || (first == '-' && is_digit(1));
        let belongs = |&i: &usize| match bytes[i] {
            b'.' => is_number && is_digit(i + 1),
            b'-' => is_number && (i == 0 || bytes[i - 1] == b'e'),
            byte => byte == b'_' || byte.is_ascii_alphanumeric(),
        };
        let length = (0..bytes.len()).take_while(belongs).count();
        let token;
        (token, rest) = rest.split_at(length.max(first.len_utf8()));
        Some(token)
    })
}

/// The value of a floating-point literal. An integer is a size or an index, and has none.
fn float(token: &str) -> Option<f64> {
    token.parse().ok().filter(|_| token.contains(['.', 'e']))
}

/// The first tokens that differ, other than floating-point literals within the tolerance.
pub fn first_difference<'a>(actual: &'a str, expected: &'a str) -> Option<(&'a str, &'a str)> {
    // The empty token marks the end, so that a text differs from a longer one.
    let mut both = tokens(actual).chain([""]).zip(tokens(expected).chain([""]));
    both.find(|&(actual, expected)| match float(actual).zip(float(expected)) {
        Some((actual, expected)) => (actual - expected).abs() > TOLERANCE * expected.abs(),
        None => actual != expected,
    })
}

#[test]
fn only_last_digits_may_differ() {
    let is_noticed = |from, to| {
        assert!(GOLDEN.contains(from), "{from}");
        first_difference(&GOLDEN.replacen(from, to, 1), GOLDEN).is_some()
    };
    for (from, to) in
        [("1.8696729", "1.869673"), ("0.010000000000000002", "1e-2"), ("0.0,", "-0.0,")]
    {
        assert!(!is_noticed(from, to), "{to}");
    }
    for (from, to) in [
        ("Matern12", "Matern52"),
        ("f32", "f64"),
        ("::v1", "::v2"),
        ("    6,", "    7,"),
        ("    6,", "    6.0,"),
        ("1.8696729", "1.8697"),
        ("-1.8919286", "1.8919286"),
        ("..=4.0", "..=5.0"),
    ] {
        assert!(is_noticed(from, to), "{to}");
    }
    assert!(first_difference(GOLDEN.trim_end(), GOLDEN).is_some());
}

/// Checks an exported model, and its form without variances, against the live one.
fn check_exported(
    live: &impl Predict<Scalar = f64, Input = Vector2<f64>>,
    exported: &impl Predict<Scalar = f32, Input = Vector2<f32>>,
    mean_only: Option<fn([f32; 2]) -> f32>,
) {
    for x in queries() {
        let expected = live.predict(x.map(f64::from));
        assert_close(exported.predict_mean(x), expected.mean, 1e-5);
        assert_agree(exported.predict(x), expected, 1e-4);
        if let Some(mean_only) = mean_only {
            assert_close(mean_only(x), expected.mean, 1e-5);
        }
    }
}

/// The sparse model was written before a reading that coarse points miss counted for less. So it is
/// checked against its own numbers, and only its points against a fresh one.
fn check_exported_sparse(candidates: &[([f64; 2], f64)]) {
    let kernel = kernel::Matern52::new(3.0);
    let mut placed = SparseGp::<_, 6>::new(kernel, Noise::std_dev(0.1));
    placed.place_among(candidates.iter().map(|(x, _)| x)).unwrap();
    let (kernel_factor, targets, factor) = exported::SPARSE.v1_numbers();
    let numbers: [Vec<f64>; 3] = [
        kernel_factor.map(f64::from).collect(),
        targets.map(f64::from).collect(),
        factor.map(f64::from).collect(),
    ];
    for x in queries() {
        let query = Vector2::from(x.map(f64::from));
        let cross: Vec<_> =
            placed.inducing_points().iter().map(|z| kernel.eval(&query, z)).collect();
        let [mean, variance] =
            sparse_by_formula(numbers.each_ref().map(Vec::as_slice), &cross, 1.0);
        let prediction = exported::SPARSE.predict(x);
        let actual = [prediction.mean, exported::SPARSE_MEAN.predict_mean(x), prediction.variance];
        assert_all_close(&actual, &[mean, mean, variance], 1e-5);
    }
}

fn untaught<M, const F: usize>(map: M) -> LinearModel<M, F>
where
    M: FeatureMap<Scalar = f64, Output = SVector<f64, F>>,
{
    LinearModel::new(map, WeightPrior::variance(2.0), Noise::std_dev(0.1))
}

/// The golden file is what version 1 wrote for these models, which use every exportable type. It must
/// compile and predict as they do in every release, so it is never rewritten.
#[test]
fn version_1_source_still_compiles_and_is_still_what_we_write() {
    use {features as f, kernel::*};
    let stationary = SquaredExponential::per_input([1.0, 2.0]) * Matern12::new(9.0)
        + Matern32::new(2.0) * Matern52::per_input([5.0, 6.0])
        + RationalQuadratic::new(1.5).with_alpha(3.0)
        + Periodic::new(1.0).with_period(2.5).on_inputs([1]);
    let trends = Constant::new()
        + White::new()
        + Linear::new()
        + LinearQuadratic::new()
        + Polynomial::<_, 2, 3>::new(0.5)
        + Monomials::<_, 2, 2>::without_constant();
    let (data, noise) = (readings(6, 0.1), Noise::std_dev(0.1));
    let mut gp =
        Gp::<_, 8>::new((stationary + trends.with_variance(0.001)).with_mean(-0.25), noise);
    let mut linear = LinearModel::new(
        f::Normalized::new(f::Monomials::<_, 2, 2, 6>::new(), [-3.0..=3.0, -2.0..=4.0]),
        WeightPrior::variance(9.0),
        noise,
    );
    gp.observe_all(&data).and(linear.observe_all(&data)).unwrap();

    check_exported(&gp, &exported::GP, None);
    check_exported_sparse(&data[..5]);
    check_exported(&linear, &exported::LINEAR, Some(|x| exported::LINEAR_MEAN.predict_mean(x)));

    let quadratic = untaught(f::Quadratic::new());
    let series = untaught(f::ExponentialSeries::<_, 2>::new(1.5));
    let polynomial = untaught(f::Polynomial::<_, 1, 1, 2>::new(0.5));
    let linear_quadratic = untaught(f::LinearQuadratic::<_, 1, 2>::new());
    assert_eq!(exported::QUADRATIC.predict(0.5), quadratic.predict(0.5));
    assert_eq!(exported::SERIES.predict(0.5), series.predict(0.5));
    assert_eq!(exported::POLYNOMIAL.predict(0.5), polynomial.predict(0.5));
    assert_eq!(exported::LINEAR_QUADRATIC.predict(0.5), linear_quadratic.predict(0.5));

    let source = [
        gp.freeze().to_f32().unwrap().source("GP"),
        exported::SPARSE.source("SPARSE"),
        exported::SPARSE_MEAN.source("SPARSE_MEAN"),
        linear.freeze().to_f32().unwrap().source("LINEAR"),
        linear.freeze().mean_only().to_f32().unwrap().source("LINEAR_MEAN"),
        quadratic.freeze().source("QUADRATIC"),
        series.freeze().source("SERIES"),
        polynomial.freeze().source("POLYNOMIAL"),
        linear_quadratic.freeze().source("LINEAR_QUADRATIC"),
    ]
    .map(|item| item.unwrap().to_string())
    .concat();
    assert_eq!(first_difference(&source, GOLDEN), None);
}
