//! Values that the tuner tries for a kernel or a sum of terms.

use super::Noise;
use crate::error::{Error, Result};
use crate::scalar::Real;

/// Hyperparameters on trial.
pub(crate) struct Trial<K, T> {
    pub kernel: K,
    pub noise: Noise<T>,
}

impl<K, T: Real> Trial<K, T> {
    /// Sets each parameter of the `kernel` to its value, and takes the last value for the noise variance.
    pub fn new(
        mut kernel: K,
        set: impl Fn(&mut K, usize, T) -> Result<()>,
        mut values: impl ExactSizeIterator<Item = T>,
    ) -> Result<Self> {
        for (index, value) in (0..values.len().saturating_sub(1)).zip(&mut values) {
            set(&mut kernel, index, value)?;
        }
        let noise = values.next().ok_or(Error::WrongParameterCount)?;
        Ok(Self { kernel, noise: Noise::variance(noise).checked()? })
    }
}
