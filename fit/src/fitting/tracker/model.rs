//! Turns the terms that fit a log into a tracker that lasts, and that can start on another device.

use super::likelihood::{Sample, Scored};
use super::log::Log;
use crate::error::{Error, Result};
use crate::fitting::Validation;
use crate::model::tracking::{Belief, Part, Start, Terms, Tracking};
use crate::model::{Description, Posterior};
use crate::statistics::{mean, median, root_mean_square};

/// Drifts whose log likelihood is within this of the best cannot be told from it.
const AS_LIKELY: f64 = 0.5;
/// In the time of one log, a cycle's weights may move by this many times the variance that the log left them with. A
/// period is known only to its Cramér–Rao bound, so the phase slips. A filter follows that best if it remembers about
/// a third of the log.
const SLIP_OF_A_CYCLE: f64 = 10.0;
/// A device's level and weights may differ from the log's by this share, as a unit's offset and gain may.
const SPREAD: f64 = 0.05;
/// The first rows serve only to find the states. Scoring starts once a forecast's deviation is within this many
/// times the usual one.
const SETTLED: f64 = 1.5;

/// Lets each cycle change at least fast enough to make up for the error in its period that `all` the rows leave.
pub fn with_slipping_cycles(all: &Sample, mut terms: Terms) -> Terms {
    let (end, span) = (all.run(&terms, |_, _, _| ()).belief, all.log.span());
    let of_cycles = terms.parts().filter(|(part, _)| matches!(part, Part::Cycle(_)));
    let doubts =
        Vec::from_iter(of_cycles.map(|(_, states)| mean(states.map(|state| end.variance(state)))));
    for (cycle, doubt) in terms.cycles.iter_mut().zip(doubts) {
        // Within one lengthscale, a weight gains twice its variance.
        let slipping =
            (2.0 * cycle.size.powi(2) / (SLIP_OF_A_CYCLE * doubt)).clamp(0.5, 1e12) * span;
        cycle.lengthscale = Some(cycle.lengthscale.map_or(slipping, |found| found.min(slipping)));
    }
    terms
}

/// Returns the largest drifts of the level and of its rise that the `sample` cannot tell from the likeliest. Each is
/// zero unless the terms lack that drift.
pub fn unseen_drifts(sample: &Sample, found: &Scored) -> [f64; 2] {
    let all_gaps = sample.log.all_gaps();
    let largest = |state: usize| {
        // The first drift moves the level by half of the error of the log's mean. Each next drift
        // is 1.5 times as large.
        let least = 0.5 * found.error / all_gaps.powi(1 + state as i32);
        let (mut kept, mut best) = (least, found.log_likelihood);
        for drift in std::iter::successors(Some(least), |drift| Some(1.5 * drift))
            .take_while(|&it| it < found.error)
        {
            let mut terms = found.terms.clone();
            terms.unseen_drifts[state] = drift;
            let log_likelihood = sample.score(terms).log_likelihood;
            best = best.max(log_likelihood);
            kept = if log_likelihood > best - AS_LIKELY { drift } else { kept };
        }
        kept
    };
    let are_missing = [found.terms.wander.is_none(), found.terms.trend == Some(0.0)];
    [0, 1].map(|state| if are_missing[state] { largest(state) } else { 0.0 })
}

/// Returns the model that these `terms` give after `all` the good rows, and how well it forecast each row
/// from the earlier ones.
pub fn describe(all: &Sample, terms: Terms) -> Result<(Description, Validation)> {
    let (log, mut forecasts) = (all.log, Vec::new());
    let end = all.run(&terms, |_, error, variance| forecasts.push((error, variance.sqrt()))).belief;
    let usual = median(forecasts.iter().map(|it| it.1));
    let settled =
        &forecasts[forecasts.iter().position(|it| it.1 <= SETTLED * usual).unwrap_or(0)..];
    let rmse = root_mean_square(settled.iter().map(|it| it.0));

    let (noise_variance, usual_error) = (terms.noise.powi(2), rmse.max(terms.noise));
    let degrees = all.len().saturating_sub(terms.len() + 1).max(3) as f64;
    let (start, drift_while_off) = on_a_device(log, &terms, &end, usual_error);
    let largest_step = log.largest_step(usual_error);
    let tracking = Tracking { terms, start, largest_step, drift_while_off, usual_error, end };
    let posterior = Posterior::Tracker(tracking.into());
    let model = Description {
        noise_variance,
        degrees_of_freedom: Some(degrees),
        ..Description::new(log.inputs.clone(), log.target.clone(), all.len(), posterior)
    };
    model.validate().map_err(Error::UnusableFit)?;
    let reach = model.std_devs_95();
    let coverage =
        mean(settled.iter().map(|&(error, deviation)| f64::from(error.abs() <= reach * deviation)));
    Ok((model, Validation { rows: settled.len(), rmse, coverage }))
}

/// Returns what a device knows at its start, and how far its level may move while it is off. Nobody knows how long
/// after the log a device starts, or how long it is off, so each state may have moved as far again as in the whole log.
fn on_a_device(log: &Log, terms: &Terms, end: &Belief, usual_error: f64) -> (Start, f64) {
    let all_gaps = log.all_gaps();
    let after_a_log =
        |state: usize, drift: f64| libm::hypot(end.variance(state).sqrt(), drift * all_gaps.sqrt());
    let rise = terms.trend.map_or(usual_error / all_gaps, |_| {
        libm::hypot(end.mean[1], after_a_log(1, terms.drifts()[1]))
    });
    let drift_while_off = libm::hypot(after_a_log(0, terms.drifts()[0]), rise * all_gaps);

    let weight = |state: usize| {
        [
            end.mean[state],
            libm::hypot(after_a_log(state, terms.ageing.unwrap_or(0.0)), SPREAD * end.mean[state]),
        ]
    };
    let of_curve =
        terms.parts().filter(|(part, _)| *part == Part::Curve).flat_map(|(_, states)| states);
    let of_another_device = libm::hypot(3.0 * usual_error, SPREAD * log.largest_step(0.0));
    let start = Start {
        level: end.mean[0],
        level_std_dev: libm::hypot(drift_while_off, of_another_device),
        rise_std_dev: 2.0 * rise,
        weights: of_curve.map(weight).collect(),
    };
    (start, drift_while_off)
}
