//! What a unit and a tracker have in common: their statuses, and the verbs and helpers of their records.

use super::header::{Header, template};
use crate::model::{Column, Description};

/// Each function's comment and signature.
const FUNCTIONS: [(&str, &str); 5] = [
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

/// Declares the statuses, the `size` of a record, the caller's `own` functions and then the common ones.
pub fn declare(header: &mut Header, size: usize, own: &[(&str, String)]) {
    header.declare("", template!("unit_status"));
    header.declare(
        "The most bytes that a record takes.",
        &format!("#define $^UNIT_SAVED_SIZE {size}"),
    );
    for (comment, signature) in
        own.iter().map(|(comment, signature)| (*comment, signature.as_str())).chain(FUNCTIONS)
    {
        header.declare(comment, &format!("static inline {signature};"));
    }
}

pub fn define_helpers(header: &mut Header) {
    let number =
        if header.options.f64 { template!("number_double") } else { template!("number_float") };
    header.define(template!("bytes"));
    header.define(number);
}

/// Returns the C literal of the 32-bit word that is stored as these bytes.
pub fn word(bytes: [u8; 4]) -> String {
    format!("0x{:08X}u", u32::from_le_bytes(bytes))
}

pub fn checksum(bytes: &[u8]) -> String {
    word(crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(bytes).to_le_bytes())
}

/// Returns the fingerprint of the inputs' and the target's names, as the library's records have it.
pub fn columns(model: &Description) -> String {
    let name = |column: &Column| {
        [&(column.name.len() as u32).to_le_bytes(), column.name.as_bytes()].concat()
    };
    checksum(&Vec::from_iter(model.columns().flat_map(name)))
}
