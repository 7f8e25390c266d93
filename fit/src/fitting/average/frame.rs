//! The columns after one choice of transforms, each scaled to run from −1 to 1.

use crate::fitting::options::Series;
use crate::fitting::rows::Rows;
use crate::fitting::transforms::Transforms;
use crate::model::Column;
use crate::statistics::extent;
use picogp::Transform;

/// A frame clamps scaled inputs to this distance from its middle, and gives this value outside a transform's domain.
const FURTHEST_INPUT: f64 = 3.0;
/// A frame's answers are clamped to this many spans, since a reciprocal has a pole.
pub const FURTHEST_TARGET: f64 = 30.0;

#[derive(Clone)]
pub struct Frame {
    pub transforms: Transforms,
    pub inputs: Vec<Column>,
    pub target: Column,
    /// An input that this frame takes to have no effect, and so always scales to zero.
    pub idle: Option<usize>,
}

impl Frame {
    pub fn new<'a>(rows: &Rows<'a>, transforms: &Transforms) -> Self {
        let plain =
            |series: &Series<'a>| Column::spanning(series.name, extent(rows.values(series)));
        let (inputs, target) = (rows.inputs.iter().map(plain).collect(), plain(&rows.target));
        Self { transforms: transforms.clone(), inputs, target, idle: None }.with(transforms)
    }

    /// Returns a frame with the same raw ranges under other transforms.
    pub fn with(&self, transforms: &Transforms) -> Self {
        let inputs = self.inputs.iter().zip(&transforms.inputs);
        Self {
            transforms: transforms.clone(),
            inputs: inputs.map(|(column, &warp)| column.spanning_after(warp)).collect(),
            target: self.target.spanning_after(transforms.target),
            idle: None,
        }
    }

    /// Whether noise could take an input out of its transform's domain.
    pub fn ends_with_its_rows(&self) -> bool {
        /// As a share of the largest value.
        const NEAR_ZERO: f64 = 0.01;
        let is_a_root = |input: &&Column| input.transform == Some(Transform::Sqrt);
        self.inputs.iter().filter(is_a_root).any(|input| input.min < NEAR_ZERO * input.max)
    }

    pub fn accepts(&self, inputs: &[f64]) -> bool {
        self.inputs.iter().zip(inputs).all(|(column, &raw)| column.accepts(raw))
    }

    pub fn scaled(&self, inputs: &[f64]) -> Vec<f64> {
        let scaled = |(column, &raw): (&Column, &f64)| match column.scaled(raw) {
            outside if outside.is_nan() => {
                let end = column.scaled(raw.clamp(column.min, column.max));
                FURTHEST_INPUT.copysign(end)
            }
            inside => inside.clamp(-FURTHEST_INPUT, FURTHEST_INPUT),
        };
        let mut all = Vec::from_iter(self.inputs.iter().zip(inputs).map(scaled));
        self.idle.into_iter().for_each(|input| all[input] = 0.0);
        all
    }

    /// Returns a scaled target in the `spans` of the raw target, and how many spans one scaled unit covers there.
    pub fn in_spans(&self, scaled: f64, spans: &Frame) -> [f64; 2] {
        if !self.transforms.target.is_some() {
            return [scaled, 1.0];
        }
        let highest = spans.target.raw(FURTHEST_TARGET);
        let raw = self.target.raw(scaled).min(highest);
        [spans.target.scaled(raw), self.target.stretch(raw) / spans.target.scale]
    }
}
