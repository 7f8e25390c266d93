//! Using a model.

use crate::wording::{Keywords, messages, value_error};
use picogp_fit::text::labelled;
use picogp_fit::{
    Column, Destination, Error, ExportOptions, Output, Prediction, Predictor, front_end,
};
use pyo3::prelude::*;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A result, and the warnings that go with it.
type Warned<T> = (T, Vec<String>);
type Checked = (f64, f64, f64, bool, String);

#[pyclass(frozen, module = "picogp._native")]
pub struct Model {
    model: picogp_fit::Model,
    predictors: Vec<Arc<Predictor>>,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct ExportSettings {
    mean_only: bool,
    f64: bool,
    clamp: bool,
    inverse: Option<usize>,
    learnable: bool,
    spread: Option<f64>,
    table: bool,
    tolerance: Option<f64>,
    fixed_point: bool,
    integer: Option<f64>,
}

impl Model {
    pub fn new(model: picogp_fit::Model) -> PyResult<Self> {
        let predictors: Result<_, _> =
            model.outputs().iter().map(|output| output.predictor().map(Arc::new)).collect();
        Ok(Self { predictors: predictors.map_err(value_error)?, model })
    }

    fn only_output(&self, verb: &'static str) -> PyResult<&Output> {
        let [output] = self.model.outputs() else {
            return Err(value_error(Error::NeedsOneTarget(verb)));
        };
        Ok(output)
    }

    /// Returns each row's inputs, and its reading of this target or else NaN. A tracker's rows must be in order of
    /// time.
    fn readings<'a>(&self, rows: &'a [Vec<f64>], target: usize) -> PyResult<Vec<(&'a [f64], f64)>> {
        self.model.check_times(rows.iter().map(Vec::as_slice)).map_err(value_error)?;
        Ok(rows.iter().map(|row| self.model.reading(row, target)).collect())
    }
}

#[pymethods]
impl Model {
    #[new]
    fn from_text(text: &str) -> PyResult<Self> {
        Self::new(picogp_fit::Model::from_text(text).map_err(value_error)?)
    }

    /// For `pickle` and `copy`.
    fn __getnewargs__(&self) -> (String,) {
        (self.text(),)
    }

    fn text(&self) -> String {
        self.model.to_text()
    }

    fn inputs(&self) -> Vec<&str> {
        self.model.inputs().iter().map(|input| input.name.as_str()).collect()
    }

    fn targets(&self) -> Vec<&str> {
        self.model.outputs().iter().map(|output| output.target().name.as_str()).collect()
    }

    fn summaries(&self) -> Vec<String> {
        self.model.outputs().iter().map(Output::summary).collect()
    }

    fn only(&self, target: usize) -> Self {
        let model = self.model.outputs()[target].clone().into();
        Self { model, predictors: vec![self.predictors[target].clone()] }
    }

    fn has_a_time(&self) -> bool {
        self.model.inputs()[0].is_time()
    }

    /// For each target and each row: the mean, both deviations and the band. A row may end in readings of the targets,
    /// from which a tracker learns.
    fn predict(&self, py: Python, rows: Vec<Vec<f64>>) -> PyResult<Warned<Vec<f64>>> {
        let (mut figures, mut warnings) = (Vec::new(), strays(self.model.inputs(), &rows));
        for (target, predictor) in self.predictors.iter().enumerate() {
            let readings = self.readings(&rows, target)?;
            let replayed = py.detach(|| predictor.replay(readings));
            figures.extend(replayed.predictions.iter().flat_map(Prediction::figures));
            warnings.extend(messages(&replayed.notices));
        }
        Ok((figures, warnings))
    }

    /// For a model of one target: the RMSE, the bias, the coverage, whether the band has failed, and the report.
    fn check(&self, py: Python, rows: Vec<Vec<f64>>) -> PyResult<Warned<Checked>> {
        self.only_output("check")?;
        let readings = self.readings(&rows, 0)?;
        let check = py.detach(|| self.predictors[0].check(readings));
        let report = labelled(&check.report(&Keywords));
        let warnings = [strays(self.model.inputs(), &rows), messages(&check.notices)].concat();
        Ok(((check.rmse, check.bias, check.coverage, check.has_failed(), report), warnings))
    }

    fn plot(&self, rows: Vec<Vec<f64>>) -> PyResult<String> {
        self.readings(&rows, 0)?;
        let complete =
            rows.iter().map(Vec::as_slice).filter(|row| row.iter().all(|it| it.is_finite()));
        self.only_output("plot")?.plot(&Vec::from_iter(complete)).map_err(value_error)
    }

    /// For each reading: the value, its deviation and its interval.
    fn invert(
        &self,
        input: usize,
        readings: Vec<f64>,
        others: Vec<Vec<f64>>,
    ) -> PyResult<Warned<Vec<f64>>> {
        let inverter = self.only_output("invert")?.inverter(input).map_err(value_error)?;
        let rows = others.iter().map(Vec::as_slice).zip(readings);
        let (figures, failures) = inverter.invert_all(rows, |_, _| true, &Keywords);
        let mut held = self.model.inputs().to_vec();
        held.remove(input);
        let mut warnings = strays(&held, &others);
        warnings.extend(failures.iter().map(|rows| format!("the result is NaN for {rows}")));
        Ok((figures.concat(), warnings))
    }

    /// Writes the files, and returns the report.
    fn export(
        &self,
        py: Python,
        path: PathBuf,
        settings: ExportSettings,
    ) -> PyResult<Warned<String>> {
        let mut options = ExportOptions::default();
        ExportSettings {
            mean_only: options.mean_only,
            f64: options.f64,
            clamp: options.clamp,
            inverse: options.inverse,
            learnable: options.learnable,
            spread: options.spread,
            table: options.table,
            tolerance: options.tolerance,
            fixed_point: options.fixed_point,
            integer: options.integer,
        } = settings;
        let package = py.detach(|| self.model.package(&path, &options)).map_err(value_error)?;
        package.write(&path).map_err(|cause| cannot_write(&path, cause))?;
        Ok((labelled(&package.report()), messages(&package.export.notices)))
    }
}

/// Replaces a file whole or not at all.
#[pyfunction]
pub fn write(path: PathBuf, text: &str) -> io::Result<()> {
    Destination::new(&path)
        .and_then(|file| file.write(text))
        .map_err(|cause| cannot_write(&path, cause))
}

fn cannot_write(path: &Path, cause: io::Error) -> io::Error {
    io::Error::new(cause.kind(), format!("cannot write {}: {cause}", path.display()))
}

fn strays(inputs: &[Column], rows: &[Vec<f64>]) -> Vec<String> {
    messages(&front_end::strays(inputs, rows.iter().map(Vec::as_slice)))
}
