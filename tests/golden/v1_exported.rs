/// A model frozen by picogp.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]
pub static GP: picogp::frozen::FrozenGp<
    picogp::kernel::WithMean<picogp::kernel::Sum<picogp::kernel::Sum<picogp::kernel::Sum<picogp::kernel::Sum<picogp::kernel::Product<picogp::kernel::SquaredExponential<f32, 2, picogp::kernel::PerInput>, picogp::kernel::Matern12<f32, 2>>, picogp::kernel::Product<picogp::kernel::Matern32<f32, 2>, picogp::kernel::Matern52<f32, 2, picogp::kernel::PerInput>>>, picogp::kernel::RationalQuadratic<f32, 2>>, picogp::kernel::OnInputs<picogp::kernel::Periodic<f32, 1>, 2, 1>>, picogp::kernel::Scaled<picogp::kernel::Sum<picogp::kernel::Sum<picogp::kernel::Sum<picogp::kernel::Sum<picogp::kernel::Sum<picogp::kernel::Constant<f32, 2>, picogp::kernel::White<f32, 2>>, picogp::kernel::Linear<f32, 2>>, picogp::kernel::LinearQuadratic<f32, 2>>, picogp::kernel::Polynomial<f32, 2, 3>>, picogp::kernel::Monomials<f32, 2, 2>>>>>,
    6,
> = picogp::frozen::FrozenGp::v1(
    picogp::kernel::WithMean::new(picogp::kernel::Sum(picogp::kernel::Sum(picogp::kernel::Sum(picogp::kernel::Sum(picogp::kernel::Product(picogp::kernel::SquaredExponential::per_input([1.0, 2.0]), picogp::kernel::Matern12::<f32, 2>::new(9.0)), picogp::kernel::Product(picogp::kernel::Matern32::<f32, 2>::new(2.0), picogp::kernel::Matern52::per_input([5.0, 6.0]))), picogp::kernel::RationalQuadratic::<f32, 2>::new(1.5).with_alpha(3.0)), picogp::kernel::OnInputs::new(picogp::kernel::Periodic::<f32, 1>::new(1.0).with_period(2.5), [1])), picogp::kernel::Scaled::new(picogp::kernel::Sum(picogp::kernel::Sum(picogp::kernel::Sum(picogp::kernel::Sum(picogp::kernel::Sum(picogp::kernel::Constant::new(), picogp::kernel::White::new()), picogp::kernel::Linear::new()), picogp::kernel::LinearQuadratic::new()), picogp::kernel::Polynomial::new(0.5)), picogp::kernel::Monomials::without_constant()), 0.001)), -0.25),
    // Points.
    &[
        [1.8696729, 1.4826283],
        [1.4773012, -1.8919286],
        [2.9212444, 0.14050119],
        [-2.1942372, 2.522283],
        [-2.5654097, -0.632517],
        [-2.0619183, 0.34279886],
    ],
    // Weights.
    &[
        0.32845497, 0.22858414, -0.091809966, 0.054383688, -0.09084097,
        -0.16534285,
    ],
    // The factor of K + noise.
    &[
        0.2312749, 0.15885133, 0.2367261, 0.44337195, 0.27733853,
        0.26659754, 0.07613704, 0.015318523, 0.1939366, 0.17575884,
        0.14750217, 0.04491386, -0.07775514, 0.1871588, 0.23685655,
        0.07070697, 0.21395956, 0.124331795, 0.37083358, 0.51297075,
        0.49705574,
    ],
    picogp::Noise::variance(0.01),
);
/// A model frozen by picogp.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]
pub static SPARSE: picogp::frozen::FrozenSparse<
    picogp::kernel::Matern52<f32, 2>,
    5,
> = picogp::frozen::FrozenSparse::v1(
    picogp::kernel::Matern52::<f32, 2>::new(3.0),
    // Points.
    &[
        [1.8696729, 1.4826283],
        [-2.5654097, -0.632517],
        [1.4773012, -1.8919286],
        [-2.1942372, 2.522283],
        [2.9212444, 0.14050119],
    ],
    // The factor of the points' kernel matrix.
    &[
        0.999997, 0.2344618, 1.0581669, 0.4506386, 0.22515275,
        1.3350776, 0.3239588, 0.43879896, -0.10906051, 1.4200835,
        0.78824043, -0.011486311, 0.3637455, -0.07863227, 3.635094,
    ],
    // The targets of the weights' posterior.
    &[
        1.0172424, -0.8798982, 0.8345702, -0.76086104, 0.68555987,
    ],
    // The factor of its precision.
    &[
        0.009675889, 0.28615576, 0.0074628405, 0.6124051, 0.30233836,
        0.017497307, 0.55519146, 0.85392165, -0.106939055, 0.018189179,
        2.7223012, -0.13417622, 0.9560732, -0.21954906, 0.1273697,
    ],
    picogp::Noise::variance(0.01),
);
/// A model frozen by picogp.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]
pub static SPARSE_MEAN: picogp::frozen::FrozenMean<
    picogp::kernel::Matern52<f32, 2>,
    5,
> = picogp::frozen::FrozenMean::v1(
    picogp::kernel::Matern52::<f32, 2>::new(3.0),
    // Points.
    &[
        [1.8696729, 1.4826283],
        [-2.5654097, -0.632517],
        [1.4773012, -1.8919286],
        [-2.1942372, 2.522283],
        [2.9212444, 0.14050119],
    ],
    // Weights.
    &[
        3.0310898, -1.3371875, 1.5453347, -0.48850572, -2.8398182,
    ],
);
/// A model frozen by picogp.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]
pub static LINEAR: picogp::frozen::FrozenLinear<
    picogp::features::Normalized<picogp::features::Monomials<f32, 2, 2, 6>, 2>,
    6,
> = picogp::frozen::FrozenLinear::v1(
    picogp::features::Normalized::new(picogp::features::Monomials::new(), [-3.0..=3.0, -2.0..=4.0]),
    // The targets of the weights' posterior.
    &[
        0.31844848, 1.1632286, -0.13616312, -0.27892697, -0.91961503,
        0.28561485,
    ],
    // The factor of its precision.
    &[
        0.02944587, 0.12513858, 0.0060420213, 0.4363143, -1.2339253,
        0.017434454, 1.3027049, 0.04338195, 0.033175837, 0.0060654343,
        0.47102773, -1.2184076, -0.5775152, 0.28249654, 0.01900227,
        1.5936867, 0.076936424, -0.92980295, 0.67116994, -0.40060887,
        0.009724658,
    ],
    picogp::Noise::variance(0.01),
);
/// A model frozen by picogp.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]
pub static LINEAR_MEAN: picogp::frozen::FrozenLinearMean<
    picogp::features::Normalized<picogp::features::Monomials<f32, 2, 2, 6>, 2>,
    6,
> = picogp::frozen::FrozenLinearMean::v1(
    picogp::features::Normalized::new(picogp::features::Monomials::new(), [-3.0..=3.0, -2.0..=4.0]),
    // Weights.
    &[
        0.31844848, 1.1233784, 1.1110584, -0.779366, 1.160941,
        1.7129146,
    ],
);
/// A model frozen by picogp.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]
pub static QUADRATIC: picogp::frozen::FrozenLinear<
    picogp::features::Quadratic<f64>,
    3,
> = picogp::frozen::FrozenLinear::v1(
    picogp::features::Quadratic::new(),
    // The targets of the weights' posterior.
    &[
        0.0, 0.0, 0.0,
    ],
    // The factor of its precision.
    &[
        2.0, 0.0, 2.0, 0.0, 0.0,
        2.0,
    ],
    picogp::Noise::variance(0.010000000000000002),
);
/// A model frozen by picogp.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]
pub static SERIES: picogp::frozen::FrozenLinear<
    picogp::features::ExponentialSeries<f64, 2>,
    2,
> = picogp::frozen::FrozenLinear::v1(
    picogp::features::ExponentialSeries::new(1.5),
    // The targets of the weights' posterior.
    &[
        0.0, 0.0,
    ],
    // The factor of its precision.
    &[
        2.0, 0.0, 2.0,
    ],
    picogp::Noise::variance(0.010000000000000002),
);
/// A model frozen by picogp.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]
pub static POLYNOMIAL: picogp::frozen::FrozenLinear<
    picogp::features::Polynomial<f64, 1, 1, 2>,
    2,
> = picogp::frozen::FrozenLinear::v1(
    picogp::features::Polynomial::new(0.5),
    // The targets of the weights' posterior.
    &[
        0.0, 0.0,
    ],
    // The factor of its precision.
    &[
        2.0, 0.0, 2.0,
    ],
    picogp::Noise::variance(0.010000000000000002),
);
/// A model frozen by picogp.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision, clippy::type_complexity)]
pub static LINEAR_QUADRATIC: picogp::frozen::FrozenLinear<
    picogp::features::LinearQuadratic<f64, 1, 2>,
    2,
> = picogp::frozen::FrozenLinear::v1(
    picogp::features::LinearQuadratic::new(),
    // The targets of the weights' posterior.
    &[
        0.0, 0.0,
    ],
    // The factor of its precision.
    &[
        2.0, 0.0, 2.0,
    ],
    picogp::Noise::variance(0.010000000000000002),
);
