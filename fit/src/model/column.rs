//! An input or the target: its name, its range, its transform and its scaling.

use super::Clock;
use super::transform::{self, Warp};
use crate::notice::Notice;
use crate::statistics::{extent, mean};
use crate::text::plain;
use picogp::{Real, Scaling, Transform};
use serde::{Deserialize, Serialize};

/// An input or the target of a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Column {
    /// Its name, as it was given.
    pub name: String,
    /// The least value that was fitted.
    pub min: f64,
    /// The greatest value that was fitted.
    pub max: f64,
    /// What its raw values go through before the model sees them.
    #[serde(default, with = "transform", skip_serializing_if = "Option::is_none")]
    pub transform: Option<Transform>,
    /// The unit that followed the numbers in the table's cells, such as `mV`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell_unit: Option<String>,
    /// Present if the column is a tracker's time, which `scale` then turns into ticks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) clock: Option<Clock>,
    /// The transform takes (raw − origin)/unit.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) origin: f64,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub(crate) unit: f64,
    /// The model sees (transformed − center)/scale.
    pub(crate) center: f64,
    pub(crate) scale: f64,
}

fn is_zero(value: &f64) -> bool {
    *value == 0.0
}

fn one() -> f64 {
    1.0
}

fn is_one(value: &f64) -> bool {
    *value == 1.0
}

impl Column {
    /// Centres the values on their mean and brings their range to about 2.
    ///
    /// The scale is a power of two and the centre an `f32` where it can be, so that scaling costs
    /// firmware no digits.
    pub(crate) fn around(
        name: &str,
        Warp { transform, origin, unit }: Warp,
        raw_values: impl Iterator<Item = f64> + Clone,
    ) -> Self {
        let mut column = Self {
            transform,
            origin,
            unit,
            ..Self::in_units_of(name, extent(raw_values.clone()), 1.0)
        };
        let (low, high) = column.transformed_range();
        let size = [high / 2.0 - low / 2.0, high.abs()]
            .into_iter()
            .find(|&size| size > 0.0)
            .unwrap_or(1.0);
        (column.center, column.scale) =
            (low, 2.0_f64.powi(libm::log2(size).round().clamp(-1000.0, 1000.0) as i32));
        column.center =
            Scaling::new(low, column.scale).to_raw(mean(raw_values.map(|raw| column.scaled(raw))));
        let single = f64::from(column.center as f32);
        if low < high && (single / column.scale - column.center / column.scale).abs() < 0.25 {
            column.center = single;
        }
        column
    }

    /// A column without a transform, whose values are only divided by a `scale`.
    pub(crate) fn in_units_of(name: &str, (min, max): (f64, f64), scale: f64) -> Self {
        let name = name.into();
        Self {
            name,
            min,
            max,
            transform: None,
            cell_unit: None,
            clock: None,
            origin: 0.0,
            unit: 1.0,
            center: 0.0,
            scale,
        }
    }

    /// A column without a transform, whose range is scaled to run from −1 to 1.
    pub(crate) fn spanning(name: &str, range: (f64, f64)) -> Self {
        Self::in_units_of(name, range, 1.0).spanning_after(Warp::NONE)
    }

    /// Returns this column with another transform, scaled so that its transformed range runs from −1 to 1.
    pub(crate) fn spanning_after(&self, Warp { transform, origin, unit }: Warp) -> Self {
        let column = Self { transform, origin, unit, ..self.clone() };
        let (low, high) = column.transformed_range();
        let scale = [high / 2.0 - low / 2.0, high.abs()]
            .into_iter()
            .find(|size| size.is_normal())
            .unwrap_or(1.0);
        Self { center: low / 2.0 + high / 2.0, scale, ..column }
    }

    /// Returns the name within its transform, such as `ln(ohms)`.
    pub(crate) fn label(&self) -> String {
        self.warp().label(&self.name)
    }

    /// Returns the unit from the column's cells, or else from brackets in its name, or else the name itself.
    pub(crate) fn unit_in_words(&self) -> String {
        let bracketed = self
            .name
            .strip_suffix([')', ']'])
            .and_then(|name| name.rsplit_once(['(', '[']))
            .map(|it| it.1)
            // Two capitals are more often a label, as in "sensor(CO)".
            .filter(|unit| !unit.chars().take(2).all(char::is_uppercase) || unit.len() == 1);
        let unit = self.cell_unit.as_deref().or(bracketed).filter(|_| self.transform.is_none());
        plain(unit.unwrap_or(&self.label()))
    }

    /// Returns the name as a sentence would use it. A table without a header only numbers its columns, as in "column
    /// 2".
    pub fn in_words(&self) -> String {
        if self.name.parse::<usize>().is_ok() {
            format!("column {}", self.name)
        } else {
            plain(&self.name)
        }
    }

    /// Returns whether the column is a tracker's time.
    pub fn is_time(&self) -> bool {
        self.clock.is_some()
    }

    pub(crate) fn warp(&self) -> Warp {
        Warp { transform: self.transform, origin: self.origin, unit: self.unit }
    }

    /// Returns the size of a full turn, if the column is an angle.
    pub fn full_turn(&self) -> Option<f64> {
        (self.transform == Some(Transform::Angle)).then_some(self.unit)
    }

    /// Returns how far `value` lies above `other`. For an angle, that is the shorter way round.
    pub fn difference(&self, value: f64, other: f64) -> f64 {
        let plain = value - other;
        self.full_turn().map_or(plain, |turn| plain - turn * (plain / turn).round())
    }

    /// Wraps an angle into the turn that was fitted, and returns any other value as it is.
    pub(crate) fn within_a_turn(&self, raw: f64) -> f64 {
        self.scaling().within_a_turn(raw)
    }

    /// Returns warnings about the `values` for which the model has no answer, or only a guess beyond the fitted range.
    pub fn strays(&self, values: impl IntoIterator<Item = f64>) -> Vec<Notice> {
        /// A range that has this share of a turn lacks only the rounding at its end.
        const WHOLE_TURN: f64 = 0.99999;
        let goes_round =
            self.full_turn().is_some_and(|turn| self.max - self.min > WHOLE_TURN * turn);
        let is_stray = |&(_, raw): &(usize, f64)| {
            raw.is_finite()
                && !goes_round
                && !self.is_time()
                && !(self.min..=self.max).contains(&self.within_a_turn(raw))
        };
        let (outside, impossible): (Vec<_>, Vec<_>) = values
            .into_iter()
            .enumerate()
            .filter(is_stray)
            .partition(|&(_, raw)| self.accepts(raw));
        let no_value = impossible.first().map(|&(first, _)| Notice::NoValue {
            input: self.label(),
            rows: impossible.len(),
            first,
        });
        let outside_range = outside.first().map(|&(first, _)| Notice::OutsideRange {
            input: self.name.clone(),
            range: [self.min, self.max],
            rows: outside.len(),
            first,
        });
        no_value.into_iter().chain(outside_range).collect()
    }

    /// Whether a value is finite, and within the domain of the transform.
    pub fn accepts(&self, raw: f64) -> bool {
        self.transformed(raw).is_finite()
    }

    /// Returns the raw value that lies this `share` of the way through the range, measured after any transform.
    pub fn at(&self, share: f64) -> f64 {
        let [first, last] = [self.min, self.max].map(|end| self.transformed(end));
        self.warp().undo(first * (1.0 - share) + last * share).clamp(self.min, self.max)
    }

    /// The ends of the range in the model's units, the lower first.
    pub(crate) fn scaled_range(&self) -> (f64, f64) {
        extent([self.min, self.max].into_iter().map(|end| self.scaled(end)))
    }

    /// The largest absolute value in the range.
    pub(crate) fn largest(&self) -> f64 {
        self.min.abs().max(self.max.abs())
    }

    pub(crate) fn is_constant(&self) -> bool {
        self.min == self.max
    }

    /// The library's conversion between raw units and the model's. `T` must hold the centre and the scale.
    pub(crate) fn scaling<T: Real>(&self) -> Scaling<T> {
        let scaling = Scaling::new(T::from_f64(self.center), T::from_f64(self.scale));
        let [origin, unit] = [self.origin, self.unit].map(T::from_f64);
        self.transform
            .map_or(scaling, |transform| scaling.after(transform).measured_from(origin, unit))
    }

    /// Converts a raw value to the model's units.
    pub(crate) fn scaled(&self, raw: f64) -> f64 {
        self.scaling().to_model(raw)
    }

    pub(crate) fn raw(&self, scaled: f64) -> f64 {
        self.scaling().to_raw(scaled)
    }

    /// The raw ends of a band that is symmetric in the model's units. An end that no raw value reaches is open.
    pub(crate) fn raw_band(&self, middle: f64, reach: f64) -> [f64; 2] {
        if let Some(turn) = self.full_turn() {
            return [-reach, reach].map(|reach| self.raw(middle) + reach * self.scale * turn);
        }
        let rising = if self.transform == Some(Transform::Reciprocal) { -1.0 } else { 1.0 };
        [(-rising, self.origin), (rising, f64::INFINITY)].map(|(side, open)| {
            let end = self.raw(middle + side * reach);
            if end.is_nan() { open } else { end }
        })
    }

    /// The ends of the range after the transform, the lower first.
    pub(crate) fn transformed_range(&self) -> (f64, f64) {
        extent([self.min, self.max].into_iter().map(|end| self.transformed(end)))
    }

    /// How far the raw value moves for one of the model's units, at `raw`.
    pub(crate) fn stretch(&self, raw: f64) -> f64 {
        self.scaling().stretch(raw)
    }

    fn transformed(&self, raw: f64) -> f64 {
        self.warp().apply(raw)
    }
}
