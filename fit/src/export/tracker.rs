//! Exports a tracker. A tracker always learns, and has none of a curve's other forms, such as a table or an inverse.

use super::size::scalar_bytes;
use super::{Export, ExportOptions, Language, c, rust};
use crate::error::{Error, Result, ensure};
use crate::model::tracking::{Part, Tracking};
use crate::model::{Column, Description};
use crate::notice::Notice;
use crate::text::{Lines, plain};

/// `f32` may round a reading by this share of a forecast's usual error.
const MOST_ROUNDING: f64 = 0.02;
/// The check of `f32` allows for a trend that takes the readings this many times as far as they went in the log.
const LIFE_OF_A_TREND: f64 = 100.0;
/// The limits on a forecast's usual error, for `f32` and for `f64`. Above a limit or below its reciprocal, the squares
/// of errors and of far smaller drifts would leave the type's range.
const EXTREME_ERRORS: [f64; 2] = [1e10, 1e100];

pub struct Tracker<'a> {
    pub model: &'a Description,
    pub tracking: &'a Tracking,
}

/// Writes the product of the inputs to these powers. `variable` gives the name of an input.
pub fn monomial(powers: &[u8], variable: impl Fn(usize) -> String) -> String {
    let factors =
        powers.iter().enumerate().flat_map(|(input, &power)| vec![variable(input); power.into()]);
    Vec::from_iter(factors).join(" * ")
}

impl Tracker<'_> {
    pub fn export(&self, options: &ExportOptions) -> Result<Export> {
        let others = [
            ("mean-only", options.mean_only),
            ("clamp", options.clamp),
            ("inverse", options.inverse.is_some()),
            ("table", options.table),
            ("fixed-point", options.fixed_point),
            ("integer", options.integer.is_some()),
            ("spread", options.spread.is_some()),
        ];
        if let Some(&(other, _)) = others.iter().find(|(_, is_given)| *is_given) {
            return Err(Error::NotForATracker(other));
        }
        let column = self.model.target.name.clone();
        ensure(
            self.is_within(EXTREME_ERRORS[1]),
            Error::OutOfScalarRange { column, single: false },
        )?;
        let needs_f64 = !options.f64 && !self.fits_f32();
        let options = &ExportOptions { f64: options.f64 || needs_f64, ..options.clone() };
        Ok(Export {
            source: match &options.language {
                Language::Rust => rust::write_tracker(self, options),
                Language::C { name } => c::write_tracker(self, options, name),
            },
            is_f64: options.f64,
            flash_bytes: 2 * self.tracking.terms.len() * scalar_bytes(options),
            differences: Vec::new(),
            report: self.report(options),
            notices: Vec::from_iter(needs_f64.then_some(Notice::F64Instead)),
        })
    }

    /// Returns the inputs other than the time.
    pub fn inputs(&self) -> &[Column] {
        &self.model.inputs[1..]
    }

    fn is_within(&self, extreme: f64) -> bool {
        (1.0 / extreme..=extreme).contains(&self.tracking.usual_error)
    }

    fn fits_f32(&self) -> bool {
        let (Tracking { terms, end, usual_error, .. }, target) =
            (self.tracking, &self.model.target);
        let mut largest = target.largest()
            + terms.trend.map_or(0.0, |_| LIFE_OF_A_TREND * (target.max - target.min));
        // The rounding of an input counts in proportion to its effect on the target.
        let weights = terms
            .parts()
            .filter(|(part, _)| *part == Part::Curve)
            .flat_map(|(_, states)| &end.mean[states]);
        for (weight, powers) in weights.zip(&terms.curve) {
            let offsets = self.inputs().iter().zip(powers).map(|(input, &power)| {
                f64::from(power) * (1.0 + (input.center / input.scale).abs())
            });
            largest += weight.abs() * offsets.sum::<f64>();
        }
        let is_held = |input: &Column| {
            [input.scale, input.scale + input.largest()].iter().all(|&it| (it as f32).is_normal())
        };
        largest * f64::from(f32::EPSILON) / 2.0 <= MOST_ROUNDING * usual_error
            && self.is_within(EXTREME_ERRORS[0])
            && self.inputs().iter().all(is_held)
    }

    fn report(&self, options: &ExportOptions) -> Lines {
        let (states, inputs) = (
            self.tracking.terms.len(),
            Vec::from_iter(self.inputs().iter().map(|it| plain(&it.name))),
        );
        let mut lines = vec![(
            "time",
            format!(
                "in {}, on a clock of 32 bits that may wrap or start again",
                self.model.inputs[0].ticks_in_words()
            ),
        )];
        lines.extend((!inputs.is_empty()).then(|| ("inputs", format!("[{}]", inputs.join(", ")))));
        // The library keeps a spare copy of its filter, and a carry beside each number.
        let (scalars, counts) = match options.language {
            Language::Rust => (2 * states * states + 14 * states, 160),
            Language::C { .. } => (states * (states + 5) / 2 + inputs.len() + 1, 24),
        };
        lines.push((
            "RAM",
            format!("about {} bytes for each unit", scalars * scalar_bytes(options) + counts),
        ));
        if let Language::C { name } = &options.language {
            lines.push(("record", format!("{} bytes", c::tracker_saved_size(self, options))));
            lines.push(("C names", format!("{name}_unit_observe and so on")));
        }
        lines
    }
}
