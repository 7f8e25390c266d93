//! The laws of kernels and feature maps.

use super::{Law, Violation, check_pairs, compare};
use crate::features::FeatureMap;
use crate::input::{IntoInput, entries};
use crate::kernel::Kernel;
use crate::linalg::{Definiteness, definiteness, dot};
use crate::scalar::{Real, real};
use core::array;
use nalgebra::SVector;

/// Checks that the kernel's Gram matrix on these points is symmetric and positive semi-definite.
///
/// # Errors
/// The first of [`Law::Finite`], [`Law::Symmetric`] and [`Law::PositiveSemiDefinite`] that is broken.
pub fn kernel<K: Kernel, const N: usize>(
    kernel: &K,
    points: &[impl IntoInput<K::Input>; N],
) -> Result<(), Violation> {
    kernel_on::<K, N>(kernel, &points.map(IntoInput::into_input))
}

/// Checks as [`kernel`] does, on at most `N` points. Zeros pad the matrix, and change no eigenvalue's sign.
pub(super) fn kernel_on<K: Kernel, const N: usize>(
    kernel: &K,
    points: &[K::Input],
) -> Result<(), Violation> {
    let entry = |i: usize, j: usize| Some(kernel.eval(points.get(i)?, points.get(j)?));
    let gram: [[K::Scalar; N]; N] =
        array::from_fn(|i| array::from_fn(|j| entry(i, j).unwrap_or_default()));
    match definiteness(&gram) {
        Definiteness::NonFinite => Err(Violation::of(Law::Finite)),
        Definiteness::Asymmetric => Err(Violation::of(Law::Symmetric)),
        Definiteness::Indefinite => Err(Violation::of(Law::PositiveSemiDefinite)),
        Definiteness::Singular | Definiteness::PositiveDefinite => Ok(()),
    }
}

/// Checks that φ(a)ᵀφ(b) = k(a, b) for each pair of points, within 100ε‖φ(a)‖‖φ(b)‖.
///
/// # Errors
/// [`Law::FeaturesMatchKernel`] or [`Law::Finite`].
pub fn features<T: Real, M: FeatureMap<Scalar = T, Output = SVector<T, F>>, const F: usize>(
    map: &M,
    kernel: &impl Kernel<Scalar = T, Input = M::Input>,
    points: &[impl IntoInput<M::Input>],
) -> Result<(), Violation> {
    check_pairs(points, |a, b| {
        let [left, right] = [a, b].map(|x| *entries(&map.features(x)));
        let size = dot(&left, &left).sqrt() * dot(&right, &right).sqrt();
        let tolerance = size * T::EPSILON * real(100.0);
        compare(Law::FeaturesMatchKernel, dot(&left, &right), kernel.eval(a, b), tolerance)
    })
}
