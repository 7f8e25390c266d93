// Written by `picogp export`, source format 1. Export again rather than editing it.
// Model: polynomial of degree 4 in sqrt(counts), over a fleet of 10 units, fitted to 400 rows.

/// Predicts `kPa`, with error bars, in the units of the table.
///
/// The inputs are raw, in the units of the table:
///
/// - `inputs[0]`: `counts`, fitted from 131.0 to 3956.0
/// - `inputs[1]`: `celsius`, fitted from -12.71 to 72.02
///
/// If an input is not finite, the mean is NaN and the variance infinite.
/// A value outside the domain of its transform counts as not finite.
#[allow(dead_code)]
#[must_use]
pub fn predict(inputs: [f32; 2]) -> picogp::Prediction<f32> {
    picogp::Predict::predict(&PICOGP_MODEL, inputs)
}

/// Predicts `kPa`, without error bars, in the units of the table.
///
/// The inputs are raw, in the units of the table:
///
/// - `inputs[0]`: `counts`, fitted from 131.0 to 3956.0
/// - `inputs[1]`: `celsius`, fitted from -12.71 to 72.02
///
/// If an input is not finite, the result is NaN.
/// A value outside the domain of its transform counts as not finite.
#[allow(dead_code)]
#[must_use]
pub fn predict_mean(inputs: [f32; 2]) -> f32 {
    picogp::Predict::predict_mean(&PICOGP_MODEL, inputs)
}

/// A model of `kPa` that learns, in raw units. It has the verbs of `picogp::prelude`, as any model does.
#[allow(dead_code)]
#[rustfmt::skip]
pub type Unit = picogp::Unit<picogp::LinearModel<picogp::features::Monomials<f32, 2, 4, 15>, 15>, 2>;

/// A new unit of the fleet, before any reading of its own. It predicts as [`predict`] does.
#[allow(dead_code)]
#[must_use]
#[rustfmt::skip]
pub const fn unit() -> Unit {
    Unit::new(PICOGP_MODEL.around(PICOGP_MODEL.model().thaw()), unit, &["counts", "celsius", "kPa"], 0xff386f28)
}

#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
#[allow(clippy::type_complexity)]
static PICOGP_MODEL: picogp::RawUnits<
    picogp::frozen::FrozenLinear<picogp::features::Monomials<f32, 2, 4, 15>, 15>,
    f32, 2, 1,
> = picogp::RawUnits::new(
    picogp::frozen::FrozenLinear::v1(
        picogp::features::Monomials::new(),
        // The targets of the weights' posterior.
        &[
            -0.15823588, 1.9042276, 0.021922387, -0.01818833, 0.04323327,
            -0.051297057, 0.123009816, 0.047369476, -0.0013117769, 0.022847706,
            -0.03002038, -0.043502484, -0.022649623, 0.030320924, 0.018361708,
        ],
        // The factor of its precision.
        &[
            0.0003536974, -0.19698176, 0.00069621264, 0.004718868, -0.0044667525,
            1.4699107e-7, -0.0029050184, -0.4036081, 2.8785758, 2.3953608e-6,
            -0.022671025, 0.0028342584, 0.71099764, -0.0015315353, 3.3414557e-7,
            0.03701202, -0.08824728, 0.637805, 0.14116399, -0.026957177,
            4.955731e-7, -0.04073776, -0.2325682, 3.9535294, 0.71332765,
            0.8152126, -0.33785546, 1.6920852e-6, -0.0050783707, 0.03358738,
            0.76817316, -0.07744542, 0.23738348, 0.007405613, -0.045537375,
            7.849925e-8, 0.016716419, -0.04037448, 0.084980056, 0.121278256,
            -0.20864241, -0.1382665, 0.0046831854, 0.029659938, 3.8584382e-8,
            0.0006741862, -0.0001815315, 0.6233931, 0.0057078325, 0.053872466,
            -0.06679613, 0.0026517322, 0.12075748, 0.024794418, 1.7186911e-9,
            0.018035842, -0.37457934, -0.37703332, 1.0146815, 0.07299443,
            0.018354414, -0.8473604, -0.20362759, 1.26453, -0.4594233,
            1.4588683e-7, 0.029682156, 0.050126273, -0.56757355, -0.17236118,
            0.28931412, 0.26639923, 0.09877121, -1.2925717, 0.023005946,
            -1.2609344, -0.07698336, 1.2642228e-7, -0.0011357059, -0.1873426,
            -0.38857135, 0.5024399, 0.13252972, -0.121618904, -0.41451952,
            -0.09265577, -0.74497455, -0.7744738, 0.4589754, 0.037905723,
            5.067241e-8, -0.000302368, 0.040933512, 0.015440642, -0.08065698,
            0.6268127, -0.0016592465, 0.0687931, -0.122658856, 0.23642446,
            0.0083158, -0.063352786, 0.29632095, -0.06739403, 5.0292503e-9,
            -0.0029682938, 0.0081782155, 0.26680443, -0.017706502, 0.038569357,
            0.5170781, -0.004402862, 0.02548105, -0.0038187313, 0.45275128,
            -0.007639662, 0.021488676, 0.06257239, 0.06484815, 1.5089751e-9,
        ],
        picogp::Noise::variance(5.1188925e-7),
    ),
    // The centre and the scale of each input, and then of each target.
    [
        picogp::Scaling::new(42.568462, 32.0).after(picogp::Transform::Sqrt),
        picogp::Scaling::new(27.96765, 32.0),
    ],
    [
        picogp::Scaling::new(111.92177, 64.0),
    ],
);

/// The least and the greatest value of each input that was fitted.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
pub const INPUT_RANGES: [(f32, f32); 2] = [
    (131.0, 3956.0),
    (-12.71, 72.02),
];

/// Whether every input is within its range. Outside, a prediction is a guess.
#[allow(dead_code)]
#[must_use]
pub fn is_in_range(inputs: [f32; 2]) -> bool {
    let mut pairs = inputs.iter().zip(INPUT_RANGES);
    pairs.all(|(input, (min, max))| (min..=max).contains(input))
}

/// 95% of readings lie within this many observed standard deviations of the mean.
/// It is Student's t with 349 degrees of freedom, since the noise was estimated.
#[allow(dead_code)]
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
pub const STD_DEVS_95: f32 = 1.9667846;
