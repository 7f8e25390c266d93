//! Predictions in the user's units.

use super::{Description, Form, Frozen, Model};
use crate::error::Result;
use std::fmt;

/// A prediction in the target's units. The mean is NaN for a query that cannot be answered.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The expected value.
    pub mean: f64,
    /// How well the function is known.
    pub std_dev: f64,
    /// How far a new reading may fall.
    pub observed_std_dev: f64,
}

impl Estimate {
    /// Half the width of the band that holds 95% of new readings.
    pub fn margin(&self) -> f64 {
        1.959_963_984_540_054 * self.observed_std_dev
    }
}

/// A model that is ready to predict, in `f64`.
pub struct Predictor {
    description: Description,
    pub(crate) frozen: Box<dyn Frozen>,
}

impl Model {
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
        Ok(Predictor { description: self.clone(), frozen: self.to_frozen(Form::AS_FITTED)? })
    }
}

impl Predictor {
    /// The prediction at these raw inputs, of which there must be as many as the model has.
    pub fn predict(&self, inputs: &[f64]) -> Estimate {
        let Description { inputs: columns, target, .. } = &self.description;
        if inputs.len() != columns.len() {
            return Estimate {
                mean: f64::NAN,
                std_dev: f64::INFINITY,
                observed_std_dev: f64::INFINITY,
            };
        }
        let scaled: Vec<_> =
            columns.iter().zip(inputs).map(|(column, &x)| column.scaled(x)).collect();
        let answer = self.frozen.predict(&scaled);
        Estimate {
            mean: target.raw(answer.mean),
            std_dev: answer.variance.sqrt() * target.scale,
            observed_std_dev: (answer.variance + answer.noise_variance).sqrt() * target.scale,
        }
    }
}

impl fmt::Debug for Predictor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Predictor").field(&self.description.summary()).finish()
    }
}
