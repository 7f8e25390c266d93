//! `fit --group`, and `export --learnable`.

use crate::support::*;

/// Thirty units with an offset of 1 kPa and a gain error of 1.5%, read with a noise of 0.05 kPa.
fn fleet() -> String {
    project_file("tests/cases/fleet.csv").replace("kPa", "y")
}

#[test]
fn the_spread_between_units_is_told_from_the_noise() {
    let bench = Bench::with_data(&fleet());
    let Printed { stdout: report, stderr } = bench.fit("--group unit");
    assert_contains(&report, "inputs      counts, celsius\n");
    assert_contains(&report, "model       polynomial of degree 2, over a fleet of 30 units");
    assert_near(number_after(&report, "\nnoise"), 0.05, 0.003);
    // √(1 + (0.015 · 180)²/3), give or take what thirty units can show.
    assert_near(number_after(&report, "\nspread"), 1.85, 0.4);
    let errors = ["0 points", "1 point", "2 points", "3 points"]
        .map(|after| number_after(&report, &format!("after {after}: RMSE")));
    assert!(
        errors[0] > errors[1] && errors[1] > 0.5 && errors[2].max(errors[3]) < 0.07,
        "{report}"
    );
    assert_eq!(stderr, "");
}

#[test]
fn units_may_have_names_and_a_row_needs_one() {
    let bench = Bench::with_data(&fleet());
    bench.fit("--group unit --polynomial 2");
    let expected = bench.predict("counts,celsius\n2000,25\n");
    let named = fleet().replace('\n', "\nSN ") + "1,NA,0,0\n,2000,25,999\n";
    bench.write("data.csv", &named);
    assert_contains(
        &bench.fit("--group unit --polynomial 2").stdout,
        "1 row with no group, first on line 1203",
    );
    assert_eq!(bench.predict("counts,celsius\n2000,25\n"), expected);
}

#[test]
fn an_outlier_is_found_within_its_unit() {
    // It is far less than the spread between units.
    let bench = Bench::with_data(&fleet().replacen("53.6576", "54.6576", 1));
    assert_contains(&bench.fit("--group unit --polynomial 2").stderr, "left out 1 outlier: line 3");
}

#[test]
fn what_a_fleet_cannot_do_is_named() {
    let bench = Bench::with_data(&fleet());
    bench.refuses_to_fit("--group unit --kernel se", "--group cannot be used with --kernel");
    bench.refuses_to_fit("--group unit --inputs unit,counts", "cannot be the column for --group");
    bench.refuses_to_fit("--group serial", "no column \"serial\"");
    bench.fit("--group unit --polynomial 1");
    for option in ["--mean-only", "--clamp"] {
        let cause = format!("--learnable cannot be used with {option}");
        bench.refuses(&format!("export model --learnable {option} -o model.rs"), &cause);
    }
    bench.write("data.csv", &String::from_iter(fleet().split_inclusive('\n').take(81)));
    bench.refuses_to_fit("--group unit", "at least 3 units with more than one row each");
}
