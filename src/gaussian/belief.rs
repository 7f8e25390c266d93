//! Gaussians over weights, in the form that the weight view updates.

use super::Gaussian;
use crate::error::Result;
use crate::linalg::{self, At, Equation, RowFactor, RowSystem, packed_len, squares_over};
use crate::scalar::{Real, const_ops};
use core::array;

/// A mean and a variance. Several outputs have an array of means, and share the variance. Unnameable outside.
#[derive(Clone, Copy, Debug)]
pub struct Moments<T, Mean = T> {
    pub mean: Mean,
    pub variance: T,
}

/// A Gaussian over w as independent statements Gᵢ·w ~ N(θᵢ, vᵢ): a factor, and a right-hand side for each of
/// R outputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WeightBelief<T: Real, const F: usize, const R: usize = 1> {
    /// G and v.
    pub factor: RowFactor<T, F>,
    /// θ.
    pub targets: [[T; R]; F],
}

impl<T: Real, const F: usize, const R: usize> WeightBelief<T, F, R> {
    pub const ZERO: Self = Self { factor: RowFactor::ZERO, targets: [[T::ZERO; R]; F] };

    #[inline(always)]
    pub fn system(&mut self) -> RowSystem<'_, T, F, R> {
        RowSystem { factor: &mut self.factor, sides: &mut self.targets }
    }

    /// The distribution of φᵀw for each output, at F²/2 multiplications. Leaves G⁻ᵀφ in `features`.
    #[inline(always)]
    pub fn project_each(&self, features: &mut [T]) -> Moments<T, [T; R]> {
        self.add_projection(features, Moments { mean: [-T::ZERO; R], variance: -T::ZERO })
    }

    /// The means of [`project_each`](Self::project_each), with the same bits.
    #[inline(always)]
    pub fn project_means(&self, features: &mut [T]) -> [T; R] {
        let zero = Equation { values: [-T::ZERO; R], variance: T::ZERO };
        self.factor.project::<R, false>(&self.targets, features, zero).values
    }

    /// [`project_each`](Self::project_each), added to `sum` term by term, in the order of an update.
    #[inline(always)]
    pub fn add_projection(
        &self,
        features: &mut [T],
        sum: Moments<T, [T; R]>,
    ) -> Moments<T, [T; R]> {
        let sum = Equation { values: sum.mean, variance: sum.variance };
        let Equation { values, variance } =
            self.factor.project::<R, true>(&self.targets, features, sum);
        Moments { mean: values, variance }
    }

    /// The means of the first `len` weights, G⁻¹θ.
    pub fn means(&self, len: usize) -> [[T; R]; F] {
        let mut means = self.targets;
        self.factor.solve(linalg::front_mut(&mut means, len));
        means
    }

    /// How far zero is from the first `len` statements, as Σ θᵢ²/vᵢ.
    pub fn misfit_of_zero(&self, len: usize) -> T {
        let statements =
            linalg::front(&self.targets, len).iter().zip(linalg::diagonal(&self.factor));
        statements
            .map(|(values, variance)| squares_over(values, variance.at_least(T::SMALLEST)))
            .sum()
    }

    /// The belief about one output.
    pub fn output(&self, output: usize) -> WeightBelief<T, F> {
        WeightBelief { factor: self.factor, targets: self.targets.map(|row| [*row.at(output)]) }
    }
}

impl<T: Real, const F: usize> WeightBelief<T, F> {
    /// Whether the weights are independent, and each has a mean of zero.
    pub const fn is_plain(&self) -> bool {
        let (mut factor, mut row, mut index, mut is_plain) = (self.factor, 0, 0, true);
        while index < packed_len(F) {
            let is_last = index + 1 == packed_len(row + 1);
            let number = if is_last { self.targets[row][0] } else { factor.items_mut()[index] };
            is_plain &= const_ops::is_non_negative(number) && !const_ops::is_positive(number);
            (row, index) = (row + is_last as usize, index + 1);
        }
        is_plain
    }

    /// The same belief about each of R outputs.
    pub const fn repeated<const R: usize>(&self) -> WeightBelief<T, F, R> {
        let (mut targets, mut i) = ([[T::ZERO; R]; F], 0);
        while i < F {
            targets[i] = [self.targets[i][0]; R];
            i += 1;
        }
        WeightBelief { factor: self.factor, targets }
    }

    /// [`project_each`](Self::project_each) for the one output.
    #[inline(always)]
    pub fn project(&self, features: &mut [T]) -> Moments<T> {
        let Moments { mean: [mean], variance } = self.project_each(features);
        Moments { mean, variance }
    }

    /// The covariance of two projections, from what [`project`](Self::project) left of their features.
    pub fn covariance(&self, a: &[T], b: &[T]) -> T {
        linalg::weighted_dot(linalg::diagonal(&self.factor), a, b)
    }

    /// [`means`](Self::means) for the one output.
    pub fn mean(&self, len: usize) -> [T; F] {
        self.means(len).map(|[mean]| mean)
    }

    /// Replaces φ with Σφ.
    pub fn apply_covariance(&self, features: &mut [T]) {
        self.project(features);
        features
            .iter_mut()
            .zip(linalg::diagonal(&self.factor))
            .for_each(|(x, variance)| *x *= variance);
        self.factor.solve(features.as_chunks_mut::<1>().0);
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
