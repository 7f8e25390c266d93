//! From a reading back to one input, in the user's units.

use super::{Output, Predictor};
use crate::error::{Error, Result, ensure};

/// The input that a reading stands for, in that input's units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Inverse {
    /// The input at which the mean is the reading.
    pub value: f64,
    /// Its standard deviation, from the curve's uncertainty and the reading's noise.
    pub std_dev: f64,
    /// The lower end of its 95% interval.
    pub low: f64,
    /// The upper end of its 95% interval.
    pub high: f64,
}

/// A model that is ready to run backwards along one input, in `f64`.
#[derive(Debug)]
pub struct Inverter {
    /// The index of the input to find.
    input: usize,
    full: Predictor,
    /// The search needs only means, which are much cheaper.
    mean_only: Predictor,
}

impl Output {
    /// Makes the model ready to find the input of this index, within the range that was fitted.
    ///
    /// # Errors
    /// [`Error::NoSuchInput`], [`Error::InverseOfAnAngle`], and those of [`predictor`](Self::predictor).
    pub fn inverter(&self, input: usize) -> Result<Inverter> {
        ensure(self.target().full_turn().is_none(), Error::InverseOfAnAngle)?;
        let numbers = self.0.numbers()?;
        ensure(input < self.inputs().len(), Error::NoSuchInput(input))?;
        let full = self.0.predictor_of(&numbers)?;
        Ok(Inverter { input, full, mean_only: self.0.predictor_of(&numbers.mean_only())? })
    }
}

impl Inverter {
    /// Finds the input that gives a `reading` of the target. `others` holds the raw values of the other inputs, in
    /// order.
    ///
    /// # Errors
    /// [`Error::InputCount`], or [`Error::Numerics`] with a cause of [`picogp::invert`].
    pub fn invert(&self, reading: f64, others: &[f64]) -> Result<Inverse> {
        let (columns, std_devs_95) = (&self.full.description.inputs, self.full.std_devs_95);
        ensure(others.len() + 1 == columns.len(), Error::InputCount(others.len() + 1))?;
        let (column, (before, after)) = (&columns[self.input], others.split_at(self.input));
        let inputs = |x| [before, &[x], after].concat();
        let picogp::Inverse { value, std_dev, .. } = column.scaling().invert(
            reading,
            column.min..=column.max,
            |x| self.mean_only.predict(&inputs(x)).mean,
            |x| self.full.predict(&inputs(x)).observed_std_dev,
        )?;
        // The interval is symmetric after the transform. A square root has no finite slope at zero, so there the
        // interval is taken in raw units.
        let reach = std_devs_95 * std_dev / column.stretch(value);
        if !reach.is_finite() {
            return Ok(Inverse { value, std_dev, low: value, high: value + std_devs_95 * std_dev });
        }
        let [low, high] = column.raw_band(column.scaled(value), reach);
        Ok(Inverse { value, std_dev, low, high })
    }
}
