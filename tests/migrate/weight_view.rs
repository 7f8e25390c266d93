//! The weight view exchanges its prior, and scales its readings to another noise.

use super::*;
use nalgebra::Matrix3;
use picogp::{Error, Gaussian};
use proptest::prelude::*;

type Parabola<T> = LinearModel<features::Quadratic<T>, 3>;

fn model<T: Real>(prior: WeightPrior<T, 3>, noise: f64) -> Parabola<T> {
    LinearModel::new(features::Quadratic::new(), prior, Noise::std_dev(real(noise)))
}

fn correlated<T: Real>(variance: f64) -> WeightPrior<T, 3> {
    let covariance = Matrix3::new(0.1, 0.05, 0.0, 0.05, 1.0, -0.5, 0.0, -0.5, 2.0) * variance;
    let gaussian = Gaussian::new([0.0, 0.1, -1.0].map(real), covariance.map(real::<T>));
    WeightPrior::from_gaussian(&gaussian.unwrap()).unwrap()
}

#[test]
fn another_prior_and_noise_give_a_fresh_fit() {
    let settings = || (-2.0..2.0, -1.5..0.0).prop_map(|(a, b)| (10_f64.powf(a), 10_f64.powf(b)));
    for_all(64, (settings(), settings(), 0..40_usize), |(old, new, count)| {
        let (old, new) =
            (model(correlated::<f64>(old.0), old.1), model(WeightPrior::variance(new.0), new.1));
        assert_outcome(
            against_fresh_fit(old.clone(), new.clone(), &wave(count), 16.0),
            [3, 0, 0],
            1e-6,
        );
        assert_outcome(against_fresh_fit(new, old, &wave(count), 16.0), [3, 0, 0], 1e-6);
    });
}

#[test]
fn f32_is_accurate_or_says_that_it_is_not() {
    let (tight, vague) =
        (model(correlated::<f32>(1.0), 0.3), model(WeightPrior::variance(1e6), 0.1));
    assert_outcome(
        against_fresh_fit(tight.clone(), vague.clone(), &wave(200), 16.0),
        [3, 0, 0],
        1e-3,
    );
    assert_outcome(
        against_fresh_fit(vague.clone(), tight.clone(), &wave(2), 16.0),
        [3, 0, 0],
        1e-3,
    );

    // Two readings leave one direction to the old prior alone, which cannot be taken out to seven digits.
    let (mut old, mut new) = (tight, vague.clone());
    old.observe_all(wave::<f32>(2)).unwrap();
    assert!(new.migrate(&bytes_of(old.record())).unwrap().approximate > 0);
    assert!(new.predict(20.0).variance <= vague.predict(20.0).variance);
    assert!(new.predict(20.0).variance > 100.0 * old.predict(20.0).variance);
}

#[test]
fn a_model_that_forgets_takes_another_prior_and_noise() {
    let mut tighter = model(correlated::<f64>(0.1), 0.1);
    tighter.set_forgetting(0.96875).unwrap();
    assert_outcome(against_fresh_fit(stock::linear(), tighter, &wave(100), 16.0), [0, 3, 0], 0.02);
}

#[test]
fn own_noises_make_a_new_noise_approximate_but_not_a_new_prior() {
    let old = bytes_of(taught(model(correlated::<f64>(1.0), 0.25), 0..9).record());
    let mut new = model(WeightPrior::variance(9.0), 0.25);
    let fresh = taught(new.clone(), 0..9);
    let migration = new.migrate(&old).unwrap();
    assert_outcome((counts(migration), largest_errors(&new, &fresh, 16.0)), [3, 0, 0], 1e-9);
    assert_eq!(model(correlated::<f64>(1.0), 0.1).migrate(&old).map(counts), Ok([0, 3, 0]));
}

#[test]
fn a_learnt_noise_outlives_another_guess() {
    let mut old = Robust::new(model(WeightPrior::variance(4.0_f64), 1.0));
    old.observe_all(wave::<f64>(100)).unwrap();
    let mut new = Robust::new(model(WeightPrior::variance(4.0), 0.3));
    assert!(new.migrate(&bytes_of(old.record())).unwrap().is_exact());
    assert_agree(new.predict(3.0), old.predict(3.0), 1e-9);
    assert_close(new.log_marginal_likelihood(), old.log_marginal_likelihood(), 1e-9);
}

#[test]
fn a_weight_can_be_fixed_but_not_set_free() {
    let (free, line) = (WeightPrior::variance(4.0_f64), WeightPrior::variances([0.0, 4.0, 4.0]));
    assert_outcome(
        against_fresh_fit(model(free, 0.1), model(line, 0.1), &wave(20), 16.0),
        [3, 0, 0],
        1e-9,
    );
    assert_outcome(
        against_fresh_fit(model(line, 0.1), model(line, 0.5), &wave(20), 16.0),
        [3, 0, 0],
        1e-9,
    );
    let bytes = bytes_of(taught(model(line, 0.1), 0..9).record());
    for new in [model(free, 0.1), model(line.with_mean([1.0, 0.0, 0.0]), 0.1), model(line, 0.0)] {
        assert_refused(&mut taught(new, 1..2), Error::NotInRecord, |model| model.migrate(&bytes));
    }
}

#[test]
fn other_features_and_a_noise_out_of_range_are_refused() {
    let bytes = bytes_of(taught(stock::linear::<f32>(), 0..9).record());
    let own = features::FromFn::new(|[x]: [f32; 1]| [1.0, x, x * x]);
    let mut other = LinearModel::new(own, WeightPrior::variance(4.0), stock::noise());
    assert_refused(&mut other, Error::DifferentModel, |model| model.migrate(&bytes));
    let mut plain = model(WeightPrior::variance(4.0_f32), 0.25);
    plain.observe_all(wave::<f32>(9)).unwrap();
    let bytes = saved(&plain);
    let mut tiny = model(WeightPrior::variance(4.0_f32), 1e-18);
    assert_refused(&mut tiny, Error::Overflow, |model| model.migrate(&bytes));
}

/// Version 1 lacks the old prior, so the firmware has to bring it.
#[test]
fn the_golden_file_goes_by_way_of_its_own_model() {
    let mut new = model(correlated::<f64>(0.1), 0.25);
    new.set_forgetting(0.96875).unwrap();
    let (fresh, bytes) = (taught(new.clone(), 0..9), golden::<f64>(1, "linear"));
    assert_refused(&mut new, Error::NotInRecord, |model| model.migrate(&bytes));
    let mut old = stock::linear::<f64>();
    old.restore(&bytes).unwrap();
    let migration = new.migrate(&bytes_of(old.record())).unwrap();
    assert_outcome((counts(migration), largest_errors(&new, &fresh, 16.0)), [0, 3, 0], 0.01);
}

#[test]
fn several_outputs_are_carried_together() {
    let wide = |prior, noise| {
        Parabola::<f64>::with_outputs::<2>(features::Quadratic::new(), prior, Noise::std_dev(noise))
    };
    let (mut old, mut new) = (wide(correlated(2.0), 0.1), wide(WeightPrior::variance(0.5), 0.3));
    let readings = Vec::from_iter(wave::<f64>(9).into_iter().map(|(x, y)| (x, [y, 2.0 - y * y])));
    let mut fresh = new.clone();
    old.observe_all(&readings).unwrap();
    fresh.observe_all(&readings).unwrap();
    assert!(new.migrate(&bytes_of(old.record())).unwrap().is_exact());
    for (actual, expected) in new.predict(5.5).into_iter().zip(fresh.predict(5.5)) {
        assert_agree(actual, expected, 1e-6);
    }
}
