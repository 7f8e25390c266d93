//! What the user gives to a fit.

use crate::kernel::Formula;
use picogp::Transform;

/// A named array, with one value for each row.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Series<'a> {
    /// The name that the model, its notices and its source will use.
    pub name: &'a str,
    /// NaN stands for a missing value.
    pub values: &'a [f64],
    /// What the model must put the values through. Without one, [`Method::Choose`] may pick one.
    pub transform: Option<Transform>,
}

impl<'a> Series<'a> {
    /// The series, without a transform.
    pub fn new(name: &'a str, values: &'a [f64]) -> Self {
        Self { name, values, transform: None }
    }
}

/// The kind of model to fit.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Method {
    /// The smallest that predicts about as well as any, among transforms, polynomials, kernels with a
    /// trend and monotone curves.
    #[default]
    Choose,
    /// The same, among curves of one input that never turn back.
    Monotone,
    /// A Gaussian process with this kernel.
    Kernel(Formula),
    /// Least squares on every monomial up to a degree.
    Polynomial {
        /// The highest sum of the powers in a term.
        degree: usize,
    },
}

/// The standard deviation of a reading's noise, in the target's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KnownNoise<'a> {
    /// The same for every row.
    Constant(f64),
    /// One for each row. A new reading is taken to have their root mean square.
    PerRow(&'a [f64]),
}

/// The settings of a [`fit`](crate::fit).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options<'a> {
    /// The kind of model.
    pub method: Method,
    /// The most points that a Gaussian process keeps. More rows are summed up in a sparse model.
    pub points: usize,
    /// The noise, if it is not to be estimated.
    pub noise: Option<KnownNoise<'a>>,
    /// For a fleet, the number of each row's unit. The model is then a polynomial for a unit that has not been
    /// seen, whose error bars hold the spread between units until it has readings of its own.
    pub group: Option<&'a [usize]>,
    /// Leave out the rows that are far from what the others predict.
    pub robust: bool,
    /// The user did not pick the inputs, so leave out one that only numbers the rows.
    pub drop_row_numbers: bool,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            method: Method::Choose,
            points: 64,
            noise: None,
            group: None,
            robust: false,
            drop_row_numbers: false,
        }
    }
}
