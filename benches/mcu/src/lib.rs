//! The workload and the measurements that every implementation in `src/bin` shares.

#![no_std]

mod c_peer;
mod implementation;
pub mod measure;
mod sizes;
pub mod workload;

pub use implementation::{Gp, Linear, Prediction};
