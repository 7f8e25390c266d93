//! Using a model.

use crate::wording::{messages, value_error};
use picogp_fit::text::{counted, labelled};
use picogp_fit::{
    Column, Destination, Error, ExportOptions, Inverse, Language, Output, Prediction, Predictor,
};
use pyo3::prelude::*;
use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

/// A result, and the warnings that go with it.
type Warned<T> = (T, Vec<String>);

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
}

impl Model {
    pub fn new(model: picogp_fit::Model) -> PyResult<Self> {
        let predictors: Result<_, _> =
            model.outputs().iter().map(|output| output.predictor().map(Arc::new)).collect();
        Ok(Self { predictors: predictors.map_err(value_error)?, model })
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

    /// For each row and each target: the mean, both deviations and the band.
    fn predict(&self, py: Python, rows: Vec<Vec<f64>>) -> Warned<Vec<f64>> {
        let figures = |Prediction { mean, std_dev, observed_std_dev, low, high, .. }| {
            [mean, std_dev, observed_std_dev, low, high]
        };
        let of_row = |row: &Vec<f64>| {
            Vec::from_iter(self.predictors.iter().flat_map(|each| figures(each.predict(row))))
        };
        (py.detach(|| rows.iter().flat_map(of_row).collect()), strays(self.model.inputs(), &rows))
    }

    /// For each reading: the value, its deviation and its interval.
    fn invert(
        &self,
        input: usize,
        readings: Vec<f64>,
        others: Vec<Vec<f64>>,
    ) -> PyResult<Warned<Vec<f64>>> {
        let [output] = self.model.outputs() else {
            return Err(value_error(Error::NeedsOneTarget("invert")));
        };
        let inverter = output.inverter(input).map_err(value_error)?;
        // By cause: how many rows, and the first.
        let (mut figures, mut failures) = (Vec::new(), BTreeMap::new());
        for (row, (&reading, held)) in readings.iter().zip(&others).enumerate() {
            match inverter.invert(reading, held) {
                Ok(Inverse { value, std_dev, low, high, .. }) => {
                    figures.extend([value, std_dev, low, high])
                }
                Err(cause) => {
                    figures.extend([f64::NAN; 4]);
                    failures.entry(cause.to_string()).or_insert((0, row)).0 += 1;
                }
            }
        }
        let mut held = self.model.inputs().to_vec();
        held.remove(input);
        let mut warnings = strays(&held, &others);
        for (cause, (count, row)) in failures {
            warnings.push(format!(
                "the result is NaN for {}, the first on row {row}: {cause}",
                counted(count, "row")
            ));
        }
        Ok((figures, warnings))
    }

    /// The source for a file of this name, and the report.
    fn export(
        &self,
        py: Python,
        path: PathBuf,
        settings: ExportSettings,
    ) -> PyResult<Warned<(String, String)>> {
        let mut options = ExportOptions::default();
        options.language = Language::of_file(&path).map_err(value_error)?;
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
        } = settings;
        let export = py.detach(|| self.model.export(&options)).map_err(value_error)?;
        Ok(((export.source, labelled(&export.report)), messages(&export.notices)))
    }
}

/// Replaces a file whole or not at all.
#[pyfunction]
pub fn write(path: PathBuf, text: &str) -> io::Result<()> {
    Destination::new(&path).and_then(|file| file.write(text)).map_err(|cause| {
        io::Error::new(cause.kind(), format!("cannot write {}: {cause}", path.display()))
    })
}

fn strays(inputs: &[Column], rows: &[Vec<f64>]) -> Vec<String> {
    let of_input =
        |(index, input): (usize, &Column)| input.strays(rows.iter().map(|row| row[index]));
    messages(&Vec::from_iter(inputs.iter().enumerate().flat_map(of_input)))
}
