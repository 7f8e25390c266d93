// Written by `picogp export`, source format 1. Export again rather than editing it.
// Model: sparse Gaussian process on 7 points, kernel `linear + se` in ln(ohms) for ln(kelvin), fitted to 17 rows.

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

/// A model of `kelvin` that learns, in raw units. It has the verbs of `picogp::prelude`, as any model does.
#[allow(dead_code)]
#[rustfmt::skip]
pub type Unit = picogp::Unit<picogp::SparseGp<picogp::kernel::Sum<picogp::kernel::Scaled<picogp::kernel::Polynomial<f64, 1, 1>>, picogp::kernel::Scaled<picogp::kernel::SquaredExponential<f64, 1, picogp::kernel::PerInput>>>, 7>, 1>;

/// The fitted model, ready for more readings. It predicts as [`predict`] does.
#[allow(dead_code)]
#[must_use]
#[rustfmt::skip]
pub const fn unit() -> Unit {
    Unit::new(PICOGP_MODEL.around(PICOGP_MODEL.model().thaw()), unit, &["ohms", "kelvin"], 0xb2eec3e1)
}

#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
#[allow(clippy::type_complexity)]
static PICOGP_MODEL: picogp::RawUnits<
    picogp::frozen::FrozenSparse<picogp::kernel::Sum<picogp::kernel::Scaled<picogp::kernel::Polynomial<f64, 1, 1>>, picogp::kernel::Scaled<picogp::kernel::SquaredExponential<f64, 1, picogp::kernel::PerInput>>>, 7>,
    f64, 1, 1,
> = picogp::RawUnits::new(
    picogp::frozen::FrozenSparse::v1(
        picogp::kernel::Sum(picogp::kernel::Scaled::new(picogp::kernel::Polynomial::new(0.029950117232119322), 1.612384098094012), picogp::kernel::Scaled::new(picogp::kernel::SquaredExponential::per_input([2.8569635673430755]), 0.4653470748451075)),
        // Points.
        &[
            [0.9036187721795521], [-0.7683373143327028], [0.06421379509851555], [0.5186283970515895], [-0.5156746740862364],
            [0.7706221144463861], [-0.23932067920448663],
        ],
        // The factor of the kernel's matrix.
        &[
            0.5463904228350027, -0.3710273871499342, 0.8240288234456188, 0.3210253026432216, 0.5213912646077057,
            564.9989691295073, 0.6912186728528131, 0.24358969192776078, 0.7013549926591386, 60663.24347123785,
            -0.15938795345710838, 0.8589967710106968, 0.5021390897249088, -0.9115358680587663, 4999098.167400732,
            0.8938486412888863, 0.08493598047822691, 0.2849859503774757, 0.6353051463698818, 0.16519699914923328,
            2613790145.3965845, 0.070574927675429, 0.7005366553267074, 0.8596903081496405, -0.8146256898168459,
            0.6541760522299825, 0.8316480507108446, 273318138514.36783,
        ],
        // The targets of the weights' posterior.
        &[
            -0.5904068610113168, 0.7423270715388381, -65.63564136312995, -40452.11002374721, 1229922.0752190596,
            -308884.1864006118, 92285.08367129085,
        ],
        // The factor of its precision.
        &[
            4.4175895694172734e-7, -0.427448866983513, 5.056157358328739e-7, 398.2923663306337, 424.8709424685119,
            0.07263935673047936, 47395.709875157656, -26014.560427878707, -2.7584228852703268, 965.2097333139878,
            -377992.80792282504, 2246488.0550836674, 2277.051674050618, -30.826404454657013, 3103289.450911377,
            1046123.4005981892, 790213.3881818725, 1942.0480000342102, -17.671298468423796, 0.21845993436076977,
            2611189600.5507183, 353875.4359616437, 809739.5196275933, 2353.074412295027, -26.076616893073197,
            0.20702454287309113, 0.0008354116734645479, 273315574899.03433,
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
