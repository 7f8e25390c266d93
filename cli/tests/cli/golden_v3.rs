//! Version 3 of the model file, as first written. Never regenerate these. Each was fitted to the table of its name in
//! tests/cases, whose formula gives the expected values.

use crate::support::*;

/// The mean, its deviation and that of a reading.
fn predict(kind: &str, input: f64) -> Vec<f64> {
    Bench::with_golden(&format!("v3_{kind}")).predict(&format!("{input}\n")).remove(0)
}

#[test]
fn a_divider_keeps_its_full_scale_and_its_absolute_zero() {
    for celsius in [-7.5, 22.5, 97.5] {
        let ohms = crate::golden_v2::ohms(celsius + 273.15);
        let row = predict("divider", 4095.0 * ohms / (ohms + 1e4));
        assert_near(row[0], celsius, 0.04);
        assert_near(row[2], 0.03, 0.01);
    }
}

#[test]
fn an_encoder_keeps_its_waves_and_its_turns() {
    for degrees in [1.0, 99.0, 101.0, 359.0] {
        let row = predict("encoder", crate::misleading::count(degrees) - 4096.0);
        assert_near(row[0], degrees, 0.01);
    }
}

#[test]
fn a_spline_keeps_its_step() {
    assert_near(predict("range_step", 20.0)[0], 260.0, 0.4);
    assert_near(predict("range_step", 40.0)[0], 545.0, 0.4);
    assert!(predict("range_step", 29.5)[2] > 6.0);
}

#[test]
fn a_noise_keeps_its_curve() {
    for lux in [10.0, 100.0, 1000.0] {
        let (row, noise) = (predict("share_of_reading", 2.0 * lux), f64::hypot(0.01 * lux, 0.2));
        assert_near(row[0], lux, noise);
        assert_near(row[2], noise, 0.25 * noise);
    }
}
