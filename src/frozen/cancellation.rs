//! Estimating how far rounding to `f32` moves the predictions of a linear model.
//!
//! The model keeps no inputs at which to compare predictions, but its posterior shows how large each feature has been:
//! the diagonal of the precision is Σφⱼ²/σ². Rounding moves each term wⱼφⱼ of a mean by about ε of its size, and a
//! deviation likewise by ε of each sd(wⱼ)·φⱼ.

use super::Export;
use super::agreement::{FAR_FROM_ZERO, Notes, stand_in_noise};
use crate::error::{Error, Result, ensure};
use crate::features::{DifferentiableMap, FeatureMap, Normalized, Splines};
use crate::gaussian::WeightBelief;
use crate::input::{entries, vector};
use crate::linalg::{At, add_multiple, rows};
use crate::model::LinearModel;
use crate::scalar::Real;
use core::array;
use nalgebra::SVector;

/// The worst error over the readings, in units of ε · the typical size of the terms. A feature at the
/// end of its range is about twice its typical size, and goes through several roundings of ε/2, of which
/// some cancel.
const WORST_ROUNDING: f64 = 2.0;

/// Returns three notes: the deviation of a reading and, in units of that deviation, the typical sizes of the terms and
/// of their sum. They describe the output with the largest terms. Costs O(F³) in `f64`, and nothing in `f32`.
pub(super) fn notes_of<M: FeatureMap<Scalar = T>, T: Real, const F: usize, const R: usize>(
    model: &LinearModel<M, F, R>,
) -> Notes {
    Notes::new(|| {
        let each = (0..R).map(|output| notes_of_output(model, output));
        each.reduce(|worst, notes| if notes[1] > worst[1] { notes } else { worst })
            .unwrap_or([T::ZERO; 3])
    })
}

fn notes_of_output<M: FeatureMap<Scalar = T>, T: Real, const F: usize, const R: usize>(
    model: &LinearModel<M, F, R>,
    output: usize,
) -> [T; 3] {
    let (posterior, prior) = (&model.regression.weights.output(output), &model.prior.0);
    let (count, noise) = (model.regression.count.sum, model.noise.to_std_dev());
    if count == T::ZERO {
        return [T::ZERO; 3];
    }
    let (weights, mut information) = (posterior.mean(F), precision_diagonal(posterior));
    add_multiple(&mut information, -T::ONE, &precision_diagonal(prior));
    let mut terms = T::ZERO;
    for (index, (weight, information)) in weights.into_iter().zip(information).enumerate() {
        let mut unit: [T; F] = array::from_fn(|j| if j == index { T::ONE } else { T::ZERO });
        let std_dev = posterior.project(&mut unit).variance.sqrt();
        terms += (weight.abs() + std_dev) * (information.at_least(T::ZERO) / count).sqrt();
    }
    let sum = (posterior.misfit_of_zero(F) / count).sqrt().at_least(T::ONE);
    if noise > T::ZERO {
        return [noise, terms, sum];
    }
    // With exact readings only the ratio of the terms to their sum is known, so the mean's size stands for the prior's.
    let share = T::from_f64(stand_in_noise(1.0));
    [T::ZERO, terms / sum / share, T::ONE / share]
}

/// Returns the diagonal of the precision GᵀV⁻¹G, leaving out the statements that are certain.
fn precision_diagonal<T: Real, const F: usize>(belief: &WeightBelief<T, F>) -> [T; F] {
    let mut diagonal = [T::ZERO; F];
    for (row, &variance) in rows(&belief.factor).filter(|&(_, &variance)| variance > T::ZERO) {
        for (sum, &entry) in diagonal.iter_mut().zip(row.iter().chain([&T::ONE])) {
            *sum += entry / variance * entry;
        }
    }
    diagonal
}

/// Refuses a model whose predictions `f32` would move by more than `tolerance` deviations of a reading.
pub(super) fn check_linear_model<T: Real, const F: usize, const R: usize>(
    map: &impl Export,
    weights: &[[T; R]; F],
    notes: Notes,
    tolerance: f64,
) -> Result<()> {
    let [noise, terms, sum] = notes.get();
    if terms == 0.0 || tolerance == f64::INFINITY {
        return Ok(());
    }
    let by_terms = WORST_ROUNDING * f64::from(f32::EPSILON) * terms;
    (0..R).try_for_each(|output| {
        let weights = weights.map(|row| row.at(output).to_f64());
        let size: f64 = weights.iter().map(|weight| weight.abs()).sum();
        let deviation = if noise > 0.0 { noise } else { stand_in_noise(size * size) };
        let by_inputs = map.shift_by_inputs(&weights, &[]);
        let by_inputs = if by_inputs > 0.0 { by_inputs / deviation } else { 0.0 };

        let is_offset = terms > FAR_FROM_ZERO * sum || by_inputs > FAR_FROM_ZERO * by_terms;
        let cause = if is_offset { Error::InputsTooFarFromZero } else { Error::PrecisionLost };
        ensure(by_inputs + by_terms <= tolerance, cause)
    })
}

/// Returns how far the weighted sum of a map's features moves at `x`, if the inputs have these errors.
fn shift_at<T: Real, const D: usize, const F: usize>(
    map: &impl DifferentiableMap<Scalar = T, Input = SVector<T, D>, Output = SVector<T, F>>,
    weights: &[f64],
    x: [T; D],
    errors: &[f64],
) -> f64 {
    let weights = array::from_fn(|i| weights.get(i).map_or(T::ZERO, |&it| T::from_f64(it)));
    let mut slope = vector([T::ZERO; D]);
    map.add_slope(&vector(x), &vector(weights), &mut slope);
    entries(&slope).iter().zip(errors).map(|(slope, error)| slope.to_f64().abs() * error).sum()
}

/// Computes [`Export::shift_by_inputs`] from the map's slope, at inputs spread from −1 to 1.
pub(super) fn largest_shift<T: Real, const D: usize, const F: usize>(
    map: &impl DifferentiableMap<Scalar = T, Input = SVector<T, D>, Output = SVector<T, F>>,
    weights: &[f64],
    input_errors: &[f64],
) -> f64 {
    /// A prime, so that each input goes through all of its values in an order of its own.
    const PROBES: usize = 31;
    if input_errors.is_empty() {
        return 0.0;
    }
    let at_probe = |probe: usize| {
        let share = |input: usize| (probe * (input + 1) % PROBES) as f64 / (PROBES - 1) as f64;
        let x = array::from_fn(|input| T::from_f64(2.0 * share(input) - 1.0));
        shift_at(map, weights, x, input_errors)
    };
    (0..PROBES).map(at_probe).fold(0.0, f64::max)
}

/// Computes [`Export::shift_by_inputs`] for a map behind [`Normalized`], whose centre and width are rounded too.
pub(super) fn shift_after_normalizing<M: FeatureMap + Export, const D: usize>(
    normalized: &Normalized<M, D>,
    weights: &[f64],
    input_errors: &[f64],
) -> f64 {
    let errors: [f64; D] = array::from_fn(|i| {
        let [low, high] = normalized.ranges[i].map(Real::to_f64);
        let (single_low, single_high) = (low as f32, high as f32);
        let size = single_low.abs().max(single_high.abs());
        let input_error =
            input_errors.get(i).unwrap_or(&0.0) + f64::from(size.next_up() - size) / 2.0;
        // The centre is found from the ends, and rounded again.
        let single_half_width = (single_high - single_low) / 2.0;
        let (half_width, centre) = (high / 2.0 - low / 2.0, high / 2.0 + low / 2.0);
        let frame_error = (f64::from(single_high - single_half_width) - centre).abs()
            + (f64::from(single_half_width) - half_width).abs();
        (input_error + frame_error) / half_width
    });
    normalized.map.shift_by_inputs(weights, &errors)
}

/// Computes [`Export::shift_by_inputs`] from the slope at each knot.
pub(super) fn shift_of_splines<T: Real, const F: usize>(
    splines: &Splines<T, F>,
    weights: &[f64],
    input_errors: &[f64],
) -> f64 {
    let at_knot = |knot: T| {
        // The input and the knots are each rounded by up to half a step.
        let size = knot.to_f64().abs() as f32;
        let error = f64::from(size.next_up() - size) + input_errors.iter().sum::<f64>();
        shift_at(splines, weights, [knot], &[error])
    };
    splines.knots.into_iter().map(at_knot).fold(0.0, f64::max)
}
