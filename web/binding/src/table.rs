//! A table before its fit.

use crate::wording::refusal;
use picogp_fit::table::{self, Dialect, Mark};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

/// Enough to see that the columns were read rightly.
const SHOWN_ROWS: usize = 4;

/// The settings for reading a table that its file cannot supply. An empty text means that none was given.
#[derive(Deserialize, Tsify)]
pub struct Spelling {
    missing: String,
    #[tsify(type = r#""" | "point" | "comma""#)]
    decimal: String,
}

impl Spelling {
    pub fn dialect(&self) -> Dialect {
        let missing =
            Vec::from_iter(Some(self.missing.trim()).filter(|it| !it.is_empty()).map(String::from));
        Dialect { missing, decimal: Mark::named(&self.decimal) }
    }
}

/// A copy of `picogp_fit::table::Preview` for TypeScript.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    names: Vec<String>,
    has_numbers: Vec<bool>,
    first_rows: Vec<(usize, Vec<String>)>,
    rows: usize,
    target: usize,
    time: Option<usize>,
}

#[wasm_bindgen]
pub fn preview(bytes: Vec<u8>, spelling: Ts<Spelling>) -> Result<Ts<Preview>, JsError> {
    let table::Preview { names, has_numbers, first_rows, rows, target, time, .. } =
        table::Preview::read(bytes, spelling.to_rust()?.dialect(), SHOWN_ROWS).map_err(refusal)?;
    Ok(Preview { names, has_numbers, first_rows, rows, target, time }.into_ts()?)
}

/// Returns a file as text that the user can edit, or nothing for a workbook or another binary file.
#[wasm_bindgen(js_name = textOf)]
pub fn text_of(bytes: &[u8]) -> Option<String> {
    table::text_of(bytes).ok()
}
