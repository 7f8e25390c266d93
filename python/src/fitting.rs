//! Making a model.

use crate::model::Model;
use crate::wording::{Keywords, messages, value_error};
use picogp_fit::text::{labelled, quoted};
use picogp_fit::{Error, Fit, Given, GivenColumn, KnownNoise, Method, Options, Series};
use pyo3::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// The name within a transform such as `ln(ohms)`.
#[pyfunction]
pub fn split_transform(text: &str) -> Option<&str> {
    picogp_fit::split_transform(text).map(|(_, name)| name)
}

#[derive(FromPyObject)]
pub struct Column {
    name: String,
    /// The name within a transform, if there is one.
    transformed: Option<String>,
    values: Vec<f64>,
}

impl Column {
    fn series(&self) -> Series<'_> {
        let mut series = Series::new(&self.name, &self.values);
        let split = self.transformed.as_deref().and_then(picogp_fit::split_transform);
        series.transform = split.map(|(transform, _)| transform);
        series
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    kernel: Option<String>,
    polynomial: Option<usize>,
    monotone: bool,
    noise: Option<f64>,
    noise_column: Option<Vec<f64>>,
    group: Option<Vec<usize>>,
    robust: bool,
    points: Option<usize>,
    drop_row_numbers: bool,
}

impl Settings {
    fn options(&self) -> Result<Options<'_>, Error> {
        let mut options = Options::default();
        options.method = match (&self.kernel, self.polynomial, self.monotone) {
            (None, None, false) => Method::Choose,
            (None, None, true) => Method::Monotone,
            (None, Some(degree), false) => Method::Polynomial { degree },
            (Some(kernel), None, false) => Method::Kernel(kernel.parse()?),
            (Some(_), Some(_), _) => return Err(Error::Conflict("polynomial", "kernel")),
            (Some(_), None, true) => return Err(Error::Conflict("monotone", "kernel")),
            (None, Some(_), true) => return Err(Error::Conflict("monotone", "polynomial")),
        };
        options.noise = match (self.noise, &self.noise_column) {
            (Some(_), Some(_)) => return Err(Error::Conflict("noise-column", "noise")),
            (Some(noise), None) => Some(KnownNoise::Constant(noise)),
            (None, column) => column.as_deref().map(KnownNoise::PerRow),
        };
        options.points = self.points.unwrap_or(options.points);
        options.group = self.group.as_deref();
        options.robust = self.robust;
        options.drop_row_numbers = self.drop_row_numbers;
        Ok(options)
    }
}

/// The model, its report and the warnings.
#[pyfunction]
pub fn fit(
    py: Python,
    inputs: Vec<Column>,
    targets: Vec<Column>,
    settings: Settings,
) -> PyResult<(Model, String, Vec<String>)> {
    let options = settings.options().map_err(value_error)?;
    let [inputs, targets] =
        [&inputs, &targets].map(|columns| Vec::from_iter(columns.iter().map(Column::series)));
    let fit =
        interruptible(py, |poll| picogp_fit::fit(&inputs, &targets, &options, &mut |_| poll()))?
            .map_err(value_error)?;
    let (report, warnings) = (labelled(&fit.report(&Keywords)), warnings(&fit));
    Ok((Model::new(fit.model)?, report, warnings))
}

fn warnings(fit: &Fit) -> Vec<String> {
    let mut warnings = messages(&fit.notices);
    for (output, report) in fit.model.outputs().iter().zip(&fit.reports) {
        let target = if fit.reports.len() > 1 {
            quoted(&output.target().name) + ": "
        } else {
            String::new()
        };
        warnings
            .extend(messages(&report.notices).iter().map(|message| format!("{target}{message}")));
    }
    warnings
}

/// Runs a job while other threads go on. On Ctrl-C, the function that the job is given unwinds it.
fn interruptible<T: Send>(py: Python, job: impl FnOnce(&dyn Fn()) -> T + Send) -> PyResult<T> {
    let poll = || {
        if let Err(interrupt) = Python::attach(|py| py.check_signals()) {
            resume_unwind(Box::new(interrupt));
        }
    };
    py.detach(|| catch_unwind(AssertUnwindSafe(|| job(&poll))))
        .map_err(|cause| *cause.downcast::<PyErr>().unwrap_or_else(|panic| resume_unwind(panic)))
}

/// A name, scaled values, a centre and a scale.
type Scaled = (String, Vec<f64>, f64, f64);

/// The fields of a [`Given`].
#[pyfunction]
pub fn given(
    inputs: Vec<Scaled>,
    targets: Vec<Scaled>,
    kernel: &str,
    parameters: Vec<f64>,
    row_noises: Vec<f64>,
    noise_variance: f64,
) -> PyResult<Model> {
    let column = |(name, values, center, scale)| GivenColumn { name, values, center, scale };
    let [inputs, targets] =
        [inputs, targets].map(|columns| columns.into_iter().map(column).collect());
    let kernel = kernel.parse().map_err(value_error)?;
    let given = Given { inputs, targets, kernel, parameters, row_noises, noise_variance };
    Model::new(given.to_model().map_err(value_error)?)
}
