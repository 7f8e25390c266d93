//! Rows in the model's units: transformed, centred and scaled.

use super::rows::Rows;
use super::transforms::Transforms;
use crate::kernel::{Point, padded};
use crate::model::Column;
use crate::sample;
use crate::statistics::{mean, root_mean_square};
use picogp::Noise;

/// Where the noise of a transformed target is constant.
#[derive(Clone, Copy, PartialEq)]
pub enum NoiseKind {
    Raw,
    /// For a logarithm, that is a constant share of the reading.
    Transformed,
}

/// One row.
#[derive(Clone, Copy)]
pub struct ScaledRow {
    pub x: Point,
    pub y: f64,
    /// Its noise variance over the model's.
    pub noise_share: f64,
}

impl ScaledRow {
    /// As the library takes it, for a model with this noise.
    pub fn under(&self, noise: Noise<f64>) -> (Point, f64, Option<Noise<f64>>) {
        let own = Noise::variance(noise.to_variance() * self.noise_share);
        (self.x, self.y, (self.noise_share != 1.0).then_some(own))
    }
}

pub struct Data {
    pub inputs: Vec<Column>,
    pub target: Column,
    /// The model's noise variance, if it is known.
    pub known_noise: Option<f64>,
    /// A raw standard deviation over the model's, if the target is transformed and its noise is not.
    pub raw_noise_factor: Option<f64>,
    /// Row by row, with the target last.
    values: Vec<f64>,
    /// `None` if all are 1.
    pub noise_shares: Option<Vec<f64>>,
    /// In a fleet, each unit's rows.
    pub units: Option<Vec<Vec<usize>>>,
}

impl Data {
    /// The target's scale is `target_factor` times its own.
    pub fn new(rows: &Rows, transforms: &Transforms, noise: NoiseKind, target_factor: f64) -> Self {
        let (inputs, mut target) = transforms.columns(rows);
        target.scale *= target_factor;
        let columns = || inputs.iter().zip(&rows.inputs).chain([(&target, &rows.target)]);
        let row = |&index: &usize| {
            columns().map(move |(column, series)| column.scaled(series.values[index]))
        };
        let values = rows.indices.iter().flat_map(row).collect();

        // A constant raw noise is squeezed by the transform, by another factor in each row.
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

    /// Up to `most` readings from all over the file, however it is sorted. Each prefix is as fair.
    pub fn sample(&self, most: usize) -> Vec<ScaledRow> {
        sample::fair_sample(self.len(), most).map(|row| self.reading(row)).collect()
    }

    /// The values of an input, or after the last input, of the target.
    pub fn column(&self, column: usize) -> impl Iterator<Item = f64> + Clone {
        self.values.iter().copied().skip(column).step_by(self.inputs.len() + 1)
    }

    pub fn targets(&self) -> impl Iterator<Item = f64> + Clone {
        self.column(self.inputs.len())
    }

    /// The mean square of a [`column`](Self::column), which is centred.
    pub fn variance(&self, column: usize) -> f64 {
        mean(self.column(column).map(|value| value * value))
    }

    /// A point as the model file holds it.
    pub fn unpadded(&self, point: &Point) -> Vec<f64> {
        point.as_slice()[..self.inputs.len()].to_vec()
    }
}

/// A square root has no stretch at zero, where a row would then count for nothing.
const LEAST_STRETCH: f64 = 1e-6;
