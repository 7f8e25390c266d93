//! A fitted model, as its file holds it.

pub mod basis;
mod check;
mod clock;
mod column;
mod file;
mod given;
mod inverter;
mod live;
mod noise;
mod numbers;
mod output;
mod predictor;
pub mod tracking;
mod transform;
mod validate;

pub use check::{Check, is_too_narrow};
pub use clock::{Clock, EPOCH};
pub use column::Column;
pub use given::{Given, GivenColumn};
pub use inverter::{Inverse, Inverter};
pub use noise::NoiseCurve;
pub use numbers::{Curve, Features, Numbers, widened};
pub use output::{Model, Output};
pub use predictor::{Prediction, Predictor, Replayed};
pub use transform::{Warp, split_transform};

use crate::error::{Error, Result, ensure};
use crate::kernel::{Expression, Formula, Tree};
use crate::sample;
use crate::statistics::two_sided_limit;
use crate::text::{counted, plain};
use basis::{Basis, Waves};
use picogp::Real;
use picogp::kernel::Hyperparameters;
use rand::RngExt;
use serde::{Deserialize, Serialize};
use tracking::Tracking;

/// The one description of a target's model, which prediction, the `f32` check, the flash estimate and the source
/// all read. Everything but the columns is in scaled units. docs/formats.md specifies each field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Description {
    pub target: Column,
    pub inputs: Vec<Column>,
    pub missing: Vec<String>,
    pub rows: usize,
    /// The number of units, if the model is of a fleet. The posterior is then that of a unit that has not been seen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub units: Option<usize>,
    pub noise_variance: f64,
    /// The degrees of freedom of the noise's estimate, or `None` if the noise was known.
    #[serde(default)]
    pub degrees_of_freedom: Option<f64>,
    /// The noise's standard deviation in raw units, if it is constant in those. It then overrides `noise_variance`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub raw_noise: Option<f64>,
    /// A noise that varies. It overrides `noise_variance` and `raw_noise`, which then hold a typical value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub noise_curve: Option<NoiseCurve>,
    /// The raw inputs and target of each bad row, so that a plot can mark it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<Vec<f64>>,
    pub posterior: Posterior,
    /// Whether the model's file is of version 1 or 2, so that devices may hold older records that name this fit.
    #[serde(skip)]
    pub is_earlier: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
        #[serde(default, skip_serializing_if = "Option::is_none")]
        waves: Option<Waves>,
        weights: Weights,
    },
    Spline {
        knots: Vec<f64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        waves: Option<Waves>,
        weights: Weights,
    },
    /// A spline that never turns back.
    Monotone {
        knots: Vec<f64>,
        weights: Weights,
    },
    Tracker(Box<Tracking>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredKernel {
    expression: String,
    parameters: Vec<(String, f64)>,
}

/// A Gaussian over weights, as the library's `v1` constructors take it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weights {
    pub targets: Vec<f64>,
    pub factor: Triangle,
}

/// The rows of a lower triangle, each up to its diagonal entry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// The number of its points or its features.
    pub fn weight_count(&self) -> usize {
        match self {
            Self::Exact { points, .. } | Self::Sparse { points, .. } => points.len(),
            Self::Polynomial { weights, .. }
            | Self::Spline { weights, .. }
            | Self::Monotone { weights, .. } => weights.targets.len(),
            Self::Tracker(tracking) => tracking.terms.len(),
        }
    }

    /// The degrees of freedom that `rows` leave a polynomial or a Gaussian process for its noise.
    pub fn degrees_of_freedom(&self, rows: usize) -> f64 {
        /// A Gaussian process has error bars from any three rows, but with one degree of freedom they
        /// would have no variance.
        const LEAST_FOR_A_KERNEL: usize = 2;
        match self {
            Self::Exact { kernel, .. } | Self::Sparse { kernel, .. } => {
                rows.saturating_sub(kernel.parameters.len()).max(LEAST_FOR_A_KERNEL) as f64
            }
            Self::Polynomial { weights, .. }
            | Self::Spline { weights, .. }
            | Self::Monotone { weights, .. } => {
                let free = weights.factor.0.iter().filter(|row| row.last() != Some(&0.0)).count();
                rows.saturating_sub(free).max(1) as f64
            }
            Self::Tracker(_) => rows as f64,
        }
    }
}

impl StoredKernel {
    pub fn new(formula: &Formula, kernel: &Expression) -> Self {
        let parameters = kernel.parameters().map(|p| (p.name.to_owned(), p.value)).collect();
        Self { expression: formula.to_string(), parameters }
    }

    pub fn parameter_count(&self) -> usize {
        self.parameters.len()
    }

    pub fn to_tree(&self, inputs: usize) -> Result<Tree> {
        let mut values = self.parameters.iter().map(|&(_, value)| value);
        Ok(Tree::new(&self.expression.parse()?, inputs, &mut values))
    }

    pub fn to_expression<T: Real>(&self, inputs: usize) -> Result<Expression<T>> {
        let kernel = Expression::<T>::new(&self.expression.parse()?, inputs);
        let (names, values): (Vec<_>, Vec<_>) =
            self.parameters.iter().map(|(name, value)| (name.as_str(), *value)).unzip();
        let misfit = Error::Damaged("the parameters do not fit the kernel".into());
        ensure(kernel.parameters().map(|p| p.name).eq(names), misfit)?;
        Ok(kernel.with_values(&values)?)
    }
}

impl Description {
    /// Makes a description with a known noise variance of 1, for the caller to change.
    pub fn new(inputs: Vec<Column>, target: Column, rows: usize, posterior: Posterior) -> Self {
        Self {
            target,
            inputs,
            missing: Vec::new(),
            rows,
            units: None,
            noise_variance: 1.0,
            degrees_of_freedom: None,
            raw_noise: None,
            noise_curve: None,
            left_out: Vec::new(),
            is_earlier: false,
            posterior,
        }
    }

    /// The kernel and its points, if this is a Gaussian process.
    pub fn kernel_and_points(&self) -> Option<(&StoredKernel, &[Vec<f64>])> {
        match &self.posterior {
            Posterior::Exact { kernel, points, .. } | Posterior::Sparse { kernel, points, .. } => {
                Some((kernel, points))
            }
            _ => None,
        }
    }

    /// The features and their weights, unless this is a Gaussian process.
    pub fn basis_and_weights(&self) -> Result<Option<(Basis, &Weights)>> {
        Ok(match &self.posterior {
            Posterior::Polynomial { degree, waves, weights } => Some((
                Basis::monomials(self.inputs.len(), *degree)?.with_waves(waves.as_ref())?,
                weights,
            )),
            Posterior::Spline { knots, waves, weights } => {
                Some((Basis::splines(knots)?.with_waves(waves.as_ref())?, weights))
            }
            Posterior::Monotone { knots, weights } => Some((Basis::splines(knots)?, weights)),
            Posterior::Exact { .. } | Posterior::Sparse { .. } | Posterior::Tracker(_) => None,
        })
    }

    /// The inputs, and then the target.
    pub fn columns(&self) -> impl Iterator<Item = &Column> {
        self.inputs.iter().chain([&self.target])
    }

    pub fn inputs_beside(&self, input: usize) -> impl Iterator<Item = &Column> {
        self.inputs[..input].iter().chain(&self.inputs[input + 1..])
    }

    pub fn has_a_transform(&self) -> bool {
        self.columns().any(|column| column.transform.is_some())
    }

    /// Converts raw inputs to the model's units.
    pub fn scaled_inputs(&self, raw: &[f64]) -> Vec<f64> {
        self.inputs.iter().zip(raw).map(|(input, &raw)| input.scaled(raw)).collect()
    }

    /// Returns this many raw inputs from all over the fitted ranges. They are the same on every run.
    pub fn random_inputs(&self, count: usize) -> Vec<Vec<f64>> {
        let mut generator = sample::generator();
        let probe = |_| self.inputs.iter().map(|input| input.at(generator.random())).collect();
        (0..count).map(probe).collect()
    }

    /// How many observed standard deviations hold 95% of new readings.
    pub fn std_devs_95(&self) -> f64 {
        two_sided_limit(0.05, self.degrees_of_freedom)
    }

    /// The kind and the size, in words.
    pub fn summary(&self) -> String {
        let process = |kind, kernel: &StoredKernel, points: &[Vec<f64>]| {
            let points = counted(points.len(), "point");
            format!("{kind} Gaussian process on {points}, kernel `{}`", plain(&kernel.expression))
        };
        let lower_degree = self.degree_of_the_mean();
        let mut summary = match &self.posterior {
            Posterior::Exact { kernel, points, .. } => process("exact", kernel, points),
            Posterior::Sparse { kernel, points, .. } => process("sparse", kernel, points),
            Posterior::Polynomial { degree, .. } => {
                format!("polynomial of degree {}", lower_degree.unwrap_or(*degree))
            }
            Posterior::Spline { knots, .. } => format!("spline on {} knots", knots.len()),
            Posterior::Monotone { knots, .. } => {
                format!("monotone spline on {} knots", knots.len())
            }
            Posterior::Tracker(tracking) => tracking.terms.summary(),
        };
        if let Posterior::Polynomial { waves: Some(waves), .. }
        | Posterior::Spline { waves: Some(waves), .. } = &self.posterior
        {
            summary += &format!(" and {}", counted(waves.frequencies.len(), "wave"));
        }
        let is_transformed = |column: &&Column| column.label() != column.name;
        let transformed = self.inputs.iter().filter(is_transformed);
        let labels: Vec<_> = transformed.map(|input| plain(&input.label())).collect();
        if !labels.is_empty() {
            summary += &format!(" in {}", labels.join(", "));
        }
        if is_transformed(&&self.target) {
            summary += &format!(" for {}", plain(&self.target.label()));
        }
        if let (Posterior::Polynomial { degree, .. }, Some(_)) = (&self.posterior, lower_degree) {
            summary += &format!(", with a band of degree {degree}");
        }
        if let Some(units) = self.units {
            summary += &format!(", over a fleet of {units} units");
        }
        summary
    }

    /// Whether the two differ only in what they have learnt of their targets, and so can share a factor.
    pub fn shares_factor_with(&self, other: &Self) -> bool {
        let shared_part = |model: &Self| {
            let mut posterior = model.posterior.clone();
            match &mut posterior {
                Posterior::Exact { targets, .. }
                | Posterior::Sparse { weights: Weights { targets, .. }, .. }
                | Posterior::Polynomial { weights: Weights { targets, .. }, .. }
                | Posterior::Spline { weights: Weights { targets, .. }, .. }
                | Posterior::Monotone { weights: Weights { targets, .. }, .. } => targets.clear(),
                Posterior::Tracker(_) => {}
            }
            (model.inputs.clone(), model.noise_variance, posterior)
        };
        shared_part(self) == shared_part(other)
    }
}
