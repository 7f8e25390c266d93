//! An Arduino library: the header, and an example that runs as it is.

use super::calls::Calls;
use crate::model::Column;

pub fn library(calls: &Calls, header: String) -> Vec<(String, Vec<u8>)> {
    let name = &calls.name;
    let properties = calls.fill(include_str!("library.properties.in"));
    vec![
        (format!("{name}/library.properties"), properties.into()),
        (format!("{name}/src/{name}.h"), header.into()),
        (format!("{name}/examples/{name}_example/{name}_example.ino"), sketch(calls).into()),
    ]
}

fn sketch(calls: &Calls) -> String {
    let (real, decimals) = (calls.real, calls.decimals());
    let reader = |(name, column): (&String, &Column)| {
        let middle = crate::text::rounded(column.at(0.5));
        format!("{real} read_{name}() {{\n  return {middle}; // Put your own reading here.\n}}\n\n")
    };
    let readers = String::from_iter(
        calls.inputs.iter().zip(calls.model.inputs.iter().filter(|it| !it.is_time())).map(reader),
    );
    let show = match calls.has_error_bars {
        false => format!("Serial.println({}, {decimals});", calls.call("predict_mean", "", None)),
        true => format!(
            "const $name_prediction predicted = {};
  Serial.print(predicted.mean, {decimals});
  Serial.print(F(\" +/- \"));
  Serial.println($NAME_STD_DEVS_95 * predicted.observed_std_dev, {decimals});",
            calls.call("predict", "&unit", None)
        ),
    };
    let template =
        if calls.has_a_unit { include_str!("unit.ino.in") } else { include_str!("fixed.ino.in") };
    let sketch = template
        .replace("$READERS", &(readers + &calls.clock("")))
        .replace("$GATHER", &calls.gather(|input| format!("read_{input}()")))
        .replace("$OBSERVE", &calls.call("observe", "&unit", Some("reference")))
        .replace("$SHOW", &show)
        .replace("$target", &calls.target);
    calls.fill(&sketch)
}
