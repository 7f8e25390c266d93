//! `picogp._native`: picogp-fit on lists of floats. The package's Python turns arrays and frames into those.

mod fitting;
mod model;
mod wording;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::fitting::{fit, given, split_transform};
    #[pymodule_export]
    use crate::model::{Model, write};
}
