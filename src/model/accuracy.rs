//! Error and coverage over many predictions.

use super::Prediction;
use crate::error::{Error, Result, ensure};
use crate::scalar::range::CARRY_MARGIN;
use crate::scalar::{Compensated, Real, real};

/// 1.96²: a normal variable is within 1.96 deviations of its mean 95% of the time.
const BAND_95_SQUARED: f64 = 3.841_458_820_694_124;

/// The error of predictions, and the honesty of their error bars, over any number of readings.
///
/// ```
/// use picogp::{Accuracy, prelude::*};
///
/// let mut model = TemporalGp::new(kernel::Matern32::new(20.0_f32), Noise::std_dev(0.1));
/// let mut one_step = Accuracy::new();
/// for (time, y) in [(0, 0.1), (1, 0.2), (2, 0.2), (3, 0.3)] {
///     one_step.add(&model.predict(time), y)?;
///     model.observe(time, y)?;
/// }
/// assert_eq!(one_step.coverage(), Some(1.0));
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Accuracy<T> {
    count: u64,
    covered: u64,
    squares: Compensated<T>,
}

impl<T: Real> Accuracy<T> {
    /// Creates a tally with no readings.
    pub const fn new() -> Self {
        Self { count: 0, covered: 0, squares: Compensated::ZERO }
    }

    /// Counts a reading against a prediction that was made without it.
    ///
    /// # Errors
    /// [`Error::NonFiniteMean`] for an invalid prediction, [`Error::NonFiniteTarget`],
    /// [`Error::Overflow`].
    pub fn add(&mut self, prediction: &Prediction<T>, y: T) -> Result<()> {
        ensure(prediction.is_valid(), Error::NonFiniteMean)?;
        ensure(y.is_finite(), Error::NonFiniteTarget)?;
        let square = (y - prediction.mean) * (y - prediction.mean);
        ensure(((self.squares.sum + square) * real(CARRY_MARGIN)).is_finite(), Error::Overflow)?;
        let band_squared = prediction.observed_variance() * real(BAND_95_SQUARED);
        self.squares.add(square);
        self.covered += u64::from(square <= band_squared);
        self.count += 1;
        Ok(())
    }

    /// The number of readings.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The root of the mean squared error, if there are readings.
    pub fn rmse(&self) -> Option<T> {
        self.average(self.squares.sum).map(T::sqrt)
    }

    /// The share of readings inside the 95% band, if there are any. Near 0.95 for an honest model.
    pub fn coverage(&self) -> Option<T> {
        self.average(T::from_ticks(self.covered))
    }

    fn average(&self, sum: T) -> Option<T> {
        (self.count > 0).then(|| sum / T::from_ticks(self.count))
    }
}

/// Tallies leave-one-out predictions against their targets. It skips a reading that the others cannot predict.
pub(crate) fn accuracy_of<T: Real>(
    left_out: impl Iterator<Item = (Result<Prediction<T>>, T)>,
) -> Result<Accuracy<T>> {
    let mut accuracy = Accuracy::new();
    for (prediction, y) in left_out {
        if prediction != Err(Error::NotEnoughData) {
            accuracy.add(&prediction?, y)?;
        }
    }
    ensure(accuracy.count() > 0, Error::NotEnoughData).map(|()| accuracy)
}
