//! The derivative of a user's function, which can only be evaluated.
//!
//! A central difference is spoilt by curvature if its step is long, and by rounding if it is short. The
//! function's scale is unknown, so steps are tried until two of them agree.

use super::{Real, by_scalar, real};

/// Returns the usual step of a central difference, as a share of the function's scale: about the cube root of ε.
#[inline(always)]
pub(crate) fn difference_step<T: Real>() -> T {
    by_scalar([1.0 / 128.0, 1.0 / 65536.0])
}

/// A relative error that ends the search, in `f32` and in `f64`.
const GOOD_ENOUGH: [f64; 2] = [1e-4, 1e-9];

/// Steps grow or shrink fourfold this many times at most, which reaches scales 10¹² from the first.
const MOST_TRIES: usize = 20;

/// One estimate of the derivative, and the two parts of its error.
#[derive(Clone, Copy)]
struct Estimate<T> {
    slope: T,
    curvature: T,
    rounding: T,
}

/// Returns the derivative of weightsᵀf at `x`, or NaN. It evaluates f five times if f is smooth on the scale
/// of x, and at most 161 times.
#[inline(never)]
pub(crate) fn derivative<T: Real, const F: usize>(
    f: &dyn Fn(T) -> [T; F],
    weights: &[T; F],
    x: T,
) -> T {
    let (first_step, good_enough) = (difference_step::<T>(), by_scalar::<T>(GOOD_ENOUGH));
    let (here, mut best, mut least_error) = (f(x), T::NAN, T::INFINITY);
    for ratio in [real::<T>(4.0), real(0.25)] {
        let mut step = x.abs().at_least(T::ONE) * first_step;
        for _ in 0..MOST_TRIES {
            let Estimate { slope, curvature, rounding } = estimate(f, weights, (x, &here), step);
            if curvature + rounding < least_error {
                (best, least_error) = (slope, curvature + rounding);
            }
            if curvature + rounding <= good_enough * slope.abs() {
                return slope;
            }
            // A longer step only helps against rounding.
            let is_rounding = rounding >= curvature;
            if ratio > T::ONE && !is_rounding {
                break;
            }
            step *= ratio;
        }
    }
    best
}

/// Estimates the derivative from differences over a step and over half of it, combined by Richardson's rule.
fn estimate<T: Real, const F: usize>(
    f: &dyn Fn(T) -> [T; F],
    weights: &[T; F],
    (x, here): (T, &[T; F]),
    step: T,
) -> Estimate<T> {
    let difference = |step: T| {
        let (above, below, width) = (f(x + step), f(x - step), (x + step) - (x - step));
        let (mut rise, mut size) = (T::ZERO, T::ZERO);
        for i in 0..F {
            rise += weights[i] * (above[i] - below[i]);
            size += weights[i].abs() * (above[i].abs() + below[i].abs() + here[i].abs());
        }
        (rise / width, size * (T::EPSILON * real(0.25)) / width)
    };
    let ((long, _), (short, rounding)) = (difference(step), difference(step * real(0.5)));
    let correction = (short - long) / real(3.0);
    Estimate { slope: short + correction, curvature: correction.abs(), rounding }
}
