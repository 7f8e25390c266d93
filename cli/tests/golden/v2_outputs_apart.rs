// Written by `picogp export`, source format 1. Export again rather than editing it.
// Model: polynomial of degree 1, fitted to 24 rows.
// Model: polynomial of degree 4 for ln(lux), fitted to 24 rows.

/// Predicts `x`, `lux`, without error bars, in the units of the table.
///
/// The inputs are raw, in the units of the table:
///
/// - `inputs[0]`: `celsius`, fitted from -10.0 to 59.0
///
/// If an input is not finite, the result is NaN.
#[allow(dead_code)]
#[must_use]
#[rustfmt::skip]
pub fn predict_mean(inputs: [f32; 1]) -> [f32; 2] {
    [
        raw_mean_0(SCALED_MODEL_0.predict_mean(scale_inputs_0(inputs))),
        raw_mean_1(SCALED_MODEL_1.predict_mean(scale_inputs_1(inputs))),
    ]
}

fn raw_mean_0(scaled: f32) -> f32 {
    let (center, scale) = TARGET_SCALING_0;
    scaled * scale + center
}

/// The centre and the scale of the target.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
const TARGET_SCALING_0: (f32, f32) = (-0.20250417, 0.25);

fn raw_mean_1(scaled: f32) -> f32 {
    let (center, scale) = TARGET_SCALING_1;
    let mean = scaled * scale + center;
    picogp::Transform::Ln.undo(mean)
}

/// The centre and the scale of the target.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
const TARGET_SCALING_1: (f32, f32) = (1.2238331, 2.0);

fn scale_inputs_0(mut inputs: [f32; 1]) -> [f32; 1] {
    for (input, (center, scale)) in inputs.iter_mut().zip(INPUT_SCALINGS_0) {
        *input = (*input - center) / scale;
    }
    inputs
}

/// The centre and the scale of each input.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
const INPUT_SCALINGS_0: [(f32, f32); 1] = [
    (24.5, 32.0),
];

/// A model frozen by picogp.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]
static SCALED_MODEL_0: picogp::frozen::FrozenLinearMean<
    picogp::features::Monomials<f32, 1, 1, 2>,
    2,
> = picogp::frozen::FrozenLinearMean::v1(
    picogp::features::Monomials::new(),
    // Weights.
    &[
        2.5018057e-8, 1.2719026,
    ],
);

fn scale_inputs_1(mut inputs: [f32; 1]) -> [f32; 1] {
    for (input, (center, scale)) in inputs.iter_mut().zip(INPUT_SCALINGS_1) {
        *input = (*input - center) / scale;
    }
    inputs
}

/// The centre and the scale of each input.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
const INPUT_SCALINGS_1: [(f32, f32); 1] = [
    (24.5, 32.0),
];

/// A model frozen by picogp.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]
static SCALED_MODEL_1: picogp::frozen::FrozenLinearMean<
    picogp::features::Monomials<f32, 1, 4, 5>,
    5,
> = picogp::frozen::FrozenLinearMean::v1(
    picogp::features::Monomials::new(),
    // Weights.
    &[
        0.0026949288, 0.8021844, -0.021673728, -0.0017478695, 0.020302907,
    ],
);

/// The least and the greatest value of each input that was fitted.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
pub const INPUT_RANGES: [(f32, f32); 1] = [
    (-10.0, 59.0),
];

/// Whether every input is within its range. Outside, a prediction is a guess.
#[allow(dead_code)]
#[must_use]
pub fn is_in_range(inputs: [f32; 1]) -> bool {
    let mut pairs = inputs.iter().zip(INPUT_RANGES);
    pairs.all(|(input, (min, max))| (min..=max).contains(input))
}
