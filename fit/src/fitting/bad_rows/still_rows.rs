//! The bad rows among those at a standstill, which the other rows' curve cannot judge as it does its own.

use super::{Cause, SetAside, suspects};
use crate::fitting::rows::Rows;
use crate::fitting::standstill::Standstill;
use crate::model::{Description, Predictor};
use crate::statistics::order_of;

/// Where the curve lies this many deviations from the level, a row at that level is a reading that dropped out.
const DROPPED_OUT: f64 = 10.0;

/// Returns the rows at the level that have dropped out or have a far input, given a `model` of the other rows.
pub fn bad(
    rows: &Rows,
    Standstill { level, side, .. }: Standstill,
    model: &Description,
    predictor: &Predictor,
) -> SetAside {
    let is_still = |place: &usize| rows.target.values[rows.indices[*place]] == level;
    let has_dropped_out = |&place: &usize| {
        let inputs = rows.inputs_at(rows.indices[place]);
        let is_among_the_others = model
            .inputs
            .iter()
            .zip(&inputs)
            .all(|(input, value)| (input.min..=input.max).contains(value));
        let prediction = predictor.predict(&inputs);
        is_among_the_others
            && side * (prediction.mean - level) > DROPPED_OUT * prediction.observed_std_dev
    };
    let dropped = (0..rows.len()).filter(is_still).filter(has_dropped_out);
    let mut bad = SetAside::from_iter(dropped.map(|place| (place, Cause::OffTheCurve)));
    for (column, input) in rows.inputs.iter().enumerate() {
        let values = Vec::from_iter(rows.values(input).map(|it| it / 2.0));
        let far = suspects::far(&values, &order_of(&values)).into_iter().filter(is_still);
        bad.extend(far.map(|place| (place, Cause::Far { column })));
    }
    bad
}
