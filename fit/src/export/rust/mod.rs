//! The exported Rust: a `static` of the library's `RawUnits`, and one-line functions that call it.
//!
//! It has no inner attributes and no imports, so that it works as a module and with `include!`.

mod inverse;
mod kernel;
mod limits;
mod model;
mod tracker;
mod unit;

pub use tracker::write_tracker;

use super::integer::Integers;
use super::{ExportOptions, Extras, Part, groups, indented, models, summary, table_margin};
use crate::error::Result;
use crate::model::{Column, Description, NoiseCurve};
use crate::text::plain;
use std::fmt;

/// The name of the `static`. With `include!` it lands among the user's own names.
const MODEL: &str = "PICOGP_MODEL";
const HEADING: &str =
    "// Written by `picogp export`, source format 1. Export again rather than editing it.";
const FUNCTION: &str = "#[allow(dead_code)]\n#[must_use]";
const CONSTANT: &str =
    "#[rustfmt::skip]\n#[allow(clippy::approx_constant, clippy::excessive_precision)]";

pub fn write(
    parts: &[Part],
    Extras { modes, integers }: &Extras,
    options: &ExportOptions,
) -> Result<String> {
    let (file, has_error_bars) =
        (File { parts, options, scalar: Scalar { is_f64: options.f64 } }, !options.mean_only);
    let summaries =
        String::from_iter(parts.iter().map(|it| format!("// {}\n", summary(&it.model))));
    let mut items = vec![format!("{HEADING}\n{summaries}")];
    items.extend(has_error_bars.then(|| file.predict(true)));
    items.push(file.predict(false));
    items.extend(options.inverse.map(|input| file.inverse(input)));
    items.extend(modes.as_ref().map(|modes| file.unit(modes)).transpose()?);
    items.extend(integers.as_ref().map(|curve| file.integers(curve)));
    for (name, group) in file.statics() {
        items.push(file.static_item(&name, group)?);
    }
    items.push(limits::ranges(file.scalar, &file.first().inputs, &file.statics()[0].0));
    items.extend(has_error_bars.then(|| limits::band(file.scalar, &models(parts))));
    Ok(items.join("\n"))
}

/// The Rust file that is being written. Each method returns one or two of its items.
struct File<'a> {
    parts: &'a [Part],
    options: &'a ExportOptions,
    scalar: Scalar,
}

impl File<'_> {
    /// Returns the first output's model. All the outputs have the same raw inputs, so it stands for them all.
    fn first(&self) -> &Description {
        &self.parts[0].model
    }

    /// Returns the name of each `static`, with the outputs that it holds.
    fn statics(&self) -> Vec<(String, &[Part])> {
        groups(self.parts).map(|(suffix, group)| (format!("{MODEL}{suffix}"), group)).collect()
    }

    fn predict(&self, has_error_bars: bool) -> String {
        let (name, result) = match has_error_bars {
            true => ("predict", format!("picogp::Prediction<{}>", self.scalar)),
            false => ("predict_mean", self.scalar.to_string()),
        };
        let call = |(model, _): &(String, _)| match self.options.mean_only {
            true => format!("{model}.{name}(inputs)"),
            false => format!("picogp::Predict::{name}(&{model}, inputs)"),
        };
        let (layout, body) = match &self.statics()[..] {
            [only] => ("", call(only)),
            several => ("\n#[rustfmt::skip]", list(several.iter().map(call))),
        };
        let result = match self.parts.len() {
            1 => result,
            targets => format!("[{result}; {targets}]"),
        };
        let (docs, inputs) = (self.docs(has_error_bars), self.first().inputs.len());
        let inputs = format!("[{}; {inputs}]", self.scalar);
        format!(
            "{docs}\n{FUNCTION}{layout}\npub fn {name}(inputs: {inputs}) -> {result} {{\n    {body}\n}}\n"
        )
    }

    fn docs(&self, has_error_bars: bool) -> String {
        let (with_or_without, invalid) = match has_error_bars {
            true => ("with", "the mean is NaN and the variance infinite"),
            false => ("without", "the result is NaN"),
        };
        let targets =
            Vec::from_iter(self.parts.iter().map(|part| code_span(&part.model.target.name)))
                .join(", ");
        let inputs = input_docs(&self.first().inputs);
        let mut cases = format!("/// If an input is not finite, {invalid}.");
        if self.options.clamp {
            cases += "\n/// Any other input is held to its range, and an error bar grows by what that changes.";
        } else if let Some(percent) = table_margin(self.parts) {
            cases += &format!(
                "\n/// So too if it lies beyond the table, which reaches {percent}% past either end of its range."
            );
        }
        if self.parts.iter().any(|part| part.model.has_a_transform()) {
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

    fn static_item(&self, name: &str, group: &[Part]) -> Result<String> {
        let (scalar, frozen) = (self.scalar, model::frozen(group, self.scalar)?);
        let inputs = self.scalings(group[0].model.inputs.iter());
        let targets = self.scalings(group.iter().map(|part| &part.model.target));
        let mut settings = String::new();
        for (index, part) in group.iter().enumerate().filter(|_| !self.options.mean_only) {
            settings.extend(part.model.raw_noise.map(|noise| {
                format!(
                    "\n.with_raw_noise({index}, picogp::Noise::variance({}))",
                    scalar.literal(noise * noise)
                )
            }));
            settings.extend(part.model.noise_curve.as_ref().map(|NoiseCurve { input, points }| {
                let points = list(points.iter().map(|point| scalar.array(point)));
                format!("\n.with_noise_curve({index}, {input:?}, &{points})")
            }));
        }
        if self.options.clamp {
            settings += "\n.clamped_to(INPUT_RANGES)";
        }
        let arguments = indented(&format!(
            "{},\n// The centre and the scale of each input, and then of each target.\n{inputs},\n{targets},",
            frozen.value
        ));
        Ok(format!(
            "\
{CONSTANT}
#[allow(clippy::type_complexity)]
static {name}: picogp::RawUnits<
    {},
    {scalar}, {}, {},
> = picogp::RawUnits::new(
{arguments}){settings};
",
            frozen.type_name,
            self.first().inputs.len(),
            group.len()
        ))
    }

    fn scalings<'c>(&self, columns: impl Iterator<Item = &'c Column>) -> String {
        let line = |column| format!("    {},\n", self.scalar.scaling(column));
        format!("[\n{}]", String::from_iter(columns.map(line)))
    }

    fn integers(&self, curve: &Integers) -> String {
        let Integers { pieces, last, fraction_bits, .. } = curve;
        let (first, summary) = (pieces[0].0, curve.summary(&code_span(&self.first().target.name)));
        let (input, beyond) = match self.options.clamp {
            true => (format!("input.clamp({first}, {last})"), "is held to that"),
            false => ("input".into(), "gives `None`"),
        };
        let pieces = String::from_iter(pieces.iter().map(|piece| format!("        {piece:?},\n")));
        format!(
            "\
/// {summary}
///
/// An input that is not from {first} to {last} {beyond}.
{FUNCTION}
#[rustfmt::skip]
pub fn predict_integer(input: i32) -> Option<i32> {{
    const CURVE: picogp::frozen::IntegerCurve<'static> = picogp::frozen::IntegerCurve::v1(&[
{pieces}    ], {last}, {fraction_bits});
    CURVE.predict({input})
}}
"
        )
    }
}

/// A Rust expression, and its type.
struct Typed {
    type_name: String,
    value: String,
}

impl Typed {
    /// Writes a `call` that makes the library's type at this `path`, with these type `parameters`.
    fn new(path: &str, parameters: &str, call: &str) -> Self {
        Self {
            type_name: format!("picogp::{path}<{parameters}>"),
            value: format!("picogp::{path}::{call}"),
        }
    }

    /// Writes a tuple struct of the library that joins two expressions.
    fn pair(path: &str, a: Self, b: Self) -> Self {
        Self {
            type_name: format!("picogp::{path}<{}, {}>", a.type_name, b.type_name),
            value: format!("picogp::{path}({}, {})", a.value, b.value),
        }
    }
}

/// The exported scalar type. It displays as `f32` or `f64`.
#[derive(Clone, Copy)]
struct Scalar {
    is_f64: bool,
}

impl Scalar {
    fn literal(self, value: f64) -> String {
        if self.is_f64 { format!("{value:?}") } else { format!("{:?}", value as f32) }
    }

    fn array(self, values: &[f64]) -> String {
        list(values.iter().map(|&value| self.literal(value)))
    }

    fn scaling(self, column: &Column) -> String {
        let [center, scale] = [column.center, column.scale].map(|value| self.literal(value));
        let mut call = format!("picogp::Scaling::new({center}, {scale})");
        call.extend(column.transform.map(|it| format!(".after(picogp::Transform::{it:?})")));
        if (column.origin, column.unit) != (0.0, 1.0) {
            let [origin, unit] = [column.origin, column.unit].map(|it| self.literal(it));
            call += &format!(".measured_from({origin}, {unit})");
        }
        call
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_f64 { "f64" } else { "f32" })
    }
}

fn input_docs(inputs: &[Column]) -> String {
    let line = |(index, Column { name, min, max, .. }): (usize, &Column)| {
        format!("/// - `inputs[{index}]`: {}, fitted from {min:?} to {max:?}\n", code_span(name))
    };
    inputs.iter().enumerate().map(line).collect()
}

/// Writes the items as an array on one line.
fn list(items: impl IntoIterator<Item: ToString>) -> String {
    format!("[{}]", Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", "))
}

/// Writes a name as a Markdown code span, which no link, tag or backtick in the name can break out of.
fn code_span(name: &str) -> String {
    let longest_run = name.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, space) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{space}{}{space}{fence}", plain(name))
}
