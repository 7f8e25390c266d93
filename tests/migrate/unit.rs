//! A unit under fits with different scales.

use super::counts;
use crate::common::unit::{SCALED, Sensor, fit, sensor, taught};
use crate::common::{assert_close, saved};
use picogp::{Error, prelude::*};

#[test]
fn the_same_fit_carries_on_with_all_its_readings() {
    let (old, mut new) = (taught(sensor::<8>(), 0..40), sensor::<8>());
    assert_eq!(new.migrate(&saved(&old)).map(counts), Ok([40, 0, 0]));
    assert_eq!(saved(&new), saved(&old));
    assert_eq!(new.predict(0.3), old.predict(0.3));
}

#[test]
fn another_fit_learns_the_newest_readings_again_with_their_own_noise() {
    const KEPT: i32 = Sensor::KEPT_READINGS as i32;
    for count in [0, 2, KEPT, 40] {
        let (old, first) = (saved(&taught(sensor::<8>(), 0..count)), (count - KEPT).max(0));
        let (mut new, fresh) =
            (taught(sensor::<32>(), 50..53), taught(sensor::<32>(), first..count));
        let expected = [count - first, 0, first].map(|count| count as usize);
        assert_eq!(new.migrate(&old).map(counts), Ok(expected));
        assert_close(new.predict(7.5).mean, fresh.predict(7.5).mean, 1e-9);
        assert_close(new.predict(7.5).variance, fresh.predict(7.5).variance, 1e-9);
        assert_eq!(sensor::<32>().restore(&old), Err(Error::DifferentPrior));
    }
}

#[test]
fn a_reading_that_the_new_fit_refuses_is_dropped() {
    let record = saved(&taught(sensor::<8>(), -1..4));
    assert_eq!(fit::<8, true, false>().migrate(&record).map(counts), Ok([3, 0, 2]));
}

#[test]
fn other_columns_and_other_models_change_nothing() {
    let mut new = taught(fit::<8, false, true>(), 5..9);
    let before = saved(&new);
    for record in [saved(&taught(sensor::<8>(), 0..3)), saved(&SCALED)] {
        assert_eq!(new.migrate(&record), Err(Error::DifferentModel));
        assert_eq!(saved(&new), before);
    }
    assert_eq!({ SCALED }.migrate(&before), Err(Error::DifferentModel));
}

#[test]
fn clearing_returns_it_to_the_factorys_state() {
    let mut unit = taught(sensor::<8>(), 0..20);
    unit.clear();
    assert_eq!(saved(&unit), saved(&sensor::<8>()));
}

#[test]
fn a_wrapper_keeps_an_outlier_out_of_this_fit_and_the_next() {
    let (mut old, mut new) = (Robust::new(sensor::<8>()), Robust::new(sensor::<32>()));
    for step in 0..60 {
        let x = f64::from(step * 7 % 11);
        old.observe(x, 3.0 + 0.5 * x + 0.2 * f64::from(step).sin()).unwrap();
    }
    assert_eq!(old.observe(4.0, 50.0), Ok(Verdict::Outlier));
    assert_eq!(new.migrate(&saved(&old)).map(counts), Ok([16, 0, 44]));
    assert_close(new.predict(4.0).mean, 5.0, 0.15);
}
