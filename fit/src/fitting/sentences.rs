//! A fit's error and a prediction, each in one sentence.

use super::Fit;
use crate::error::Result;
use crate::model::{Column, Output};
use crate::text::rounded;

impl Fit {
    /// Says in one sentence what error to expect of the first target.
    pub fn in_a_sentence(&self) -> String {
        let model = &self.model.outputs()[0].0;
        let error = self.reports[0].validation.map_or(model.noise_std_dev(), |it| it.rmse);
        let ([usual, most], target) =
            ([error, model.std_devs_95() * error].map(to_two_digits), model.target.in_words());
        let when = if model.tracking().is_some() {
            "From one reading to the next, expect"
        } else {
            "Expect"
        };
        format!("{when} {target} to be off by about {usual}, and rarely by more than {most}.")
    }
}

impl Output {
    /// Says in words what the model predicts at these raw inputs, with its band and any warning.
    ///
    /// # Errors
    /// Those of [`predictor`](Self::predictor).
    pub fn in_a_sentence(&self, inputs: &[f64]) -> Result<String> {
        let (prediction, target) = (self.predictor()?.predict(inputs), self.target().in_words());
        let is_outside = |&(input, &x): &(&Column, &f64)| !input.strays([x]).is_empty();
        let outside = self.inputs().iter().zip(inputs).find(is_outside).map(|(input, _)| {
            format!(
                " The table has {} only from {} to {}.",
                input.in_words(),
                rounded(input.min),
                rounded(input.max)
            )
        });
        let decimals = decimals_for(prediction.high - prediction.low);
        let [mean, low, high] =
            [prediction.mean, prediction.low, prediction.high].map(|it| format!("{it:.decimals$}"));
        Ok(match (prediction.mean.is_nan(), outside) {
            (true, None) if self.inputs()[0].is_time() => {
                "A tracker forecasts only from the end of its log on.".into()
            }
            (true, outside) => {
                format!("The model has no answer there.{}", outside.unwrap_or_default())
            }
            (false, None) => {
                format!("{target} is {mean}, and most likely between {low} and {high}.")
            }
            (false, Some(outside)) => format!(
                "{target} may be {mean}, or between {low} and {high}, but that is a guess.{outside}"
            ),
        })
    }
}

/// Returns the number of decimal places that show two digits of this `size`.
fn decimals_for(size: f64) -> usize {
    (1.0 - libm::log10(size).floor()).clamp(0.0, 17.0) as usize
}

fn to_two_digits(size: f64) -> String {
    if (1e-6..1e9).contains(&size) {
        format!("{size:.*}", decimals_for(size))
    } else {
        rounded(size)
    }
}
