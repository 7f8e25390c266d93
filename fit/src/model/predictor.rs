//! Predictions in the user's units.

use super::{Description, Form, Frozen, Output};
use crate::error::Result;
use picogp::Transform;
use std::fmt;

/// A prediction in the target's units. All of it is NaN for a query that cannot be answered.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The expected value; for a transformed target, the median.
    pub mean: f64,
    /// How well the function is known.
    pub std_dev: f64,
    /// How far a new reading may fall.
    pub observed_std_dev: f64,
    /// The lower end of the band that holds 95% of new readings.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

impl Prediction {
    const INVALID: Self = Self {
        mean: f64::NAN,
        std_dev: f64::NAN,
        observed_std_dev: f64::NAN,
        low: f64::NAN,
        high: f64::NAN,
    };
}

/// A model that is ready to predict, in `f64`.
pub struct Predictor {
    description: Description,
    std_devs_95: f64,
    pub(crate) frozen: Box<dyn Frozen>,
}

impl Output {
    /// Makes the model ready to predict, which for N points costs up to O(N³).
    ///
    /// # Errors
    /// [`Error::Numerics`](crate::Error::Numerics) for a file whose numbers cannot be factored.
    pub fn predictor(&self) -> Result<Predictor> {
        self.0.predictor()
    }
}

impl Description {
    pub fn predictor(&self) -> Result<Predictor> {
        self.predictor_in(Form::AS_FITTED)
    }

    pub(super) fn predictor_in(&self, form: Form) -> Result<Predictor> {
        Ok(Predictor {
            description: self.clone(),
            std_devs_95: self.std_devs_95(),
            frozen: self.to_frozen(form)?,
        })
    }
}

impl Predictor {
    /// The prediction at these raw inputs, of which there must be as many as the model has.
    pub fn predict(&self, inputs: &[f64]) -> Prediction {
        let Description { inputs: columns, target, raw_noise, .. } = &self.description;
        if inputs.len() != columns.len() {
            return Prediction::INVALID;
        }
        let scaled: Vec<_> =
            columns.iter().zip(inputs).map(|(column, &x)| column.scaled(x)).collect();
        let answer = self.frozen.predict(&scaled);
        let (mean, spread) =
            (target.raw(answer.mean), (answer.variance + answer.noise_variance).sqrt());
        // As in the library's `undo_prediction`, a root near zero is stretched as a typical reading is.
        let stretch = target.stretch(match target.transform {
            Some(Transform::Sqrt) => mean.max(2.0 * (spread * target.scale).powi(2)),
            _ => mean,
        });
        let std_dev = answer.variance.sqrt() * stretch;
        let observed_std_dev = raw_noise.map_or(spread * stretch, |noise| std_dev.hypot(noise));
        if !(mean.is_finite() && observed_std_dev.is_finite()) {
            return Prediction::INVALID;
        }
        let [low, high] = match (target.transform, raw_noise) {
            (Some(_), None) => target.raw_band(answer.mean, self.std_devs_95 * spread),
            (transform, _) => {
                let margin = self.std_devs_95 * observed_std_dev;
                // No transform has a negative value in its domain.
                let least = if transform.is_some() { 0.0 } else { f64::NEG_INFINITY };
                [(mean - margin).max(least), mean + margin]
            }
        };
        Prediction { mean, std_dev, observed_std_dev, low, high }
    }
}

impl fmt::Debug for Predictor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Predictor").field(&self.description.summary()).finish()
    }
}
