//! The fit on simulated sensors, judged on fresh readings over many seeds.
//!
//! `cargo test -p picogp-fit --test fit all_situations -- --ignored --nocapture` prints the figures of
//! docs/fitting.md, and leaves its tables for benches/fitting/peers.

mod case;
mod long_sweeps;
mod options;
mod sensors;

use case::{Case, Dice};
use picogp_fit::{Fit, Options, Series};
use sensors::{SITUATIONS, Situation};
use std::fmt::Write;
use std::path::Path;

/// In deviations of the noise.
#[derive(Debug)]
struct Score {
    /// The median RMS error of the mean.
    error: f64,
    /// The median width of the band, over that of the noise alone.
    width: f64,
    coverage: f64,
    /// The median of the report's RMSE over the true one.
    claimed: f64,
    /// The tables that lost a good row, and those that kept a bad one.
    lost: usize,
    kept: usize,
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn root_mean_square(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(|value| value * value).sum::<f64>() / count).sqrt()
}

fn fit(case: &Case, options: &Options) -> Fit {
    let series = Vec::from_iter(
        case.columns.iter().zip(["a", "b", "c"]).map(|(values, name)| Series::new(name, values)),
    );
    let (inputs, target) = series.split_at(series.len() - 1);
    picogp_fit::fit(inputs, target, options, &mut |_| {}).unwrap()
}

fn score(make: fn(&mut Dice) -> Case, options: &Options, seeds: u64) -> Score {
    let (mut errors, mut widths, mut claims) = (Vec::new(), Vec::new(), Vec::new());
    let (mut coverage, mut lost, mut kept) = (0.0, 0, 0);
    for case in (0..seeds).map(|seed| make(&mut Dice::new(seed))) {
        let fit = fit(&case, options);
        let (predictor, report) = (fit.model.outputs()[0].predictor().unwrap(), &fit.reports[0]);
        let each = Vec::from_iter(
            case.fresh.iter().map(|fresh| (predictor.predict(&fresh.inputs), fresh)),
        );
        errors.push(root_mean_square(
            each.iter().map(|(it, fresh)| (it.mean - fresh.truth) / fresh.noise),
        ));
        widths.push(median(
            each.iter()
                .map(|(it, fresh)| (it.high - it.low) / (2.0 * 1.96 * fresh.noise))
                .collect(),
        ));
        let covered =
            each.iter().filter(|(it, fresh)| (it.low..=it.high).contains(&fresh.reading)).count();
        coverage += covered as f64 / each.len() as f64 / seeds as f64;
        claims.push(
            report.validation.unwrap().rmse
                / root_mean_square(each.iter().map(|(it, fresh)| it.mean - fresh.reading)),
        );
        lost += usize::from(report.bad_rows.iter().any(|bad| !case.bad.contains(&bad.row)));
        kept += usize::from(
            case.bad.iter().any(|&row| report.bad_rows.iter().all(|bad| bad.row != row)),
        );
    }
    Score {
        error: median(errors),
        width: median(widths),
        coverage,
        claimed: median(claims),
        lost,
        kept,
    }
}

/// With three seeds, one situation's figures are rough, so this catches only what is plainly broken.
#[test]
fn a_few_seeds_of_each_situation_are_near_their_bars() {
    let mut coverage = 0.0;
    for Situation { name, error, width, make } in SITUATIONS {
        let score = score(make, &Options::default(), 3);
        assert!(score.error < 2.0 * error && score.width < 2.0 * width, "{name}: {score:?}");
        assert!(score.coverage > 0.7 && score.lost + score.kept <= 1, "{name}: {score:?}");
        coverage += score.coverage / SITUATIONS.len() as f64;
    }
    assert!((0.92..0.99).contains(&coverage), "{coverage}");
}

#[test]
#[ignore = "it takes minutes"]
#[allow(clippy::print_stdout, reason = "the manual quotes these figures")]
fn all_situations_meet_their_bars() {
    const SEEDS: u64 = 40;
    /// A 95% band from a few rows is right on average, and 40 seeds leave that average uncertain by 2%.
    const LEAST_COVERAGE: f64 = 0.88;
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("situations");
    std::fs::create_dir_all(&folder).unwrap();
    let scored = |half: &[Situation]| {
        Vec::from_iter(half.iter().map(|it| score(it.make, &Options::default(), SEEDS)))
    };
    let (first, second) = SITUATIONS.split_at(SITUATIONS.len() / 2);
    let scores = std::thread::scope(|scope| {
        [first, second].map(|half| scope.spawn(move || scored(half))).map(|it| it.join().unwrap())
    });

    let mut short = Vec::new();
    for (index, (situation, score)) in SITUATIONS.iter().zip(scores.iter().flatten()).enumerate() {
        let Score { error, width, coverage, claimed, lost, kept } = *score;
        let name = situation.name;
        println!(
            "{name:30} error {error:5.2}, width {width:5.2}, coverage {coverage:.2}, RMSE claimed {claimed:.2}, lost {lost}, kept {kept}"
        );
        let holds = error <= situation.error
            && width <= situation.width
            && coverage >= LEAST_COVERAGE
            && lost == 0
            && kept <= 2;
        short.extend((!holds).then_some(name));
        std::fs::write(folder.join(format!("{index:02}.csv")), tables(situation, SEEDS)).unwrap();
    }
    assert!(short.is_empty(), "{short:?}");
}

/// The name, and then a line for each row: its seed, inputs and target, and for a fresh one the truth and the noise.
fn tables(situation: &Situation, seeds: u64) -> String {
    let mut text = format!("{}\n", situation.name);
    for seed in 0..seeds {
        let Case { columns, fresh, .. } = (situation.make)(&mut Dice::new(seed));
        let fitted = (0..columns[0].len())
            .map(|row| columns.iter().map(|it| it[row]).chain([f64::NAN; 2]).collect());
        for row in fitted.chain(
            fresh.iter().map(|it| [&it.inputs[..], &[it.reading, it.truth, it.noise]].concat()),
        ) {
            writeln!(text, "{seed},{}", Vec::from_iter(row.iter().map(f64::to_string)).join(","))
                .unwrap();
        }
    }
    text
}
