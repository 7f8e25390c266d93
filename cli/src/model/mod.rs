//! A fitted model, as its file holds it.

mod column;
mod file;
mod frozen;
pub mod monomials;
mod queries;
mod thaw;
mod validate;

pub use column::{Column, extent};
pub use frozen::{Estimate, Form, Frozen};

use crate::kernel::{Expression, Formula};
use anyhow::{Context, Result, ensure};
use picogp::kernel::Hyperparameters;
use serde::{Deserialize, Serialize};

/// Everything but the columns is in scaled units. docs/cli.md specifies each field.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    pub target: Column,
    pub inputs: Vec<Column>,
    pub missing: Vec<String>,
    pub rows: usize,
    pub noise_variance: f64,
    pub posterior: Posterior,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Posterior {
    Exact {
        kernel: StoredKernel,
        points: Vec<Vec<f64>>,
        targets: Vec<f64>,
    },
    Sparse {
        kernel: StoredKernel,
        points: Vec<Vec<f64>>,
        kernel_factor: Triangle,
        weights: Weights,
    },
    Polynomial {
        degree: usize,
        weights: Weights,
    },
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredKernel {
    expression: String,
    parameters: Vec<(String, f64)>,
}

/// A Gaussian over weights, as the library's `v1` constructors take it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weights {
    pub targets: Vec<f64>,
    pub factor: Triangle,
}

/// The rows of a lower triangle, each up to its diagonal entry.
#[derive(Clone, Serialize, Deserialize)]
pub struct Triangle(Vec<Vec<f64>>);

impl Triangle {
    /// The first `rows` rows of a packed triangle.
    pub fn unpack(mut packed: impl Iterator<Item = f64>, rows: usize) -> Self {
        Self((1..=rows).map(|len| packed.by_ref().take(len).collect()).collect())
    }

    fn packed(&self) -> Vec<f64> {
        self.0.concat()
    }
}

impl Weights {
    pub fn unpack(
        targets: impl Iterator<Item = f64>,
        factor: impl Iterator<Item = f64>,
        len: usize,
    ) -> Self {
        Self { targets: targets.take(len).collect(), factor: Triangle::unpack(factor, len) }
    }
}

impl StoredKernel {
    pub fn new(formula: &Formula, kernel: &Expression) -> Self {
        let parameters = kernel.parameters().map(|p| (p.name.to_owned(), p.value)).collect();
        Self { expression: formula.to_string(), parameters }
    }

    pub fn to_expression(&self, inputs: usize) -> Result<Expression> {
        let kernel = Expression::new(&self.expression.parse().context("in the kernel")?, inputs);
        let (names, values): (Vec<_>, Vec<_>) =
            self.parameters.iter().map(|(name, value)| (name.as_str(), *value)).unzip();
        ensure!(
            kernel.parameters().map(|p| p.name).eq(names),
            "the parameters do not fit the kernel"
        );
        Ok(kernel.with_values(&values)?)
    }
}

impl Model {
    /// The kernel and its points, unless this is a polynomial.
    pub fn kernel_and_points(&self) -> Option<(&StoredKernel, &[Vec<f64>])> {
        match &self.posterior {
            Posterior::Exact { kernel, points, .. } | Posterior::Sparse { kernel, points, .. } => {
                Some((kernel, points))
            }
            Posterior::Polynomial { .. } => None,
        }
    }

    pub fn noise_std_dev(&self) -> f64 {
        self.noise_variance.sqrt() * self.target.scale
    }

    /// The kind and the size, in words.
    pub fn description(&self) -> String {
        let process = |kind, kernel: &StoredKernel, points: &[Vec<f64>]| {
            let points = crate::text::counted(points.len(), "point");
            format!(
                "{kind} Gaussian process on {points}, kernel `{}`",
                crate::text::plain(&kernel.expression)
            )
        };
        match &self.posterior {
            Posterior::Exact { kernel, points, .. } => process("exact", kernel, points),
            Posterior::Sparse { kernel, points, .. } => process("sparse", kernel, points),
            Posterior::Polynomial { degree, .. } => format!("polynomial of degree {degree}"),
        }
    }

    /// The size of the exported constants, without the code that reads them.
    pub fn flash_bytes(&self, form: Form) -> usize {
        let inputs = self.inputs.len();
        let triangle = |rows: usize| rows * (rows + 1) / 2;
        // The library stores a kernel's factor in panels, with room beside the diagonal.
        let panels = |rows: usize| triangle(rows) + 3 * rows;
        // A kernel keeps each lengthscale's inverse square beside it.
        let expansion =
            |kernel: &StoredKernel, len| 2 * kernel.parameters.len() + len * (inputs + 1);
        let (mean, variance) = match &self.posterior {
            Posterior::Exact { kernel, points, .. } => {
                (expansion(kernel, points.len()), panels(points.len()))
            }
            Posterior::Sparse { kernel, points, .. } => {
                (expansion(kernel, points.len()), panels(points.len()) + triangle(points.len()))
            }
            Posterior::Polynomial { weights, .. } => {
                (weights.targets.len(), triangle(weights.targets.len()))
            }
        };
        let scalars = 2 * (inputs + 1) + mean + if form.mean_only { 0 } else { variance + 1 };
        scalars * if form.single { size_of::<f32>() } else { size_of::<f64>() }
    }

    /// The prediction of this model's `frozen` form, from raw inputs and in the target's units.
    pub fn predict(&self, frozen: &Frozen, inputs: &[f64]) -> Estimate {
        let scaled: Vec<_> =
            self.inputs.iter().zip(inputs).map(|(column, &x)| column.scaled(x)).collect();
        let Estimate { mean, std_dev, observed_std_dev } = frozen.predict(&scaled);
        let scale = self.target.scale;
        Estimate {
            mean: self.target.raw(mean),
            std_dev: std_dev * scale,
            observed_std_dev: observed_std_dev * scale,
        }
    }
}
