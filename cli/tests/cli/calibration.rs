//! Ordinary calibrations, and the options for the others. The tables in `cases/` are synthetic, and the
//! expected values are those of the formulas that made them.

use crate::support::*;

/// Fits the last column of a table in `cases/`.
fn fit_case(name: &str, options: &str) -> (Bench, Printed) {
    let csv = project_file(&format!("tests/cases/{name}.csv"));
    let target = csv.lines().next().unwrap().rsplit(',').next().unwrap();
    let bench = Bench::with_data(&csv);
    let printed = bench.run(&format!("fit data.csv --target {target} -o model {options}"));
    (bench, printed)
}

/// The means at these values of the only input.
fn means<const N: usize>(bench: &Bench, queries: [f64; N]) -> [f64; N] {
    let rows = bench.predict(&queries.map(|query| format!("{query}\n")).concat());
    std::array::from_fn(|row| rows[row][0])
}

#[track_caller]
fn assert_curve<const N: usize>(bench: &Bench, x: [f64; N], y: [f64; N], tolerance: f64) {
    assert_all_near(&means(bench, x), &y, tolerance);
}

#[test]
fn a_thermistor_table_gets_a_logarithm_and_always_the_same_model() {
    let (bench, printed) = fit_case("thermistor-table", "");
    assert_curve(&bench, [90471.2, 29488.1, 11185.4, 650.072], [-17.5, 2.5, 22.5, 102.5], 0.05);
    assert_contains(&printed.stdout, "curve       1/(C + 273.15) = ");
    assert_eq!(bench.read("model"), fit_case("thermistor-table", "").0.read("model"));
}

#[test]
fn repeats_are_left_out_together() {
    let (bench, printed) = fit_case("setpoint-clusters", "");
    assert_curve(&bench, [57.9822, 13.2244], [37.0, 75.0], 0.5);
    assert_contains(&printed.stdout, "set points  6\n");
    assert_contains(&fit_case("setpoint-clusters", "--kernel se").1.stderr, "useless between rows");
}

#[test]
fn a_tare_and_one_mass_give_a_line() {
    let bench = fit_case("two-level", "").0;
    assert_curve(&bench, [48000.0, 108000.0, 308000.0], [100.0, 250.0, 750.0], 0.1);
}

#[test]
fn rising_rows_give_a_rising_curve() {
    for options in ["", "--monotone"] {
        let bench = fit_case("five-point-monotone", options).0;
        let [low, middle, high] = means(&bench, [0.03, 0.5, 0.6]);
        assert!([0.0, low, 12.0, 160.0, middle, high, 600.0].is_sorted());
        assert!(means::<200>(&bench, std::array::from_fn(|i| i as f64 / 100.0 - 0.5)).is_sorted());
    }
    let two_inputs = Bench::with_data("a,b,y\n1,1,2\n2,1,3.1\n1,2,3\n3,5,7.9\n");
    two_inputs.refuses_to_fit("--monotone", "one input");
}

#[test]
fn an_outlier_is_named_and_left_out() {
    for options in ["", "--robust"] {
        let (bench, printed) = fit_case("one-outlier", options);
        assert_contains(&printed.stderr, "left out 1 outlier: line 22");
        assert_contains(&printed.stdout, "left out    line 22: ");
        assert_curve(&bench, [0.0, 40.0, 100.0], [20.0, 41.4, 71.1], 0.2);
        bench.run("plot model data.csv -o fit.svg");
        assert_contains(&bench.read("fit.svg"), "left out");
    }
    assert!(!fit_case("one-outlier", "--keep-outliers").1.stdout.contains("left out"));
}

#[test]
fn queries_outside_the_range_get_a_warning() {
    let bench = fit_case("out-of-range", "").0;
    bench.write("queries.csv", "V\n3.5\n2.8\n4.5\n");
    let warning = bench.run("predict model queries.csv").stderr;
    assert_contains(&warning, "3.300 to 4.200, in 2 rows, the first on line 3");
    assert_curve(&bench, [3.3, 4.2], [0.0, 100.0], 1.0);
}

#[test]
fn the_report_says_that_the_noise_varies() {
    assert_contains(&fit_case("growing-noise", "").1.stdout, "the noise varies");
    assert_contains(&fit_case("growing-noise", "--polynomial 1").1.stdout, "the noise varies");
}

#[test]
fn residuals_in_streaks_get_a_warning() {
    let bench = Bench::with_data(&readings(1, 100, 0.1, |x| x + x.sin()));
    assert_contains(&bench.fit("--polynomial 1").stderr, "streaks");
    assert_eq!(bench.fit("").stderr, "");
}

#[test]
fn two_rows_and_a_known_noise_give_a_line() {
    let bench = fit_case("two-point", "--noise 0.1").0;
    bench.write("queries.csv", "adc\n411\n");
    let printed = bench.run("predict model queries.csv --interval").stdout;
    assert!(printed.starts_with("mean,std_dev,observed_std_dev,low,high\n"));
    // Midway, the line is the mean of two readings.
    let observed = 0.1 * 1.5_f64.sqrt();
    let margin = 1.959964 * observed;
    let expected = [5.505, 0.1 * 0.5_f64.sqrt(), observed, 5.505 - margin, 5.505 + margin];
    assert_all_near(&numbers(&printed)[0], &expected, 1e-6);
    bench.refuses("fit data.csv --target pH -o model", "--noise");
    bench.refuses("fit data.csv --target pH --noise -1 -o model", "--noise");
}

#[test]
fn a_noise_column_weighs_the_rows() {
    // At x = 0 the weights are 4 to 1.
    let bench = Bench::with_data("x,sd,y\n0,0.1,0\n0,0.2,0.5\n1,0.1,3\n");
    bench.fit("--noise-column sd");
    assert_curve(&bench, [0.0, 1.0], [0.1, 3.0], 1e-6);
    bench.write("data.csv", "x,sd,y\n0,0.1,0\n0,0,0.5\n1,0.1,3\n");
    bench.refuses_to_fit("--noise-column sd", "line 3");
}

#[test]
fn a_column_of_row_numbers_is_left_out_unless_named() {
    let printed = fit_case("row-number", "").1;
    assert_contains(&printed.stdout, "inputs      counts\n");
    assert_contains(&printed.stdout, "\"index\", which only numbers the rows");
    assert_contains(&fit_case("row-number", "--inputs index,counts").1.stdout, "index, counts\n");
}

#[test]
fn a_clean_table_survives_f32() {
    let printed = fit_case("clean-table-f32", "").0.run("export model -o model.rs");
    assert!(number_after(&printed.stdout, "f64 fit:") < 0.001);
    assert_eq!(printed.stderr, "");
}

#[test]
fn transforms_take_and_give_raw_units() {
    let bench = Bench::with_data("A title\nx,y\n1,3\n2,12\n4,48\n8,192\n");
    bench.run("fit data.csv --inputs ln(x) --target ln(y) --polynomial 1 -o model");
    assert_curve(&bench, [3.0, 10.0], [27.0, 300.0], 1e-6);
    assert!(means(&bench, [0.0, -1.0]).iter().all(|mean| mean.is_nan()));
    assert_contains(&bench.run("predict model queries.csv").stderr, "has no value in 2 rows");
    bench.run("plot model data.csv -o fit.svg");
    assert_contains(&bench.read("fit.svg"), "x (logarithmic)");

    bench.write("data.csv", "x,y\n1,3\n0,12\n4,48\n");
    bench.refuses("fit data.csv --inputs 1/x --target y -o model", "line 3");
    bench.write("data.csv", "x,ln(x),y\n1,-5,1\n2,0,2\n9,5,3\n");
    bench.fit("--inputs ln(x) --polynomial 1");
    assert_curve(&bench, [-10.0], [0.0], 1e-6);
}

#[test]
fn check_reports_error_bias_and_coverage() {
    let bench = Bench::with_data("x,y\n0,0\n10,10\n");
    bench.fit("--noise 0.1");
    bench.write("later.csv", "x,y\n2,2\n4,\n5,8\n6,6\n7,11\n");
    let printed = bench.expect("check model later.csv", &[3]);
    for (words, expected) in [("RMSE", 2.5), ("bias", -1.75), ("worst", -4.0), ("coverage", 50.0)] {
        assert_near(number_after(&printed.stdout, words), expected, 1e-3);
    }
    assert_contains(&printed.stdout, "on line 6");
    assert_contains(&printed.stderr, "too narrow");
    bench.run("check model data.csv");
}

#[test]
fn one_reading_far_outside_the_band_fails_a_short_check_and_not_a_long_one() {
    let bench = Bench::with_data("x,y\n0,0\n10,10\n");
    bench.fit("--noise 0.1");
    let good = |rows: usize| format!("x,y\n{}", "2,2\n".repeat(rows));
    bench.write("few.csv", &(good(4) + "5,8\n"));
    assert_contains(&bench.expect("check model few.csv", &[3]).stderr, "the first on line 6");
    // Three deviations are a miss, but noise does that.
    bench.write("near.csv", &(good(4) + "5,5.4\n"));
    bench.write("long.csv", &(good(200) + "5,8\n"));
    bench.run("check model near.csv");
    bench.run("check model long.csv");
}

#[test]
fn a_line_stays_a_line_far_beyond_its_rows_and_its_band_grows() {
    let bench = Bench::with_data(&readings(1, 200, 0.1, |x| 3.0 * x));
    assert_contains(&bench.fit("--compare").stdout, "%  a line in x for y");
    let [inside, beyond] = &bench.predict("x\n5\n40\n")[..] else { panic!() };
    assert_near(beyond[0], 120.0, 0.3);
    assert!(beyond[2] > 5.0 * inside[2], "{beyond:?}");
}
