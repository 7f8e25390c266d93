//! The wrapper keeps the promises of every model.

use super::{Bench, NOISE, linear};
use crate::common::*;
use picogp::Error;
use picogp::prelude::*;

in_both_precisions!(bad_data_changes_nothing);
fn bad_data_changes_nothing<T: Real>() {
    let (one, nan) = (T::ONE, real::<T>(f64::NAN));
    let mut model = taught(Robust::new(stock::gp::<T>()), 0..10);
    for (reading, cause) in [
        ((nan, one, None), Error::NonFiniteInput),
        ((one, nan, None), Error::NonFiniteTarget),
        ((one, largest(), None), Error::Overflow),
        ((one, one, Some(Noise::variance(nan))), Error::InvalidNoise),
        ((one, one, Some(Noise::variance(T::ZERO))), Error::InvalidNoise),
    ] {
        assert_refused(&mut model, cause, |model| model.observe_all([(one, one, None), reading]));
    }
    assert_refused(&mut model, Error::NonFiniteTarget, |model| model.observe(one, nan));
    assert_refused(&mut model, Error::Full, |model| model.observe_all([(one, one); 14]));
    assert_eq!(model.band(nan), Err(Error::NonFiniteInput));

    let mut exact = Robust::new(gp::<T>(0.0));
    assert_refused(&mut exact, Error::InvalidNoise, |model| model.observe(one, one));
    let mut empty = Robust::new(SparseGp::<_, 2>::new(smooth(), stock::noise()));
    assert_refused(&mut empty, Error::NoInducingPoints, |model| model.observe(one, real(1e3)));
    assert_refused(&mut empty, Error::NoInducingPoints, |model| model.observe_all([(one, one)]));
}

#[test]
fn outliers_keep_the_clock_going() {
    fn check<M: Persist<Scalar = f32, Input = u64>>(model: M) {
        let mut model = taught(Robust::new(model), 0..10);
        for (time, y) in [(11, 1e3), (13, -1e3), (15, 1e6)] {
            assert_eq!(model.observe(time, y), Ok(Verdict::Outlier));
        }
        for (time, cause) in [(14, Error::TimeRunsBackwards), (19, Error::GapTooLong)] {
            assert_refused(&mut model, cause, |model| model.observe(time, 1e3));
            assert_refused(&mut model, cause, |model| model.observe_all([(16, 0.0), (time, 0.0)]));
        }
        assert_refused(&mut model, Error::TimeRunsBackwards, |model| {
            model.observe_all([(17, 0.0), (16, 0.0)])
        });
        assert_eq!(model.observe(17, 0.0), Ok(Verdict::Normal));
    }
    let mut temporal = stock::temporal();
    let mut dynamic = DynamicGp::new(term::RandomWalk::new(1.0, 1), stock::noise());
    temporal.set_longest_gap(2);
    dynamic.set_longest_gap(2);
    check(Robust::new(temporal.clone()));
    check(temporal);
    check(dynamic);
}

#[test]
fn own_noises_are_scaled_as_the_guess_is() {
    let (mut model, mut random) = (Robust::new(linear::<f64>(0.01)), Random::new(4));
    for index in 0..1000 {
        let own = [0.01, 1.0][index % 2];
        let y = 10.0 * own * random.normal();
        model.observe_with_noise(random.normal(), y, Noise::std_dev(own)).unwrap();
    }
    assert_close(model.noise().to_std_dev() / 0.1, 1.0, 0.2);
}

#[test]
fn every_verb_sees_the_offset_and_a_record_holds_it() {
    let fresh = Robust::new(quadratic::<f64>(NOISE * NOISE));
    let mut bench = Bench::new(quadratic::<f64>(NOISE * NOISE));
    bench.read_well(100);
    bench.level += 50.0;
    // Saved in the middle of a run.
    bench.read_well(2);
    let record = saved(&bench.model);
    bench.model.clear();
    assert!(saved(&bench.model) == saved(&fresh));
    bench.model.restore(&record).unwrap();
    assert_eq!(bench.read_well(2).steps, 1);

    let (model, x) = (&bench.model, 0.5);
    let (prediction, joint) = (model.predict(x), model.predict_joint_observed(&[x]).unwrap());
    assert_close(prediction.mean, 51.0, 0.003);
    assert_all_close(&[model.predict_mean(x), joint.mean()[0]], &[prediction.mean; 2], 1e-14);
    assert_close(joint.covariance()[0], prediction.observed_variance(), 1e-14);
    assert_close(model.slopes(x).unwrap().mean[0], 1.0, 0.1);
    assert_eq!(quadratic::<f64>(NOISE * NOISE).restore(&record), Err(Error::DifferentModel));
}

/// A discounted reading is one with more noise.
#[test]
fn a_discount_is_a_fit_with_more_noise() {
    fn check(fresh: impl Line<f64> + Clone) {
        let readings = [(0.0, 1.0), (3.0, -1.0), (4.0, 2.0), (9.0, 0.5)];
        let (mut discounted, mut noisier) = (fresh.clone(), fresh);
        discounted.observe_all(readings).unwrap();
        discounted.discount(0.01);
        noisier.observe_all(readings.map(|(x, y)| (x, y, Noise::std_dev(5.0)))).unwrap();
        [1.0, 6.0]
            .into_iter()
            .for_each(|x| assert_agree(discounted.predict(x), noisier.predict(x), 1e-10));
    }
    let mut sparse = SparseGp::<_, 4>::new(rough(4.0), Noise::std_dev(0.5));
    sparse.place_at([0.0, 3.0, 4.0, 9.0]).unwrap();
    check(sparse);
    check(quadratic(0.25));
    check(gp(0.25));
}

#[test]
fn a_step_is_the_mean_of_its_errors_and_an_outlier_counts_for_less_the_further_off_it_is() {
    let mut model = Robust::new(linear::<f64>(NOISE));
    model.observe_all((0..200).map(|i| (0.5, 1.4 * NOISE * f64::from(2 * i).sin()))).unwrap();
    let level = model.predict(0.5).mean;
    let verdicts = [4.9, 5.1, 4.8, 5.2].map(|y| model.observe(0.5, y).unwrap());
    assert_eq!(verdicts[3], Verdict::Step);
    assert!((model.offset() - (5.0 - level)).abs() < 1e-9);

    // The pull of an error of z deviations is that of z = 3, times 3/z.
    let before = model.predict(0.5);
    let pull = |deviations: f64| {
        let mut model = model.clone();
        let verdict = model.observe(0.5, before.mean + deviations * before.observed_std_dev());
        (verdict.unwrap(), model.predict(0.5).mean - before.mean)
    };
    let [normal, outlier, wild] = [2.0, 5.0, 7.0].map(pull);
    assert_eq!(
        [normal.0, outlier.0, wild.0],
        [Verdict::Normal, Verdict::Outlier, Verdict::Outlier]
    );
    assert_close(outlier.1 / normal.1, (3.0 * 3.0 / 5.0) / 2.0, 0.1);
    assert_eq!(wild.1, 0.0);
}
