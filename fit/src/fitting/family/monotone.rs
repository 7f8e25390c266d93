//! A curve of one input that never turns back: splines whose weights only rise, or only fall.

use super::rising_weights::{NormalEquations, Problem, Solution};
use super::{FitTask, Fitted, predict_all};
use crate::error::{Error, Result};
use crate::fitting::data::ScaledRow;
use crate::fitting::folds::cross_predict;
use crate::model::basis::{Basis, MAX_KNOTS, Terms};
use crate::model::{Posterior, Weights};
use nalgebra::{DVector, SMatrix, SVector};
use picogp::{FeatureMap, Gaussian, LinearModel, Model, Noise, WeightPrior};

/// The stiffness is tried from nearly a straight line down to nearly passing through every row, as
/// powers of ten in steps of a half.
const STIFFNESS_EXPONENTS: std::ops::RangeInclusive<i32> = -22..=8;
/// The search ends once −2 ln(likelihood) is this far above its best.
const HOPELESS: f64 = 20.0;
/// A softer curve must gain this much of the same. Few rows cannot rule out that there is no noise at all,
/// and would otherwise end with none.
const WORTH_BENDING: f64 = 0.05;
/// The share of the noise variance that is added to each weight's, so that none is certain of another.
const JITTER: f64 = 1e-4;

type Spline = LinearModel<Terms<MAX_KNOTS>, MAX_KNOTS>;

pub fn fit(task: FitTask, knot_count: usize) -> Result<(Posterior, Fitted)> {
    let data = task.data;
    let knots = knots(task, knot_count);
    let basis = Basis::splines(&knots).map_err(|_| Error::Undetermined)?;
    let sums_of = |readings: &mut dyn Iterator<Item = ScaledRow>| {
        let terms = basis.terms::<MAX_KNOTS>();
        let features = |reading: &ScaledRow| {
            DVector::from_column_slice(&terms.features(&reading.x).as_slice()[..knot_count])
        };
        NormalEquations::new(
            knot_count,
            readings.map(|reading| (features(&reading), reading.y, reading.noise_share)),
        )
    };
    // Both columns are centred.
    let slope = data.readings().map(|reading| reading.x[0] * reading.y).sum::<f64>()
        / (data.len() as f64 * data.variance(0));
    let distances = distances(&knots, slope.signum());
    let mut line = DVector::from_element(knot_count, slope.abs().max(f64::EPSILON).ln());
    line[0] = slope * knots[0];

    let sums = sums_of(&mut data.readings());
    let freedom = (data.len() as f64 - 2.0).max(1.0);
    let (stiffness, solution) =
        most_likely(&sums, &distances, line, |cost| match data.known_noise {
            Some(noise) => cost / noise,
            None => freedom * cost.ln(),
        })
        .ok_or(Error::Undetermined)?;
    let noise = Noise::variance(data.known_noise.unwrap_or(solution.cost / freedom)).checked()?;

    let held_out = cross_predict(task.folds, data, |learnt, queries| {
        let problem = Problem {
            sums: &sums_of(&mut learnt.iter().copied()),
            distances: &distances,
            stiffness,
        };
        let solution = problem.solve(solution.unknowns.clone()).ok_or(Error::Undetermined)?;
        predict_all(&model_of(basis, &solution, noise)?, queries)
    });
    let model = model_of(basis, &solution, noise)?;
    let frozen = model.freeze();
    let (targets, factor) = frozen.v1_numbers();
    let readings = data.readings().map(|reading| reading.under(model.noise()));
    let fitted = Fitted {
        noise_variance: noise.to_variance(),
        left_out: model.leave_one_out(readings).map(Result::ok).collect(),
        held_out,
        ..Fitted::default()
    };
    Ok((
        Posterior::Monotone { weights: Weights::unpack(targets, factor, knot_count), knots },
        fitted,
    ))
}

/// As many between each set point and the next, so that they are dense where the rows are.
fn knots(task: FitTask, count: usize) -> Vec<f64> {
    let (input, levels) = (&task.data.inputs[0], &task.set_points.levels[0]);
    let mut places: Vec<_> =
        levels.iter().map(|ends| (input.scaled(ends[0]) + input.scaled(ends[1])) / 2.0).collect();
    let last = places.len() - 1;
    (places[0], places[last]) = (input.scaled(input.min), input.scaled(input.max));
    places.sort_by(f64::total_cmp);
    let knot = |index: usize| {
        let rank = (index * last) as f64 / (count - 1) as f64;
        let below = (rank as usize).min(last.saturating_sub(1));
        places[below] + (places[(below + 1).min(last)] - places[below]) * (rank - below as f64)
    };
    (0..count).map(knot).collect()
}

/// A line's weights are its values at the mean of each knot and its two neighbours, and at the ends.
fn distances(knots: &[f64], direction: f64) -> Vec<f64> {
    let inner = knots.windows(3).map(|near| near.iter().sum::<f64>() / 3.0);
    let places: Vec<_> =
        [knots[0]].into_iter().chain(inner).chain([knots[knots.len() - 1]]).collect();
    places.windows(2).map(|pair| direction * (pair[1] - pair[0])).collect()
}

/// The stiffness with the highest marginal likelihood, in Laplace's approximation, and its solution.
/// `misfit` turns a solution's cost into its part of −2 ln(likelihood).
fn most_likely(
    sums: &NormalEquations,
    distances: &[f64],
    mut start: DVector<f64>,
    misfit: impl Fn(f64) -> f64,
) -> Option<(f64, Solution)> {
    let (mut best, mut least) = (None, f64::INFINITY);
    for exponent in STIFFNESS_EXPONENTS.rev() {
        let stiffness = 10.0_f64.powf(f64::from(exponent) / 2.0);
        let Some(solution) = (Problem { sums, distances, stiffness }).solve(start) else { break };
        let penalised = (distances.len() - 1) as f64;
        let unlikeliness =
            misfit(solution.cost) + solution.log_determinant - penalised * stiffness.ln();
        start = solution.unknowns.clone();
        if unlikeliness < least - WORTH_BENDING {
            (best, least) = (Some((stiffness, solution)), unlikeliness);
        } else if unlikeliness > least + HOPELESS {
            break;
        }
    }
    best
}

/// A linear model that holds the solution as its prior.
fn model_of(basis: Basis, solution: &Solution, noise: Noise<f64>) -> Result<Spline> {
    let mean =
        SVector::<f64, MAX_KNOTS>::from_fn(|i, _| solution.weights.get(i).copied().unwrap_or(0.0));
    let covariance = SMatrix::from_fn(|i, j| {
        let entry = solution.covariance.get((i.max(j), i.min(j)));
        // The share of the entry itself is for its rounding.
        let jitter = |entry: f64| if i == j { JITTER + entry * f64::EPSILON.sqrt() } else { 0.0 };
        entry.map_or(0.0, |&entry| (entry + jitter(entry)) * noise.to_variance())
    });
    let belief = WeightPrior::from_gaussian(&Gaussian::new(mean, covariance)?)?;
    Ok(LinearModel::new(basis.terms(), belief, noise))
}
