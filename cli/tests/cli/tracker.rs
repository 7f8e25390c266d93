//! `--time`, from a log with dates to each command.

use crate::support::*;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;
use std::f64::consts::TAU;

/// A scale that is read every 20 minutes on these days of March.
fn log(days: std::ops::Range<u32>) -> String {
    let (mut dice, mut zero) = (Xoshiro256PlusPlus::seed_from_u64(days.start.into()), 0.0);
    let mut normal = || dice.sample::<f64, _>(StandardNormal);
    let row = |step: u32| {
        let (day, minutes, celsius) = (step / 72, step % 72 * 20, 20.0 + 3.0 * normal());
        zero += 0.35 * normal();
        let grams =
            900.0 - 18.0 * celsius + zero + 8.0 * (TAU * f64::from(step) / 72.0).sin() + normal();
        format!(
            "2026-03-{day:02} {:02}:{:02},{celsius:.2},{grams:.1}\n",
            minutes / 60,
            minutes % 60
        )
    };
    "when,air (°C),zero (g)\n".to_owned()
        + &String::from_iter((72 * days.start..72 * days.end).map(row))
}

fn fitted() -> (Bench, String) {
    let bench = Bench::with_data(&log(1..11));
    let report = bench.run("fit data.csv --target 3 --time when -o model.json").stdout;
    (bench, report)
}

/// The number that comes before these `words`.
fn number_before(words: &str, text: &str) -> f64 {
    let (before, _) = text.split_once(words).unwrap_or_else(|| panic!("{words}: {text}"));
    before.rsplit(' ').next().unwrap().parse().unwrap()
}

#[test]
fn the_report_says_what_the_sensor_does_in_its_units() {
    let (bench, report) = fitted();
    assert!((number_before(" g per °C", &report) + 18.0).abs() < 0.1);
    // A drift of 0.35 in each of a day's 72 gaps adds up to 3.
    assert!((number_before(" g in a day", &report) - 3.0).abs() < 0.7);
    assert!(report.contains("repeats every 24.00 h"), "{report}");
    assert!((number_before(" g after a day without a reference", &report) - 3.2).abs() < 0.7);

    bench.run("plot model.json data.csv -o plot.svg");
    let svg = bench.read("plot.svg");
    assert!(["2026-03-04", "level", "curve", "cycle of 24.00 h"].iter().all(|it| svg.contains(it)));
}

#[test]
fn check_replays_a_log_and_predict_forecasts() {
    let (bench, _) = fitted();
    bench.write("later.csv", &log(11..20));
    let later = bench.run("check model.json later.csv");
    assert!((number_before("% of the rows", &later.stdout) - 95.0).abs() < 3.0);
    assert!(later.stdout.contains("648 used") && !later.stderr.contains("afresh"));
    assert!(bench.run("check model.json data.csv").stderr.contains("afresh"));

    bench.write(
        "when.csv",
        "when,air (°C)\n2026-03-11 00:00,20\n2026-03-27 00:00,20\n2026-03-02 00:00,20\n",
    );
    let printed = bench.run("predict model.json when.csv");
    let deviations = Vec::from_iter(numbers(&printed.stdout).iter().map(|row| row[2]));
    let [soon, late, past] = deviations[..] else { panic!() };
    assert!(soon < 1.4 && (late - 12.0).abs() < 3.0 && past.is_nan(), "{}", printed.stdout);
}

#[test]
fn what_a_tracker_cannot_do_is_refused_by_name() {
    let (bench, _) = fitted();
    bench.write("joined.csv", &(log(5..7) + log(1..3).split_once('\n').unwrap().1));
    let backwards = "line 146: the time runs backwards";
    bench.refuses("fit joined.csv --target 3 --time when -o other.json", backwards);
    bench.refuses("check model.json joined.csv", backwards);
    bench.refuses(
        "fit data.csv --target 3 --time when --monotone -o other.json",
        "--time cannot be used with --monotone",
    );
    bench.refuses("export model.json --table -o zero.h", "--table is not for");
}
