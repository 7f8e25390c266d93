//! Between a model's description and the library's live models.

use super::{Description, Posterior, StoredKernel, Triangle, Weights};
use crate::kernel::{Expression, Point, padded};
use crate::limits::MAX_POINTS;
use bytemuck::zeroed_box;
use picogp::frozen::FrozenSparse;
use picogp::{Noise, SparseBuffers, SparseGp};

impl Description {
    /// The readings of an exact model, as the library takes them.
    pub(super) fn exact_readings(&self) -> Vec<(Point, f64, Option<Noise<f64>>)> {
        let Posterior::Exact { points, targets, noise_shares, .. } = &self.posterior else {
            return Vec::new();
        };
        let own_noise =
            |row: usize| Some(Noise::variance(noise_shares.as_ref()?[row] * self.noise_variance));
        (0..points.len()).map(|row| (padded(&points[row]), targets[row], own_noise(row))).collect()
    }
}

impl Posterior {
    /// That of a live sparse model with this many inputs.
    pub fn sparse(
        kernel: StoredKernel,
        model: &SparseGp<Expression, MAX_POINTS, &mut SparseBuffers<Expression, MAX_POINTS>>,
        inputs: usize,
    ) -> Self {
        let mut frozen: Box<FrozenSparse<_, MAX_POINTS>> = zeroed_box();
        model.freeze_into(&mut frozen);
        let ((kernel_factor, targets, factor), points) =
            (frozen.v1_numbers(), model.inducing_points());
        Self::Sparse {
            kernel,
            points: points.iter().map(|point| point.as_slice()[..inputs].to_vec()).collect(),
            kernel_factor: Triangle::unpack(kernel_factor, points.len()),
            weights: Weights::unpack(targets, factor, points.len()),
        }
    }
}
