//! The model file: JSON, with a version and a checksum around the model.

use super::Model;
use crate::table::read_text;
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use std::path::Path;

const FORMAT: &str = "picogp-model";
const VERSION: u64 = 1;
const CHECKSUM_KEY: &str = "\"crc32\"";

/// What every version has.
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
    crc32: String,
}

impl Model {
    pub fn to_text(&self) -> Result<String> {
        self.validate().context("the fit did not give a usable model")?;
        let file = |crc32| File { format: FORMAT.into(), version: VERSION, model: self, crc32 };
        let crc32 = checksum(&serde_json::to_string(&file(String::new()))?);
        Ok(join_rows(&serde_json::to_string_pretty(&file(crc32))?))
    }

    pub fn load(path: &Path) -> Result<Self> {
        read_text(path)
            .and_then(|text| Self::from_text(&text))
            .with_context(|| path.display().to_string())
    }

    fn from_text(text: &str) -> Result<Self> {
        const DAMAGED: &str = "the model file is damaged or was edited, so fit it again";
        let version = match serde_json::from_str(text) {
            Ok(Preamble { format, version }) if format == FORMAT => version,
            Err(error) if text.contains(FORMAT) => return Err(error).context(DAMAGED),
            _ => bail!("this is not a model file from `picogp fit`"),
        };
        ensure!(
            version == VERSION,
            "the model file has version {version}, and this picogp reads version {VERSION}: \
             install a newer picogp"
        );
        let file: File<Self> = serde_json::from_str(text).context(DAMAGED)?;
        file.model.validate().context(DAMAGED)?;
        ensure!(file.crc32 == checksum(text), "{DAMAGED}: its checksum does not match");
        Ok(file.model)
    }
}

/// Covers what comes before the checksum's key, but for white space, which editors and git change.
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
