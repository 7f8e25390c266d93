//! The marginal likelihood, and the noise that it favours.

use super::{Prior, Regression};
use crate::error::{Error, Result, ensure};
use crate::linalg::{self, front_mut, shifted_by, squares_over};
use crate::model::Noise;
use crate::scalar::{LN_TAU, Real, real};

/// Returns ln σ² of the model's noise, or 0 if it has none. Each reading's log noise is summed relative to this.
fn log_reference<T: Real>(noise: T) -> T {
    if noise > T::ZERO { noise.ln() } else { T::ZERO }
}

/// Returns ln(noise) less the [`log_reference`] of the model's noise. One logarithm serves where
/// their ratio is in range.
pub(super) fn log_ratio<T: Real>(noise: T, model_noise: T) -> T {
    let ratio = noise / model_noise;
    if ratio >= T::SMALLEST && ratio <= T::LARGEST {
        ratio.ln()
    } else {
        noise.ln() - log_reference(model_noise)
    }
}

impl<T: Real, const F: usize, const R: usize> Regression<T, F, R> {
    /// Returns ln p(y) = −½ (misfit + Σ ln 2πσᵢ² + ln |Σp| − ln |Σ|). This form spares each update a logarithm.
    pub fn log_marginal_likelihood(&self, prior: &impl Prior<T>, noise: Noise<T>) -> T {
        let per_reading = real::<T>(LN_TAU) + log_reference(noise.to_variance());
        // Every term counts once for each output, except the misfit, which is already summed over the outputs.
        let outputs = T::from_count(R);
        let mut cost =
            self.misfit.sum / outputs + self.log_noise.sum + self.count.sum * per_reading;
        let variances = linalg::diagonal(&self.weights.factor).zip(self.excess);
        for (index, (variance, excess)) in variances.take(prior.len()).enumerate() {
            let before = prior.statement(index, &mut []).variance / (T::ONE + excess);
            if before > T::ZERO {
                cost += before.at_least(T::SMALLEST).ln() - variance.at_least(T::SMALLEST).ln();
            }
        }
        cost * real(-0.5) * outputs
    }

    /// Returns MacKay's estimate of the noise: the residual sum of squares, divided by the degrees
    /// of freedom that the weights leave.
    pub fn estimate_noise(&self, prior: &impl Prior<T>, noise: Noise<T>) -> Result<Noise<T>> {
        ensure(noise.to_variance() > T::ZERO, Error::InvalidNoise)?;
        let (mut misfit, mut freedom) = (self.misfit.sum, self.count.sum);
        for (index, excess) in self.excess.into_iter().take(prior.len()).enumerate() {
            let mut row = [T::ZERO; F];
            let statement = prior.statement(index, &mut row);
            let variance = statement.variance / (T::ONE + excess);
            if variance > T::ZERO {
                let posterior = self.weights.project_each(front_mut(&mut row, index + 1));
                misfit -= squares_over(&shifted_by(posterior.mean, -statement.mean), variance);
                freedom -= T::ONE - posterior.variance / variance;
            }
        }
        ensure(freedom > real(0.5), Error::NotEnoughData)?;
        let variance =
            noise.to_variance() * (misfit.at_least(T::ZERO) / (freedom * T::from_count(R)));
        Noise::variance(variance).checked().map_err(|_| Error::Overflow)
    }
}
