//! The function from a reading back to one input.

use super::{CONSTANT, File, MODEL, code_span, list};
use crate::model::Column;

impl File<'_> {
    /// Writes the function that inverts the fit. If the export has a unit, a second function inverts the unit's curve.
    pub(super) fn inverse(&self, input: usize) -> String {
        let (scalar, model) = (self.scalar, self.first());
        let (column, count) = (&model.inputs[input], model.inputs.len());
        let range = format!("{}..={}", scalar.literal(column.min), scalar.literal(column.max));
        let others =
            if count > 1 { format!(", others: [{scalar}; {}]", count - 1) } else { String::new() };
        let mut inputs: Vec<_> = (0..count - 1).map(|index| format!("others[{index}]")).collect();
        inputs.insert(input, "x".into());
        let inputs = list(inputs);

        let function = |docs: &str, start: &str, mean: &str, predict: &str| {
            let (answer, std_dev, ending) = match self.options.mean_only {
                true => (
                    scalar.to_string(),
                    format!("|_| {}", scalar.literal(model.least_noise())),
                    ".map(|found| found.value)",
                ),
                false => (
                    format!("picogp::Inverse<{scalar}>"),
                    format!("|x| {predict}{inputs}).observed_std_dev()"),
                    "",
                ),
            };
            format!(
                "\
{docs}
///
/// # Errors
/// The reading lies outside the fitted range by more than its noise, the curve is flat or turns back
/// there, or a number is not finite.
#[allow(dead_code)]
{CONSTANT}
pub fn {start}reading: {scalar}{others}) -> picogp::Result<{answer}> {{
    {MODEL}.inputs()[{input}].invert(reading, {range}, |x| {mean}{inputs}), {std_dev}){ending}
}}
"
            )
        };
        let start = if self.options.mean_only { "invert_mean(" } else { "invert(" };
        let mut functions = function(&self.inverse_docs(input), start, "predict_mean(", "predict(");
        if self.options.learnable {
            let input_type = format!("picogp::nalgebra::SVector<{scalar}, {count}>");
            let start = format!(
                "invert_with(unit: &impl picogp::Predict<Scalar = {scalar}, Input = {input_type}>, "
            );
            let docs = "\n/// As [`invert`], with what a unit has learnt.";
            functions += &function(docs, &start, "unit.predict_mean(", "unit.predict(");
        }
        functions
    }

    fn inverse_docs(&self, input: usize) -> String {
        let model = self.first();
        let [sought, target] =
            [&model.inputs[input], &model.target].map(|column| code_span(&column.name));
        let other = |(index, column): (usize, &Column)| {
            format!("\n/// - `others[{index}]`: {}", code_span(&column.name))
        };
        let others = String::from_iter(model.inputs_beside(input).enumerate().map(other));
        let gap = if others.is_empty() { "" } else { "\n///" };
        format!(
            "/// Finds the {sought} that gives this reading of {target}, in the units of the table.{gap}{others}"
        )
    }
}
