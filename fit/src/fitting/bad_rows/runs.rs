//! Runs of neighbouring rows that leave the others' curve gradually, as a peak or a dead band does.
//!
//! A curve that has not learnt such rows misses them by far, as it does typos. But their misses start from nothing and
//! change little by little, while a typo, an error code or a stuck reading begins or ends with a leap.

use super::SetAside;
use super::verdict::{Miss, is_a_code};
use crate::fitting::rows::Rows;
use crate::statistics::order_of;

/// A miss that differs from its neighbour's by this share of the run's largest miss is a leap.
const LEAP: f64 = 0.8;

/// Returns the places of the rows that are set `aside` and belong to such a run along a lone input.
pub fn gradual(rows: &Rows, misses: &[Miss], aside: &SetAside) -> Vec<usize> {
    let ([input], 2..) = (&rows.inputs[..], aside.len()) else { return Vec::new() };
    let mut order = order_of(&Vec::from_iter(rows.values(input)));
    // A wrong input has no true place in that order, and a code is no reading.
    order.retain(|&place| {
        let is_code = is_a_code(rows.target.values[rows.indices[place]]);
        aside.get(&place).is_none_or(|cause| !cause.is_of_an_input(1) && !is_code)
    });
    let is_gradual = |run: &&[usize]| {
        // The curve has learnt the rows on either side of the run, so there the misses come down to nothing.
        let before = (run.first() != order.first()).then_some(0.0);
        let after = (run.last() != order.last()).then_some(0.0);
        let own = run.iter().map(|&place| misses[place].error);
        let errors = Vec::from_iter(before.into_iter().chain(own).chain(after));
        let largest = errors.iter().fold(0.0, |most, error| error.abs().max(most));
        errors.windows(2).all(|pair| (pair[1] - pair[0]).abs() < LEAP * largest)
    };
    let runs = order.chunk_by(|a, b| aside.contains_key(a) == aside.contains_key(b));
    runs.filter(|run| aside.contains_key(&run[0])).filter(is_gradual).flatten().copied().collect()
}
