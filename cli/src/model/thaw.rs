//! From a file's numbers to a model that predicts.

use super::frozen::in_form;
use super::{Form, Frozen, Model, Posterior, monomials};
use crate::kernel::{Point, padded};
use crate::limits::MAX_POINTS;
use anyhow::Result;
use picogp::frozen::FrozenSparse;
use picogp::{Buffers, Gp, Model as _, Noise};

impl Model {
    pub fn to_frozen(&self, form: Form) -> Result<Frozen> {
        let (inputs, noise) = (self.inputs.len(), Noise::variance(self.noise_variance).checked()?);
        let pad =
            |points: &[Vec<f64>]| points.iter().map(|point| padded(point)).collect::<Vec<Point>>();
        Ok(match &self.posterior {
            Posterior::Exact { kernel, points, targets } => {
                let mut buffers = Box::new(Buffers::<_, MAX_POINTS>::new());
                let mut gp = Gp::new_in(kernel.to_expression(inputs)?, noise, &mut buffers);
                gp.observe_all(pad(points).iter().zip(targets))?;
                let frozen = gp.freeze();
                in_form!(frozen, form)
            }
            Posterior::Sparse { kernel, points, kernel_factor, weights } => {
                let frozen = FrozenSparse::<_, MAX_POINTS>::try_v1(
                    kernel.to_expression(inputs)?,
                    &pad(points),
                    &kernel_factor.packed(),
                    &weights.targets,
                    &weights.factor.packed(),
                    noise,
                )?;
                in_form!(frozen, form)
            }
            Posterior::Polynomial { degree, weights } => {
                (monomials::Basis::new(inputs, *degree)?.freeze)(weights, noise, form)?
            }
        })
    }
}
