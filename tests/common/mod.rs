//! Helpers that the test programs share. They need none of the library's features.

#![allow(dead_code, unused_macros, unused_imports, reason = "each program uses only some of them")]

mod assertions;
mod models;
mod precision;
mod random;
pub mod stock;
pub mod unit;

pub use assertions::*;
pub use models::*;
pub(crate) use precision::*;
pub use random::*;
pub(crate) use stock::each_model;
pub use stock::{At, taught};
