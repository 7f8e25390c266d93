//! `Tracker`: a dynamic model behind a guard, on a clock of 32 bits.

use crate::common::*;
use picogp::term::{Cycle, RandomWalk, Sum, WithMean};
use picogp::{Error, Tracker, TrackerSettings, prelude::*};

type Terms = WithMean<Sum<RandomWalk<f32>, Cycle<f32, 1>>>;

const GAP: u64 = 1000;
const WRAP: u64 = 1 << 32;
const SETTINGS: TrackerSettings<f32> = TrackerSettings {
    columns: &["millis", "grams"],
    usual_gap: 1000,
    largest_step: 50.0,
    drift_while_off: 2.0,
};

fn model(drift: f32) -> DynamicGp<Terms> {
    let cycle = Cycle::new(24_000.0).with_variance(9.0).with_lengthscale(1e9);
    DynamicGp::new((RandomWalk::new(drift, GAP) + cycle).with_mean(100.0), Noise::std_dev(0.125))
}

fn truth(step: u64) -> f32 {
    101.0 + 3.0 * (std::f32::consts::TAU * (step % 24) as f32 / 24.0).sin()
}

/// After the steps up to 100, on a clock that started at this time.
fn settled(start: u64) -> Tracker<Terms> {
    let mut tracker = Tracker::new(model(0.015625), SETTINGS);
    tracker.observe_all((0..100).map(|step| ((start + step * GAP) % WRAP, truth(step)))).unwrap();
    tracker
}

#[test]
fn through_a_wrap_it_is_the_bare_model() {
    let (start, mut bare) = (WRAP - 50 * GAP - 7, model(0.015625));
    bare.observe_all((0..100).map(|step| (step * GAP, truth(step)))).unwrap();
    assert_agree(settled(start).predict((start + 130 * GAP) % WRAP), bare.predict(130 * GAP), 1e-4);
}

#[test]
fn it_holds_back_an_outlier_and_follows_a_step() {
    use Verdict::{Normal, Outlier, Step};
    let mut tracker = settled(0);
    let errors =
        [(5.0, Outlier), (0.0, Normal), (9.0, Outlier), (9.0, Outlier), (9.0, Step), (9.0, Normal)];
    for (step, (error, verdict)) in (100..).zip(errors) {
        assert_eq!(tracker.observe(step * GAP, truth(step) + error), Ok(verdict), "{step}");
    }
    assert!((tracker.predict_mean(118 * GAP) - truth(118) - 9.0).abs() < 0.05);
}

#[test]
fn its_band_follows_a_sensor_that_grows_noisier_even_if_it_is_saved_after_each_reading() {
    let (mut tracker, mut rng, mut covered) = (settled(0), Random::new(3), 0);
    for step in 100..2100 {
        let (forecast, reading) =
            (tracker.predict(step * GAP), truth(step) + 0.4 * rng.normal() as f32);
        covered +=
            usize::from((forecast.mean - reading).abs() < 1.96 * forecast.observed_std_dev());
        tracker.observe(step * GAP, reading).unwrap();
        tracker.restore(&saved(&tracker)).unwrap();
    }
    assert!((1840..1960).contains(&covered), "{covered} of 2,000");
}

#[test]
fn a_refusal_names_its_cause_and_changes_nothing() {
    let mut tracker = settled(0);
    let (before, now) = (saved(&tracker), 100 * GAP);
    assert_eq!(tracker.observe(now, 10.0 * truth(100)), Err(Error::SlippedDecimalPoint));
    assert_eq!(tracker.observe(now, -999.0), Err(Error::AbsurdReading));
    assert!(tracker.observe(now, f32::NAN).is_err());
    assert_eq!(tracker.observe_all([(now, truth(100)), (now, -999.0)]), Err(Error::AbsurdReading));
    assert_eq!(saved(&tracker), before);
}

#[test]
fn after_a_reboot_its_band_holds_whatever_the_phase() {
    for missed in 0..24 {
        let mut tracker = Tracker::new(model(0.015625), SETTINGS);
        tracker.restore(&saved(&settled(7_000_000))).unwrap();
        for step in 0..30 {
            let (forecast, reading) = (tracker.predict(step * GAP), truth(missed + step) + 1.5);
            assert!(
                (forecast.mean - reading).abs() < 3.0 * forecast.observed_std_dev(),
                "{missed} {step}"
            );
            assert_eq!(tracker.observe(step * GAP, reading), Ok(Verdict::Normal));
        }
        assert!(tracker.predict(30 * GAP).std_dev() < 0.125);
    }
}

/// Never regenerate the file: it stands for the records that devices hold.
#[test]
fn its_record_opens_whole_and_gives_another_fit_the_level() {
    let (golden, last) = (include_bytes!("../../golden/v3_tracker_f32.bin"), 99 * GAP);
    let mut same = Tracker::new(model(0.015625), SETTINGS);
    same.restore(golden).unwrap();
    assert_agree(same.predict(110 * GAP), settled(0).predict(110 * GAP), 1e-4);

    let mut other =
        Tracker::new(DynamicGp::new(RandomWalk::new(1.0_f32, GAP), Noise::std_dev(0.2)), SETTINGS);
    other.migrate(golden).unwrap();
    assert!((other.predict_mean(last) - truth(99)).abs() < 0.05);
    let mut renamed =
        Tracker::new(model(0.015625), TrackerSettings { columns: &["millis", "kg"], ..SETTINGS });
    assert_eq!(renamed.migrate(golden), Err(Error::DifferentModel));
}

#[test]
fn terms_that_all_fade_follow_a_step_too() {
    let slow = TemporalGp::new(kernel::Matern12::new(1e12_f32), Noise::std_dev(0.1));
    let mut tracker = Tracker::new(slow, SETTINGS);
    tracker.observe_all((0..1000).map(|step| (step * GAP, 0.0))).unwrap();
    let verdicts = [1000, 1001, 1002].map(|step| tracker.observe(step * GAP, 5.0).unwrap());
    assert_eq!(verdicts[2], Verdict::Step);
    assert!((tracker.predict_mean(1003 * GAP) - 5.0).abs() < 0.1);
}
