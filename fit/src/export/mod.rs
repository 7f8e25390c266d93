//! Exports a fitted model as source code for firmware to compile.

mod c;
mod fixed;
mod integer;
mod package;
mod precision;
mod report;
mod rust;
mod shape;
mod size;
mod table;
mod tracker;
mod unit;

pub use package::Package;
pub use precision::Difference;
pub use size::flash_bytes;

use crate::error::{Error, Result, ensure};
use crate::model::{Description, Model, Output, Prediction};
use crate::notice::Notice;
use crate::text::{Lines, counted};
use integer::Integers;
use shape::Shape;
use std::path::Path;
use tracker::Tracker;
use unit::Modes;

/// The language of the exported source.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// A module that calls the `picogp` crate.
    #[default]
    Rust,
    /// A header for C99 and C++ that stands alone.
    C {
        /// The prefix of the header's names. Characters that an identifier cannot hold are replaced.
        name: String,
    },
}

impl Language {
    /// Chooses the language from a file's name. An ending of `.h` or `.hpp` gives C, with the file's stem as the prefix
    /// of its names. An ending of `.rs`, or no ending, gives Rust.
    ///
    /// # Errors
    /// [`Error::UnknownEnding`], since any other file is likely to be the user's own source.
    pub fn of_file(path: &Path) -> Result<Self> {
        let ends_in =
            |known: &str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(known));
        if let Some(stem) = path.file_stem().filter(|_| ends_in("h") || ends_in("hpp")) {
            return Ok(Self::C { name: c::identifier(&stem.to_string_lossy()) });
        }
        ensure(
            ends_in("rs") || path.extension().is_none(),
            Error::UnknownEnding(path.display().to_string()),
        )?;
        Ok(Self::Rust)
    }
}

/// What to export. The default is the whole model in `f32`, as Rust.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ExportOptions {
    /// The language of the exported source.
    pub language: Language,
    /// Leave out the error bars, for a much smaller and faster model.
    pub mean_only: bool,
    /// Compute in `f64`, even if `f32` would do.
    pub f64: bool,
    /// Hold each input to the range that was fitted.
    pub clamp: bool,
    /// Add a function that finds the input with this index from a reading of the target.
    pub inverse: Option<usize>,
    /// Add a `Unit` type, with which each device calibrates itself in the field.
    pub learnable: bool,
    /// How far a device's offset and gain may differ from the fit's, as a share of the span. By default it is 0.05.
    pub spread: Option<f64>,
    /// Write a table of cubics, which predicts in constant time. It is for one or two inputs.
    pub table: bool,
    /// How far a table may be off, in the target's units. By default it is a twentieth of the noise.
    pub tolerance: Option<f64>,
    /// Compute in integers, for a chip without an FPU.
    pub fixed_point: bool,
    /// Add a function that uses no floats. It takes an integer input, and returns the target as a whole number of steps
    /// of this size.
    pub integer: Option<f64>,
}

impl ExportOptions {
    fn check(&self, model: &Model) -> Result<()> {
        let has_one_target = model.outputs().len() == 1;
        if let Some(input) = self.inverse {
            ensure(has_one_target, Error::NeedsOneTarget("inverse"))?;
            ensure(model.outputs()[0].target().full_turn().is_none(), Error::InverseOfAnAngle)?;
            ensure(input < model.inputs().len(), Error::NoSuchInput(input))?;
        }
        if self.learnable {
            ensure(has_one_target, Error::NeedsOneTarget("learnable"))?;
            // Learning needs the variance, and a reading's true inputs.
            ensure(!self.mean_only, Error::Conflict("learnable", "mean-only"))?;
            ensure(!self.clamp, Error::Conflict("learnable", "clamp"))?;
            ensure(!self.table, Error::Conflict("learnable", "table"))?;
            ensure(!self.fixed_point, Error::Conflict("learnable", "fixed-point"))?;
        }
        ensure(self.integer.is_none() || has_one_target, Error::NeedsOneTarget("integer"))?;
        let is_usable = |spread: f64| self.learnable && spread > 0.0 && spread <= 1.0;
        ensure(self.spread.is_none_or(is_usable), Error::InvalidSpread)?;
        ensure(!(self.fixed_point && self.f64), Error::Conflict("fixed-point", "f64"))
    }
}

/// Exported source, with its size, its accuracy and a report for the user.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The text of the file.
    pub source: String,
    /// Whether the source computes in `f64`.
    pub is_f64: bool,
    /// The bytes of flash that the model's numbers take, without the code that reads them.
    pub flash_bytes: usize,
    /// For each output, how far the source's answers are from the fit's. This is empty for a tracker, which learns
    /// afresh on the device.
    pub differences: Vec<Difference>,
    /// A summary of the export, for a person to read.
    pub report: Lines,
    /// What the user should know.
    pub notices: Vec<Notice>,
}

/// One output as it is exported.
struct Part {
    model: Description,
    shape: Shape,
    /// A few raw inputs, with the fit's predictions there.
    samples: Vec<(Vec<f64>, Prediction)>,
    difference: Difference,
    /// The standard deviation of the fit's noise. The noise of `model` is larger if rounding was added to it.
    fitted_noise: f64,
}

/// What the options add beside a model's own functions.
struct Extras {
    modes: Option<Modes>,
    integers: Option<Integers>,
}

fn models(parts: &[Part]) -> Vec<&Description> {
    parts.iter().map(|part| &part.model).collect()
}

/// Describes a model in one line, for the head of a file.
fn summary(model: &Description) -> String {
    format!("Model: {}, fitted to {}.", model.summary(), counted(model.rows, "row"))
}

/// Returns how far the tables reach beyond the fitted ranges, in percent: the least of any output that has a table.
fn table_margin(parts: &[Part]) -> Option<f64> {
    parts.iter().filter_map(|part| Some(100.0 * part.shape.table()?.margin)).reduce(f64::min)
}

/// Groups the outputs that are evaluated together. They form one group if they share a matrix factor, and otherwise one
/// group each. Each group comes with a suffix that keeps its names distinct.
fn groups(parts: &[Part]) -> impl Iterator<Item = (String, &[Part])> {
    let are_together =
        parts.iter().all(|part| part.shape.weighted().is_some()) && share_a_factor(&models(parts));
    let size = if are_together { parts.len() } else { 1 };
    let suffix = move |index| if size == parts.len() { String::new() } else { format!("_{index}") };
    parts.chunks(size).enumerate().map(move |(index, group)| (suffix(index), group))
}

impl Model {
    /// Writes the model as source, and compares that with the fit all over the inputs' ranges. Where `f32` cannot
    /// hold the model, the source is in `f64`.
    ///
    /// # Errors
    /// [`Error::OutOfScalarRange`], [`Error::NeedsF64`], [`Error::NeedsOneTarget`], [`Error::NoSuchInput`],
    /// [`Error::Conflict`], [`Error::TooManyInputsForATable`], [`Error::TableTooLarge`], [`Error::NoFixedPoint`],
    /// [`Error::InvalidSpread`], [`Error::NoIntegers`], [`Error::NotForATracker`], and those of [`predictor`](crate::Output::predictor).
    pub fn export(&self, options: &ExportOptions) -> Result<Export> {
        let Output(model) = &self.outputs()[0];
        if let Some(tracking) = model.tracking() {
            ensure(self.outputs().len() == 1, Error::NeedsOneTarget("time"))?;
            return Tracker { model, tracking }.export(options);
        }
        options.check(self)?;
        match self.export_as_asked(options) {
            Err(Error::NeedsF64 | Error::OutOfScalarRange { single: true, .. })
                if !options.fixed_point =>
            {
                let mut export =
                    self.export_as_asked(&ExportOptions { f64: true, ..options.clone() })?;
                export.notices.insert(0, Notice::F64Instead);
                Ok(export)
            }
            result => result,
        }
    }

    fn export_as_asked(&self, options: &ExportOptions) -> Result<Export> {
        let (mut parts, mut notices) = (Vec::new(), Vec::new());
        for Output(fitted) in self.outputs() {
            precision::check_ranges(fitted, options)?;
            let (part, own_notices) = precision::closest(fitted, options)?;
            let new = own_notices.into_iter().filter(|notice| !notices.contains(notice));
            notices.extend(Vec::from_iter(new));
            parts.push(part);
        }
        let flash_bytes = size::of_parts(&parts, options);
        let extras = &Extras {
            modes: options.learnable.then(|| Modes::new(&parts[0].model, options)).transpose()?,
            integers: options
                .integer
                .map(|unit| Integers::new(&parts[0].model, unit, options))
                .transpose()?,
        };
        Ok(Export {
            source: match &options.language {
                Language::Rust => rust::write(&parts, extras, options)?,
                Language::C { name } => c::write(&parts, extras, options, name)?,
            },
            is_f64: options.f64,
            flash_bytes,
            differences: parts.iter().map(|part| part.difference).collect(),
            report: report::lines(&parts, extras, options, flash_bytes),
            notices,
        })
    }

    /// Returns the bytes of flash that the model's numbers take in `f32`, first with error bars and then without. The
    /// code that reads them is not counted. This takes far less time than an [`export`](Self::export).
    pub fn flash_bytes(&self) -> [usize; 2] {
        [false, true].map(|mean_only| flash_bytes(&self.descriptions(), mean_only))
    }

    /// Returns whether the model has several outputs that are exported with one shared matrix factor.
    pub(crate) fn shares_a_factor(&self) -> bool {
        share_a_factor(&self.descriptions())
    }
}

fn share_a_factor(models: &[&Description]) -> bool {
    models.len() > 1 && models[1..].iter().all(|other| models[0].shares_factor_with(other))
}

/// Indents statements by one more level.
fn indented(statements: &str) -> String {
    statements.lines().map(|line| format!("    {line}\n")).collect()
}
