//! Both views against the textbook's dense formulas, and on the inputs that break other libraries.

mod common;

use common::*;
use nalgebra::{DMatrix, DVector, SMatrix, SVector, Vector1, Vector2};
use picogp::prelude::*;
use picogp::verify::strategies;
use picogp::{Error, Gaussian};
use proptest::prelude::*;

/// A model of one input.
trait Line<T>: Persist<Scalar = T, Input = Vector1<T>> + Joint {}
impl<T, M: Persist<Scalar = T, Input = Vector1<T>> + Joint> Line<T> for M {}

type Readings<T> = Vec<(Vector2<T>, T, Noise<T>)>;

fn readings<T: Real>() -> impl Strategy<Value = Readings<T>> {
    strategies::data_set(real(-2.0)..=real(2.0), 14).prop_map(|readings| {
        let noises = [0.3, 0.5, 0.2].into_iter().cycle().map(|noise| Noise::std_dev(real(noise)));
        readings.into_iter().zip(noises).map(|((x, y), noise)| (x, y, noise)).collect()
    })
}

/// Checks a taught model against conditioning its prior with an explicit inverse, in `f64`.
fn check_against_the_formulas<T: Real>(
    model: &impl Joint<Scalar = T, Input = Vector2<T>>,
    mean: impl Fn(&Vector2<T>) -> T,
    covariance: impl Fn(&Vector2<T>, &Vector2<T>) -> T,
    readings: &Readings<T>,
    queries: &[Vector2<T>; 3],
) {
    let tolerance = by_precision::<T>(2e-3, 1e-10);
    let inputs: Vec<_> = readings.iter().map(|reading| reading.0).collect();
    let gram = |a: &[_], b: &[_]| {
        DMatrix::from_fn(a.len(), b.len(), |i, j| covariance(&a[i], &b[j]).to_f64())
    };
    let column = |values: Vec<T>| DVector::from_vec(values).map(Real::to_f64);
    let noises = column(readings.iter().map(|reading| reading.2.to_variance()).collect());
    let residuals = column(readings.iter().map(|(x, y, _)| *y - mean(x)).collect());
    let marginal = gram(&inputs, &inputs) + DMatrix::from_diagonal(&noises);
    let (cross, inverse) = (gram(queries, &inputs), marginal.clone().try_inverse().unwrap());

    let prior = model.prior_joint(queries).unwrap();
    assert_all_close(prior.mean().as_slice(), &queries.each_ref().map(&mean), tolerance);
    assert_all_close(prior.covariance().as_slice(), gram(queries, queries).as_slice(), tolerance);
    let expected_mean =
        column(queries.iter().map(&mean).collect()) + &cross * &inverse * &residuals;
    let expected = gram(queries, queries) - &cross * &inverse * cross.transpose();
    let (latent, observed) =
        (model.predict_joint(queries).unwrap(), model.predict_joint_observed(queries).unwrap());
    assert_all_close(latent.mean().as_slice(), expected_mean.as_slice(), tolerance);
    assert_all_close(latent.covariance().as_slice(), expected.as_slice(), tolerance);
    let noise = SMatrix::<T, 3, 3>::identity() * model.noise().to_variance();
    assert_all_close(
        observed.covariance().as_slice(),
        (latent.covariance() + noise).as_slice(),
        tolerance,
    );
    for (i, x) in queries.iter().enumerate() {
        let prediction = model.predict(x);
        assert_close(prediction.mean, expected_mean[i], tolerance);
        assert_close(prediction.variance, expected[(i, i)], tolerance);
        assert_eq!(prediction.mean, model.predict_mean(x));
        assert!(
            prediction.variance >= T::ZERO
                && prediction.variance
                    <= covariance(x, x) * real(1.0 + tolerance) + real(tolerance * 1e-3)
        );
    }
    let likelihood = -0.5
        * (residuals.dot(&(inverse * &residuals))
            + (marginal * std::f64::consts::TAU).determinant().ln());
    assert_close(model.log_marginal_likelihood(), likelihood, tolerance);
}

fn smooth<T: Real>() -> kernel::SquaredExponential<T> {
    kernel::SquaredExponential::new(T::ONE)
}

fn gp<T: Real>(noise_variance: f64) -> Gp<kernel::SquaredExponential<T>, 9> {
    Gp::new(smooth(), Noise::variance(real(noise_variance)))
}

fn quadratic<T: Real>(noise_variance: f64) -> LinearModel<features::Quadratic<T>, 3> {
    LinearModel::new(
        features::Quadratic::new(),
        WeightPrior::variance(T::ONE),
        Noise::variance(real(noise_variance)),
    )
}

#[track_caller]
fn assert_predicts<T: Real>(model: &impl Line<T>, x: f64, mean: f64, variance: f64) {
    let prediction = model.predict(real::<T>(x));
    assert_all_close(&[prediction.mean, prediction.variance], &[mean, variance], 5e-6);
}

in_both_precisions! {
    fn queries() -> impl Strategy<Value = [Vector2<T>; 3]> {
        proptest::array::uniform3(strategies::input(-2.0..=2.0))
    }

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn the_kernel_view_conditions_its_prior_in_any_order(readings in readings::<T>(), queries in queries(), split in 0..14_usize) {
            let (kernel, mean) = (kernel::Matern52::new(1.5).with_variance(2.0), |x: &Vector2<T>| 1.0 - 0.5 * x.y);
            let fresh = Gp::<_, 14>::new(kernel.with_mean_fn(mean), Noise::std_dev(0.4));
            let (mut batched, mut single, mut reversed) = (fresh.clone(), fresh.clone(), fresh);
            let (first, second) = readings.split_at(split.min(readings.len()));
            batched.observe_all(first).and_then(|()| batched.observe_all(second)).unwrap();
            readings.iter().for_each(|&(x, y, noise)| single.observe_with_noise(x, y, noise).unwrap());
            reversed.observe_all(readings.iter().rev()).unwrap();
            prop_assert_eq!(saved(&batched), saved(&single));
            for model in [batched, reversed] {
                check_against_the_formulas(&model, mean, |a, b| kernel.eval(a, b), &readings, &queries);
            }
        }

        #[test]
        fn the_weight_view_conditions_its_prior_in_any_order(readings in readings::<T>(), queries in queries(), prior in strategies::gaussian::<T, 6>()) {
            let map = features::Monomials::<T, 2, 2, 6>::new();
            let fresh = LinearModel::new(map, WeightPrior::from_gaussian(&prior).unwrap(), Noise::std_dev(0.5));
            let (mut batched, mut reversed) = (fresh.clone(), fresh);
            batched.observe_all(&readings).unwrap();
            for &(x, y, noise) in readings.iter().rev() {
                if noise == reversed.noise() { reversed.observe(x, y) } else { reversed.observe_with_noise(x, y, noise) }.unwrap();
            }
            let mean = |x: &Vector2<T>| prior.mean().dot(&map.features(x));
            let covariance = |a: &Vector2<T>, b: &Vector2<T>| {
                let [a, b] = [a, b].map(|x| map.features(x).map(Real::to_f64));
                real(a.dot(&(prior.covariance().map(Real::to_f64) * b)))
            };
            for model in [batched, reversed] {
                check_against_the_formulas(&model, mean, covariance, &readings, &queries);
                let through_weights = model.weights().unwrap().affine(&map.features(&queries[0]).transpose(), 0.0).unwrap();
                let direct = model.predict(queries[0]);
                assert_all_close(&[through_weights.mean()[0], through_weights.covariance()[0]], &[direct.mean, direct.variance], 1e-4);
            }
        }

        #[test]
        fn both_views_agree_with_the_conditional_of_the_joint_gaussian(x in strategies::input::<T, 4>(-2.0..=2.0), y in strategies::input::<T, 3>(-2.0..=2.0)) {
            let kernel = kernel::Monomials::<T, 1, 2>::new();
            let joint = Gaussian::new([0.0; 4], kernel.gram(&x.data.0[0]) + SMatrix::identity() * 0.25).unwrap();
            let conditional = joint.conditional([3], [0, 1, 2], y).unwrap();
            let (mut weight_view, mut kernel_view) = (quadratic::<T>(0.25), Gp::<_, 3>::new(kernel, Noise::std_dev(0.5)));
            weight_view.observe_all((0..3).map(|i| (x[i], y[i]))).unwrap();
            kernel_view.observe_all((0..3).map(|i| (x[i], y[i]))).unwrap();
            let expected = [conditional.mean()[0], conditional.covariance()[0], joint.block::<0, 3>().log_density(y).unwrap()];
            for (p, likelihood) in [(weight_view.predict(x[3]), weight_view.log_marginal_likelihood()), (kernel_view.predict(x[3]), kernel_view.log_marginal_likelihood())] {
                assert_all_close(&[p.mean, p.observed_variance(), likelihood], &expected, by_precision::<T>(1e-4, 1e-12));
            }
        }
    }

    #[test]
    fn small_cases_have_their_known_answers() {
        let mut gp = gp::<T>(0.01);
        assert_predicts(&gp, 1.0, 0.0, 1.0);
        assert_eq!((gp.log_marginal_likelihood(), gp.is_empty(), gp.is_full()), (0.0, true, false));
        gp.observe(1.0, 2.0).unwrap();
        assert_predicts(&gp, 1.0, 1.980_198, 0.009_900_99);
        gp.observe(1.0, 3.0).unwrap();
        assert_predicts(&gp, 1.0, 2.487_562, 0.004_975_12);

        gp.clear();
        gp.observe_all([(0.0, 0.0), (1.0, 1.0), (2.0, 0.0)]).unwrap();
        assert_predicts(&gp, 1.5, 0.661_668, 0.025_020_5);
        assert_eq!(gp.remove(0), Ok((Vector1::new(0.0), 0.0)));
        assert_predicts(&gp, 1.5, 0.545_920, 0.036_454_1);

        gp.clear();
        gp.observe_all([0.0, 0.5, 1.0].map(|x| (x, x))).unwrap();
        assert_close(gp.log_marginal_likelihood(), -1.805_457_861, by_precision::<T>(1e-5, 1e-9));
    }

    #[test]
    fn latent_and_observed_differ_by_the_noise() {
        let mut gp = Gp::<_, 1>::new(smooth::<T>(), Noise::std_dev(0.5));
        gp.observe(0.0, 1.0).unwrap();
        let (p, score) = (gp.predict(0.0), gp.score(0.0, 2.0).unwrap());
        let expected = [0.8, 0.2, 0.45, 0.2_f64.sqrt(), 0.45_f64.sqrt()];
        assert_all_close(&[p.mean, p.variance, p.observed_variance(), p.std_dev(), p.observed_std_dev()], &expected, 1e-6);
        let density = -0.5 * (1.44 / 0.45 + (std::f64::consts::TAU * 0.45).ln());
        assert_all_close(&[score.standardized_residual, score.log_density], &[1.2 / 0.45_f64.sqrt(), density], 1e-6);
    }

    fn interpolates(mut model: impl Line<T>) {
        let readings = [(-1.0, 2.0), (0.5, -1.0), (2.0, 3.0)];
        model.observe_all(&readings[..2]).unwrap();
        assert_refused(&mut model, Error::PrecisionLost, |model| model.observe(0.5, 3.0));
        assert_refused(&mut model, Error::PrecisionLost, |model| model.observe_all([(2.0, 3.0), (2.0, 4.0)]));
        model.observe(2.0, 3.0).unwrap();
        readings.into_iter().for_each(|(x, y)| assert_predicts(&model, x.to_f64(), y.to_f64(), 0.0));
        let gram = model.prior_joint(&readings.map(|(x, _)| x)).unwrap();
        assert_close(model.log_marginal_likelihood(), gram.log_density(readings.map(|(_, y)| y)).unwrap(), 1e-5);
    }

    #[test]
    fn zero_noise_interpolates_and_refuses_a_repeated_input() {
        interpolates(gp(0.0));
        interpolates(quadratic(0.0));
    }

    fn refuses_bad_data(mut model: impl Line<T>) {
        model.observe_all([(0.0, 1.0), (1.0, 2.0)]).unwrap();
        let good = [(1.5, 0.0), (2.0, 1.0), (2.5, 0.0), (3.0, 1.0), (3.5, 0.0)];
        for bad in [T::NAN, T::INFINITY, T::NEG_INFINITY] {
            for (reading, cause) in [((bad, 0.0), Error::NonFiniteInput), ((0.5, bad), Error::NonFiniteTarget), ((0.5, T::MAX), Error::Overflow)] {
                assert_refused(&mut model, cause, |model| model.observe(reading.0, reading.1));
                assert_refused(&mut model, cause, |model| model.observe_all(good.into_iter().chain([reading])));
                assert_refused(&mut model, cause, |model| model.observe_all(good.into_iter().chain([reading]).rev()));
                assert_eq!(model.score(reading.0, reading.1), Err(cause));
            }
            for noise in [Noise::std_dev(bad), Noise::variance(bad), Noise::std_dev(-1.0), Noise::variance(-1.0)] {
                assert_refused(&mut model, Error::InvalidNoise, |model| model.observe_with_noise(0.5, 0.0, noise));
            }
            let prediction = model.predict(bad);
            assert!(!prediction.is_valid() && prediction.mean.is_nan() && prediction.std_dev() == T::INFINITY);
            assert!(model.predict_mean(bad).is_nan());
            assert_eq!(model.try_predict(bad), Err(Error::NonFiniteInput));
            assert_eq!(model.predict_joint(&[0.0, bad]), Err(Error::NonFiniteInput));
            assert_eq!(model.prior_joint(&[bad]), Err(Error::NonFiniteInput));
        }
        // What the failures left past the end must not matter.
        let before = model.predict(0.3);
        model.clear();
        model.observe_all([(0.0, 1.0), (1.0, 2.0)]).unwrap();
        assert_eq!(model.predict(0.3), before);
    }

    #[test]
    fn bad_data_changes_nothing() {
        refuses_bad_data(gp(0.01));
        refuses_bad_data(quadratic(0.01));
    }

    #[test]
    fn a_full_model_says_so() {
        let mut gp = gp::<T>(0.01);
        let line = |count| (0..count).map(|i| (real::<T>(f64::from(i)), 1.0));
        assert_refused(&mut gp, Error::Full, |gp| gp.observe_all(line(10)));
        gp.observe_all(line(9)).unwrap();
        assert!(gp.is_full() && !gp.is_empty() && gp.len() == 9);
        assert_refused(&mut gp, Error::Full, |gp| gp.observe(0.5, 0.0));
        assert_refused(&mut gp, Error::IndexOutOfRange, |gp| gp.remove(9));
    }

    #[test]
    fn a_draw_repeats_at_a_repeated_input() {
        let mut gp = gp::<T>(0.01);
        gp.observe_all([(0.0, 0.0), (1.0, 1.0)]).unwrap();
        let points: [T; 21] = std::array::from_fn(|i| real(if i == 20 { 7.0 } else { i as f64 } / 19.0));
        for joint in [gp.prior_joint(&points).unwrap(), gp.predict_joint(&points).unwrap()] {
            let mut random = Random::new(1);
            let draws: Vec<SVector<T, 21>> = (0..1000).map(|_| joint.sample(&mut random.0)).collect();
            assert!(draws.iter().all(|draw| draw[7] == draw[20]));
            let spread = draws.iter().map(|draw| (draw[10] - joint.mean()[10]).powi(2)).sum::<T>() / 1000.0;
            assert_close(spread / joint.covariance()[(10, 10)], 1.0, 0.15);
        }
    }

    #[test]
    fn the_noise_estimate_converges_on_the_most_likely_noise() {
        let mut random = Random::new(2);
        let readings: Vec<(T, T)> = (0..12).map(|i| f64::from(i) / 6.0).map(|x| (real(x), real(x * x + 0.7 * random.normal()))).collect();
        let fit = |noise: Noise<T>| {
            let mut model = LinearModel::new(features::Quadratic::new(), WeightPrior::variances([0.3, 0.0, 2.0]).with_mean([0.5, 0.2, 0.0]), noise);
            model.observe_all(&readings).map(|()| model).unwrap()
        };
        let noise = (0..20).fold(Noise::std_dev(0.05), |noise, _| fit(noise).estimate_noise().unwrap());
        for factor in [0.97, 1.03] {
            assert!(fit(Noise::variance(noise.to_variance() * factor)).log_marginal_likelihood() < fit(noise).log_marginal_likelihood());
        }
        assert_eq!(quadratic::<T>(1.0).estimate_noise(), Err(Error::NotEnoughData));
        assert_eq!(quadratic::<T>(0.0).estimate_noise(), Err(Error::InvalidNoise));
    }
}

#[test]
fn the_variance_is_never_negative() {
    let mut gp = gp::<f32>(1e-6);
    gp.observe_all([0.0, 0.25, 0.5, 0.75, 1.0].map(|x| (x, x))).unwrap();
    assert!((0..=1000).all(|i| (0.0..2.5e-6).contains(&gp.predict(i as f32 / 1000.0).variance)));
}

#[test]
fn lost_precision_is_reported() {
    let mut gp = gp::<f32>(1e-7);
    gp.observe(0.0, 0.0).unwrap();
    assert_refused(&mut gp, Error::PrecisionLost, |gp| gp.observe(1e-3, 0.0));
    gp.observe(4e-3, 0.0).unwrap();
}

/// 1 for inputs less than 1 apart, which is no kernel.
struct Boxcar;

impl Kernel for Boxcar {
    type Scalar = f32;
    type Input = Vector1<f32>;

    fn eval(&self, a: &Self::Input, b: &Self::Input) -> f32 {
        f32::from((a.x - b.x).abs() < 1.0)
    }
}

#[test]
fn a_false_kernel_gives_errors_and_no_negative_variance() {
    let mut gp = Gp::<_, 4>::new(Boxcar, Noise::variance(0.5));
    gp.observe_all([(-0.75, 0.0), (0.75, 0.0)]).unwrap();
    assert_eq!(gp.predict(0.0).variance, 0.0);
    assert_refused(&mut gp, Error::PrecisionLost, |gp| gp.observe(0.0, 0.0));
    gp.observe_all([(-0.75, 0.0), (0.75, 0.0)]).unwrap();
    assert_eq!(gp.try_predict(0.0), Err(Error::PrecisionLost));
}

#[test]
fn overflow_is_reported() {
    let mut model = LinearModel::new(
        features::FromFn::new(|x: [f32; 1]| x),
        WeightPrior::variance(1.0),
        Noise::variance(0.01),
    );
    assert_refused(&mut model, Error::Overflow, |model| model.observe(1e20, 1e20));
    assert_eq!(model.try_predict(1e20), Err(Error::Overflow));
    let mut gp = Gp::<_, 2>::new(kernel::Linear::new(), Noise::variance(0.01_f32));
    assert_refused(&mut gp, Error::Overflow, |gp| gp.observe(1e20, 1.0));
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

#[test]
fn borrowed_buffers_start_empty_and_behave_the_same() {
    let (mut buffers, mut owned) = (Buffers::default(), gp::<f32>(0.01));
    owned.observe(0.0, 1.0).unwrap();
    for _ in 0..2 {
        let mut borrowed = Gp::new_in(smooth::<f32>(), Noise::variance(0.01), &mut buffers);
        borrowed.observe(0.0, 1.0).unwrap();
        assert_eq!(saved(&borrowed), saved(&owned));
        let _: &Gp<_, 9, _> = &borrowed;
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn slopes_equal_finite_differences(readings in readings::<f64>(), x in strategies::input(-2.0..=2.0)) {
        fn check(mut model: impl Slope<Scalar = f64, Input = Vector2<f64>> + Model, readings: &Readings<f64>, x: Vector2<f64>) {
            model.observe_all(readings).unwrap();
            let slopes = model.slopes(x).unwrap();
            for (i, step) in [Vector2::x(), Vector2::y()].into_iter().enumerate() {
                let (above, below) = (model.predict(x + step * 1e-5), model.predict(x - step * 1e-5));
                assert_close(slopes.mean[i], (above.mean - below.mean) / 2e-5, 1e-6);
                assert_close(slopes.variance[i], (above.variance - below.variance) / 2e-5, 1e-6);
            }
            assert_eq!(model.slopes([0.0, f64::NAN]), Err(Error::NonFiniteInput));
        }
        let (process, noise) = ((kernel::Matern52::new(1.5) + kernel::Linear::new()).with_mean(3.0), Noise::std_dev(0.1));
        check(Gp::<_, 14>::new(process, noise), &readings, x);
        check(LinearModel::new(features::Monomials::<_, 2, 2, 6>::new(), WeightPrior::variance(2.0), noise), &readings, x);
        let mut sparse = SparseGp::<_, 7>::new(process, noise);
        sparse.place_on_grid([-2.0..=2.0, -1.0..=1.0], [3, 2]).unwrap();
        check(sparse, &readings, x);
    }
}

#[test]
fn the_slope_exists_at_a_reading() {
    let mut gp = Gp::<_, 2>::new(kernel::Matern32::new(1.0_f32), Noise::variance(0.01));
    gp.observe_all([(0.0, 0.0), (1.0, 1.0)]).unwrap();
    assert_close(gp.slopes(0.0).unwrap().mean[0], 0.681_621, 1e-6);
    let mut model = quadratic::<f32>(0.01);
    model.observe(1.0, 3.01).unwrap();
    assert_close(model.slopes(2.0).unwrap().mean[0], 5.0, 1e-6);
}

#[test]
fn leave_one_out_equals_refitting() {
    let readings =
        [(0.0, 0.1, 0.1), (0.7, 0.8, 0.3), (1.1, 3.0, 0.1), (2.0, 0.9, 0.2), (2.6, 0.4, 0.1)];
    let mut full = gp::<f64>(0.01);
    assert_eq!(full.leave_one_out_accuracy(), Err(Error::NotEnoughData));
    full.observe_all(readings.map(|(x, y, noise)| (x, y, Noise::std_dev(noise)))).unwrap();
    let (mut squares, mut covered) = (0.0, 0.0);
    for ((index, (x, y, noise)), left_out) in
        readings.into_iter().enumerate().zip(full.leave_one_out())
    {
        let mut rest = full.clone();
        rest.remove(index).unwrap();
        let p = rest.predict(x);
        assert_all_close(
            &[left_out.mean, left_out.variance, left_out.noise_variance],
            &[p.mean, p.variance, noise * noise],
            1e-12,
        );
        squares += (y - p.mean).powi(2);
        covered += f64::from((y - p.mean).abs() < 1.96 * left_out.observed_std_dev());
    }
    let accuracy = full.leave_one_out_accuracy().unwrap();
    assert!(accuracy.count() == 5 && covered > 0.0 && covered < 5.0);
    assert_all_close(
        &[accuracy.rmse().unwrap(), accuracy.coverage().unwrap()],
        &[(squares / 5.0_f64).sqrt(), covered / 5.0],
        1e-12,
    );
}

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

#[test]
fn a_kernel_sums_over_all_of_many_inputs() {
    let gram =
        kernel::SquaredExponential::new(10.0).gram(&[[0.0; 6], [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]]);
    assert_close(gram[(0, 1)], (-91.0_f64 / 200.0).exp(), 1e-15);
}
