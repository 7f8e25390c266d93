//! The forms in which a model can be exported.

use super::{ExportOptions, fixed, table};
use crate::error::Result;
use crate::model::{Answer, Description, Frozen};

/// One output's numbers.
pub enum Shape {
    /// The model's own, in floats.
    Frozen(Box<dyn Frozen>),
    Compact(Box<dyn Compact>),
}

/// A table, or a model in fixed point.
pub trait Compact: Send {
    /// At scaled inputs.
    fn predict(&self, inputs: &[f64]) -> Answer;

    /// The library's source for a `static` of this name, and how many scalars that has.
    fn source(&self, name: &str) -> picogp::Result<(String, usize)>;

    /// For a table, the number of nodes along each input.
    fn grid(&self) -> Option<Vec<usize>> {
        None
    }
}

impl Shape {
    /// The shape that the `options` ask for.
    pub fn of(model: &Description, options: &ExportOptions) -> Result<Self> {
        Ok(match (options.table, options.fixed_point) {
            (true, _) => Self::Compact(table::asked_for(model, options)?),
            (false, true) => Self::Compact(fixed::convert(model, options.mean_only)?),
            (false, false) => Self::Frozen(model.to_frozen(options.form())?),
        })
    }

    pub fn predict(&self, inputs: &[f64]) -> Answer {
        match self {
            Self::Frozen(frozen) => frozen.predict(inputs),
            Self::Compact(compact) => compact.predict(inputs),
        }
    }

    pub fn frozen(&self) -> Option<&dyn Frozen> {
        match self {
            Self::Frozen(frozen) => Some(&**frozen),
            Self::Compact(_) => None,
        }
    }

    pub fn grid(&self) -> Option<Vec<usize>> {
        match self {
            Self::Frozen(_) => None,
            Self::Compact(compact) => compact.grid(),
        }
    }
}
