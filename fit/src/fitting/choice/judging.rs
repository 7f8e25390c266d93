//! Scoring candidates, and picking one.

use crate::export::flash_bytes;
use crate::fitting::data::NoiseKind;
use crate::fitting::family::Family;
use crate::fitting::recipe::{Candidate, FoldedRows, Recipe};
use crate::progress::OnProgress;
use crate::statistics::{chance_of_ratio, mean, root_mean_square};

/// An error within this many times 1/√rows of the best is as good: about one standard error of an RMSE.
const TOLERANCE_FOR_ONE_ROW: f64 = 0.7;
/// With few rows that would allow a bias as large as the noise.
const MOST_TOLERANCE: f64 = 0.2;
/// With thousands of rows the tolerance is tiny, and a curve wins by bending to a few far rows. A line
/// keeps the trend beyond them, so it may be this much worse: a bias of a fifth of the noise.
const TOLERANCE_FOR_A_LINE: f64 = 1.02;
/// Errors below this share of the target's spread are all as good, since `f32` has no more digits.
const NEGLIGIBLE_ERROR: f64 = 1e-7;
/// What a transform counts for beside the numbers, for its code and its time: about one degree.
const BYTES_FOR_A_TRANSFORM: usize = 20;
/// A model whose noise varies gives up some plain RMSE by design, so it must be better by this factor.
const VARYING_NOISE_HANDICAP: f64 = 1.15;
/// A degree or a transform must lower ln(error) by this much over the number of rows. Akaike's criterion
/// asks for 1. On simulated sensors 1.5 did better, and 3 began to miss real bends.
const LUCK_FOR_A_DEGREE: f64 = 1.5;
/// Up to a cubic, a lucky polynomial does not swing far between the rows.
const HIGHEST_TAME_DEGREE: usize = 3;
/// About as many degrees as the free curves spend on a sensor's curve.
const DEGREES_FOR_A_SPLINE: usize = 3;
const DEGREES_FOR_A_KERNEL: usize = 4;
/// With up to this many set points, validation is too coarse to catch a curve that overshoots.
const FEW_SET_POINTS: usize = 12;
/// The inputs at which a curve is tested for that.
const PROBES: usize = 200;
/// Up to this many set points may all be needed for one polynomial.
const MOST_TO_PASS_THROUGH: usize = 4;
/// A misfit is real if chance gives it this rarely.
const MISFIT_CHANCE: f64 = 1e-3;

pub struct Scored {
    pub candidate: Candidate,
    /// What candidates are ranked by.
    pub error: f64,
    pub rmse: f64,
    pub flash_bytes: usize,
}

/// `None` for a recipe that cannot be fitted or validated, or whose curve is not to be trusted.
pub fn score(recipe: &Recipe, folded: &FoldedRows, on_progress: OnProgress) -> Option<Scored> {
    let candidate = recipe.fit(folded, on_progress).ok()?;
    let held_out = &candidate.fitted.held_out;
    let rmse = root_mean_square(candidate.errors(held_out).map(|(_, error)| error));
    let handicap = match recipe.transforms.noise {
        NoiseKind::Raw => 1.0,
        NoiseKind::Transformed if folded.rows.target.transform.is_some() => 1.0,
        NoiseKind::Transformed => VARYING_NOISE_HANDICAP,
    };
    let error = candidate.weighted_error(held_out)
        * handicap
        * allowance_for_chance(recipe, folded.rows.len());
    if !error.is_finite() || turns_back_alone(folded, &candidate)? {
        return None;
    }
    let targets = || folded.rows.values(&folded.rows.target);
    let middle = mean(targets().map(|y| y / 2.0));
    let error = error.max(NEGLIGIBLE_ERROR * root_mean_square(targets().map(|y| y / 2.0 - middle)));
    let flash_bytes = flash_bytes(&[&candidate.model], false);
    Some(Scored { candidate, error, rmse, flash_bytes })
}

/// The factor by which chance may have lowered a recipe's error. Of a hundred recipes scored on a few rows,
/// a contorted one wins by chance, and is then wrong between the rows.
fn allowance_for_chance(recipe: &Recipe, rows: usize) -> f64 {
    let freedom = match recipe.family {
        Family::Polynomial { degree, .. } => degree,
        Family::Monotone { .. } => DEGREES_FOR_A_SPLINE,
        Family::Kernel { .. } => DEGREES_FOR_A_KERNEL,
    };
    let for_freedom = (freedom + recipe.transforms.count()) as f64 / rows as f64;
    // With one row to spare, all of a polynomial's errors are multiples of one random number.
    let for_few_to_spare = match recipe.family {
        Family::Polynomial { degree, .. } if degree > HIGHEST_TAME_DEGREE => {
            1.0 / rows.saturating_sub(degree + 1).max(1) as f64
        }
        _ => 0.0,
    };
    (LUCK_FOR_A_DEGREE * (for_freedom + for_few_to_spare)).exp()
}

/// The factor by which an error may exceed the best, and still be as good.
pub fn tolerance(rows: usize) -> f64 {
    1.0 + (TOLERANCE_FOR_ONE_ROW / (rows as f64).sqrt()).min(MOST_TOLERANCE)
}

pub fn smallest_of_the_best(scored: &[Scored]) -> Option<usize> {
    let best = scored.iter().map(|one| one.error).reduce(f64::min)?;
    let is_as_good = |&index: &usize| {
        let Scored { candidate, error, .. } = &scored[index];
        let is_line = matches!(candidate.recipe.family, Family::Polynomial { degree: 1, .. });
        *error <= best * tolerance(candidate.data.len())
            || is_line && *error <= best * TOLERANCE_FOR_A_LINE
    };
    let size = |index: usize| {
        scored[index].flash_bytes
            + BYTES_FOR_A_TRANSFORM * scored[index].candidate.recipe.transforms.count()
    };
    (0..scored.len())
        .filter(is_as_good)
        .min_by(|&a, &b| size(a).cmp(&size(b)).then(scored[a].error.total_cmp(&scored[b].error)))
}

/// Whether the curve turns back where few set points never do, by half of their smallest step or more.
/// `None` if it has no value somewhere in its range.
fn turns_back_alone(folded: &FoldedRows, candidate: &Candidate) -> Option<bool> {
    let (set_points, model) = (&folded.set_points, &candidate.model);
    if model.inputs.len() > 1 || set_points.count > FEW_SET_POINTS {
        return Some(false);
    }
    let mean_at = |point: usize| {
        let rows = folded.rows.values(&folded.rows.target).zip(&set_points.of_row);
        mean(rows.filter(|&(_, &own)| own == point).map(|(y, _)| y))
    };
    let means: Vec<_> = (0..set_points.count).map(mean_at).collect();
    let direction = (means[means.len() - 1] - means[0]).signum();
    let least_step =
        means.windows(2).map(|pair| direction * (pair[1] - pair[0])).fold(f64::INFINITY, f64::min);

    let (predictor, mut highest, mut fall) = (model.predictor().ok()?, f64::NEG_INFINITY, 0.0_f64);
    for probe in 0..=PROBES {
        let value =
            direction * predictor.predict(&[model.inputs[0].at(probe as f64 / PROBES as f64)]).mean;
        highest = highest.max(Some(value).filter(|value| value.is_finite())?);
        fall = fall.max(highest - value);
    }
    Some(least_step > 0.0 && fall > least_step / 2.0)
}

/// With three or four set points, the polynomial through all of them cannot be validated. It replaces the
/// `chosen` one if repeats or a known noise show that that one misses them.
pub fn through_every_set_point(folded: &FoldedRows, chosen: &Candidate) -> Option<Candidate> {
    let (count, rows) = (folded.set_points.count, folded.rows.len());
    let Family::Polynomial { degree, .. } = chosen.recipe.family else { return None };
    if folded.rows.inputs.len() > 1 || count > MOST_TO_PASS_THROUGH {
        return None;
    }
    let family = Family::Polynomial { degree: count - 1, within_levels: false };
    let curved = Recipe { family, ..chosen.recipe.clone() }.fit(folded, &mut |_| {}).ok()?;
    let extra_terms = (count - 1 - degree) as f64;
    let gain = (chosen.fitted.residual_squares? - curved.fitted.residual_squares?) / extra_terms;
    let noise_degrees = curved.data.known_noise.is_none().then_some((rows - count) as f64);
    let chance = chance_of_ratio(gain / curved.fitted.noise_variance, extra_terms, noise_degrees);
    (chance < MISFIT_CHANCE && !turns_back_alone(folded, &curved)?).then_some(curved)
}
