// Written by `picogp export`, source format 1. Export again rather than editing it.
// Model: sparse Gaussian process on 12 points, kernel `matern52`, fitted to 24 rows.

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
static SCALED_MODEL: picogp::frozen::FrozenSparse<
    picogp::kernel::Scaled<picogp::kernel::Matern52<f32, 2, picogp::kernel::PerInput>>,
    12,
> = picogp::frozen::FrozenSparse::v1(
    picogp::kernel::Scaled::new(picogp::kernel::Matern52::per_input([1.1535167, 1.6181453]), 0.4106956),
    // Points.
    &[
        [-0.028889894, -0.121484354],
        [-1.0601399, 0.81289065],
        [0.48380542, 0.7753906],
        [-0.87166333, -0.62773436],
        [0.62345386, -0.6652343],
        [-0.2867024, 0.7597656],
        [0.687907, -0.04648435],
        [-0.8775227, 0.21914065],
        [-0.48299146, -0.56523436],
        [0.08146167, -0.5683594],
        [0.3226726, 0.28164065],
        [-0.3775227, -0.06210935],
    ],
    // The factor of the points' kernel matrix.
    &[
        2.434886, 0.48762012, 3.1944385, 0.7003953, 0.010898212, 4.7803235,
        0.64770067, 0.34653026, -0.3101472, 5.534365, 0.73326516, -0.19577193,
        0.14144613, -0.072227515, 5.7887645, 0.7759029, 0.4546172, 0.3527849,
        -0.09253967, -0.24920535, 16.54613, 0.75477475, -0.16123597, 0.5481228,
        -0.081843585, 0.6439783, -0.19714236, 32.741352, 0.6661344, 0.73326504,
        -0.1402868, 0.38124153, -0.091132864, 0.15052313, 0.089254364, 37.435173,
        0.84022033, 0.15921827, -0.32035103, 0.62869257, -0.006391889, -0.01802834,
        -0.18589388, -0.03886592, 53.15626, 0.93423504, -0.11983225, -0.13876642,
        0.07338759, 0.3639362, -0.15265524, -0.30657202, -0.19788615, 0.37648684,
        84.21707, 0.8868116, -0.049778998, 0.57802457, -0.09789691, 0.098658405,
        -0.0176357, 0.37807932, -0.046123736, -0.27816302, -0.05784159, 130.01144,
        0.9290498, 0.2498262, -0.14693306, 0.24224888, -0.16447492, 0.21839622,
        -0.014047342, 0.41092324, 0.42466748, -0.36422285, -0.23953983, 245.65015,
    ],
    // The targets of the weights' posterior.
    &[
        -0.1770803, -0.8677546, 4.0893703, -3.3244338, 0.18163946, 5.9590645,
        9.611949, -6.9808707, -31.647549, -18.53233, 38.47668, -8.073682,
    ],
    // The factor of its precision.
    &[
        0.013676306, 0.603795, 0.058416706, 1.4071321, 0.019690309, 0.15236798,
        1.569776, 0.5817079, -0.37199375, 0.2575248, 2.0304918, -0.35131213,
        0.09774028, -0.06950553, 0.21005926, 4.861501, 2.668211, 0.6857804,
        -0.22193119, -0.7627918, 2.272319, 10.472056, -1.407945, 4.365031,
        -0.45108598, 3.160335, -0.39425206, 2.7094681, 9.229652, 6.355103,
        -0.56454414, 1.6504016, -0.62065005, 0.3471214, 0.103670456, 9.993852,
        16.682621, 2.5811923, -3.0732882, 4.647923, -0.20628393, 0.01616321,
        -0.30277744, 0.007853127, 10.59537, 18.906334, -3.2171025, -0.4746002,
        -0.02944164, 4.7360616, -0.8568569, -0.24305366, -0.3820442, 0.21686925,
        29.993591, 29.751768, -3.80574, 10.677565, -1.9677163, 4.456823,
        -0.6765825, 1.3468039, -0.20764986, -0.4625356, 0.09706893, 58.099415,
        42.5276, 7.3478394, 0.04545829, 3.1231816, -3.5029523, 1.4708664,
        0.1881631, 0.98114246, 0.5947607, -0.5393683, -0.1886219, 152.0664,
    ],
    picogp::Noise::variance(0.01101333),
);
