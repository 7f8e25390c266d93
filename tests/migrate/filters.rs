//! The temporal and the dynamic model keep their belief about the present, in the new units.

use super::*;
use nalgebra::Matrix2;
use picogp::kernel::Process;
use picogp::term::{Cycle, Matern, RandomWalk, Term, Trend, Weights};
use picogp::{Error, Gaussian, Timed};

fn stream<M: Model<Scalar = f64, Input: At>>(mut model: M, steps: std::ops::Range<u64>) -> M {
    for step in steps {
        let y = 3.0 + (step as f64 / 20.0).sin() + 0.05 * Random::new(step).normal();
        model.observe(M::Input::at(step), y).unwrap();
    }
    model
}

/// The present is about as the old model had it, and soon all is as a fresh fit has it.
fn check<M: Persist<Scalar = f64, Input: At> + Clone>(old: M, new: M, states: usize) -> [M; 2] {
    let (old, mut migrated) = (stream(old, 0..100), new.clone());
    assert_eq!(migrated.migrate(&bytes_of(old.record())).map(counts), Ok([0, states, 0]));
    let [now, before] = [&migrated, &old].map(|model| model.predict(M::Input::at(99)));
    assert!((now.mean - before.mean).abs() < 0.1 * before.std_dev(), "{now:?} {before:?}");

    let [later, fresh] = [stream(migrated.clone(), 100..160), stream(new, 0..160)];
    assert_agree(later.predict(M::Input::at(161)), fresh.predict(M::Input::at(161)), 0.1);
    [old, migrated]
}

fn temporal(
    lengthscale: f64,
    mean: f64,
    noise: f64,
) -> TemporalGp<kernel::WithMean<kernel::Matern52<f64>>> {
    TemporalGp::new(kernel::Matern52::new(lengthscale).with_mean(mean), Noise::std_dev(noise))
}

#[test]
fn a_temporal_model_keeps_its_value_and_its_rate() {
    let [old, new] = check(temporal(30.0, 2.0, 0.1), temporal(50.0, 3.5, 0.05), 3);
    let [before, now] = [old, new].map(|model| model.rate(99).unwrap());
    assert_close(now.mean, before.mean, 1e-9);
}

fn dynamic(is_new: bool) -> DynamicGp<impl Term<Scalar = f64, Input = Timed<f64>> + Clone> {
    let pick = |old: f64, new: f64| if is_new { new } else { old };
    let covariance = Matrix2::new(1.0, pick(0.5, -0.3), pick(0.5, -0.3), 2.0);
    let prior = Gaussian::new([pick(0.1, 0.0), pick(0.0, 1.0)], covariance).unwrap();
    let line = features::FromFn::<f64, 1, 2>::new(|[x]| [x, 1.0]);
    let terms = Weights::new(line, WeightPrior::from_gaussian(&prior).unwrap())
        + Trend::new(pick(0.01, 0.1), pick(10.0, 40.0) as u64).with_mean(pick(1.0, 2.5))
        + Matern::new(kernel::Matern52::new(pick(20.0, 30.0)))
        + Cycle::<f64, 2>::new(pick(7.0, 7.01)).with_variance(0.01)
        + RandomWalk::new(pick(0.01, 0.02), 1);
    DynamicGp::new(terms, Noise::std_dev(pick(0.07, 0.05)))
}

#[test]
fn a_dynamic_model_keeps_each_terms_share() {
    let [old, new] = check(dynamic(false), dynamic(true), 12);
    for term in 0..5 {
        let [before, now] = [&old, &new].map(|model| model.share(term, (99, 4.0)).unwrap());
        assert!((now.mean - before.mean).abs() < 1.5 * before.std_dev(), "{now:?} {before:?}");
    }
    let [before, now] = [old, new].map(|model| model.rate((99, 4.0)).unwrap());
    assert!((now.mean - before.mean).abs() < 0.1 * before.std_dev(), "{now:?} {before:?}");
}

#[test]
fn a_matern_term_is_converted_as_the_temporal_model_is() {
    let as_term = |lengthscale: f64, mean: f64| {
        let term = Matern::new(kernel::Matern52::new(lengthscale)).with_mean(mean);
        DynamicGp::new(term, Noise::std_dev(0.1))
    };
    let [_, dynamic] = check(as_term(30.0, 2.0), as_term(50.0, 3.5), 3);
    let [_, temporal] = check(temporal(30.0, 2.0, 0.1), temporal(50.0, 3.5, 0.1), 3);
    assert_agree(dynamic.predict(120), temporal.predict(120), 1e-9);
}

#[test]
fn a_tuned_dynamic_model_comes_back_bit_for_bit() {
    let mut tuned = stock::dynamic::<f32>();
    let values: Vec<_> = tuned.parameters().map(|parameter| parameter.value * 1.5).collect();
    tuned.set_parameters(&values).unwrap();
    let (tuned, mut rebooted) = (taught(tuned, 0..9), stock::dynamic::<f32>());
    assert!(
        rebooted.restore_tuned(&bytes_of(tuned.record().with_parameters())).unwrap().is_exact()
    );
    assert!(saved(&rebooted) == saved(&tuned));
}

#[test]
fn what_cannot_be_converted_is_refused() {
    let noise = Noise::std_dev(0.1);
    let cycle =
        |mean| taught(DynamicGp::new(Cycle::<f64, 1>::new(7.0).with_mean(mean), noise), 0..9);
    let bytes = bytes_of(cycle(1.0).record());
    let mut trend = DynamicGp::new(Trend::new(0.1, 1).with_mean(1.0), noise);
    assert_refused(&mut trend, Error::DifferentModel, |model| model.migrate(&bytes));

    let bytes = bytes_of(taught(stock::temporal::<f64>(), 0..9).record());
    assert_refused(&mut temporal(4.0, 0.5, 0.1), Error::DifferentModel, |model| {
        model.migrate(&bytes)
    });
    let mut endless = TemporalGp::new(rough::<f64, 1>(4.0).kernel().with_mean(1e306), noise);
    assert_eq!(endless.migrate(&bytes).map(counts), Ok([0, 0, 2]));
    assert_eq!(endless.last_time(), None);
}

#[test]
fn no_entry_of_a_forged_covariance_is_scaled_out_of_range() {
    let original = golden::<f64>(2, "temporal");
    // After the triangle's six numbers come eight more and the checksum.
    let triangle = original.len() - 4 - (6 + 8) * 8;
    for entry in 0..3 {
        let mut bytes = original.clone();
        bytes[triangle + 8 * entry..][..8].copy_from_slice(&f64::MAX.to_le_bytes());
        reseal(&mut bytes);
        let mut slower = TemporalGp::new(rough::<f64, 1>(8.0), stock::noise());
        assert_eq!(slower.migrate(&bytes).map(counts), Ok([0, 0, 2]), "{entry}");
        assert!(slower.observe(20, 1.0).is_ok() && slower.predict(21).is_valid());
    }
}

#[test]
fn terms_in_another_order_are_refused() {
    let (walk, trend, noise) = (RandomWalk::new(0.1, 1), Trend::new(0.1, 1), stock::noise::<f64>());
    let bytes = bytes_of(taught(DynamicGp::new(walk + trend, noise), 0..9).record());
    let mut swapped = DynamicGp::new(trend + walk, noise);
    assert_refused(&mut swapped, Error::DifferentModel, |model| model.migrate(&bytes));
}

#[test]
fn the_golden_files_go_by_way_of_their_own_models() {
    let (bytes, mut old) = (golden::<f32>(1, "temporal"), stock::temporal::<f32>());
    let mut new = TemporalGp::new(rough::<f32, 1>(5.0), stock::noise());
    let fresh = taught(new.clone(), 0..14);
    assert_refused(&mut new, Error::NotInRecord, |model| model.migrate(&bytes));
    old.restore(&bytes).unwrap();
    new.migrate(&bytes_of(old.record())).unwrap();
    assert_agree(taught(new, 9..14).predict(15), fresh.predict(15), 0.01);

    let (bytes, mut old) = (golden::<f64>(1, "dynamic"), stock::dynamic::<f64>());
    let mut new = DynamicGp::new(old.terms().clone(), Noise::std_dev(0.3));
    let fresh = taught(new.clone(), 0..14);
    assert_refused(&mut new, Error::NotInRecord, |model| model.migrate(&bytes));
    old.restore(&bytes).unwrap();
    new.migrate(&bytes_of(old.record())).unwrap();
    assert_agree(taught(new, 9..14).predict((15, 2.0)), fresh.predict((15, 2.0)), 0.1);
}
