//! Frozen models, their conversion to `f32`, and exported source.

mod common;
#[path = "golden/v1_exported.rs"]
mod exported;

use common::*;
use nalgebra::Vector2;
use picogp::Error;
use picogp::frozen::{Export, FrozenSparse};
use picogp::prelude::*;

fn readings(count: usize, noise: f64) -> Vec<([f64; 2], f64)> {
    let mut random = Random::new(1);
    let mut reading = || {
        let x = [(); 2].map(|()| f64::from(random.uniform(-3.0, 3.0) as f32));
        (x, x[0].sin() + 0.2 * x[1] + noise * random.normal())
    };
    (0..count).map(|_| reading()).collect()
}

fn queries() -> impl Iterator<Item = [f32; 2]> {
    (-6..=6).flat_map(|i| (-3..=3).map(move |j| [i as f32 / 2.0, j as f32]))
}

/// Checks the frozen forms of `$live` against it, with tolerances for [mean, variance, mean only].
macro_rules! check_frozen {
    ($live:expr, $tolerances:expr) => {{
        let frozen = $live.freeze();
        let (single, mean_only) = (frozen.to_f32().unwrap(), frozen.mean_only().to_f32().unwrap());
        for x in queries() {
            let expected = $live.predict(x.map(f64::from));
            assert_eq!(frozen.predict(x.map(f64::from)), expected);
            let [mean, variance] = errors(single.predict(x), expected);
            let alone = (f64::from(mean_only.predict_mean(x)) - expected.mean).abs()
                / expected.observed_std_dev();
            assert!(
                [mean, variance, alone].iter().zip($tolerances).all(|(&error, most)| error <= most),
                "{mean} {variance} {alone}"
            );
        }
        assert!(
            !single.predict([f32::INFINITY, 0.0]).is_valid()
                && mean_only.predict_mean([0.0, f32::INFINITY]).is_nan()
        );
    }};
}

#[test]
fn frozen_models_keep_their_accuracy_in_f32() {
    for (std_dev, tolerances) in [(0.1, [2e-4, 1.5e-4, 5e-4]), (0.01, [2e-2, 1.5e-2, 6e-2])] {
        let (smooth, noise) =
            (kernel::SquaredExponential::per_input([1.0, 4.0]), Noise::std_dev(std_dev));
        let mut gp = Gp::<_, 64>::new(smooth, noise);
        gp.observe_all(readings(63, std_dev)).unwrap();
        check_frozen!(gp, tolerances);

        let mut sparse = SparseGp::<_, 40>::new(smooth, noise);
        sparse
            .place_on_grid([-3.0..=3.0, -3.0..=3.0], [12, 3])
            .and(sparse.observe_all(readings(500, std_dev)))
            .unwrap();
        check_frozen!(sparse, tolerances);

        let mut linear = LinearModel::new(
            features::Monomials::<_, 2, 3, 10>::new(),
            WeightPrior::variance(1e4),
            noise,
        );
        linear.observe_all(readings(500, std_dev)).unwrap();
        check_frozen!(linear, tolerances);
    }
}

#[test]
fn what_does_not_fit_f32_is_refused() {
    let mut precise = Gp::<_, 40>::new(kernel::SquaredExponential::new(30.0), Noise::std_dev(1e-5));
    precise.observe_all(readings(40, 0.0)).unwrap();
    assert_eq!(precise.freeze().to_f32().err(), Some(Error::PrecisionLost));
    let mut huge = LinearModel::new(
        features::Quadratic::new(),
        WeightPrior::variance(1e30),
        Noise::std_dev(1e-30),
    );
    huge.observe(1.0, 1.0).unwrap();
    assert_eq!(huge.freeze().to_f32().err(), Some(Error::Overflow));
    assert_eq!(kernel::Matern12::<f64>::new(1e-30).to_f32(), Err(Error::InvalidLengthscale));
    for name in ["", "model", "1ST", "A B", "A: u8 = 0; static B"] {
        assert_eq!(precise.freeze().source(name).err(), Some(Error::InvalidName));
    }
}

#[test]
fn a_sparse_model_goes_through_its_numbers() {
    let (kernel, noise) = (kernel::Matern52::new(3.0), Noise::std_dev(0.1));
    let mut sparse = SparseGp::<_, 6>::new(kernel, noise);
    sparse.place_on_grid([-3.0..=3.0, -3.0..=3.0], [5, 1]).unwrap();
    sparse.observe_all(readings(9, 0.1)).unwrap();
    let (frozen, points) = (sparse.freeze(), sparse.inducing_points());
    let (basis, targets, factor) = frozen.v1_numbers();
    let [basis, targets, factor]: [Vec<f64>; 3] =
        [basis.collect(), targets.collect(), factor.collect()];
    let rebuilt =
        |factor: &[f64]| FrozenSparse::try_v1(kernel, points, &basis, &targets, factor, noise);
    assert_eq!(rebuilt(&factor), Ok(frozen.clone()));
    let other = FrozenSparse::try_v1(kernel, points, &[1.0; 15], &targets, &factor, noise);
    assert_ne!(other, rebuilt(&factor));
    assert_eq!(rebuilt(&factor[1..]), Err(Error::Corrupt));
    assert_eq!(rebuilt(&[-1.0; 15]), Err(Error::Corrupt));
    let cramped = FrozenSparse::<_, 4>::try_v1(kernel, points, &basis, &targets, &factor, noise);
    assert_eq!(cramped, Err(Error::Full));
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
    let mut sparse = SparseGp::<_, 6>::new(Matern52::new(3.0), noise);
    sparse.place_among(data.iter().take(5).map(|(x, _)| x)).unwrap();
    let mut linear = LinearModel::new(
        f::Normalized::new(f::Monomials::<_, 2, 2, 6>::new(), [-3.0..=3.0, -2.0..=4.0]),
        WeightPrior::variance(9.0),
        noise,
    );
    gp.observe_all(&data).and(sparse.observe_all(&data)).and(linear.observe_all(&data)).unwrap();

    let mut source = String::new();
    macro_rules! export {
        ($name:ident = $frozen:expr, $live:expr $(, $with_variance:ident)?) => {
            source += &$frozen.to_f32().unwrap().source(stringify!($name)).unwrap().to_string();
            for x in queries() {
                let expected = $live.predict(Vector2::from(x).cast::<f64>());
                assert_close(exported::$name.predict_mean(x), expected.mean, 1e-5);
                $(assert_agree(exported::$name.$with_variance(x), expected, 1e-4);)?
            }
        };
    }
    export!(GP = gp.freeze(), gp, predict);
    export!(SPARSE = sparse.freeze(), sparse, predict);
    export!(SPARSE_MEAN = sparse.freeze().mean_only(), sparse);
    export!(LINEAR = linear.freeze(), linear, predict);
    export!(LINEAR_MEAN = linear.freeze().mean_only(), linear);
    macro_rules! export_map {
        ($($name:ident = $map:expr, $x:expr;)*) => {$(
            let model = LinearModel::new($map, WeightPrior::variance(2.0_f64), noise);
            source += &model.freeze().source(stringify!($name)).unwrap().to_string();
            assert_eq!(exported::$name.predict($x), model.predict($x));
        )*};
    }
    export_map! {
        QUADRATIC = f::Quadratic::new(), 0.5;
        SERIES = f::ExponentialSeries::<_, 2>::new(1.5), 0.5;
        POLYNOMIAL = f::Polynomial::<_, 1, 1, 2>::new(0.5), 0.5;
        LINEAR_QUADRATIC = f::LinearQuadratic::<_, 1, 2>::new(), 0.5;
    }

    // Faster arithmetic may change last digits, so compare all but the digits.
    let shape = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
    assert_eq!(shape(&source), shape(include_str!("golden/v1_exported.rs")));
}
