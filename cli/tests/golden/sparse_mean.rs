// Written by `picogp export`, source format 1. Export again rather than editing it.
// Model: sparse Gaussian process on 12 points, kernel `matern52`, fitted to 24 rows.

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
    SCALED_MODEL.predict_mean(scale_inputs(inputs)) * scale + center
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
static SCALED_MODEL: picogp::frozen::FrozenMean<
    picogp::kernel::Scaled<picogp::kernel::Matern52<f32, 2, picogp::kernel::PerInput>>,
    12,
> = picogp::frozen::FrozenMean::v1(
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
    // Weights.
    &[
        5.7794156, -2.906893, 5.0308304, 4.3194904, 9.912209, 1.920479,
        -10.721631, 0.21275833, -7.5076313, -7.919725, 1.8207809, 0.4566216,
    ],
);
