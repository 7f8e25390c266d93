//! An axis whose tick labels stay short, whatever the size and the offset of its values.

use super::dates;
use super::figure::Scale;
use crate::statistics::extent;
use crate::text::plain;
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};
use plotters::coord::types::RangedCoordf64;
use std::ops::Range;

/// The space beyond the values, as a share of half their range.
const MARGIN: f64 = 0.06;
/// Over a smaller ratio a logarithmic axis looks straight, and its three-digit labels would repeat.
const LEAST_LOGARITHMIC_RATIO: f64 = 1.5;
/// Two ticks would not show that an axis is logarithmic.
const FEWEST_TICKS: usize = 3;

#[derive(Debug)]
pub struct Axis {
    scale: Scale,
    offset: f64,
    unit: f64,
    pub range: Range<f64>,
}

impl Axis {
    /// Makes an axis that holds the values. It is logarithmic only if that is wanted and can show every value.
    pub fn around(values: impl Iterator<Item = f64>, wanted: Scale) -> Self {
        let (min, max) = extent(values.filter(|value| value.is_finite()));
        if wanted == Scale::Logarithmic && min > 0.0 && max > LEAST_LOGARITHMIC_RATIO * min {
            let (low, high) = (libm::log10(min), libm::log10(max));
            let margin = MARGIN * (high - low) / 2.0;
            let range = low - margin..high + margin;
            return Self { scale: wanted, offset: 0.0, unit: 1.0, range };
        }
        if wanted == Scale::Dates && dates::can_show(min, max) {
            return Self { scale: wanted, offset: 0.0, unit: 1.0, range: min..max };
        }
        let size = min.abs().max(max.abs());
        let half_width =
            [max / 2.0 - min / 2.0, size / 10.0].into_iter().find(|w| w.is_normal()).unwrap_or(1.0);
        let exponent = libm::log10(half_width).floor() as i32;
        let round = 10.0_f64.powi(exponent + 1);
        let offset = if size / half_width > 1e4 { (min / round).floor() * round } else { 0.0 };
        let unit = if (-3..5).contains(&exponent) { 1.0 } else { 10.0_f64.powi(exponent) };
        let mut axis = Self { scale: Scale::Linear, offset, unit, range: 0.0..1.0 };
        let margin = MARGIN * half_width / unit;
        axis.range = axis.place(min) - margin..axis.place(max) + margin;
        axis
    }

    /// Where a value is drawn.
    pub fn place(&self, value: f64) -> f64 {
        if self.scale == Scale::Logarithmic {
            libm::log10(value)
        } else {
            (value - self.offset) / self.unit
        }
    }

    /// The label of a tick at this place.
    pub fn tick(&self, place: f64) -> String {
        if self.scale == Scale::Dates {
            return dates::label(place, &self.range);
        }
        if self.scale == Scale::Logarithmic {
            let value = libm::pow(10.0, place);
            return shortest(format!("{value:.2e}").parse().unwrap_or(value));
        }
        shortest((place * 1e9).round() / 1e9)
    }

    pub fn title(&self, name: &str) -> String {
        let mut title = plain(name);
        if self.scale == Scale::Dates {
            title = format!("{title}, from {}", dates::day(self.range.start));
        }
        if self.offset != 0.0 {
            let sign = if self.offset > 0.0 { '\u{2212}' } else { '+' };
            title = format!("{title} {sign} {}", shortest(self.offset.abs()));
        }
        if self.unit != 1.0 {
            title = format!("{title}, in units of {:.0e}", self.unit);
        }
        if self.scale == Scale::Logarithmic {
            title += " (logarithmic)";
        }
        title
    }
}

impl Ranged for &Axis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, place: &f64, pixels: (i32, i32)) -> i32 {
        RangedCoordf64::from(self.range()).map(place, pixels)
    }

    /// Where the ticks are. A logarithmic axis has them at 1, 2 and 5, unless that gives too few or too many.
    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if self.scale == Scale::Dates {
            return dates::ticks(&self.range);
        }
        if self.scale == Scale::Logarithmic {
            let decades = self.range.start.floor() as i32..=self.range.end as i32;
            let round = decades
                .flat_map(|decade| [1.0_f64, 2.0, 5.0].map(|x| f64::from(decade) + libm::log10(x)));
            let places: Vec<f64> = round.filter(|place| self.range.contains(place)).collect();
            if (FEWEST_TICKS..=hint.max_num_points()).contains(&places.len()) {
                return places;
            }
        }
        RangedCoordf64::from(self.range()).key_points(hint)
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

/// A round number without the rounding errors of the arithmetic that made it.
fn shortest(value: f64) -> String {
    let value = format!("{value:.14e}").parse().unwrap_or(value);
    if value.abs() < 1e16 && value.abs() > 1e-6 || value == 0.0 {
        format!("{}", value + 0.0)
    } else {
        format!("{value:e}")
    }
}
