#![doc = include_str!("../README.md")]
#![no_std]

#[cfg(any(test, feature = "proptest"))]
extern crate std;

// Each module uses only those above it.
mod error;

mod scalar;

mod linalg;

mod identity;
mod input;

mod gaussian;

pub mod features;

pub mod kernel;

mod model;

pub mod acquisition;
pub mod frozen;
mod persist;
pub mod tune;

pub mod verify;

pub use error::{Error, Result};
pub use features::FeatureMap;
pub use gaussian::{Gaussian, WeightPrior};
pub use identity::Identity;
pub use input::{Input, IntoInput};
pub use kernel::Kernel;
pub use linalg::Definiteness;
pub use model::exact::{Buffers, ExactGp, Gp, InformativeWindow, Window};
pub use model::sparse::{SparseBuffers, SparseGp};
pub use model::temporal::{StateSpace, TemporalGp};
pub use model::{
    Accuracy, Joint, LinearModel, Model, Noise, Predict, Prediction, Reading, Score, Slope, Slopes,
};
pub use persist::Persist;
pub use scalar::Real;
pub use {nalgebra, rand_core};

/// What a full [`ExactGp`] does with one more reading. Its aliases choose for you.
pub mod policy {
    pub use crate::model::exact::{DropLeastInformative, DropOldest, Refuse, WhenFull};
}

/// The models, their traits, and the `kernel` and `features` modules: `use picogp::prelude::*`.
pub mod prelude {
    pub use crate::{
        Buffers, Gp, InformativeWindow, LinearModel, SparseBuffers, SparseGp, TemporalGp, Window,
    };
    pub use crate::{FeatureMap, Joint, Kernel, Model, Persist, Predict, Real, Slope};
    pub use crate::{Noise, Prediction, WeightPrior, features, kernel};
}
