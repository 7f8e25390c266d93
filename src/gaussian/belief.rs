//! Gaussians over weights, in the form that the weight view updates.

use super::Gaussian;
use crate::error::Result;
use crate::linalg::{self, At, Equation, RowFactor, RowSystem, packed_len, squares_over};
use crate::scalar::{Real, const_ops};
use core::array;

/// A mean and a variance. Several outputs have an array of means, and share the variance. Other
/// crates cannot name this type.
#[derive(Clone, Copy, Debug)]
pub struct Moments<T, Mean = T> {
    pub mean: Mean,
    pub variance: T,
}

/// A Gaussian over the weights w, held as independent statements Gᵢ·w ~ N(θᵢ, vᵢ). The R outputs share the factor, and
/// each has its own right-hand side θ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WeightBelief<T: Real, const F: usize, const R: usize = 1> {
    /// The statements' coefficients G and their variances v.
    pub factor: RowFactor<T, F>,
    /// The statements' right-hand sides θ, for each output.
    pub targets: [[T; R]; F],
}

impl<T: Real, const F: usize, const R: usize> WeightBelief<T, F, R> {
    pub const ZERO: Self = Self { factor: RowFactor::ZERO, targets: [[T::ZERO; R]; F] };

    #[inline(always)]
    pub fn system(&mut self) -> RowSystem<'_, T, F, R> {
        RowSystem { factor: &mut self.factor, sides: &mut self.targets }
    }

    /// Returns the distribution of φᵀw for each output, at F²/2 multiplications. Leaves G⁻ᵀφ in `features`.
    #[inline(always)]
    pub fn project_each(&self, features: &mut [T]) -> Moments<T, [T; R]> {
        self.add_projection(features, Moments { mean: [-T::ZERO; R], variance: -T::ZERO })
    }

    /// Returns only the means of [`project_each`](Self::project_each), with the same bits.
    #[inline(always)]
    pub fn project_means(&self, features: &mut [T]) -> [T; R] {
        let zero = Equation { values: [-T::ZERO; R], variance: T::ZERO };
        self.factor.project::<R, false>(&self.targets, features, zero).values
    }

    /// Adds the result of [`project_each`](Self::project_each) to `sum` term by term, in the order that an update uses.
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

    /// Calls [`add_projection`](Self::add_projection) out of line, so that the paths that are not hot share its code.
    #[inline(never)]
    pub fn add_projection_outlined(
        &self,
        features: &mut [T],
        sum: Moments<T, [T; R]>,
    ) -> Moments<T, [T; R]> {
        self.add_projection(features, sum)
    }

    /// Returns the means of the first `len` weights, G⁻¹θ.
    pub fn means(&self, len: usize) -> [[T; R]; F] {
        let mut means = self.targets;
        self.factor.solve(linalg::front_mut(&mut means, len));
        means
    }

    /// Returns how badly weights of zero fit the first `len` statements: Σ θᵢ²/vᵢ.
    pub fn misfit_of_zero(&self, len: usize) -> T {
        let statements =
            linalg::front(&self.targets, len).iter().zip(linalg::diagonal(&self.factor));
        statements
            .map(|(values, variance)| squares_over(values, variance.at_least(T::SMALLEST)))
            .sum()
    }

    /// Returns the belief about one output.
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

    /// Returns a belief about R outputs, each of which has a copy of this one.
    pub const fn repeated<const R: usize>(&self) -> WeightBelief<T, F, R> {
        let (mut targets, mut i) = ([[T::ZERO; R]; F], 0);
        while i < F {
            targets[i] = [self.targets[i][0]; R];
            i += 1;
        }
        WeightBelief { factor: self.factor, targets }
    }

    /// Does what [`project_each`](Self::project_each) does, for a belief with one output.
    #[inline(always)]
    pub fn project(&self, features: &mut [T]) -> Moments<T> {
        let Moments { mean: [mean], variance } = self.project_each(features);
        Moments { mean, variance }
    }

    /// Returns the covariance of two projections, given their features as [`project`](Self::project) left them.
    pub fn covariance(&self, a: &[T], b: &[T]) -> T {
        linalg::weighted_dot(linalg::diagonal(&self.factor), a, b)
    }

    /// Returns the [`means`](Self::means) of a belief with one output.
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

    /// Returns the joint distribution of φᵀw for `M` feature vectors φ.
    pub fn joint<const M: usize>(&self, mut features: [[T; F]; M]) -> Result<Gaussian<T, M>> {
        let mean = array::from_fn(|i| self.project(&mut features[i]).mean);
        Gaussian::derived(mean, |i, j| self.covariance(features.at(i), features.at(j)))
    }

    pub fn to_gaussian(self) -> Result<Gaussian<T, F>> {
        self.joint(array::from_fn(|i| array::from_fn(|j| if i == j { T::ONE } else { T::ZERO })))
    }
}
