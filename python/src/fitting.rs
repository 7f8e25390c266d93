//! Making a model.

use crate::model::Model;
use crate::wording::{Keywords, value_error};
use picogp_fit::text::labelled;
use picogp_fit::{Error, Given, GivenColumn, KnownNoise, Options, Series, front_end};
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
    is_dated: bool,
}

impl Column {
    fn series(&self, angles: &[(String, f64)]) -> Series<'_> {
        let mut series = Series::new(&self.name, &self.values);
        let split = self.transformed.as_deref().and_then(picogp_fit::split_transform);
        series.transform = split.map(|(transform, _)| transform);
        series.is_dated = self.is_dated;
        series.full_turn =
            angles.iter().find(|(name, _)| *name == self.name).map(|&(_, turn)| turn);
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
    time: Option<Column>,
    is_a_thermistor: bool,
    /// The name and the full turn of each column that wraps.
    angle: Vec<(String, f64)>,
    keep_outliers: bool,
    robust: bool,
    compare: bool,
    points: Option<usize>,
    guess_inputs: bool,
}

impl Settings {
    fn options(&self) -> Result<Options<'_>, Error> {
        let mut options = Options::default();
        let kernel = self.kernel.as_deref().map(str::parse).transpose()?;
        options.method =
            front_end::method(kernel, self.polynomial, self.monotone, self.is_a_thermistor)?;
        options.noise = match (self.noise, &self.noise_column) {
            (Some(_), Some(_)) => return Err(Error::Conflict("noise-column", "noise")),
            (Some(noise), None) => Some(KnownNoise::Constant(noise)),
            (None, column) => column.as_deref().map(KnownNoise::PerRow),
        };
        options.points = self.points.unwrap_or(options.points);
        options.group = self.group.as_deref();
        options.time = self.time.as_ref().map(|time| time.series(&self.angle));
        options.outliers = front_end::outliers(self.keep_outliers, self.robust)?;
        options.guess_inputs = self.guess_inputs;
        Ok(options)
    }
}

/// The model, its report, the warnings, and each bad row with its fault.
type Fitted = (Model, String, Vec<String>, Vec<(usize, String)>);

#[pyfunction]
pub fn fit(
    py: Python,
    inputs: Vec<Column>,
    targets: Vec<Column>,
    settings: Settings,
) -> PyResult<Fitted> {
    let options = settings.options().map_err(value_error)?;
    let [inputs, targets] = [&inputs, &targets]
        .map(|columns| Vec::from_iter(columns.iter().map(|column| column.series(&settings.angle))));
    let fit =
        interruptible(py, |poll| picogp_fit::fit(&inputs, &targets, &options, &mut |_| poll()))?
            .map_err(value_error)?;
    let mut report = fit.report(&Keywords);
    if settings.compare {
        report.extend(fit.comparison());
    }
    let left_out = fit.reports.iter().flat_map(|report| &report.bad_rows);
    let left_out = left_out.map(|bad| (bad.row, bad.message(&Keywords))).collect();
    let warnings = fit.warnings(&Keywords);
    Ok((Model::new(fit.model)?, labelled(&report), warnings, left_out))
}

/// Runs a job while other Python threads go on. The job is given a function to poll, which unwinds it on Ctrl-C.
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

/// Builds a model from the fields of a [`Given`].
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
