//! Errors and notices as a user of the page reads them.

use picogp_fit::Error;
use picogp_fit::text::Wording;
use wasm_bindgen::JsError;

/// The page's wording. It holds each row's line in the file.
pub struct Page<'a>(pub &'a [usize]);

impl Wording for Page<'_> {
    fn option(&self, name: &str) -> String {
        match name {
            "inputs" => "the inputs".into(),
            "target" => "the target".into(),
            "time" => "a time".into(),
            "missing" => "“Missing value”, under “Edit the table”".into(),
            "decimal" => "“Decimal mark”, under “Edit the table”".into(),
            _ => format!("the desktop tool's --{name}"),
        }
    }

    fn row(&self, index: usize) -> String {
        self.0.get(index).map_or_else(|| "a row".into(), |line| format!("line {line}"))
    }
}

/// Turns an error into a message that the page shows as it is. Any other exception is a bug in picogp.
pub fn refusal(error: Error) -> JsError {
    Page(&[]).refusal(&error)
}

impl Page<'_> {
    pub fn refusal(&self, error: &Error) -> JsError {
        JsError::new(&error.message(self))
    }
}
