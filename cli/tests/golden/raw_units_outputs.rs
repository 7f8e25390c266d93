// Written by `picogp export`, source format 1. Export again rather than editing it.
// Model: polynomial of degree 2, fitted to 24 rows.
// Model: polynomial of degree 2, fitted to 24 rows.

/// Predicts `x`, `y`, without error bars, in the units of the table.
///
/// The inputs are raw, in the units of the table:
///
/// - `inputs[0]`: `celsius`, fitted from -10.0 to 59.0
///
/// If an input is not finite, the result is NaN.
/// Any other input is held to its range.
#[allow(dead_code)]
#[must_use]
pub fn predict_mean(inputs: [f32; 1]) -> [f32; 2] {
    PICOGP_MODEL.predict_mean(inputs)
}

#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
#[allow(clippy::type_complexity)]
static PICOGP_MODEL: picogp::RawUnits<
    picogp::frozen::FrozenLinearMean<picogp::features::Monomials<f32, 1, 2, 3>, 3, 2>,
    f32, 1, 2,
> = picogp::RawUnits::new(
    picogp::frozen::FrozenLinearMean::v1_outputs(
        picogp::features::Monomials::new(),
        // Weights.
        &[
            [-0.00069650763, 0.41920587], [1.2719026, 0.036969192], [0.0016539117, -0.99540126],
        ],
    ),
    // The centre and the scale of each input, and then of each target.
    [
        picogp::Scaling::new(24.5, 32.0),
    ],
    [
        picogp::Scaling::new(-0.20250417, 0.25),
        picogp::Scaling::new(0.26825416, 0.29293174),
    ],
)
.clamped_to(INPUT_RANGES);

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
