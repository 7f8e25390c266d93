//! Converts a model with a squared exponential kernel to fixed point.
//!
//! The integer arithmetic exists only in the library, whose sizes are constants. So this module converts into a library
//! model of the largest size, on the heap, and takes the numbers from there.

use super::shape::{FixedNumbers, Shape};
use crate::error::{Error, Result};
use crate::kernel::{Point, padded};
use crate::limits::{MAX_INPUTS, MAX_POINTS};
use crate::model::{Curve, Features, Numbers, widened};
use bytemuck::zeroed_box;
use picogp::frozen::{FixedCurve, FixedGp, FixedMean, KernelPosterior};
use picogp::{Noise, Predict, Prediction};

type Mean = FixedMean<MAX_INPUTS, MAX_POINTS>;

/// Returns the error that says why a model with this many inputs cannot be in fixed point.
pub fn refusal(is_too_precise: bool, inputs: usize) -> Error {
    Error::NoFixedPoint { is_too_precise, can_be_a_table: inputs <= super::table::MOST_INPUTS }
}

pub fn convert(numbers: &Numbers, inputs: usize, mean_only: bool) -> Result<(Shape, Curve)> {
    let Features::Kernel { kernel, points } = &numbers.features else {
        return Err(refusal(false, inputs));
    };
    let (process, weights) = (&kernel.to_expression(inputs)?, &numbers.mean_only().weights);
    let points: &[Point] = &Vec::from_iter(points.iter().map(|point| padded(point)));
    let posterior = KernelPosterior { process, points, weights };
    let refuse = |cause| refusal(cause != picogp::Error::NoFixedPointForm, inputs);
    let query = padded::<f32, MAX_INPUTS>;

    if mean_only {
        let mut mean: Box<Mean> = zeroed_box();
        posterior.write_fixed_mean(&mut mean).map_err(refuse)?;
        let shape = Shape::Fixed(trimmed(&mean, [].into_iter(), inputs));
        let predict =
            move |x: &[f64]| Prediction::from_parts(mean.predict_mean(query(x)).into(), 0.0, 0.0);
        return Ok((shape, Box::new(predict)));
    }
    let (mut model, mut workspace): (Box<FixedGp<_, _>>, Box<_>) = (zeroed_box(), zeroed_box());
    let noise = Noise::variance(numbers.noise_variance);
    posterior
        .write_fixed(|k| numbers.explain(k), noise, &mut model, &mut workspace)
        .map_err(refuse)?;
    let (rows, shifts, unit, trend, _) = model.v1_numbers();
    let (rows, shifts) = (rows.to_vec(), shifts.to_vec());
    let shape = Shape::Fixed(FixedNumbers {
        rows,
        shifts,
        unit,
        ..trimmed(model.mean_only(), trend, inputs)
    });
    Ok((shape, Box::new(move |x| widened(model.predict(query(x))))))
}

/// Returns the numbers of a `mean` and the curves of a `trend`, without their padding.
fn trimmed<'a>(
    mean: &'a Mean,
    trend: impl Iterator<Item = &'a FixedCurve<MAX_INPUTS, MAX_POINTS>>,
    inputs: usize,
) -> FixedNumbers {
    let (axes, points, curve) = mean.v1_numbers();
    let trim = |(weights, unit, level, slopes): &FixedCurve<_, _>| {
        (weights[..points.len()].to_vec(), [&[*unit, *level], &slopes[..inputs]].concat())
    };
    FixedNumbers {
        axes: axes[..inputs].to_vec(),
        points: points.iter().map(|point| point[..inputs].to_vec()).collect(),
        curves: [curve].into_iter().chain(trend.take(inputs + 1)).map(trim).collect(),
        ..FixedNumbers::default()
    }
}
