//! What `export` says about `f32`, and what it does with names.

use crate::support::*;

#[test]
fn a_timestamp_is_named_with_a_remedy() {
    let csv = transformed(&readings(1, 40, 0.05, f64::sin), |x, y| [1.8e9 + 300.0 * x, y]);
    let bench = Bench::with_data(&csv);
    bench.fit("");
    let printed = bench.run("export model -o model.rs");
    assert_contains(&printed.stderr, "\"x\" does not fit f32");
    assert_contains(&printed.stderr, "Subtract an origin");
    // Half a step of 128 s, at a slope of 1/300.
    assert_near(number_after(&printed.stdout, "f64 fit:"), 64.0 / 300.0, 0.05);
    assert_eq!(bench.run("export model --f64 -o model.rs").stderr, "");
}

#[test]
fn a_precise_sensor_is_pointed_to_what_can_hold_it() {
    let bench = Bench::with_data(&readings(1, 40, 1e-4, |x| x + 0.01 * x * x));
    for options in ["--kernel se", "--kernel se --points 20"] {
        bench.fit(options);
        let warnings = bench.run("export model -o model.rs").stderr;
        assert_contains(&warnings, "--f64");
        assert_contains(&warnings, "--polynomial");
        assert_contains(&bench.read("model.rs"), "pub fn predict(inputs: [f32; 1])");
    }
    bench.fit("--polynomial 2");
    assert_eq!(bench.run("export model -o model.rs").stderr, "");
}

#[test]
fn units_beyond_f32_are_refused() {
    let bench =
        Bench::with_data(&transformed(&readings(1, 20, 0.1, f64::sin), |x, y| [x, y * 1e-25]));
    bench.fit("");
    bench.refuses("export model -o model.rs", "\"y\" does not fit f32");
    assert!(!bench.path("model.rs").exists());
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
