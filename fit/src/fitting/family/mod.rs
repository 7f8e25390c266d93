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

pub use coefficients::{Coefficient, expanded};
pub use search::{Hyperparameter, Meaning};

use super::data::{Data, ScaledRow};
use super::folds::Folds;
use super::set_points::SetPoints;
use crate::error::Result;
use crate::kernel::{Formula, Point};
use crate::model::Posterior;
use crate::notice::Notice;
use crate::progress::OnProgress;
use picogp::{Predict, Prediction};
use search::Search;
use trainer::Design;

#[derive(Clone, PartialEq)]
pub enum Family {
    Polynomial {
        degree: usize,
        /// Leave out the powers of an input that it has too few levels for.
        within_levels: bool,
    },
    Kernel {
        formula: Formula,
        /// The formula starts with `linear`, which is held vague so that the trend carries on.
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
    /// The same family's fit of another target, whose factor this one is to share.
    pub leader: Option<&'a Fitted>,
}

/// What a fit gives beside its posterior. Its noise and predictions are in the model's units.
#[derive(Default)]
pub struct Fitted {
    pub noise_variance: f64,
    /// For a polynomial, Σ residual²/noise share.
    pub residual_squares: Option<f64>,
    /// For each row, what the others predict, where they do.
    pub left_out: Vec<Option<Prediction<f64>>>,
    /// The same from [`cross_predict`](super::folds::cross_predict).
    pub held_out: Vec<Option<Prediction<f64>>>,
    /// In a fleet, each row's prediction for a new unit that has read no other, then one, two and three.
    pub after_points: Vec<Vec<Option<Prediction<f64>>>>,
    /// In a fleet, the standard deviation between units.
    pub spread: Option<f64>,
    /// Of the noise's estimate, where the posterior does not tell.
    pub degrees_of_freedom: Option<f64>,
    /// What was tuned of a Gaussian process.
    pub design: Option<Design>,
    pub hyperparameters: Vec<Hyperparameter>,
    pub coefficients: Vec<Coefficient>,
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
