//! Linear algebra that works in place and cannot panic.
//!
//! There are three square-root-free factors. [`PanelFactor`] factors a covariance that grows and shrinks, and
//! [`RowFactor`] factors a precision that takes in one equation at a time. Neither holds its right-hand sides: the
//! caller keeps them, and each operation carries along any number R of them. [`ColumnFactor`] factors a covariance that
//! gains noise as time passes.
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

const _: () = assert!(PANEL_ROWS == 4, "`unroll!` and the order within a corner are for four rows");

mod columns;
mod extend;
mod lengths;
mod panels;
mod remove;
mod rows;
mod semidefinite;
mod slices;
mod solve;
mod storage;
#[cfg(test)]
mod tests;

pub(crate) use columns::{Conditioned, each_state};
pub(crate) use lengths::{ColumnFactor, CompensatedSums, Count, Length, Plus, Times, Vector};
pub(crate) use panels::PanelFactor;
pub(crate) use remove::Fall;
pub(crate) use rows::{Equation, RowFactor, RowSystem};
pub use semidefinite::Definiteness;
pub(crate) use semidefinite::{definiteness, for_each_component, rounding_level};
pub(crate) use slices::{
    At, add_multiple, clear, copy, copy_and_fill, copy_in_blocks, diagonal, dot, dots, front,
    front_mut, keep_loop, packed_len, packed_positions, rows, rows_mut, shift_forward, shifted_by,
    span, span_mut, squares_over, sum_over, weighted_dot,
};
pub(crate) use storage::{PANEL_ROWS, Padded, WordTriangle};
