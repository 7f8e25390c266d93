//! Conversions between a model's description and the library's live models.

use super::{Description, Posterior, StoredKernel, Triangle, Weights};
use crate::error::Result;
use crate::kernel::{Expression, Point, padded};
use crate::limits::MAX_POINTS;
use bytemuck::zeroed_box;
use picogp::frozen::FrozenSparse;
use picogp::{Model, Noise, SparseBuffers, SparseGp};

/// Exact readings in `f64` can do with far less jitter than the library's usual one.
const DOUBLE_JITTER: f64 = 1e-13;

impl Description {
    /// Returns this model with weights that can go on learning, which turns an exact model into a sparse one.
    pub fn with_weights(&self, is_f64: bool) -> Result<Self> {
        let Posterior::Exact { kernel, points, .. } = &self.posterior else {
            return Ok(self.clone());
        };
        let (inputs, mut buffers) = (self.inputs.len(), zeroed_box());
        let noise = Noise::variance(self.noise_variance);
        let mut model = SparseGp::new_in(kernel.to_expression(inputs)?, noise, &mut buffers);
        if is_f64 {
            model.set_jitter(DOUBLE_JITTER)?;
        }
        let candidates: Vec<Point> = points.iter().map(|point| padded(point)).collect();
        model.place_among_up_to(points.len(), 0.0, candidates, &mut vec![0.0; points.len()])?;
        model.observe_all(self.exact_readings())?;
        Ok(Self { posterior: Posterior::sparse(kernel.clone(), &model, inputs), ..self.clone() })
    }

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
    /// Copies the posterior of a live sparse model that has this many inputs.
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
