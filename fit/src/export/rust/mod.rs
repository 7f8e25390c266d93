//! The exported file: the library's `static`, behind functions in the sensor's own units.
//!
//! It has no inner attributes and no imports, so that it works as a module and with `include!`.

mod inverse;
mod learnable;
mod outputs;

use super::arithmetic::{Code, Scaling};
use super::{ExportOptions, Part, STATIC_NAME};
use crate::error::Result;
use crate::model::{Column, Description};
use crate::text::plain;

const FUNCTION: &str = "#[allow(dead_code)]\n#[must_use]";
/// For code whose layout depends on its sizes and names.
const UNFORMATTED: &str = "#[rustfmt::skip]";
const CONSTANT: &str =
    "#[rustfmt::skip]\n#[allow(clippy::approx_constant, clippy::excessive_precision)]";

pub fn write(parts: &[Part], options: &ExportOptions) -> Result<String> {
    let [part] = parts else { return outputs::write(parts, options) };
    let (writer, has_error_bars) = (Writer::new(part, options, String::new()), !options.mean_only);
    let items = [
        Some(heading(parts)),
        has_error_bars.then(|| writer.predict()),
        writer.noise().filter(|_| has_error_bars),
        Some(writer.predict_mean()),
        options.inverse.map(|input| writer.inverse(input, false)),
        options.learnable.then(|| writer.learnable()).transpose()?,
        Some(writer.scale_inputs()),
        Some(writer.input_scalings()),
        Some(writer.target_scaling()),
        Some(private(&part.item(STATIC_NAME)?)),
        Some(writer.ranges()),
        has_error_bars.then(|| writer.band()),
    ];
    Ok(items.into_iter().flatten().collect::<Vec<_>>().join("\n"))
}

fn heading(parts: &[Part]) -> String {
    let lines: String = super::summaries(parts).map(|line| format!("// {line}\n")).collect();
    format!(
        "// Written by `picogp export`, source format 1. Export again rather than editing it.\n{lines}"
    )
}

/// The library's model is in scaled units, so nothing outside should call it.
fn private(item: &str) -> String {
    item.replacen("pub static", "static", 1)
}

/// Each method gives one or two items, or their statements.
struct Writer<'a> {
    model: &'a Description,
    is_table: bool,
    options: &'a ExportOptions,
    scalar: &'static str,
    names: Scaling<Code>,
    /// What tells this output's private items from another's.
    suffix: String,
}

impl<'a> Writer<'a> {
    fn new(
        Part { model, shape, .. }: &'a Part,
        options: &'a ExportOptions,
        suffix: String,
    ) -> Self {
        let scalar = if options.f64 { "f64" } else { "f32" };
        let names = Scaling { center: Code::atom("center"), scale: Code::atom("scale") };
        Self { model, is_table: shape.grid().is_some(), options, scalar, names, suffix }
    }

    fn predict(&self) -> String {
        let (inputs, scalar) = (self.inputs_type(), self.scalar);
        let docs = self.docs(&code_span(&self.model.target.name), true);
        let body =
            self.raw_prediction("picogp::Predict::predict(&SCALED_MODEL, scale_inputs(inputs))");
        format!(
            "\
{docs}
{FUNCTION}
pub fn predict(inputs: {inputs}) -> picogp::Prediction<{scalar}> {{
{body}}}
"
        )
    }

    /// The statements that give a `scaled` prediction in raw units.
    fn raw_prediction(&self, scaled: &str) -> String {
        let (mean, suffix) = (self.names.to_raw(Code::atom("prediction.mean")), &self.suffix);
        let variance_factor = self.names.variance_factor();
        let ending = match (self.model.target.transform, self.model.raw_noise) {
            (None, _) => "prediction".into(),
            (Some(transform), None) => {
                format!("picogp::Transform::{transform:?}.undo_prediction(prediction)")
            }
            (Some(transform), Some(_)) => format!(
                "prediction = picogp::Transform::{transform:?}.undo_prediction(prediction);\n    \
                 prediction.noise_variance = NOISE_VARIANCE{suffix};\n    prediction"
            ),
        };
        format!(
            "    let (center, scale) = TARGET_SCALING{suffix};
    let mut prediction = {scaled};
    prediction.mean = {mean};
    prediction.variance *= {variance_factor};
    prediction.noise_variance *= {variance_factor};
    {ending}
"
        )
    }

    fn noise(&self) -> Option<String> {
        let (scalar, suffix) = (self.scalar, &self.suffix);
        let variance = self.literal(self.model.raw_noise?.powi(2));
        Some(format!(
            "\
/// Of a reading, in the units of the table.
{CONSTANT}
const NOISE_VARIANCE{suffix}: {scalar} = {variance};
"
        ))
    }

    fn predict_mean(&self) -> String {
        let (inputs, scalar) = (self.inputs_type(), self.scalar);
        let docs = self.docs(&code_span(&self.model.target.name), false);
        let body = self.raw_mean(&self.scaled_mean());
        format!(
            "\
{docs}
{FUNCTION}
pub fn predict_mean(inputs: {inputs}) -> {scalar} {{
{body}}}
"
        )
    }

    fn scaled_mean(&self) -> String {
        let (model, inputs) = (
            format!("{STATIC_NAME}{}", self.suffix),
            format!("scale_inputs{}(inputs)", self.suffix),
        );
        match self.options.mean_only {
            true => format!("{model}.predict_mean({inputs})"),
            false => format!("picogp::Predict::predict_mean(&{model}, {inputs})"),
        }
    }

    /// The statements that give a `scaled` mean in raw units.
    fn raw_mean(&self, scaled: &str) -> String {
        let mut mean = self.names.to_raw(Code::atom(scaled)).to_string();
        if let Some(transform) = self.model.target.transform {
            mean =
                format!("let mean = {mean};\n    picogp::Transform::{transform:?}.undo_mean(mean)");
        }
        format!("    let (center, scale) = TARGET_SCALING{};\n    {mean}\n", self.suffix)
    }

    fn docs(&self, targets: &str, has_error_bars: bool) -> String {
        let (with_or_without, invalid) = match has_error_bars {
            true => ("with", "the mean is NaN and the variance infinite"),
            false => ("without", "the result is NaN"),
        };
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
        } else if self.is_table {
            let percent = 100.0 * super::table::MARGIN;
            cases += &format!(
                "\n/// So too if it lies beyond the table, which reaches {percent}% past either end of its range."
            );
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
/// Predicts {targets}, {with_or_without} error bars, in the units of the table.
///
/// The inputs are raw, in the units of the table:
///
{inputs}///
{cases}"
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
        let (clamp, suffix) = (if self.options.clamp { CLAMP } else { "" }, &self.suffix);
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
fn scale_inputs{suffix}(mut inputs: {inputs}) -> {inputs} {{
{clamp}{transforms}    for (input, (center, scale)) in inputs.iter_mut().zip(INPUT_SCALINGS{suffix}) {{
        *input = {scaled};
    }}
    inputs
}}
"
        )
    }

    fn input_scalings(&self) -> String {
        let (inputs, suffix) =
            (self.pair_for_each_input(|input| [input.center, input.scale]), &self.suffix);
        format!(
            "\
/// The centre and the scale of each input.
{CONSTANT}
const INPUT_SCALINGS{suffix}: {inputs};
"
        )
    }

    fn target_scaling(&self) -> String {
        let (scalar, suffix, target) = (self.scalar, &self.suffix, &self.model.target);
        let target = self.pair([target.center, target.scale]);
        format!(
            "\
/// The centre and the scale of the target.
{CONSTANT}
const TARGET_SCALING{suffix}: ({scalar}, {scalar}) = {target};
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
        if self.options.f64 { format!("{value:?}") } else { format!("{:?}", value as f32) }
    }
}

/// A name as Markdown code, which no link, tag or backtick within it can leave.
fn code_span(name: &str) -> String {
    let longest_run = name.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, space) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{space}{}{space}{fence}", plain(name))
}
