//! The rows that are complete, scaled.

use crate::error::{Error, Result, ensure};
use crate::kernel::{Point, padded};
use crate::limits::MAX_INPUTS;
use crate::model::Column;
use crate::notice::Notice;
use crate::sample;

/// With fewer, noise cannot be told from signal, so there would be no honest error bar.
const MIN_ROWS: usize = 3;

/// Scaled inputs and a scaled target.
pub type Reading = (Point, f64);

/// A named array, with one value for each row.
#[derive(Clone, Copy, Debug)]
pub struct Series<'a> {
    /// The name that the model, its notices and its source will use.
    pub name: &'a str,
    /// NaN stands for a missing value.
    pub values: &'a [f64],
}

pub struct Data {
    pub inputs: Vec<Column>,
    pub target: Column,
    /// Row by row, scaled, with the target last.
    values: Vec<f64>,
}

impl Data {
    /// The data, and what was left out of it.
    pub fn new(inputs: &[Series<'_>], target: Series<'_>) -> Result<(Self, Vec<Notice>)> {
        ensure((1..=MAX_INPUTS).contains(&inputs.len()), Error::InputCount(inputs.len()))?;
        let len = target.values.len();
        if let Some(input) = inputs.iter().find(|input| input.values.len() != len) {
            return Err(Error::UnequalLengths(input.name.into()));
        }
        let is_complete = |&row: &usize| {
            inputs.iter().chain([&target]).all(|series| series.values[row].is_finite())
        };
        let rows: Vec<_> = (0..len).filter(is_complete).collect();
        ensure(rows.len() >= MIN_ROWS, Error::TooFewRows { needed: MIN_ROWS, found: rows.len() })?;

        let column = |series: &Series<'_>| {
            Column::around(series.name, rows.iter().map(|&row| series.values[row]))
        };
        let (constant, varying): (Vec<_>, Vec<_>) = inputs
            .iter()
            .map(|input| (input.values, column(input)))
            .partition(|(_, column)| column.is_constant());
        let constant: Vec<_> = constant.into_iter().map(|(_, column)| column.name).collect();
        ensure(!varying.is_empty(), Error::NoInputVaries(constant.clone()))?;
        let target = (target.values, column(&target));
        let notices = [
            (rows.len() < len).then(|| Notice::IncompleteRows(len - rows.len())),
            (!constant.is_empty()).then_some(Notice::ConstantInputs(constant)),
            target.1.is_constant().then(|| Notice::ConstantTarget(target.1.name.clone())),
        ];

        let kept = || varying.iter().chain([&target]);
        let values = rows
            .iter()
            .flat_map(|&row| kept().map(move |(values, column)| column.scaled(values[row])))
            .collect();
        let inputs = varying.into_iter().map(|(_, column)| column).collect();
        Ok((Self { inputs, target: target.1, values }, notices.into_iter().flatten().collect()))
    }

    pub fn len(&self) -> usize {
        self.values.len() / (self.inputs.len() + 1)
    }

    fn reading(&self, index: usize) -> Reading {
        let inputs = self.inputs.len();
        let row = &self.values[index * (inputs + 1)..];
        (padded(&row[..inputs]), row[inputs])
    }

    pub fn readings(&self) -> impl Iterator<Item = Reading> + Clone {
        (0..self.len()).map(|index| self.reading(index))
    }

    /// Up to `most` readings from all over the file, however it is sorted. Each prefix is as fair.
    pub fn sample(&self, most: usize) -> Vec<Reading> {
        sample::fair_sample(self.len(), most).map(|index| self.reading(index)).collect()
    }

    /// The mean square of a scaled input, or after the last input, of the target.
    pub fn variance(&self, column: usize) -> f64 {
        let values = self.values.iter().skip(column).step_by(self.inputs.len() + 1);
        values.map(|value| value * value).sum::<f64>() / self.len() as f64
    }

    /// A point as the model file holds it.
    pub fn unpadded(&self, point: &Point) -> Vec<f64> {
        point.as_slice()[..self.inputs.len()].to_vec()
    }
}
