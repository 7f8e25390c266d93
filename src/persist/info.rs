//! What a record holds, for a program that does not know its model.

use super::bytes::Reader;
use super::payload::{count_of_readings, without_wrapper};
use super::saved::Saved;
use crate::error::{Error, Result, ensure};

/// The model that a record was saved from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[repr(u8)]
pub enum ModelKind {
    /// A [`Gp`](crate::Gp).
    Gp = 1,
    /// A [`Window`](crate::Window).
    Window = 2,
    /// An [`InformativeWindow`](crate::InformativeWindow).
    InformativeWindow = 3,
    /// A [`LinearModel`](crate::LinearModel).
    Linear = 4,
    /// A [`SparseGp`](crate::SparseGp).
    Sparse = 5,
    /// A [`TemporalGp`](crate::TemporalGp).
    Temporal = 6,
    /// A [`DynamicGp`](crate::DynamicGp).
    Dynamic = 7,
    /// An exported [`Unit`](crate::Unit).
    Unit = 8,
    /// A [`Tracker`](crate::Tracker).
    Tracker = 9,
}

impl ModelKind {
    /// Returns the kind that a record stores as this number.
    pub(super) fn of(number: u8) -> Result<Self> {
        use ModelKind::*;
        let all = [Gp, Window, InformativeWindow, Linear, Sparse, Temporal, Dynamic, Unit, Tracker];
        all.into_iter().find(|&kind| kind as u8 == number).ok_or(Error::DifferentModel)
    }
}

/// A summary of what a record holds.
///
/// ```
/// use picogp::{ModelKind, RecordInfo, prelude::*};
///
/// let mut window = Window::<_, 8>::new(kernel::Matern32::new(1.0_f32), Noise::std_dev(0.1));
/// window.observe_all([(0.0, 1.0), (1.0, 1.5)])?;
/// let mut bytes = [0xFF; 512];
/// let size = window.save(&mut bytes)?;
///
/// let info = RecordInfo::of(&bytes)?;
/// assert_eq!((info.kind, info.size, info.readings), (ModelKind::Window, size, Some(2)));
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct RecordInfo {
    /// The version of the record's format, from 1 to 3.
    pub version: u16,
    /// The record's size in bytes.
    pub size: usize,
    /// The kind of model, ignoring any wrapper.
    pub kind: ModelKind,
    /// Whether the model was wrapped in [`Robust`](crate::Robust).
    pub is_robust: bool,
    /// The bytes in a scalar: 4 for `f32`, and 8 for `f64`.
    pub scalar_size: usize,
    /// How many readings (N), features (F), inducing points (M) or states the model has room for. For a unit, it is how
    /// many readings the unit can keep.
    pub capacity: usize,
    /// The number of outputs.
    pub outputs: usize,
    /// How many readings the record holds or summarises. Under forgetting they count by their weights, and the total is
    /// rounded down. Temporal and dynamic models keep no count.
    pub readings: Option<u64>,
    /// Whether the record holds the parameters that [`restore_tuned`](crate::Persist::restore_tuned) needs.
    pub has_parameters: bool,
}

impl RecordInfo {
    /// Checks and describes the record at the front of `bytes`.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`], [`Error::NotASavedModel`], [`Error::Corrupt`] or
    /// [`Error::UnsupportedVersion`], as from [`restore`](crate::Persist::restore);
    /// [`Error::DifferentModel`] for a kind that this release does not have.
    pub fn of(bytes: &[u8]) -> Result<Self> {
        Self::describe(Saved::open(Reader::of(&bytes))?)
    }

    pub(super) fn describe(saved: Saved<'_>) -> Result<Self> {
        ensure(matches!(saved.header.scalar_size, 4 | 8), Error::Corrupt)?;
        let (watch, Saved { header, parameters, payload, .. }) = without_wrapper(saved);
        let kind = ModelKind::of(header.kind)?;
        Ok(Self {
            version: header.version,
            size: header.size,
            kind,
            is_robust: watch.is_some(),
            scalar_size: header.scalar_size,
            capacity: header.capacity,
            outputs: header.outputs,
            readings: match kind {
                ModelKind::Linear | ModelKind::Sparse => {
                    Some(count_of_readings(payload, header.scalar_size))
                }
                ModelKind::Temporal | ModelKind::Dynamic | ModelKind::Tracker => None,
                _ => Some({ payload }.word(4)),
            },
            has_parameters: parameters.len() > 0,
        })
    }
}
