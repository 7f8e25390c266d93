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

pub use choice::Alternative;
pub use diagnosis::Validation;
pub use family::{Coefficient, Hyperparameter, Meaning};
pub use options::{KnownNoise, Method, Options, Series};

use crate::error::{Error, Result, ensure};
use crate::limits::MAX_POINTS;
use crate::model::Model;
use crate::notice::Notice;
use crate::progress::Progress;
use robust::Outcome;
use rows::Rows;

/// A model, and what the fit found out on the way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fit {
    /// The model.
    pub model: Model,
    /// Its kernel's parameters, if it is a Gaussian process.
    pub hyperparameters: Vec<Hyperparameter>,
    /// Its coefficients, if it is a polynomial.
    pub coefficients: Vec<Coefficient>,
    /// The model and the runners-up, smallest first, if it was chosen from several.
    pub alternatives: Vec<Alternative>,
    /// How well it predicts each row from the others, if any row can be left out.
    pub validation: Option<Validation>,
    /// The number of set points, if most of them were read more than once.
    pub set_points: Option<usize>,
    /// How well it then predicts each set point from the others, if one lies between others.
    pub set_point_validation: Option<Validation>,
    /// What the user should know.
    pub notices: Vec<Notice>,
}

/// Fits a model of `target` from `inputs`, and calls `on_progress` on the way.
///
/// The same arrays always give the same model. Rows with NaN or infinity are left out, and so are
/// inputs that never vary. Beyond 20,000 rows, time and memory grow about linearly with them.
///
/// # Errors
/// An [`Error`] that names what is wrong with the arrays or the options.
pub fn fit(
    inputs: &[Series<'_>],
    target: Series<'_>,
    options: &Options<'_>,
    on_progress: &mut dyn FnMut(Progress),
) -> Result<Fit> {
    ensure((1..=MAX_POINTS).contains(&options.points), Error::PointCount)?;
    let (mut rows, mut notices) = Rows::new(inputs, target, options.noise)?;
    while options.drop_row_numbers
        && let Some(input) = choice::row_number(&rows, &options.method)
    {
        notices.push(Notice::RowNumber(rows.inputs[input].name.into()));
        rows = rows.without_input(input);
    }
    let (Outcome { bench, candidate, alternatives }, left_out) =
        robust::fit(&rows, options, on_progress)?;
    notices.extend((!left_out.is_empty()).then_some(Notice::OutliersLeftOut(left_out)));
    notices.extend_from_slice(&candidate.fitted.notices);
    notices.extend(diagnosis::notices(&bench, &candidate));
    let set_points = bench.set_points.have_repeats().then_some(bench.set_points.count);
    Ok(Fit {
        validation: Validation::new(&candidate, &candidate.fitted.left_out),
        set_points,
        set_point_validation: set_points
            .and(Validation::new(&candidate, &candidate.fitted.held_out)),
        model: Model(candidate.model),
        hyperparameters: candidate.fitted.hyperparameters,
        coefficients: candidate.fitted.coefficients,
        alternatives,
        notices,
    })
}
