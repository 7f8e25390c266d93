//! The multivariate normal distribution.

mod algebra;
mod belief;
mod prior;

pub(crate) use belief::{Moments, WeightBelief};
pub use prior::WeightPrior;

use crate::error::{Error, Result, ensure};
use crate::input::{IntoInput, StoredInput, entries, finite, vector};
use crate::linalg::Padded;
use crate::linalg::{self, Definiteness, PanelFactor};
use crate::scalar::{Real, log_normal_density};
use core::array;
use nalgebra::{ArrayStorage, SMatrix, SVector};

/// The normal distribution N(μ, Σ) of N components. Σ may be singular.
///
/// ```
/// use picogp::{Gaussian, nalgebra::Matrix2};
///
/// let joint = Gaussian::new([0.0, 1.0], Matrix2::new(2.0, 1.0, 1.0, 4.0))?;
/// let first = joint.conditional([0], [1], [3.0])?; // component 0, given that component 1 is 3
/// assert_eq!((first.mean()[0], first.covariance()[0]), (0.5, 1.75));
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gaussian<T: Real, const N: usize> {
    mean: SVector<T, N>,
    covariance: SMatrix<T, N, N>,
}

impl<T: Real, const N: usize> Gaussian<T, N> {
    /// Creates the distribution N(mean, covariance). Costs O(N³).
    ///
    /// # Errors
    /// [`Error::NonFiniteMean`], [`Error::NonFiniteCovariance`], [`Error::NotSymmetric`] or
    /// [`Error::NotPositiveSemiDefinite`], as judged by [`Definiteness`].
    pub fn new(mean: impl IntoInput<SVector<T, N>>, covariance: SMatrix<T, N, N>) -> Result<Self> {
        let mean = finite(mean).map_err(|_| Error::NonFiniteMean)?;
        match Definiteness::of(&covariance) {
            Definiteness::NonFinite => Err(Error::NonFiniteCovariance),
            Definiteness::Asymmetric => Err(Error::NotSymmetric),
            Definiteness::Indefinite => Err(Error::NotPositiveSemiDefinite),
            _ => Ok(Self { mean, covariance: symmetric(|i, j| covariance.data.0[j][i]) }),
        }
    }

    /// Creates a distribution from a computed mean and the lower triangle of a computed covariance. If rounding has
    /// made the covariance indefinite, it is repaired.
    pub(crate) fn derived(mean: [T; N], lower: impl Fn(usize, usize) -> T) -> Result<Self> {
        let (mean, mut covariance) = (vector(mean), symmetric(lower));
        let definiteness = Definiteness::of(&covariance);
        let is_finite =
            mean.nan_unless_finite() == T::ZERO && definiteness != Definiteness::NonFinite;
        ensure(is_finite, Error::Overflow)?;
        if definiteness == Definiteness::Indefinite {
            let mut rebuilt = [[T::ZERO; N]; N];
            linalg::for_each_component(&covariance.data.0, |variance, direction| {
                for (row, &a) in rebuilt.iter_mut().zip(direction) {
                    for (entry, &b) in row.iter_mut().zip(direction) {
                        *entry += a * b * variance;
                    }
                }
            });
            covariance.data.0 = rebuilt;
        }
        Ok(Self { mean, covariance })
    }

    /// Returns the mean μ.
    pub const fn mean(&self) -> &SVector<T, N> {
        &self.mean
    }

    /// Returns the covariance Σ.
    pub const fn covariance(&self) -> &SMatrix<T, N, N> {
        &self.covariance
    }

    /// Returns the standard deviation of each component, √Σᵢᵢ.
    pub fn std_devs(&self) -> SVector<T, N> {
        vector(array::from_fn(|i| self.entry(i, i).sqrt()))
    }

    /// Returns the log density at `x`: −½ (x − μ)ᵀΣ⁻¹(x − μ) − ½ ln |2πΣ|. Costs O(N³).
    ///
    /// # Errors
    /// [`Error::Singular`] if there is no density, [`Error::NonFiniteInput`], [`Error::Overflow`].
    pub fn log_density(&self, x: impl IntoInput<SVector<T, N>>) -> Result<T> {
        let x = finite(x)?;
        ensure(Definiteness::of(&self.covariance).is_invertible(), Error::Singular)?;
        let mut residual =
            Padded::new(array::from_fn(|i| entries(&x)[i] - entries(&self.mean)[i]), T::ZERO);
        let factor = factor::<T, N>(|i, j| self.entry(i, j))?;
        factor.forward(&mut residual);
        let terms = residual.iter().zip(factor.reciprocals());
        let density: T = terms.map(|(&z, &r)| log_normal_density(z, T::ONE / r)).sum();
        ensure(density.is_finite(), Error::Overflow)?;
        Ok(density)
    }

    /// Draws a random sample. Costs O(N³), and in `f32` uses `f64` to make its standard normal numbers.
    ///
    /// Those numbers come from rand_distr, so their last bits may change where another crate turns on the feature `std`
    /// of num-traits. [`sample_with`](Self::sample_with) has the same bits everywhere.
    pub fn sample(&self, rng: &mut (impl rand_core::Rng + ?Sized)) -> SVector<T, N> {
        self.sample_with(|| T::standard_normal(rng))
    }

    /// Draws the sample μ + Bz, where BBᵀ = Σ, from your own source of standard normal numbers z.
    /// Asks for at most N of them.
    pub fn sample_with(&self, mut standard_normal: impl FnMut() -> T) -> SVector<T, N> {
        let mut draw = *entries(&self.mean);
        linalg::for_each_component(&self.covariance.data.0, |variance, direction| {
            let amount = variance.sqrt() * standard_normal();
            draw.iter_mut().zip(direction).for_each(|(x, &share)| *x += amount * share);
        });
        vector(draw)
    }

    /// Returns Σᵢⱼ, for indices that the caller has checked.
    pub(crate) fn entry(&self, i: usize, j: usize) -> T {
        self.covariance.data.0.get(j).and_then(|column| column.get(i)).copied().unwrap_or(T::NAN)
    }
}

/// Returns the symmetric matrix with this lower triangle.
fn symmetric<T: Real, const N: usize>(lower: impl Fn(usize, usize) -> T) -> SMatrix<T, N, N> {
    let mut columns = [[T::ZERO; N]; N];
    for i in 0..N {
        for j in 0..i + 1 {
            let entry = lower(i, j);
            (columns[i][j], columns[j][i]) = (entry, entry);
        }
    }
    SMatrix::from_array_storage(ArrayStorage(columns))
}

/// Factors a covariance. A pivot that is zero but for rounding gets 0 as its reciprocal.
fn factor<T: Real, const N: usize>(entry: impl Fn(usize, usize) -> T) -> Result<PanelFactor<T, N>> {
    let mut factor = PanelFactor::EMPTY;
    for i in 0..N {
        factor.push_row_of(
            |j| entry(i, j),
            |pivot| {
                let is_zero = pivot <= linalg::rounding_level::<T>(i) * entry(i, i);
                let reciprocal = if is_zero { T::ZERO } else { T::ONE / pivot };
                ensure(reciprocal.is_finite(), Error::Overflow).map(|()| reciprocal)
            },
        )?;
    }
    Ok(factor)
}
