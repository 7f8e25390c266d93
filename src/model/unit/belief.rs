//! What a unit knows of the weights of its modes.
//!
//! The covariance is U D Uᵀ, and a reading changes it by Bierman's update. A unit starts out thousands of times less
//! certain than one reading makes it, which `f32` could not follow in a plain covariance.

use super::prior::MODES;
use crate::scalar::{Real, real};

#[derive(Clone, Copy, Debug)]
pub(super) struct Belief<T> {
    pub weights: [T; MODES],
    /// Each column of U above its diagonal, and in the diagonal's place that column's entry of D.
    columns: [[T; MODES]; MODES],
}

impl<T: Real> Belief<T> {
    pub const fn new(variances: [T; MODES]) -> Self {
        let (mut columns, mut mode) = ([[T::ZERO; MODES]; MODES], 0);
        while mode < MODES {
            columns[mode][mode] = variances[mode];
            mode += 1;
        }
        Self { weights: [T::ZERO; MODES], columns }
    }

    pub fn mean(&self, modes: &[T; MODES]) -> T {
        self.weights.iter().zip(modes).fold(T::ZERO, |sum, (&weight, &mode)| sum + weight * mode)
    }

    pub fn variance(&self, modes: &[T; MODES]) -> T {
        (0..MODES).fold(T::ZERO, |sum, column| {
            let along = self.along(column, modes);
            sum + along * along * self.columns[column][column]
        })
    }

    /// Returns one entry of the product of Uᵀ and `modes`.
    #[inline(always)]
    fn along(&self, column: usize, modes: &[T; MODES]) -> T {
        (0..column).fold(modes[column], |sum, row| sum + self.columns[column][row] * modes[row])
    }

    /// Learns a `residual` whose noise has the variance `noise`. Returns the residual's log density, up to a constant.
    pub fn learn(&mut self, modes: &[T; MODES], residual: T, noise: T) -> T {
        let (surprise, mut variance, mut gains) =
            (residual - self.mean(modes), noise, [T::ZERO; MODES]);
        for column in 0..MODES {
            let (along, before) = (self.along(column, modes), variance);
            let own = &mut self.columns[column];
            gains[column] = own[column] * along;
            variance += gains[column] * along;
            own[column] *= before / variance;
            for row in 0..column {
                let entry = own[row];
                own[row] -= gains[row] * along / before;
                gains[row] += entry * gains[column];
            }
        }
        for (weight, gain) in self.weights.iter_mut().zip(gains) {
            *weight += gain * (surprise / variance);
        }
        (variance.ln() + surprise * surprise / variance) * real(-0.5)
    }
}
