//! What a regression would have predicted for a reading, had it not learnt that reading.

use super::{Forgetting, counted_noise};
use crate::error::{Error, Result, ensure};
use crate::model::Prediction;
use crate::scalar::Real;

/// From a `prediction` that was made with the target `y`, and has that reading's noise. `unexplained`
/// is the part of its latent variance that no reading changes.
///
/// With leverage h, the learnt variance over the noise's, leaving the reading out divides its residual
/// and the learnt variance by 1 − h.
pub(crate) fn without_reading<T: Real>(
    mut prediction: Prediction<T>,
    unexplained: T,
    y: T,
    forgetting: Forgetting<T>,
) -> Result<Prediction<T>> {
    ensure(!forgetting.is_on(), Error::ReadingsHaveFaded)?;
    let learnt = (prediction.variance - unexplained).at_least(T::ZERO);
    let rest = T::ONE - learnt / counted_noise(prediction.noise_variance, unexplained);
    // Below this, half of its digits have cancelled: the other readings say next to nothing of this one.
    ensure(rest >= T::EPSILON.sqrt(), Error::NotEnoughData)?;
    prediction.mean = y - (y - prediction.mean) / rest;
    prediction.variance = unexplained + learnt / rest;
    ensure(prediction.is_valid() && prediction.variance.is_finite(), Error::Overflow)?;
    Ok(prediction)
}
