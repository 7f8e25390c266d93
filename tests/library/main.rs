//! The library's tests, laid out as `src/` is. They are one program, so that each model is compiled
//! once. `cargo test --all-features --test library model::sparse` runs one part.

#[path = "../common/mod.rs"]
mod common;

mod acquisition;
mod frozen;
mod persist;
mod properties;
mod reference;
#[cfg(feature = "critical-section")]
mod snapshot;
mod tune;

// These draw their cases from `picogp::verify::strategies`, or check `Laws`.
#[cfg(feature = "proptest")]
mod features;
#[cfg(feature = "proptest")]
mod gaussian;
#[cfg(feature = "proptest")]
mod kernel;
#[cfg(feature = "proptest")]
mod model;
#[cfg(feature = "proptest")]
mod verify;
