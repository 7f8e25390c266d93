//! A unit that calibrates itself. cli/tests/unit judges exported ones over many simulated sensors.

use crate::common::unit::{FIRST, LATER, NOISE, Sensor, taught, truth};
use crate::common::{assert_close, assert_refused, saved};
use picogp::{Error, prelude::*};

fn after(readings: &[(f64, f64)]) -> Sensor {
    let mut unit = Sensor::new(&FIRST);
    unit.observe_all(readings).unwrap();
    unit
}

fn calibrated() -> Sensor {
    after(&[(0.0, truth(0.0)), (40.0, truth(40.0))])
}

#[track_caller]
fn assert_follows(unit: &Sensor, curve: impl Fn(f64) -> f64) {
    for x in [0.0, 13.0, 27.0, 40.0] {
        let prediction = unit.predict(x);
        assert!((prediction.mean - curve(x)).abs() < NOISE, "{x}: {prediction:?}");
        assert!(prediction.std_dev() < 2.0 * NOISE && unit.predict_mean(x) == prediction.mean);
    }
}

#[test]
fn one_point_sets_the_offset_two_the_gain_and_more_the_shape() {
    // The prior's offset is 5% of the span of 20, and so is its gain.
    assert_close(after(&[]).predict(40.0).std_dev(), 1.0_f64.hypot(0.5), 1e-6);
    let one = after(&[(0.0, 3.4)]).predict(40.0);
    assert_close(one.mean, 23.4, 2e-4);
    assert_close(one.std_dev(), 1.0, 0.01);

    assert_follows(&calibrated(), truth);
    // Midway, a line through two readings has half the variance of one.
    assert_close(calibrated().predict(20.0).variance / (NOISE * NOISE), 0.5, 0.1);
    let bent = |x: f64| truth(x) + 4e-4 * x * (40.0 - x);
    assert_follows(&after(&[0.0, 10.0, 20.0, 30.0, 40.0].map(|x| (x, bent(x)))), bent);
}

#[test]
fn tares_are_averaged_and_followed_and_leave_the_gain() {
    let mut unit = calibrated();
    for step in 0..200 {
        unit.observe(0.0, truth(0.0) + NOISE * f64::from(step % 2 * 2 - 1)).unwrap();
    }
    assert_follows(&unit, truth);
    assert!(unit.predict(0.0).std_dev() < 0.4 * NOISE);
    for moved in [0.3, -0.8, 0.1] {
        unit.observe(0.0, truth(0.0) + moved).unwrap();
        assert_follows(&unit, |x| truth(x) + moved);
    }
    // The input of an empty pan moves, and its reference stays.
    unit.observe(4.0, truth(0.0) + 0.1).unwrap();
    assert_follows(&unit, |x| truth(x - 4.0) + 0.1);
    unit.observe(0.0, truth(0.0) + 0.1).unwrap();
    unit.observe(40.0, 1.01 * truth(40.0)).unwrap();
    let (low, high) = (truth(0.0) + 0.1, 1.01 * truth(40.0));
    assert_follows(&unit, |x| low + (high - low) * x / 40.0);
}

#[test]
fn more_places_than_it_can_keep_are_merged() {
    assert_follows(&taught(Sensor::new(&FIRST), 0..41), truth);
}

#[test]
fn what_cannot_be_true_is_refused_with_its_cause() {
    let mut unit = calibrated();
    for (x, y, cause) in [
        (0.0, 0.34, Error::SlippedDecimalPoint),
        (20.0, 136.0, Error::SlippedDecimalPoint),
        (20.0, 18.0, Error::AbsurdReading),
        (2000.0, 13.6, Error::AbsurdReading),
        (20.0, 1e300, Error::AbsurdReading),
        (f64::NAN, 1.0, Error::NonFiniteInput),
        (1.0, f64::INFINITY, Error::NonFiniteTarget),
    ] {
        assert_refused(&mut unit, cause, |unit| unit.observe_all([(10.0, truth(10.0)), (x, y)]));
    }
    assert_eq!(after(&[]).observe(2.0, 0.44), Err(Error::SlippedDecimalPoint));
    assert_eq!(Sensor::new(&LATER).try_predict(0.0), Err(Error::NonFiniteInput));
}

/// A new unit cannot tell a slip at a small reference from its own offset.
#[test]
fn a_slip_that_was_believed_does_not_lock_out_the_truth() {
    let mut unit = after(&[(-4.0, 0.1)]);
    unit.observe(-4.0, 1.0).unwrap();
    assert_close(unit.predict_mean(-4.0), 1.0, 1e-6);
}

#[test]
fn clearing_returns_it_to_the_factorys_state() {
    let mut unit = calibrated();
    unit.clear();
    assert_eq!((saved(&unit), unit.predict(3.0)), (saved(&after(&[])), after(&[]).predict(3.0)));
}
