//! A short polynomial as an equation that an engineer can type in.

use super::family::expanded;
use crate::model::basis::Basis;
use crate::model::{Column, Description, Posterior};
use crate::text::plain;

/// A longer equation tells no more than its plot.
const MOST_TERMS: usize = 10;
/// An input whose centre is more than this many scales from zero keeps its centre, or the terms would cancel.
const FURTHEST_CENTER: f64 = 20.0;
/// A term that moves the curve by less than this share of the target's range is only a rounding error.
const ROUNDING: f64 = 1e-9;

/// Writes the equation of a polynomial of this `degree`, whose `weights` are in scaled units.
pub fn formula(model: &Description, degree: usize, weights: &[f64]) -> Option<String> {
    let basis = Basis::monomials(model.inputs.len(), degree)
        .ok()
        .filter(|basis| basis.len <= MOST_TERMS)?;
    let Posterior::Polynomial { waves: None, .. } = model.posterior else { return None };
    let keeps_its_center = |input: &Column| input.center.abs() > FURTHEST_CENTER * input.scale;
    let about = |input: &Column| Column {
        center: if keeps_its_center(input) { 0.0 } else { input.center },
        ..input.clone()
    };
    let inputs = Vec::from_iter(model.inputs.iter().map(about));
    let variable = |input: &Column| {
        let label = plain(&input.warp().label(&input.in_words()));
        match (keeps_its_center(input), label.starts_with("1/")) {
            (true, _) => format!(
                "({label} {} {})",
                if input.center < 0.0 { '+' } else { '-' },
                input.center.abs()
            ),
            (false, true) => format!("({label})"),
            (false, false) => label,
        }
    };
    let (exponents, mut text) = (
        basis.exponents(),
        format!("{} =", plain(&model.target.warp().label(&model.target.in_words()))),
    );
    for (index, powers) in exponents.iter().enumerate() {
        let shares = exponents.iter().map(|scaled| expanded(&inputs, scaled, powers));
        let scaled: f64 = shares.zip(weights).map(|(share, weight)| share * weight).sum();
        let per_input = inputs
            .iter()
            .zip(powers)
            .fold(scaled * model.target.scale, |it, (input, &power)| it / input.scale.powi(power));
        let value = per_input + if index == 0 { model.target.center } else { 0.0 };
        if index == 0 {
            text += &format!(
                " {}",
                number(if value.abs() < ROUNDING * model.target.scale { 0.0 } else { value })
            );
        } else if scaled.abs() > ROUNDING {
            text += &format!(" {} {}", if value < 0.0 { '-' } else { '+' }, number(value.abs()));
            for (input, &power) in model.inputs.iter().zip(powers).filter(|(_, power)| **power > 0)
            {
                text += &format!(
                    " * {}{}",
                    variable(input),
                    if power > 1 { format!("^{power}") } else { String::new() }
                );
            }
        }
    }
    Some(text)
}

/// Formats a coefficient. A large one gets more digits, because it may be an offset that is far larger than the noise.
fn number(value: f64) -> String {
    let rounded: f64 =
        format!("{value:.*e}", if value.abs() >= 1e5 { 12 } else { 7 }).parse().unwrap_or(value);
    if rounded == 0.0 || (1e-3..1e12).contains(&rounded.abs()) {
        format!("{rounded}")
    } else {
        format!("{rounded:e}")
    }
}
