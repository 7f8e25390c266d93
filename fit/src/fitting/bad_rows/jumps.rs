//! Rows beside a jump, such as a converter makes where it changes its range.
//!
//! In a short table a smooth curve bridges a jump, and then misses the good rows on either side of it. What tells a
//! jump from a typo is that the two sides of a typo agree with each other.

use super::{Cause, SetAside};
use crate::fitting::rows::Rows;
use crate::model::Description;
use crate::statistics::sort_by_number;

/// A longer table shows a jump so clearly that the curve itself has it.
const MOST_ROWS: usize = 200;
/// The line through two rows is useful for at most this many times the distance between them. Repeats give no line.
const REACH: f64 = 3.5;

/// Returns whether the row at this `place` is beside a jump: the lines through the two good rows on each side disagree
/// by more than their mean misses the row.
pub fn is_beside_a_jump(rows: &Rows, model: &Description, aside: &SetAside, place: usize) -> bool {
    let ([input], Some(Cause::OffTheCurve), ..=MOST_ROWS) =
        (&model.inputs[..], aside.get(&place), rows.len())
    else {
        return false;
    };
    // In the model's own variables the curve is nearly straight.
    let point = |place: usize| {
        let index = rows.indices[place];
        (input.scaled(rows.inputs_at(index)[0]), model.target.scaled(rows.target.values[index]))
    };
    let (x, y) = point(place);
    let mut good = Vec::from_iter((0..rows.len()).filter(|it| !aside.contains_key(it)).map(point));
    sort_by_number(&mut good, |it| it.0);
    let (below, above) = good.split_at(good.partition_point(|other| other.0 < x));
    let (&[.., far_below, near_below], &[near_above, far_above, ..]) = (below, above) else {
        return false;
    };
    let extended = |near: (f64, f64), far: (f64, f64)| {
        let steps = (x - near.0) / (near.0 - far.0);
        (steps > 0.0 && steps <= REACH).then_some(near.1 + steps * (near.1 - far.1))
    };
    extended(near_below, far_below)
        .zip(extended(near_above, far_above))
        .is_some_and(|(left, right)| (y - (left + right) / 2.0).abs() < (left - right).abs())
}
