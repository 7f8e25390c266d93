//! A polynomial's coefficients for the raw inputs, from its weights for the scaled ones.

use crate::fitting::data::Data;
use crate::model::Column;
use crate::model::basis::Basis;
use crate::text::plain;
use picogp::nalgebra::SVector;
use picogp::{Gaussian, Transform};

/// Returns a line of the report for each of the terms that are free, which are those that the fit used.
pub fn of<const F: usize>(
    data: &Data,
    basis: &Basis,
    is_free: &[bool],
    weights: &Gaussian<f64, F>,
) -> Vec<String> {
    let exponents = basis.exponents();
    let free = exponents.iter().zip(is_free).filter(|(_, is_free)| **is_free).map(|it| it.0);
    let name = |powers: &Vec<i32>| term_name(&data.inputs, powers);
    let width = free.clone().map(|powers| name(powers).chars().count()).max().unwrap_or(0);
    let coefficient = |powers: &Vec<i32>| {
        let shares = SVector::<f64, F>::from_fn(|term, _| {
            exponents.get(term).map_or(0.0, |scaled| expanded(&data.inputs, scaled, powers))
        });
        let to_raw = |value: f64| {
            let per_input = |value, (input, &power): (&Column, _)| {
                (0..power).fold(value, |v, _| v / input.scale)
            };
            data.inputs.iter().zip(powers).fold(value * data.target.scale, per_input)
        };
        let offset = if powers.iter().all(|&power| power == 0) { data.target.center } else { 0.0 };
        let value = to_raw(shares.dot(weights.mean())) + offset;
        let std_dev = to_raw(shares.dot(&(weights.covariance() * shares)).max(0.0).sqrt());
        format!("{:width$}  {value:>22.14e} +/- {std_dev:.11e}", name(powers))
    };
    free.map(coefficient).collect()
}

/// The coefficient of Π (x/scale)^raw in Π ((x − center)/scale)^scaled, by the binomial theorem.
pub fn expanded(inputs: &[Column], scaled: &[i32], raw: &[i32]) -> f64 {
    let binomial = |n: i32, k: i32| {
        (0..k).fold(1.0, |product, i| product * f64::from(n - i) / f64::from(i + 1))
    };
    let factor = |(input, (&n, &k)): (&Column, (&i32, &i32))| {
        if k > n { 0.0 } else { binomial(n, k) * (-input.center / input.scale).powi(n - k) }
    };
    inputs.iter().zip(scaled.iter().zip(raw)).map(factor).product()
}

/// Names an input as a factor of a term. A reciprocal needs parentheses to be raised to a power.
fn factor_name(input: &Column) -> String {
    match input.transform {
        Some(Transform::Reciprocal) => format!("({})", input.label()),
        _ => input.label(),
    }
}

/// Names a term, such as `constant` or `volts^2*celsius`.
fn term_name(inputs: &[Column], powers: &[i32]) -> String {
    let factor = |(input, &power): (&Column, &i32)| match power {
        0 => None,
        1 => Some(plain(&factor_name(input))),
        _ => Some(format!("{}^{power}", plain(&factor_name(input)))),
    };
    let factors: Vec<_> = inputs.iter().zip(powers).filter_map(factor).collect();
    if factors.is_empty() { "constant".into() } else { factors.join("*") }
}
