//! Data at the edges, and queries with holes.

use crate::support::*;

const KINDS: [&str; 3] = ["", "--points 12", "--polynomial 2"];

#[test]
fn units_and_origins_do_not_change_the_fit() {
    let csv = readings(1, 40, 0.1, f64::sin);
    for options in KINDS {
        let mean_at_five = |origin: f64, unit: f64| {
            let bench = Bench::with_data(&transformed(&csv, |x, y| [origin + x * unit, y * unit]));
            bench.fit(options);
            let prediction = &bench.predict(&format!("x\n{:e}\n", origin + 5.0 * unit))[0];
            [prediction[0] / unit, prediction[2] / unit]
        };
        let expected = mean_at_five(0.0, 1.0);
        for (origin, unit) in [(0.0, 1e300), (0.0, 1e-300), (1.8e9, 1.0), (1.8e18, 1e9)] {
            assert_all_near(&mean_at_five(origin, unit), &expected, 0.01);
        }
    }
}

#[test]
fn a_constant_target_is_predicted_and_a_constant_input_left_out() {
    let rows: String = (0..20).map(|x| format!("{x},3.3,7.25\n")).collect();
    let bench = Bench::with_data(&format!("x,supply,y\n{rows}"));
    for options in KINDS {
        let warnings = bench.fit(options).stderr;
        assert_contains(&warnings, "same \"supply\"");
        assert_contains(&warnings, "\"y\" is constant");
        assert_eq!(bench.predict("x\n4.5\n")[0][0], 7.25);
    }
    bench.refuses_to_fit("--inputs supply", "no input varies");
}

#[test]
fn repeated_inputs_are_averaged() {
    let bench = Bench::with_data(&format!(
        "x,y\n{}",
        "1,0.9\n1,1.1\n2,3.9\n2,4.1\n3,8.9\n3,9.1\n".repeat(5)
    ));
    for options in KINDS {
        bench.fit(options);
        assert_near(bench.predict("x\n2\n")[0][0], 4.0, 0.01);
    }
    bench.refuses_to_fit("--polynomial 3", "do not determine");
}

#[test]
fn too_little_data_is_refused_with_the_cause() {
    Bench::with_data("x,y\n").refuses_to_fit("", "no rows");
    Bench::with_data("x,y\n1,2\n").refuses_to_fit("", "at least 3 complete rows");
    Bench::with_data("x,y\n1,2\n2,3\n3,NaN\n")
        .refuses_to_fit("", "NaN or infinity in \"y\", first on line 4");
    let bench = Bench::with_data("x,y\n1,2\n2,3\n3,5\n");
    assert_contains(&bench.fit("").stderr, "few rows");
    bench.refuses_to_fit("--polynomial 2", "lower the degree");
}

#[test]
fn a_row_that_may_have_lost_a_cell_is_left_out_unless_most_rows_are_like_it() {
    let bench = Bench::with_data("x,y,z\n1,2,9\n2,9\n3,4,9\n4,5,9\n");
    assert_contains(&bench.fit("--inputs x").stdout, "1 row with too few cells, first on line 3");
    assert_near(bench.predict("x\n2\n")[0][0], 3.0, 1e-6);
    let ragged = Bench::with_data("x,y,z\n1,2,9\n2,3\n3,4\n4,5\n");
    assert_contains(&ragged.fit("--inputs x").stdout, "4 used");
}

#[test]
fn limits_are_named() {
    let names: String = (1..=17).map(|i| format!("x{i},")).collect();
    let bench = Bench::with_data(&format!(
        "{names}y\n{0}1\n{1}2\n{0}3\n",
        "1,".repeat(17),
        "2,".repeat(17)
    ));
    bench.refuses_to_fit("", "17 inputs and the limit is 16");
    bench.refuses_to_fit("--points 1025", "1..=1024");
    bench.refuses_to_fit("--inputs x1,x2 --polynomial 7", "limit of 6");
    bench.refuses_to_fit("--inputs x1,y", "both an input and the target");
    bench.refuses_to_fit("--polynomial 1 --kernel se", "cannot be used with");
}

#[test]
fn queries_are_matched_by_name_and_keep_their_rows() {
    let rows: String =
        (0..9).map(|i| format!("{i},day {i},{},{}\n", i * i, 10 * i + i * i)).collect();
    let bench = Bench::with_data(&format!("a,when,b,y\n{rows}9,day 9,-200,0\n"));
    let report = bench.fit("--polynomial 1 --missing -200").stdout;
    assert_contains(&report, "\"when\", which is not a column of numbers");
    assert_contains(&report, "1 row marked as missing in \"b\", first on line 11");

    let means = |queries| -> Vec<_> {
        bench.predict(queries).iter().map(|row| format!("{:.3}", row[0])).collect()
    };
    assert_eq!(
        means("B;extra;A\n1;u;2\n;v;2\n;;\n-200;w;2\n0,5;x;3\n"),
        ["21.000", "NaN", "NaN", "NaN", "30.500"]
    );
    assert_contains(
        &bench.run("predict model queries.csv").stderr,
        "no value in \"B\", first on line 3",
    );
    assert_eq!(means("2,1\n3,4\n"), ["21.000", "34.000"]);
    bench.write("queries.csv", "a,c\n1,2\n");
    bench.refuses("predict model queries.csv", "no column \"b\"");
}

#[test]
fn a_blank_line_in_a_single_column_is_a_missing_value() {
    let bench = Bench::with_data("1,2\n2,4\n3,6\n");
    bench.run("fit data.csv --target 2 --polynomial 1 -o model");
    let predictions = bench.predict("5\n\n7\n\n");
    assert_eq!(predictions.len(), 3);
    assert!(predictions[1][0].is_nan());
    assert_near(predictions[2][0], 14.0, 1e-9);
}
