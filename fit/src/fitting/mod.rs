//! Fits a model to arrays of readings.

// Each module uses only those above it.
mod options;

mod rows;

mod angles;
mod exact_targets;
mod rounding;
mod set_points;
mod standstill;
mod transforms;
mod two_valued;

mod average;
mod bad_rows;
mod data;

mod folds;
mod inputs;
mod thermistor;

mod family;

mod formula;
mod recipe;

mod diagnosis;
mod named;
mod uneven_noise;

mod contender;

mod fleet;

mod outcome;

mod report;
mod sharing;

mod tracker;

mod lines;
mod sentences;

pub use diagnosis::Validation;
pub use inputs::check_losses;
pub use options::{KnownNoise, Method, Options, Outliers, Series};
pub use report::{Fleet, Report};
pub use tracker::check_times;
#[cfg(feature = "table")]
pub use {inputs::is_a_clock, inputs::is_named_as_a_row_number, tracker::LEAST_TIMES};

use crate::error::{Error, Result, ensure};
use crate::limits::MAX_POINTS;
use crate::model::{Model, Output};
use crate::notice::{BadRow, Notice};
use crate::progress::Progress;
use angles::Unwrapped;
use rows::Rows;

/// A model, and what the fit found out on the way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fit {
    /// The model.
    pub model: Model,
    /// A report for each target, in the order of the targets.
    pub reports: Vec<Report>,
    /// What the user should know of the rows and the columns. Each report has further notices about its own target.
    pub notices: Vec<Notice>,
}

/// Fits a model of the `targets` from the `inputs`, and calls `on_progress` on the way.
///
/// The same arrays always give the same model. Rows with NaN or infinity are left out, and so are bad rows and
/// inputs that never vary. Beyond 20,000 rows, time and memory grow about linearly with them.
///
/// Each target gets a model of its own. If the options name a polynomial or a kernel, the models then share one matrix
/// factor, which saves flash, provided that this suits every target.
///
/// # Errors
/// An [`Error`] that names what is wrong with the arrays or the options.
pub fn fit<'a>(
    inputs: &[Series<'a>],
    targets: &[Series<'a>],
    options: &Options<'a>,
    on_progress: &mut dyn FnMut(Progress),
) -> Result<Fit> {
    ensure((1..=MAX_POINTS).contains(&options.points), Error::PointCount)?;
    if let (Some(_), Some(method)) = (options.group, options.method.option()) {
        let is_a_polynomial = matches!(options.method, Method::Polynomial { .. });
        ensure(is_a_polynomial, Error::Conflict("group", method))?;
    }
    if options.guess_inputs {
        targets.iter().try_for_each(|target| check_losses(inputs, target))?;
    }
    if let Some(time) = options.time {
        return tracker::fit(time, inputs, targets, options, on_progress);
    }
    let (mut rows, mut notices) = Rows::new(inputs, targets, options)?;
    if options.guess_inputs {
        let (chosen, left_out) = inputs::without_bystanders(rows, targets, options)?;
        rows = chosen;
        notices.extend(left_out);
    }
    let each = Vec::from_iter(targets.iter().map(|&target| rows.with_target(target)));
    let angles = Vec::from_iter(each.iter().map(Unwrapped::new));
    let mut outcomes = Vec::new();
    for (rows, angles) in each.iter().zip(&angles) {
        outcomes.push(outcome::fit(&angles.of(rows), options, on_progress)?);
    }
    if outcomes.len() > 1 {
        sharing::share(&mut outcomes);
    }
    let reports = outcomes.iter().map(Report::new).collect::<Result<_>>()?;
    let output = |((outcome, rows), angles): ((&outcome::Outcome, &Rows), &Unwrapped)| {
        let mut model = outcome.model().clone();
        angles.wrap(rows, &mut model);
        let values = |bad: &BadRow| rows.values_at(bad.row);
        model.left_out = outcome.bad_rows.iter().take(MAX_POINTS).map(values).collect();
        Output(model)
    };
    Ok(Fit {
        model: Model(outcomes.iter().zip(&each).zip(&angles).map(output).collect()),
        reports,
        notices,
    })
}
