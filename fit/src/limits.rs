//! The largest of everything that a model may have.

/// Inputs of one model.
pub const MAX_INPUTS: usize = 16;
/// Points of a Gaussian process.
pub const MAX_POINTS: usize = 1024;
/// Named kernels in one expression.
pub const MAX_KERNELS: usize = 8;
/// Levels of parentheses in one expression.
pub const MAX_DEPTH: usize = 8;
/// Targets of one model.
pub const MAX_TARGETS: usize = 16;
