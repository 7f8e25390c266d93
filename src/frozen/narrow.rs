//! Converting the parts of a model to `f32`, or saying why they do not fit.

use crate::error::{Error, Result, ensure};
use crate::gaussian::Triangular;
use crate::input::{entries, vector};
use crate::kernel::Kernel;
use crate::linalg::reciprocals;
use crate::model::Noise;
use crate::scalar::Real;
use crate::scalar::raw::Triangle;
use nalgebra::SVector;

pub(super) fn narrow<T: Real>(value: T) -> Result<f32> {
    let single = value.to_f64() as f32;
    ensure(single.is_finite(), Error::Overflow).map(|()| single)
}

pub(super) fn narrow_into<T: Real>(to: &mut [f32], from: &[T]) -> Result<()> {
    to.iter_mut().zip(from).try_for_each(|(to, &from)| narrow(from).map(|single| *to = single))
}

pub(super) fn narrow_array<T: Real, const N: usize>(values: &[T; N]) -> Result<[f32; N]> {
    let mut singles = [0.0; N];
    narrow_into(&mut singles, values).map(|()| singles)
}

pub(super) fn narrow_points<T: Real, const D: usize, const N: usize>(
    points: &[SVector<T, D>; N],
) -> Result<[SVector<f32, D>; N]> {
    let mut singles = [vector([0.0; D]); N];
    for (single, point) in singles.iter_mut().zip(points) {
        *single = vector(narrow_array(entries(point))?);
    }
    Ok(singles)
}

/// A diagonal entry that underflows would make the model look certain.
pub(super) fn narrow_triangle<T: Real, const N: usize>(
    factor: &Triangle<T, N>,
) -> Result<Triangle<f32, N>> {
    let mut single = Triangle::ZERO;
    narrow_into(&mut single, factor)?;
    let mut diagonals = reciprocals(factor).zip(reciprocals(&single));
    let is_kept = diagonals.all(|(from, to): (T, f32)| from == T::ZERO || to.is_normal());
    ensure(is_kept, Error::Overflow).map(|()| single)
}

pub(super) fn narrow_weights<T: Real, const F: usize>(
    weights: &Triangular<T, F>,
) -> Result<Triangular<f32, F>> {
    Ok(Triangular {
        factor: narrow_triangle(&weights.factor)?,
        targets: narrow_array(&weights.targets)?,
    })
}

pub(super) fn narrow_noise<T: Real>(noise: Noise<T>) -> Result<Noise<f32>> {
    narrow(noise.to_variance()).map(Noise::variance)
}

/// Refuses a kernel's factor with a pivot that `f32` cannot tell from the rounding of its diagonal.
pub(super) fn check_pivots<K: Kernel<Scalar = f32>>(
    kernel: &K,
    points: &[K::Input],
    factor: &[f32],
) -> Result<()> {
    let mut pivots = points.iter().zip(reciprocals(factor));
    let is_resolved =
        pivots.all(|(x, reciprocal)| kernel.eval(x, x) * reciprocal * f32::EPSILON < 0.25);
    ensure(is_resolved, Error::PrecisionLost)
}
