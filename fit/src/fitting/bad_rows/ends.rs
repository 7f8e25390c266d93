//! A set point at one end of a table.
//!
//! The other rows cannot say how the curve bends in the gap before it, so their curve may miss it by far. But repeats
//! that agree and carry the curve on were measured, and not mistyped.

use super::verdict::is_a_code;
use crate::fitting::rows::Rows;
use crate::model::{Column, Description, Predictor};

/// The gap may be this many times the range of the other rows, which is small where they lie on a curve's flat part.
const WIDEST_GAP: f64 = 10.0;
/// Repeats lie within this share of the gap from each other.
const OF_THE_GAP: f64 = 0.1;
/// A slipped decimal point explains a row if it brings the row within this many deviations of the curve.
const EXPLAINED: f64 = 4.0;
/// That is no coincidence if the curve is known there to this share of the gap, and of the target itself.
const SURE: f64 = 0.05;

/// Returns whether the row at this `place` belongs to such a set point, for a `model` of the other rows.
pub fn is_a_further_set_point(
    rows: &Rows,
    model: &Description,
    predictor: &Predictor,
    place: usize,
) -> bool {
    let index = rows.indices[place];
    let ([input], &[x, y]) = (&model.inputs[..], &rows.values_at(index)[..]) else { return false };
    let (Some(along), Some(up)) = (gap(input, x), gap(&model.target, y)) else { return false };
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
