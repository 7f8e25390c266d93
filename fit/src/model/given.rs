//! A Gaussian process that was fitted elsewhere.

use super::{Column, Description, Model, Output, Posterior, StoredKernel};
use crate::error::{Error, Result, ensure};
use crate::kernel::{Expression, Formula};
use crate::limits::{MAX_INPUTS, MAX_POINTS, MAX_TARGETS};
use crate::statistics::extent;
use picogp::kernel::Hyperparameters;

/// A column of a [`Given`] process, as its kernel sees it: (raw − `center`)/`scale`.
#[derive(Clone, Debug)]
pub struct GivenColumn {
    /// The name that the model and its source will use.
    pub name: String,
    /// The scaled value in each row.
    pub values: Vec<f64>,
    /// The raw value that is scaled to zero.
    pub center: f64,
    /// The size of one scaled unit, in raw units.
    pub scale: f64,
}

/// An exact Gaussian process with a prior mean of zero, whose parameters are known. All of it is in scaled units.
#[derive(Clone, Debug)]
pub struct Given {
    /// The readings' inputs.
    pub inputs: Vec<GivenColumn>,
    /// The readings' targets, which share the kernel and the noise.
    pub targets: Vec<GivenColumn>,
    /// The kernel.
    pub kernel: Formula,
    /// The kernel's parameters from left to right: the variance of each product that holds no sum, and each named
    /// kernel's own parameters.
    pub parameters: Vec<f64>,
    /// The noise variance of each row.
    pub row_noises: Vec<f64>,
    /// The noise variance of a new reading.
    pub noise_variance: f64,
}

/// A model's noise must be positive, so this stands for none. It is far below the rounding of any kernel.
const LEAST_NOISE: f64 = 1e-30;

impl Given {
    /// Converts the process to a model, without any fitting.
    ///
    /// # Errors
    /// [`Error::InputCount`], [`Error::TargetCount`]; [`Error::Unusable`] for more rows than a model has points, or
    /// numbers that are not finite or do not go together; [`Error::Numerics`] if the noise is too small to solve for.
    pub fn to_model(&self) -> Result<Model> {
        let rows = self.row_noises.len();
        ensure(
            (1..=MAX_INPUTS).contains(&self.inputs.len()),
            Error::InputCount(self.inputs.len()),
        )?;
        ensure(
            (1..=MAX_TARGETS).contains(&self.targets.len()),
            Error::TargetCount(self.targets.len()),
        )?;
        ensure(
            rows <= MAX_POINTS,
            Error::Unusable(format!("it has {rows} rows, and the limit is {MAX_POINTS}")),
        )?;
        let is_even =
            self.inputs.iter().chain(&self.targets).all(|column| column.values.len() == rows);
        ensure(is_even, Error::Unusable("its columns differ in length".into()))?;
        let mut noises = self.row_noises.iter().chain([&self.noise_variance]);
        ensure(
            noises.all(|&noise| noise >= 0.0),
            Error::Unusable("a noise is negative or NaN".into()),
        )?;
        let expression: Expression = Expression::new(&self.kernel, self.inputs.len());
        ensure(
            expression.parameter_count() == self.parameters.len(),
            picogp::Error::WrongParameterCount,
        )?;

        let kernel = StoredKernel::new(&self.kernel, &expression.with_values(&self.parameters)?);
        let noise_variance = self.noise_variance.max(LEAST_NOISE);
        let shares = Vec::from_iter(
            self.row_noises.iter().map(|noise| noise.max(LEAST_NOISE) / noise_variance),
        );
        let output = |target: &GivenColumn| {
            let posterior = Posterior::Exact {
                kernel: kernel.clone(),
                points: (0..rows)
                    .map(|row| self.inputs.iter().map(|input| input.values[row]).collect())
                    .collect(),
                targets: target.values.clone(),
                noise_shares: shares.iter().any(|&share| share != 1.0).then(|| shares.clone()),
            };
            let inputs = self.inputs.iter().map(GivenColumn::column).collect();
            let model = Description {
                noise_variance,
                ..Description::new(inputs, target.column(), rows, posterior)
            };
            model.validate().map_err(Error::Unusable)?;
            model.numbers().map(|_| Output(model))
        };
        Ok(Model(self.targets.iter().map(output).collect::<Result<_>>()?))
    }
}

impl GivenColumn {
    fn column(&self) -> Column {
        let (center, scale) = (self.center, self.scale);
        let range = extent(self.values.iter().map(|value| value * scale + center));
        Column { center, ..Column::in_units_of(&self.name, range, scale) }
    }
}
