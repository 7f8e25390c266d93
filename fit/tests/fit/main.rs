//! The crate as a program uses it. One binary, so that it links once.

mod arrays;
mod export;
mod fleets;
mod inverse;
mod situations;
mod support;
mod trackers;
