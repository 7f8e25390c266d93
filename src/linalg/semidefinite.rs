//! Small matrices that may be singular: classifying them, and splitting them into components.

use super::{At, PanelFactor, packed_positions};
use crate::error::{Error, ensure};
use crate::scalar::{Real, real};
use core::array;

/// Whether a square matrix is a valid covariance, and if not, why not. It comes from [`Definiteness::of`].
///
/// Eigenvalues are judged after scaling the diagonal to 1, and those within 8Nε of zero count as
/// zero, so the answer depends neither on units nor on rounding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Definiteness {
    /// An entry is NaN or infinite.
    NonFinite,
    /// The matrix differs from its transpose.
    Asymmetric,
    /// Symmetric, with a negative eigenvalue.
    Indefinite,
    /// Symmetric, with all eigenvalues ≥ 0 and some equal to 0.
    Singular,
    /// Symmetric, with all eigenvalues > 0.
    PositiveDefinite,
}

impl Definiteness {
    /// Classifies a matrix, at O(N³).
    pub fn of<T: Real, const N: usize>(matrix: &nalgebra::SMatrix<T, N, N>) -> Self {
        definiteness(&matrix.data.0)
    }

    /// Whether the matrix is finite and equals its transpose.
    pub fn is_symmetric(self) -> bool {
        !matches!(self, Self::NonFinite | Self::Asymmetric)
    }

    /// Whether the matrix is symmetric with all eigenvalues ≥ 0, which makes it a valid covariance.
    pub fn is_positive_semi_definite(self) -> bool {
        matches!(self, Self::Singular | Self::PositiveDefinite)
    }

    /// Whether the matrix is symmetric with all eigenvalues > 0.
    pub fn is_invertible(self) -> bool {
        self == Self::PositiveDefinite
    }
}

/// Returns the share of a diagonal entry that rounding can explain in a matrix of this size. Such an entry is a sum of
/// `size` terms, each of which has been through a few operations.
pub(crate) fn rounding_level<T: Real>(size: usize) -> T {
    T::from_count(size) * real(8.0) * T::EPSILON
}

pub(crate) fn definiteness<T: Real, const N: usize>(matrix: &[[T; N]; N]) -> Definiteness {
    if !matrix.as_flattened().iter().all(|entry| entry.is_finite()) {
        return Definiteness::NonFinite;
    }
    let level = rounding_level::<T>(N);
    let scales: [T; N] = array::from_fn(|i| matrix[i][i].abs().sqrt());
    let entry = |i, j| *matrix.at(i).at(j);
    let scale = |i| *scales.at(i);
    let is_asymmetric = |(i, j)| {
        let bound = (scale(i) * scale(j)).at_least(entry(i, j).abs());
        (entry(i, j) - entry(j, i)).abs() > level * bound
    };
    if packed_positions(N).any(is_asymmetric) {
        return Definiteness::Asymmetric;
    }

    // A factorisation succeeds only if every eigenvalue is positive, so lower them all by `floor` and try one.
    let all_above = |floor: T| {
        let shifted = |i: usize, j: usize| {
            let scaled =
                if entry(i, j) == T::ZERO { T::ZERO } else { entry(i, j) / scale(i) / scale(j) };
            if i == j { scaled - floor } else { scaled }
        };
        let positive = |pivot: T| ensure(pivot > T::ZERO, Error::Singular).map(|()| T::ONE / pivot);
        let mut factor = PanelFactor::<T, N>::EMPTY;
        (0..N).all(|i| factor.push_row_of(|j| shifted(i, j), positive).is_ok())
    };
    if all_above(level) {
        Definiteness::PositiveDefinite
    } else if all_above(-level) {
        Definiteness::Singular
    } else {
        Definiteness::Indefinite
    }
}

/// Splits a covariance into Σ variance · direction directionᵀ, by Cholesky's method with pivoting.
///
/// What rounding can explain is left out. Equal rows get equal entries in every direction.
pub(crate) fn for_each_component<T: Real, const N: usize>(
    covariance: &[[T; N]; N],
    mut visit: impl FnMut(T, &[T; N]),
) {
    let mut rest = *covariance;
    for _ in 0..N {
        let (mut pivot, mut largest_share) = (N, rounding_level(N));
        for i in 0..N {
            let share = rest[i][i] / covariance[i][i];
            if share > largest_share && rest[i][i] > T::ZERO {
                (pivot, largest_share) = (i, share);
            }
        }
        let Some(&pivot_row) = rest.get(pivot) else { return };
        let variance = pivot_row[pivot];
        let direction: [T; N] = array::from_fn(|i| {
            // No component may take more of an entry's variance than is left.
            let limit = (rest[i][i].at_least(T::ZERO) / variance).sqrt();
            (rest[i][pivot] / variance).at_least(-limit).at_most(limit)
        });
        visit(variance, &direction);
        for (row, &share) in rest.iter_mut().zip(&direction) {
            for (entry, &taken) in row.iter_mut().zip(&pivot_row) {
                *entry -= share * taken;
            }
        }
    }
}
