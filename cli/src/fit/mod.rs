//! `picogp fit`.

mod coefficients;
mod data;
mod exact;
mod leave_one_out;
mod periods;
mod placement;
mod polynomial;
mod progress;
mod report;
mod search;
mod sparse;
mod trainer;

use crate::arguments::Fit;
use crate::model::{Model, Posterior};
use crate::output::{Output, print_report};
use anyhow::Result;
use data::Data;
use picogp::Accuracy;

/// What each kind of fit gives, in scaled units but for the `details`.
struct Fitted {
    posterior: Posterior,
    noise_variance: f64,
    /// By leave-one-out.
    accuracy: Accuracy<f64>,
    /// The hyperparameters or coefficients, as lines of the report.
    details: Vec<String>,
}

pub fn run(arguments: &Fit) -> Result<()> {
    let output = Output::new(&arguments.output, &[&arguments.data])?;
    let data = Data::read(arguments)?;
    let Fitted { posterior, noise_variance, accuracy, details } = match arguments.polynomial {
        Some(degree) => polynomial::fit(&data, degree)?,
        None if data.len() <= arguments.points => exact::fit(&data, &arguments.kernel)?,
        None => sparse::fit(&data, &arguments.kernel, arguments.points)?,
    };
    let model = Model {
        target: data.target.clone(),
        inputs: data.inputs.clone(),
        missing: arguments.dialect.missing.clone(),
        rows: data.len(),
        noise_variance,
        posterior,
    };
    output.write(&model.to_text()?)?;
    report::warn_about_quality(&data, &accuracy);
    print_report(&report::lines(&data, &model, details, &accuracy))
}
