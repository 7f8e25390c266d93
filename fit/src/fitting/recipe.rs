//! A recipe is one way to fit rows, and a candidate is the fit that it gives.

use super::data::{Data, NoiseKind, Residual, ScaledRow};
use super::family::{Family, FitTask, Fitted};
use super::folds::Folds;
use super::rows::Rows;
use super::set_points::SetPoints;
use super::transforms::Transforms;
use crate::error::{Error, Result};
use crate::model::Description;
use crate::progress::OnProgress;
use crate::statistics::{mean, root_mean_square};
use picogp::Prediction;

#[derive(Clone, PartialEq)]
pub struct Recipe {
    pub transforms: Transforms,
    pub noise: NoiseKind,
    pub family: Family,
}

/// Rows, with the groups in which cross-validation leaves them out.
pub struct FoldedRows<'a> {
    pub rows: Rows<'a>,
    pub set_points: SetPoints,
    /// `None` if there is nothing between the ends to leave out, or no need to.
    pub folds: Option<Folds>,
}

impl<'a> FoldedRows<'a> {
    pub fn new(rows: Rows<'a>) -> Self {
        let set_points = SetPoints::find(&rows);
        Self { folds: Folds::new(&set_points), set_points, rows }
    }

    pub fn without_folds(rows: Rows<'a>) -> Self {
        Self { set_points: SetPoints::find(&rows), folds: None, rows }
    }
}

/// A recipe, fitted.
pub struct Candidate {
    pub recipe: Recipe,
    pub data: Data,
    pub model: Description,
    pub fitted: Fitted,
}

impl Recipe {
    /// Returns the recipe with the user's own transforms, and a noise that is constant in raw units.
    pub fn given(rows: &Rows, family: Family) -> Self {
        Self { transforms: Transforms::given(rows), noise: NoiseKind::Raw, family }
    }

    pub fn fit(&self, folded: &FoldedRows, on_progress: OnProgress) -> Result<Candidate> {
        let data = Data::new(&folded.rows, &self.transforms, self.noise, 1.0);
        self.fit_to(data, folded, None, on_progress)
    }

    /// Fits `data` that is already scaled. With a `leader`, it takes the leader's noise and
    /// hyperparameters and tunes nothing.
    pub fn fit_to(
        &self,
        data: Data,
        folded: &FoldedRows,
        leader: Option<&Fitted>,
        on_progress: OnProgress,
    ) -> Result<Candidate> {
        let FoldedRows { set_points, folds, .. } = folded;
        let task = FitTask { data: &data, set_points, folds: folds.as_ref(), leader };
        let (posterior, fitted) = self.family.fit(task, on_progress)?;
        let model = Description {
            units: data.units.as_ref().map(Vec::len),
            noise_variance: fitted.noise_variance,
            degrees_of_freedom: data.known_noise.is_none().then(|| {
                fitted.degrees_of_freedom.unwrap_or(posterior.degrees_of_freedom(data.len()))
            }),
            raw_noise: data.raw_noise_factor.map(|factor| factor * fitted.noise_variance.sqrt()),
            ..Description::new(data.inputs.clone(), data.target.clone(), data.len(), posterior)
        };
        model.validate().map_err(Error::UnusableFit)?;
        Ok(Candidate { recipe: self.clone(), data, model, fitted })
    }
}

impl Candidate {
    /// Returns the position and the error, in the target's raw units, of each row that has a prediction.
    pub fn errors(
        &self,
        predictions: &[Option<Prediction<f64>>],
    ) -> impl Iterator<Item = (usize, f64)> {
        self.data.residuals(predictions).map(|Residual { row, y, prediction }| {
            let [predicted, actual] = [prediction.mean, y].map(|it| self.data.target.raw(it));
            // A prediction outside the transform's domain is as wrong as can be.
            (row, if predicted.is_nan() { f64::INFINITY } else { predicted - actual })
        })
    }

    /// Returns the RMSE of the `predictions`, in the target's raw units.
    pub fn rmse(&self, predictions: &[Option<Prediction<f64>>]) -> f64 {
        root_mean_square(self.errors(predictions).map(|(_, error)| error))
    }

    /// Returns an RMSE that compares models with different noises. Each error is divided by the noise that the model
    /// assumes for its row, and multiplied by the geometric mean of those noises to bring it back to raw units. For a
    /// constant noise that is the plain RMSE, and otherwise it ranks models as the likelihood does.
    pub fn weighted_error(&self, predictions: &[Option<Prediction<f64>>]) -> f64 {
        let target = &self.data.target;
        let noise = |row: usize| {
            let ScaledRow { y, noise_share, .. } = self.data.reading(row);
            (noise_share.sqrt() * target.stretch(target.raw(y))).max(f64::MIN_POSITIVE)
        };
        let typical =
            libm::exp(mean(self.errors(predictions).map(|(row, _)| libm::log(noise(row)))));
        root_mean_square(
            self.errors(predictions).map(|(row, error)| error * (typical / noise(row))),
        )
    }
}
