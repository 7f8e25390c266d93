//! Writing a test once, for `f32` and `f64`.

use nalgebra::SMatrix;
use picogp::Real;
use std::ops::RangeInclusive;

/// Makes the tests `NAME::single` and `NAME::double` from `fn NAME<T: Real>()`.
macro_rules! in_both_precisions {
    ($name:ident) => {
        mod $name {
            #[test]
            fn single() {
                super::$name::<f32>();
            }

            #[test]
            fn double() {
                super::$name::<f64>();
            }
        }
    };
}
pub(crate) use in_both_precisions;

pub fn real<T: Real>(value: f64) -> T {
    T::from_f64(value)
}

pub fn reals<T: Real, const N: usize>(values: [f64; N]) -> [T; N] {
    values.map(real)
}

/// Readings of one input.
pub fn pairs<T: Real, const N: usize>(readings: [(f64, f64); N]) -> [(T, T); N] {
    readings.map(|(x, y)| (real(x), real(y)))
}

pub fn span<T: Real>(low: f64, high: f64) -> RangeInclusive<T> {
    real(low)..=real(high)
}

/// The largest finite number.
pub fn largest<T: Real>() -> T {
    real(by_precision::<T>(f32::MAX.into(), f64::MAX))
}

/// The first for `f32`, the second for `f64`.
pub fn by_precision<T: Real>(single: f64, double: f64) -> f64 {
    if size_of::<T>() == 4 { single } else { double }
}

pub fn widen<T: Real, const R: usize, const C: usize>(
    matrix: &SMatrix<T, R, C>,
) -> SMatrix<f64, R, C> {
    matrix.map(Real::to_f64)
}
