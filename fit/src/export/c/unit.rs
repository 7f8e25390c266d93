//! Writes the C for a unit, which learns one device's own calibration. The code is in the `unit_*` templates, and this
//! module fills in what depends on the fit.

use super::header::{Header, template};
use super::record;
use super::units::{transform_code, within_a_turn};
use crate::export::size::scalar_bytes;
use crate::export::unit::{Modes, Term};
use crate::model::{Column, Description};

/// The number of readings that a unit keeps. It must match the library's.
pub const KEPT_READINGS: usize = 8;
/// The number of sizes of a change that a unit weighs. It must match the templates and the library.
const SIZES: usize = 7;
/// The bytes of a record besides its readings: a header and a checksum.
const RECORD_OVERHEAD: usize = 20;

/// Each function's comment and signature.
const FUNCTIONS: [(&str, &str); 4] = [
    (
        "Makes a unit as it leaves the factory. Call it once, before any other of these.",
        "void $_unit_init($_unit *unit)",
    ),
    (
        "Learns that the true value is the reference at these inputs, and returns a status.\nOne point sets the offset, two the gain, and more correct the shape.",
        "int $_unit_observe($_unit *unit, const $real inputs[$INPUTS], $real reference)",
    ),
    (
        "Predicts with what the unit has learnt.",
        "$_prediction $_unit_predict(const $_unit *unit, const $real inputs[$INPUTS])",
    ),
    (
        "The same without error bars.",
        "$real $_unit_predict_mean(const $_unit *unit, const $real inputs[$INPUTS])",
    ),
];

pub fn saved_size(inputs: usize, scalar_bytes: usize) -> usize {
    RECORD_OVERHEAD + KEPT_READINGS * ((inputs + 1) * scalar_bytes + 1)
}

pub fn write(header: &mut Header, model: &Description, modes: &Modes) {
    let (inputs, [least, most]) = (model.inputs.len(), modes.changes);
    let turned = |(i, input)| within_a_turn(header, input, &format!("inputs[{i}]"));
    let values = [
        ("$INPUTS", inputs.to_string()),
        ("$MODES", modes.len().to_string()),
        ("$TRIANGLE", (modes.len() * (modes.len() + 1) / 2).to_string()),
        ("$TERMS", modes.terms.len().to_string()),
        ("$USUAL", modes.usual.to_string()),
        ("$IS_FLEET", u8::from(modes.fleet_rest.is_some()).to_string()),
        ("$FLEET_REST", header.literal(modes.fleet_rest.unwrap_or(0.0))),
        ("$BEND_OF_OFFSET", header.literal(modes.bends[0])),
        ("$BEND_OF_GAIN", header.literal(modes.bends[1])),
        ("$GAIN", (modes.len() - 1).min(2).to_string()),
        ("$LEAST", header.literal(least)),
        ("$MOST", header.literal(most)),
        ("$STEP", header.literal(libm::log(most / least) / (SIZES - 1) as f64)),
        ("$TURNED", Vec::from_iter(model.inputs.iter().enumerate().map(turned)).join(", ")),
        ("$MAGIC", record::word(*b"pcgu")),
        ("$COLUMNS", record::columns(model)),
        ("$KEPT", KEPT_READINGS.to_string()),
    ];
    let filled =
        |code: &str| values.iter().fold(code.to_owned(), |code, (mark, it)| code.replace(mark, it));

    header.declare(
        "One device's own calibration. Its members are private. A call that fails changes nothing.",
        &filled(template!("unit_types")),
    );
    let size = saved_size(inputs, scalar_bytes(header.options));
    record::declare(
        header,
        size,
        &FUNCTIONS.map(|(comment, signature)| (comment, filled(signature))),
    );

    let row = |Term { mode, power_of_the_mean, powers, .. }: &Term| {
        let powers = [power_of_the_mean].into_iter().chain(powers).map(i32::to_string);
        [mode.to_string()].into_iter().chain(powers).collect()
    };
    header.rows(
        "Each term's mode, its power of the mean, and its powers of the inputs.",
        "uint8_t $_terms",
        &Vec::from_iter(modes.terms.iter().map(row)),
    );
    let factors = header.literals(modes.terms.iter().map(|term| term.factor));
    header.array("Each term's factor.", "$real $_term_factors", &factors);
    record::define_helpers(header);
    write_conversions(header, &modes.target);
    for code in [template!("unit_belief"), template!("unit_readings"), template!("unit_record")] {
        header.define(&filled(code));
    }
    header.define(&template!("message").replace("$MORE", ""));
}

/// Defines the functions that convert between the raw target and the scaled units of the modes.
fn write_conversions(header: &mut Header, target: &Column) {
    let [center, scale] = [target.center, target.scale].map(|value| header.literal(value));
    let [apply, undo, stretch] = transform_code(header, target, "value")
        .unwrap_or(["value", "value", "1.0$f"].map(String::from));
    // A turn is 2 scaled units.
    let shorter_way = match target.full_turn() {
        Some(_) => " - 2.0$f * floor$f(plain / 2.0$f + 0.5$f)",
        None => "",
    };
    header.define(&format!(
        "$^APART $real $_to_unit($real value)
{{
    return (({apply}) - {center}) / {scale};
}}

$^APART $real $_from_unit($real scaled)
{{
    const $real value = scaled * {scale} + {center};
    return {undo};
}}

static inline $real $_unit_stretch($real value)
{{
    (void)value;
    return {scale} * ({stretch});
}}

/* How far a raw reference lies above a scaled mean. */
$^APART $real $_residual($real mean, $real reference)
{{
    const $real plain = $_to_unit(reference) - mean;
    return plain{shorter_way};
}}"
    ));
}
