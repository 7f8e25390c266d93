//! Gaussians over weights, in the triangular form that the weight view updates.

use super::{Gaussian, factor};
use crate::error::{Error, Result, ensure, literal};
use crate::identity::Identity;
use crate::input::{IntoInput, entries, finite};
use crate::linalg::{self, front, packed_len};
use crate::scalar::Real;
use crate::scalar::raw::{self, Triangle};
use core::array;
use nalgebra::SVector;

/// A mean and a variance.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moments<T> {
    pub mean: T,
    pub variance: T,
}

/// A Gaussian over w as independent statements Gᵢ·w ~ N(θᵢ, vᵢ), with G unit lower triangular.
///
/// This is the factor GᵀV⁻¹G of the precision. Its diagonal holds the reciprocal pivots v, so a
/// weight that is known exactly is no special case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Triangular<T: Real, const F: usize> {
    pub factor: Triangle<T, F>,
    pub targets: [T; F],
}

impl<T: Real, const F: usize> Triangular<T, F> {
    pub const ZERO: Self = Self { factor: Triangle::ZERO, targets: [T::ZERO; F] };

    /// The distribution of φᵀw, at F²/2 multiplications. Leaves G⁻ᵀφ in `features`.
    #[inline(always)]
    pub fn project(&self, features: &mut [T]) -> Moments<T> {
        linalg::backward_inline(&self.factor, features);
        Moments {
            mean: linalg::dot(features, &self.targets),
            variance: linalg::pivot_dot(&self.factor, features, features),
        }
    }

    /// The mean of the first `len` weights, G⁻¹θ.
    pub fn mean(&self, len: usize) -> [T; F] {
        let mut mean = self.targets;
        linalg::forward(&self.factor, linalg::front_mut(&mut mean, len));
        mean
    }

    /// Replaces φ with Σφ.
    pub fn apply_covariance(&self, features: &mut [T]) {
        linalg::backward(&self.factor, features);
        linalg::scale(&self.factor, features);
        linalg::forward(&self.factor, features);
    }

    /// The joint distribution of `M` projections.
    pub fn joint<const M: usize>(&self, mut features: [[T; F]; M]) -> Result<Gaussian<T, M>> {
        let mean = array::from_fn(|i| self.project(&mut features[i]).mean);
        Gaussian::derived(mean, |i, j| linalg::pivot_dot(&self.factor, &features[i], &features[j]))
    }

    pub fn to_gaussian(self) -> Result<Gaussian<T, F>> {
        self.joint(array::from_fn(|i| array::from_fn(|j| if i == j { T::ONE } else { T::ZERO })))
    }
}

/// What is believed of the F weights before any reading: w ~ N(μ, Σp).
///
/// ```
/// use picogp::{Gaussian, WeightPrior, nalgebra::matrix};
///
/// const VAGUE: WeightPrior<f32, 2> = WeightPrior::variance(1e6);
/// let near_unit_gain = WeightPrior::variances([0.01, 1.0]).with_mean([1.0, 0.0])?;
/// let correlated = Gaussian::new([1.0, 0.0], matrix![2.0, 0.5; 0.5, 1.0])?;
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
        let mut factor = factor::<T, F>(|i, j| gaussian.entry(i, j))?;
        linalg::invert_unit_triangle(&mut factor, F);
        for (_, diagonal) in linalg::rows_mut(&mut factor).filter(|(_, d)| **d > T::ZERO) {
            *diagonal = T::ONE / *diagonal;
        }
        Self(Triangular { factor, targets: [T::ZERO; F] }).with_mean(gaussian.mean())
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
