//! From arrays of readings to a model.

mod coefficients;
mod data;
mod exact;
mod options;
mod periods;
mod placement;
mod polynomial;
mod quality;
mod search;
mod sparse;
mod trainer;

pub use coefficients::Coefficient;
pub use data::Series;
pub use options::{Method, Options};
pub use quality::Validation;
pub use search::{Hyperparameter, Meaning};

use crate::error::{Error, Result, ensure};
use crate::limits::MAX_POINTS;
use crate::model::{Description, Model, Posterior};
use crate::notice::Notice;
use crate::progress::Progress;
use data::Data;
use picogp::Accuracy;

/// How many rows are scored by leave-one-out. More would not move the figures.
const SCORED_ROWS: usize = 20_000;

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
    /// How well it predicts rows that it has not seen, if any row can be left out.
    pub validation: Option<Validation>,
    /// What the user should know.
    pub notices: Vec<Notice>,
}

/// What each kind of fit gives. The first three are in scaled units.
struct Fitted {
    posterior: Posterior,
    noise_variance: f64,
    /// By leave-one-out.
    accuracy: Accuracy<f64>,
    hyperparameters: Vec<Hyperparameter>,
    coefficients: Vec<Coefficient>,
    notices: Vec<Notice>,
}

/// Fits a model of `target` from `inputs`, and calls `on_progress` on the way.
///
/// The same arrays always give the same model. Rows with NaN or infinity are left out, and so are
/// inputs that never vary. Time and memory grow linearly with the rows.
///
/// # Errors
/// An [`Error`] that names what is wrong with the arrays or the options.
pub fn fit(
    inputs: &[Series<'_>],
    target: Series<'_>,
    options: &Options,
    on_progress: &mut dyn FnMut(Progress),
) -> Result<Fit> {
    ensure((1..=MAX_POINTS).contains(&options.points), Error::PointCount)?;
    let (data, mut notices) = Data::new(inputs, target)?;
    let fitted = match &options.method {
        Method::Polynomial { degree } => polynomial::fit(&data, *degree, on_progress)?,
        Method::Kernel(formula) if data.len() <= options.points => {
            exact::fit(&data, formula, on_progress)?
        }
        Method::Kernel(formula) => sparse::fit(&data, formula, options.points, on_progress)?,
    };
    let model = Description {
        target: data.target.clone(),
        inputs: data.inputs.clone(),
        missing: Vec::new(),
        rows: data.len(),
        noise_variance: fitted.noise_variance,
        posterior: fitted.posterior,
    };
    model.validate().map_err(Error::UnusableFit)?;
    notices.extend(fitted.notices);
    notices.extend(quality::notice(&data, &fitted.accuracy));
    Ok(Fit {
        model: Model(model),
        hyperparameters: fitted.hyperparameters,
        coefficients: fitted.coefficients,
        validation: Validation::new(&data, &fitted.accuracy),
        notices,
    })
}
