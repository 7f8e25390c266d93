// Written by `picogp export`, source format 1. Export again rather than editing it.
// Model: polynomial of degree 1 in ln(ohms) for 1/kelvin, fitted to 17 rows.

/// Predicts `kelvin`, with error bars, in the units of the table.
///
/// The inputs are raw, in the units of the table:
///
/// - `inputs[0]`: `ohms`, fitted from 1404.86 to 39799.32
///
/// If an input is not finite, the mean is NaN and the variance infinite.
/// A value outside the domain of its transform counts as not finite.
#[allow(dead_code)]
#[must_use]
pub fn predict(inputs: [f32; 1]) -> picogp::Prediction<f32> {
    let (center, scale) = TARGET_SCALING;
    let mut prediction = picogp::Predict::predict(&SCALED_MODEL, scale_inputs(inputs));
    prediction.mean = prediction.mean * scale + center;
    prediction.variance *= scale * scale;
    prediction.noise_variance *= scale * scale;
    prediction = picogp::Transform::Reciprocal.undo_prediction(prediction);
    prediction.noise_variance = NOISE_VARIANCE;
    prediction
}

/// Of a reading, in the units of the table.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
const NOISE_VARIANCE: f32 = 0.0025;

/// Predicts `kelvin`, without error bars, in the units of the table.
///
/// The inputs are raw, in the units of the table:
///
/// - `inputs[0]`: `ohms`, fitted from 1404.86 to 39799.32
///
/// If an input is not finite, the result is NaN.
/// A value outside the domain of its transform counts as not finite.
#[allow(dead_code)]
#[must_use]
pub fn predict_mean(inputs: [f32; 1]) -> f32 {
    let (center, scale) = TARGET_SCALING;
    let mean = picogp::Predict::predict_mean(&SCALED_MODEL, scale_inputs(inputs)) * scale + center;
    picogp::Transform::Reciprocal.undo(mean)
}

fn scale_inputs(mut inputs: [f32; 1]) -> [f32; 1] {
    inputs[0] = picogp::Transform::Ln.apply(inputs[0]);
    for (input, (center, scale)) in inputs.iter_mut().zip(INPUT_SCALINGS) {
        *input = (*input - center) / scale;
    }
    inputs
}

/// The centre and the scale of each input.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
const INPUT_SCALINGS: [(f32, f32); 1] = [
    (8.784368, 2.0),
];

/// The centre and the scale of the target.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
const TARGET_SCALING: (f32, f32) = (0.0032461751, 0.00048828125);

/// A model frozen by picogp.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]
static SCALED_MODEL: picogp::frozen::FrozenLinear<
    picogp::features::Monomials<f32, 1, 1, 2>,
    2,
> = picogp::frozen::FrozenLinear::v1(
    picogp::features::Monomials::new(),
    // The targets of the weights' posterior.
    &[
        1.6852925e-7, 1.0369619,
    ],
    // The factor of its precision.
    &[
        7.1049364e-8, -0.6036356, 2.4961338e-7,
    ],
    picogp::Noise::variance(1.1497589e-6),
);

/// The least and the greatest value of each input that was fitted.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
pub const INPUT_RANGES: [(f32, f32); 1] = [
    (1404.86, 39799.32),
];

/// Whether every input is within its range. Outside, a prediction is a guess.
#[allow(dead_code)]
#[must_use]
pub fn is_in_range(inputs: [f32; 1]) -> bool {
    let mut pairs = inputs.iter().zip(INPUT_RANGES);
    pairs.all(|(input, (min, max))| (min..=max).contains(input))
}

/// 95% of readings lie within this many observed standard deviations of the mean.
/// The noise was known.
#[allow(dead_code)]
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
pub const STD_DEVS_95: f32 = 1.959964;
