//! Gaussians over weights, in the form that the weight view updates.

use super::Gaussian;
use crate::error::Result;
use crate::linalg::{self, At, Equation, RowFactor, RowSystem};
use crate::scalar::Real;
use core::array;

/// A mean and a variance.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moments<T> {
    pub mean: T,
    pub variance: T,
}

/// A Gaussian over w as independent statements Gᵢ·w ~ N(θᵢ, vᵢ): a factor and its right-hand side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WeightBelief<T: Real, const F: usize> {
    /// G and v.
    pub factor: RowFactor<T, F>,
    /// θ.
    pub targets: [T; F],
}

impl<T: Real, const F: usize> WeightBelief<T, F> {
    pub const ZERO: Self = Self { factor: RowFactor::ZERO, targets: [T::ZERO; F] };

    #[inline(always)]
    pub fn system(&mut self) -> RowSystem<'_, T, F, 1> {
        RowSystem { factor: &mut self.factor, sides: self.targets.as_chunks_mut().0 }
    }

    /// The distribution of φᵀw, at F²/2 multiplications. Leaves G⁻ᵀφ in `features`.
    #[inline(always)]
    pub fn project(&self, features: &mut [T]) -> Moments<T> {
        self.add_projection(features, Moments { mean: -T::ZERO, variance: -T::ZERO })
    }

    /// [`project`](Self::project), added to `sum` term by term, in the order of an update.
    #[inline(always)]
    pub fn add_projection(&self, features: &mut [T], sum: Moments<T>) -> Moments<T> {
        let sum = Equation { values: [sum.mean], variance: sum.variance };
        let Equation { values: [mean], variance } =
            self.factor.project(self.targets.as_chunks().0, features, sum);
        Moments { mean, variance }
    }

    /// The covariance of two projections, from what [`project`](Self::project) left of their features.
    pub fn covariance(&self, a: &[T], b: &[T]) -> T {
        linalg::weighted_dot(linalg::diagonal(&self.factor), a, b)
    }

    /// The mean of the first `len` weights, G⁻¹θ.
    pub fn mean(&self, len: usize) -> [T; F] {
        let mut mean = self.targets;
        self.solve(linalg::front_mut(&mut mean, len));
        mean
    }

    /// How far zero is from the first `len` statements, as Σ θᵢ²/vᵢ.
    pub fn misfit_of_zero(&self, len: usize) -> T {
        let statements =
            linalg::front(&self.targets, len).iter().zip(linalg::diagonal(&self.factor));
        statements.map(|(&value, variance)| value / variance.at_least(T::SMALLEST) * value).sum()
    }

    /// Replaces φ with Σφ.
    pub fn apply_covariance(&self, features: &mut [T]) {
        self.project(features);
        features
            .iter_mut()
            .zip(linalg::diagonal(&self.factor))
            .for_each(|(x, variance)| *x *= variance);
        self.solve(features);
    }

    /// Replaces x with G⁻¹x.
    fn solve(&self, x: &mut [T]) {
        self.factor.solve(x.as_chunks_mut::<1>().0);
    }

    /// The joint distribution of `M` projections.
    pub fn joint<const M: usize>(&self, mut features: [[T; F]; M]) -> Result<Gaussian<T, M>> {
        let mean = array::from_fn(|i| self.project(&mut features[i]).mean);
        Gaussian::derived(mean, |i, j| self.covariance(features.at(i), features.at(j)))
    }

    pub fn to_gaussian(self) -> Result<Gaussian<T, F>> {
        self.joint(array::from_fn(|i| array::from_fn(|j| if i == j { T::ONE } else { T::ZERO })))
    }
}
