//! Comparing numbers, predictions and whole models.

use picogp::prelude::*;

/// Within `tolerance` of the expected value, or that share of it if it is above 1.
#[track_caller]
pub fn assert_close<T: Real, U: Real>(actual: T, expected: U, tolerance: f64) {
    let (actual, expected) = (actual.to_f64(), expected.to_f64());
    let is_close = (actual - expected).abs() <= tolerance * expected.abs().max(1.0);
    assert!(is_close, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_all_close<T: Real, U: Real>(actual: &[T], expected: &[U], tolerance: f64) {
    assert_eq!(actual.len(), expected.len());
    for (&actual, &expected) in actual.iter().zip(expected) {
        assert_close(actual, expected, tolerance);
    }
}

/// The mean's error in observed deviations, and the observed variance's relative error.
pub fn errors<T: Real, U: Real>(actual: Prediction<T>, expected: Prediction<U>) -> [f64; 2] {
    assert!(actual.is_valid() && expected.is_valid() && actual.variance >= T::ZERO, "{actual:?}");
    let variance = expected.observed_variance().to_f64();
    [
        (actual.mean.to_f64() - expected.mean.to_f64()).abs() / variance.sqrt(),
        (actual.observed_variance().to_f64() - variance).abs() / variance,
    ]
}

#[track_caller]
pub fn assert_agree<T: Real, U: Real>(
    actual: Prediction<T>,
    expected: Prediction<U>,
    tolerance: f64,
) {
    let errors = errors(actual, expected);
    assert!(errors[0].max(errors[1]) <= tolerance, "{actual:?} is off {expected:?} by {errors:?}");
}

/// Everything that a model has learnt.
pub fn saved<M: Persist>(model: &M) -> Vec<u8> {
    let mut bytes = vec![0; M::SAVED_SIZE];
    model.save(&mut bytes).unwrap();
    bytes
}

pub fn bytes_of<M: Persist<R>, const R: usize>(record: picogp::Record<'_, M>) -> Vec<u8>
where
    picogp::Outputs: picogp::OutputCount<R>,
{
    let mut bytes = vec![0; record.size()];
    assert_eq!(record.write(&mut bytes), Ok(bytes.len()));
    bytes
}

/// Checks that `action` fails with this cause and changes no bit of the model.
#[track_caller]
pub fn assert_refused<M: Persist, R>(
    model: &mut M,
    cause: picogp::Error,
    action: impl FnOnce(&mut M) -> picogp::Result<R>,
) {
    let before = saved(model);
    assert_eq!(action(model).err(), Some(cause));
    assert!(saved(model) == before, "the model changed after {cause:?}");
}

/// Gives an altered record the checksum that fits it.
pub fn reseal(bytes: &mut [u8]) {
    let (body, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(body).to_le_bytes();
}
