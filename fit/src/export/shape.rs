//! The forms in which a model can be exported. Each is plain numbers, which both languages write.

use crate::model::Numbers;

/// An axis of a table has this many more nodes than segments.
pub const EXTRA_NODES: usize = 3;

/// One output's numbers.
pub enum Shape {
    /// The model's own numbers, in floats.
    Weighted(Numbers),
    Table(TableNumbers),
    Fixed(FixedNumbers),
}

/// The arguments of the library's `Table::v1`. Integers are exact in an `f64`.
pub struct TableNumbers {
    /// The range and the segments of each input.
    pub axes: Vec<([f64; 2], usize)>,
    /// How far the table reaches beyond either end of each input's range, as a share of that range.
    pub margin: f64,
    pub nodes: Vec<Vec<f64>>,
    /// In fixed point, the level and the unit of each quantity.
    pub units: Option<Vec<[f32; 2]>>,
}

/// The arguments of the library's `FixedGp::v1`.
#[derive(Default)]
pub struct FixedNumbers {
    pub axes: Vec<[f32; 2]>,
    pub points: Vec<Vec<i32>>,
    /// The curve of the mean, and then the curves of any trend. Each holds its weights, and then its unit, level and
    /// slopes.
    pub curves: Vec<(Vec<i32>, Vec<f32>)>,
    /// The rows that explain the variance. They and `shifts` are empty if only the mean is exported.
    pub rows: Vec<i32>,
    pub shifts: Vec<u8>,
    pub unit: f32,
}

impl Shape {
    pub fn weighted(&self) -> Option<&Numbers> {
        if let Self::Weighted(numbers) = self { Some(numbers) } else { None }
    }

    pub fn table(&self) -> Option<&TableNumbers> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }
}
