//! Gaussians from Gaussians: marginals, conditionals, affine maps and sums.

use super::{Gaussian, factor, symmetric};
use crate::error::{Error, Result, ensure};
use crate::input::{IntoInput, entries, finite, vector};
use crate::linalg::Padded;
use crate::linalg::{self, At};
use crate::scalar::{Real, real};
use core::array;
use nalgebra::{SMatrix, SVector};

impl<T: Real, const N: usize> Gaussian<T, N> {
    /// Returns the marginal of the `K` components from `START` on. A block that does not fit does not compile.
    ///
    /// ```compile_fail
    /// # let three = picogp::Gaussian::<f32, 3>::new([0.0; 3], Default::default()).unwrap();
    /// three.block::<2, 2>();
    /// ```
    pub fn block<const START: usize, const K: usize>(&self) -> Gaussian<T, K> {
        const { assert!(START + K <= N, "the block reaches past the Gaussian's last component") };
        self.select(array::from_fn(|i| START + i))
    }

    /// Returns the marginal of the chosen components, in the order given.
    ///
    /// # Errors
    /// [`Error::IndexOutOfRange`].
    pub fn marginal<const K: usize>(&self, components: [usize; K]) -> Result<Gaussian<T, K>> {
        ensure(components.iter().all(|&i| i < N), Error::IndexOutOfRange)?;
        Ok(self.select(components))
    }

    fn select<const K: usize>(&self, components: [usize; K]) -> Gaussian<T, K> {
        let mean = components.map(|i| entries(&self.mean).get(i).copied().unwrap_or(T::NAN));
        let covariance = symmetric(|i, j| self.entry(*components.at(i), *components.at(j)));
        Gaussian { mean: vector(mean), covariance }
    }

    /// Returns the distribution of the components A = `of`, once the components B = `given` are known to be `values`:
    /// N(μA + ΣAB ΣBB⁻¹(xB − μB), ΣAA − ΣAB ΣBB⁻¹ ΣBA). Costs O((A + B)³).
    ///
    /// # Errors
    /// [`Error::Singular`] if ΣBB is singular and rules the values out,
    /// [`Error::IndexOutOfRange`], [`Error::NonFiniteInput`], [`Error::Overflow`].
    pub fn conditional<const A: usize, const B: usize>(
        &self,
        of: [usize; A],
        given: [usize; B],
        values: impl IntoInput<SVector<T, B>>,
    ) -> Result<Gaussian<T, A>> {
        let (a, b, values) = (self.marginal(of)?, self.marginal(given)?, finite(values)?);
        let factor = factor::<T, B>(|i, j| b.entry(i, j))?;
        let whitened = |x: [T; B]| {
            let mut x = Padded::new(x, T::ZERO);
            factor.forward(&mut x);
            *x.head()
        };

        let values = entries(&values);
        let residuals = whitened(array::from_fn(|i| values[i] - entries(&b.mean)[i]));
        for (i, &reciprocal) in (0..B).zip(factor.reciprocals()) {
            let level = linalg::rounding_level::<T>(B);
            let slack = (level * b.entry(i, i)).sqrt() * real(4.0) + level * values[i].abs();
            ensure(reciprocal > T::ZERO || residuals[i].abs() <= slack, Error::Singular)?;
        }

        let cross = of.map(|i| whitened(given.map(|j| self.entry(i, j))));
        let shift = |i: usize| factor.pivot_dot(cross.at(i), &residuals);
        Gaussian::derived(array::from_fn(|i| entries(&a.mean)[i] + shift(i)), |i, j| {
            a.entry(i, j) - factor.pivot_dot(cross.at(i), cross.at(j))
        })
    }

    /// Returns the distribution of Ax + b: N(Aμ + b, AΣAᵀ). Costs O(KN² + K²N + K³).
    ///
    /// # Errors
    /// [`Error::NonFiniteInput`], [`Error::Overflow`].
    pub fn affine<const K: usize>(
        &self,
        matrix: &SMatrix<T, K, N>,
        offset: impl IntoInput<SVector<T, K>>,
    ) -> Result<Gaussian<T, K>> {
        let offset = finite(offset)?;
        ensure(matrix.data.0.as_flattened().iter().all(|a| a.is_finite()), Error::NonFiniteInput)?;
        let rows: [[T; N]; K] = array::from_fn(|i| matrix.data.0.map(|column| column[i]));
        let spread =
            rows.map(|row| self.covariance.data.0.map(|column| linalg::dot(&row, &column)));
        let mean = |i: usize| linalg::dot(rows.at(i), entries(&self.mean)) + entries(&offset)[i];
        Gaussian::derived(array::from_fn(mean), |i, j| linalg::dot(spread.at(i), rows.at(j)))
    }

    /// Returns the distribution of the sum with an **independent** Gaussian: N(μA + μB, ΣAA + ΣBB). For two parts of
    /// one joint distribution use [`sum_of_components`](Self::sum_of_components).
    ///
    /// # Errors
    /// [`Error::Overflow`].
    pub fn sum_with_independent(&self, other: &Self) -> Result<Self> {
        let mean = array::from_fn(|i| entries(&self.mean)[i] + entries(&other.mean)[i]);
        Self::derived(mean, |i, j| self.entry(i, j) + other.entry(i, j))
    }

    /// Returns the distribution of the sum of two sets of components: N(μA + μB, ΣAA + ΣBB + ΣAB + ΣBA).
    ///
    /// # Errors
    /// [`Error::IndexOutOfRange`], [`Error::Overflow`].
    pub fn sum_of_components<const K: usize>(
        &self,
        a: [usize; K],
        b: [usize; K],
    ) -> Result<Gaussian<T, K>> {
        let (first, second) = (self.marginal(a)?, self.marginal(b)?);
        let cross = |i, j| self.entry(*a.at(i), *b.at(j));
        let mean = array::from_fn(|i| entries(&first.mean)[i] + entries(&second.mean)[i]);
        Gaussian::derived(mean, |i, j| {
            first.entry(i, j) + second.entry(i, j) + cross(i, j) + cross(j, i)
        })
    }
}
