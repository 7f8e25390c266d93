// Written by `picogp export`, source format 1. Export again rather than editing it.
// Model: polynomial of degree 2, fitted to 24 rows.
// Model: polynomial of degree 2, fitted to 24 rows.

/// Predicts `x`, `y`, with error bars, in the units of the table.
///
/// The inputs are raw, in the units of the table:
///
/// - `inputs[0]`: `celsius`, fitted from -10.0 to 59.0
///
/// If an input is not finite, the mean is NaN and the variance infinite.
#[allow(dead_code)]
#[must_use]
#[rustfmt::skip]
pub fn predict(inputs: [f32; 1]) -> [picogp::Prediction<f32>; 2] {
    let scaled = picogp::PredictOutputs::predict(&SCALED_MODEL, scale_inputs(inputs));
    [
        raw_prediction_0(scaled[0]),
        raw_prediction_1(scaled[1]),
    ]
}

/// Predicts `x`, `y`, without error bars, in the units of the table.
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
    let scaled = picogp::PredictOutputs::predict_means(&SCALED_MODEL, scale_inputs(inputs));
    [
        raw_mean_0(scaled[0]),
        raw_mean_1(scaled[1]),
    ]
}

fn raw_prediction_0(scaled: picogp::Prediction<f32>) -> picogp::Prediction<f32> {
    let (center, scale) = TARGET_SCALING_0;
    let mut prediction = scaled;
    prediction.mean = prediction.mean * scale + center;
    prediction.variance *= scale * scale;
    prediction.noise_variance *= scale * scale;
    prediction
}

fn raw_mean_0(scaled: f32) -> f32 {
    let (center, scale) = TARGET_SCALING_0;
    scaled * scale + center
}

/// The centre and the scale of the target.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
const TARGET_SCALING_0: (f32, f32) = (-0.20250417, 0.25);

fn raw_prediction_1(scaled: picogp::Prediction<f32>) -> picogp::Prediction<f32> {
    let (center, scale) = TARGET_SCALING_1;
    let mut prediction = scaled;
    prediction.mean = prediction.mean * scale + center;
    prediction.variance *= scale * scale;
    prediction.noise_variance *= scale * scale;
    prediction
}

fn raw_mean_1(scaled: f32) -> f32 {
    let (center, scale) = TARGET_SCALING_1;
    scaled * scale + center
}

/// The centre and the scale of the target.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
const TARGET_SCALING_1: (f32, f32) = (0.26825416, 0.29293174);

fn scale_inputs(mut inputs: [f32; 1]) -> [f32; 1] {
    for (input, (center, scale)) in inputs.iter_mut().zip(INPUT_SCALINGS) {
        *input = (*input - center) / scale;
    }
    inputs
}

/// The centre and the scale of each input.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
const INPUT_SCALINGS: [(f32, f32); 1] = [
    (24.5, 32.0),
];

/// A model frozen by picogp.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]
static SCALED_MODEL: picogp::frozen::FrozenLinear<
    picogp::features::Monomials<f32, 1, 2, 3>,
    3,
    2,
> = picogp::frozen::FrozenLinear::v1_outputs(
    picogp::features::Monomials::new(),
    // The targets of the weights' posterior, for each output.
    &[
        [-0.00069650763, 0.41920587],
        [1.2719026, 0.036969192],
        [0.0007329694, -0.44111523],
    ],
    // The factor of its precision.
    &[
        0.00016053571, 0.0, 0.00016892597, 1.3222287, -8.326673e-17,
        0.00022335876,
    ],
    picogp::Noise::variance(0.001707406),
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

/// For each target, 95% of readings lie within this many observed standard deviations of the mean.
#[allow(dead_code)]
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
pub const STD_DEVS_95: [f32; 2] = [2.079614, 2.079614];
