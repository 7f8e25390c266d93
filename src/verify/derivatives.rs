//! Analytic derivatives against finite differences. Both checks are much sharper in `f64`.

use super::{Law, Violation, check_pairs, compare};
use crate::input::{IntoInput, entries, entries_mut, vector};
use crate::kernel::{Differentiable, Hyperparameters};
use crate::linalg::front_mut;
use crate::scalar::{Real, real};
use nalgebra::SVector;

/// The most hyperparameters that [`gradients`] has room for.
const MAX_PARAMETERS: usize = 64;

/// Checks [`add_gradient`](Hyperparameters::add_gradient) for each pair of points: its values, and
/// that it weights them and adds them to what was there. Covers up to 64 parameters.
///
/// # Errors
/// [`Law::Gradient`] or [`Law::Finite`].
pub fn gradients<T: Real, K: Hyperparameters<Scalar = T>>(
    kernel: &K,
    points: &[impl IntoInput<K::Input>],
) -> Result<(), Violation> {
    let refused = |cause| Violation::refused(Law::Gradient, cause);
    if kernel.parameter_count() > MAX_PARAMETERS {
        return Err(refused(crate::Error::WrongParameterCount));
    }
    check_pairs(points, |a, b| {
        let mut gradient = [T::ZERO; MAX_PARAMETERS];
        let gradient = front_mut(&mut gradient, kernel.parameter_count());
        for weight in weights() {
            kernel.add_gradient(a, b, weight, gradient);
        }
        for ((index, parameter), &analytic) in kernel.parameters().enumerate().zip(&*gradient) {
            check_derivative(Law::Gradient, analytic, size(kernel, a, b), |step| {
                let mut moved = kernel.clone();
                moved.set_parameter(index, parameter.value * step.exp()).map_err(refused)?;
                Ok(moved.eval(a, b))
            })?;
        }
        Ok(())
    })
}

/// Checks [`add_slope`](Differentiable::add_slope) for each pair of points, as [`gradients`] does.
/// It suits inputs and lengthscales of order 1.
///
/// # Errors
/// [`Law::Slope`] or [`Law::Finite`].
pub fn slopes<T: Real, const D: usize>(
    kernel: &impl Differentiable<Scalar = T, Input = SVector<T, D>>,
    points: &[impl IntoInput<SVector<T, D>>],
) -> Result<(), Violation> {
    check_pairs(points, |a, b| {
        let mut slope = vector([T::ZERO; D]);
        for weight in weights() {
            kernel.add_slope(a, b, weight, &mut slope);
        }
        (0..D).try_for_each(|i| {
            check_derivative(Law::Slope, entries(&slope)[i], size(kernel, a, b), |step| {
                let mut moved = *a;
                entries_mut(&mut moved)[i] += step;
                Ok(kernel.eval(&moved, b))
            })
        })
    })
}

/// Returns two weights that sum to 1, so that only a kernel that both weights and adds comes out right.
fn weights<T: Real>() -> [T; 2] {
    [real(0.25), real(0.75)]
}

/// Returns the bound on |k(a, b)|, which sets the size of its rounding.
fn size<K: crate::Kernel>(kernel: &K, a: &K::Input, b: &K::Input) -> K::Scalar {
    kernel.eval(a, a).abs().sqrt() * kernel.eval(b, b).abs().sqrt()
}

/// Compares an analytic derivative with a central difference. A second difference, with twice the step,
/// estimates the error of the first.
fn check_derivative<T: Real>(
    law: Law,
    analytic: T,
    size: T,
    at: impl Fn(T) -> Result<T, Violation>,
) -> Result<(), Violation> {
    let step = (T::EPSILON.ln() / real(3.0)).exp() * real(0.25);
    let (above, below) = (at(step)?, at(-step)?);
    let fine = (above - below) / (step + step);
    let coarse = (at(step + step)? - at(-step - step)?) / (step * real(4.0));
    let rounding = (size + above.abs() + below.abs() + analytic.abs()) * T::EPSILON / step;
    compare(law, analytic, fine, (fine - coarse).abs() * real(2.0) + rounding * real(30.0))
}
