//! What the user gives to a fit.

use crate::kernel::Formula;
use picogp::Transform;

/// A named array, with one value for each row.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Series<'a> {
    /// The name that the model, its notices and its source will use.
    pub name: &'a str,
    /// NaN stands for a missing value.
    pub values: &'a [f64],
    /// The transform that the model must apply to the values. Without one, [`Method::Choose`] may pick one.
    pub transform: Option<Transform>,
    /// The size of a full turn, if the values are angles that wrap.
    pub full_turn: Option<f64>,
    /// Whether the values are dates, given as seconds since 1970-01-01 UTC.
    pub is_dated: bool,
}

impl<'a> Series<'a> {
    /// Creates a series of plain numbers, without a transform.
    pub fn new(name: &'a str, values: &'a [f64]) -> Self {
        Self { name, values, transform: None, full_turn: None, is_dated: false }
    }
}

/// The kind of model to fit.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Method {
    /// The average of many forms of curve and of noise, each weighed by its evidence.
    #[default]
    Choose,
    /// The average that `Choose` makes, as a curve of one input that never turns back.
    Monotone,
    /// Steinhart and Hart's equation, from a resistance to a temperature in °C or kelvins.
    Thermistor,
    /// A Gaussian process with this kernel.
    Kernel(Formula),
    /// Least squares on every monomial up to a degree.
    Polynomial {
        /// The highest sum of the powers in a term.
        degree: usize,
    },
}

impl Method {
    /// Returns the tool's name for the option that asks for this method. The default has none.
    pub(super) fn option(&self) -> Option<&'static str> {
        match self {
            Self::Choose => None,
            Self::Monotone => Some("monotone"),
            Self::Thermistor => Some("form"),
            Self::Kernel(_) => Some("kernel"),
            Self::Polynomial { .. } => Some("polynomial"),
        }
    }
}

/// The standard deviation of a reading's noise, in the target's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KnownNoise<'a> {
    /// One standard deviation for all the rows.
    Constant(f64),
    /// A standard deviation for each row. The noise of a new reading follows these along the range.
    PerRow(&'a [f64]),
}

/// Which rows are left out as bad.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outliers {
    /// No row is left out.
    Keep,
    /// Rows that no noise can explain are left out. A clean table loses none.
    #[default]
    Certain,
    /// Rows that only noise with long tails could explain are left out too.
    Likely,
}

/// The settings of a [`fit`](crate::fit).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options<'a> {
    /// The kind of model.
    pub method: Method,
    /// The most points that a Gaussian process keeps. More rows are summed up in a sparse model.
    pub points: usize,
    /// The noise, if it is known. Otherwise the fit estimates it.
    pub noise: Option<KnownNoise<'a>>,
    /// For a fleet of devices, the number of the unit (the device) that each row comes from. The model is then a
    /// polynomial for a unit that has not been seen. Its error bars include the spread between units until that unit
    /// has readings of its own.
    pub group: Option<&'a [usize]>,
    /// For a log, each row's time, in any unit. The model is then a tracker, whose first input is the time.
    pub time: Option<Series<'a>>,
    /// Which rows are left out as bad.
    pub outliers: Outliers,
    /// Whether the inputs are a guess and not the user's choice. If so, the fit leaves out clocks and row numbers, and
    /// refuses a column that may not be a real input.
    pub guess_inputs: bool,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            method: Method::Choose,
            points: 64,
            noise: None,
            group: None,
            time: None,
            outliers: Outliers::Certain,
            guess_inputs: false,
        }
    }
}
