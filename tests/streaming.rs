//! The four ways to keep learning: windows, forgetting, the sparse model and the temporal one.

mod common;

use common::*;
use nalgebra::{SMatrix, SVector, Vector2};
use picogp::policy::WhenFull;
use picogp::prelude::*;
use picogp::verify::strategies;
use picogp::{Error, ExactGp, Gaussian, StateSpace};
use proptest::prelude::*;

type Rough<T> = kernel::WithMean<kernel::Scaled<kernel::Matern32<T, 2>>>;

fn rough<T: Real>() -> Rough<T> {
    kernel::Matern32::new(real(1.5)).with_variance(real(2.0)).with_mean(real(0.5))
}

fn smooth<T: Real>() -> kernel::SquaredExponential<T> {
    kernel::SquaredExponential::new(T::ONE)
}

/// A reading, and maybe a removal.
type Step<T> = ((Vector2<T>, T), Option<usize>);

/// Applies the steps, and compares with a fresh fit after each.
fn follow<T: Real, const N: usize, W: WhenFull>(steps: &[Step<T>], drops_oldest: bool) {
    let mut model = ExactGp::<_, N, W>::new(rough(), Noise::std_dev(real(0.3)));
    let mut held: Vec<(Vector2<T>, T, Noise<T>)> = Vec::new();
    for (step, &((x, y), removal)) in steps.iter().enumerate() {
        let mut fresh = Gp::<_, N>::new(rough(), model.noise());
        if model.is_full() {
            // The reading that tells least has the highest share of noise in what the others predict.
            fresh.observe_all(&held).unwrap();
            let shares: Vec<T> =
                fresh.leave_one_out().map(|p| p.noise_variance / p.observed_variance()).collect();
            let before: Vec<_> = model.readings().collect();
            let mut next = model.clone();
            next.observe(x, y).unwrap();
            let after: Vec<_> = next.readings().take(N - 1).collect();
            let explains = |&i: &usize| [&before[..i], &before[i + 1..]].concat() == after;
            let is_due = |&i: &usize| {
                if drops_oldest {
                    i == 0
                } else {
                    shares.iter().all(|&s| s <= shares[i] + real(1e-4))
                }
            };
            held.remove(
                (0..N).filter(explains).find(is_due).expect("the right reading is dropped"),
            );
        }
        held.push((x, y, Noise::std_dev(real(0.2 + 0.013 * (step % 7) as f64))));
        model.observe_all(held.last()).unwrap();
        if let Some(index) = removal.filter(|&index| index < held.len()) {
            let (x, y, _) = held.remove(index);
            assert_eq!(model.remove(index), Ok((x, y)));
        }
        fresh.clear();
        fresh.observe_all(&held).unwrap();
        assert!(model.readings().eq(fresh.readings()));
        let tolerance = by_precision::<T>(1e-4, 1e-12);
        assert_close(model.log_marginal_likelihood(), fresh.log_marginal_likelihood(), tolerance);
        for query in [x, -x] {
            assert_agree(model.predict(query), fresh.predict(query), tolerance);
        }
    }
}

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

fn check_temporal<T: Real, K>(kernel: K, steps: &[(u64, T)])
where
    K: StateSpace<Scalar = T, Input = SVector<T, 1>> + kernel::Stationary + Copy,
{
    let (noise, tolerance) = (Noise::std_dev(real(0.3)), by_precision::<T>(2e-4, 1e-11));
    let mut temporal = TemporalGp::new(kernel.with_variance(real(2.0)).with_mean(real(0.5)), noise);
    let mut exact =
        Gp::<_, 12>::new(kernel.over_time().with_variance(real(2.0)).with_mean(real(0.5)), noise);
    let mut time = 1_800_000_000_000;
    for (step, &(gap, y)) in steps.iter().enumerate() {
        time += gap;
        assert_agree(temporal.predict(time), exact.predict(time), tolerance);
        let reading = [(time, y, Noise::std_dev(real(0.2 + 0.1 * (step % 3) as f64)))];
        temporal.observe_all(reading).and(exact.observe_all(reading)).unwrap();
        assert_close(
            temporal.log_marginal_likelihood(),
            exact.log_marginal_likelihood(),
            tolerance,
        );
    }
}

in_both_precisions! {
    proptest! {
        #![proptest_config(seeded(24))]

        #[test]
        fn any_adds_and_removes_equal_a_fresh_fit(
            readings in strategies::data_set::<T, 2>(-2.0..=2.0, 48),
            removals in proptest::collection::vec(proptest::option::weighted(0.2, 0..13_usize), 48),
        ) {
            let steps: Vec<_> = readings.into_iter().zip(removals).collect();
            follow::<T, 1, picogp::policy::DropOldest>(&steps, true);
            follow::<T, 5, picogp::policy::DropOldest>(&steps, true);
            follow::<T, 12, picogp::policy::DropOldest>(&steps, true);
            follow::<T, 10, picogp::policy::DropOldest>(&steps, true);
            follow::<T, 9, picogp::policy::DropLeastInformative>(&steps, false);
        }

        #[test]
        fn inducing_points_at_the_data_give_the_kernel_view(readings in strategies::data_set::<T, 2>(-2.0..=2.0, 10), x in strategies::input(-4.0..=4.0)) {
            let (mut sparse, mut exact) = (SparseGp::<_, 11>::new(rough(), Noise::std_dev(0.3)), Gp::<_, 10>::new(rough(), Noise::std_dev(0.3)));
            sparse.place_at(readings.iter().map(|(x, _)| x)).unwrap();
            sparse.set_jitter(real(by_precision::<T>(3e-6, 1e-12))).unwrap();
            sparse.observe_all(&readings).and(exact.observe_all(&readings)).unwrap();
            let (tolerance, queries) = (by_precision::<T>(5e-3, 1e-8), [x, readings[0].0]);
            queries.into_iter().for_each(|x| assert_agree(sparse.predict(x), exact.predict(x), tolerance));
            assert_close(sparse.log_marginal_likelihood(), exact.log_marginal_likelihood(), tolerance);
            let (ours, theirs) = (sparse.predict_joint(&queries).unwrap(), exact.predict_joint(&queries).unwrap());
            assert_all_close(ours.mean().as_slice(), theirs.mean().as_slice(), tolerance);
            assert_all_close(ours.covariance().as_slice(), theirs.covariance().as_slice(), tolerance);
            prop_assert_eq!(sparse.prior_joint(&queries), exact.prior_joint(&queries));
        }

        #[test]
        fn the_temporal_model_is_the_kernel_view(steps in proptest::collection::vec((prop_oneof![0..3_u64, 0..400_u64, 0..4000_u64, 0..100_000_u64], strategies::scalar::<T>(-2.0..=2.0)), 12)) {
            check_temporal(kernel::Matern12::new(1000.0), &steps);
            check_temporal(kernel::Matern32::new(1000.0), &steps);
            check_temporal(kernel::Matern52::new(1000.0), &steps);
        }
    }

    #[test]
    fn a_window_takes_a_batch_of_any_length_or_none_of_it() {
        let line = |range: std::ops::Range<i32>| range.map(|i| (real::<T>(i.into()), real::<T>(f64::from(i).sin())));
        let mut window = Window::<_, 6>::new(smooth::<T>(), Noise::std_dev(0.0));
        window.observe_all(line(0..5)).unwrap();
        assert_refused(&mut window, Error::PrecisionLost, |window| window.observe(1.0, 3.0));
        assert_refused(&mut window, Error::Overflow, |window| window.observe_all(line(5..20).chain([(0.5, T::MAX)])));
        window.observe_all(line(5..20)).unwrap();
        assert!(window.readings().map(|(x, y)| (x[0], y)).eq(line(14..20)));
        assert_refused(&mut window, Error::NonFiniteTarget, |window| window.observe_all(line(5..20).chain([(0.5, T::NAN)])));
        assert_refused(&mut window, Error::Overflow, |window| window.observe(0.5, T::MAX));
    }
}

#[test]
fn a_window_with_little_noise_stays_accurate() {
    let mut window = Window::<_, 16>::new(smooth::<f32>(), Noise::variance(1e-5));
    let mut random = Random::new(1);
    for _ in 0..2000 {
        let x = random.uniform(-3.0, 3.0).round() as f32;
        window.observe(x, x.sin()).unwrap();
        assert!((window.predict(x).mean - x.sin()).abs() < 1e-4);
    }
    let mut lenient = Window::<_, 4>::new(smooth::<f32>(), Noise::variance(1e-12));
    lenient.observe_all([(0.0, 1.0), (0.0, 2.0)]).unwrap();
    assert_close(lenient.predict(0.0).mean, 1.5, 0.02);
    assert_close(lenient.predict(0.0).variance / (32.0 * f32::EPSILON), 1.0, 0.1);
}

#[test]
fn keeping_what_tells_most_survives_a_dwelling_sensor() {
    fn worst_error<W: WhenFull>() -> f32 {
        let (mut model, mut random) =
            (ExactGp::<_, 24, W>::new(smooth(), Noise::std_dev(0.05)), Random::new(2));
        for step in 0..1000 {
            let x =
                if step < 100 { random.uniform(-3.0, 3.0) } else { 1.0 + 0.01 * random.normal() };
            model.observe(x as f32, (x.sin() + 0.05 * random.normal()) as f32).unwrap();
        }
        (-10..=10)
            .map(|i| 0.28 * i as f32)
            .map(|x| (model.predict(x).mean - x.sin()).abs())
            .fold(0.0, f32::max)
    }
    let (plain, informative) = (
        worst_error::<picogp::policy::DropOldest>(),
        worst_error::<picogp::policy::DropLeastInformative>(),
    );
    println!("worst error: plain {plain:.2}, informative {informative:.2}");
    assert!(informative < 0.15 && plain > 0.9);
}

#[test]
fn a_window_over_time_does_not_age() {
    let run = |start: u64| {
        let ten_seconds = kernel::SquaredExponential::new(10_000.0_f32).over_time();
        let mut window = Window::<_, 32>::new(ten_seconds, Noise::std_dev(0.1));
        let step = |i: u64| {
            window.observe(start + 997 * i, (i as f32 / 10.0).sin()).unwrap();
            window.predict(start + 997 * i + 500)
        };
        (0..60).map(step).collect::<Vec<_>>()
    };
    assert_close(run(0)[59].mean, 5.95_f64.sin(), 0.1);
    assert_eq!(run(180 * 86_400_000), run(0));
    assert_eq!(run(1_800_000_000_000), run(0));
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
fn the_sparse_model_is_near_the_exact_one_and_returns_to_the_prior() {
    let mut random = Random::new(4);
    let readings: Vec<(f32, f32)> = (0..100)
        .map(|_| random.uniform(-3.0, 3.0))
        .collect::<Vec<_>>()
        .into_iter()
        .map(|x| (x as f32, (x.sin() + 0.1 * random.normal()) as f32))
        .collect();
    let mut exact = Gp::<_, 100>::new(smooth::<f64>(), Noise::std_dev(0.1));
    exact.observe_all(readings.iter().map(|&(x, y)| (f64::from(x), f64::from(y)))).unwrap();
    let mut buffers = SparseBuffers::<_, 20>::new();
    for from_data in [false, true] {
        let mut sparse = SparseGp::new_in(smooth::<f32>(), Noise::std_dev(0.1), &mut buffers);
        assert_eq!(sparse.log_marginal_likelihood(), 0.0);
        if from_data {
            sparse.place_among(readings.iter().map(|(x, _)| x))
        } else {
            sparse.place_on_grid([-3.75..=3.75], [16])
        }
        .unwrap();
        assert!(sparse.inducing_points().len() < 20);
        sparse.observe_all(&readings).unwrap();
        (-11..=11)
            .map(|i| i as f32 / 4.0)
            .for_each(|x| assert_agree(sparse.predict(x), exact.predict(f64::from(x)), 6e-3));
        assert_eq!(
            (
                sparse.predict(30.0).mean,
                sparse.predict(30.0).variance,
                sparse.unexplained_variance(30.0)
            ),
            (0.0, 1.0, Ok(1.0))
        );
        assert_close(sparse.estimate_noise().unwrap().to_std_dev(), 0.1, 0.015);

        sparse.set_forgetting(0.98).unwrap();
        (0..1500).for_each(|_| sparse.observe(-2.0, 1.0).unwrap());
        assert_close(sparse.predict(-2.0).mean, 1.0, 1e-3);
        assert!((0.9..=1.0).contains(&sparse.predict(2.5).variance));
    }
}

#[test]
fn a_failed_placement_changes_nothing() {
    let mut sparse = SparseGp::<_, 6>::new(rough::<f32>(), Noise::std_dev(0.1));
    assert_refused(&mut sparse, Error::NoInducingPoints, |model| model.observe([0.0; 2], 1.0));
    sparse.place_on_grid([0.0..=2.0, 0.0..=4.0], [3, 1]).unwrap();
    assert_eq!(sparse.inducing_points(), [0.0, 1.0, 2.0].map(|x| Vector2::new(x, 2.0)));
    sparse.observe([0.5; 2], 1.0).unwrap();
    assert_refused(&mut sparse, Error::Full, |model| {
        model.place_on_grid([0.0..=1.0, 0.0..=1.0], [usize::MAX, 2])
    });
    assert_refused(&mut sparse, Error::InvalidRange, |model| {
        model.place_on_grid([0.0..=1.0, 0.0..=f32::NAN], [2, 2])
    });
    assert_refused(&mut sparse, Error::Full, |model| model.place_at((0..7).map(|i| [i as f32; 2])));
    assert_refused(&mut sparse, Error::NonFiniteInput, |model| {
        model.place_among([[1.0; 2], [f32::NAN; 2]])
    });
    assert_refused(&mut sparse, Error::NoInducingPoints, |model| {
        model.place_on_grid([0.0..=1.0, 0.0..=1.0], [0, 2])
    });
    assert_refused(&mut sparse, Error::InvalidJitter, |model| model.set_jitter(0.0));
    assert_refused(&mut sparse, Error::Overflow, |model| {
        model.observe_all([([0.0; 2], 1.0), ([1.0; 2], f32::MAX)])
    });
    assert_refused(&mut sparse, Error::NonFiniteInput, |model| {
        model.observe([0.0, f32::INFINITY], 1.0)
    });
    assert!(!sparse.predict([0.0, f32::INFINITY]).is_valid());
}

#[test]
fn time_cannot_run_backwards() {
    let mut model = TemporalGp::new(kernel::Matern32::new(5.0_f32), Noise::std_dev(0.1));
    assert_refused(&mut model, Error::TimeRunsBackwards, |model| {
        model.observe_all([(0, 1.0), (2, 1.0), (1, 1.0)])
    });
    model.observe_all([(0, 1.0), (2, 1.0), (2, 1.1)]).unwrap();
    assert_refused(&mut model, Error::TimeRunsBackwards, |model| model.observe(1, 1.0));
    assert_refused(&mut model, Error::NonFiniteTarget, |model| model.observe(3, f32::NAN));
    assert_refused(&mut model, Error::Overflow, |model| model.observe(3, f32::MAX));
    assert_eq!((model.last_time(), model.try_predict(1)), (Some(2), Err(Error::TimeRunsBackwards)));
    assert_close(model.predict(u64::MAX).variance, 1.0, 1e-6);
    model.clear();
    model.observe_with_noise(0, 1.0, Noise::std_dev(0.0)).unwrap();
    assert_refused(&mut model, Error::PrecisionLost, |model| {
        model.observe_with_noise(0, 2.0, Noise::std_dev(0.0))
    });
}

#[test]
fn the_rate_is_the_derivative_of_the_kernel_view() {
    let (kernel, noise) = (kernel::Matern52::new(100.0).with_variance(2.0), Noise::std_dev(0.1));
    let (mut temporal, mut exact) =
        (TemporalGp::new(kernel, noise), Gp::<_, 4>::new(kernel, noise));
    for (time, y) in [(0_u32, 0.0), (30, 0.5), (45, 0.6), (90, 1.5)] {
        temporal.observe(u64::from(time), y).and(exact.observe(f64::from(time), y)).unwrap();
    }
    let difference = exact
        .predict_joint(&[99.99, 100.01])
        .unwrap()
        .affine(&SMatrix::from([[-50.0], [50.0]]), 0.0)
        .unwrap();
    let rate = temporal.rate(100).unwrap();
    assert_all_close(
        &[rate.mean / difference.mean()[0], rate.variance / difference.covariance()[0]],
        &[1.0; 2],
        1e-5,
    );
}

#[test]
fn the_units_of_the_target_do_not_matter() {
    fn check<M: Model<Scalar = f32, Input = Vector2<f32>>>(
        new: impl Fn(Rough<f32>, Noise<f32>) -> M,
    ) {
        let run = |unit: f32| {
            let process = kernel::Matern32::new(6.0).with_variance(unit * unit).with_mean(unit);
            let mut model = new(process, Noise::std_dev(0.01 * unit));
            (0..20)
                .map(|i| i as f32 / 10.0)
                .for_each(|x| model.observe([x, 0.0], x.sin() * unit).unwrap());
            let prediction = model.predict([1.05, 0.0]);
            [prediction.mean / unit, prediction.std_dev() / unit * 100.0]
        };
        for unit in [1e-12, 1e-9, 1e12] {
            assert_all_close(&run(unit), &run(1.0), 0.02);
        }
    }
    check(Window::<_, 9>::new);
    check(|process, noise| {
        let mut model = SparseGp::<_, 5>::new(process, noise);
        model.place_on_grid([0.0..=2.0, -1.0..=1.0], [5, 1]).map(|()| model).unwrap()
    });
}

#[test]
fn removing_one_of_two_close_readings_loses_no_digits() {
    // The second reading's pivot grows by 10¹², which the cheaper rotation cannot follow.
    let readings: Vec<_> =
        [0.0, 1e-6].into_iter().chain((1..12).map(f64::from)).map(|x| (x, x.sin())).collect();
    let fresh = Gp::<_, 13>::new(smooth::<f64>(), Noise::variance(1e-13));
    let (mut reduced, mut direct) = (fresh.clone(), fresh);
    reduced.observe_all(&readings).and(direct.observe_all(&readings[1..])).unwrap();
    reduced.remove(0).unwrap();
    for x in [0.5, 3.5, 4.5, 5.5] {
        assert_close(reduced.predict(x).mean, direct.predict(x).mean, 1e-14);
        assert_close(reduced.predict(x).variance, direct.predict(x).variance, 1e-14);
    }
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
