//! Gaussian processes and Bayesian linear regression for microcontrollers: `no_std`, without a heap, in
//! `f32` or `f64`.
//!
//! ```
//! use picogp::prelude::*;
//!
//! let mut gp = Gp::<_, 32>::new(kernel::Matern52::new(1.0_f32), Noise::std_dev(0.1));
//! gp.observe(0.5, 2.0)?;
//! let prediction = gp.predict(0.6);
//! assert!((prediction.mean - 2.0).abs() < prediction.std_dev());
//! # Ok::<(), picogp::Error>(())
//! ```
//!
//! | To model | Use | With |
//! |---|---|---|
//! | a known form | [`LinearModel`] | [`features`] and a [`WeightPrior`] |
//! | an unknown form, from few readings | [`Gp`] | a [`kernel`] |
//! | the same on a stream | [`Window`], [`InformativeWindow`], [`SparseGp`] | a [`kernel`] |
//! | drift over time | [`TemporalGp`] | a Matérn [`kernel`] |
//! | a curve, drift and cycles together | [`DynamicGp`] | a sum of [terms](term) |
//! | any of these, with outliers, steps or unknown noise | [`Robust`] | the model |
//! | any of these, fitted in scaled or transformed units | [`RawUnits`] | the model, and a [`Scaling`] for each column |
//! | several outputs at the same inputs | [`WithOutputs`] | a model from the first three rows |
//!
//! The models' methods are in the traits [`Model`], [`Predict`], [`Joint`], [`Slope`] and [`Persist`]. A
//! model can be [tuned](tune), [frozen] into flash, and asked [where to measure next](acquisition). The
//! manual is the `docs` folder of the package.
//!
//! The feature `defmt` gives errors and results `defmt::Format`. The feature `proptest`, which needs
//! `std`, lets [`verify`] check your own kernels on random inputs. The feature `bytemuck` lets a
//! desktop make large buffers on the heap, with `bytemuck::zeroed_box`. The feature
//! `embedded-storage-03` has `flash::Store`, which keeps a model in NOR flash, and `critical-section` has
//! `Snapshot`, for predictions in an interrupt.

#![no_std]
#![cfg_attr(note_registers, recursion_limit = "512")]

#[cfg(any(test, feature = "proptest"))]
extern crate std;

// Each module uses only those above it.
mod error;

// The callers of `arch`, and the portable twins of its routines, are in `scalar`, `linalg` and `kernel`.
mod arch;

mod scalar;

mod linalg;

mod identity;
mod input;

mod gaussian;

pub mod features;

pub mod kernel;

pub mod term;

mod model;

pub mod acquisition;
pub mod frozen;
mod persist;
#[cfg(feature = "critical-section")]
mod snapshot;
pub mod tune;

pub mod verify;
#[cfg(feature = "bytemuck")]
mod zeroed;

pub use error::{Error, Result};
pub use features::FeatureMap;
pub use gaussian::{Gaussian, WeightPrior};
pub use identity::Identity;
pub use input::{Input, IntoInput, Timed};
pub use kernel::Kernel;
pub use kernel::state_space::StateSpace;
pub use linalg::Definiteness;
pub use model::dynamic::{DynamicBuffers, DynamicGp, TemporalGp};
pub use model::exact::{Buffers, ExactGp, Gp, InformativeWindow, Window};
pub use model::robust::{Robust, Verdict};
pub use model::sparse::{SparseBuffers, SparseGp};
pub use model::tracker::{Tracker, TrackerSettings};
pub use model::{
    Accuracy, Inverse, Joint, LinearModel, Model, Noise, OutputCount, Outputs, PerOutput, Predict,
    Prediction, RawUnits, Reading, Scaling, Score, Slope, Slopes, Transform, Unit, UnitPrior,
    WithOutputs, invert,
};
// Exported source with several targets calls the trait by this name, so the name is part of a stored format.
#[doc(hidden)]
pub use model::Predict as PredictOutputs;
#[cfg(feature = "embedded-storage-03")]
pub use persist::flash;
#[doc(hidden)]
pub use persist::{EarlierFit, EarlierRecord};
pub use persist::{Migration, ModelKind, Persist, Record, RecordInfo, Tunable};
pub use scalar::Real;
#[cfg(feature = "critical-section")]
pub use snapshot::Snapshot;
pub use {nalgebra, rand_core};

/// What a full [`ExactGp`] does with one more reading. Each type alias of that model chooses a policy for you.
pub mod policy {
    pub use crate::model::exact::{DropLeastInformative, DropOldest, Refuse, WhenFull};
}

/// The models, their traits, `SVector`, and the modules of their priors: `use picogp::prelude::*`.
pub mod prelude {
    pub use crate::{
        Buffers, DynamicBuffers, DynamicGp, Gp, InformativeWindow, LinearModel, Robust,
        SparseBuffers, SparseGp, TemporalGp, Window,
    };
    pub use crate::{FeatureMap, Joint, Kernel, Model, Persist, Predict, Real, Slope};
    pub use crate::{Noise, Prediction, Verdict, WeightPrior, WithOutputs, features, kernel, term};
    pub use nalgebra::SVector;
}

/// The manual's code runs as doctests.
#[cfg(all(doctest, feature = "critical-section", feature = "embedded-storage-03"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/models.md")]
#[doc = include_str!("../docs/mathematics.md")]
#[doc = include_str!("../docs/tracking.md")]
#[doc = include_str!("../docs/firmware.md")]
#[doc = include_str!("../docs/saving.md")]
struct Manual;
