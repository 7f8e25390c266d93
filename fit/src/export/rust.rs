//! The exported file: the library's `static`, behind functions in the sensor's own units.
//!
//! It has no inner attributes and no imports, so that it works as a module and with `include!`.

use super::ExportOptions;
use super::arithmetic::{Code, Scaling};
use crate::error::Result;
use crate::model::{Column, Description, Frozen};
use crate::text::{counted, plain};

const FUNCTION: &str = "#[allow(dead_code)]\n#[must_use]";
const CONSTANT: &str =
    "#[rustfmt::skip]\n#[allow(clippy::approx_constant, clippy::excessive_precision)]";

pub fn write(model: &Description, frozen: &dyn Frozen, options: &ExportOptions) -> Result<String> {
    let writer = Writer {
        model,
        options,
        scalar: if options.double { "f64" } else { "f32" },
        names: Scaling { center: Code::atom("center"), scale: Code::atom("scale") },
    };
    let heading = format!(
        "// Written by `picogp export`, source format 1. Export again rather than editing it.\n\
         // Model: {}, fitted to {}.\n",
        model.summary(),
        counted(model.rows, "row")
    );
    let parts = [
        Some(heading),
        (!options.mean_only).then(|| writer.predict()),
        Some(writer.predict_mean()),
        Some(writer.scale_inputs()),
        Some(writer.scalings()),
        // It is in scaled units, so nothing outside should call it.
        Some(model.item(frozen)?.to_string().replacen("pub static", "static", 1)),
        Some(writer.ranges()),
        (!options.mean_only).then(|| writer.band()),
    ];
    Ok(parts.into_iter().flatten().collect::<Vec<_>>().join("\n"))
}

/// Each method gives one or two items.
struct Writer<'a> {
    model: &'a Description,
    options: &'a ExportOptions,
    scalar: &'static str,
    names: Scaling<Code>,
}

impl Writer<'_> {
    fn predict(&self) -> String {
        let (inputs, scalar) = (self.inputs_type(), self.scalar);
        let docs = self.docs("with", "the mean is NaN and the variance infinite");
        let mean = self.names.to_raw(Code::atom("prediction.mean"));
        let variance_factor = self.names.variance_factor();
        let ending = match (self.model.target.transform, self.model.raw_noise) {
            (None, _) => "prediction".into(),
            (Some(transform), None) => {
                format!("picogp::Transform::{transform:?}.undo_prediction(prediction)")
            }
            (Some(transform), Some(_)) => format!(
                "prediction = picogp::Transform::{transform:?}.undo_prediction(prediction);\n    \
                 prediction.noise_variance = NOISE_VARIANCE;\n    prediction"
            ),
        };
        let noise = self.model.raw_noise.map_or(String::new(), |noise| {
            let variance = self.literal(noise * noise);
            format!("\n/// Of a reading, in the units of the table.\n{CONSTANT}\nconst NOISE_VARIANCE: {scalar} = {variance};\n")
        });
        format!(
            "\
{docs}
{FUNCTION}
pub fn predict(inputs: {inputs}) -> picogp::Prediction<{scalar}> {{
    let (center, scale) = TARGET_SCALING;
    let mut prediction = picogp::Predict::predict(&SCALED_MODEL, scale_inputs(inputs));
    prediction.mean = {mean};
    prediction.variance *= {variance_factor};
    prediction.noise_variance *= {variance_factor};
    {ending}
}}
{noise}"
        )
    }

    fn predict_mean(&self) -> String {
        let (inputs, scalar) = (self.inputs_type(), self.scalar);
        let docs = self.docs("without", "the result is NaN");
        let mut mean = self
            .names
            .to_raw(Code::atom(match self.options.mean_only {
                true => "SCALED_MODEL.predict_mean(scale_inputs(inputs))",
                false => "picogp::Predict::predict_mean(&SCALED_MODEL, scale_inputs(inputs))",
            }))
            .to_string();
        if let Some(transform) = self.model.target.transform {
            mean = format!("let mean = {mean};\n    picogp::Transform::{transform:?}.undo(mean)");
        }
        format!(
            "\
{docs}
{FUNCTION}
pub fn predict_mean(inputs: {inputs}) -> {scalar} {{
    let (center, scale) = TARGET_SCALING;
    {mean}
}}
"
        )
    }

    fn docs(&self, with_or_without: &str, invalid: &str) -> String {
        let input = |(index, Column { name, min, max, .. }): (usize, &Column)| {
            format!(
                "/// - `inputs[{index}]`: {}, fitted from {min:?} to {max:?}\n",
                code_span(name)
            )
        };
        let inputs: String = self.model.inputs.iter().enumerate().map(input).collect();
        let mut cases = format!("/// If an input is not finite, {invalid}.");
        if self.options.clamp {
            cases += "\n/// Any other input is held to its range.";
        }
        if self
            .model
            .inputs
            .iter()
            .chain([&self.model.target])
            .any(|column| column.transform.is_some())
        {
            cases += "\n/// A value outside the domain of its transform counts as not finite.";
        }
        format!(
            "\
/// Predicts {}, {with_or_without} error bars, in the units of the table.
///
/// The inputs are raw, in the units of the table:
///
{inputs}///
{cases}",
            code_span(&self.model.target.name)
        )
    }

    fn scale_inputs(&self) -> String {
        const CLAMP: &str = "    for (input, (min, max)) in inputs.iter_mut().zip(INPUT_RANGES) {
        if input.is_finite() {
            *input = input.max(min).min(max);
        }
    }
";
        let (inputs, scaled) = (self.inputs_type(), self.names.to_model(Code::atom("*input")));
        let clamp = if self.options.clamp { CLAMP } else { "" };
        let transform = |(index, input): (usize, &Column)| {
            Some(format!(
                "    inputs[{index}] = picogp::Transform::{:?}.apply(inputs[{index}]);\n",
                input.transform?
            ))
        };
        let transforms: String =
            self.model.inputs.iter().enumerate().filter_map(transform).collect();
        format!(
            "\
fn scale_inputs(mut inputs: {inputs}) -> {inputs} {{
{clamp}{transforms}    for (input, (center, scale)) in inputs.iter_mut().zip(INPUT_SCALINGS) {{
        *input = {scaled};
    }}
    inputs
}}
"
        )
    }

    fn scalings(&self) -> String {
        let (scalar, target) = (self.scalar, &self.model.target);
        let inputs = self.pair_for_each_input(|input| [input.center, input.scale]);
        let target = self.pair([target.center, target.scale]);
        format!(
            "\
/// The centre and the scale of each input.
{CONSTANT}
const INPUT_SCALINGS: {inputs};

/// The centre and the scale of the target.
{CONSTANT}
const TARGET_SCALING: ({scalar}, {scalar}) = {target};
"
        )
    }

    fn ranges(&self) -> String {
        let (inputs, ranges) =
            (self.inputs_type(), self.pair_for_each_input(|input| [input.min, input.max]));
        format!(
            "\
/// The least and the greatest value of each input that was fitted.
{CONSTANT}
pub const INPUT_RANGES: {ranges};

/// Whether every input is within its range. Outside, a prediction is a guess.
{FUNCTION}
pub fn is_in_range(inputs: {inputs}) -> bool {{
    let mut pairs = inputs.iter().zip(INPUT_RANGES);
    pairs.all(|(input, (min, max))| (min..=max).contains(input))
}}
"
        )
    }

    fn band(&self) -> String {
        let (scalar, factor) = (self.scalar, self.literal(self.model.std_devs_95()));
        let reason = match self.model.degrees_of_freedom {
            Some(degrees) => format!(
                "It is Student's t with {degrees} degrees of freedom, since the noise was estimated"
            ),
            None => "The noise was known".into(),
        };
        format!(
            "\
/// 95% of readings lie within this many observed standard deviations of the mean.
/// {reason}.
#[allow(dead_code)]
{CONSTANT}
pub const STD_DEVS_95: {scalar} = {factor};
"
        )
    }

    fn inputs_type(&self) -> String {
        format!("[{}; {}]", self.scalar, self.model.inputs.len())
    }

    /// The type and the value of a constant.
    fn pair_for_each_input(&self, values: fn(&Column) -> [f64; 2]) -> String {
        let rows: String = self
            .model
            .inputs
            .iter()
            .map(|input| format!("    {},\n", self.pair(values(input))))
            .collect();
        format!("[({0}, {0}); {1}] = [\n{rows}]", self.scalar, self.model.inputs.len())
    }

    fn pair(&self, [first, second]: [f64; 2]) -> String {
        format!("({}, {})", self.literal(first), self.literal(second))
    }

    fn literal(&self, value: f64) -> String {
        if self.options.double { format!("{value:?}") } else { format!("{:?}", value as f32) }
    }
}

/// A name as Markdown code, which no link, tag or backtick within it can leave.
fn code_span(name: &str) -> String {
    let longest_run = name.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, space) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{space}{}{space}{fence}", plain(name))
}
