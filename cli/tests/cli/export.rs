//! What `export` says about `f32`, and what it does with names.

use crate::support::*;

#[test]
fn a_timestamp_is_exported_in_f64() {
    let csv = transformed(&readings(1, 40, 0.05, f64::sin), |x, y| [1.8e9 + 300.0 * x, y]);
    let bench = Bench::with_data(&csv);
    bench.fit("");
    let printed = bench.run("export model -o model.rs");
    assert_contains(&printed.stderr, "computes in f64");
    assert_contains(&bench.read("model.rs"), "pub fn predict(inputs: [f64; 1])");
    assert_eq!(bench.run("export model --f64 -o model.rs").stderr, "");
}

/// What `export` reports as its largest difference in the mean.
fn difference(printed: &Printed) -> f64 {
    number_after(&printed.stdout, "f64 fit:")
}

/// Three inputs, of which the first is that of this table.
fn with_more_inputs(csv: &str) -> String {
    let row = |(i, row): (usize, &Vec<f64>)| {
        format!("{},{},{},{}\n", row[0], i * 7 % 11, i * 5 % 13, row[1])
    };
    format!("x,a,b,y\n{}", numbers(csv).iter().enumerate().map(row).collect::<String>())
}

#[test]
fn a_precise_sensor_becomes_a_table_or_is_exported_in_f64() {
    let csv = readings(1, 40, 1e-4, |x| x + 0.01 * x * x);
    let bench = Bench::with_data(&csv);
    for options in ["--kernel se", "--kernel se --points 20"] {
        bench.fit(options);
        let printed = bench.run("export model -o model.rs");
        assert_contains(&printed.stderr, "exported as a table");
        assert!(
            difference(&printed) < 2e-5 && printed.stderr.lines().count() == 1,
            "{}",
            printed.stdout
        );
        assert_contains(&bench.read("model.rs"), "50% past either end");
        bench.refuses(
            "export model --fixed-point -o model.rs",
            "too small for fixed point: add --table",
        );
    }
    bench.fit("--polynomial 2");
    assert_eq!(bench.run("export model -o model.rs").stderr, "");

    let bench = Bench::with_data(&with_more_inputs(&csv));
    bench.fit("--kernel se");
    assert_contains(&bench.run("export model -o model.rs").stderr, "computes in f64");
    bench.refuses("export model --table -o model.rs", "one or two inputs, and the model has 3");
}

#[test]
fn a_table_meets_its_tolerance_in_the_targets_units() {
    let bench = Bench::with_data(&readings(1, 60, 5.0, |x| 400.0 + 200.0 * x.sin()));
    for target in ["y", "ln(y)"] {
        bench.run(&format!("fit data.csv --target {target} --kernel matern52 -o model"));
        for form in ["", "--fixed-point", "--f64 --mean-only"] {
            let sizes = [0.5, 0.005].map(|tolerance| {
                let printed = bench.run(&format!(
                    "export model --table --tolerance {tolerance} {form} -o model.rs"
                ));
                assert!(
                    (tolerance / 50.0..tolerance).contains(&difference(&printed)),
                    "{}",
                    printed.stdout
                );
                number_after(&printed.stdout, "table ")
            });
            assert!(sizes[1] > 2.0 * sizes[0], "{sizes:?}");
        }
    }
    bench.refuses("export model --table --tolerance 1e-9 -o model.rs", "give a larger --tolerance");
    bench.refuses("export model --table --tolerance 0 -o model.rs", "must be finite and positive");
    bench.refuses("export model --table --learnable -o model.rs", "cannot be used with --table");
}

#[test]
fn a_table_that_is_coarser_than_the_noise_widens_its_band() {
    let bench = Bench::with_data(&readings(1, 60, 0.001, f64::sin));
    bench.fit("--kernel se");
    let coarse = bench.run("export model --table --tolerance 1 -o model.rs");
    assert!(number_after(&coarse.stderr, "its error bars assume") >= 0.9 * difference(&coarse));
}

#[test]
fn fixed_point_says_which_models_have_it() {
    let csv = readings(1, 40, 0.05, |x| x.sin() + x);
    let bench = Bench::with_data(&csv);
    for options in ["--kernel se", "--kernel se+linear --points 15"] {
        bench.fit(options);
        assert!(difference(&bench.run("export model --fixed-point -o model.rs")) < 1e-3);
    }
    for options in ["--kernel matern52", "--polynomial 3"] {
        bench.fit(options);
        bench.refuses("export model --fixed-point -o model.rs", "`se + linear`: add --table");
    }
    bench.refuses("export model --fixed-point --f64 -o model.rs", "cannot be used with --f64");

    let bench = Bench::with_data(&with_more_inputs(&csv));
    bench.fit("--polynomial 1");
    bench.refuses(
        "export model --fixed-point -o model.rs",
        "fit again with one of those as the --kernel",
    );
}

#[test]
fn units_beyond_f32_are_exported_in_f64() {
    let bench =
        Bench::with_data(&transformed(&readings(1, 20, 0.1, f64::sin), |x, y| [x, y * 1e-25]));
    bench.fit("");
    bench.refuses("export model --table --fixed-point -o model.rs", "\"y\" does not fit f32");
    assert!(!bench.path("model.rs").exists());
    assert_contains(&bench.run("export model -o model.rs").stderr, "computes in f64");
    assert_eq!(bench.run("export model --mean-only -o model.rs").stderr, "");
}

#[test]
fn names_stay_within_comments() {
    let name = "\"a\npub fn b() {} ` \u{202e}\"";
    let bench = Bench::with_data(&readings(1, 10, 0.1, f64::sin).replacen('x', name, 1));
    bench.fit("--polynomial 1");
    bench.run("export model -o model.rs");
    let source = bench.read("model.rs");
    assert_contains(&source, r"/// - `inputs[0]`: `` a\npub fn b() {} ` \u{202e} ``");
    assert!(
        source.lines().filter(|line| line.contains("fn b()")).all(|line| line.starts_with("///"))
    );
}

#[test]
fn the_ending_of_the_file_chooses_the_language() {
    let bench = Bench::with_a_line();
    assert_contains(&bench.run("export model -o load-cell.H").stdout, "load_cell_predict_mean");
    let declaration = "load_cell_prediction load_cell_predict(const float inputs[1]);";
    assert_contains(&bench.read("load-cell.H"), declaration);
    bench.run("export model -o load-cell.rs");
    assert_contains(&bench.read("load-cell.rs"), "pub fn predict(");
}

#[test]
fn a_unit_states_its_spread() {
    let bench = Bench::with_a_line();
    assert_contains(&bench.run("export model --learnable -o cell.h").stdout, "by 5% of the span");
    assert_contains(&bench.read("cell.h"), "int cell_unit_observe(cell_unit *unit");
    let wider = bench.run("export model --learnable --spread 0.125 -o cell.rs");
    assert_contains(&wider.stdout, "by 12.5% of the span");
    for options in ["--spread 0.1", "--learnable --spread 5", "--learnable --spread 0"] {
        bench.refuses(&format!("export model {options} -o cell.h"), "a share of the span");
    }
}
