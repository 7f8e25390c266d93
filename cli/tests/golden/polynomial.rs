// Written by `picogp export`, source format 1. Export again rather than editing it.
// Model: polynomial of degree 2, fitted to 24 rows.

/// Predicts `kPa`, with error bars, in the units of the table.
///
/// The inputs are raw, in the units of the table:
///
/// - `inputs[0]`: `counts`, fitted from 1162.0 to 2968.0
/// - `inputs[1]`: `celsius`, fitted from 0.2 to 47.8
///
/// If an input is not finite, the mean is NaN and the variance infinite.
#[allow(dead_code)]
#[must_use]
pub fn predict(inputs: [f32; 2]) -> picogp::Prediction<f32> {
    let (center, scale) = TARGET_SCALING;
    let mut prediction = picogp::Predict::predict(&SCALED_MODEL, scale_inputs(inputs));
    prediction.mean = prediction.mean * scale + center;
    prediction.variance *= scale * scale;
    prediction.noise_variance *= scale * scale;
    prediction
}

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
    picogp::Predict::predict_mean(&SCALED_MODEL, scale_inputs(inputs)) * scale + center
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
static SCALED_MODEL: picogp::frozen::FrozenLinear<
    picogp::features::Monomials<f32, 2, 2, 6>,
    6,
> = picogp::frozen::FrozenLinear::v1(
    picogp::features::Monomials::new(),
    // The targets of the weights' posterior.
    &[
        0.0024168112, 0.5364835, 0.59874463, -0.19716586, 0.08574307, -0.021361934,
    ],
    // The factor of its precision.
    &[
        0.004151321, 0.40920678, 0.0045084413, -0.35405147, -0.013524516, 0.0067825476,
        1.2214379, -0.11703305, 0.015310329, 0.014359371, 0.39912668, 0.34186506,
        -0.45019424, -0.23602203, 0.014037133, 2.1902237, -0.52852434, 0.36900306,
        1.0124787, -0.32954776, 0.012687842,
    ],
    picogp::Noise::variance(0.030385833),
);
