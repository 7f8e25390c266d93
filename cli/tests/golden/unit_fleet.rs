// Written by `picogp export`, source format 1. Export again rather than editing it.
// Model: polynomial of degree 2, over a fleet of 30 units, fitted to 1200 rows.

/// Predicts `kPa`, with error bars, in the units of the table.
///
/// The inputs are raw, in the units of the table:
///
/// - `inputs[0]`: `counts`, fitted from 111.0 to 3995.0
/// - `inputs[1]`: `celsius`, fitted from -12.71 to 73.18
///
/// If an input is not finite, the mean is NaN and the variance infinite.
#[allow(dead_code)]
#[must_use]
pub fn predict(inputs: [f32; 2]) -> picogp::Prediction<f32> {
    picogp::Predict::predict(&PICOGP_MODEL, inputs)
}

/// Predicts `kPa`, without error bars, in the units of the table.
///
/// The inputs are raw, in the units of the table:
///
/// - `inputs[0]`: `counts`, fitted from 111.0 to 3995.0
/// - `inputs[1]`: `celsius`, fitted from -12.71 to 73.18
///
/// If an input is not finite, the result is NaN.
#[allow(dead_code)]
#[must_use]
pub fn predict_mean(inputs: [f32; 2]) -> f32 {
    picogp::Predict::predict_mean(&PICOGP_MODEL, inputs)
}

/// Finds the `counts` that gives this reading of `kPa`, in the units of the table.
///
/// - `others[0]`: `celsius`
///
/// # Errors
/// The reading lies outside the fitted range by more than its noise, the curve is flat or turns back
/// there, or a number is not finite.
#[allow(dead_code)]
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
pub fn invert(reading: f32, others: [f32; 1]) -> picogp::Result<picogp::Inverse<f32>> {
    PICOGP_MODEL.inputs()[0].invert(reading, 111.0..=3995.0, |x| predict_mean([x, others[0]]), |x| predict([x, others[0]]).observed_std_dev())
}

/// As [`invert`], with what a unit has learnt.
///
/// # Errors
/// The reading lies outside the fitted range by more than its noise, the curve is flat or turns back
/// there, or a number is not finite.
#[allow(dead_code)]
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
pub fn invert_with(unit: &impl picogp::Predict<Scalar = f32, Input = picogp::nalgebra::SVector<f32, 2>>, reading: f32, others: [f32; 1]) -> picogp::Result<picogp::Inverse<f32>> {
    PICOGP_MODEL.inputs()[0].invert(reading, 111.0..=3995.0, |x| unit.predict_mean([x, others[0]]), |x| unit.predict([x, others[0]]).observed_std_dev())
}

/// One device's own calibration of `kPa`, in raw units. It has the verbs of `picogp::prelude`, as any model does.
#[allow(dead_code)]
pub type Unit = picogp::Unit<f32, 2, PicogpEarlierFit>;

/// A unit as it leaves the factory. It has the mean of [`predict`], and expects to differ from that.
#[allow(dead_code)]
#[must_use]
pub const fn unit() -> Unit {
    Unit::new(&PICOGP_UNIT_PRIOR)
}

#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
static PICOGP_UNIT_PRIOR: picogp::UnitPrior<f32, 2> = picogp::UnitPrior::v1(
    (predict, predict_mean),
    (*PICOGP_MODEL.inputs(), picogp::Scaling::new(113.8468, 88.6241)),
    &["counts", "celsius", "kPa"],
    // Each term's mode, its power of the mean, its powers of the inputs, and its factor.
    (&[
        (1, 0, [0, 0], 0.017039362),
        (1, 0, [1, 0], 0.0116568925),
        (1, 0, [0, 1], -4.0390014e-6),
        (1, 0, [2, 0], 4.4118162e-5),
        (1, 0, [1, 1], -1.8959527e-5),
        (1, 0, [0, 2], -1.8772822e-5),
        (2, 0, [0, 0], 0.0020378022),
        (2, 0, [1, 0], -0.009217435),
        (2, 0, [0, 1], 8.687527e-6),
        (2, 0, [2, 0], -1.9997831e-5),
        (2, 0, [1, 1], 5.9585414e-5),
        (2, 0, [0, 2], 1.8192892e-5),
        (3, 2, [0, 0], 1.0),
        (4, 3, [0, 0], 1.0),
    ], 2),
    Some(4.320195e-9),
    [[8.2527324e-5, 0.075], [0.0, 0.0]],
);

/// With this, a [`Unit`] also reads all that is in a record of version 1 or 2.
#[derive(Clone, Debug)]
pub struct PicogpEarlierFit;

#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
#[allow(clippy::type_complexity)]
impl picogp::EarlierFit<f32, 2> for PicogpEarlierFit {
    const PAYLOAD_SIZE: usize = picogp::EarlierRecord::<f32, 2>::payload_size::<picogp::LinearModel<picogp::features::Monomials<f32, 2, 2, 6>, 6>>();

    fn recall(record: picogp::EarlierRecord<'_, f32, 2>) {
        static FIT: picogp::frozen::FrozenLinear<picogp::features::Monomials<f32, 2, 2, 6>, 6> =
            picogp::frozen::FrozenLinear::v1(
                picogp::features::Monomials::new(),
                // The targets of the weights' posterior.
                &[
                    0.0037302754, 1.4059049, 0.03307604, -0.0062952535, 0.02644118,
                    0.03373533,
                ],
                // The factor of its precision.
                &[
                    0.0005647063, -0.61068195, 0.00021287992, -0.00036280672, 0.0008693981,
                    5.349523e-9, -0.0012355016, -0.0016613544, 0.8545523, 2.8741708e-8,
                    -0.00277423, 0.0062566735, 0.09799176, -0.142996, 6.5306867e-9,
                    -0.0003966654, 0.0024604856, 0.6361395, -0.015007118, -0.0075487783,
                    3.7624215e-9,
                ],
                picogp::Noise::variance(5.804391e-7),
            )
        ;
        record.recall(PICOGP_MODEL.around(FIT.thaw()), Some(0x4dbd181e), INPUT_RANGES);
    }
}

#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
#[allow(clippy::type_complexity)]
static PICOGP_MODEL: picogp::RawUnits<
    picogp::frozen::FrozenLinear<picogp::features::Monomials<f32, 2, 2, 6>, 6>,
    f32, 2, 1,
> = picogp::RawUnits::new(
    picogp::frozen::FrozenLinear::v1(
        picogp::features::Monomials::new(),
        // The targets of the weights' posterior.
        &[
            0.0037302754, 1.4059049, 0.03307604, -0.0062952535, 0.02644118,
            0.03373533,
        ],
        // The factor of its precision.
        &[
            0.0005647063, -0.61068195, 0.00021287992, -0.00036280672, 0.0008693981,
            5.349523e-9, -0.0012355016, -0.0016613544, 0.8545523, 2.8741708e-8,
            -0.00277423, 0.0062566735, 0.09799176, -0.142996, 6.5306867e-9,
            -0.0003966654, 0.0024604856, 0.6361395, -0.015007118, -0.0075487783,
            3.7624215e-9,
        ],
        picogp::Noise::variance(5.804391e-7),
    ),
    // The centre and the scale of each input, and then of each target.
    [
        picogp::Scaling::new(2050.0234, 2048.0),
        picogp::Scaling::new(28.021626, 32.0),
    ],
    [
        picogp::Scaling::new(112.179855, 64.0),
    ],
);

/// The least and the greatest value of each input that was fitted.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
pub const INPUT_RANGES: [(f32, f32); 2] = [
    (111.0, 3995.0),
    (-12.71, 73.18),
];

/// Whether every input is within its range. Outside, a prediction is a guess.
#[allow(dead_code)]
#[must_use]
pub fn is_in_range(inputs: [f32; 2]) -> bool {
    let mut pairs = inputs.iter().zip(INPUT_RANGES);
    pairs.all(|(input, (min, max))| (min..=max).contains(input))
}

/// 95% of readings lie within this many observed standard deviations of the mean.
/// It is Student's t with 1122 degrees of freedom, since the noise was estimated.
#[allow(dead_code)]
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
pub const STD_DEVS_95: f32 = 1.9620806;
