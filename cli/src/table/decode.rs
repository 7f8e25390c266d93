//! From a file's bytes to text with Unix line ends.

use crate::limits::MAX_FILE_BYTES;
use anyhow::{Result, ensure};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::fs::File;
use std::io::Read;
use std::path::Path;

pub fn read_text(path: &Path) -> Result<String> {
    decode(&read_bytes(path)?)
}

pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut bytes = Vec::new();
    // A pipe tells its size only by being read.
    let size = match file.metadata()?.len() {
        size if size > MAX_FILE_BYTES => size,
        _ => file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64,
    };
    ensure!(size <= MAX_FILE_BYTES, "the file is over the limit of {} MiB", MAX_FILE_BYTES >> 20);
    Ok(bytes)
}

pub(super) fn decode(bytes: &[u8]) -> Result<String> {
    // A byte-order mark overrides this.
    let encoding = match bytes {
        [1..=u8::MAX, 0, ..] => UTF_16LE,
        [0, 1..=u8::MAX, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    let (text, ..) = encoding.decode(bytes);
    // DOS ends a file with Ctrl-Z, and a logger that loses power ends it with zeros.
    let text = text.trim_end_matches(['\x1a', '\0']);
    let is_binary = text.chars().take(64).any(|c| c == '\0');
    ensure!(!is_binary, "this is not a text file: save a spreadsheet as CSV, .xlsx or .ods");
    Ok(if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into()
    })
}
