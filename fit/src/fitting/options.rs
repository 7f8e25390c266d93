//! What the user may say about a fit.

use crate::kernel::Formula;

/// The kind of model to fit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Method {
    /// A Gaussian process with this kernel.
    Kernel(Formula),
    /// Least squares on every monomial up to a degree.
    Polynomial {
        /// The highest sum of the powers in a term.
        degree: usize,
    },
}

/// The settings of a [`fit`](crate::fit).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The kind of model. The default is the kernel `se`.
    pub method: Method,
    /// The most points that a Gaussian process keeps. More rows are summed up in a sparse model.
    pub points: usize,
}

impl Default for Options {
    fn default() -> Self {
        let formula = "se".parse().expect("it names a kernel");
        Self { method: Method::Kernel(formula), points: 64 }
    }
}
