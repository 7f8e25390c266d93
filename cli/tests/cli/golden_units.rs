//! Files and source with an inverse, several outputs and a unit that learns, as first written. Never
//! regenerate these. The expected values are the formulas behind fleet.csv, v2_data.csv and v2_gyro.csv.

use crate::golden_v2::ohms;
use crate::support::*;
use picogp::{Error, ModelKind, RecordInfo, prelude::*};

#[path = "../golden/unit_fleet.rs"]
mod fleet;
#[path = "../golden/v2_inverse_mean.rs"]
mod inverse_mean;
#[path = "../golden/unit_kernel.rs"]
mod kernel_unit;
#[path = "../golden/v2_outputs.rs"]
mod outputs;
#[path = "../golden/v2_outputs_apart.rs"]
mod outputs_apart;
#[path = "../golden/raw_units_outputs.rs"]
mod raw_units_outputs;
/// Of the first ten units alone, in `sqrt(counts)` and of degree 4.
#[path = "../golden/unit_refit.rs"]
mod refit;

#[test]
fn several_outputs_agree_with_their_file_and_their_formulas() {
    let expected = Bench::with_golden("v2_outputs").predict("celsius\n35\n");
    let [x, y] = outputs::predict([35.0]);
    let actual = [x, y].map(|output| [output.mean, output.std_dev(), output.observed_std_dev()]);
    assert_all_near(&actual.map(|it| it.map(f64::from)).concat(), &expected[0], 1e-6);
    assert_eq!(outputs::predict_mean([35.0]), [x.mean, y.mean]);
    for (&mean, expected) in raw_units_outputs::predict_mean([35.0]).iter().zip([x.mean, y.mean]) {
        assert_near(mean.into(), expected.into(), 1e-6);
    }
    assert_near(x.mean.into(), -0.1, 0.01);
    assert_near(y.mean.into(), 0.37, 0.02);

    let [x, lux] = outputs_apart::predict_mean([35.0]);
    assert_near(x.into(), -0.1, 0.01);
    assert_near(lux.into(), 1.75_f64.exp(), 0.1);
}

#[test]
fn the_inverse_goes_through_the_transforms() {
    for kelvin in [270.0, 301.0, 337.5] {
        let (found, ohms) = (kernel_unit::invert(kelvin).unwrap(), ohms(kelvin));
        // The noise of 0.05 K, times the slope of the formula.
        let from_noise = 0.05 * ohms * 3950.0 / (kelvin * kelvin);
        assert_near(found.value, ohms, 2.0 * from_noise);
        assert!((1.0..1.5).contains(&(found.std_dev / from_noise)), "{found:?}");
        assert_near(inverse_mean::invert_mean(kelvin).unwrap(), ohms, 0.1 * from_noise);
    }
    assert_eq!(kernel_unit::invert(400.0), Err(Error::ReadingOutOfRange));
    assert_eq!(inverse_mean::invert_mean(f64::NAN), Err(Error::NonFiniteTarget));
}

#[test]
fn a_kernel_model_learns_on_in_raw_units() {
    static FRESH: kernel_unit::Unit = kernel_unit::unit();
    let (mut unit, inputs) = (FRESH.clone(), [ohms(300.0)]);
    let before = unit.predict(inputs);
    assert_near(before.mean, kernel_unit::predict_mean(inputs), 1e-9);
    unit.observe(inputs, 301.0).unwrap();
    assert_near(unit.predict_mean([ohms(320.0)]), 321.0, 0.1);
    assert_eq!(unit.observe(inputs, -1.0), Err(Error::AbsurdReading));
    assert_eq!(unit.observe([0.0], 300.0), Err(Error::NonFiniteInput));
}

/// A unit whose offset is 2 kPa high, at 25 °C.
fn kilopascals(counts: f32) -> f32 {
    22.0 + (188.0 - 8.0 * counts / 4095.0) * counts / 4095.0
}

#[test]
fn a_new_unit_learns_from_two_points_and_is_saved() {
    let (mut unit, middle) = (fleet::unit(), [2000.0, 25.0]);
    let unseen = Bench::with_golden("v2_fleet").predict("counts,celsius\n2000,25\n");
    assert_near(unit.predict(middle).std_dev().into(), unseen[0][1], 1e-3);
    for counts in [400.0, 3700.0] {
        unit.observe([counts, 25.0], kilopascals(counts)).unwrap();
    }

    let (mut slot, mut rebooted) = ([0; fleet::Unit::SAVED_SIZE], fleet::unit());
    assert_eq!(unit.save_next([&[], &[]], &mut slot), Ok(0));
    rebooted.restore_newest([&slot, &[]]).unwrap();
    assert_near(rebooted.predict(middle).mean.into(), kilopascals(2000.0).into(), 0.02);
    let found = fleet::invert_with(&rebooted, kilopascals(2000.0), [25.0]).unwrap();
    assert_near(found.value.into(), 2000.0, 0.5);
}

#[test]
fn a_units_record_opens_under_its_own_fit_and_under_another() {
    let record = include_bytes!("../golden/v2_fleet_unit.bin");
    let info = RecordInfo::of(record).unwrap();
    assert_eq!((info.kind, info.readings), (ModelKind::Unit, Some(2)));

    let (mut same, mut updated, mut taught) = (fleet::unit(), refit::unit(), refit::unit());
    assert_eq!(
        (same.migrate(record).unwrap().exact, updated.migrate(record).unwrap().exact),
        (2, 2)
    );
    let mut restored = fleet::unit();
    restored.restore(record).unwrap();
    assert_eq!(restored.predict([900.0, 5.0]), same.predict([900.0, 5.0]));
    for counts in [400.0, 3700.0] {
        taught.observe([counts, 25.0], kilopascals(counts)).unwrap();
    }
    let middle = [2000.0, 25.0];
    assert_near(same.predict_mean(middle).into(), kilopascals(2000.0).into(), 0.02);
    assert_near(updated.predict_mean(middle).into(), kilopascals(2000.0).into(), 0.1);
    assert_eq!(updated.predict(middle), taught.predict(middle));
}

/// Of the same two points, and then of the first again after it has moved by 1 kPa.
#[test]
fn a_record_of_version_3_opens_under_either_fit() {
    let record = include_bytes!("../golden/v3_fleet_unit.bin");
    let (mut same, mut updated) = (fleet::unit(), refit::unit());
    same.restore(record).unwrap();
    updated.restore(record).unwrap();
    for mean in [same.predict_mean([2000.0, 25.0]), updated.predict_mean([2000.0, 25.0])] {
        assert_near(mean.into(), (kilopascals(2000.0) + 1.0).into(), 0.1);
    }
    let mut again = [0; refit::Unit::SAVED_SIZE];
    updated.save(&mut again).unwrap();
    assert_eq!(&again, record);
}

/// Each read its span point, and then its zero 40 times, which left the span point only within the saved model.
#[test]
fn an_earlier_record_gives_the_readings_that_it_no_longer_lists() {
    let (record, mut unit) = (include_bytes!("../golden/v1_tared_fleet_unit.bin"), fleet::unit());
    assert!(record.len() <= fleet::Unit::SAVED_SIZE);
    let migration = unit.migrate(record).unwrap();
    assert_eq!((migration.exact, migration.approximate, migration.dropped), (16, 25, 0));
    assert_near(unit.predict_mean([3700.0, 25.0]).into(), kilopascals(3700.0).into(), 0.05);
    assert!(unit.predict([3700.0, 25.0]).std_dev() < 0.1);
    assert_eq!(refit::unit().migrate(record).unwrap().dropped, 25);

    // That fit hardly learnt, so its own answer was far from the reading that it was given.
    let mut unit = kernel_unit::unit();
    unit.restore(include_bytes!("../golden/v1_tared_kernel_unit.bin")).unwrap();
    assert_near(unit.predict_mean([ohms(330.0)]), 331.0, 0.25);
    assert_near(unit.predict_mean([ohms(275.0)]), 275.0, 0.1);
}
