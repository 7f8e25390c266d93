//! Rows in the model's units: transformed, centred and scaled.

use super::rows::Rows;
use super::transforms::Transforms;
use crate::kernel::{Point, padded};
use crate::model::Column;
use crate::sample;
use crate::statistics::{mean, root_mean_square};
use picogp::{Noise, Prediction};

/// Whether a transformed target's noise is constant before the transform or after it.
#[derive(Clone, Copy, PartialEq)]
pub enum NoiseKind {
    Raw,
    /// The noise is constant after the transform. For a logarithm, that means a constant share of the reading.
    Transformed,
}

/// One row.
#[derive(Clone, Copy)]
pub struct ScaledRow {
    pub x: Point,
    pub y: f64,
    /// The row's noise variance divided by the model's.
    pub noise_share: f64,
}

impl ScaledRow {
    /// Returns the row as the library takes it, for a model with this `noise`.
    pub fn under(&self, noise: Noise<f64>) -> (Point, f64, Option<Noise<f64>>) {
        let own = Noise::variance(noise.to_variance() * self.noise_share);
        (self.x, self.y, (self.noise_share != 1.0).then_some(own))
    }
}

/// A row's target beside a prediction of it.
#[derive(Clone, Copy)]
pub struct Residual {
    /// The row's position among the fitted rows.
    pub row: usize,
    pub y: f64,
    pub prediction: Prediction<f64>,
}

impl Residual {
    pub fn error(&self) -> f64 {
        self.y - self.prediction.mean
    }

    /// The error divided by the standard deviation that the model expects.
    pub fn std_devs(&self) -> f64 {
        self.error() / self.prediction.observed_std_dev()
    }
}

pub struct Data {
    pub inputs: Vec<Column>,
    pub target: Column,
    /// The model's noise variance, if it is known.
    pub known_noise: Option<f64>,
    /// The factor from the model's noise deviation to the raw one, if the target is transformed and its noise is raw.
    pub raw_noise_factor: Option<f64>,
    /// The scaled values, row by row, with the target last in each row.
    values: Vec<f64>,
    /// Each row's noise variance divided by the model's, or `None` if all of these are 1.
    pub noise_shares: Option<Vec<f64>>,
    /// In a fleet, each unit's rows.
    pub units: Option<Vec<Vec<usize>>>,
}

impl Data {
    /// Transforms and scales the `rows`. The target's usual scale is multiplied by `target_factor`.
    pub fn new(rows: &Rows, transforms: &Transforms, noise: NoiseKind, target_factor: f64) -> Self {
        let (inputs, mut target) = transforms.columns(rows);
        target.scale *= target_factor;
        let columns = || inputs.iter().zip(&rows.inputs).chain([(&target, &rows.target)]);
        let row = |&index: &usize| {
            columns().map(move |(column, series)| column.scaled(series.values[index]))
        };
        let values = rows.indices.iter().flat_map(row).collect();

        // The transform squeezes a constant raw noise by a different factor in each row.
        let is_squeezed = target.transform.is_some() && noise == NoiseKind::Raw;
        let least_stretch = LEAST_STRETCH * target.stretch(target.max);
        let stretch = |index: usize| match is_squeezed {
            true => target.stretch(rows.target.values[index]).max(least_stretch),
            false => target.scale,
        };
        let indices = || rows.indices.iter().copied();
        let typical_stretch = if is_squeezed {
            libm::exp(mean(indices().map(|index| libm::log(stretch(index)))))
        } else {
            target.scale
        };
        let typical_noise = root_mean_square(indices().map(|index| rows.noise_at(index)));
        let share = |index| {
            (rows.noise_at(index) / typical_noise * typical_stretch / stretch(index)).powi(2)
        };
        let has_shares = is_squeezed || matches!(rows.noise, Some(super::KnownNoise::PerRow(_)));
        Self {
            known_noise: rows.noise.map(|_| (typical_noise / typical_stretch).powi(2)),
            raw_noise_factor: is_squeezed.then_some(typical_stretch),
            noise_shares: has_shares.then(|| indices().map(share).collect()),
            units: rows.units(),
            inputs,
            target,
            values,
        }
    }

    pub fn len(&self) -> usize {
        self.values.len() / (self.inputs.len() + 1)
    }

    pub fn reading(&self, row: usize) -> ScaledRow {
        let inputs = self.inputs.len();
        let noise_share = self.noise_shares.as_ref().map_or(1.0, |shares| shares[row]);
        let values = &self.values[row * (inputs + 1)..];
        ScaledRow { x: padded(&values[..inputs]), y: values[inputs], noise_share }
    }

    pub fn readings(&self) -> impl Iterator<Item = ScaledRow> + Clone {
        (0..self.len()).map(|row| self.reading(row))
    }

    /// Returns up to `most` readings from all over the file, however it is sorted. Each prefix is a fair sample too.
    pub fn sample(&self, most: usize) -> Vec<ScaledRow> {
        sample::fair_sample(self.len(), most).map(|row| self.reading(row)).collect()
    }

    /// Returns the scaled values of a column. The inputs come first, and the target is last.
    pub fn column(&self, column: usize) -> impl Iterator<Item = f64> + Clone {
        self.values.iter().copied().skip(column).step_by(self.inputs.len() + 1)
    }

    pub fn targets(&self) -> impl Iterator<Item = f64> + Clone {
        self.column(self.inputs.len())
    }

    /// Returns the residual of each row that has one of the `predictions`.
    pub fn residuals(
        &self,
        predictions: &[Option<Prediction<f64>>],
    ) -> impl Iterator<Item = Residual> + Clone {
        let rows = predictions.iter().zip(self.targets()).enumerate();
        rows.filter_map(|(row, (&prediction, y))| {
            Some(Residual { row, y, prediction: prediction? })
        })
    }

    /// The mean square of a [`column`](Self::column), which is centred.
    pub fn variance(&self, column: usize) -> f64 {
        mean(self.column(column).map(|value| value * value))
    }

    /// Returns a point without its padding, as the model file holds it.
    pub fn unpadded(&self, point: &Point) -> Vec<f64> {
        point.as_slice()[..self.inputs.len()].to_vec()
    }
}

/// The least stretch of a row, as a share of that at the target's maximum. A square root has no stretch at zero, where
/// a row would then count for nothing.
const LEAST_STRETCH: f64 = 1e-6;
