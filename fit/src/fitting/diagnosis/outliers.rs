//! Finding the rows that the others contradict.

use super::{ROUNDING, Residual, residuals};
use crate::fitting::recipe::Candidate;
use crate::statistics::{robust_spread, two_sided_limit};

/// The chance that a table of normal noise has a row named.
const FALSE_ALARM: f64 = 1e-3;
/// With fewer rows, their median error is too unsteady to measure by.
const LEAST_FOR_A_MEDIAN: usize = 15;
/// An outlier is at least this many times the usual error, whatever the noise is said to be.
const LEAST_RATIO: f64 = 3.0;

/// How far from the usual error a row must be, where several outliers hide each other.
#[derive(Clone, Copy)]
pub enum Strictness {
    /// Far enough to be named unasked, even where the noise has long tails or varies.
    Certain,
    /// Far enough to do more harm than good.
    Likely,
}

impl Strictness {
    pub fn ratio(self) -> f64 {
        match self {
            Self::Certain => 8.0,
            Self::Likely => 4.5,
        }
    }
}

/// Their places among the fitted rows, the worst first.
pub fn outliers(candidate: &Candidate, strictness: Strictness) -> Vec<usize> {
    let mut residuals = residuals(candidate);
    let (count, usual) =
        (residuals.len(), robust_spread(residuals.iter().map(|residual| residual.std_devs)));
    let degrees = candidate.model.degrees_of_freedom;
    // A row within a known noise is no outlier, however well the others fit.
    let usual = if degrees.is_none() { usual.max(1.0) } else { usual };
    let limit =
        two_sided_limit(FALSE_ALARM / count.max(1) as f64, degrees.map(|degrees| degrees - 1.0));
    // A polynomial's noise is its residuals' own, so the row's part can be taken out of it again.
    let against_the_others = |size: f64| match (degrees, candidate.fitted.residual_squares) {
        (Some(degrees), Some(_)) => {
            size * ((degrees - 1.0) / (degrees - size * size).max(0.0)).sqrt()
        }
        _ => size,
    };
    residuals.retain(|&Residual { error, std_devs, .. }| {
        let size = std_devs.abs();
        let stands_alone = against_the_others(size) > limit
            && (count < LEAST_FOR_A_MEDIAN || size > LEAST_RATIO * usual);
        error.abs() > ROUNDING
            && (stands_alone || count >= LEAST_FOR_A_MEDIAN && size > strictness.ratio() * usual)
    });
    residuals.sort_by(|a, b| b.std_devs.abs().total_cmp(&a.std_devs.abs()));
    residuals.iter().map(|residual| residual.row).collect()
}
