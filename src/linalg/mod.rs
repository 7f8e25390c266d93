//! Linear algebra that works in place and cannot panic.
//!
//! nalgebra's decompositions are not used, because they take a stack frame of several matrices,
//! cannot grow or shrink in place, and keep panic paths.

/// A `for` loop of at most four turns, unrolled even when optimising for size, so that the arrays it
/// indexes stay in registers.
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
mod factor;
mod remove;
mod semidefinite;
mod slices;
mod solve;

pub(crate) use factor::{BLOCK, Factor};
pub use semidefinite::Definiteness;
pub(crate) use semidefinite::{definiteness, for_each_component, rounding_level};
pub(crate) use slices::{
    At, add_multiple, copy, diagonal, dot, for_each_row, front, front_mut, keep_loop, packed_len,
    packed_positions, rows, rows_mut, span, span_mut, sum_over, weighted_dot,
};
