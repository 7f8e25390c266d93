//! Neighbouring rows that leave the others' curve gradually, as a peak or a dead band does.
//!
//! A curve that has not learnt such rows misses them by far, as it does typos. But their misses start from nothing and
//! change little by little, while a typo or an error code begins or ends with a leap.

use super::verdict::Miss;
use super::{SetAside, may_be_measured};
use crate::fitting::rows::Rows;
use crate::fitting::set_points::SetPoints;
use crate::model::Description;
use crate::statistics::{extent, order_of};
use std::collections::BTreeSet;

/// A miss that differs from its neighbour's by this share of the run's largest miss is a leap.
const LEAP: f64 = 0.8;
/// Fewer rows than this may be typos that happen to rise and fall, unless they are level as in a dead band.
const LEAST_ROWS: usize = 4;
/// A row counts towards those if its miss is this share of the run's largest.
const TELLING: f64 = 0.05;
/// Rows are level if their targets differ by less than this share of their largest miss.
const LEVEL: f64 = 0.1;
/// Rows run alongside the curve if their misses differ by less than this share of the rise from one to the next.
const ALONGSIDE: f64 = 0.2;
/// Fewer set points than this beyond a step may have the same typo by chance.
const LEAST_BEYOND_A_STEP: usize = 3;
/// A run that spans less than this share of the input's range is a glitch that a filter has smoothed.
const LEAST_WIDTH: f64 = 0.025;
/// In a grid of more rows, each row's search for its neighbours would take too long.
const MOST_OF_A_GRID: usize = 3000;

/// Returns the places of the rows that are set `aside` and belong to a run without a leap along a lone input.
pub fn along_one_input(rows: &Rows, misses: &[Miss], aside: &SetAside) -> Vec<usize> {
    let ([input], 2..) = (&rows.inputs[..], aside.len()) else { return Vec::new() };
    let inputs = Vec::from_iter(rows.values(input));
    let mut order = order_of(&inputs);
    order.retain(|&place| may_be_measured(rows, aside, place) && misses[place].error.is_finite());
    let width = |run: &[usize]| inputs[run[run.len() - 1]] - inputs[run[0]];
    let is_gradual = |run: &&[usize]| {
        // The curve has learnt the rows on either side of the run, so there the misses come down to nothing.
        let before = (run.first() != order.first()).then_some(0.0);
        let after = (run.last() != order.last()).then_some(0.0);
        let own = run.iter().map(|&place| misses[place].error);
        let errors = Vec::from_iter(before.into_iter().chain(own).chain(after));
        let largest = errors.iter().fold(0.0, |most, error| error.abs().max(most));
        let telling = run.iter().filter(|&&place| misses[place].error.abs() > TELLING * largest);
        let (least, most) =
            extent(telling.clone().map(|&place| rows.target.values[rows.indices[place]]));
        let has_no_leap = (telling.count() >= LEAST_ROWS || most - least < LEVEL * largest)
            && errors.windows(2).all(|pair| (pair[1] - pair[0]).abs() < LEAP * largest);
        let is_at_an_end = before.is_none() || after.is_none();
        width(run) > LEAST_WIDTH * width(&order)
            && (has_no_leap || is_at_an_end && runs_alongside(rows, misses, run))
    };
    let runs = order.chunk_by(|a, b| aside.contains_key(a) == aside.contains_key(b));
    runs.filter(|run| aside.contains_key(&run[0])).filter(is_gradual).flatten().copied().collect()
}

/// Whether the rows of a `run` follow the curve at one distance from it, as they do beyond a step.
fn runs_alongside(rows: &Rows, misses: &[Miss], run: &[usize]) -> bool {
    let (least, most) = extent(run.iter().map(|&place| misses[place].error));
    let mut targets = Vec::from_iter(run.iter().map(|&it| rows.target.values[rows.indices[it]]));
    targets.dedup_by(|a, b| (*a - *b).abs() <= (most - least) / ALONGSIDE);
    targets.len() >= LEAST_BEYOND_A_STEP
}

/// Returns the places of the rows that are set `aside` and lie on a hill or in a hollow of a grid, with no leap to
/// any neighbouring set point. The rows on its slopes are believed once the curve has learnt these.
pub fn on_hills(rows: &Rows, model: &Description, misses: &[Miss], aside: &SetAside) -> Vec<usize> {
    let inputs = rows.inputs.len();
    if inputs == 1 || rows.len() > MOST_OF_A_GRID || aside.len() <= 2 * inputs {
        return Vec::new();
    }
    let grid = SetPoints::find(rows);
    // In a log, a row's neighbours are the rows before and after it, and a burst of bad rows would pass for a hill.
    if !grid.are_a_grid() {
        return Vec::new();
    }
    let points =
        Vec::from_iter(rows.indices.iter().map(|&it| model.scaled_inputs(&rows.inputs_at(it))));
    let is_on_a_hill = |&place: &usize| {
        let distance =
            |other: &Vec<f64>| other.iter().zip(&points[place]).map(|(a, b)| (a - b).powi(2)).sum();
        let mut seen = BTreeSet::from([grid.of_row[place]]);
        let nearest = order_of(&Vec::from_iter(points.iter().map(distance))).into_iter();
        let mut neighbours = nearest.filter(|&it| seen.insert(grid.of_row[it])).take(2 * inputs);
        neighbours.all(|it| misses[it].error / misses[place].error > 1.0 - LEAP)
    };
    aside
        .keys()
        .copied()
        .filter(|&place| may_be_measured(rows, aside, place))
        .filter(is_on_a_hill)
        .collect()
}
