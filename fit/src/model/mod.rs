//! A fitted model, as its file holds it.

pub mod basis;
mod check;
mod column;
mod file;
mod frozen;
mod predictor;
mod thaw;
mod transform;
mod validate;

pub use check::{Check, is_too_narrow};
pub use column::{Column, extent};
pub use frozen::{Form, Frozen};
pub use predictor::{Estimate, Predictor};
pub use transform::{label, split_transform};

use crate::error::{Error, Result, ensure};
use crate::kernel::{Expression, Formula};
use crate::statistics::two_sided_limit;
use crate::text::{counted, plain};
use basis::Basis;
use picogp::kernel::Hyperparameters;
use serde::{Deserialize, Serialize};

/// A fitted model, from [`fit`](crate::fit) or [`from_text`](Self::from_text).
#[derive(Clone, Debug)]
pub struct Model(pub(crate) Description);

/// The one description of a model, which prediction, the `f32` check, the flash estimate and the source
/// all read. Everything but the columns is in scaled units. docs/formats.md specifies each field.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Description {
    pub target: Column,
    pub inputs: Vec<Column>,
    pub missing: Vec<String>,
    pub rows: usize,
    pub noise_variance: f64,
    /// Of the noise's estimate, or `None` if the noise was known.
    #[serde(default)]
    pub degrees_of_freedom: Option<f64>,
    /// The noise's standard deviation in raw units, if it is constant there though the target is
    /// transformed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub raw_noise: Option<f64>,
    pub posterior: Posterior,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Posterior {
    Exact {
        kernel: StoredKernel,
        points: Vec<Vec<f64>>,
        targets: Vec<f64>,
        /// Each point's noise variance over the model's, unless all are 1.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        noise_shares: Option<Vec<f64>>,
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
    Monotone {
        knots: Vec<f64>,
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

impl Posterior {
    /// The degrees of freedom that `rows` leave a polynomial or a Gaussian process for its noise.
    pub fn degrees_of_freedom(&self, rows: usize) -> f64 {
        /// A Gaussian process has error bars from any three rows, but with one degree of freedom they
        /// would have no variance.
        const LEAST_FOR_A_KERNEL: usize = 2;
        match self {
            Self::Exact { kernel, .. } | Self::Sparse { kernel, .. } => {
                rows.saturating_sub(kernel.parameters.len()).max(LEAST_FOR_A_KERNEL) as f64
            }
            Self::Polynomial { weights, .. } => {
                let free = weights.factor.0.iter().filter(|row| row.last() != Some(&0.0)).count();
                rows.saturating_sub(free).max(1) as f64
            }
            // Its level and its slope are free, and its bends have a prior.
            Self::Monotone { .. } => rows.saturating_sub(2).max(1) as f64,
        }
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

    /// How many observed standard deviations hold 95% of new readings: Student's t for a noise that was
    /// estimated, and 1.96 for one that was known.
    pub fn std_devs_95(&self) -> f64 {
        self.0.std_devs_95()
    }

    /// Whether the noise was given, and not estimated.
    pub fn is_noise_known(&self) -> bool {
        self.0.degrees_of_freedom.is_none()
    }

    /// Whether the noise is constant in the transformed target, and so varies with the raw one.
    pub fn does_noise_vary(&self) -> bool {
        self.0.target.transform.is_some() && self.0.raw_noise.is_none()
    }

    /// The standard deviation of a reading's noise; if it varies, in the middle of the target's range.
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
    /// The kernel and its points, if this is a Gaussian process.
    pub fn kernel_and_points(&self) -> Option<(&StoredKernel, &[Vec<f64>])> {
        match &self.posterior {
            Posterior::Exact { kernel, points, .. } | Posterior::Sparse { kernel, points, .. } => {
                Some((kernel, points))
            }
            Posterior::Polynomial { .. } | Posterior::Monotone { .. } => None,
        }
    }

    /// The features and their weights, unless this is a Gaussian process.
    pub fn basis_and_weights(&self) -> Result<Option<(Basis, &Weights)>> {
        Ok(match &self.posterior {
            Posterior::Polynomial { degree, weights } => {
                Some((Basis::monomials(self.inputs.len(), *degree)?, weights))
            }
            Posterior::Monotone { knots, weights } => Some((Basis::splines(knots)?, weights)),
            Posterior::Exact { .. } | Posterior::Sparse { .. } => None,
        })
    }

    /// How many observed standard deviations hold 95% of new readings.
    pub fn std_devs_95(&self) -> f64 {
        two_sided_limit(0.05, self.degrees_of_freedom)
    }

    pub fn noise_std_dev(&self) -> f64 {
        self.raw_noise
            .unwrap_or(self.noise_variance.sqrt() * self.target.stretch(self.target.at(0.5)))
    }

    /// The kind and the size, in words.
    pub fn summary(&self) -> String {
        let process = |kind, kernel: &StoredKernel, points: &[Vec<f64>]| {
            let points = counted(points.len(), "point");
            format!("{kind} Gaussian process on {points}, kernel `{}`", plain(&kernel.expression))
        };
        let mut summary = match &self.posterior {
            Posterior::Exact { kernel, points, .. } => process("exact", kernel, points),
            Posterior::Sparse { kernel, points, .. } => process("sparse", kernel, points),
            Posterior::Polynomial { degree, .. } => format!("polynomial of degree {degree}"),
            Posterior::Monotone { knots, .. } => {
                format!("monotone spline on {} knots", knots.len())
            }
        };
        let transformed = self.inputs.iter().filter(|input| input.transform.is_some());
        let labels: Vec<_> = transformed.map(|input| plain(&input.label())).collect();
        if !labels.is_empty() {
            summary += &format!(" in {}", labels.join(", "));
        }
        if self.target.transform.is_some() {
            summary += &format!(" for {}", plain(&self.target.label()));
        }
        summary
    }
}
