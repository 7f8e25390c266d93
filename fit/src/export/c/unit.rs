//! The unit that learns. Its code is in the `unit_*` templates, and this fills in what depends on the fit.

use super::header::{Header, template};
use super::units::{transform_code, within_a_turn};
use crate::export::unit::{Modes, Term};
use crate::model::{Column, Description};

/// As in the templates and in the library.
pub const KEPT_READINGS: usize = 8;
const SIZES: usize = 7;
/// What a record has beside its readings: a header and a checksum.
const RECORD_OVERHEAD: usize = 20;

/// Each function's comment and signature.
const FUNCTIONS: [(&str, &str); 9] = [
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
    (
        "Returns the unit to the factory's state. Save it to make that last.",
        "void $_unit_clear($_unit *unit)",
    ),
    (
        "Writes a record, and returns its size.",
        "size_t $_unit_save(const $_unit *unit, uint8_t *bytes)",
    ),
    (
        "Loads the record at the front of these bytes, and returns a status.\nIt may be from any fit of the same columns.",
        "int $_unit_load($_unit *unit, const uint8_t *bytes, size_t size)",
    ),
    (
        "The same, but only if the record is newer than the unit. To survive a power cut, keep two slots:\ncall this on each at the start, and always save to the one that was not loaded or saved last.",
        "int $_unit_load_newer($_unit *unit, const uint8_t *bytes, size_t size)",
    ),
    (
        "A status in words. On an AVR its texts take RAM, if it is called.",
        "const char *$_unit_message(int status)",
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
        ("$STEP", header.literal((most / least).ln() / (SIZES - 1) as f64)),
        ("$TURNED", Vec::from_iter(model.inputs.iter().enumerate().map(turned)).join(", ")),
        ("$MAGIC", format!("0x{:08X}u", u32::from_le_bytes(*b"pcgu"))),
        ("$COLUMNS", format!("0x{:08X}u", fingerprint(model))),
        ("$KEPT", KEPT_READINGS.to_string()),
    ];
    let filled =
        |code: &str| values.iter().fold(code.to_owned(), |code, (mark, it)| code.replace(mark, it));

    header.declare(
        "One device's own calibration. Its members are private. A call that fails changes nothing.",
        &filled(template!("unit_types")),
    );
    header.declare("", template!("unit_status"));
    let size = saved_size(inputs, if header.options.f64 { 8 } else { 4 });
    header.declare(
        "The most bytes that a record takes.",
        &format!("#define $^UNIT_SAVED_SIZE {size}"),
    );
    for (comment, signature) in FUNCTIONS {
        header.declare(comment, &filled(&format!("static inline {signature};")));
    }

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
    header.define(template!("apart"));
    header.define(template!("bytes"));
    header.define(if header.options.f64 {
        template!("number_double")
    } else {
        template!("number_float")
    });
    write_conversions(header, &modes.target);
    for code in [template!("unit_belief"), template!("unit_readings"), template!("unit_record")] {
        header.define(&filled(code));
    }
}

/// Of the names of the inputs and the target, as in the record of the library's unit.
fn fingerprint(model: &Description) -> u32 {
    let name = |column: &Column| {
        [&(column.name.len() as u32).to_le_bytes(), column.name.as_bytes()].concat()
    };
    let bytes = Vec::from_iter(model.inputs.iter().chain([&model.target]).flat_map(name));
    crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(&bytes)
}

/// Between the raw target and the units of the modes.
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
