//! Converting the parts of a model to `f32`, or saying why they do not fit.

use crate::error::{Error, Result, ensure};
use crate::gaussian::WeightBelief;
use crate::input::{entries, entries_mut};
use crate::kernel::Kernel;
use crate::linalg::{PanelFactor, diagonal, front, packed_len};
use crate::model::Noise;
use crate::scalar::Real;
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

pub(super) fn narrow_points<T: Real, const D: usize>(
    singles: &mut [SVector<f32, D>],
    points: &[SVector<T, D>],
) -> Result<()> {
    let mut pairs = singles.iter_mut().zip(points);
    pairs.try_for_each(|(single, point)| narrow_into(entries_mut(single), entries(point)))
}

/// Converts the first `len` statements. It refuses a variance that underflows, which would make the model look certain.
pub(super) fn narrow_weights<T: Real, const F: usize, const R: usize>(
    single: &mut WeightBelief<f32, F, R>,
    weights: &WeightBelief<T, F, R>,
    len: usize,
) -> Result<()> {
    let factor = front(&weights.factor, packed_len(len));
    narrow_into(single.targets.as_flattened_mut(), front(&weights.targets, len).as_flattened())?;
    narrow_into(&mut single.factor, factor)?;
    let mut variances = diagonal(factor).zip(diagonal(&single.factor));
    let is_kept = variances.all(|(from, to): (T, f32)| from == T::ZERO || to.is_normal());
    ensure(is_kept, Error::Overflow)
}

pub(super) fn narrow_noise<T: Real>(noise: Noise<T>) -> Result<Noise<f32>> {
    narrow(noise.to_variance()).map(Noise::variance)
}

/// Converts a factor, and refuses it if `f32` cannot tell a pivot from the rounding of the kernel's variance.
pub(super) fn narrow_factor<T: Real, K: Kernel<Scalar = f32>, const N: usize>(
    single: &mut PanelFactor<f32, N>,
    factor: &PanelFactor<T, N>,
    kernel: &K,
    points: &[K::Input],
) -> Result<()> {
    single.set_entries(factor.len(), factor.entries().map(|entry| entry.to_f64() as f32));
    ensure(single.entries().all(f32::is_finite), Error::Overflow)?;
    for (x, &reciprocal) in points.iter().zip(single.reciprocals()) {
        ensure(reciprocal.is_normal(), Error::Overflow)?;
        ensure(kernel.variance_at(x) * reciprocal * f32::EPSILON < 0.25, Error::PrecisionLost)?;
    }
    Ok(())
}
