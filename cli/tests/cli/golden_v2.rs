//! Version 2 of the model file, and source with ranges and transforms, as first written. Never regenerate
//! these. Each was fitted to v2_data.csv, a thermistor from 270 to 350 K, whose formula gives the expected
//! values.

use crate::support::*;

#[path = "../golden/v2_monotone_clamped.rs"]
mod monotone_clamped;
#[path = "../golden/v2_transformed.rs"]
mod transformed;

const KELVINS: [f64; 3] = [282.5, 301.0, 337.5];

pub fn ohms(kelvin: f64) -> f64 {
    1e4 * (3950.0 * (1.0 / kelvin - 1.0 / 298.15)).exp()
}

fn predictions(kind: &str) -> Vec<Vec<f64>> {
    let bench = Bench::with_golden(&format!("v2_{kind}"));
    bench.predict(&KELVINS.map(|kelvin| format!("{}\n", ohms(kelvin))).concat())
}

#[test]
fn model_files_still_predict() {
    for (kind, noise) in [("transformed", 0.05), ("monotone", 0.05), ("weighted", 0.032)] {
        let rows = predictions(kind);
        assert_eq!(rows.len(), KELVINS.len());
        for (row, kelvin) in rows.iter().zip(KELVINS) {
            assert_near(row[0], kelvin, noise);
            assert_near((row[2] * row[2] - row[1] * row[1]).sqrt(), noise, 1e-3);
        }
    }
}

#[test]
fn exported_source_agrees_with_its_file() {
    let check = |kind, predict: fn([f32; 1]) -> picogp::Prediction<f32>| {
        for (expected, kelvin) in predictions(kind).iter().zip(KELVINS) {
            let prediction = predict([ohms(kelvin) as f32]);
            assert_near(prediction.mean.into(), expected[0], 1e-3);
            assert_near(prediction.observed_std_dev().into(), expected[2], 1e-4);
        }
        assert!(!predict([f32::NAN]).is_valid());
    };
    check("transformed", transformed::predict);
    check("monotone", monotone_clamped::predict);
    assert_near(transformed::STD_DEVS_95.into(), 1.96, 1e-3);
}

#[test]
fn exported_source_knows_its_range_and_its_domain() {
    let hot = [ohms(400.0) as f32];
    assert!(transformed::is_in_range([1e4]) && !transformed::is_in_range(hot));
    assert_near(transformed::predict_mean(hot).into(), 400.0, 0.01);
    assert_near(monotone_clamped::predict_mean(hot).into(), 350.0, 0.1);
    assert!(!transformed::predict([0.0]).is_valid() && transformed::predict_mean([-1.0]).is_nan());
}
