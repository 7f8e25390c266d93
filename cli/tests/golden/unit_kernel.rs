// Written by `picogp export`, source format 1. Export again rather than editing it.
// Model: sparse Gaussian process on 5 points, kernel `linear + se` in ln(ohms) for ln(kelvin), fitted to 17 rows.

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
pub fn predict(inputs: [f64; 1]) -> picogp::Prediction<f64> {
    picogp::Predict::predict(&PICOGP_MODEL, inputs)
}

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
    picogp::Predict::predict_mean(&PICOGP_MODEL, inputs)
}

/// Finds the `ohms` that gives this reading of `kelvin`, in the units of the table.
///
/// # Errors
/// The reading lies outside the fitted range by more than its noise, the curve is flat or turns back
/// there, or a number is not finite.
#[allow(dead_code)]
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
pub fn invert(reading: f64) -> picogp::Result<picogp::Inverse<f64>> {
    PICOGP_MODEL.inputs()[0].invert(reading, 1404.86..=39799.32, |x| predict_mean([x]), |x| predict([x]).observed_std_dev())
}

/// As [`invert`], with what a unit has learnt.
///
/// # Errors
/// The reading lies outside the fitted range by more than its noise, the curve is flat or turns back
/// there, or a number is not finite.
#[allow(dead_code)]
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
pub fn invert_with(unit: &impl picogp::Predict<Scalar = f64, Input = picogp::nalgebra::SVector<f64, 1>>, reading: f64) -> picogp::Result<picogp::Inverse<f64>> {
    PICOGP_MODEL.inputs()[0].invert(reading, 1404.86..=39799.32, |x| unit.predict_mean([x]), |x| unit.predict([x]).observed_std_dev())
}

/// One device's own calibration of `kelvin`, in raw units. It has the verbs of `picogp::prelude`, as any model does.
#[allow(dead_code)]
pub type Unit = picogp::Unit<f64, 1, PicogpEarlierFit>;

/// A unit as it leaves the factory. It has the mean of [`predict`], and expects to differ from that.
#[allow(dead_code)]
#[must_use]
pub const fn unit() -> Unit {
    Unit::new(&PICOGP_UNIT_PRIOR)
}

#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
static PICOGP_UNIT_PRIOR: picogp::UnitPrior<f64, 1> = picogp::UnitPrior::v1(
    (predict, predict_mean),
    (*PICOGP_MODEL.inputs(), picogp::Scaling::new(310.0, 40.0)),
    &["ohms", "kelvin"],
    // Each term's mode, its power of the mean, its powers of the inputs, and its factor.
    (&[
        (1, 0, [0], 0.1),
        (2, 1, [0], 0.05),
        (3, 2, [0], 1.0),
        (4, 3, [0], 1.0),
    ], 2),
    None,
    [[0.0001875, 0.07500000000000001], [0.00040907072939439437, 0.0015638015320679434]],
);

/// With this, a [`Unit`] also reads all that is in a record of version 1 or 2.
#[derive(Clone, Debug)]
pub struct PicogpEarlierFit;

#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
#[allow(clippy::type_complexity)]
impl picogp::EarlierFit<f64, 1> for PicogpEarlierFit {
    const PAYLOAD_SIZE: usize = picogp::EarlierRecord::<f64, 1>::payload_size::<picogp::SparseGp<picogp::kernel::Sum<picogp::kernel::Scaled<picogp::kernel::Polynomial<f64, 1, 1>>, picogp::kernel::Scaled<picogp::kernel::SquaredExponential<f64, 1, picogp::kernel::PerInput>>>, 5>>();

    fn recall(record: picogp::EarlierRecord<'_, f64, 1>) {
        static FIT: picogp::frozen::FrozenSparse<picogp::kernel::Sum<picogp::kernel::Scaled<picogp::kernel::Polynomial<f64, 1, 1>>, picogp::kernel::Scaled<picogp::kernel::SquaredExponential<f64, 1, picogp::kernel::PerInput>>>, 5> =
            picogp::frozen::FrozenSparse::v1(
                picogp::kernel::Sum(picogp::kernel::Scaled::new(picogp::kernel::Polynomial::new(0.050570158810538605), 1.5648368551986345), picogp::kernel::Scaled::new(picogp::kernel::SquaredExponential::per_input([3.073955016754939]), 0.6506413532146327)),
                // Points.
                &[
                    [0.9036187721795521], [-0.7683373143327028], [0.06421379509851555], [0.5186283970515895], [-0.4263474023333491],
                ],
                // The factor of the kernel's matrix.
                &[
                    0.49813030345728304, -0.22223013455234258, 0.6433261286200507, 0.3968918535531536, 0.5186515011489096,
                    537.4386544571661, 0.7262945538714624, 0.24166017882175383, 0.7023865640927445, 66576.0548180088,
                    0.03426095004040416, 0.8065077781643947, 0.6420664970720161, -0.9777325560883869, 3054576.8398370757,
                ],
                // The targets of the weights' posterior.
                &[
                    -0.5382336124288237, 0.5783771398958127, -63.989792474709, -44759.51010838898, 1067955.95805849,
                ],
                // The factor of its precision.
                &[
                    3.6635058962124564e-7, -0.1716636793525949, 3.0824887857760625e-7, 511.3224572830654, 510.05585135509847,
                    0.06881235734469185, 56053.809585709, -29836.64506874448, 7.597144703491295, 1329.1839888197921,
                    25040.551627308036, 2390890.3474134756, 2060.173082560757, -24.392223933647912, 1681353.3947747326,
                ],
                picogp::Noise::variance(1.6754189078906667e-6),
            )
        ;
        record.recall(PICOGP_MODEL.around(FIT.thaw()), None, INPUT_RANGES);
    }
}

#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
#[allow(clippy::type_complexity)]
static PICOGP_MODEL: picogp::RawUnits<
    picogp::frozen::FrozenSparse<picogp::kernel::Sum<picogp::kernel::Scaled<picogp::kernel::Polynomial<f64, 1, 1>>, picogp::kernel::Scaled<picogp::kernel::SquaredExponential<f64, 1, picogp::kernel::PerInput>>>, 5>,
    f64, 1, 1,
> = picogp::RawUnits::new(
    picogp::frozen::FrozenSparse::v1(
        picogp::kernel::Sum(picogp::kernel::Scaled::new(picogp::kernel::Polynomial::new(0.050570158810538605), 1.5648368551986345), picogp::kernel::Scaled::new(picogp::kernel::SquaredExponential::per_input([3.073955016754939]), 0.6506413532146327)),
        // Points.
        &[
            [0.9036187721795521], [-0.7683373143327028], [0.06421379509851555], [0.5186283970515895], [-0.4263474023333491],
        ],
        // The factor of the kernel's matrix.
        &[
            0.49813030345728304, -0.22223013455234258, 0.6433261286200507, 0.3968918535531536, 0.5186515011489096,
            537.4386544571661, 0.7262945538714624, 0.24166017882175383, 0.7023865640927445, 66576.0548180088,
            0.03426095004040416, 0.8065077781643947, 0.6420664970720161, -0.9777325560883869, 3054576.8398370757,
        ],
        // The targets of the weights' posterior.
        &[
            -0.5382336124288237, 0.5783771398958127, -63.989792474709, -44759.51010838898, 1067955.95805849,
        ],
        // The factor of its precision.
        &[
            3.6635058962124564e-7, -0.1716636793525949, 3.0824887857760625e-7, 511.3224572830654, 510.05585135509847,
            0.06881235734469185, 56053.809585709, -29836.64506874448, 7.597144703491295, 1329.1839888197921,
            25040.551627308036, 2390890.3474134756, 2060.173082560757, -24.392223933647912, 1681353.3947747326,
        ],
        picogp::Noise::variance(1.6754189078906667e-6),
    ),
    // The centre and the scale of each input, and then of each target.
    [
        picogp::Scaling::new(8.784367561340332, 2.0).after(picogp::Transform::Ln),
    ],
    [
        picogp::Scaling::new(5.733432769775391, 0.125).after(picogp::Transform::Ln),
    ],
)
.with_raw_noise(0, picogp::Noise::variance(0.0025000000000000005));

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

/// 95% of readings lie within this many observed standard deviations of the mean.
/// The noise was known.
#[allow(dead_code)]
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
pub const STD_DEVS_95: f64 = 1.9599639845400545;
