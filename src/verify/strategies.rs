//! Proptest strategies for inputs, data sets and covariances. Each shrinks towards zeros.

use crate::gaussian::Gaussian;
use crate::input::vector;
use crate::linalg::dot;
use crate::scalar::Real;
use core::ops::RangeInclusive;
use nalgebra::{SMatrix, SVector};
use proptest::prelude::*;
use std::vec::Vec;

/// The steps between the ends of a range. A lattice repeats values, and shrinks to round ones.
const STEPS: i32 = 4096;

/// A number in the range, which shrinks towards its middle.
pub fn scalar<T: Real>(range: RangeInclusive<T>) -> impl Strategy<Value = T> + Clone {
    let (low, high) = (range.start().to_f64(), range.end().to_f64());
    let half = STEPS / 2;
    (-half..=half).prop_map(move |step| {
        T::from_f64(low.midpoint(high) + (high - low) * f64::from(step) / f64::from(STEPS))
    })
}

/// An input with each of its D coordinates in the range.
pub fn input<T: Real, const D: usize>(
    range: RangeInclusive<T>,
) -> impl Strategy<Value = SVector<T, D>> + Clone {
    proptest::array::uniform(scalar(range)).prop_map(vector)
}

/// From 1 to `max_len` readings `(x, y)`, with x and y in the range. About one in eight repeats the
/// input before it.
pub fn data_set<T: Real, const D: usize>(
    range: RangeInclusive<T>,
    max_len: usize,
) -> impl Strategy<Value = Vec<(SVector<T, D>, T)>> + Clone {
    let reading = (input(range.clone()), scalar(range), proptest::bool::weighted(0.125));
    proptest::collection::vec(reading, 1..=max_len.max(1)).prop_map(|drawn| {
        let mut readings: Vec<(SVector<T, D>, T)> = Vec::new();
        for (x, y, repeats) in drawn {
            readings.push((readings.last().filter(|_| repeats).map_or(x, |last| last.0), y));
        }
        readings
    })
}

/// A covariance BBᵀ with entries of B up to 1. A quarter are singular, and the others have no
/// eigenvalue below 1/64.
pub fn covariance<T: Real, const N: usize>() -> impl Strategy<Value = SMatrix<T, N, N>> + Clone {
    // Eighths multiply and add without rounding, so a singular matrix is exactly so.
    let eighths = proptest::array::uniform(proptest::array::uniform(-8..=8));
    (eighths, proptest::option::weighted(0.25, 0..N.max(1))).prop_map(
        |(root, rank): ([[i32; N]; N], _)| {
            let root = root.map(|row| row.map(|entry| T::from_f64(f64::from(entry) / 8.0)));
            let entry = |i: usize, j: usize| match rank {
                Some(rank) => dot(&root[i][..rank], &root[j]) + T::ZERO,
                None => {
                    dot(&root[i], &root[j]) + T::from_f64(if i == j { 1.0 / 64.0 } else { 0.0 })
                }
            };
            SMatrix::from_fn(entry)
        },
    )
}

/// A Gaussian with a [`covariance`] and a mean between −1 and 1.
pub fn gaussian<T: Real, const N: usize>() -> impl Strategy<Value = Gaussian<T, N>> + Clone {
    (input(-T::ONE..=T::ONE), covariance())
        .prop_filter_map("a valid covariance", |(mean, covariance)| {
            Gaussian::new(mean, covariance).ok()
        })
}
