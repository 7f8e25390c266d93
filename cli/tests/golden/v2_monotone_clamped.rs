// Written by `picogp export`, source format 1. Export again rather than editing it.
// Model: monotone spline on 8 knots in ln(ohms) for ln(kelvin), fitted to 17 rows.

/// Predicts `kelvin`, with error bars, in the units of the table.
///
/// The inputs are raw, in the units of the table:
///
/// - `inputs[0]`: `ohms`, fitted from 1404.86 to 39799.32
///
/// If an input is not finite, the mean is NaN and the variance infinite.
/// Any other input is held to its range.
/// A value outside the domain of its transform counts as not finite.
#[allow(dead_code)]
#[must_use]
pub fn predict(inputs: [f32; 1]) -> picogp::Prediction<f32> {
    let (center, scale) = TARGET_SCALING;
    let mut prediction = picogp::Predict::predict(&SCALED_MODEL, scale_inputs(inputs));
    prediction.mean = prediction.mean * scale + center;
    prediction.variance *= scale * scale;
    prediction.noise_variance *= scale * scale;
    prediction = picogp::Transform::Ln.undo_prediction(prediction);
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
/// Any other input is held to its range.
/// A value outside the domain of its transform counts as not finite.
#[allow(dead_code)]
#[must_use]
pub fn predict_mean(inputs: [f32; 1]) -> f32 {
    let (center, scale) = TARGET_SCALING;
    let mean = picogp::Predict::predict_mean(&SCALED_MODEL, scale_inputs(inputs)) * scale + center;
    picogp::Transform::Ln.undo(mean)
}

fn scale_inputs(mut inputs: [f32; 1]) -> [f32; 1] {
    for (input, (min, max)) in inputs.iter_mut().zip(INPUT_RANGES) {
        if input.is_finite() {
            *input = input.max(min).min(max);
        }
    }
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
const TARGET_SCALING: (f32, f32) = (5.733433, 0.125);

/// A model frozen by picogp.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]
static SCALED_MODEL: picogp::frozen::FrozenLinear<
    picogp::features::Splines<f32, 8>,
    8,
> = picogp::frozen::FrozenLinear::v1(
    picogp::features::Splines::from_knots([-0.7683373, -0.5776017, -0.37373313, -0.15535028, 0.07963143, 0.33318904, 0.6070192, 0.90361875]),
    // The targets of the weights' posterior.
    &[
        0.9956798, 1.1619904, 0.8936118, 0.4469266, -0.015879702,
        -0.49709734, -0.99440295, -1.3256891,
    ],
    // The factor of its precision.
    &[
        1.0445568e-6, 0.44165143, 1.5816559e-6, 0.07469571, 0.51499987,
        1.6078933e-6, 0.0005225063, 0.075406656, 0.5137338, 1.7248454e-6,
        -6.431292e-7, 0.0005335293, 0.07543279, 0.5149471, 1.8596917e-6,
        -7.971062e-9, -6.133435e-7, 0.0005237055, 0.07586992, 0.5173747,
        2.0114644e-6, -2.2036279e-11, -7.3701116e-9, -5.517693e-7, 0.0005185961,
        0.073498785, 0.5097133, 2.0957477e-6, 5.816365e-14, -1.538769e-11,
        -4.922713e-9, -3.707924e-7, 0.00037690162, 0.053557623, 0.29136586,
        1.5829377e-6,
    ],
    picogp::Noise::variance(1.675419e-6),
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
