//! The Kalman filter's two steps.

use super::transition::{Matrix, Transition};
use crate::error::{Error, Result, ensure};
use crate::kernel::state_space::{System, scaled_time};
use crate::linalg::{dot, front};
use crate::model::clock::elapsed;
use crate::scalar::range::{STATE_MARGIN, TARGET_MARGIN};
use crate::scalar::{Compensated, Real, log_normal_density, real, stays_finite};

/// The belief about the state at one time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Filter<T> {
    /// `None` before the first reading.
    pub time: Option<u64>,
    pub mean: [Compensated<T>; 3],
    pub covariance: Matrix<T>,
    pub log_likelihood: Compensated<T>,
}

impl<T: Real> Filter<T> {
    pub const EMPTY: Self = Self {
        time: None,
        mean: [Compensated::ZERO; 3],
        covariance: [[T::ZERO; 3]; 3],
        log_likelihood: Compensated::ZERO,
    };

    /// The belief at a later time: m ← Am and P ← APAᵀ + Q.
    #[inline(always)]
    pub fn advanced<K: System<T>>(&self, kernel: &K, time: u64, longest_gap: u64) -> Result<Self> {
        let tau = scaled_time(elapsed(self.time, time, longest_gap)?, kernel.frequency());
        let step = Transition::new(kernel, tau);
        let apply = |row: &[T; 3], column: &[T; 3]| dot(front(row, K::ORDER), column);

        let mut next = Self { time: Some(time), ..*self };
        let mean = [self.mean[0].sum, self.mean[1].sum, self.mean[2].sum];
        for i in 0..K::ORDER {
            if tau < real(0.5) {
                next.mean[i].add(apply(&step.change[i], &mean));
            } else {
                next.mean[i] =
                    Compensated { sum: apply(&step.transition[i], &mean), carry: T::ZERO };
            }
            let moved = core::array::from_fn(|j| apply(&step.transition[i], &self.covariance[j]));
            for j in 0..i + 1 {
                let entry = apply(&moved, &step.transition[j]) + step.noise[i][j];
                (next.covariance[i][j], next.covariance[j][i]) = (entry, entry);
            }
        }
        Ok(next)
    }

    /// Conditions on a reading of the first state. Call it on a copy: an error leaves it spoilt.
    pub(super) fn update<K: System<T>>(&mut self, kernel: &K, target: T, noise: T) -> Result<()> {
        let (cross, residual) = (self.covariance[0], target - self.mean[0].sum);
        let variance = cross[0] + noise;
        ensure(variance > T::ZERO && cross[0] >= T::ZERO, Error::PrecisionLost)?;
        self.log_likelihood.add(log_normal_density(residual, variance));

        // An exact reading is resolved no finer than the rounding of the prior.
        let mut size = target / (noise + kernel.variance() * T::EPSILON)
            * target
            * real(TARGET_MARGIN / STATE_MARGIN);
        for i in 0..K::ORDER {
            let gain = cross[i] / variance;
            self.mean[i].add(gain * residual);
            for j in 0..i + 1 {
                // As a difference, the first column would cancel when the noise is small.
                let entry =
                    if j == 0 { gain * noise } else { self.covariance[i][j] - gain * cross[j] };
                (self.covariance[i][j], self.covariance[j][i]) = (entry, entry);
            }
            ensure(self.covariance[i][i] >= T::ZERO, Error::PrecisionLost)?;
            size += self.mean[i].sum + self.covariance[i][i];
        }
        ensure(stays_finite(size * real(STATE_MARGIN) + self.log_likelihood.sum), Error::Overflow)
    }
}
