//! Transforms: their domains, their inverses and their slopes.

use picogp::Transform::{Ln, Reciprocal, Sqrt};

#[test]
fn undoing_gives_the_raw_value_and_the_stretch_is_its_slope() {
    for (transform, at_four) in
        [(Ln, 2.0 * std::f64::consts::LN_2), (Sqrt, 2.0), (Reciprocal, 0.25)]
    {
        assert!((transform.apply(4.0) - at_four).abs() < 1e-15);
        assert!((transform.undo(at_four) - 4.0).abs() < 1e-14);
        let slope = (transform.undo(at_four + 1e-6) - transform.undo(at_four - 1e-6)) / 2e-6;
        assert!((transform.stretch(4.0) - slope.abs()).abs() < 1e-7);
    }
}

#[test]
fn nothing_outside_the_domain_is_a_number() {
    for transform in [Ln, Sqrt, Reciprocal] {
        for raw in [-1.0, f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            assert!(transform.apply(raw).is_nan(), "{transform:?} of {raw}");
        }
        assert_eq!(transform.apply(0.0_f32).is_nan(), transform != Sqrt);
        assert_eq!(transform.undo(-1.0_f32).is_nan(), transform != Ln);
    }
    assert!(Ln.undo(100.0_f32).is_nan() && Reciprocal.undo(0.0_f32).is_nan());
}

/// At a value of 3 the raw value is 9, and moves six times as fast.
#[test]
fn deviations_are_stretched_with_the_value() {
    let raw = Sqrt.undo_prediction(picogp::Prediction::from_parts(3.0_f64, 0.25, 4.0));
    assert_eq!((raw.mean, raw.variance, raw.noise_variance), (9.0, 9.0, 144.0));

    let root = picogp::invert(3.0_f64, 0.0..=8.0, |x| x, |_| 0.25).unwrap();
    let raw = Sqrt.undo_inverse(root).unwrap();
    assert!((raw.value - 9.0).abs() < 1e-9 && (raw.std_dev - 1.5).abs() < 1e-9);
}

#[test]
fn a_root_near_zero_is_valid_and_covered() {
    let mut random = crate::common::Random::new(1);
    for root in [-0.3, -0.01, 0.0, 0.1, 0.3, 0.6_f64] {
        let raw = Sqrt.undo_prediction(picogp::Prediction::from_parts(root, 0.01, 0.03));
        assert_eq!([raw.mean, Sqrt.undo_mean(root)], [root.max(0.0).powi(2); 2]);
        let readings = (0..2000).map(|_| (root + 0.2 * random.normal()).max(0.0).powi(2));
        let covered = readings.filter(|y| (y - raw.mean).abs() <= 1.96 * raw.observed_std_dev());
        assert!(covered.count() >= 1800, "at {root}");
    }
    assert!(Sqrt.undo_mean(f32::NEG_INFINITY).is_nan());
}
