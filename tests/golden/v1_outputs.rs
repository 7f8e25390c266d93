/// A model frozen by picogp.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]
pub static GP: picogp::frozen::FrozenGp<
    picogp::kernel::WithMean<picogp::kernel::Scaled<picogp::kernel::Matern32<f32, 1>>>,
    4,
    3,
> = picogp::frozen::FrozenGp::v1_outputs(
    picogp::kernel::WithMean::new(picogp::kernel::Scaled::new(picogp::kernel::Matern32::<f32, 1>::new(4.0), 2.0), 0.5),
    // Points.
    &[
        [2.7882857],
        [6.6894855],
        [1.7363564],
        [5.8403926],
    ],
    // Weights, for each output.
    &[
        [-0.32124716, -2.80516, -0.6274007],
        [3.0872657, 0.6721367, 1.0780877],
        [0.9496851, 2.352039, 0.099470675],
        [-3.5904026, 0.46095246, -1.5568542],
    ],
    // The factor of K + noise.
    &[
        0.4848485, 0.48153743, 0.63121307, 0.89500874, -0.09621085,
        2.5272372, 0.60042614, 0.8189838, -0.11159863, 3.9776413,
    ],
    picogp::Noise::variance(0.0625),
);
/// A model frozen by picogp.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]
pub static GP_MEANS: picogp::frozen::FrozenMean<
    picogp::kernel::WithMean<picogp::kernel::Scaled<picogp::kernel::Matern32<f32, 1>>>,
    4,
    3,
> = picogp::frozen::FrozenMean::v1_outputs(
    picogp::kernel::WithMean::new(picogp::kernel::Scaled::new(picogp::kernel::Matern32::<f32, 1>::new(4.0), 2.0), 0.5),
    // Points.
    &[
        [2.7882857],
        [6.6894855],
        [1.7363564],
        [5.8403926],
    ],
    // Weights, for each output.
    &[
        [-0.32124716, -2.80516, -0.6274007],
        [3.0872657, 0.6721367, 1.0780877],
        [0.9496851, 2.352039, 0.099470675],
        [-3.5904026, 0.46095246, -1.5568542],
    ],
);
/// A model frozen by picogp.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]
pub static SPARSE: picogp::frozen::FrozenSparse<
    picogp::kernel::WithMean<picogp::kernel::Scaled<picogp::kernel::Matern32<f32, 1>>>,
    3,
    3,
> = picogp::frozen::FrozenSparse::v1_outputs(
    picogp::kernel::WithMean::new(picogp::kernel::Scaled::new(picogp::kernel::Matern32::<f32, 1>::new(4.0), 2.0), 0.5),
    // Points.
    &[
        [0.0],
        [4.0],
        [8.0],
    ],
    // The factor of the points' kernel matrix.
    &[
        0.4999985, 0.48335627, 0.6524272, 0.13973093, 0.54258156,
        0.6623717,
    ],
    // The targets of the weights' posterior, for each output.
    &[
        [0.21915734, -0.24381004, -0.54553187],
        [-0.6448995, 0.8839585, -1.3281146],
        [-0.80484617, 1.981164, -1.0830544],
    ],
    // The factor of its precision.
    &[
        0.0150512885, 0.9887881, 0.025423782, 0.15691508, 1.0934597,
        0.11524842,
    ],
    picogp::Noise::variance(0.0625),
);
/// A model frozen by picogp.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]
pub static SPARSE_MEANS: picogp::frozen::FrozenMean<
    picogp::kernel::WithMean<picogp::kernel::Scaled<picogp::kernel::Matern32<f32, 1>>>,
    3,
    3,
> = picogp::frozen::FrozenMean::v1_outputs(
    picogp::kernel::WithMean::new(picogp::kernel::Scaled::new(picogp::kernel::Matern32::<f32, 1>::new(4.0), 2.0), 0.5),
    // Points.
    &[
        [0.0],
        [4.0],
        [8.0],
    ],
    // Weights, for each output.
    &[
        [0.6482239, -0.69089764, -0.18085572],
        [-0.9174255, 0.6968074, -0.7154282],
        [0.10288932, 0.78924096, -0.13504146],
    ],
);
/// A model frozen by picogp.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]
pub static LINEAR: picogp::frozen::FrozenLinear<
    picogp::features::Quadratic<f32>,
    3,
    3,
> = picogp::frozen::FrozenLinear::v1_outputs(
    picogp::features::Quadratic::new(),
    // The targets of the weights' posterior, for each output.
    &[
        [0.07372912, -0.067111835, 0.050069593],
        [-0.2201571, 0.41303134, -0.021866098],
        [0.14884521, 1.4015652, -1.0303805],
    ],
    // The factor of its precision.
    &[
        0.00062127574, 7.269259, 0.0017605154, 15.784433, 3.3898835,
        0.007561437,
    ],
    picogp::Noise::variance(0.0625),
);
/// A model frozen by picogp.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]
pub static LINEAR_MEANS: picogp::frozen::FrozenLinearMean<
    picogp::features::Quadratic<f32>,
    3,
    3,
> = picogp::frozen::FrozenLinearMean::v1_outputs(
    picogp::features::Quadratic::new(),
    // Weights, for each output.
    &[
        [0.07372912, -0.067111835, 0.050069593],
        [-0.7561132, 0.9008846, -0.38583493],
        [1.5482085, -0.5930065, -0.5127652],
    ],
);
