//! The model file: JSON, with a version and a checksum around the model.

use super::{Description, Model, Output};
use crate::error::{Error, Result, ensure};
use crate::limits::{MAX_INPUTS, MAX_POINTS, MAX_TARGETS, MODEL_FILE_VERSION};
use serde::{Deserialize, Serialize};

const FORMAT: &str = "picogp-model";
const CHECKSUM_KEY: &str = "\"crc32\"";

/// A sparse model has two triangles, and for each point its inputs, a target and a few brackets. The limit also allows
/// for as many left-out rows as points.
const MOST_NUMBERS_FOR_AN_OUTPUT: usize = MAX_POINTS * (MAX_POINTS + 2 * MAX_INPUTS + 32);
/// This leaves room for a formatter that puts each number on an indented line of its own.
const MOST_BYTES_FOR_A_NUMBER: usize = 48;

/// The fields that every version of the file has.
#[derive(Deserialize)]
struct Preamble {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File<M> {
    format: String,
    version: u64,
    model: M,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    further_outputs: Vec<M>,
    crc32: String,
}

impl Model {
    /// Returns the text of the model's file.
    pub fn to_text(&self) -> String {
        let file = |crc32| File {
            format: FORMAT.into(),
            version: MODEL_FILE_VERSION,
            model: &self.0[0].0,
            further_outputs: self.0[1..].iter().map(|output| &output.0).collect(),
            crc32,
        };
        let crc32 = checksum(&json(&file(String::new())));
        join_rows(&json(&file(crc32)))
    }

    /// Reads a model from the text of a file that this release or an earlier one wrote.
    ///
    /// # Errors
    /// [`Error::NotAModelFile`], [`Error::UnknownVersion`], [`Error::Damaged`].
    pub fn from_text(text: &str) -> Result<Self> {
        check_size(text)?;
        let damaged = |error: serde_json::Error| Error::Damaged(error.to_string());
        let version = match serde_json::from_str(text) {
            Ok(Preamble { format, version }) if format == FORMAT => version,
            Err(error) if text.contains(FORMAT) => return Err(damaged(error)),
            _ => return Err(Error::NotAModelFile),
        };
        ensure((1..=MODEL_FILE_VERSION).contains(&version), Error::UnknownVersion(version))?;
        let mut file: File<Description> = serde_json::from_str(text).map_err(damaged)?;
        file.model.validate_with(&file.further_outputs).map_err(Error::Damaged)?;
        ensure(file.crc32 == checksum(text), Error::Damaged("its checksum does not match".into()))?;
        file.model.is_earlier = version < MODEL_FILE_VERSION;
        if version == 1 {
            // A model of version 1 always has an estimated noise.
            file.model.degrees_of_freedom =
                Some(file.model.posterior.degrees_of_freedom(file.model.rows));
        }
        Ok(Self([file.model].into_iter().chain(file.further_outputs).map(Output).collect()))
    }
}

impl Description {
    /// Returns the checksum by which a unit's saved record of version 1 or 2 names its fit.
    pub fn checksum(&self) -> String {
        checksum(&json(&(&self.inputs, &self.target, &self.posterior)))
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("a model has only texts, numbers and lists")
}

/// Refuses a text that is larger than its outputs can be, since parsing takes many times its size in memory.
fn check_size(text: &str) -> Result<()> {
    let outputs = text.matches("\"posterior\"").take(MAX_TARGETS).count().max(1);
    let numbers = outputs * MOST_NUMBERS_FOR_AN_OUTPUT;
    let fits = text.len() <= numbers * MOST_BYTES_FOR_A_NUMBER
        && text.bytes().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count() <= numbers;
    ensure(fits, Error::Damaged("it is larger than any model can be".into()))
}

/// Returns the CRC of the text before the checksum's key. It skips white space, which editors and git change.
fn checksum(text: &str) -> String {
    let covered = text.rsplit_once(CHECKSUM_KEY).map_or(text, |(before, _)| before);
    let crc = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
    let mut digest = crc.digest();
    covered.split_ascii_whitespace().for_each(|word| digest.update(word.as_bytes()));
    format!("{:08x}", digest.finalize())
}

/// Puts each innermost array of indented JSON on one line.
fn join_rows(indented: &str) -> String {
    let (mut text, mut is_in_row) = (String::new(), false);
    let mut lines = indented.lines().peekable();
    while let Some(line) = lines.next() {
        text.push_str(if is_in_row { line.trim_start() } else { line });
        let next = lines.peek().map_or("", |next| next.trim_start());
        is_in_row = if is_in_row {
            !line.trim_start().starts_with(']')
        } else {
            line.ends_with('[') && !next.starts_with(['[', '{'])
        };
        if !is_in_row {
            text.push('\n');
        } else if line.ends_with(',') {
            text.push(' ');
        }
    }
    text
}
