//! What a model answers.

use super::Noise;
use crate::error::{Error, Result, ensure};
use crate::gaussian::Moments;
use crate::linalg::{shifted_by, sum_over};
use crate::scalar::{Real, log_normal_density, nan_unless_finite};

/// The belief about the function's value f* at one input, and about a new reading y* = f* + noise.
///
/// A query that cannot be answered, such as a NaN or an infinity, gives a mean of NaN and an
/// infinite variance. [`try_predict`](crate::Predict::try_predict) names the cause instead.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Prediction<T> {
    /// The mean of both f* and y*.
    pub mean: T,
    /// The variance of the latent f*. Never negative.
    pub variance: T,
    /// The variance of the noise that a new reading would add.
    pub noise_variance: T,
}

impl<T: Real> Prediction<T> {
    pub(crate) const INVALID: Self =
        Self { mean: T::NAN, variance: T::INFINITY, noise_variance: T::INFINITY };

    /// Makes a prediction, if its input and its moments are finite. `input_check` is the input's `nan_unless_finite`.
    #[inline(always)]
    pub(crate) fn new(latent: Moments<T>, noise: Noise<T>, input_check: T) -> Result<Self> {
        let latent = Moments { mean: [latent.mean], variance: latent.variance };
        Self::each(latent, noise, input_check).map(only)
    }

    /// [`new`](Self::new) for each of R outputs.
    #[inline(always)]
    pub(crate) fn each<const R: usize>(
        latent: Moments<T, [T; R]>,
        noise: Noise<T>,
        input_check: T,
    ) -> Result<[Self; R]> {
        let Moments { mean, variance } = latent;
        // The check is zero or NaN, and so it stays zero only if all that it is multiplied by is finite.
        let mut check = input_check;
        for v in 0..R {
            check *= mean[v];
        }
        if check * variance == T::ZERO {
            let mut each =
                [Self { mean: T::ZERO, variance, noise_variance: noise.to_variance() }; R];
            for v in 0..R {
                each[v].mean = mean[v];
            }
            return Ok(each);
        }
        core::hint::cold_path();
        Err(if input_check == T::ZERO { Error::Overflow } else { Error::NonFiniteInput })
    }

    /// A prediction from its three numbers, for a function of your own.
    pub const fn from_parts(mean: T, variance: T, noise_variance: T) -> Self {
        Self { mean, variance, noise_variance }
    }

    /// Whether the query could be answered.
    pub fn is_valid(&self) -> bool {
        self.mean.is_finite()
    }

    /// The standard deviation of the latent f*: how well the function is known.
    pub fn std_dev(&self) -> T {
        self.variance.sqrt()
    }

    /// The variance of a new reading y*.
    pub fn observed_variance(&self) -> T {
        self.variance + self.noise_variance
    }

    /// The standard deviation of a new reading y*. 95% of readings fall within 1.96 such deviations of the mean.
    pub fn observed_std_dev(&self) -> T {
        self.observed_variance().sqrt()
    }

    /// How surprising the reading `y` is.
    ///
    /// # Errors
    /// [`Error::NonFiniteTarget`]; [`Error::NonFiniteMean`] for an invalid prediction;
    /// [`Error::Singular`] if the observed variance is zero; [`Error::Overflow`].
    pub fn score(&self, y: T) -> Result<Score<T>> {
        ensure(self.is_valid(), Error::NonFiniteMean)?;
        ensure(y.is_finite(), Error::NonFiniteTarget)?;
        ensure(self.observed_variance() > T::ZERO, Error::Singular)?;
        let log_density = log_normal_density(y - self.mean, self.observed_variance());
        ensure(log_density.is_finite(), Error::Overflow)?;
        Ok(Score { standardized_residual: (y - self.mean) / self.observed_std_dev(), log_density })
    }
}

/// How well a prediction foresaw a reading.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Score<T> {
    /// (y − mean) / observed standard deviation. Beyond ±4 or so, suspect an outlier.
    pub standardized_residual: T,
    /// ln p(y), under the prediction for a new reading.
    pub log_density: T,
}

/// The derivatives of a prediction with respect to each input.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slopes<X> {
    /// ∂mean/∂x.
    pub mean: X,
    /// ∂variance/∂x.
    pub variance: X,
}

impl<X> Slopes<X> {
    pub(crate) fn checked<T: Real>(self) -> Result<Self>
    where
        X: crate::Input<T>,
    {
        ensure(
            self.mean.nan_unless_finite() + self.variance.nan_unless_finite() == T::ZERO,
            Error::Overflow,
        )?;
        Ok(self)
    }
}

/// Returns the `means`, or NaN where [`Prediction::new`] would give an error. It serves predictions without a variance.
#[inline(always)]
pub(crate) fn means_or_nan<T: Real, const R: usize>(means: [T; R], input_check: T) -> [T; R] {
    shifted_by(means, input_check + sum_over::<T, R>(|v| nan_unless_finite(means[v])))
}

/// Unwraps the answer of a model with one output.
#[inline(always)]
pub(crate) fn only<X>([answer]: [X; 1]) -> X {
    answer
}
