//! What a regression would have predicted for a reading, had it not learnt that reading.

use super::{Forgetting, counted_noise};
use crate::error::{Error, Result, ensure};
use crate::model::Prediction;
use crate::scalar::Real;

/// Takes a reading with the target `y` out of a `prediction`, which was made after learning that reading and has its
/// noise. `unexplained` is the part of the latent variance that no reading changes.
///
/// Leaving the reading out divides its residual and the learnt variance by 1 − h. The leverage h is the learnt variance
/// divided by the noise variance.
pub(crate) fn without_reading<T: Real>(
    mut prediction: Prediction<T>,
    unexplained: T,
    y: T,
    forgetting: Forgetting<T>,
) -> Result<Prediction<T>> {
    ensure(!forgetting.is_on(), Error::ReadingsHaveFaded)?;
    let learnt = (prediction.variance - unexplained).at_least(T::ZERO);
    let rest = T::ONE - learnt / counted_noise(prediction.noise_variance, unexplained);
    // Below this, half of the digits of 1 − h have cancelled: the other readings say next to nothing of this one.
    ensure(rest >= T::EPSILON.sqrt(), Error::NotEnoughData)?;
    prediction.mean = y - (y - prediction.mean) / rest;
    prediction.variance = unexplained + learnt / rest;
    ensure(prediction.is_valid() && prediction.variance.is_finite(), Error::Overflow)?;
    Ok(prediction)
}
