//! A unit under other fits.

use super::counts;
use crate::common::unit::{FIRST, IN_PSI, LATER, NOISE, Sensor, taught, truth};
use crate::common::{assert_close, saved, stock};
use picogp::{Error, prelude::*};

#[test]
fn the_same_fit_carries_on_with_all_its_readings() {
    let (old, mut new) = (taught(Sensor::new(&FIRST), 0..40), Sensor::new(&FIRST));
    assert_eq!(new.migrate(&saved(&old)).map(counts), Ok([40, 0, 0]));
    assert_eq!(saved(&new), saved(&old));
    assert_eq!(new.predict(0.3), old.predict(0.3));
}

#[test]
fn another_fit_gives_the_same_calibration() {
    let old = taught(Sensor::new(&FIRST), 1..40);
    let (mut migrated, mut restored) = (taught(Sensor::new(&LATER), 5..8), Sensor::new(&LATER));
    assert_eq!(migrated.migrate(&saved(&old)).map(counts), Ok([39, 0, 0]));
    restored.restore(&saved(&old)).unwrap();
    for x in [1.0, 17.5, 39.0] {
        assert_eq!(migrated.predict(x), restored.predict(x));
        assert!((migrated.predict_mean(x) - truth(x)).abs() < NOISE);
        assert_close(migrated.predict(x).std_dev() / old.predict(x).std_dev(), 1.0, 0.01);
    }
}

#[test]
fn a_reading_at_which_the_new_fit_has_no_answer_is_dropped() {
    let mut old = Sensor::new(&FIRST);
    old.observe_all([0.0, 20.0, 40.0].map(|x| (x, truth(x)))).unwrap();
    assert_eq!(Sensor::new(&LATER).migrate(&saved(&old)).map(counts), Ok([2, 0, 1]));
}

#[test]
fn other_columns_and_other_models_change_nothing() {
    let (mut new, mut linear) = (taught(Sensor::new(&IN_PSI), 5..9), stock::linear::<f64>());
    let before = saved(&new);
    for record in [saved(&taught(Sensor::new(&FIRST), 0..3)), saved(&linear)] {
        assert_eq!(new.migrate(&record), Err(Error::DifferentModel));
        assert_eq!(new.restore(&record), Err(Error::DifferentModel));
        assert_eq!(saved(&new), before);
    }
    assert_eq!(linear.migrate(&before), Err(Error::DifferentModel));
}

#[test]
fn a_wrapper_keeps_an_outlier_out_of_this_fit_and_the_next() {
    let (mut old, mut new) = (Robust::new(Sensor::new(&FIRST)), Robust::new(Sensor::new(&LATER)));
    for step in 0..60 {
        let x = f64::from(1 + step * 7 % 39);
        old.observe(x, truth(x) + NOISE * f64::from(step).sin()).unwrap();
    }
    assert_eq!(old.observe(4.0, 6.0), Ok(Verdict::Outlier));
    assert_eq!(new.migrate(&saved(&old)).map(counts), Ok([60, 0, 0]));
    assert!((new.predict(4.0).mean - truth(4.0)).abs() < NOISE);
}
