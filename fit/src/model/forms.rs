//! From a file's numbers to a model that predicts. The large ones are built in place on the heap.

use super::basis::{Basis, MAX_TERMS, Terms};
use super::live::padded_points;
use super::{Description, Form, Frozen, Posterior, Weights};
use crate::error::Result;
use crate::kernel::{Expression, padded};
use crate::limits::MAX_POINTS;
use bytemuck::zeroed_box;
use picogp::frozen::{FrozenGp, FrozenLinear, FrozenMean, FrozenSparse};
use picogp::{Buffers, Gp, Model as _, Noise};

/// Export makes its own comparison, in raw units and over the whole range, and reports it.
const UNCHECKED: f64 = f64::INFINITY;

type Exact<T> = Box<FrozenGp<Expression<T>, MAX_POINTS>>;
type Linear = FrozenLinear<Terms<f64>, MAX_TERMS>;
type Sparse<T> = Box<FrozenSparse<Expression<T>, MAX_POINTS>>;

/// A model in `f64`, as it was fitted.
pub enum Fitted {
    Exact(Exact<f64>),
    Sparse(Sparse<f64>),
    Linear(Box<Linear>),
}

impl Description {
    pub fn to_frozen(&self, form: Form) -> Result<Box<dyn Frozen>> {
        match self.fitted()? {
            Fitted::Exact(frozen) => exact_in_form(frozen, form),
            Fitted::Sparse(frozen) => sparse_in_form(frozen, form),
            Fitted::Linear(frozen) => linear_in_form(frozen, form),
        }
    }

    pub fn fitted(&self) -> Result<Fitted> {
        let (inputs, noise) = (self.inputs.len(), Noise::variance(self.noise_variance).checked()?);
        Ok(match &self.posterior {
            Posterior::Exact { kernel, .. } => {
                let mut buffers: Box<Buffers<_, MAX_POINTS>> = zeroed_box();
                let mut gp = Gp::new_in(kernel.to_expression(inputs)?, noise, &mut buffers);
                gp.observe_all(self.exact_readings())?;
                let mut frozen: Exact<f64> = zeroed_box();
                gp.freeze_into(&mut frozen);
                Fitted::Exact(frozen)
            }
            Posterior::Sparse { kernel, points, kernel_factor, weights } => {
                let mut frozen: Sparse<f64> = zeroed_box();
                frozen.set_v1(
                    kernel.to_expression(inputs)?,
                    &padded_points(points),
                    &kernel_factor.packed(),
                    &weights.targets,
                    &weights.factor.packed(),
                    noise,
                )?;
                Fitted::Sparse(frozen)
            }
            Posterior::Polynomial { degree, weights } => {
                linear(Basis::monomials(inputs, *degree)?, weights, noise)
            }
            Posterior::Monotone { knots, weights } => {
                linear(Basis::splines(knots)?, weights, noise)
            }
        })
    }
}

fn linear(basis: Basis, weights: &Weights, noise: Noise<f64>) -> Fitted {
    let mut factor = weights.factor.packed();
    factor.resize(MAX_TERMS * (MAX_TERMS + 1) / 2, 0.0);
    let targets = padded::<f64, MAX_TERMS>(&weights.targets).into();
    Fitted::Linear(Box::new(FrozenLinear::v1(basis.terms(), &targets, &factor, noise)))
}

fn exact_in_form(frozen: Exact<f64>, form: Form) -> Result<Box<dyn Frozen>> {
    if form.mean_only {
        mean_in_form(&frozen.mean_only(), form)
    } else if form.single {
        let mut single: Exact<f32> = zeroed_box();
        frozen.to_f32_into(&mut single, UNCHECKED)?;
        Ok(single)
    } else {
        Ok(frozen)
    }
}

fn sparse_in_form(frozen: Sparse<f64>, form: Form) -> Result<Box<dyn Frozen>> {
    if form.mean_only {
        mean_in_form(&frozen.mean_only(), form)
    } else if form.single {
        let mut single: Sparse<f32> = zeroed_box();
        frozen.to_f32_into(&mut single, UNCHECKED)?;
        Ok(single)
    } else {
        Ok(frozen)
    }
}

fn mean_in_form(mean: &FrozenMean<Expression, MAX_POINTS>, form: Form) -> Result<Box<dyn Frozen>> {
    Ok(if form.single { Box::new(mean.to_f32_within(UNCHECKED)?) } else { Box::new(mean.clone()) })
}

fn linear_in_form(frozen: Box<Linear>, form: Form) -> Result<Box<dyn Frozen>> {
    Ok(match (form.mean_only, form.single) {
        (false, false) => frozen,
        (false, true) => Box::new(frozen.to_f32_within(UNCHECKED)?),
        (true, false) => Box::new(frozen.mean_only()),
        (true, true) => Box::new(frozen.mean_only().to_f32_within(UNCHECKED)?),
    })
}
