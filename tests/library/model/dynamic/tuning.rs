//! Tuning on a recorded stream.

use crate::common::*;
use picogp::Error;
use picogp::prelude::*;
use picogp::term::{Matern, RandomWalk};
use picogp::tune::{Tuner, Workspace};

fn recording<T: Real>() -> Vec<(u64, T)> {
    let (mut random, mut level) = (Random::new(3), 0.0);
    let reading = |step: u64| {
        level = 0.9 * level + random.normal();
        (step * 10, real(level + 1.5 * random.normal()))
    };
    (0..60).map(reading).collect()
}

in_both_precisions!(it_finds_what_the_kernel_view_finds_by_its_exact_gradient);
fn it_finds_what_the_kernel_view_finds_by_its_exact_gradient<T: Real>() {
    let kernel = kernel::Matern12::new(20.0).with_variance(1.0).over_time();
    let mut gp = Gp::<_, 60>::new(kernel, Noise::std_dev(1.0));
    gp.observe_all(recording::<f64>()).unwrap();
    let best = Tuner::new(gp.parameters()).unwrap().run(&mut gp, &mut Workspace::new()).unwrap();

    let term = Matern::new(kernel::Matern12::new(real(20.0)).with_variance(T::ONE));
    let (mut model, recording) = (DynamicGp::new(term, Noise::std_dev(T::ONE)), recording::<T>());
    let report = Tuner::new(model.parameters()).unwrap().run_on(&mut model, &recording).unwrap();
    assert_close(report.log_marginal_likelihood, best.log_marginal_likelihood, 1e-5);
    for (ours, theirs) in model.parameters().zip(gp.parameters()) {
        assert_eq!(ours.name.trim_start_matches("matern."), theirs.name);
        assert_close(ours.value.to_f64() / theirs.value, 1.0, 0.02);
    }
    assert_agree(model.predict(600), gp.predict(600), 0.01);
}

#[test]
fn after_each_step_the_model_is_the_best_so_far() {
    let fresh = DynamicGp::new(RandomWalk::new(0.01_f32, 10), Noise::std_dev(3.0));
    let (mut model, recording) = (taught(fresh.clone(), 900..905), recording::<f32>());
    let mut tuner = Tuner::new(model.parameters()).unwrap();
    tuner.fix("variance").unwrap();
    let mut best = f32::MIN;
    while tuner.step_on(&mut model, &recording).unwrap().is_none() {
        assert!(model.log_marginal_likelihood() >= best && model.parameters().eq(tuner.best()));
        best = model.log_marginal_likelihood();
    }
    let values: Vec<_> = model.parameters().map(|parameter| parameter.value).collect();
    assert!(values[0] == 1.0 && values[1] > 0.5, "{values:?}");
    let mut relearnt = fresh;
    relearnt.set_parameters(&values).and(relearnt.observe_all(&recording)).unwrap();
    assert!(saved(&relearnt) == saved(&model));
}

#[test]
fn every_parameter_can_be_set_and_acts() {
    let model = stock::dynamic::<f64>();
    let names: Vec<_> = model.parameters().map(|parameter| parameter.name).collect();
    let expected = "weights.variance_factor weights.drift_factor trend.variance trend.rise_variance trend.drift \
                    matern.variance matern.lengthscale cycle.variance cycle.lengthscale cycle.period noise_variance";
    assert_eq!(names.join(" "), expected);
    let values: Vec<_> = model.parameters().map(|parameter| parameter.value).collect();
    for index in 0..values.len() {
        let (mut changed, mut values) = (model.clone(), values.clone());
        values[index] *= 2.0;
        changed.set_parameters(&values).unwrap();
        assert!(changed.parameters().map(|parameter| parameter.value).eq(values.clone()));
        let [before, after] = [model.clone(), changed].map(|model| taught(model, 0..9));
        assert_ne!(before.log_marginal_likelihood(), after.log_marginal_likelihood());

        values[index] = f64::NAN;
        let (mut refusing, record) = (before.clone(), saved(&before));
        assert!(refusing.set_parameters(&values).is_err() && saved(&refusing) == record);
    }
}

#[test]
fn a_bad_recording_changes_nothing() {
    let mut model = taught(DynamicGp::new(RandomWalk::new(1.0_f32, 1), Noise::std_dev(1.0)), 0..5);
    let tuner = Tuner::new(model.parameters()).unwrap();
    for (recording, cause) in [
        (&[][..], Error::NotEnoughData),
        (&[(5, 0.0), (4, 0.0)], Error::TimeRunsBackwards),
        (&[(5, 0.0), (6, f32::NAN)], Error::NonFiniteTarget),
    ] {
        assert_refused(&mut model, cause, |model| tuner.clone().run_on(model, recording));
    }
    let mut other = Tuner::new(model.parameters().skip(1)).unwrap();
    assert_refused(&mut model, Error::WrongParameterCount, |model| other.run_on(model, [(0, 0.0)]));
}

#[test]
fn a_factor_multiplies_the_prior_and_a_fixed_cycle_has_no_lengthscale() {
    let gain = features::FromFn::new(|[x]: [f64; 1]| [x]);
    let terms =
        term::Weights::new(gain, WeightPrior::variance(2.0)) + term::Cycle::<_, 1>::new(7.0);
    let mut model = DynamicGp::new(terms, Noise::variance(1.0));
    let names: Vec<_> = model.parameters().map(|parameter| parameter.name).collect();
    assert_eq!(
        names,
        ["weights.variance_factor", "cycle.variance", "cycle.period", "noise_variance"]
    );
    model.set_parameters(&[3.0, 0.5, 7.0, 1.0]).unwrap();
    assert_close(model.predict((0, 1.0)).variance, 3.0 * 2.0 + 0.5, 1e-14);
}

/// Twenty cycles of 50 ticks.
fn tuned_period<T: Real>(given: f64, seed: u64) -> f64 {
    let mut random = Random::new(seed);
    let reading = |step: u64| {
        (
            5 * step,
            real::<T>((std::f64::consts::TAU * step as f64 / 10.0).sin() + 0.2 * random.normal()),
        )
    };
    let recording = Vec::from_iter((0..200).map(reading));
    let mut model =
        DynamicGp::new(term::Cycle::<T, 1>::new(real(given)), Noise::std_dev(real(0.05)));
    let mut tuner = Tuner::new(model.parameters()).unwrap();
    let report = tuner.run_on(&mut model, &recording).unwrap();
    assert!(
        model.parameters().eq(tuner.best())
            && report.log_marginal_likelihood == model.log_marginal_likelihood()
    );
    assert_close(model.noise().to_std_dev(), 0.2, 0.05);
    model.parameters().find(|parameter| parameter.name == "cycle.period").unwrap().value.to_f64()
}

in_both_precisions!(a_period_that_is_off_is_refined_and_a_right_one_stays);
fn a_period_that_is_off_is_refined_and_a_right_one_stays<T: Real>() {
    // These gain or lose more than a whole cycle over the recording.
    for (seed, given) in [(1, 46.5), (2, 53.0)] {
        assert!((tuned_period::<T>(given, seed) - 50.0).abs() < 0.1, "{given}");
        assert_eq!(tuned_period::<T>(50.0, seed), 50.0);
    }
}

#[test]
fn a_name_picks_one_term_or_all_that_have_such_a_parameter() {
    let terms = RandomWalk::new(0.3_f64, 10) + term::Cycle::<_, 1>::new(70.0);
    for (name, expected) in [("walk.variance", [true, false]), ("variance", [true, true])] {
        let mut model = DynamicGp::new(terms, Noise::std_dev(1.0));
        let mut tuner = Tuner::new(model.parameters()).unwrap();
        tuner
            .fix(name)
            .unwrap()
            .fix("period")
            .unwrap()
            .run_on(&mut model, &recording::<f64>())
            .unwrap();
        let values = Vec::from_iter(model.parameters().map(|parameter| parameter.value));
        assert_eq!(([values[0] == 1.0, values[2] == 1.0], values[3]), (expected, 70.0));
    }
}
