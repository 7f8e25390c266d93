//! What an exported model takes of flash and of RAM.

use super::shape::Shape;
use super::{Part, STATIC_NAME, are_on_one_factor, share_a_factor};
use crate::error::Result;
use crate::model::{Description, Form, Posterior};
use picogp::kernel::Hyperparameters;

/// A kernel may keep a number that it derives from a parameter beside it.
const SCALARS_FOR_A_PARAMETER: usize = 2;
/// A centre and a scale.
const SCALARS_FOR_A_COLUMN: usize = 2;

/// Of the numbers of a model with these outputs.
pub fn flash_bytes(outputs: &[&Description], form: Form) -> Result<usize> {
    let scalars = match share_a_factor(outputs.iter().copied()) {
        true => scalars(outputs[0], outputs.len(), form)?,
        false => outputs.iter().map(|output| scalars(output, 1, form)).sum::<Result<_>>()?,
    };
    Ok(scalars * scalar_bytes(form))
}

/// Of the numbers that are exported.
pub(super) fn of_parts(parts: &[Part], form: Form) -> Result<usize> {
    if are_on_one_factor(parts) {
        return flash_bytes(&Vec::from_iter(parts.iter().map(|part| &part.model)), form);
    }
    let scalars = |Part { model, shape, .. }: &Part| match shape {
        Shape::Frozen(_) => scalars(model, 1, form),
        Shape::Compact(compact) => {
            Ok(compact.source(STATIC_NAME)?.1 + SCALARS_FOR_A_COLUMN * (model.inputs.len() + 1))
        }
    };
    Ok(parts.iter().map(scalars).sum::<Result<usize>>()? * scalar_bytes(form))
}

/// Of this many outputs on the `model`'s factor.
fn scalars(model: &Description, outputs: usize, form: Form) -> Result<usize> {
    let inputs = model.inputs.len();
    let parameters = match model.kernel_and_points() {
        Some((kernel, _)) => kernel.to_expression(inputs)?.parameter_count(),
        None => 0,
    };
    // The count is the same in either scalar, and `f32` may not hold the model.
    let frozen = model.to_frozen(Form { single: false, ..form })?;
    let item = model.item(&*frozen, STATIC_NAME)?;
    Ok(item.with_outputs_of(&vec![item; outputs - 1]).scalar_count()
        + SCALARS_FOR_A_PARAMETER * parameters
        + model.basis_and_weights()?.map_or(0, |(basis, _)| basis.knot_count())
        + SCALARS_FOR_A_COLUMN * (inputs + outputs))
}

/// Of a unit with n weights, by the formulas of the library's manual.
pub fn ram_bytes(model: &Description, form: Form) -> usize {
    /// The settings and the sums of the likelihood.
    const OTHER_SCALARS: usize = 16;
    let (n, twice_for_each) = match &model.posterior {
        Posterior::Exact { points, .. } | Posterior::Sparse { points, .. } => {
            (points.len(), 2 * model.inputs.len() + 15)
        }
        Posterior::Polynomial { weights, .. } | Posterior::Monotone { weights, .. } => {
            (weights.targets.len(), 11)
        }
    };
    let readings = picogp::unit::KEPT_READINGS * (model.inputs.len() + 1);
    ((3 * n + twice_for_each) * n / 2 + readings + OTHER_SCALARS) * scalar_bytes(form)
}

fn scalar_bytes(form: Form) -> usize {
    if form.single { size_of::<f32>() } else { size_of::<f64>() }
}
