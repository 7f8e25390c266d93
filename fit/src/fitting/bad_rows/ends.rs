//! Rows beyond the others, at either end of a lone input, that were measured and not mistyped.
//!
//! The other rows cannot say how the curve bends out there, so their curve may miss such a row by far. What speaks for
//! the row is that others agree with it.

use super::verdict::is_a_code;
use super::{Cause, SetAside};
use crate::fitting::rows::Rows;
use crate::model::{Column, Description, Predictor};
use std::collections::BTreeSet;

/// The gap may be this many times the range of the other rows, which is small where they lie on a curve's flat part.
const WIDEST_GAP: f64 = 10.0;
/// Repeats lie within this share of the gap from each other.
const OF_THE_GAP: f64 = 0.1;
/// A row is explained if it lies within this many deviations of the curve, as it is or once a decimal point is moved.
const EXPLAINED: f64 = 4.0;
/// A moved decimal point is no coincidence if the curve is known there to this share of the gap and of the target.
const SURE: f64 = 0.05;

/// A row that is set aside, and whose input lies beyond those of the other rows.
struct Outer {
    place: usize,
    cause: Cause,
    x: f64,
    y: f64,
    /// How far the input lies above the others, or below them if negative.
    along: f64,
    /// How far the target lies above the curve.
    miss: f64,
    /// How far the curve has risen since the nearest of the other rows.
    rise: f64,
    /// The miss that the noise and the curve's own doubt can explain.
    leeway: f64,
}

/// Returns the places of the measured rows among those that are set `aside`, for a `model` of the other rows.
pub fn measured(
    rows: &Rows,
    model: &Description,
    predictor: &Predictor,
    aside: &SetAside,
) -> BTreeSet<usize> {
    let [input] = &model.inputs[..] else { return BTreeSet::new() };
    let outer = |(&place, &cause): (&usize, &Cause)| {
        let &[x, y] = &rows.values_at(rows.indices[place])[..] else { return None };
        let along = gap(input, x).filter(|_| !is_a_code(y))?;
        let [own, nearest] = [x, x - along].map(|x| predictor.predict(&[x]));
        let (miss, rise) = (y - own.mean, own.mean - nearest.mean);
        Some(Outer {
            place,
            cause,
            x,
            y,
            along,
            miss,
            rise,
            leeway: EXPLAINED * own.observed_std_dev,
        })
    };
    let all = Vec::from_iter(aside.iter().filter_map(outer));
    // A curve in ln x has no value at zero. A row there is good if it carries on the way that the curve goes, or
    // the dead band that the curve has learnt.
    let carries_on = |it: &Outer| {
        let [edge, inner] =
            [1.0, 2.0].map(|steps| predictor.predict(&[it.x - steps * it.along]).mean);
        it.miss.is_nan()
            && match it.cause {
                Cause::OffTheCurve => (it.y - edge) * (edge - inner) > 0.0,
                Cause::Stuck { column: 1 } => it.y == model.target.min,
                _ => false,
            }
    };
    // One row that is flatter than the curve is a wrong last row. One at each end is an output that saturates.
    let levels_off = |it: &Outer| {
        !it.cause.is_of_an_input(1)
            && it.miss.abs() > it.leeway
            && (-1.0..0.0).contains(&(it.miss / it.rise))
    };
    let does_saturate =
        [-1.0, 1.0].iter().all(|side| all.iter().any(|it| side * it.along > 0.0 && levels_off(it)));
    let is_measured = |it: &&Outer| {
        is_a_further_set_point(rows, model, predictor, it)
            || carries_on(it)
            || does_saturate && levels_off(it)
    };
    all.iter().filter(is_measured).map(|it| it.place).collect()
}

/// Returns whether a row has a repeat that agrees with it, and carries the curve on.
fn is_a_further_set_point(
    rows: &Rows,
    model: &Description,
    predictor: &Predictor,
    &Outer { place, cause, x, y, along, .. }: &Outer,
) -> bool {
    let (index, input) = (rows.indices[place], &model.inputs[0]);
    let Some(up) = gap(&model.target, y).filter(|_| !matches!(cause, Cause::Stuck { .. })) else {
        return false;
    };
    let rise = predictor.predict(&[input.max]).mean - predictor.predict(&[input.min]).mean;
    let is_a_repeat = |&other: &usize| {
        other != index
            && (rows.inputs[0].values[other] - x).abs() < OF_THE_GAP * along.abs()
            && (rows.target.values[other] - y).abs() < OF_THE_GAP * up.abs()
    };
    // A label that was filled down a column can slip in every repeat.
    let is_explained = |&[x, y]: &[f64; 2]| {
        let prediction = predictor.predict(&[x]);
        let is_sure = prediction.observed_std_dev < SURE * up.abs().min(y.abs());
        is_sure && (prediction.mean - y).abs() < EXPLAINED * prediction.observed_std_dev
    };
    let slips = [[x * 10.0, y], [x / 10.0, y], [x, y * 10.0], [x, y / 10.0]];
    along * rise * up > 0.0
        && !slips.iter().any(is_explained)
        && rows.around(place).iter().any(is_a_repeat)
}

/// Returns how far a value lies above its column's range, or below it if negative. Returns `None` for a value within
/// the range, and for one that no sensor would give.
fn gap(column: &Column, value: f64) -> Option<f64> {
    let gap = value - value.clamp(column.min, column.max);
    let is_possible = gap.abs() < WIDEST_GAP * (column.max - column.min) && !is_a_code(value);
    (gap != 0.0 && is_possible).then_some(gap)
}
