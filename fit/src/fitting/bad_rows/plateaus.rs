//! Rows at which the target stops following its inputs, as in a dead band or where an output saturates.
//!
//! The other rows' curve runs on past such a plateau, and so misses its rows by far. What speaks for them is that they
//! agree with each other, and that they lie where the curve is lowest or highest. That holds for any number of inputs.

use super::verdict::Miss;
use super::{Cause, SetAside, may_be_measured};
use crate::fitting::rows::Rows;
use crate::statistics::order_of;

/// Two targets agree if they differ by less than this many deviations of the noise. A difference has √2 of them.
const AGREE: f64 = 6.0;

/// Returns the places of the rows that are set `aside` and lie on a plateau at either end of the target's range.
pub fn rows_on_them(rows: &Rows, misses: &[Miss], aside: &SetAside) -> Vec<usize> {
    if aside.is_empty() {
        return Vec::new();
    }
    let targets = Vec::from_iter(rows.values(&rows.target));
    // The highest plateau is the lowest one of the negated targets.
    let at_the_bottom = |sign: f64| {
        let target = |place: usize| sign * targets[place];
        let curve = Vec::from_iter((0..rows.len()).map(|it| target(it) - sign * misses[it].error));
        let mut order = order_of(&curve);
        order.retain(|&place| may_be_measured(rows, aside, place) && curve[place].is_finite());
        let nearest_good = *order.iter().find(|place| !aside.contains_key(place))?;
        let (level, leeway) = (target(order[0]), AGREE * misses[nearest_good].noise);
        let len = order.iter().position(|&place| (target(place) - level).abs() > leeway)?;
        let is_a_floor = curve[order[0]] < level && level < target(order[len]);
        let missed = Vec::from_iter(order.drain(..len).filter(|place| aside.contains_key(place)));
        // One row alone, or its repeats, may be a wrong last row. A stuck one is known to have company.
        let has_company = curve[*missed.last()?] - curve[missed[0]] > leeway
            || matches!(aside[&missed[0]], Cause::Stuck { .. });
        (is_a_floor && has_company).then_some(missed)
    };
    [1.0, -1.0].into_iter().filter_map(at_the_bottom).flatten().collect()
}
