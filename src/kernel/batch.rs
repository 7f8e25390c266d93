//! Evaluating a kernel at many points at once, for which a processor may have a faster routine.

use super::Kernel;
use crate::arch::Batch;
use crate::linalg::{keep_loop, span, span_mut};
use crate::scalar::Real;

/// Returns the items that `eval_batch` has not `done`, which is all of them if the kernel has no batch routine.
#[inline(always)]
fn rest<X>(items: &[X], done: Option<usize>) -> &[X] {
    span(items, done.unwrap_or(0), items.len())
}

/// Writes k(x, point) for each of the `points`.
#[inline(always)]
pub(crate) fn row<K: Kernel>(kernel: &K, x: &K::Input, points: &[K::Input], row: &mut [K::Scalar]) {
    let done = kernel.eval_batch(None, Batch::Row { x, points, row });
    let (start, len) = (done.unwrap_or(0), row.len());
    for (value, point) in span_mut(row, start, len).iter_mut().zip(rest(points, done)) {
        *value = kernel.eval(x, point);
        done.inspect(|_| keep_loop());
    }
}

/// Returns Σ weight · k(x, point) over the points. Each point has R weights, so there are R sums.
#[inline(always)]
pub(crate) fn sums<T: Real, K: Kernel<Scalar = T>, const R: usize>(
    kernel: &K,
    x: &K::Input,
    points: &[K::Input],
    weights: &[[T; R]],
) -> [T; R] {
    let mut sums = [T::ZERO; R];
    let done = match &mut sums[..] {
        [sum] => {
            kernel.eval_batch(None, Batch::Sum { x, points, weights: weights.as_flattened(), sum })
        }
        _ => None,
    };
    for (point, weights) in rest(points, done).iter().zip(rest(weights, done)) {
        let covariance = kernel.eval(x, point);
        for v in 0..R {
            sums[v] += weights[v] * covariance;
        }
        done.inspect(|_| keep_loop());
    }
    sums
}

/// Writes the kernel between `four` inputs and each of the `points`.
#[inline(never)]
pub(crate) fn columns<K: Kernel>(
    kernel: &K,
    four: &[K::Input; 4],
    points: &[K::Input],
    columns: &mut [[K::Scalar; 4]],
) {
    // A batch routine does all the columns, so none are left over.
    if kernel.eval_batch(None, Batch::Columns { four, points, columns }).is_none() {
        for (column, point) in columns.iter_mut().zip(points) {
            for (covariance, x) in column.iter_mut().zip(four) {
                *covariance = kernel.eval(x, point);
            }
        }
    }
}
