//! The exported file: the library's `static`, behind functions in the sensor's own units.
//!
//! It has no inner attributes and no imports, so that it works as a module and with `include!`.

use super::arithmetic::{Code, Scaling};
use crate::error::Result;
use crate::model::{Column, Description, Form, Frozen};
use crate::text::{counted, plain};

pub fn write(model: &Description, frozen: &dyn Frozen, form: Form) -> Result<String> {
    let scalar = if form.single { "f32" } else { "f64" };
    let count = model.inputs.len();
    let literal =
        |value: f64| if form.single { format!("{:?}", value as f32) } else { format!("{value:?}") };
    let scaling =
        |column: &Column| format!("({}, {})", literal(column.center), literal(column.scale));

    let (description, rows) = (model.summary(), counted(model.rows, "row"));
    let (target, target_scaling) = (code_span(&model.target.name), scaling(&model.target));
    let input_scalings: String =
        model.inputs.iter().map(|input| format!("    {},\n", scaling(input))).collect();
    let input_list: Vec<_> = (model.inputs.iter().enumerate())
        .map(|(index, Column { name, min, max, .. })| {
            format!("/// - `inputs[{index}]`: {}, fitted from {min:?} to {max:?}", code_span(name))
        })
        .collect();
    let input_docs = format!(
        "/// The inputs are raw, in the units of the table:\n///\n{}",
        input_list.join("\n")
    );
    let attributes = "#[allow(dead_code)]\n#[must_use]";
    let constant_attributes =
        "#[rustfmt::skip]\n#[allow(clippy::approx_constant, clippy::excessive_precision)]";

    let names = Scaling { center: Code::atom("center"), scale: Code::atom("scale") };
    let (scaled_input, variance_factor) =
        (names.to_model(Code::atom("*input")), names.variance_factor());
    let raw_mean = names.to_raw(Code::atom("prediction.mean"));

    let (predict, mean) = if form.mean_only {
        (String::new(), "SCALED_MODEL.predict_mean(scale_inputs(inputs))")
    } else {
        let predict = format!(
            "\
/// Predicts {target}, with error bars, in the units of the table.
///
{input_docs}
///
/// If an input is not finite, the mean is NaN and the variance infinite.
{attributes}
pub fn predict(inputs: [{scalar}; {count}]) -> picogp::Prediction<{scalar}> {{
    let (center, scale) = TARGET_SCALING;
    let mut prediction = picogp::Predict::predict(&SCALED_MODEL, scale_inputs(inputs));
    prediction.mean = {raw_mean};
    prediction.variance *= {variance_factor};
    prediction.noise_variance *= {variance_factor};
    prediction
}}

"
        );
        (predict, "picogp::Predict::predict_mean(&SCALED_MODEL, scale_inputs(inputs))")
    };
    let mean = names.to_raw(Code::atom(mean));
    // It is in scaled units, so nothing outside should call it.
    let item = model.item(frozen)?.to_string().replacen("pub static", "static", 1);

    Ok(format!(
        "\
// Written by `picogp export`, source format 1. Export again rather than editing it.
// Model: {description}, fitted to {rows}.

{predict}/// Predicts {target}, without error bars, in the units of the table.
///
{input_docs}
///
/// If an input is not finite, the result is NaN.
{attributes}
pub fn predict_mean(inputs: [{scalar}; {count}]) -> {scalar} {{
    let (center, scale) = TARGET_SCALING;
    {mean}
}}

fn scale_inputs(mut inputs: [{scalar}; {count}]) -> [{scalar}; {count}] {{
    for (input, (center, scale)) in inputs.iter_mut().zip(INPUT_SCALINGS) {{
        *input = {scaled_input};
    }}
    inputs
}}

/// The centre and the scale of each input.
{constant_attributes}
const INPUT_SCALINGS: [({scalar}, {scalar}); {count}] = [
{input_scalings}];

/// The centre and the scale of the target.
{constant_attributes}
const TARGET_SCALING: ({scalar}, {scalar}) = {target_scaling};

{item}"
    ))
}

/// A name as Markdown code, which no link, tag or backtick within it can leave.
fn code_span(name: &str) -> String {
    let longest_run = name.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, space) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{space}{}{space}{fence}", plain(name))
}
