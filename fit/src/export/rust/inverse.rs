//! The function from a reading back to one input.

use super::{CONSTANT, Writer, code_span};
use crate::model::Column;

impl Writer<'_> {
    /// A free function, or a method that goes by its own `predict` and `predict_mean`.
    pub(super) fn inverse(&self, input: usize, is_method: bool) -> String {
        let (scalar, column, others) =
            (self.scalar, &self.model.inputs[input], self.model.inputs.len() - 1);
        let (receiver, own) = if is_method { ("&self, ", "self.") } else { ("", "") };
        let (low, high) = column.transformed_range();
        let range = format!("{}..={}", self.literal(low), self.literal(high));
        let parameter =
            if others > 0 { format!(", others: [{scalar}; {others}]") } else { String::new() };

        let mut inputs: Vec<_> = (0..others).map(|index| format!("others[{index}]")).collect();
        let (mut sought, mut result) =
            ("x".to_owned(), format!("picogp::invert(reading, {range}, mean, std_dev)"));
        if let Some(transform) = column.transform {
            sought = format!("picogp::Transform::{transform:?}.undo(x)");
            result += &format!(
                "\n        .and_then(|inverse| picogp::Transform::{transform:?}.undo_inverse(inverse))"
            );
        }
        inputs.insert(input, sought);
        let inputs = inputs.join(", ");

        let (name, answer, std_dev) = if self.options.mean_only {
            result += "\n        .map(|inverse| inverse.value)";
            (
                "invert_mean",
                scalar.into(),
                format!("|_| {}", self.literal(self.model.least_noise())),
            )
        } else {
            let std_dev = format!("|x| {own}predict(inputs(x)).observed_std_dev()");
            ("invert", format!("picogp::Inverse<{scalar}>"), std_dev)
        };
        let docs = self.inverse_docs(input);
        format!(
            "\
{docs}
#[allow(dead_code)]
{CONSTANT}
pub fn {name}({receiver}reading: {scalar}{parameter}) -> picogp::Result<{answer}> {{
    let inputs = |x: {scalar}| [{inputs}];
    let mean = |x| {own}predict_mean(inputs(x));
    let std_dev = {std_dev};
    {result}
}}
"
        )
    }

    fn inverse_docs(&self, input: usize) -> String {
        let [sought, target] =
            [&self.model.inputs[input], &self.model.target].map(|column| code_span(&column.name));
        let others = self.model.inputs.iter().enumerate().filter(|&(index, _)| index != input);
        let other = |(index, (_, column)): (usize, (usize, &Column))| {
            format!("/// - `others[{index}]`: {}\n", code_span(&column.name))
        };
        let others: String = others.enumerate().map(other).collect();
        let others = if others.is_empty() { others } else { format!("///\n{others}") };
        format!(
            "\
/// Finds the {sought} that gives this reading of {target}, in the units of the table.
{others}///
/// # Errors
/// The reading lies outside the fitted range by more than its noise, the curve is flat or turns back
/// there, or a number is not finite."
        )
    }
}
