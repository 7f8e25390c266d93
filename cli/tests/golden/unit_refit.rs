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

/// One device's own calibration of `kPa`, in raw units. It has the verbs of `picogp::prelude`, as any model does.
#[allow(dead_code)]
pub type Unit = picogp::Unit<f32, 2>;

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
    (*PICOGP_MODEL.inputs(), picogp::Scaling::new(113.19625, 86.77215)),
    &["counts", "celsius", "kPa"],
    // Each term's mode, its power of the mean, its powers of the inputs, and its factor.
    (&[
        (1, 0, [0, 0], 0.013890408),
        (1, 0, [1, 0], 0.000292704),
        (1, 0, [0, 1], -6.667705e-5),
        (1, 0, [2, 0], 0.000363626),
        (1, 0, [1, 1], 0.00036088514),
        (1, 0, [0, 2], -0.00047914326),
        (1, 0, [3, 0], 0.0001812264),
        (1, 0, [2, 1], 6.5999084e-5),
        (1, 0, [1, 2], -0.00025245568),
        (1, 0, [0, 3], -2.3467212e-5),
        (1, 0, [4, 0], -7.796933e-5),
        (1, 0, [3, 1], -0.00034148988),
        (1, 0, [2, 2], -0.0003206969),
        (1, 0, [1, 3], -7.4318355e-5),
        (1, 0, [0, 4], 0.0003371651),
        (2, 0, [0, 0], 0.0011437922),
        (2, 0, [1, 0], 0.020920116),
        (2, 0, [0, 1], 8.701806e-5),
        (2, 0, [2, 0], 0.008166411),
        (2, 0, [1, 1], -8.144294e-5),
        (2, 0, [0, 2], 0.0005946175),
        (2, 0, [3, 0], -0.0009770772),
        (2, 0, [2, 1], -0.0001607485),
        (2, 0, [1, 2], -9.8101955e-5),
        (2, 0, [0, 3], -2.9266484e-5),
        (2, 0, [4, 0], -0.0011924506),
        (2, 0, [3, 1], 3.2054427e-6),
        (2, 0, [2, 2], -3.4111712e-5),
        (2, 0, [1, 3], -0.00015439437),
        (2, 0, [0, 4], -0.0003349007),
        (3, 0, [0, 0], 3.0877858e-5),
        (3, 0, [1, 0], -0.00026071412),
        (3, 0, [0, 1], 0.00020847289),
        (3, 0, [2, 0], -0.0015161837),
        (3, 0, [1, 1], -0.00023640241),
        (3, 0, [0, 2], 0.0005077802),
        (3, 0, [3, 0], 0.00060932507),
        (3, 0, [2, 1], -0.00013983932),
        (3, 0, [1, 2], 0.000115747695),
        (3, 0, [0, 3], -5.445009e-5),
        (3, 0, [4, 0], 0.0018285384),
        (3, 0, [3, 1], -0.00026877815),
        (3, 0, [2, 2], 0.00028407318),
        (3, 0, [1, 3], 0.00016326131),
        (3, 0, [0, 4], -0.0003075468),
        (4, 0, [0, 0], 0.00025383395),
        (4, 0, [1, 0], 0.00023788362),
        (4, 0, [0, 1], 0.00022975061),
        (4, 0, [2, 0], -0.0003278446),
        (4, 0, [1, 1], -0.00035323558),
        (4, 0, [0, 2], -0.00073922676),
        (4, 0, [3, 0], -0.0006986252),
        (4, 0, [2, 1], -0.00014446604),
        (4, 0, [1, 2], -5.9011665e-5),
        (4, 0, [0, 3], -0.00015683868),
        (4, 0, [4, 0], -1.6273247e-5),
        (4, 0, [3, 1], -4.361818e-5),
        (4, 0, [2, 2], -0.00015695325),
        (4, 0, [1, 3], 0.0002236609),
        (4, 0, [0, 4], 0.000390561),
        (5, 0, [0, 0], 0.00017848337),
        (5, 0, [1, 0], -0.00028508223),
        (5, 0, [0, 1], 5.0962917e-6),
        (5, 0, [2, 0], -0.0011583633),
        (5, 0, [1, 1], 0.000560825),
        (5, 0, [0, 2], -0.00016210806),
        (5, 0, [3, 0], 0.00053909107),
        (5, 0, [2, 1], -0.00020370365),
        (5, 0, [1, 2], 0.000108906796),
        (5, 0, [0, 3], -5.0475837e-6),
        (5, 0, [4, 0], 0.0013750606),
        (5, 0, [3, 1], -0.00035429216),
        (5, 0, [2, 2], 7.916718e-5),
        (5, 0, [1, 3], -0.0002831785),
        (5, 0, [0, 4], 9.128435e-5),
        (6, 0, [0, 0], -9.259145e-5),
        (6, 0, [1, 0], 0.00041798738),
        (6, 0, [0, 1], 0.00015722774),
        (6, 0, [2, 0], 0.00060646574),
        (6, 0, [1, 1], 0.00027686558),
        (6, 0, [0, 2], 0.00025751884),
        (6, 0, [3, 0], -0.0010909564),
        (6, 0, [2, 1], -0.00017694691),
        (6, 0, [1, 2], -0.00012944908),
        (6, 0, [0, 3], -3.8895905e-5),
        (6, 0, [4, 0], -0.0011493866),
        (6, 0, [3, 1], -4.233333e-5),
        (6, 0, [2, 2], -0.0003240234),
        (6, 0, [1, 3], -0.000114461414),
        (6, 0, [0, 4], -0.00012470265),
        (7, 2, [0, 0], 1.0),
        (8, 3, [0, 0], 1.0),
    ], 6),
    Some(3.4994947e-8),
    [[7.91551e-5, 0.075], [0.0, 0.0]],
);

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
            -0.15823588, 1.8958244, 0.021874104, -0.037708025, 0.035664532,
            -0.052405484, 0.069336146, 0.047407214, 0.0022051872, 0.019256707,
            -0.040955383, -0.090634614, -0.0118783405, 0.029374102, 0.012461125,
        ],
        // The factor of its precision.
        &[
            0.00035728322, -0.14387603, 0.00079823495, 0.004628079, -0.004500201,
            2.7285773e-7, -0.0062242, -0.40034413, 2.0357192, 6.120895e-6,
            -0.02426501, 0.0072312225, 0.33806294, -0.008449014, 1.4217557e-6,
            0.039907675, -0.061053373, 0.4379838, 0.07273315, -0.1054874,
            1.693851e-6, -0.024098264, -0.19606651, 2.2588117, 0.6251402,
            0.031629685, -0.2568804, 5.4652564e-6, -0.005620504, 0.019475754,
            0.8520678, -0.03873739, 0.22167005, -0.002356716, -0.020707285,
            5.452753e-7, 0.01733958, -0.020527922, 0.07616721, 0.06550516,
            -0.064656764, -0.03611677, 0.0060822424, 0.047822606, 2.127186e-7,
            0.0016267969, 0.0035427485, 0.5132392, -0.0046357154, 0.011797314,
            -0.07073877, -0.007830949, 0.095313564, 0.028896755, 8.1927425e-9,
            0.017386172, -0.40240347, -0.36536455, 1.0786499, -0.033827208,
            0.07313322, -0.8430918, -0.15413986, 1.051747, -0.66881603,
            8.0111e-7, 0.02039634, 0.024737414, -2.0032694, -0.10728751,
            0.30304977, 0.30908906, 0.0708695, -1.5079693, 0.02458966,
            -3.532794, -0.061668262, 7.946326e-7, 0.0036494962, -0.22209342,
            0.2296294, 0.588903, 0.13195953, -0.04183729, -0.42687687,
            0.060011167, -0.7361894, 0.19124298, 0.49695927, -0.00074797677,
            2.6849563e-7, 8.842443e-7, 0.031148944, 0.025898466, -0.055513658,
            0.6176371, -0.009883153, 0.04057146, -0.12029346, 0.20991282,
            0.10610197, -0.04348936, 0.2938787, -0.03878449, 3.432828e-8,
            -0.002828864, 0.0035733143, 0.15011044, -0.0073887543, 0.00680676,
            0.53186786, -0.003592995, 0.015406841, -0.028989516, 0.24089158,
            -0.0056284787, 0.0031814252, 0.10135632, 0.03323017, 9.536625e-9,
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
