//! Errors and notices as a Python user reads them.

use picogp_fit::text::Wording;
use picogp_fit::{Error, Notice};
use pyo3::PyErr;
use pyo3::exceptions::PyValueError;

/// Options are keyword arguments, and rows count from 0.
pub struct Keywords;

impl Wording for Keywords {
    fn option(&self, name: &str) -> String {
        format!("`{}`", name.replace('-', "_"))
    }
}

pub fn value_error(error: Error) -> PyErr {
    PyValueError::new_err(error.message(&Keywords))
}

pub fn messages(notices: &[Notice]) -> Vec<String> {
    notices.iter().map(|notice| notice.message(&Keywords)).collect()
}
