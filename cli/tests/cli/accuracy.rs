//! Fits against certified values and known truths.

use crate::support::*;

/// Fits a NIST data set, and compares the report with the certified coefficients and deviations.
fn assert_certified(name: &str, header: &str, degree: usize) {
    let file = project_file(&format!("../data/{name}.dat"));
    let lines: Vec<Vec<&str>> =
        file.lines().map(|line| line.split_whitespace().collect()).collect();
    let rows: String = lines[60..].iter().map(|cells| cells.join(",") + "\n").collect();
    let report = Bench::with_data(&format!("{header}\n{rows}"))
        .fit(&format!("--polynomial {degree}"))
        .stdout;

    let certified: Vec<_> = lines[30..].iter().take_while(|cells| !cells.is_empty()).collect();
    let reported: Vec<_> = report.lines().filter(|line| line.contains("+/-")).collect();
    assert_eq!(reported.len(), certified.len());
    for (line, certified) in reported.into_iter().zip(certified) {
        let words: Vec<_> = line.split_whitespace().collect();
        for (actual, expected) in [(words[1], certified[1]), (words[3], certified[2])] {
            let expected: f64 = expected.parse().unwrap();
            assert_near(actual.parse().unwrap(), expected, 1e-10 * expected.abs());
        }
    }
}

#[test]
fn polynomials_have_the_certified_digits() {
    assert_certified("Pontius", "y,x", 2);
    assert_certified("Filip", "y,x", 10);
    assert_certified("Longley", "y,a,b,c,d,e,f", 1);
}

#[test]
fn cross_terms_are_reported_for_the_raw_inputs() {
    let row = |(a, b): (i32, i32)| format!("{a},{b},{}\n", 7 - 2 * a + 3 * a * b + 5 * a * b * b);
    let rows: String = (10..15).flat_map(|a| (-1..5).map(move |b| (a, b))).map(row).collect();
    let report = Bench::with_data(&format!("a,b,y\n{rows}")).fit("--polynomial 3").stdout;
    for (term, expected) in
        [("constant", 7.0), ("a", -2.0), ("a*b", 3.0), ("a*b^2", 5.0), ("a^2*b", 0.0)]
    {
        assert_near(
            number_after(&report.replace("inputs      a", ""), &format!("  {term} ")),
            expected,
            1e-7,
        );
    }
}

#[test]
fn error_bars_are_honest_on_new_readings() {
    for (noise, rows, options) in
        [(0.1, 1500, "--points 16"), (1e-5, 1500, "--points 24"), (0.01, 1500, "--polynomial 10")]
    {
        let truth = |x: f64| 500.0 + (x / 2.0).sin();
        let bench = Bench::with_data(&readings(1, rows, noise, truth));
        let report = bench.fit(options).stdout;
        let fresh = readings(2, 4000, noise, truth);
        let pairs: Vec<_> = bench.predict(&fresh).into_iter().zip(numbers(&fresh)).collect();
        let covered = pairs.iter().filter(|(p, row)| (p[0] - row[1]).abs() <= 1.96 * p[2]).count();
        assert_near(covered as f64 / 4000.0, 0.95, 0.02);
        assert_near(number_after(&report, "coverage"), 95.0, 2.0);
        assert_near(number_after(&report, "noise"), noise, 0.07 * noise);
        assert_near(number_after(&report, "RMSE"), noise, 0.07 * noise);
        // Only a model that learnt every row is this close to the truth.
        let squares: f64 = pairs.iter().map(|(p, row)| (p[0] - truth(row[0])).powi(2)).sum();
        assert!((squares / 4000.0).sqrt() < 0.15 * noise, "{options}");
    }
}

#[test]
fn leave_one_out_matches_fitting_without_each_row() {
    let csv = readings(3, 8, 0.3, f64::sqrt);
    let rows: Vec<_> = csv.lines().skip(1).collect();
    let square = |left_out: &&str| {
        let bench = Bench::with_data(&csv.replace(&format!("{left_out}\n"), ""));
        bench.fit("--polynomial 2");
        let query = format!("x,y\n{left_out}\n");
        (bench.predict(&query)[0][0] - numbers(&query)[0][1]).powi(2)
    };
    let expected = (rows.iter().map(square).sum::<f64>() / 8.0).sqrt();
    let report = Bench::with_data(&csv).fit("--polynomial 2").stdout;
    assert_near(number_after(&report, "RMSE"), expected, 1e-3 * expected);
}

#[test]
fn the_yearly_cycle_of_co2_is_found() {
    let ten_years: Vec<_> =
        project_file("../data/co2_monthly.csv").lines().take(121).map(String::from).collect();
    let bench = Bench::with_data(&ten_years.join("\n"));
    let report =
        bench.run("fit data.csv --target co2 --kernel se*periodic+rq --points 120 -o model").stdout;
    assert_near(number_after(&report, ": period"), 1.0, 0.005);
    assert!(number_after(&report, "RMSE") < 0.35, "{report}");
}

#[test]
fn too_few_points_are_pointed_out() {
    let bench = Bench::with_data(&readings(1, 100, 0.05, |x| (3.0 * x).sin()));
    assert_contains(&bench.fit("--kernel se --points 4").stderr, "Raise --points");
    assert_eq!(bench.fit("--kernel se --points 30").stderr, "");
}

#[test]
fn a_model_that_learns_nothing_is_pointed_out() {
    let bench = Bench::with_data(&readings(1, 100, 1.0, |_| 0.0));
    assert_contains(&bench.fit("--polynomial 1").stderr, "hardly better");
}

#[test]
fn every_run_gives_the_same_file_which_does_not_grow_with_the_rows() {
    let bench = Bench::with_data(&readings(1, 100, 0.1, f64::sin));
    bench.fit("--kernel se --points 8");
    let first = bench.read("model");
    bench.fit("--kernel se --points 8");
    assert_eq!(bench.read("model"), first);
    bench.write("data.csv", &readings(1, 1000, 0.1, f64::sin));
    bench.fit("--kernel se --points 8");
    assert!(bench.read("model").len() < first.len() * 11 / 10);
}
