//! A fitted model, as its file holds it.

mod column;
mod file;
mod frozen;
pub mod monomials;
mod predictor;
mod thaw;
mod validate;

pub use column::{Column, extent};
pub use frozen::{Form, Frozen};
pub use predictor::{Estimate, Predictor};

use crate::error::{Error, Result, ensure};
use crate::kernel::{Expression, Formula};
use picogp::kernel::Hyperparameters;
use serde::{Deserialize, Serialize};

/// A fitted model, from [`fit`](crate::fit) or [`from_text`](Self::from_text).
#[derive(Clone, Debug)]
pub struct Model(pub(crate) Description);

/// The one description of a model, which prediction, the `f32` check, the flash estimate and the source
/// all read. Everything but the columns is in scaled units. docs/cli.md specifies each field.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Description {
    pub target: Column,
    pub inputs: Vec<Column>,
    pub missing: Vec<String>,
    pub rows: usize,
    pub noise_variance: f64,
    pub posterior: Posterior,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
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

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredKernel {
    expression: String,
    parameters: Vec<(String, f64)>,
}

/// A Gaussian over weights, as the library's `v1` constructors take it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weights {
    pub targets: Vec<f64>,
    pub factor: Triangle,
}

/// The rows of a lower triangle, each up to its diagonal entry.
#[derive(Clone, Debug, Serialize, Deserialize)]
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
        let kernel = Expression::new(&self.expression.parse()?, inputs);
        let (names, values): (Vec<_>, Vec<_>) =
            self.parameters.iter().map(|(name, value)| (name.as_str(), *value)).unzip();
        let misfit = Error::Damaged("the parameters do not fit the kernel".into());
        ensure(kernel.parameters().map(|p| p.name).eq(names), misfit)?;
        Ok(kernel.with_values(&values)?)
    }
}

impl Model {
    /// The inputs, in the order that predictions take them.
    pub fn inputs(&self) -> &[Column] {
        &self.0.inputs
    }

    /// What it predicts.
    pub fn target(&self) -> &Column {
        &self.0.target
    }

    /// How many rows it has learnt.
    pub fn rows(&self) -> usize {
        self.0.rows
    }

    /// The standard deviation of a reading's noise.
    pub fn noise_std_dev(&self) -> f64 {
        self.0.noise_std_dev()
    }

    /// The kind and the size, in words.
    pub fn summary(&self) -> String {
        self.0.summary()
    }

    /// The texts that stood for a missing value in the fitted table, for whoever reads another.
    pub fn missing_markers(&self) -> &[String] {
        &self.0.missing
    }

    /// Sets the [`missing_markers`](Self::missing_markers), which the model's file keeps.
    pub fn set_missing_markers(&mut self, markers: Vec<String>) {
        self.0.missing = markers;
    }
}

impl Description {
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
    pub fn summary(&self) -> String {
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
}
