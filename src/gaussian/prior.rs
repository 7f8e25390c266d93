//! The prior of the weight view.

use super::{Gaussian, WeightBelief, factor};
use crate::error::{Error, Result, literal};
use crate::identity::Identity;
use crate::input::entries;
use crate::linalg::Padded;
use crate::linalg::{self, packed_len};
use crate::scalar::Real;
use crate::scalar::const_ops;

/// What is believed of the F weights before any reading: w ~ N(μ, Σp).
///
/// ```
/// use picogp::{Gaussian, WeightPrior, nalgebra::Matrix2};
///
/// const VAGUE: WeightPrior<f32, 2> = WeightPrior::variance(1e6);
/// const FACTORY: WeightPrior<f32, 2> = WeightPrior::variances([0.01, 1.0]).with_mean([1.0, 0.0]);
/// let correlated = Gaussian::new([1.0, 0.0], Matrix2::new(2.0, 0.5, 0.5, 1.0))?;
/// let any = WeightPrior::from_gaussian(&correlated)?;
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WeightPrior<T: Real, const F: usize>(pub(crate) WeightBelief<T, F>);

impl<T: Real, const F: usize> WeightPrior<T, F> {
    /// Creates independent weights with mean 0 and one literal variance: N(0, variance · I).
    ///
    /// # Panics
    /// Where [`try_variance`](Self::try_variance) returns an error.
    #[track_caller]
    pub const fn variance(variance: T) -> Self {
        literal(Self::try_variance(variance))
    }

    /// Creates independent weights with mean 0 and one variance: N(0, variance · I).
    ///
    /// # Errors
    /// [`Error::InvalidVariance`].
    pub const fn try_variance(variance: T) -> Result<Self> {
        Self::try_variances([variance; F])
    }

    /// Creates independent weights with mean 0 and these literal variances.
    ///
    /// # Panics
    /// Where [`try_variances`](Self::try_variances) returns an error.
    #[track_caller]
    pub const fn variances(variances: [T; F]) -> Self {
        literal(Self::try_variances(variances))
    }

    /// Creates independent weights with mean 0 and these variances. A variance of 0 fixes its weight.
    ///
    /// # Errors
    /// [`Error::InvalidVariance`].
    pub const fn try_variances(variances: [T; F]) -> Result<Self> {
        let (mut prior, mut i) = (WeightBelief::ZERO, 0);
        while i < F {
            if !const_ops::is_non_negative(variances[i]) {
                return Err(Error::InvalidVariance);
            }
            prior.factor.items_mut()[packed_len(i) + i] = variances[i];
            i += 1;
        }
        Ok(Self(prior))
    }

    /// Creates a prior from any Gaussian, singular or not, such as another model's posterior. Costs O(F³).
    ///
    /// # Errors
    /// [`Error::Overflow`].
    pub fn from_gaussian(gaussian: &Gaussian<T, F>) -> Result<Self> {
        // Σp = L V Lᵀ, so G = L⁻¹.
        let factor = factor::<T, F>(|i, j| gaussian.entry(i, j))?;
        let mut prior = WeightBelief::ZERO;
        for (j, &reciprocal) in factor.reciprocals().iter().enumerate() {
            let mut column = Padded::unit(j);
            factor.forward(&mut column);
            let variance = if reciprocal > T::ZERO { T::ONE / reciprocal } else { T::ZERO };
            for ((row, diagonal), &entry) in
                linalg::rows_mut(&mut prior.factor).zip(&*column).skip(j)
            {
                match row.get_mut(j) {
                    Some(left) => *left = entry,
                    None => *diagonal = variance,
                }
            }
        }
        Self(prior).try_with_mean(*entries(gaussian.mean()))
    }

    /// Returns the prior with this literal mean, and its covariance unchanged.
    ///
    /// # Panics
    /// Where [`try_with_mean`](Self::try_with_mean) returns an error.
    #[track_caller]
    pub const fn with_mean(self, mean: [T; F]) -> Self {
        literal(self.try_with_mean(mean))
    }

    /// Returns the prior with this mean, and its covariance unchanged.
    ///
    /// # Errors
    /// [`Error::NonFiniteMean`], [`Error::Overflow`].
    pub const fn try_with_mean(mut self, mean: [T; F]) -> Result<Self> {
        // θ = Gμ.
        let (mut rows, mut i) = (&*self.0.factor.items_mut(), 0);
        while i < F
            && let Some((row, rest)) = rows.split_at_checked(i + 1)
        {
            let (mut target, mut k) = (mean[i], 0);
            while k < i {
                target = const_ops::add(target, const_ops::multiply(row[k], mean[k]));
                k += 1;
            }
            if !const_ops::is_finite(target) {
                return Err(if const_ops::is_finite(mean[i]) {
                    Error::Overflow
                } else {
                    Error::NonFiniteMean
                });
            }
            (self.0.targets[i], rows) = ([target], rest);
            i += 1;
        }
        Ok(self)
    }

    pub(crate) fn identify(&self, identity: &mut Identity) {
        identity.values(&self.0.factor).values(self.0.targets.as_flattened());
    }
}
