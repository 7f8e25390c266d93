//! The same situations, with a model that the user named.

use super::case::{Case, Dice, levels};
use super::sensors::{
    baths, load_cell, masses, ohms, percent_of_reading, smoothed_log, thermistor, unsettled,
};
use super::{fit, score};
use crate::support::{with_kernel, with_method};
use picogp_fit::{Method, Options, Outliers, Series};

fn named() -> [Options<'static>; 3] {
    [
        with_method(Method::Polynomial { degree: 1 }),
        with_method(Method::Monotone),
        with_kernel("linear + se", 16),
    ]
}

#[test]
fn a_named_model_knows_the_structure_of_the_errors() {
    for options in named() {
        for (index, make) in [unsettled, smoothed_log, percent_of_reading].into_iter().enumerate() {
            let score = score(make, &options, 20);
            assert!(
                score.coverage > 0.85 && score.error < 0.8 && score.width < 1.7,
                "{options:?}, case {index}: {score:?}"
            );
        }
    }
}

#[test]
fn a_named_model_leaves_out_bad_rows_unless_told_to_keep_them() {
    let typo = |dice: &mut Dice| masses(dice, 20, 1).spoilt(1, &[7], |it| it * 10.0);
    for mut options in named() {
        let without = score(typo, &options, 2);
        assert!(
            without.error < 1.0 && without.lost + without.kept == 0,
            "{options:?}: {without:?}"
        );
        options.outliers = Outliers::Keep;
        assert_eq!(fit(&typo(&mut Dice::new(0)), &options).model.outputs()[0].rows(), 20);
    }
}

/// Steinhart and Hart's own coefficients give these three resistances their temperatures, so the fit must find them.
#[test]
fn the_thermistor_form_passes_exactly_through_three_points() {
    let celsius = |ohms: f64| {
        1.0 / (1.129_148e-3 + 2.341_25e-4 * ohms.ln() + 8.767_41e-8 * ohms.ln().powi(3)) - 273.15
    };
    let ohms = vec![32_650.0, 10_000.0, 1255.0];
    let case = Case {
        columns: vec![ohms.clone(), ohms.into_iter().map(celsius).collect()],
        fresh: Vec::new(),
        bad: Vec::new(),
    };
    let fitted = fit(&case, &with_method(Method::Thermistor));
    let predictor = fitted.model.outputs()[0].predictor().unwrap();
    for ohms in levels(700.0, 60_000.0, 30, 1) {
        assert!((predictor.predict(&[ohms]).mean - celsius(ohms)).abs() < 1e-6, "{ohms}");
    }
    let formula = fitted.reports[0].formula.as_deref();
    assert_eq!(
        formula,
        Some("1/(b + 273.15) = 0.001129148 + 2.34125e-4 * ln(a) + 8.76741e-8 * ln(a)^3")
    );
    let noisy = score(|dice| baths(dice, thermistor, 6), &with_method(Method::Thermistor), 5);
    assert!(noisy.error < 1.0 && noisy.coverage > 0.88, "{noisy:?}");
}

#[test]
fn a_line_from_six_rows_has_students_band() {
    // Three standard errors. With 1.96 deviations it would be 88%.
    let score = score(|dice| masses(dice, 6, 1), &named()[0], 150);
    assert!((score.coverage - 0.95).abs() < 0.025, "{score:?}");
}

#[test]
fn three_readings_that_are_named_as_a_thermistor_s_get_its_equation() {
    for (name, unit) in [("ohms", 1.0), ("R (kΩ)", 1e3)] {
        let celsius = [0.0, 25.0, 50.0];
        let resistances = celsius.map(|it| ohms(it) / unit);
        let [input, target] =
            [Series::new(name, &resistances), Series::new("temperature", &celsius)];
        let fitted =
            picogp_fit::fit(&[input], &[target], &Options::default(), &mut |_| {}).unwrap();
        let predictor = fitted.model.outputs()[0].predictor().unwrap();
        for truth in levels(0.0, 50.0, 11, 1) {
            let prediction = predictor.predict(&[ohms(truth) / unit]);
            assert!((prediction.mean - truth).abs() < 0.02, "{name} at {truth}: {prediction:?}");
            assert!(prediction.observed_std_dev < 0.5, "{name} at {truth}: {prediction:?}");
        }
    }
}

/// Among so few rows, the quiet ones can pass for a smaller noise, or for one that varies.
#[test]
fn a_short_table_whose_noise_has_long_tails_loses_no_row() {
    for rows in [8, 14] {
        for mut dice in (0..25).map(Dice::new) {
            // Each error has a deviation of its own, so most are small and a few are several times as large.
            let errors =
                Vec::from_iter((0..rows).map(|_| dice.normal() * (0.3 + dice.normal().abs())));
            let line = |grams: f64| [8e3 + 410.0 * grams, grams];
            let case =
                Case::with_errors(&mut dice, &levels(0.0, 2000.0, rows, 1), line, |_| 0.5, &errors);
            assert_eq!(fit(&case, &Options::default()).reports[0].bad_rows, []);
        }
    }
}

/// In logarithms this sensor is nearly a plane. A kernel has the same errors, so its luck must not win it the place.
#[test]
fn a_plain_surface_stays_a_small_model_though_its_noise_varies() {
    for mut dice in (0..6).map(Dice::new) {
        let grams = levels(50.0, 1050.0, 10, 2).repeat(5);
        let celsius = levels(-10.0, 70.0, 5, 20);
        let counts = |(grams, celsius): (&f64, &f64)| {
            3e4 * (grams / 50.0).powf(-0.7) * (0.9 + 4e-3 * celsius) * (1.0 + 0.002 * dice.normal())
        };
        let counts = grams.iter().zip(&celsius).map(counts).collect();
        let celsius = celsius.iter().map(|it| it + 0.1 * dice.normal()).collect();
        let case =
            Case { columns: vec![counts, celsius, grams], fresh: Vec::new(), bad: Vec::new() };
        let export = fit(&case, &Options::default()).model.export(&Default::default()).unwrap();
        assert!(export.flash_bytes < 2000, "{}", export.flash_bytes);
    }
}

#[test]
fn a_set_point_beyond_a_gap_is_kept_unless_its_label_has_slipped() {
    let settings = [0.0, 190.0, 400.0, 440.0, 780.0, 970.0, 2000.0].map(|it| [it; 4]).concat();
    let curves: [fn(f64) -> [f64; 2]; 2] =
        [|x| [x, 1000.0 * (x / 700.0).tanh()], |x| [x, x - 0.8 * (x - 1000.0).max(0.0)]];
    for mut dice in (0..3).map(Dice::new) {
        for curve in curves {
            let case = Case::read(&mut dice, &settings, curve, |_| 0.1);
            assert_eq!(fit(&case, &Options::default()).reports[0].bad_rows, []);
        }
        let slipped = masses(&mut dice, 8, 3).spoilt(1, &[3, 4, 5], |it| it * 10.0);
        let first = Case::read(&mut dice, &levels(1000.0, 1500.0, 6, 3), load_cell, |_| 0.5);
        for case in [slipped, first.spoilt(1, &[0, 1, 2], |it| it / 10.0)] {
            let found = fit(&case, &Options::default()).reports.remove(0).bad_rows;
            assert_eq!(Vec::from_iter(found.iter().map(|bad| bad.row)), case.bad);
        }
    }
}

#[test]
fn three_rows_beyond_a_step_are_kept() {
    for mut dice in (0..5).map(Dice::new) {
        let curve = |x: f64| [x, if x > 7.0 { 5.8 + x } else { 5.0 + x }];
        let case = Case::read(&mut dice, &levels(0.0, 10.0, 9, 1), curve, |_| 0.02);
        assert_eq!(fit(&case, &Options::default()).reports[0].bad_rows, []);
    }
}

/// In the order of the target, these rows jump across the input's range as an angle's do at its seam.
#[test]
fn last_rows_that_were_read_without_the_load_are_left_out() {
    for mut dice in (0..12).map(Dice::new) {
        let curve = |x: f64| [x, if x > 9.2 { 5.0 } else { 5.0 + x }];
        let case = Case::read(&mut dice, &levels(0.0, 10.0, 30, 1), curve, |_| 0.02);
        let found = fit(&case, &Options::default()).reports.remove(0).bad_rows;
        assert_eq!(Vec::from_iter(found.iter().map(|bad| bad.row)), [27, 28, 29]);
    }
}

#[test]
fn a_burst_beyond_the_highest_target_is_not_a_response_that_turns_back() {
    let burst = Vec::from_iter(242..250);
    let case = masses(&mut Dice::new(0), 300, 1).spoilt(1, &burst, |it| it + 440.0);
    let found = fit(&case, &Options::default()).reports.remove(0).bad_rows;
    assert_eq!(Vec::from_iter(found.iter().map(|bad| bad.row)), burst);
}
