// Written by `picogp export`, source format 1. Export again rather than editing it.
// Model: exact Gaussian process on 24 points, kernel `se*periodic + rq + (matern12 + matern32)*linear + constant`, fitted to 24 rows.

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
static SCALED_MODEL: picogp::frozen::FrozenGp<
    picogp::kernel::Sum<picogp::kernel::Sum<picogp::kernel::Sum<picogp::kernel::Scaled<picogp::kernel::Product<picogp::kernel::SquaredExponential<f32, 2, picogp::kernel::PerInput>, picogp::kernel::OnInputs<picogp::kernel::Periodic<f32, 1>, 2, 1>>>, picogp::kernel::Scaled<picogp::kernel::RationalQuadratic<f32, 2, picogp::kernel::PerInput>>>, picogp::kernel::Product<picogp::kernel::Sum<picogp::kernel::Scaled<picogp::kernel::Matern12<f32, 2, picogp::kernel::PerInput>>, picogp::kernel::Scaled<picogp::kernel::Matern32<f32, 2, picogp::kernel::PerInput>>>, picogp::kernel::Polynomial<f32, 2, 1>>>, picogp::kernel::Scaled<picogp::kernel::Constant<f32, 2>>>,
    24,
> = picogp::frozen::FrozenGp::v1(
    picogp::kernel::Sum(picogp::kernel::Sum(picogp::kernel::Sum(picogp::kernel::Scaled::new(picogp::kernel::Product(picogp::kernel::SquaredExponential::per_input([4.953229, 30.774878]), picogp::kernel::OnInputs::new(picogp::kernel::Periodic::<f32, 1>::new(7.1847034).with_period(0.59649074), [0])), 0.6986864), picogp::kernel::Scaled::new(picogp::kernel::RationalQuadratic::per_input([16.913694, 1.5795127]).with_alpha(13.650122), 0.5925951)), picogp::kernel::Product(picogp::kernel::Sum(picogp::kernel::Scaled::new(picogp::kernel::Matern12::per_input([1.0372285, 8.581911]), 0.00044385713), picogp::kernel::Scaled::new(picogp::kernel::Matern32::per_input([3.1017187, 38.566586]), 0.15051441)), picogp::kernel::Polynomial::new(0.023778856))), picogp::kernel::Scaled::new(picogp::kernel::Constant::new(), 0.01646257)),
    // Points.
    &[
        [0.62345386, -0.049609352],
        [-0.21931958, -0.05898435],
        [0.687907, -0.04648435],
        [-1.0601399, 0.81289065],
        [-0.031819582, -0.32773435],
        [-0.48299146, -0.56523436],
        [0.34806323, -0.0058593513],
        [-0.8775227, 0.21914065],
        [0.48380542, 0.7753906],
        [-0.15584302, 0.10664065],
        [0.54337573, -0.48085934],
        [-0.2867024, 0.7597656],
        [-0.3775227, -0.06210935],
        [0.3226726, 0.28164065],
        [0.703532, -0.090234354],
        [-0.49666333, -0.57773435],
        [0.6742351, 0.31601566],
        [0.5961101, 0.45976564],
        [-0.87166333, -0.62773436],
        [-0.028889894, -0.121484354],
        [0.1586101, -0.30585936],
        [0.62345386, -0.6652343],
        [0.08146167, -0.5683594],
        [-0.95760083, 0.8222656],
    ],
    // Weights.
    &[
        -49.691307, 14.146635, 144.03261, -14.936226, 1.89139, -3.0109081,
        -14.377544, -16.991995, 21.220467, 15.820761, -57.308765, -13.0327215,
        20.475971, 7.4393477, -74.022575, -7.230059, -16.00363, -18.521393,
        6.6571774, 23.67056, -35.634205, 62.807575, -15.48061, 18.703512,
    ],
    // The factor of K + noise.
    &[
        0.7295955, 0.9174153, 6.03227, 1.0019606, -0.046191547, 143.2581,
        0.80233, 1.2629358, 0.6875567, 2.320402, 0.9429869, 0.61441904,
        -1.0125091, -0.109564476, 29.206152, 0.89061, 0.9397634, 0.45799297,
        -0.11834708, 2.012561, 65.478134, 0.96029437, 0.52374727, 0.69698733,
        -0.06730214, -0.5608484, -0.16530865, 254.91615, 0.85821694, 1.4427209,
        0.5972447, 0.39464784, 0.05363346, 0.41411483, -0.52823704, 141.22276,
        0.9215221, 0.23396505, -0.59136266, 0.4774078, -1.7751591, -0.45237222,
        1.0852569, -1.4114877, 29.20061, 0.9242734, 0.8873479, -0.7095975,
        0.12060057, -0.28282756, -0.2523687, -0.18901032, -0.13117823, 0.14086226,
        913.01746, 0.97740585, 0.14543201, -0.7690469, -0.2934721, 0.75672865,
        -0.034104288, 1.0972832, 0.22541733, -0.2095369, -1.0921026, 106.425896,
        0.8537857, 0.98170704, 0.89654654, 0.61501384, -1.2651066, -0.42872617,
        0.64816034, -1.2268045, 0.41994074, 0.3905263, -0.07932174, 134.2995,
        0.90890676, 1.0036709, 1.2855525, 0.1130935, 0.53937864, 0.37358165,
        -0.35983574, 0.026428176, -0.07711363, 0.63947135, -0.48247883, 0.29617596,
        803.4549, 0.94728494, 0.52539885, 1.0343413, 0.14079008, -1.0669085,
        -0.23053975, 0.8483589, -0.41404665, 0.2363832, 0.38246468, -0.2820147,
        0.16342093, 0.14270847, 1430.2152, 1.0019705, -0.04705467, 1.1787083,
        -0.032342788, 0.057026677, 0.06506444, 0.14145775, 0.030078322, -0.06775708,
        -0.11612797, 0.04695697, 0.03415851, 0.06188747, 0.00108498, 1966.5726,
        0.889554, 0.9383732, 0.28128153, -0.11857116, 2.0665677, 0.999527,
        -0.037828308, 0.02560739, 0.02043245, -0.06154813, 0.025030509, -0.021986306,
        -0.029062837, -0.005979154, -0.0041678417, 1963.9287, 0.98841965, -0.056726336,
        0.8153972, 0.24288414, -0.6952791, -0.05627988, -0.08520116, -0.48749962,
        0.3778995, 0.4499075, -0.38096386, -0.0006766395, 0.0036764438, 0.28034616,
        0.22416405, 0.03650697, 1340.5156, 0.9727891, 0.016426805, -0.22606693,
        0.33108297, -0.9924694, -0.21942477, 0.0724757, -0.7128244, 0.598828,
        0.4602913, -0.31494376, -0.020443393, 0.010531391, 0.3096947, -0.11418588,
        0.028172692, 0.6292911, 1840.7378, 0.84058005, 1.4528226, 0.41315803,
        -0.1773612, 1.6975827, 1.4637488, 0.50906897, 1.0710799, 0.19610232,
        -1.4289917, 0.70802975, -0.1604078, -0.5770153, -0.16842237, 0.1419675,
        0.6010548, -0.34667996, -0.27612895, 343.20074, 0.9485388, 0.6070612,
        -0.95975184, 0.024666455, 0.55529445, -0.10135871, -0.38527015, -0.09862701,
        0.04724681, 0.66396886, -0.22414769, 0.02793096, 0.13002867, 0.050305765,
        -0.14849621, 0.019491075, 0.0024912804, 0.16002747, -0.05309769, 1998.6251,
        0.952822, 0.4773769, 1.2631791, -0.11550296, 0.85790884, 0.17733288,
        0.44206303, -0.16600451, -0.19127218, 0.08706996, -0.25695765, 0.26853207,
        0.46243668, 0.24117753, 0.24232024, -0.07447037, 0.028070005, -0.26054588,
        0.007420172, 0.11756475, 964.8085, 0.97151893, -0.00718887, -0.06418123,
        -0.34697124, 1.3218096, 0.16809145, 1.3949004, 0.11991882, -0.35326514,
        -1.5466245, 1.2438592, 0.2766909, -0.4236218, 0.22543469, 0.22787574,
        0.16004936, 0.052854463, -0.05354381, 0.009613224, -0.26662678, 0.14911276,
        889.8263, 0.9374517, 0.4638722, 0.28600943, -0.22725858, 1.6312859,
        0.31726316, 0.6878882, -0.2234775, -0.18155321, -0.511749, 0.15049085,
        0.20830072, -0.06693199, 0.27851084, 0.09207965, 0.1115129, 0.33253384,
        -0.09350725, -0.01580003, -0.047261935, 0.73081446, 0.34935394, 1531.1228,
        0.7990547, 1.3476824, 1.1749865, 0.9077702, -0.46428367, -0.072482124,
        0.39644858, -0.08111405, 0.058994982, -0.53724134, 0.14453186, 0.3890227,
        0.2658937, -0.05287378, 0.06773483, -0.22537, 0.032939926, -0.07269134,
        -0.11126649, -0.33831158, 0.18708149, 0.12161663, 0.12916328, 1082.042,
    ],
    picogp::Noise::variance(0.00024057228),
);
