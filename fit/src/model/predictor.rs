//! Predictions in the user's units.

use super::tracking::Verdict;
use super::{Curve, Description, Numbers, Output};
use crate::error::Result;
use crate::notice::Notice;
use crate::statistics::sort_by_number;
use picogp::Real;
use std::fmt;

/// A prediction in the target's units. All of it is NaN for a query that cannot be answered.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The expected value; for a transformed target, the median.
    pub mean: f64,
    /// The standard deviation of the curve itself, which says how well the function is known.
    pub std_dev: f64,
    /// The standard deviation of a new reading, which includes the noise.
    pub observed_std_dev: f64,
    /// The lower end of the band that holds 95% of new readings.
    pub low: f64,
    /// The upper end of the band that holds 95% of new readings.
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

    /// Returns the standard deviation of the noise alone.
    pub(crate) fn noise(&self) -> f64 {
        self.observed_std_dev
            * (1.0 - (self.std_dev / self.observed_std_dev).powi(2)).max(0.0).sqrt()
    }
}

/// The predictions along a table, from [`Predictor::replay`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Replayed {
    /// A prediction for each row.
    pub predictions: Vec<Prediction>,
    /// How many of the first rows a fresh tracker took to find its level.
    pub settling: usize,
    /// The rows whose readings a tracker held back or refused, in order.
    pub outliers: Vec<usize>,
    /// What the user should know.
    pub notices: Vec<Notice>,
}

/// A transform may bend the upper end of a band out to this many times its straight reach, and not to infinity.
const MOST_BEND: f64 = 10.0;

/// A model that is ready to predict, in `f64`.
pub struct Predictor {
    pub(super) description: Description,
    pub(super) std_devs_95: f64,
    pub(crate) curve: Curve,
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
        match self.tracking() {
            Some(tracking) => Ok(self.predictor_by(tracking.curve())),
            None => self.predictor_of(&self.numbers()?),
        }
    }

    pub fn predictor_of(&self, numbers: &Numbers) -> Result<Predictor> {
        Ok(self.predictor_by(numbers.curve::<f64>()?))
    }

    fn predictor_by(&self, curve: Curve) -> Predictor {
        Predictor { description: self.clone(), std_devs_95: self.std_devs_95(), curve }
    }

    /// Predicts with `curve` at raw inputs, converting the units in `T`. The first result is in scaled units. The
    /// second is the raw mean, its deviation and the deviation of a new reading.
    pub fn predict_in<T: Real>(
        &self,
        curve: impl FnOnce(&[f64]) -> picogp::Prediction<f64>,
        inputs: &[f64],
    ) -> (picogp::Prediction<f64>, [f64; 3]) {
        let columns = self.inputs.iter().zip(inputs);
        let x: Vec<_> = columns
            .map(|(column, &raw)| column.scaling().to_model(T::from_f64(raw)).to_f64())
            .collect();
        let mut scaled = curve(&x);
        if !x.iter().all(|x| x.is_finite()) {
            scaled.mean = f64::NAN;
        }
        let [mean, variance, noise_variance] =
            [scaled.mean, scaled.variance, scaled.noise_variance].map(T::from_f64);
        let rounded = picogp::Prediction::from_parts(mean, variance, noise_variance);
        // Deviations are stretched, and not variances, whose raw values may be too large for any scalar.
        let (mean, stretch) = self.target.scaling().raw_mean_and_stretch(&rounded);
        let [std_dev, observed] =
            [rounded.std_dev(), rounded.observed_std_dev()].map(|it| (it * stretch).to_f64());
        (
            scaled,
            [
                mean.to_f64(),
                std_dev,
                self.raw_noise_at(&x, scaled.mean)
                    .map_or(observed, |noise| libm::hypot(std_dev, noise)),
            ],
        )
    }
}

impl Predictor {
    /// Predicts at these raw inputs, of which there must be as many as the model has. A tracker forecasts from the end
    /// of its log.
    pub fn predict(&self, inputs: &[f64]) -> Prediction {
        self.predict_by(&self.curve, inputs)
    }

    /// Predicts rows of raw inputs and a reading, which may be NaN. A tracker learns each reading after predicting it.
    /// The tracker carries on from the fitted log if the times follow that log, and otherwise starts as a device does.
    pub fn replay<'a>(&self, rows: impl IntoIterator<Item = (&'a [f64], f64)>) -> Replayed {
        let (rows, mut replayed) = (Vec::from_iter(rows), Replayed::default());
        let has_readings = rows.iter().any(|row| row.1.is_finite());
        let mut times =
            rows.iter().filter_map(|row| row.0.first().copied().filter(|time| time.is_finite()));
        let (Some(tracking), true, Some(first)) =
            (self.description.tracking(), has_readings, times.clone().next())
        else {
            replayed.predictions = rows.iter().map(|row| self.predict(row.0)).collect();
            let is_past = |time: f64| {
                Some(self.description.inputs[0].scaled(time).round())
                    < self.description.tracking().and_then(|it| it.end.time)
            };
            replayed.notices.extend(times.any(is_past).then_some(Notice::BeforeTheEnd));
            return replayed;
        };
        let mut replay = tracking.replay(self.description.inputs[0].scaled(first));
        replayed.notices.extend((!replay.carries_on).then_some(Notice::StartsAfresh));
        for (row, (inputs, reading)) in rows.into_iter().enumerate() {
            let mut verdict = None;
            let forecast = |x: &[f64]| {
                let prediction;
                (prediction, verdict) = replay.next(x, reading);
                prediction
            };
            replayed.predictions.push(self.predict_by(forecast, inputs));
            replayed.settling += usize::from(!replay.is_settled);
            replayed.outliers.extend((verdict == Some(Verdict::Outlier)).then_some(row));
        }
        replayed
    }

    /// Returns the inputs' indices, starting with the input that moves the mean most. Angles are left out, since their
    /// effect is not a slope.
    pub(crate) fn inputs_by_effect(&self) -> Vec<usize> {
        let columns = &self.description.inputs;
        let effect = |input: usize| {
            let at = |end: f64| {
                let each = columns.iter().enumerate();
                self.predict(&Vec::from_iter(
                    each.map(|(own, it)| it.at(if own == input { end } else { 0.5 })),
                ))
                .mean
            };
            (at(1.0) - at(0.0)).abs()
        };
        let mut inputs = Vec::from_iter(
            (0..columns.len()).filter(|&input| columns[input].full_turn().is_none()),
        );
        sort_by_number(&mut inputs, |&it| -effect(it));
        inputs
    }

    fn predict_by(
        &self,
        curve: impl FnOnce(&[f64]) -> picogp::Prediction<f64>,
        inputs: &[f64],
    ) -> Prediction {
        let Description { inputs: columns, target, raw_noise, noise_curve, .. } = &self.description;
        if inputs.len() != columns.len() {
            return Prediction::INVALID;
        }
        let (scaled, [mean, std_dev, observed_std_dev]) =
            self.description.predict_in::<f64>(curve, inputs);
        if !(mean.is_finite() && observed_std_dev.is_finite()) {
            return Prediction::INVALID;
        }
        let margin = self.std_devs_95 * observed_std_dev;
        let [low, high] = if target.transform.is_none() || target.full_turn().is_some() {
            [mean - margin, mean + margin]
        } else if raw_noise.is_none() && noise_curve.is_none() {
            target.raw_band(scaled.mean, self.std_devs_95 * scaled.observed_std_dev())
        } else {
            // The doubt about the curve bends with the transform, and the noise does not.
            let noise = margin * (1.0 - (std_dev / observed_std_dev).powi(2)).max(0.0).sqrt();
            let [low, high] = target.raw_band(scaled.mean, self.std_devs_95 * scaled.std_dev());
            let [below, above] =
                [mean - low, high - mean].map(|reach| libm::hypot(reach, noise).max(margin));
            [mean - below, mean + above.min(MOST_BEND * margin)]
        };
        Prediction { mean, std_dev, observed_std_dev, low, high }
    }
}

impl fmt::Debug for Predictor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Predictor").field(&self.description.summary()).finish()
    }
}
