// Written by `picogp export`, source format 1. Export again rather than editing it.
// Model: polynomial of degree 2, fitted to 24 rows.

/// Predicts `kPa`, without error bars, in the units of the table.
///
/// The inputs are raw, in the units of the table:
///
/// - `inputs[0]`: `counts`, fitted from 1162.0 to 2968.0
/// - `inputs[1]`: `celsius`, fitted from 0.2 to 47.8
///
/// If an input is not finite, the result is NaN.
#[allow(dead_code)]
#[must_use]
pub fn predict_mean(inputs: [f32; 2]) -> f32 {
    let (center, scale) = TARGET_SCALING;
    SCALED_MODEL.predict_mean(scale_inputs(inputs)) * scale + center
}

fn scale_inputs(mut inputs: [f32; 2]) -> [f32; 2] {
    for (input, (center, scale)) in inputs.iter_mut().zip(INPUT_SCALINGS) {
        *input = (*input - center) / scale;
    }
    inputs
}

/// The centre and the scale of each input.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
const INPUT_SCALINGS: [(f32, f32); 2] = [
    (2247.5833, 1024.0),
    (21.4875, 32.0),
];

/// The centre and the scale of the target.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
const TARGET_SCALING: (f32, f32) = (112.74208, 8.0);

/// A model frozen by picogp.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]
static SCALED_MODEL: picogp::frozen::FrozenLinearMean<
    picogp::features::Monomials<f32, 2, 2, 6>,
    6,
> = picogp::frozen::FrozenLinearMean::v1(
    picogp::features::Monomials::new(),
    // Weights.
    &[
        0.0024168112, 0.53549457, 0.6068426, -0.14673825, 0.14027517, 0.22723657,
    ],
);
