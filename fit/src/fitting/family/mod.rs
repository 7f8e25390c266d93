//! The kinds of model, and how each is fitted to scaled data.

mod coefficients;
mod exact;
mod fleet;
mod periods;
mod placement;
mod polynomial;
mod random_effects;
mod search;
mod sparse;
mod trainer;

pub use coefficients::expanded;

use super::data::{Data, ScaledRow};
use super::folds::Folds;
use super::set_points::SetPoints;
use crate::error::Result;
use crate::kernel::{Formula, Point};
use crate::model::Posterior;
use crate::model::basis::Terms;
use crate::notice::Notice;
use crate::progress::OnProgress;
use picogp::{LinearModel, Predict, Prediction};
use search::Search;
use trainer::Design;

/// A polynomial in the weight view, with room for F terms.
type Polynomial<'a, const F: usize> = LinearModel<Terms<'a, F>, F>;

#[derive(Clone, PartialEq)]
pub enum Family {
    Polynomial {
        degree: usize,
        /// Whether to leave out the powers of an input that has too few levels to determine them.
        within_levels: bool,
    },
    Kernel {
        formula: Formula,
        /// Whether the formula starts with a `linear` trend, whose prior is held vague so that the trend carries on.
        has_trend: bool,
        points: usize,
    },
}

/// What a family is fitted to.
#[derive(Clone, Copy)]
pub struct FitTask<'a> {
    pub data: &'a Data,
    pub set_points: &'a SetPoints,
    pub folds: Option<&'a Folds>,
    /// Another target's fit by the same family, if this fit is to share its factor.
    pub leader: Option<&'a Fitted>,
}

/// What a fit gives beside its posterior. Its noise and predictions are in the model's units.
#[derive(Default)]
pub struct Fitted {
    pub noise_variance: f64,
    /// For a polynomial, Σ residual²/noise share.
    pub residual_squares: Option<f64>,
    /// Each row's prediction from all the other rows, where there is one.
    pub left_out: Vec<Option<Prediction<f64>>>,
    /// Each row's prediction from [`cross_predict`](super::folds::cross_predict), which leaves out whole set points.
    pub held_out: Vec<Option<Prediction<f64>>>,
    /// In a fleet, each row's prediction by a new unit that has learnt none, one, two and three of its other rows.
    pub after_points: Vec<Vec<Option<Prediction<f64>>>>,
    /// In a fleet, the standard deviation between units.
    pub spread: Option<f64>,
    /// The degrees of freedom of the noise's estimate, where the posterior does not tell them.
    pub degrees_of_freedom: Option<f64>,
    /// For a Gaussian process, the hyperparameters and any inducing points that were tuned.
    pub design: Option<Design>,
    /// The kernel's parameters or the polynomial's coefficients, as lines of the report.
    pub parameters: Vec<String>,
    pub notices: Vec<Notice>,
}

impl Family {
    pub fn fit(&self, task: FitTask, on_progress: OnProgress) -> Result<(Posterior, Fitted)> {
        match self {
            &Self::Polynomial { degree, within_levels } => {
                polynomial::fit(task, degree, within_levels, on_progress)
            }
            Self::Kernel { formula, has_trend, points } => {
                let search = Search::new(task.data, formula, *has_trend);
                if task.data.len() <= *points {
                    exact::fit(task, &search, on_progress)
                } else {
                    sparse::fit(task, &search, *points, on_progress)
                }
            }
        }
    }
}

impl FitTask<'_> {
    fn leading_design(&self) -> Option<Design> {
        self.leader?.design.clone()
    }
}

fn predict_all(
    model: &impl Predict<Scalar = f64, Input = Point>,
    readings: &[ScaledRow],
) -> Result<Vec<Prediction<f64>>> {
    readings.iter().map(|reading| Ok(model.try_predict(reading.x)?)).collect()
}
