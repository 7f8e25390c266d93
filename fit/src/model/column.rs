//! An input or the target: its name, its range and its scaling.

use serde::{Deserialize, Serialize};

/// An input or the target of a model.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Column {
    /// Its name, as it was given.
    pub name: String,
    /// The least value that was fitted.
    pub min: f64,
    /// The greatest.
    pub max: f64,
    pub(crate) center: f64,
    pub(crate) scale: f64,
}

/// The least and the greatest value.
pub fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(min, max), x| (min.min(x), max.max(x)))
}

impl Column {
    /// Centres the values on their mean and brings their range to about 2.
    ///
    /// The scale is a power of two and the centre an `f32` where it can be, so that scaling costs
    /// firmware no digits.
    pub(crate) fn around(name: &str, values: impl Iterator<Item = f64> + Clone) -> Self {
        let (min, max) = extent(values.clone());
        let size =
            [max / 2.0 - min / 2.0, max.abs()].into_iter().find(|&size| size > 0.0).unwrap_or(1.0);
        let scale = 2.0_f64.powi(size.log2().round().clamp(-1000.0, 1000.0) as i32);
        let mut column = Self { name: name.into(), min, max, center: min, scale };
        let (sum, count) =
            values.fold((0.0, 0.0), |(sum, count), x| (sum + column.scaled(x), count + 1.0));
        column.center = column.raw(sum / count);
        let single = f64::from(column.center as f32);
        if min < max && column.scaled(single).abs() < 0.25 {
            column.center = single;
        }
        column
    }

    pub(crate) fn is_constant(&self) -> bool {
        self.min == self.max
    }

    /// Divides first, so that the widest range cannot overflow.
    pub(crate) fn scaled(&self, raw: f64) -> f64 {
        raw / self.scale - self.center / self.scale
    }

    pub(crate) fn raw(&self, scaled: f64) -> f64 {
        (scaled + self.center / self.scale) * self.scale
    }

    /// The value this share of the way through the range.
    pub fn at(&self, share: f64) -> f64 {
        self.min * (1.0 - share) + self.max * share
    }
}
