//! A model as source that firmware compiles.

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

/// What the source is written in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// A module that calls the `picogp` crate.
    #[default]
    Rust,
    /// A header for C99 and C++ that stands alone.
    C {
        /// What its names start with. Whatever an identifier cannot hold is replaced.
        name: String,
    },
}

impl Language {
    /// C for a file that ends in `.h` or `.hpp`, with its stem as the name. Rust for `.rs`, or for no ending.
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
    /// What the source is written in.
    pub language: Language,
    /// Leave out the error bars, for a much smaller and faster model.
    pub mean_only: bool,
    /// Compute in `f64`, even if `f32` would do.
    pub f64: bool,
    /// Hold each input to the range that was fitted.
    pub clamp: bool,
    /// Add a function from a reading back to the input of this index.
    pub inverse: Option<usize>,
    /// Add a unit, which calibrates itself on the device.
    pub learnable: bool,
    /// How far a unit's offset and gain may differ from the fit's, as a share of the span. By default it is 0.05.
    pub spread: Option<f64>,
    /// Write a table of cubics, which predicts in constant time. It is for one or two inputs.
    pub table: bool,
    /// How far a table may be off, in the target's units. By default it is a twentieth of the noise.
    pub tolerance: Option<f64>,
    /// Compute in integers, for a chip without an FPU.
    pub fixed_point: bool,
    /// Add a function from a whole input to a whole number of this unit of the target, which uses no floats.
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

/// Exported source, and what is known of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The text of the file.
    pub source: String,
    /// Whether it computes in `f64`.
    pub is_f64: bool,
    /// The size of its numbers, without the code that reads them.
    pub flash_bytes: usize,
    /// For each output, how far its answers are from the fit's. A tracker has none, since it learns afresh.
    pub differences: Vec<Difference>,
    /// All that, for a person to read.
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
    /// The deviation of the fit's noise, which that of the `model` may exceed.
    fitted_noise: f64,
}

/// What the options add beside a model's own functions.
struct Extras {
    modes: Option<Modes>,
    integers: Option<Integers>,
}

/// What each output is, for the head of the file.
fn summaries(parts: &[Part]) -> impl Iterator<Item = String> {
    parts.iter().map(|Part { model, .. }| {
        format!("Model: {}, fitted to {}.", model.summary(), counted(model.rows, "row"))
    })
}

/// The least margin of any output that is a table, in percent.
fn table_margin(parts: &[Part]) -> Option<f64> {
    parts.iter().filter_map(|part| part.shape.margin_percent()).reduce(f64::min)
}

/// The outputs that are evaluated together: all of them if they share a factor, and otherwise each alone. Each group
/// has a suffix that tells its names from another's.
fn groups(parts: &[Part]) -> impl Iterator<Item = (String, &[Part])> {
    let are_together = parts.iter().all(|part| part.shape.weighted().is_some())
        && share_a_factor(parts.iter().map(|part| &part.model));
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

    /// The size of the model's own numbers in `f32`, with error bars and without, and without the code that reads
    /// them. It takes far less time than an [`export`](Self::export).
    pub fn flash_bytes(&self) -> [usize; 2] {
        let outputs = Vec::from_iter(self.outputs().iter().map(|output| &output.0));
        [false, true].map(|mean_only| flash_bytes(&outputs, mean_only))
    }

    /// Whether it has several outputs, and they are exported on one factor.
    pub(crate) fn shares_a_factor(&self) -> bool {
        share_a_factor(self.outputs().iter().map(|output| &output.0))
    }
}

fn share_a_factor<'a>(mut models: impl ExactSizeIterator<Item = &'a Description>) -> bool {
    let is_several = models.len() > 1;
    models
        .next()
        .is_some_and(|first| is_several && models.all(|other| first.shares_factor_with(other)))
}

/// Statements, one level further in.
fn indented(statements: &str) -> String {
    statements.lines().map(|line| format!("    {line}\n")).collect()
}
