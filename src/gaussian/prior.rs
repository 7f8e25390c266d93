//! The prior of the weight view.

use super::{Gaussian, Triangular, factor};
use crate::error::{Error, Result, ensure, literal};
use crate::identity::Identity;
use crate::input::{IntoInput, entries, finite};
use crate::linalg::{self, front, packed_len};
use crate::scalar::Real;
use crate::scalar::raw::{self, Padded};
use nalgebra::SVector;

/// What is believed of the F weights before any reading: w ~ N(μ, Σp).
///
/// ```
/// use picogp::{Gaussian, WeightPrior, nalgebra::Matrix2};
///
/// const VAGUE: WeightPrior<f32, 2> = WeightPrior::variance(1e6);
/// let near_unit_gain = WeightPrior::variances([0.01, 1.0]).with_mean([1.0, 0.0])?;
/// let correlated = Gaussian::new([1.0, 0.0], Matrix2::new(2.0, 0.5, 0.5, 1.0))?;
/// let any = WeightPrior::from_gaussian(&correlated)?;
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WeightPrior<T: Real, const F: usize>(pub(crate) Triangular<T, F>);

impl<T: Real, const F: usize> WeightPrior<T, F> {
    /// N(0, variance · I), for a literal.
    ///
    /// # Panics
    /// Where [`try_variances`](Self::try_variances) returns an error.
    #[track_caller]
    pub const fn variance(variance: T) -> Self {
        Self::variances([variance; F])
    }

    /// Independent weights with mean 0 and these variances, for literals.
    ///
    /// # Panics
    /// Where [`try_variances`](Self::try_variances) returns an error.
    #[track_caller]
    pub const fn variances(variances: [T; F]) -> Self {
        literal(Self::try_variances(variances))
    }

    /// Independent weights with mean 0 and these variances. A variance of 0 fixes its weight.
    ///
    /// # Errors
    /// [`Error::InvalidVariance`].
    pub const fn try_variances(variances: [T; F]) -> Result<Self> {
        let (mut prior, mut i) = (Triangular::ZERO, 0);
        while i < F {
            if !raw::is_non_negative(variances[i]) {
                return Err(Error::InvalidVariance);
            }
            prior.factor.items_mut()[packed_len(i) + i] = variances[i];
            i += 1;
        }
        Ok(Self(prior))
    }

    /// Any Gaussian, singular or not, such as another model's posterior. Costs O(F³).
    ///
    /// # Errors
    /// [`Error::Overflow`].
    pub fn from_gaussian(gaussian: &Gaussian<T, F>) -> Result<Self> {
        // Σp = L V Lᵀ, so G = L⁻¹.
        let factor = factor::<T, F>(|i, j| gaussian.entry(i, j))?;
        let mut prior = Triangular::ZERO;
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
        Self(prior).with_mean(gaussian.mean())
    }

    /// The same covariance about another mean.
    ///
    /// # Errors
    /// [`Error::NonFiniteMean`], [`Error::Overflow`].
    pub fn with_mean(mut self, mean: impl IntoInput<SVector<T, F>>) -> Result<Self> {
        let mean = *entries(&finite(mean).map_err(|_| Error::NonFiniteMean)?);
        let rows = linalg::rows(&self.0.factor).zip(mean);
        for (target, ((row, _), own)) in self.0.targets.iter_mut().zip(rows) {
            *target = own + linalg::dot(row, front(&mean, row.len()));
            ensure(target.is_finite(), Error::Overflow)?;
        }
        Ok(self)
    }

    pub(crate) fn identify(&self, identity: &mut Identity) {
        identity.values(&self.0.factor).values(&self.0.targets);
    }
}
