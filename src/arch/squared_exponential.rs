//! The squared exponential at four points at a time: what the Cortex-M4F's loop and Helium's share.
//!
//! The twin is `SquaredExponential::eval`, with `Metric::squared` and `scalar::decay`.

use super::{Batch, as_type, as_type_mut, kernel_loop};
use crate::scalar::{Real, SINGLE_DECAY};
use core::slice;
use nalgebra::SVector;

/// The most inputs that the loops handle. More would not fit the registers.
const MOST_INPUTS: usize = 3;

/// `ROW`, `SUM` and `COLUMNS` say what a loop does with each four values, as the variants of [`Batch`] do.
pub(super) const ROW: u8 = 0;
pub(super) const SUM: u8 = 1;
pub(super) const COLUMNS: u8 = 2;

/// The constants that a loop loads first. The assembly relies on their order.
#[repr(C)]
pub(super) struct Constants {
    /// 1/(2ℓ²) for each input, in steps of the exponential's table. With one lengthscale, only the first counts.
    pub rates: [f32; MOST_INPUTS],
    pub round: f32,
    pub polynomial: [f32; 2],
    pub variance: f32,
    /// Where [`SUM`] leaves its result.
    pub sum: f32,
}

/// Does as much of the `batch` as it can, and returns how many points it did. Returns `None` if the loop cannot handle
/// this scalar or this many inputs.
#[inline(always)]
pub(crate) fn eval<T: Real, const D: usize, const IS_SHARED: bool>(
    rates: [T; D],
    variance: T,
    batch: Batch<'_, SVector<T, D>, T>,
) -> Option<usize> {
    let single = |value: T| as_type::<T, f32>(&[value])?.first().copied();
    let floats = |inputs: &[SVector<T, D>]| {
        Some(as_type::<_, SVector<f32, D>>(inputs)?.as_ptr().cast::<f32>())
    };
    let rate = |i: usize| single(*rates.get(i).unwrap_or(&T::ZERO));
    let mut constants = Constants {
        rates: [rate(0)?, rate(1)?, rate(2)?],
        round: SINGLE_DECAY.round,
        polynomial: SINGLE_DECAY.polynomial,
        variance: single(variance).filter(|_| D <= MOST_INPUTS)?,
        sum: 0.0,
    };
    match batch {
        Batch::Row { x, points, row } => {
            let fours = points.len().min(row.len()) / 4;
            let (x, row) = (floats(slice::from_ref(x))?, as_type_mut(row)?.as_mut_ptr());
            // SAFETY: there are that many fours of points, and of places in the row.
            unsafe {
                kernel_loop::run::<D, IS_SHARED, ROW>(
                    &mut constants,
                    x,
                    floats(points)?,
                    row,
                    fours,
                )
            };
            Some(4 * fours)
        }
        Batch::Sum { x, points, weights, sum } => {
            let fours = points.len().min(weights.len()) / 4;
            let (x, weights) =
                (floats(slice::from_ref(x))?, as_type::<T, f32>(weights)?.as_ptr().cast_mut());
            // SAFETY: there are that many fours of points and of weights, which are only read.
            unsafe {
                kernel_loop::run::<D, IS_SHARED, SUM>(
                    &mut constants,
                    x,
                    floats(points)?,
                    weights,
                    fours,
                )
            };
            *sum = T::from_word(constants.sum.to_bits().into());
            Some(4 * fours)
        }
        Batch::Columns { four, points, columns } => {
            let count = points.len().min(columns.len());
            let columns = as_type_mut(columns.as_flattened_mut())?.as_mut_ptr();
            // SAFETY: there are that many points and columns.
            unsafe {
                kernel_loop::run::<D, IS_SHARED, COLUMNS>(
                    &mut constants,
                    floats(points)?,
                    floats(four)?,
                    columns,
                    count,
                )
            };
            Some(count)
        }
    }
}
