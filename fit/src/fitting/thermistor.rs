//! Steinhart and Hart's equation for a thermistor: 1/T = A + B ln R + C (ln R)³.

use super::average::{Average, Menu, OnStep, Projected, Wishes};
use super::rows::Rows;
use super::transforms::Transforms;
use crate::error::{Error, Result, ensure};
use crate::model::{Column, Warp};
use crate::statistics::{correlation, extent};
use nalgebra::{DMatrix, DVector};
use picogp::Transform;
use std::ops::Range;

const ABSOLUTE_ZERO: f64 = -273.15;
/// No thermistor is calibrated only above this many °C, so such a table is in kelvins.
const LEAST_KELVINS: f64 = 200.0;
pub const COEFFICIENTS: usize = 3;
const POWERS: [i32; COEFFICIENTS] = [0, 1, 3];
/// The equation is for ohms, and a table whose resistances lie around a lower number than this is in kilohms.
const LEAST_OHMS: f64 = 200.0;
/// The B constants of NTC thermistors, in kelvins.
const USUAL_B: Range<f64> = 2000.0..6000.0;
/// Words in the name of a resistance. The first list holds beginnings of words, and the second whole words.
const RESISTANCE: [&[&str]; 2] =
    [&["ohm", "kohm", "kilohm", "kiloohm", "resist", "widerst"], &["r", "rt", "res", "ω", "kω"]];
/// Words in the name of a temperature in °C or kelvins: first beginnings of words, and then whole words.
const TEMPERATURE: [&[&str]; 2] = [&["temp", "celsius", "kelvin", "degc"], &["t", "c"]];

/// Whether the rows are a thermistor's resistance and temperature, by the columns' names and by their B constant.
///
/// Three set points cannot tell one law from another, but a user who measures a thermistor knows its law.
pub fn is_recognised(rows: &Rows) -> bool {
    let is_named = |name: &str, [beginnings, whole]: [&[&str]; 2]| {
        let name = name.to_lowercase();
        let mut words = name.split(|c: char| !c.is_alphabetic());
        words.any(|word| whole.contains(&word) || beginnings.iter().any(|it| word.starts_with(it)))
    };
    let Some(origin) = absolute_zero(rows) else { return false };
    let logarithms = Vec::from_iter(rows.values(&rows.inputs[0]).map(libm::log));
    let reciprocals =
        Vec::from_iter(rows.values(&rows.target).map(|degrees| 1.0 / (degrees - origin)));
    let width =
        |values: &[f64]| extent(values.iter().copied()).1 - extent(values.iter().copied()).0;
    let b_constant =
        correlation(&logarithms, &reciprocals).signum() * width(&logarithms) / width(&reciprocals);
    is_named(rows.inputs[0].name, RESISTANCE)
        && is_named(rows.target.name, TEMPERATURE)
        && !is_named(rows.target.name, [&["fahr", "degf"], &["f"]])
        && USUAL_B.contains(&b_constant)
}

/// Returns absolute zero in the target's units, if the rows could be those of a thermistor.
fn absolute_zero(rows: &Rows) -> Option<f64> {
    let (coldest, _) = rows.extent(&rows.target);
    let origin = if coldest > LEAST_KELVINS { 0.0 } else { ABSOLUTE_ZERO };
    let is_plain =
        |series: &super::Series| series.transform.is_none() && series.full_turn.is_none();
    let is_usable = matches!(&rows.inputs[..], [input] if is_plain(input) && rows.values(input).all(|ohms| ohms > 0.0));
    (is_usable && is_plain(&rows.target) && coldest > origin).then_some(origin)
}

/// Fits the equation by least squares. The band is that of the average in the same variables.
pub fn fit(rows: &Rows, on_step: OnStep) -> Result<(Average, Projected)> {
    let origin = absolute_zero(rows).ok_or(Error::NoThermistor)?;
    let target = Warp { transform: Some(Transform::Reciprocal), origin, unit: 1.0 };
    let transforms = Transforms { inputs: vec![Warp::of(Some(Transform::Ln))], target };
    let menu = Menu { transforms: vec![(transforms, 1.0)], may_repeat: false, ..Menu::full(rows) };
    let average = Average::new(rows, menu, on_step)?;
    ensure(average.readings() >= POWERS.len(), Error::NoThermistor)?;
    let mean = |input: &Column, target: &Column| scaled_weights(rows, input, target);
    let projected = average.project(rows, &Wishes { mean: Some(&mean), ..Wishes::default() })?;
    Ok((average, projected))
}

/// Fits the equation, and returns its weights as a cubic in the scaled columns.
fn scaled_weights(rows: &Rows, input: &Column, target: &Column) -> Result<Vec<f64>> {
    // A scaled input x stands for ln R = scale × (x + shift).
    let to_ohms = if input.center < libm::log(LEAST_OHMS) { libm::log(1000.0) } else { 0.0 };
    let shift = (input.center + to_ohms) / input.scale;
    let (mut design, mut targets) =
        (DMatrix::zeros(rows.len(), POWERS.len()), DVector::zeros(rows.len()));
    for (row, &index) in rows.indices.iter().enumerate() {
        let (x, y) = (input.scaled(rows.inputs[0].values[index]), rows.target.values[index]);
        // The weight makes the fit minimise the errors of the temperature, and not of its reciprocal.
        let weight = target.stretch(y) / rows.noise_at(index);
        for (column, power) in POWERS.into_iter().enumerate() {
            design[(row, column)] = weight * (x + shift).powi(power);
        }
        targets[row] = weight * target.scaled(y);
    }
    let qr = design.qr();
    let solved =
        qr.r().solve_upper_triangular(&qr.q().tr_mul(&targets)).ok_or(Error::NoThermistor)?;
    let [a, b, c] = [solved[0], solved[1], solved[2]];
    Ok(vec![a + b * shift + c * shift.powi(3), b + 3.0 * c * shift * shift, 3.0 * c * shift, c])
}
