//! The crate as a program uses it. One binary, so that it links once.

// A simulated truth need not have the same bits everywhere.
#![allow(clippy::disallowed_methods)]

mod arrays;
mod export;
mod fleets;
mod inverse;
mod situations;
mod support;
#[cfg(feature = "table")]
mod table;
mod trackers;
