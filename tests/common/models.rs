//! Small kernels and models.

use super::{assert_all_close, real};
use nalgebra::Vector1;
use picogp::prelude::*;

/// A model of one input.
pub trait Line<T>: Model<Scalar = T, Input = nalgebra::Vector1<T>> {}
impl<T, M: Model<Scalar = T, Input = nalgebra::Vector1<T>>> Line<T> for M {}

pub fn smooth<T: Real>() -> kernel::SquaredExponential<T> {
    kernel::SquaredExponential::new(T::ONE)
}

pub type Rough<T, const D: usize = 1> = kernel::WithMean<kernel::Scaled<kernel::Matern32<T, D>>>;

/// A process whose variance is not 1 and whose mean is not 0, so that neither can be left out.
pub fn rough<T: Real, const D: usize>(lengthscale: f64) -> Rough<T, D> {
    kernel::Matern32::new(real(lengthscale)).with_variance(real(2.0)).with_mean(real(0.5))
}

pub fn gp<T: Real>(noise_variance: f64) -> Gp<kernel::SquaredExponential<T>, 9> {
    Gp::new(smooth(), Noise::variance(real(noise_variance)))
}

pub fn quadratic<T: Real>(noise_variance: f64) -> LinearModel<features::Quadratic<T>, 3> {
    LinearModel::new(
        features::Quadratic::new(),
        WeightPrior::variance(T::ONE),
        Noise::variance(real(noise_variance)),
    )
}

#[track_caller]
pub fn assert_predicts<T: Real>(model: &impl Line<T>, x: f64, mean: f64, variance: f64) {
    let prediction = model.predict(real::<T>(x));
    assert_all_close(&[prediction.mean, prediction.variance], &[mean, variance], 5e-6);
}

pub type Smooth<T> = kernel::Scaled<kernel::SquaredExponential<T>>;

/// A full window of noisy readings of sin x.
pub fn sine<T: Real>(lengthscale: f64, noise: f64) -> Window<Smooth<T>, 24> {
    let kernel = kernel::SquaredExponential::new(real(lengthscale)).with_variance(T::ONE);
    let (mut gp, mut random) =
        (Window::new(kernel, Noise::std_dev(real(noise))), super::Random::new(1));
    for _ in 0..30 {
        let x = random.uniform(-4.0, 4.0);
        gp.observe(real::<T>(x), real(x.sin() + 0.1 * random.normal())).unwrap();
    }
    gp
}

/// A sparse model's latent mean and variance by the formulas of `docs/formats.md`, from its stored
/// numbers and the kernel's values k(Z, x) and k(x, x).
pub fn sparse_by_formula(
    [kernel_factor, targets, factor]: [&[f64]; 3],
    cross: &[f64],
    prior: f64,
) -> [f64; 2] {
    use nalgebra::{DMatrix, DVector};
    let len = cross.len();
    let unpack = |rows: &[f64]| {
        let at = |i: usize, j: usize| if j <= i { rows[i * (i + 1) / 2 + j] } else { 0.0 };
        let unit = DMatrix::from_fn(len, len, |i, j| if i == j { 1.0 } else { at(i, j) });
        (unit.try_inverse().unwrap(), DVector::from_fn(len, |i, _| at(i, i)))
    };
    let ((whiten, reciprocals), (solve, variances)) = (unpack(kernel_factor), unpack(factor));
    let features = whiten * DVector::from_column_slice(cross);
    let projected = solve.transpose() * &features;
    let explained = features.component_mul(&features).dot(&reciprocals);
    let learnt = projected.component_mul(&projected).dot(&variances);
    [projected.dot(&DVector::from_column_slice(&targets[..len])), prior - explained + learnt]
}
