//! A unit under fits with different scales.

use super::counts;
use crate::common::bytes_of;
use crate::common::unit::{Sensor, taught};
use picogp::unit::{KEPT_READINGS, Unit};
use picogp::{Error, prelude::*};

#[test]
fn the_same_fit_carries_on_with_all_its_readings() {
    let (old, mut new) = (taught::<Sensor<8>>(0..40), Sensor::<8>::fresh());
    assert_eq!(new.migrate(&bytes_of(old.record())).map(counts), Ok([40, 0, 0]));
    assert_eq!(bytes_of(new.record()), bytes_of(old.record()));
    assert_eq!(new.0.scaled.predict(0.3), old.0.scaled.predict(0.3));
}

#[test]
fn another_fit_learns_the_newest_readings_again() {
    const KEPT: i32 = KEPT_READINGS as i32;
    for count in [0, 2, KEPT, 40] {
        let (old, first) = (taught::<Sensor<8>>(0..count), (count - KEPT).max(0));
        let mut saved = [0; Sensor::<8>::SAVED_SIZE];
        assert_eq!(old.save(&mut saved), Ok(saved.len()));
        for record in [&bytes_of(old.record())[..], &saved] {
            let mut new = taught::<Sensor<32>>(50..53);
            let expected = [count - first, 0, first].map(|count| count as usize);
            assert_eq!(new.migrate(record).map(counts), Ok(expected));
            assert_eq!(
                bytes_of(new.record()),
                bytes_of(taught::<Sensor<32>>(first..count).record())
            );
        }
        assert_eq!(Sensor::<32>::fresh().restore(&saved), Err(Error::DifferentPrior));
    }
}

#[test]
fn a_reading_that_the_new_fit_refuses_is_dropped() {
    let record = bytes_of(taught::<Sensor<8>>(-1..4).record());
    assert_eq!(Sensor::<8, true>::fresh().migrate(&record).map(counts), Ok([3, 0, 2]));
}

#[test]
fn other_columns_and_other_models_change_nothing() {
    let old = taught::<Sensor<8>>(0..3);
    let mut new = taught::<Sensor<8, false, true>>(5..9);
    let (before, mut saved) = (bytes_of(new.record()), [0; Sensor::<8>::SAVED_SIZE]);
    old.0.scaled.save(&mut saved).unwrap();
    for record in [&bytes_of(old.record())[..], &bytes_of(old.0.scaled.record()), &saved] {
        assert_eq!(new.migrate(record), Err(Error::DifferentModel));
        assert_eq!(bytes_of(new.record()), before);
    }
    assert_eq!(new.0.scaled.migrate(&before), Err(Error::DifferentModel));
}

#[test]
fn it_is_saved_in_one_slot_or_two() {
    let (old, mut slots) = (taught::<Sensor<8>>(0..3), [[0; Sensor::<8>::SAVED_SIZE]; 2]);
    let [first, second] = &mut slots;
    assert_eq!(Sensor::<8>::fresh().save_next([&[], &[]], first), Ok(0));
    assert_eq!(old.save_next([first, &[]], second), Ok(1));
    let (mut restored, mut newest) = (Sensor::<8>::fresh(), Sensor::<8>::fresh());
    restored.restore(second).and(newest.restore_newest([first, second])).unwrap();
    assert_eq!(
        [restored, newest].map(|unit| bytes_of(unit.record())),
        [(); 2].map(|()| bytes_of(old.record()))
    );
}
