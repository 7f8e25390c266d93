//! A square-root-free factor A = L D Lᵀ, packed by rows in a slice.
//!
//! Row i is `[L[i][0], …, L[i][i − 1], 1/D[i]]`, so the factor of a leading block is a prefix.
//! The hot loops hold [`BLOCK`] rows in registers, which loads each shared operand once for four
//! products. Nothing here can panic: a slice that is too short only ends the work early.
//!
//! nalgebra's decompositions are not used, because they take a stack frame of several matrices,
//! cannot grow or shrink in place, and keep panic paths.

/// A `for` loop of at most [`BLOCK`] turns, unrolled even when optimising for size, so that the
/// arrays it indexes stay in registers.
macro_rules! unroll {
    (for $i:ident in 0..$count:tt $body:block) => {
        unroll!(@turns $i, $count, $body, 0 1 2 3)
    };
    (for $i:ident in (0..$count:tt).rev() $body:block) => {
        unroll!(@turns $i, $count, $body, 3 2 1 0)
    };
    (@turns $i:ident, $count:tt, $body:block, $($turn:literal)*) => {{
        $(
            let $i: usize = $turn;
            if $i < $count $body
        )*
    }};
}
pub(crate) use unroll;

mod extend;
mod invert;
mod remove;
mod rows;
mod semidefinite;
mod solve;

pub(crate) use extend::{extend, factorise};
pub(crate) use invert::{invert, invert_unit_triangle};
pub(crate) use remove::remove;
pub(crate) use rows::{front, front_mut, packed_len, reciprocals, rows, rows_mut, span, span_mut};
pub use semidefinite::Definiteness;
pub(crate) use semidefinite::{definiteness, for_each_component, rounding_level};
pub(crate) use solve::{
    add_multiple, backward, backward_inline, dot, forward, pivot_dot, scale, solve,
};

/// How many rows the blocked loops take at once.
pub(crate) const BLOCK: usize = 4;
