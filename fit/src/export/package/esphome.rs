//! An ESPHome package: a sensor, any actions that calibrate it, and one header with all their code.

use super::calls::Calls;

pub const HEADING: &str = "# Written by `picogp export`.";

/// Returns the package's files, and the lines that a device's own configuration needs.
pub fn package(calls: &Calls, file: String, header: &str) -> (Vec<(String, Vec<u8>)>, String) {
    let gather = calls.gather(|input| format!("id(input_{input}).state"));
    let of_a_unit =
        |template: &str| if calls.has_a_unit { template.to_owned() } else { String::new() };
    let namespace = of_a_unit("using namespace $name_esphome;\n");
    let lambda = |indent: usize, last: String| {
        let lines = format!("{namespace}{gather}{last}");
        Vec::from_iter(lines.lines()).join(&format!("\n{:indent$}", ""))
    };
    let observe = format!(
        "id($name_outcome).publish_state(keep({}));",
        calls.call("observe", "unit()", Some("reference"))
    );
    let yaml = format!(
        "{HEADING} {}{}",
        include_str!("sensor.yaml.in"),
        of_a_unit(include_str!("actions.yaml.in"))
    )
    .replace("$DECIMALS", &calls.decimals().to_string())
    .replace(
        "$PREDICT",
        &lambda(6, format!("return {};", calls.call("predict_mean", "unit()", None))),
    )
    .replace("$OBSERVE", &lambda(12, observe));
    let code = calls
        .fill(&of_a_unit(include_str!("unit.h.in")).replace("$CLOCK", &calls.clock("esphome::")));

    let sensors =
        String::from_iter(calls.inputs.iter().map(|input| {
            format!("  - platform: adc # or whatever reads it\n    id: input_{input}\n")
        }));
    let sensors = if sensors.is_empty() { sensors } else { format!("\nsensor:\n{sensors}") };
    let usage =
        format!("packages:\n  {}: !include {}\n{sensors}", calls.name, crate::text::quoted(&file));
    (
        vec![
            (file, calls.fill(&yaml).into()),
            (format!("{}_esphome.h", calls.name), (header.to_owned() + &code).into()),
        ],
        usage,
    )
}
