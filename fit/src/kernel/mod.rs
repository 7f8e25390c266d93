//! Kernels that are chosen at run time.

mod expression;
mod formula;
mod roles;
#[cfg(test)]
mod tests;
mod tree;

pub use expression::Expression;
pub use formula::{Base, Formula};
pub use roles::{Role, Slot};
pub use tree::Tree;

use crate::limits::MAX_INPUTS;
use picogp::Real;
use picogp::nalgebra::SVector;

/// Scaled inputs, followed by zeros.
pub type Point<T = f64> = SVector<T, MAX_INPUTS>;

pub fn padded<T: Real, const D: usize>(inputs: &[f64]) -> SVector<T, D> {
    std::array::from_fn(|i| inputs.get(i).map_or(T::ZERO, |&input| T::from_f64(input))).into()
}
