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

    fn numbers(&self) -> CompactNumbers;
}

/// The arguments of the library's `v1`, without padding. Integers are exact in an `f64`.
pub enum CompactNumbers {
    Table(TableNumbers),
    Fixed(FixedNumbers),
}

pub struct TableNumbers {
    /// The range and the segments of each input.
    pub axes: Vec<([f64; 2], usize)>,
    pub nodes: Vec<Vec<f64>>,
    /// In fixed point, the level and the unit of each quantity.
    pub units: Option<Vec<[f32; 2]>>,
}

#[derive(Default)]
pub struct FixedNumbers {
    pub axes: Vec<[f32; 2]>,
    pub points: Vec<Vec<i32>>,
    /// The mean, and then those of any trend. Each is its weights, and then its unit, level and slopes.
    pub curves: Vec<(Vec<i32>, Vec<f32>)>,
    /// These are empty for a mean alone.
    pub rows: Vec<i32>,
    pub shifts: Vec<u8>,
    pub unit: f32,
}

impl Shape {
    /// The shape that the `options` ask for. A table is drawn from the frozen form that was `fitted`.
    pub fn of(model: &Description, fitted: &dyn Frozen, options: &ExportOptions) -> Result<Self> {
        Ok(match (options.table, options.fixed_point) {
            (true, _) => Self::Compact(table::asked_for(model, fitted, options)?),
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

    /// For a table, the number of nodes along each input.
    pub fn grid(&self) -> Option<Vec<usize>> {
        let Self::Compact(compact) = self else { return None };
        let CompactNumbers::Table(table) = compact.numbers() else { return None };
        Some(table.axes.iter().map(|(_, segments)| segments + table::EXTRA_NODES).collect())
    }
}
