//! Measurement noise.

use crate::error::{Error, Result};
use crate::scalar::{Real, const_ops};

/// The size of the measurement error, named so that a deviation is never taken for a variance.
///
/// Making one never fails. A bad value is refused where it is used: `observe_with_noise` returns
/// [`Error::InvalidNoise`], and a model's constructor, which expects a literal, panics. Pass a value
/// known only at run time through [`checked`](Self::checked) first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Noise<T> {
    variance: T,
}

impl<T: Real> Noise<T> {
    /// Noise with standard deviation σ, in the target's units. Zero means exact readings.
    pub const fn std_dev(std_dev: T) -> Self {
        let variance = const_ops::multiply(std_dev, std_dev);
        Self { variance: if const_ops::less(std_dev, T::ZERO) { T::NAN } else { variance } }
    }

    /// Noise with variance σ².
    pub const fn variance(variance: T) -> Self {
        Self { variance }
    }

    /// Returns this noise unchanged, if it is valid.
    ///
    /// # Errors
    /// [`Error::InvalidNoise`] if it is negative or not finite.
    #[inline]
    pub const fn checked(self) -> Result<Self> {
        if const_ops::is_non_negative(self.variance) { Ok(self) } else { Err(Error::InvalidNoise) }
    }

    /// Returns the standard deviation σ.
    pub fn to_std_dev(self) -> T {
        self.variance.sqrt()
    }

    /// Returns the variance σ².
    pub const fn to_variance(self) -> T {
        self.variance
    }
}
