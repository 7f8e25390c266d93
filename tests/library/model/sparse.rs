//! The sparse model.

use crate::common::*;
use nalgebra::Vector2;
use picogp::Error;
use picogp::prelude::*;
use picogp::verify::strategies;

in_both_precisions!(inducing_points_at_the_data_give_the_kernel_view);
fn inducing_points_at_the_data_give_the_kernel_view<T: Real>() {
    let readings = strategies::data_set::<T, 2>(span(-2.0, 2.0), 10);
    for_all(24, (readings, strategies::input(span(-4.0, 4.0))), |(readings, x)| {
        let (process, noise) = (rough::<T, 2>(1.5), Noise::std_dev(real(0.3)));
        let (mut sparse, mut exact) =
            (SparseGp::<_, 11>::new(process, noise), Gp::<_, 10>::new(process, noise));
        sparse.place_at(readings.iter().map(|(x, _)| x)).unwrap();
        sparse.set_jitter(real(by_precision::<T>(3e-6, 1e-12))).unwrap();
        sparse.observe_all(&readings).and(exact.observe_all(&readings)).unwrap();
        let (tolerance, queries) = (by_precision::<T>(5e-3, 1e-8), [x, readings[0].0]);
        queries
            .into_iter()
            .for_each(|x| assert_agree(sparse.predict(x), exact.predict(x), tolerance));
        assert_close(sparse.log_marginal_likelihood(), exact.log_marginal_likelihood(), tolerance);
        let (ours, theirs) =
            (sparse.predict_joint(&queries).unwrap(), exact.predict_joint(&queries).unwrap());
        assert_all_close(ours.mean().as_slice(), theirs.mean().as_slice(), tolerance);
        assert_all_close(ours.covariance().as_slice(), theirs.covariance().as_slice(), tolerance);
        assert_eq!(sparse.prior_joint(&queries), exact.prior_joint(&queries));
    });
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
    let mut sparse = SparseGp::<_, 6>::new(rough::<f32, 2>(1.5), Noise::std_dev(0.1));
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
fn the_variational_bound_rises_to_the_exact_likelihood() {
    let (process, noise) = (rough::<f64, 1>(3.0), Noise::std_dev(0.05));
    let reading = |i: u32| {
        (f64::from(i) / 2.0, f64::from(i).sin() / 4.0, Noise::std_dev(0.05 * f64::from(1 + i % 2)))
    };
    let readings: Vec<_> = (0..9).map(reading).collect();
    let mut exact = Gp::<_, 9>::new(process, noise);
    exact.observe_all(&readings).unwrap();
    let gaps = [2, 3, 5, 9].map(|count| {
        let mut sparse = SparseGp::<_, 9>::new(process, noise);
        sparse.set_jitter(1e-13).and(sparse.place_on_grid([0.0..=4.0], [count])).unwrap();
        sparse.observe_all(&readings).unwrap();
        exact.log_marginal_likelihood() - sparse.variational_bound(&readings).unwrap()
    });
    assert!(gaps.is_sorted_by(|a, b| a > b) && gaps[2] > 1.0 && gaps[3].abs() < 1e-8, "{gaps:?}");
}

#[test]
fn greedy_picks_are_the_worst_explained_with_any_scratch() {
    let mut random = Random::new(5);
    let candidates: Vec<_> = (0..40).map(|_| [random.normal(), random.normal()]).collect();
    let mut sparse = SparseGp::<_, 12>::new(rough::<f64, 2>(1.5), Noise::std_dev(0.1));
    sparse.place_among(&candidates).unwrap();
    let picks = sparse.inducing_points().to_vec();
    for (count, room) in [(1, 0), (5, 17), (11, 40), (7, 99)] {
        sparse.place_among_up_to(count, 0.0, &candidates, &mut vec![0.0; room]).unwrap();
        assert_eq!(sparse.inducing_points(), &picks[..count]);
        let next = sparse.unexplained_variance(picks[count]).unwrap();
        assert!(candidates.iter().all(|x| sparse.unexplained_variance(x).unwrap() <= next));
    }
    // The prior variance is 2.
    sparse.place_among_up_to(12, 0.4, &candidates, &mut []).unwrap();
    assert!(sparse.inducing_points().len() < 12);
    assert!(candidates.iter().all(|x| sparse.unexplained_variance(x).unwrap() <= 0.8));
}

in_both_precisions!(readings_beyond_the_points_do_not_bend_the_curve);
fn readings_beyond_the_points_do_not_bend_the_curve<T: Real>() {
    let fresh = SparseGp::<_, 21>::new(kernel::Matern52::new(T::ONE), Noise::std_dev(real(0.01)));
    let readings =
        (0..=220).map(|i| 0.05 * f64::from(i)).map(|x| (real::<T>(x), real::<T>(x.sin())));
    for is_batch in [false, true] {
        let mut sparse = fresh.clone();
        sparse.place_on_grid([span(0.0, 10.0)], [21]).unwrap();
        match is_batch {
            true => sparse.observe_all(readings.clone()).unwrap(),
            false => readings.clone().for_each(|(x, y)| sparse.observe(x, y).unwrap()),
        }
        let score = sparse.score(real::<T>(10.0), real(10.0_f64.sin())).unwrap();
        assert!(score.standardized_residual.abs() < T::ONE, "{score:?}");
    }
}
