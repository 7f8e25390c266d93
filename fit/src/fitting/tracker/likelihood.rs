//! How likely a log is under some terms, and the numbers that make it likeliest.

use super::log::Log;
use crate::model::tracking::{Filter, Guard, Terms, Verdict};
use picogp::kernel::Parameter;
use picogp::tune::Tuner;
use std::f64::consts::TAU;

/// A long log is tuned on runs of this many rows from all along it, which show both its noise and its slow drift.
const RUN: usize = 50;
/// The step of a finite difference, in the logarithm of a number.
const NUDGE: f64 = 1e-3;
const MOST_STEPS: usize = 40;
/// A climb ends once `IDLE_STEPS` steps have gained less than `LEAST_GAIN`, which is far below what decides on a term.
const IDLE_STEPS: usize = 3;
const LEAST_GAIN: f64 = 0.05;
/// The noise stays above this share of a forecast's error. Less would gain nothing, and would cost a chip its digits.
const LEAST_NOISE: f64 = 0.02;

/// The rows that the terms are judged on, and whether each starts a step. Outliers are not among them.
pub struct Sample<'a> {
    pub log: &'a Log,
    rows: Vec<(usize, bool)>,
}

/// A set of terms, and how well it forecast a sample.
#[derive(Clone)]
pub struct Scored {
    pub terms: Terms,
    pub log_likelihood: f64,
    /// The geometric mean of the forecasts' deviations.
    pub error: f64,
}

impl<'a> Sample<'a> {
    /// Takes about `most` rows of a log whose rows have these `verdicts`.
    pub fn new(log: &'a Log, verdicts: &[Verdict], most: usize) -> Self {
        let runs_apart = log.len() as f64 / most as f64;
        let is_in_a_run =
            |place: usize| runs_apart <= 1.0 || (place / RUN) as f64 % runs_apart < 1.0;
        let row = |(place, verdict): (usize, &Verdict)| match verdict {
            Verdict::Learnt => is_in_a_run(place).then_some((place, false)),
            Verdict::Outlier => None,
            Verdict::Step { .. } => Some((place, true)),
        };
        Self { log, rows: verdicts.iter().enumerate().filter_map(row).collect() }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Runs a filter over the rows. For each row that starts no step, it calls `visit` with the row's position in the
    /// log, the forecast's error and the variance of that error.
    pub fn run<'t>(&self, terms: &'t Terms, mut visit: impl FnMut(usize, f64, f64)) -> Filter<'t> {
        let mut filter = Filter::new(terms, terms.prior(&self.log.vague_start(terms)));
        for &(place, is_a_step) in &self.rows {
            let (time, inputs, reading) = self.log.row(place);
            let [mean, doubt] = filter.forecast(time, inputs);
            let (error, variance) = (reading - mean, doubt + terms.noise * terms.noise);
            if is_a_step {
                filter.learn_a_step(error, variance, Guard::FREE_LEVEL * variance);
            } else {
                filter.learn(error, variance);
                visit(place, error, variance);
            }
        }
        filter
    }

    pub fn score(&self, terms: Terms) -> Scored {
        let (mut squares, mut logarithms, mut count) = (0.0, 0.0, 0.0);
        self.run(&terms, |_, error, variance| {
            (squares, logarithms, count) =
                (squares + error * error / variance, logarithms + libm::log(variance), count + 1.0);
        });
        // `max` turns NaN into its other argument.
        let log_likelihood = (-0.5 * (squares + logarithms)).max(f64::NEG_INFINITY);
        Scored { terms, log_likelihood, error: libm::exp(logarithms / count / 2.0) }
    }

    /// Tunes the numbers of the `start` to raise the likelihood. It gives up early if a few steps leave that
    /// far below `to_beat`.
    pub fn climb(&self, start: Scored, to_beat: f64) -> Scored {
        let (origin, mut best) = (start.terms.clone(), start);
        let least_noise = (LEAST_NOISE * best.error).max(1e-4 * self.log.change);
        let moved = |factors: &[f64]| {
            let mut terms = origin.clone();
            for (Number { value, pace, least, most }, factor) in
                self.numbers(&mut terms, least_noise).into_iter().zip(factors)
            {
                *value = (*value * libm::pow(*factor, pace)).min(most).max(least);
            }
            self.score(terms)
        };
        let count = self.numbers(&mut origin.clone(), least_noise).len();
        let mut tuner = Tuner::new(vec![Parameter::new("factor", 1.0); count])
            .expect("a tracker has at most 15 numbers");
        let mut heights = vec![best.log_likelihood];
        for _ in 0..MOST_STEPS {
            let objective = |factors: &[f64], gradient: &mut [f64]| {
                let here = moved(factors);
                let height = here.log_likelihood;
                // The tuner steps back from a lower point without using its slope, so no slope is computed there.
                if height >= best.log_likelihood || heights.len() == 1 {
                    for (index, slope) in gradient.iter_mut().enumerate() {
                        let mut nudged = factors.to_vec();
                        nudged[index] *= libm::exp(NUDGE);
                        *slope = (moved(&nudged).log_likelihood - height) / NUDGE;
                    }
                    heights.push(height);
                    best = here;
                }
                Some(height)
            };
            let is_over = tuner.step_with(objective).is_some();
            let gain =
                heights.iter().rev().nth(IDLE_STEPS).map(|earlier| best.log_likelihood - earlier);
            let needed = LEAST_GAIN.max((to_beat - best.log_likelihood) / 10.0);
            if is_over || gain.is_some_and(|gain| gain < needed) {
                break;
            }
        }
        best
    }

    /// Returns the numbers in these `terms` that are tuned, with their limits.
    fn numbers<'t>(&self, terms: &'t mut Terms, least_noise: f64) -> Vec<Number<'t>> {
        let (gap, span) = (self.log.short_gap, self.log.span());
        let within = |value, least, most| Number { value, pace: 1.0, least, most };
        let size = |value| within(value, f64::MIN_POSITIVE.sqrt(), f64::INFINITY);
        let mut numbers = vec![within(&mut terms.noise, least_noise, f64::INFINITY)];
        let drifts = [&mut terms.wander, &mut terms.trend, &mut terms.ageing].into_iter().flatten();
        numbers.extend(drifts.filter(|drift| **drift > 0.0).map(size));
        if let Some(it) = &mut terms.disturbance {
            // The log cannot show that a slower disturbance fades, and then only a level that wanders is safe.
            numbers
                .extend([size(&mut it.size), within(&mut it.lengthscale, gap / 2.0, span / 5.0)]);
        }
        for it in &mut terms.cycles {
            numbers.extend(
                it.lengthscale.as_mut().map(|value| within(value, 2.0 * it.period, 100.0 * span)),
            );
            // At this pace, a tuner's factor of e shifts the phase at the end of the log by one radian.
            let pace = it.period / (TAU * span);
            numbers.extend([
                size(&mut it.size),
                Number { pace, ..within(&mut it.period, 2.0 * gap, span / 2.0) },
            ]);
        }
        numbers
    }
}

struct Number<'a> {
    value: &'a mut f64,
    /// The value is multiplied by the tuner's factor raised to this power.
    pace: f64,
    least: f64,
    most: f64,
}
