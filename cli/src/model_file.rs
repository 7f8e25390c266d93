//! Opening a model's file.

use crate::table::read_text;
use anyhow::{Context, Result};
use picogp_fit::Model;
use std::path::Path;

pub fn load(path: &Path) -> Result<Model> {
    read_text(path)
        .and_then(|text| Ok(Model::from_text(&text)?))
        .with_context(|| path.display().to_string())
}
