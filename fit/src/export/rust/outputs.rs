//! The file for several targets: one `static` if they share a factor, and otherwise one for each.

use super::{CONSTANT, FUNCTION, UNFORMATTED, Writer, code_span, heading, private};
use crate::error::Result;
use crate::export::{ExportOptions, Part, STATIC_NAME, are_on_one_factor};

pub fn write(parts: &[Part], options: &ExportOptions) -> Result<String> {
    let file = File {
        shared: Writer {
            is_table: parts.iter().any(|part| part.shape.grid().is_some()),
            ..Writer::new(&parts[0], options, String::new())
        },
        each: (0..)
            .zip(parts)
            .map(|(i, part)| Writer::new(part, options, format!("_{i}")))
            .collect(),
        shares_a_factor: are_on_one_factor(parts),
    };
    let has_error_bars = !options.mean_only;
    let mut items = vec![heading(parts)];
    items.extend(has_error_bars.then(|| file.predict()));
    items.push(file.predict_mean());
    for writer in &file.each {
        if has_error_bars {
            items.push(writer.prediction_to_raw());
            items.extend(writer.noise());
        }
        items.extend([writer.mean_to_raw(), writer.target_scaling()]);
    }
    if file.shares_a_factor {
        let sources = parts
            .iter()
            .filter_map(|part| Some(part.model.item(part.shape.frozen()?, STATIC_NAME)));
        let sources: Vec<_> = sources.collect::<Result<_>>()?;
        let model = private(&sources[0].with_outputs_of(&sources[1..]).to_string());
        items.extend([file.shared.scale_inputs(), file.shared.input_scalings(), model]);
    } else {
        for (writer, part) in file.each.iter().zip(parts) {
            let model = private(&part.item(&format!("{STATIC_NAME}{}", writer.suffix))?);
            items.extend([writer.scale_inputs(), writer.input_scalings(), model]);
        }
    }
    items.push(file.shared.ranges());
    items.extend(has_error_bars.then(|| file.bands()));
    Ok(items.join("\n"))
}

struct File<'a> {
    /// For the items of which there is one.
    shared: Writer<'a>,
    each: Vec<Writer<'a>>,
    shares_a_factor: bool,
}

impl File<'_> {
    fn predict(&self) -> String {
        let call = "picogp::PredictOutputs::predict(&SCALED_MODEL, scale_inputs(inputs))";
        let own_call = |Writer { suffix, .. }: &Writer| {
            format!("picogp::Predict::predict(&SCALED_MODEL{suffix}, scale_inputs{suffix}(inputs))")
        };
        let result = format!("picogp::Prediction<{}>", self.shared.scalar);
        self.function(true, &result, &self.body("raw_prediction", call, own_call))
    }

    fn predict_mean(&self) -> String {
        let call = match self.shared.options.mean_only {
            true => "SCALED_MODEL.predict_means(scale_inputs(inputs))",
            false => "picogp::PredictOutputs::predict_means(&SCALED_MODEL, scale_inputs(inputs))",
        };
        self.function(
            false,
            self.shared.scalar,
            &self.body("raw_mean", call, |writer| writer.scaled_mean()),
        )
    }

    /// Each output's answer, from the `shared_call` or from its own, through its function `to_raw`.
    fn body(
        &self,
        to_raw: &str,
        shared_call: &str,
        own_call: impl Fn(&Writer) -> String,
    ) -> String {
        let answer = |(index, writer): (usize, &Writer)| {
            let scaled =
                if self.shares_a_factor { format!("scaled[{index}]") } else { own_call(writer) };
            format!("        {to_raw}{}({scaled}),\n", writer.suffix)
        };
        let answers: String = self.each.iter().enumerate().map(answer).collect();
        let start = if self.shares_a_factor {
            format!("    let scaled = {shared_call};\n")
        } else {
            String::new()
        };
        format!("{start}    [\n{answers}    ]\n")
    }

    fn function(&self, has_error_bars: bool, result: &str, body: &str) -> String {
        let targets: Vec<_> =
            self.each.iter().map(|writer| code_span(&writer.model.target.name)).collect();
        let (docs, inputs) =
            (self.shared.docs(&targets.join(", "), has_error_bars), self.shared.inputs_type());
        let (name, count) =
            (if has_error_bars { "predict" } else { "predict_mean" }, targets.len());
        format!(
            "\
{docs}
{FUNCTION}
{UNFORMATTED}
pub fn {name}(inputs: {inputs}) -> [{result}; {count}] {{
{body}}}
"
        )
    }

    fn bands(&self) -> String {
        let factors = self.each.iter().map(|writer| writer.literal(writer.model.std_devs_95()));
        let (factors, scalar, count) =
            (Vec::from_iter(factors).join(", "), self.shared.scalar, self.each.len());
        format!(
            "\
/// For each target, 95% of readings lie within this many observed standard deviations of the mean.
#[allow(dead_code)]
{CONSTANT}
pub const STD_DEVS_95: [{scalar}; {count}] = [{factors}];
"
        )
    }
}

impl Writer<'_> {
    fn prediction_to_raw(&self) -> String {
        let (prediction, suffix) = (format!("picogp::Prediction<{}>", self.scalar), &self.suffix);
        let body = self.raw_prediction("scaled");
        format!("fn raw_prediction{suffix}(scaled: {prediction}) -> {prediction} {{\n{body}}}\n")
    }

    fn mean_to_raw(&self) -> String {
        let (scalar, suffix, body) = (self.scalar, &self.suffix, self.raw_mean("scaled"));
        format!("fn raw_mean{suffix}(scaled: {scalar}) -> {scalar} {{\n{body}}}\n")
    }
}
