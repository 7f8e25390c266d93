//! Changes of variable that straighten a sensor's curve.

use crate::error::{Error, Result, ensure};
use crate::model::{Inverse, Prediction};
use crate::scalar::{Real, nan_unless_finite, real, remainder};

/// An input `REACH` deviations from a transformed inverse must lie within `RAW_REACH` raw deviations
/// of the raw inverse.
const REACH: f64 = 4.0;
const RAW_REACH: f64 = 4.8;

/// A function that a model's input or target goes through, so that a simpler model fits.
///
/// A value outside the domain gives NaN, which every model refuses as an input and as a target.
/// [`RawUnits`](crate::RawUnits) applies it and undoes it for you.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Transform {
    /// ln x, for x > 0.
    Ln,
    /// √x, for x ≥ 0.
    Sqrt,
    /// 1/x, for x > 0.
    Reciprocal,
    /// ln(x/(1 − x)), for 0 < x < 1. It makes a voltage divider's ratio the logarithm of a resistance.
    Logit,
    /// An angle in turns, wrapped to between 0 and 1. Undoing the transform wraps it too.
    Angle,
}

/// Wraps an angle in turns to between 0 and 1.
fn within_a_turn<T: Real>(turns: T) -> T {
    let rest = remainder(turns, T::ONE);
    if rest < T::ZERO { rest + T::ONE } else { rest }
}

impl Transform {
    /// The transformed value, or NaN outside the domain and for an infinity.
    pub fn apply<T: Real>(self, raw: T) -> T {
        let value = match self {
            Self::Ln => raw.ln(),
            Self::Sqrt => raw.sqrt(),
            Self::Reciprocal if raw > T::ZERO => T::ONE / raw,
            Self::Reciprocal => T::NAN,
            Self::Logit => (raw / (T::ONE - raw)).ln(),
            Self::Angle => within_a_turn(raw),
        };
        value + nan_unless_finite(raw) + nan_unless_finite(value)
    }

    /// The raw value that [`apply`](Self::apply) takes to this one, or NaN if there is none.
    pub fn undo<T: Real>(self, value: T) -> T {
        let raw = match self {
            Self::Ln => value.exp(),
            Self::Sqrt if value >= T::ZERO => value * value,
            Self::Reciprocal => T::ONE / value,
            Self::Sqrt => T::NAN,
            Self::Logit => T::ONE / (T::ONE + (-value).exp()),
            Self::Angle => within_a_turn(value),
        };
        let is_in_domain = raw > T::ZERO || matches!(self, Self::Sqrt | Self::Angle);
        if is_in_domain { raw + nan_unless_finite(raw) } else { T::NAN }
    }

    /// The raw value for a model's mean, or NaN. Noise can take the mean of a root below zero, and that stands
    /// for a raw value of zero.
    pub fn undo_mean<T: Real>(self, mean: T) -> T {
        self.undo(if self == Self::Sqrt {
            mean.at_least(T::ZERO) + nan_unless_finite(mean)
        } else {
            mean
        })
    }

    /// How far the raw value moves for a unit of the transformed one, |d raw / d value|, at `raw`.
    pub fn stretch<T: Real>(self, raw: T) -> T {
        match self {
            Self::Ln => raw,
            Self::Sqrt => raw.sqrt() * T::from_f64(2.0),
            Self::Reciprocal => raw * raw,
            Self::Logit => raw * (T::ONE - raw),
            Self::Angle => T::ONE,
        }
    }

    /// Converts an inverse that was found among transformed values to raw units.
    ///
    /// # Errors
    /// [`Error::ReadingOutOfRange`] if there is no such raw value, and [`Error::CurveIsFlat`] if its error bar has
    /// no end.
    pub fn undo_inverse<T: Real>(self, inverse: Inverse<T>) -> Result<Inverse<T>> {
        let value = self.undo_mean(inverse.value);
        let straight = inverse.std_dev * self.stretch(value);
        ensure(straight.is_finite(), Error::ReadingOutOfRange)?;
        // A wide error bar bends with the transform, and the raw one must reach its far end.
        let is_far_end_below =
            self == Self::Reciprocal || self == Self::Logit && inverse.value > T::ZERO;
        let outwards = inverse.std_dev * if is_far_end_below { real(-REACH) } else { real(REACH) };
        let far_end = self.undo_mean(inverse.value + outwards);
        let bent =
            if self == Self::Angle { straight } else { (far_end - value).abs() / real(RAW_REACH) };
        ensure(bent.is_finite(), Error::CurveIsFlat)?;
        Ok(Inverse { value, std_dev: straight.at_least(bent) })
    }

    /// Converts a prediction of the transformed value to one of the raw value. The result is invalid
    /// if there is no finite answer.
    ///
    /// The result's mean is the raw value's median. The standard deviations are multiplied by the
    /// [`stretch`](Self::stretch) there, which is accurate while they are small beside the value. A square has no slope
    /// at zero, so for a square root near zero the stretch is that of a typical reading.
    pub fn undo_prediction<T: Real>(self, prediction: Prediction<T>) -> Prediction<T> {
        let mean = self.undo_mean(prediction.mean);
        let stretch = self.typical_stretch(mean, prediction.observed_variance());
        let [variance, noise_variance] = [prediction.variance, prediction.noise_variance]
            .map(|variance| stretch * variance * stretch);
        if (variance + noise_variance).is_finite() {
            Prediction { mean, variance, noise_variance }
        } else {
            Prediction::INVALID
        }
    }

    /// The stretch for readings about this raw `mean`, whose transformed values have this `variance`.
    pub(super) fn typical_stretch<T: Real>(self, mean: T, variance: T) -> T {
        self.stretch(if self == Self::Sqrt { mean.at_least(variance * real(2.0)) } else { mean })
    }
}
