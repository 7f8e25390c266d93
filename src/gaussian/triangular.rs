//! Gaussians over weights, in the form that the weight view updates.

use super::Gaussian;
use crate::error::Result;
use crate::linalg::{self, At, dot, packed_len};
use crate::scalar::Real;
use crate::scalar::raw::Triangle;
use core::array;

/// A mean and a variance.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moments<T> {
    pub mean: T,
    pub variance: T,
}

/// A Gaussian over w as independent statements Gᵢ·w ~ N(θᵢ, vᵢ), with G unit lower triangular.
///
/// This is the factor GᵀV⁻¹G of the precision. It keeps v, not 1/v, so a weight that is known exactly
/// is no special case. It lies in plain rows, not in the panels of a kernel's factor, because an
/// update goes row by row and three features must not pay for four.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Triangular<T: Real, const F: usize> {
    /// Row i is Gᵢ left of the diagonal, and then vᵢ.
    pub factor: Triangle<T, F>,
    /// θ.
    pub targets: [T; F],
}

impl<T: Real, const F: usize> Triangular<T, F> {
    pub const ZERO: Self = Self { factor: Triangle::ZERO, targets: [T::ZERO; F] };

    /// The distribution of φᵀw, at F²/2 multiplications. Leaves G⁻ᵀφ in `features`.
    #[inline(always)]
    pub fn project(&self, features: &mut [T]) -> Moments<T> {
        self.add_projection(features, Moments { mean: -T::ZERO, variance: -T::ZERO })
    }

    /// [`project`](Self::project), added to `sum` term by term, in the order of an update.
    #[inline(always)]
    pub fn add_projection(&self, features: &mut [T], mut sum: Moments<T>) -> Moments<T> {
        linalg::for_each_row(
            features.len().min(F),
            #[inline(always)]
            |i| {
                let row = self.factor.get(packed_len(i)..).and_then(|rest| rest.get(..i + 1));
                if let Some([entries @ .., variance]) = row
                    && let Some([earlier @ .., lead]) = features.get_mut(..i + 1)
                    && let Some(&target) = self.targets.get(i)
                {
                    earlier.iter_mut().zip(entries).for_each(|(x, &entry)| *x -= entry * *lead);
                    sum.mean += target * *lead;
                    sum.variance += *lead * *variance * *lead;
                }
            },
        );
        sum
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
        for (row, _) in linalg::rows(&self.factor) {
            let Some((solved, [next, ..])) = x.split_at_mut_checked(row.len()) else { break };
            *next -= dot(row, solved);
        }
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
