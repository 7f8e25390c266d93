//! Trackers of simulated logs, against the library's filter with the true terms.

use picogp::prelude::*;
use picogp_fit::{Error, Fit, Options, Series};
use rand::{RngExt, SeedableRng};
use rand_distr::{Exp1, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::f64::consts::TAU;

/// The usual gap, in seconds.
const GAP: u64 = 600;
const DAY: f64 = 86_400.0;
/// A disturbance fades within this time.
const FADE: f64 = 10.0 * GAP as f64;

/// The sizes of a sensor's terms, beside a noise of 1. Drifts are those of one gap.
#[derive(Clone, Copy, Default)]
struct Sensor {
    wander: f64,
    rise: f64,
    bend: f64,
    disturbance: f64,
    per_degree: f64,
    /// Of the first harmonic. The second has half of it.
    amplitude: f64,
    period: f64,
    /// Whether its readings come at random times, some of them together and some after a long gap.
    is_uneven: bool,
}

/// The seconds, the temperature and the reading.
type Row = [f64; 3];

impl Sensor {
    fn log(&self, seed: u64, rows: usize) -> Vec<Row> {
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (mut time, mut level, mut rise, mut disturbance, mut warmth) =
            (0.0, 500.0, self.rise, 0.0, 0.0);
        let row = |_| {
            let stretch =
                [0.0, 40.0, 1.0][dice.random_range(0..200_usize).saturating_sub(19).min(2)];
            let gaps = if self.is_uneven { stretch * dice.sample::<f64, _>(Exp1) } else { 1.0 };
            let (seconds, mut draw) =
                ((gaps * GAP as f64).round(), || dice.sample::<f64, _>(StandardNormal));
            let (change, fade) = (self.bend * gaps.sqrt() * draw(), (-seconds / FADE).exp());
            let drift =
                (self.wander.powi(2) * gaps + self.bend.powi(2) * gaps.powi(3) / 12.0).sqrt();
            level += (rise + change / 2.0) * gaps + drift * draw();
            disturbance =
                fade * disturbance + self.disturbance * (1.0 - fade * fade).sqrt() * draw();
            (time, rise, warmth) = (time + seconds, rise + change, 0.95 * warmth + draw());
            let phase = TAU * time / self.period.max(1.0) + seed as f64;
            let cycle = self.amplitude * (phase.sin() + 0.5 * (2.0 * phase).cos());
            [time, 20.0 + warmth, level + disturbance + cycle + self.per_degree * warmth + draw()]
        };
        (0..rows).map(row).collect()
    }

    /// Over the second half of the `log`, of the filter that knows which terms there are and how they move.
    fn best_rmse(&self, log: &[Row]) -> f64 {
        let vague = |size: f64| if size == 0.0 { 1e-12 } else { 1e4 };
        let terms = term::RandomWalk::new(self.wander, GAP).with_variance(1e6)
            + term::Trend::new(self.bend, GAP).with_rise_variance(vague(self.rise + self.bend))
            + term::Matern::new(
                kernel::Matern12::new(FADE).with_variance(self.disturbance.powi(2) + 1e-12),
            )
            + term::Cycle::<_, 2>::new(self.period.max(1.0)).with_variance(vague(self.amplitude))
            + term::Weights::new(
                features::FromFn::new(|x: [f64; 1]| x),
                WeightPrior::variance(vague(self.per_degree)),
            );
        let (mut model, mut squares) = (DynamicGp::new(terms, Noise::std_dev(1.0)), Vec::new());
        for &[time, celsius, reading] in log {
            squares.push((model.predict_mean((time as u64, celsius)) - reading).powi(2));
            model.observe((time as u64, celsius), reading).unwrap();
        }
        (squares[log.len() / 2..].iter().sum::<f64>() / (log.len() / 2) as f64).sqrt()
    }
}

fn try_fit(log: &[Row]) -> Result<Fit, Error> {
    let [times, celsius, grams] =
        [0, 1, 2].map(|column| Vec::from_iter(log.iter().map(|row| row[column])));
    let mut options = Options::default();
    options.time = Some(Series::new("seconds", &times));
    picogp_fit::fit(
        &[Series::new("celsius", &celsius)],
        &[Series::new("grams", &grams)],
        &options,
        &mut |_| {},
    )
}

fn replay(fit: &Fit, log: &[Row]) -> picogp_fit::Check {
    fit.model.outputs()[0].predictor().unwrap().check(log.iter().map(|row| (&row[..2], row[2])))
}

/// Fits the first half of each log, and replays the second.
#[allow(clippy::print_stdout, reason = "the manual quotes these figures")]
fn judge_sensors(seeds: u64) {
    let still = Sensor::default();
    let scale = Sensor { wander: 0.3, per_degree: -18.0, amplitude: 5.0, period: DAY, ..still };
    let sensors = [
        ("noise alone", still),
        ("a drift too slow to be sure of", Sensor { wander: 0.02, ..still }),
        ("a level that wanders", Sensor { wander: 0.5, ..still }),
        ("a clock's error", Sensor { rise: 50.0, bend: 0.01, ..still }),
        ("a disturbance on a trend", Sensor { rise: 0.02, disturbance: 3.0, ..still }),
        ("a weak cycle", Sensor { amplitude: 0.7, period: 22_222.0, ..still }),
        ("temperature, a walk and a daily cycle", scale),
        ("the same at uneven times", Sensor { is_uneven: true, ..scale }),
    ];
    for (name, sensor) in sensors {
        let (mut ratios, mut coverage) = (Vec::new(), 0.0);
        for log in (0..seeds).map(|seed| sensor.log(seed, 1600)) {
            let check = replay(&try_fit(&log[..800]).unwrap(), &log[800..]);
            ratios.push(check.rmse / sensor.best_rmse(&log));
            coverage += check.coverage / seeds as f64;
        }
        let (mean, worst) =
            (ratios.iter().sum::<f64>() / seeds as f64, ratios.iter().copied().fold(0.0, f64::max));
        println!("| {name} | {mean:.3} | {worst:.3} | {:.1}% |", 100.0 * coverage);
        assert!(ratios.iter().all(|&it| it < 1.1) && (0.92..0.98).contains(&coverage), "{name}");
    }
}

#[test]
fn it_is_nearly_as_good_as_the_filter_that_knows_the_truth() {
    judge_sensors(3);
}

#[test]
#[ignore = "it gives the manual's figures, and takes a minute"]
fn all_trackers() {
    judge_sensors(40);
}

#[test]
fn a_log_of_noise_gets_no_term() {
    let summary = |seed| {
        let log = Sensor { is_uneven: seed % 2 == 0, ..Sensor::default() }.log(seed, 300);
        try_fit(&log).unwrap().model.outputs()[0].summary()
    };
    let with_a_term = Vec::from_iter((0..40).map(summary).filter(|it| it != "tracker of a level"));
    assert!(with_a_term.len() <= 2, "{with_a_term:?}");
}

/// A period from a few weeks is a little off, so its phase has slipped by many turns after a year.
#[test]
fn a_cycle_is_still_followed_long_after_its_log() {
    let sensor = Sensor { amplitude: 20.0, period: 22_222.0, ..Sensor::default() };
    for log in (0..3).map(|seed| sensor.log(seed, 50_000)) {
        let check = replay(&try_fit(&log[..400]).unwrap(), &log[400..]);
        assert!(check.rmse < 1.1 && check.coverage > 0.92, "{check:?}");
    }
}

#[test]
fn typos_codes_and_a_step_do_not_pass_for_drift() {
    let sensor = Sensor { wander: 0.1, per_degree: 2.0, ..Sensor::default() };
    let mut log = sensor.log(1, 1200);
    let best = sensor.best_rmse(&log);
    log[300..].iter_mut().for_each(|row| row[2] += 40.0);
    log[100..105].iter_mut().for_each(|row| row[2] = -999.0);
    (log[0][2], log[200][1], log[599][2]) = (10.0 * log[0][2], -127.0, log[599][2] / 10.0);

    let fit = try_fit(&log[..600]).unwrap();
    let bad_rows = Vec::from_iter(fit.reports[0].bad_rows.iter().map(|bad| bad.row));
    assert_eq!(bad_rows, [0, 100, 101, 102, 103, 104, 200, 599]);
    assert!(matches!(fit.reports[0].steps[..], [(300, size)] if (size - 40.0).abs() < 4.0));
    assert!(replay(&fit, &log[600..]).rmse < 1.05 * best);
}

#[test]
fn times_must_be_in_order_and_enough() {
    let mut log = Sensor::default().log(0, 50);
    assert!(matches!(try_fit(&log[..12]), Err(Error::TooFewTimes { found: 12, .. })));
    log.swap(30, 31);
    assert!(matches!(try_fit(&log), Err(Error::TimeRunsBackwards(31))));
}

#[test]
fn a_tracker_refuses_an_angle_however_it_is_named() {
    let times = Vec::from_iter((0..30).map(f64::from));
    let (mut options, plain) = (Options::default(), Series::new("heading", &times));
    options.time = Some(Series::new("seconds", &times));
    let (mut with_a_turn, mut transformed) = (plain, plain);
    with_a_turn.full_turn = Some(360.0);
    transformed.transform = Some(picogp::Transform::Angle);
    for angle in [with_a_turn, transformed] {
        let fit = picogp_fit::fit(&[angle], &[Series::new("grams", &times)], &options, &mut |_| {});
        assert_eq!(fit.err(), Some(Error::Conflict("time", "angle")));
    }
}
