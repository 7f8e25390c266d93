//! From arrays of readings to a model.

// Each module uses only those above it.
mod options;

mod rows;

mod data;
mod set_points;

mod folds;

mod family;

mod recipe;

mod choice;
mod diagnosis;

mod robust;

mod report;
mod sharing;

mod lines;

pub use diagnosis::Validation;
pub use options::{KnownNoise, Method, Options, Series};
pub use report::{Fleet, Report};

use crate::error::{Error, Result, ensure};
use crate::limits::MAX_POINTS;
use crate::model::{Model, Output};
use crate::notice::Notice;
use crate::progress::Progress;
use rows::Rows;

/// A model, and what the fit found out on the way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fit {
    /// The model.
    pub model: Model,
    /// One for each target.
    pub reports: Vec<Report>,
    /// What the user should know of the rows and the columns. Each report has more.
    pub notices: Vec<Notice>,
}

/// Fits a model of the `targets` from the `inputs`, and calls `on_progress` on the way.
///
/// The same arrays always give the same model. Rows with NaN or infinity are left out, and so are
/// inputs that never vary. Beyond 20,000 rows, time and memory grow about linearly with them.
///
/// Each target gets a model of its own. They then share a factor if one of those
/// suits them all.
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
    if options.group.is_some() {
        ensure(!matches!(options.method, Method::Kernel(_)), Error::Conflict("group", "kernel"))?;
        ensure(options.method != Method::Monotone, Error::Conflict("group", "monotone"))?;
    }
    let (mut rows, mut notices) = Rows::new(inputs, targets, options)?;
    while options.drop_row_numbers
        && let Some(input) = choice::row_number(&rows, targets, &options.method)
    {
        notices.push(Notice::RowNumber(rows.inputs[input].name.into()));
        rows = rows.without_input(input);
    }
    let fit_one =
        |&target: &Series<'a>| robust::fit(&Rows { target, ..rows.clone() }, options, on_progress);
    let mut outcomes: Vec<_> = targets.iter().map(fit_one).collect::<Result<_>>()?;
    if outcomes.len() > 1 {
        sharing::share(&mut outcomes);
    }
    let reports = outcomes.iter().map(Report::new).collect();
    let outputs = outcomes.into_iter().map(|outcome| Output(outcome.candidate.model));
    Ok(Fit { model: Model(outputs.collect()), reports, notices })
}
