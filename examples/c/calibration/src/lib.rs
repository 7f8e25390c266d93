//! A pressure sensor's calibration that goes on learning, for firmware in C.
//!
//! To make it yours, change `Learner` and `FRESH`. The compiler then tells you the two sizes. A model from
//! `picogp export --learnable` fits too: `model::Unit` and `model::unit()`.

#![no_std]

use core::mem::MaybeUninit;
use core::slice;
use picogp::kernel::{Matern52, PerInput, Scaled, WithMean};
use picogp::{Error, prelude::*};

/// Kilopascals from volts and °C, by the 16 readings that tell most.
type Learner = InformativeWindow<WithMean<Scaled<Matern52<f32, 2, PerInput>>>, 16>;
const FRESH: Learner = InformativeWindow::new(
    Matern52::per_input([2.0, 60.0]).with_variance(400.0).with_mean(100.0),
    Noise::std_dev(0.3),
);

/// The number of inputs.
pub const CALIBRATION_INPUTS: usize = 2;

/// The bytes that `calibration_save` writes.
pub const CALIBRATION_RECORD_SIZE: usize = 996;

/// The size of a `Calibration`, in words of eight bytes.
pub const CALIBRATION_WORDS: usize = 159;

// The header needs plain numbers. If one is wrong, the error here states the right one.
const _: [(); CALIBRATION_RECORD_SIZE] = [(); Learner::RECORD_SIZE];
const _: [(); CALIBRATION_WORDS] = [(); size_of::<Learner>().div_ceil(8)];

/// The model's memory, which the caller owns. Pass it to `calibration_init` before anything else.
#[repr(C)]
pub struct Calibration {
    opaque: [u64; CALIBRATION_WORDS],
}

/// What the model expects of a reading.
#[repr(C)]
pub struct CalibrationPrediction {
    pub mean: f32,
    /// How well the function is known.
    pub std_dev: f32,
    /// How far a new reading may fall.
    pub observed_std_dev: f32,
}

/// After any but the first, the model is as it was.
#[repr(u8)]
pub enum CalibrationStatus {
    Ok,
    NullPointer,
    /// An input or a target is NaN or infinite.
    NotFinite,
    /// The numbers are too large, or too alike for the noise.
    OutOfRange,
    BufferTooSmall,
    /// The bytes are erased, as at a first boot.
    NoRecord,
    /// They are damaged, or of a model that this one cannot take over.
    BadRecord,
}

fn status(outcome: Option<picogp::Result<()>>) -> CalibrationStatus {
    match outcome {
        None => CalibrationStatus::NullPointer,
        Some(Ok(())) => CalibrationStatus::Ok,
        Some(Err(Error::NonFiniteInput | Error::NonFiniteTarget)) => CalibrationStatus::NotFinite,
        Some(Err(Error::Overflow | Error::PrecisionLost | Error::Full)) => {
            CalibrationStatus::OutOfRange
        }
        Some(Err(Error::BufferTooSmall)) => CalibrationStatus::BufferTooSmall,
        Some(Err(Error::NotASavedModel)) => CalibrationStatus::NoRecord,
        Some(Err(_)) => CalibrationStatus::BadRecord,
    }
}

/// Makes a model without readings.
///
/// # Safety
/// Here and below, each pointer is null, or valid and not in use by another call that changes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn calibration_init(model: *mut Calibration) -> CalibrationStatus {
    // SAFETY: a `Calibration` is as large as a `Learner`, and as aligned.
    let model = unsafe { model.cast::<MaybeUninit<Learner>>().as_mut() };
    status(model.map(|model| model.write(FRESH)).map(|_| Ok(())))
}

/// Learns that the reference read `target` at these `CALIBRATION_INPUTS` inputs.
///
/// # Safety
/// The model has been through `calibration_init`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn calibration_observe(
    model: *mut Calibration,
    inputs: *const f32,
    target: f32,
) -> CalibrationStatus {
    // SAFETY: the caller vouches for both.
    let (model, inputs) = unsafe {
        (model.cast::<Learner>().as_mut(), inputs.cast::<[f32; CALIBRATION_INPUTS]>().as_ref())
    };
    status(model.zip(inputs).map(|(model, inputs)| model.observe(inputs, target)))
}

/// Writes the prediction at these inputs.
///
/// # Safety
/// As for `calibration_observe`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn calibration_predict(
    model: *const Calibration,
    inputs: *const f32,
    prediction: *mut CalibrationPrediction,
) -> CalibrationStatus {
    // SAFETY: the caller vouches for all three.
    let (model, inputs, place) = unsafe {
        let place = prediction.cast::<MaybeUninit<CalibrationPrediction>>().as_mut();
        (
            model.cast::<Learner>().as_ref(),
            inputs.cast::<[f32; CALIBRATION_INPUTS]>().as_ref(),
            place,
        )
    };
    status(model.zip(inputs).zip(place).map(|((model, inputs), place)| {
        let answer = model.try_predict(inputs)?;
        let (std_dev, observed_std_dev) = (answer.std_dev(), answer.observed_std_dev());
        place.write(CalibrationPrediction { mean: answer.mean, std_dev, observed_std_dev });
        Ok(())
    }))
}

/// Writes what was learnt, as `CALIBRATION_RECORD_SIZE` bytes with a checksum.
///
/// # Safety
/// As for `calibration_observe`, and there are `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn calibration_save(
    model: *const Calibration,
    bytes: *mut u8,
    size: usize,
) -> CalibrationStatus {
    // SAFETY: the caller vouches for both. Filling the bytes first makes them valid to borrow.
    let (model, bytes) = unsafe {
        let bytes = (!bytes.is_null()).then(|| {
            bytes.write_bytes(0xFF, size);
            slice::from_raw_parts_mut(bytes, size)
        });
        (model.cast::<Learner>().as_ref(), bytes)
    };
    status(model.zip(bytes).map(|(model, bytes)| model.record().write(bytes).map(drop)))
}

/// Takes over a saved model, also one from firmware with another capacity, kernel or noise.
///
/// # Safety
/// As for `calibration_save`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn calibration_migrate(
    model: *mut Calibration,
    bytes: *const u8,
    size: usize,
) -> CalibrationStatus {
    // SAFETY: the caller vouches for both.
    let (model, bytes) = unsafe {
        (
            model.cast::<Learner>().as_mut(),
            (!bytes.is_null()).then(|| slice::from_raw_parts(bytes, size)),
        )
    };
    status(model.zip(bytes).map(|(model, bytes)| model.migrate(bytes).map(drop)))
}

/// picogp never panics on data, but code of your own might.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    abort()
}
