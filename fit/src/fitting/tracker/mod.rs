//! Fits a tracker to a log: chooses its terms, tunes their numbers, and finds the rows that are not real readings.

mod likelihood;
mod lines;
mod log;
mod model;
mod search;

pub use lines::lines;
#[cfg(feature = "table")]
pub use log::LEAST_TIMES;
pub use log::check_times;

use super::rows::Rows;
use super::{Fit, Options, Outliers, Report, Series};
use crate::error::{Error, Result, ensure};
use crate::model::tracking::{Guard, Terms, Verdict};
use crate::model::{Description, Model, Output};
use crate::notice::{BadRow, Notice};
use crate::progress::{Meter, OnProgress, Stage};
use crate::statistics::correlation;
use likelihood::{Sample, Scored};
use log::Log;
use model::{describe, unseen_drifts, with_slipping_cycles};
use search::Search;

/// The rows on which the terms are chosen, and those on which their numbers are then tuned.
const SEARCHED_ROWS: usize = 4000;
const TUNED_ROWS: usize = 20_000;
const MOST_SWEEPS: usize = 4;
/// An input that follows the time this closely is another clock.
const AS_A_CLOCK: f64 = 0.9999;
/// Periods that the world keeps exactly, in seconds.
const EXACT_PERIODS: [f64; 5] = [60.0, 3600.0, 43_200.0, 86_400.0, 604_800.0];
/// A cycle takes an exact period if that lowers the log likelihood by less than this.
const AS_LIKELY: f64 = 3.0;

/// Does the work of [`fit`](super::fit) for options that have a `time`.
pub fn fit<'a>(
    time: Series<'a>,
    inputs: &[Series<'a>],
    targets: &[Series<'a>],
    options: &Options<'a>,
    on_progress: OnProgress,
) -> Result<Fit> {
    check_options(&time, inputs, targets, options)?;
    check_times(time.values.iter().copied().enumerate())?;
    let (mut rows, mut notices) = Rows::new(&[&[time], inputs].concat(), targets, options)?;
    ensure(!rows.is_constant(&time), Error::NoInputVaries(vec![time.name.into()]))?;
    let times = Vec::from_iter(rows.values(&time));
    for input in (1..rows.inputs.len()).rev().filter(|_| options.guess_inputs) {
        let values = Vec::from_iter(rows.values(&rows.inputs[input]));
        let counts_up = values.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
        if counts_up || correlation(&times, &values).abs() > AS_A_CLOCK {
            let name = rows.inputs.remove(input).name.into();
            notices.push(if counts_up { Notice::RowNumber(name) } else { Notice::Clock(name) });
        }
    }
    let each =
        targets.iter().map(|&it| fit_one(rows.with_target(it), options.outliers, on_progress));
    let (outputs, reports) = each.collect::<Result<_>>()?;
    Ok(Fit { model: Model(outputs), reports, notices })
}

fn check_options(
    time: &Series,
    inputs: &[Series],
    targets: &[Series],
    options: &Options,
) -> Result<()> {
    let has_an_angle = inputs.iter().chain(targets).any(|series| {
        series.full_turn.is_some() || series.transform == Some(picogp::Transform::Angle)
    });
    let other = options
        .method
        .option()
        .or(options.noise.and(Some("noise")))
        .or(options.group.and(Some("group")))
        .or((options.outliers == Outliers::Likely).then_some("robust"))
        .or(has_an_angle.then_some("angle"));
    other.map_or(Ok(()), |other| Err(Error::Conflict("time", other)))?;
    let is_plain = targets.iter().chain([time]).all(|series| series.transform.is_none());
    ensure(is_plain, Error::TransformedTracker)
}

fn fit_one(
    mut rows: Rows,
    outliers: Outliers,
    on_progress: OnProgress,
) -> Result<(Output, Report)> {
    let mut bad_rows =
        if outliers == Outliers::Keep { Vec::new() } else { log::without_codes(&mut rows) };
    let (mut model, mut report) = fit_rows(&rows, outliers, on_progress)?;

    // A wild value has stretched its column's range and the limits of a step, so the fit is repeated without it.
    let mut good = rows.clone();
    good.indices.retain(|row| report.bad_rows.binary_search_by_key(row, |bad| bad.row).is_err());
    let columns = Vec::from_iter(rows.columns().skip(1).map(|it| (it.values, good.extent(it))));
    let is_wild = |bad: &BadRow| {
        columns.iter().any(|&(values, range)| log::is_far_from(range, values[bad.row]))
    };
    if report.bad_rows.iter().any(is_wild) {
        bad_rows.append(&mut report.bad_rows);
        (model, report) = fit_rows(&good, outliers, on_progress)?;
    }
    report.bad_rows.append(&mut bad_rows);
    report.bad_rows.sort_by_key(|bad| bad.row);
    report.notices.extend(Notice::of_bad_rows(&report.bad_rows));
    Ok((Output(model), report))
}

fn fit_rows(
    rows: &Rows,
    outliers: Outliers,
    on_progress: OnProgress,
) -> Result<(Description, Report)> {
    let log = Log::new(rows)?;
    let judge = |terms: &Terms, error| {
        let mut judged = judge(&log, terms, error);
        let kept =
            judged.iter_mut().filter(|it| outliers == Outliers::Keep && it.0 == Verdict::Outlier);
        kept.for_each(|it| it.0 = Verdict::Learnt);
        judged
    };
    let verdicts =
        |terms: &Terms, error| Vec::from_iter(judge(terms, error).into_iter().map(|it| it.0));
    let found = search(&log, verdicts, on_progress);

    let (judged, mut report) = (judge(&found.terms, found.error), Report::default());
    for (&row, &(verdict, expected)) in log.indices.iter().zip(&judged) {
        match verdict {
            Verdict::Learnt => {}
            Verdict::Outlier => report.bad_rows.push(rows.off_the_curve(row, expected)),
            Verdict::Step { .. } => report.steps.push((row, rows.target.values[row] - expected)),
        }
    }
    let all = Sample::new(&log, &Vec::from_iter(judged.into_iter().map(|it| it.0)), usize::MAX);
    let (model, validation) = describe(&all, with_slipping_cycles(&all, found.terms))?;
    Ok((model, Report { validation: Some(validation), ..report }))
}

/// Finds the best terms. The rows are judged again after each sweep, since better terms show smaller faults.
fn search(
    log: &Log,
    judge: impl Fn(&Terms, f64) -> Vec<Verdict>,
    on_progress: OnProgress,
) -> Scored {
    let mut meter = Meter::start(on_progress, Stage::Choosing, 1000);
    let inputs = log.inputs.len() - 1;
    let plane =
        (0..inputs).map(|own| (0..inputs).map(|input| u8::from(input == own)).collect()).collect();
    // These terms follow anything, so only a gross fault stands out from them.
    let terms = Terms {
        noise: log.change,
        gap: log.gap,
        wander: Some(log.change),
        curve: plane,
        ..Terms::default()
    };
    let mut best = Scored { terms, log_likelihood: f64::NEG_INFINITY, error: log.change };
    let mut verdicts = judge(&best.terms, best.error);
    for _ in 0..MOST_SWEEPS {
        let [sample, all] =
            [SEARCHED_ROWS, usize::MAX].map(|most| Sample::new(log, &verdicts, most));
        let mut search =
            Search { best: sample.climb(sample.score(best.terms), f64::NEG_INFINITY), sample, all };
        let has_changed = search.sweep(&mut || meter.creep());
        best = search.best;
        let before = std::mem::replace(&mut verdicts, judge(&best.terms, best.error));
        if !has_changed && before == verdicts {
            break;
        }
    }
    let sample = Sample::new(log, &verdicts, TUNED_ROWS);
    let mut best =
        with_exact_periods(&sample, sample.climb(sample.score(best.terms), f64::NEG_INFINITY));
    best.terms.unseen_drifts = unseen_drifts(&sample, &best);
    best
}

/// Gives each cycle an exact period where one fits, since a period that is a little off loses its phase within months.
/// Any other period is rounded to `f32`, as a chip holds it.
fn with_exact_periods(sample: &Sample, mut best: Scored) -> Scored {
    for index in 0..best.terms.cycles.len() {
        let with = |period: f64| {
            let mut terms = best.terms.clone();
            terms.cycles[index].period = f64::from(period as f32);
            sample.score(terms)
        };
        let (own, tick) =
            (best.terms.cycles[index].period, sample.log.inputs[0].seconds_in_a_tick());
        let exact = tick.into_iter().flat_map(|tick| EXACT_PERIODS.map(|seconds| seconds / tick));
        let mut exact =
            exact.filter(|period| (period / own - 1.0).abs() < own / sample.log.span()).map(with);
        best = exact
            .find(|it| it.log_likelihood > best.log_likelihood - AS_LIKELY)
            .unwrap_or_else(|| with(own));
    }
    best
}

/// Returns a device's verdict on each row, and the reading that it would have expected. With hindsight, a step is
/// marked at its first row.
fn judge(log: &Log, terms: &Terms, error: f64) -> Vec<(Verdict, f64)> {
    let prior = terms.prior(&log.vague_start(terms));
    let (mut guard, mut judged) =
        (Guard::new(terms, prior.clone(), prior, log.largest_step(error)), Vec::new());
    for place in 0..log.len() {
        let (time, inputs, reading) = log.row(place);
        let forecast = guard.filter.forecast(time, inputs);
        let verdict = guard.observe(time, inputs, reading, forecast);
        judged.push((verdict, forecast[0]));
        if let Verdict::Step { earlier } = verdict {
            judged[place - earlier..].iter_mut().for_each(|it| it.0 = Verdict::Learnt);
            judged[place - earlier].0 = verdict;
        }
    }
    judged
}
