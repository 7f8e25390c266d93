//! A model of several targets.

use crate::support::*;

/// x, then y = sin x, and z and w with other units and noises. w is a line.
fn table(rows: usize) -> String {
    let [y, z] = [(1, f64::sin as fn(f64) -> f64), (2, f64::cos)].map(|(seed, truth)| {
        // The same inputs for each, so only the noise is taken from the stream.
        let noise = numbers(&readings(seed, rows, 0.05, |_| 0.0));
        Vec::from_iter((0..rows).map(|row| truth(10.0 * row as f64 / rows as f64) + noise[row][1]))
    });
    let line = |row: usize| {
        let x = 10.0 * row as f64 / rows as f64;
        format!(
            "{x},{},{},{}\n",
            y[row],
            500.0 + 100.0 * z[row],
            2.0 * x + 0.01 * (y[row] - x.sin())
        )
    };
    format!("x,y,z,w\n{}", String::from_iter((0..rows).map(line)))
}

#[test]
fn polynomials_on_one_factor_are_the_separate_fits() {
    let bench = Bench::with_data(&table(30));
    let mut apart = Vec::new();
    for target in ["y", "z"] {
        bench.run(&format!("fit data.csv --inputs x --target {target} --polynomial 6 -o model"));
        apart.extend(bench.predict("x\n2.5\n").concat());
    }
    assert_contains(&bench.fit("--target z --inputs x --polynomial 6").stdout, "share one factor");
    let together = bench.predict("x\n2.5\n").concat();
    let ratios = Vec::from_iter(together.iter().zip(&apart).map(|(a, b)| a / b));
    assert_all_near(&ratios, &[1.0; 6], 1e-9);
}

#[test]
fn kernels_share_a_factor_and_keep_their_own_noise() {
    let bench = Bench::with_data(&table(60));
    for options in ["--kernel se", "--kernel se --points 12"] {
        let one =
            number_after(&bench.fit(&format!("--inputs x {options}")).stdout, "flash       about");
        let report = bench.fit(&format!("--target z --inputs x {options}")).stdout;
        assert!(number_after(&report, "flash       about") < 1.1 * one, "{report}");
        let row = &bench.predict("x\n2.5\n")[0];
        assert_near(row[0], 2.5_f64.sin(), 0.05);
        assert_near(row[3], 500.0 + 100.0 * 2.5_f64.cos(), 5.0);
        assert_near(row[5], 5.0, 1.2);
        bench.run("export model -o model.rs");
        assert_eq!(bench.read("model.rs").matches("::v1_outputs(").count(), 1);
    }
}

#[test]
fn a_target_that_is_better_on_its_own_stays_so() {
    let bench = Bench::with_data(&table(60));
    let report = bench.fit("--target w --inputs x").stdout;
    assert_contains(&report, "each have a model of their own");
    assert_contains(&report, "target      w\nmodel       polynomial of degree 1");
    bench.run("export model -o model.rs");
    assert_contains(&bench.read("model.rs"), "static PICOGP_MODEL_1");
}

#[test]
fn every_command_takes_them_or_asks_for_one() {
    let bench = Bench::with_data(&table(30).replacen(",w", ",\"=w,1\"", 1));
    bench.fit("--target 4 --inputs x --polynomial 6");
    let header = "mean_y,std_dev_y,observed_std_dev_y,\"mean_=w,1\",";
    assert!(bench.run("predict model data.csv").stdout.starts_with(header));
    assert!(
        bench
            .run("predict model data.csv --target y")
            .stdout
            .starts_with("mean,std_dev,observed_std_dev\n")
    );
    let report = bench.run("check model data.csv").stdout;
    assert!(number_after(report.split_once("target      =w,1").unwrap().1, "RMSE") < 0.001);
    for command in [
        "invert model data.csv",
        "plot model data.csv -o fit.svg",
        "export model --inverse -o model.rs",
        "export model --learnable -o model.rs",
    ] {
        bench.refuses(command, "choose one with --target");
        bench.run(&format!("{command} --target =w,1"));
    }
    bench.refuses("check model data.csv --target z", "not one target of the model");
    bench.refuses_to_fit("--target Y", "given twice in --target");
}
