//! Estimates the flash and the RAM that an exported model takes, from the layouts of the library's types.

use super::c::KEPT_READINGS;
use super::shape::Shape;
use super::unit::Modes;
use super::{ExportOptions, Language, Part, groups, share_a_factor};
use crate::model::basis::Waves;
use crate::model::{Column, Description, Posterior, StoredKernel};

/// A kernel may keep a derived number beside each of its parameters.
const SCALARS_FOR_A_PARAMETER: usize = 2;
/// Each column keeps a centre and a scale.
const SCALARS_FOR_A_COLUMN: usize = 2;
/// An axis of a table keeps its range, its segments, and three numbers that locate an input.
const SCALARS_FOR_AN_AXIS: usize = 6;
/// A kernel's factor lies in panels, which take this many scalars more than a triangle for each row.
const PANEL_SCALARS_FOR_A_ROW: usize = 3;
/// A frozen model keeps a few numbers for the check of its conversion to `f32`.
const SCALARS_OF_NOTES: usize = 3;

/// Returns the bytes that the numbers of a model with these outputs take in `f32`.
pub fn flash_bytes(outputs: &[&Description], mean_only: bool) -> usize {
    let of = |model: &Description, count| {
        own_scalars(model, model.posterior.weight_count(), count, mean_only)
    };
    let scalars = match share_a_factor(outputs) {
        true => of(outputs[0], outputs.len()),
        false => outputs.iter().map(|output| of(output, 1)).sum(),
    };
    scalars * size_of::<f32>()
}

/// Returns the bytes that the exported numbers take.
pub(super) fn of_parts(parts: &[Part], options: &ExportOptions) -> usize {
    let scalars = |(_, group): (_, &[Part])| {
        let (model, inputs) = (&group[0].model, group[0].model.inputs.len());
        let columns = unit_scalars(model, options.mean_only);
        match &group[0].shape {
            Shape::Weighted(numbers) => {
                own_scalars(model, numbers.weights.len(), group.len(), options.mean_only)
            }
            Shape::Table(table) => {
                table.nodes.concat().len() + SCALARS_FOR_AN_AXIS * inputs + columns
            }
            Shape::Fixed(fixed) => {
                // The model keeps room for a trend even if it has none. Four shifts fit in one word.
                let (len, curves) =
                    (fixed.points.len(), if options.mean_only { 1 } else { inputs + 2 });
                (len + 2) * inputs
                    + curves * (len + inputs + 2)
                    + fixed.rows.len()
                    + fixed.shifts.len() / 4
                    + columns
            }
        }
    };
    groups(parts).map(scalars).sum::<usize>() * scalar_bytes(options)
}

/// Counts the scalars of this many outputs that share the `model`'s factor, and have `len` weights each.
fn own_scalars(model: &Description, len: usize, outputs: usize, mean_only: bool) -> usize {
    let inputs = model.inputs.len();
    let (triangle, panels) = (len * (len + 1) / 2, PANEL_SCALARS_FOR_A_ROW * len);
    let points_and_kernel =
        |kernel: &StoredKernel| len * inputs + SCALARS_FOR_A_PARAMETER * kernel.parameter_count();
    let frequencies =
        |waves: &Option<Waves>| waves.as_ref().map_or(0, |waves| waves.frequencies.len());
    let (features, factors) = match &model.posterior {
        Posterior::Exact { kernel, .. } => (points_and_kernel(kernel), triangle + panels),
        Posterior::Sparse { kernel, .. } => (points_and_kernel(kernel), 2 * triangle + panels),
        Posterior::Polynomial { waves, .. } => (frequencies(waves), triangle),
        Posterior::Spline { knots, waves, .. } => (knots.len() + frequencies(waves), triangle),
        Posterior::Monotone { knots, .. } => (knots.len(), triangle),
        Posterior::Tracker(_) => (len, 0),
    };
    let factors_and_noise = if mean_only { 0 } else { factors + 1 + SCALARS_OF_NOTES };
    features
        + len * outputs
        + factors_and_noise
        + unit_scalars(model, mean_only)
        + SCALARS_FOR_A_COLUMN * (outputs - 1)
}

/// Counts the scalars that convert to and from raw units, and those of any noise curve.
fn unit_scalars(model: &Description, mean_only: bool) -> usize {
    let of_column = |column: &Column| {
        SCALARS_FOR_A_COLUMN + usize::from(column.origin != 0.0) + usize::from(column.unit != 1.0)
    };
    let curve = model.noise_curve.iter().filter(|_| !mean_only).map(|curve| 2 * curve.points.len());
    model.columns().map(of_column).chain(curve).sum()
}

/// Returns the bytes of RAM that a unit with these `modes` takes on a 32-bit chip.
pub(super) fn ram_bytes(inputs: usize, modes: &Modes, options: &ExportOptions) -> usize {
    /// The library's unit always has room for nine modes' weights, a square matrix for their factor, and its evidence.
    const SCALARS_IN_RUST: usize = 9 + 9 * 9 + 1;
    let (scalars, counts) = match options.language {
        Language::Rust => (SCALARS_IN_RUST, 16),
        Language::C { .. } => (modes.len() * (modes.len() + 3) / 2, 8),
    };
    (KEPT_READINGS * (inputs + 2) + scalars) * scalar_bytes(options) + counts
}

pub fn scalar_bytes(options: &ExportOptions) -> usize {
    if options.f64 { size_of::<f64>() } else { size_of::<f32>() }
}
