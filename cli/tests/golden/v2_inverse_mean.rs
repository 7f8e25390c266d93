// Written by `picogp export`, source format 1. Export again rather than editing it.
// Model: polynomial of degree 1 in ln(ohms) for 1/kelvin, fitted to 17 rows.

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
pub fn predict_mean(inputs: [f64; 1]) -> f64 {
    let (center, scale) = TARGET_SCALING;
    let mean = SCALED_MODEL.predict_mean(scale_inputs(inputs)) * scale + center;
    picogp::Transform::Reciprocal.undo(mean)
}

/// Finds the `ohms` that gives this reading of `kelvin`, in the units of the table.
///
/// # Errors
/// The reading lies outside the fitted range by more than its noise, the curve is flat or turns back
/// there, or a number is not finite.
#[allow(dead_code)]
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
pub fn invert_mean(reading: f64) -> picogp::Result<f64> {
    let inputs = |x: f64| [picogp::Transform::Ln.undo(x)];
    let mean = |x| predict_mean(inputs(x));
    let std_dev = |_| 0.05;
    picogp::invert(reading, 7.247692932674926..=10.591605105699436, mean, std_dev)
        .and_then(|inverse| picogp::Transform::Ln.undo_inverse(inverse))
        .map(|inverse| inverse.value)
}

fn scale_inputs(mut inputs: [f64; 1]) -> [f64; 1] {
    inputs[0] = picogp::Transform::Ln.apply(inputs[0]);
    for (input, (center, scale)) in inputs.iter_mut().zip(INPUT_SCALINGS) {
        *input = (*input - center) / scale;
    }
    inputs
}

/// The centre and the scale of each input.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
const INPUT_SCALINGS: [(f64, f64); 1] = [
    (8.784367561340332, 2.0),
];

/// The centre and the scale of the target.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
const TARGET_SCALING: (f64, f64) = (0.0032461751252412796, 0.00048828125);

/// A model frozen by picogp.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]
static SCALED_MODEL: picogp::frozen::FrozenLinearMean<
    picogp::features::Monomials<f64, 1, 1, 2>,
    2,
> = picogp::frozen::FrozenLinearMean::v1(
    picogp::features::Monomials::new(),
    // Weights.
    &[
        1.6852925989182786e-7, 1.036962073128562,
    ],
);

/// The least and the greatest value of each input that was fitted.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
pub const INPUT_RANGES: [(f64, f64); 1] = [
    (1404.86, 39799.32),
];

/// Whether every input is within its range. Outside, a prediction is a guess.
#[allow(dead_code)]
#[must_use]
pub fn is_in_range(inputs: [f64; 1]) -> bool {
    let mut pairs = inputs.iter().zip(INPUT_RANGES);
    pairs.all(|(input, (min, max))| (min..=max).contains(input))
}
