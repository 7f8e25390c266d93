//! Fitting for [`picogp`] on a desktop: from arrays of readings to a model, its file, and source
//! that firmware compiles. The `picogp` tool is a command-line front end to this crate.
//!
//! ```
//! use picogp_fit::{ExportOptions, Options, Series};
//!
//! let counts = Series::new("counts", &[100.0, 200.0, 300.0, 400.0]);
//! let grams = Series::new("grams", &[0.1, 9.9, 19.9, 30.1]);
//! let fit = picogp_fit::fit(&[counts], &[grams], &Options::default(), &mut |_progress| {})?;
//!
//! let predictor = fit.model.outputs()[0].predictor()?;
//! assert!((predictor.predict(&[250.0]).mean - 15.0).abs() < 0.2);
//! let export = fit.model.export(&ExportOptions::default())?;
//! assert!(export.source.contains("pub fn predict"));
//! # Ok::<(), picogp_fit::Error>(())
//! ```
//!
//! The feature `table` adds the reader of CSV files and workbooks, and `plot` adds `Output::plot`.
//!
//! The crate prints nothing, and only a [`Destination`] touches a file. What a user should know comes back as a
//! [`Notice`] or an [`Error`]. Large models live on the heap, so an ordinary thread's stack is enough.

// Each module uses only those above it.
pub mod limits;
mod sample;
mod spectrum;
mod statistics;
pub mod text;

mod destination;
mod error;
mod notice;
mod progress;

mod algebra;
mod kernel;

mod model;

mod export;
mod fitting;
pub mod front_end;
#[cfg(feature = "plot")]
mod plot;
#[cfg(feature = "table")]
pub mod table;

pub use destination::Destination;
pub use error::{Error, Result};
pub use export::{Difference, Export, ExportOptions, Language, Package};
pub use fitting::{
    Fit, Fleet, KnownNoise, Method, Options, Outliers, Report, Series, Validation, fit,
};
pub use kernel::Formula;
pub use model::{
    Check, Column, Given, GivenColumn, Inverse, Inverter, Model, Output, Prediction, Predictor,
    Replayed, split_transform,
};
pub use notice::{BadRow, Fault, Notice};
pub use picogp::Transform;
#[cfg(feature = "plot")]
pub use plot::{Figure, Panel, Scale};
pub use progress::{Progress, Stage};
