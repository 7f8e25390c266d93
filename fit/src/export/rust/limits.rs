//! The items that say where a model holds, and how wide its band is.

use super::{CONSTANT, FUNCTION, Scalar};
use crate::model::{Column, Description};

/// Writes `INPUT_RANGES` and `is_in_range`. `model` names the `static` that brings an angle within its turn.
pub(super) fn ranges(scalar: Scalar, columns: &[Column], model: &str) -> String {
    let range = |input: &Column| {
        format!("    ({}, {}),\n", scalar.literal(input.min), scalar.literal(input.max))
    };
    let (count, ranges) = (columns.len(), String::from_iter(columns.iter().map(range)));
    let inputs = format!("[{scalar}; {count}]");
    let turned = match columns.iter().any(|input| input.full_turn().is_some()) {
        true => format!(
            "    let scalings = {model}.inputs();\n    let inputs: {inputs} = core::array::from_fn(|i| scalings[i].within_a_turn(inputs[i]));\n"
        ),
        false => String::new(),
    };
    format!(
        "\
/// The least and the greatest value of each input that was fitted.
{CONSTANT}
pub const INPUT_RANGES: [({scalar}, {scalar}); {count}] = [
{ranges}];

/// Whether every input is within its range. Outside, a prediction is a guess.
{FUNCTION}
pub fn is_in_range(inputs: {inputs}) -> bool {{
{turned}    let mut pairs = inputs.iter().zip(INPUT_RANGES);
    pairs.all(|(input, (min, max))| (min..=max).contains(input))
}}
"
    )
}

/// Writes `STD_DEVS_95`, with one value for each target's model.
pub(super) fn band(scalar: Scalar, models: &[&Description]) -> String {
    let factors = Vec::from_iter(models.iter().map(|model| model.std_devs_95()));
    let (type_name, value) = match factors[..] {
        [factor] => (scalar.to_string(), scalar.literal(factor)),
        _ => (format!("[{scalar}; {}]", factors.len()), scalar.array(&factors)),
    };
    let reason = match (models.len(), models[0].degrees_of_freedom) {
        (1, Some(degrees)) => {
            format!(
                "It is Student's t with {degrees:.0} degrees of freedom, since the noise was estimated"
            )
        }
        (1, None) => "The noise was known".into(),
        _ => "There is one for each target".into(),
    };
    format!(
        "\
/// 95% of readings lie within this many observed standard deviations of the mean.
/// {reason}.
#[allow(dead_code)]
{CONSTANT}
pub const STD_DEVS_95: {type_name} = {value};
"
    )
}
