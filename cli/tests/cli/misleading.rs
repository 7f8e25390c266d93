//! Tables that would mislead a fit: columns that are no inputs, responses that turn back, and angles that wrap.

use crate::support::*;

/// A table with this header, and 60 rows. Each is made of its index and of a noise with a deviation of 1.
fn table(header: &str, row: impl Fn(f64, f64) -> Vec<f64>) -> Bench {
    let noises = numbers(&readings(1, 60, 1.0, |_| 0.0));
    let line = |(noise, index): (&Vec<f64>, i32)| {
        Vec::from_iter(row(index.into(), noise[1]).iter().map(f64::to_string)).join(",") + "\n"
    };
    Bench::with_data(&format!("{header}\n{}", String::from_iter(noises.iter().zip(0..).map(line))))
}

#[test]
fn a_clock_is_left_out_unless_nothing_else_predicts_the_target() {
    for (name, start) in [("millis", 0.0), ("Time (s)", 5.0), ("t", 0.0), ("stamp", 1.8e9)] {
        let bench = table(&format!("{name},adc,y"), |i, noise| {
            vec![start + 250.0 * i, 900.0 + 30.0 * i + noise, i]
        });
        assert_contains(
            &bench.fit("").stdout,
            &format!("inputs      adc\nignored     \"{name}\", which is a clock"),
        );
    }
    let echo =
        table("time_us,celsius,y", |i, noise| vec![58.0 * i + noise, 20.0 + (7.0 * i).sin(), i]);
    echo.refuses_to_fit("", "looks like a clock, but no other column predicts the target. Name the inputs with --inputs");
}

#[test]
fn a_copy_of_the_target_and_a_column_with_holes_need_the_inputs_named() {
    let setting = table("setting,adc,y", |i, noise| {
        vec![
            (i / 5.0).floor(),
            900.0 + 30.0 * (i / 5.0).floor() + noise,
            (i / 5.0).floor() + 0.01 * i.sin(),
        ]
    });
    setting.refuses_to_fit("", "\"setting\" is nearly the same as \"y\"");
    setting.fit("--inputs adc");
    let inches = table("inches,adc,y", |i, noise| {
        vec![((20.0 + 3.0 * i) / 2.54).round(), 900.0 + 30.0 * i + 9.0 * noise, 20.0 + 3.0 * i]
    });
    inches.refuses_to_fit("", "\"inches\" is nearly the same as \"y\"");
    // A raw reading in the target's own units is the sensor, if nothing else is.
    table("raw,celsius,y", |i, noise| vec![1.01 * i + 0.01 * noise, (7.0 * i).sin(), i]).fit("");
    let holes = table("adc,vcc,y", |i, noise| {
        vec![30.0 * i + noise, if i < 20.0 { 3.3 + i / 1e3 } else { f64::NAN }, i]
    });
    holes.refuses_to_fit("", "\"vcc\" has no value in 40 of 60 rows");
}

#[test]
fn a_response_that_turns_back_is_refused_with_its_turn() {
    let bench = table("adc,y", |i, noise| {
        vec![8000.0 * (i + 1.0) / (64.0 + (i + 1.0).powi(2)) + noise, i + 1.0]
    });
    bench.refuses_to_fit("", "the response turns back");
    bench.refuses_to_fit("", "where \"y\" is 8.000");
}

/// An encoder of 4096 counts that wraps at 100°, with an eccentricity of 0.4°.
pub fn count(degrees: f64) -> f64 {
    ((degrees - 100.0 + 0.4 * degrees.to_radians().sin()) / 360.0).rem_euclid(1.0) * 4096.0
}

#[test]
fn an_angle_is_asked_for_and_then_followed_across_its_seam() {
    let bench = table("count,y", |i, noise| vec![count(6.0 * i) + 0.1 * noise, 6.0 * i]);
    bench.refuses_to_fit("", "--angle");
    for options in ["--angle count=4096", "--angle count=4096 --angle y=360"] {
        bench.fit(options);
        for degrees in [3.0, 99.9, 100.1, 250.0, 358.0] {
            let rows =
                bench.predict(&format!("count\n{}\n{}\n", count(degrees), count(degrees) + 4096.0));
            assert_all_near(&Vec::from_iter(rows.iter().map(|row| row[0])), &[degrees; 2], 0.02);
        }
    }
    bench.write(
        "later.csv",
        &format!("count,y\n{},360.001\n{},-0.001\n", count(-0.001), count(0.001)),
    );
    assert!(number_after(&bench.run("check model later.csv").stdout, "RMSE") < 0.03);
    bench.refuses("invert model later.csv", "the target is an angle");
    bench.refuses_to_fit("--angle count=0", "a full turn above zero");
    bench.refuses_to_fit("--angle count", "such as degrees=360");
}

#[test]
fn an_error_around_a_circle_has_no_jump() {
    let error = |degrees: f64| (2.0 * degrees + 30.0).to_radians().sin();
    let bench = table("degrees,y", |i, noise| vec![6.0 * i, error(6.0 * i) + 0.01 * noise]);
    bench.fit("--angle degrees=360");
    let rows = bench.predict("degrees\n359.9999\n0\n");
    assert_near(rows[0][0], rows[1][0], 1e-5);
    assert_near(rows[1][0], error(0.0), 0.01);
    assert_eq!(bench.run("predict model queries.csv").stderr, "");
}

#[test]
fn a_step_between_ranges_loses_no_row() {
    let bench =
        table("code,y", |i, noise| vec![i, 13.0 * i + 25.0 * f64::from(i > 29.5) + 0.4 * noise]);
    let report = bench.fit("").stdout;
    assert_contains(&report, "rows        60 used");
    assert_contains(&report, "steps       between code = 29.00 and 30.00");
    let rows = bench.predict("code\n28.5\n29.5\n30.5\n");
    assert_near(rows[0][0], 370.5, 2.0 * rows[0][2]);
    assert!(rows[1][2] > 6.0, "{rows:?}");
    assert_near(rows[2][0], 421.5, 2.0 * rows[2][2]);
    assert!(rows[0][2].max(rows[2][2]) < 1.0, "{rows:?}");
}

#[test]
fn the_steep_end_of_a_curve_is_not_stuck() {
    let bench = Bench::with_data(&project_file("tests/cases/thermistor-table.csv"));
    for columns in ["--target 1/ohm", "--target C", "--target C --inputs 1/ohm", "--target ohm"] {
        let report = bench.run(&format!("fit data.csv {columns} -o model")).stdout;
        assert_contains(&report, "rows        34 used");
    }
    // The table follows one formula, and is rounded to whole ohms.
    assert_near(bench.predict("C\n122.5\n")[0][0], crate::golden_v2::ohms(395.65), 1.0);
}

#[test]
fn a_stuck_start_is_left_out_of_a_precise_curve() {
    // The target touches an inductive sensor for the first six steps.
    let hertz = |mm: f64| 3.1e6 + 9e4 * (-mm.max(0.3) / 2.2).exp();
    let bench = table("hz,y", |i, noise| vec![hertz(0.05 * i) + 10.0 * noise, 0.05 * i]);
    assert_contains(&bench.fit("").stdout, "line 2: \"hz\" is stuck");
    assert_near(bench.predict(&format!("hz\n{}\n", hertz(0.4)))[0][0], 0.4, 0.001);
}

#[test]
fn rows_beyond_a_gap_are_kept_and_a_lone_typo_there_is_not() {
    let place = |i: f64| if i < 50.0 { i / 10.0 } else { 12.0 + i / 10.0 };
    let wavy = table("x,y", |i, noise| vec![place(i), place(i).sin() + 0.01 * noise]);
    assert_contains(&wavy.fit("").stdout, "rows        60 used");
    let typed = |i: f64| if i == 15.0 { 150.0 } else { i };
    let bent = table("x,y", |i, noise| vec![typed(i), (i / 30.0).tanh() + 0.001 * noise]);
    assert_contains(&bent.fit("").stdout, "left out    line 17: \"x\" is 150");
}

#[test]
fn a_long_dead_band_is_not_a_coarse_step() {
    let flow = |i: f64, noise: f64| if i > 35.5 { 30.0 * (i - 35.5) + 0.5 * noise } else { 0.0 };
    let bench = table("x,y", |i, noise| vec![i, flow(i, noise)]);
    assert_contains(&bench.fit("").stdout, "corners     at x = 35.");
    let at_50 = &bench.predict("x\n50\n")[0];
    assert_near(at_50[0], 435.0, 0.5);
    assert_near(at_50[2], 0.5, 0.25);
}

#[test]
fn the_rounding_of_an_input_counts_by_the_slope_at_each_place() {
    // Four decimals of a volt are 0.00007 lux at 1 lux, and 0.7 lux at 10,000 lux.
    let lux = |i: f64| 2_f64.powf((i / 4.0).floor());
    let volts = |i: f64, noise: f64| (1e4 * lux(i).log10() + 3.0 * noise).round() / 1e4;
    let bench = table("volts,y", |i, noise| vec![volts(i, noise), lux(i)]);
    bench.fit("");
    assert!(bench.predict("volts\n0\n")[0][2] < 0.01);
}

#[test]
fn three_typos_do_not_pass_for_a_peak() {
    let typo = |i: f64| (20.0 - 10.0 * (i - 30.0).abs()).max(0.0);
    let bench = table("x,y", |i, noise| vec![i, 5.0 * i + typo(i) + 0.1 * noise]);
    assert_contains(&bench.fit("").stdout, "rows        57 used");
}

#[test]
fn the_report_names_a_corner_only_if_the_model_has_it() {
    // A noise that grows along the range makes the named model borrow from the average.
    let uneven = table("x,y", |i, noise| vec![i, (i - 20.5).max(0.0) + 0.002 * (1.0 + i) * noise]);
    assert_near(number_after(&uneven.fit("").stdout, "corners     at x = "), 20.5, 0.2);
    assert!(!uneven.fit("--kernel se").stdout.contains("corners"));
}
