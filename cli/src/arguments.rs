//! The command line.

use clap::builder::RangedU64ValueParser;
use clap::{Args, Parser};
use picogp_fit::Formula;
use picogp_fit::limits::MAX_POINTS;
use picogp_fit::table::{self, Mark};
use std::path::PathBuf;

/// Fits a model to a table of readings, and exports it as Rust or C for firmware.
#[derive(Parser)]
#[command(name = "picogp", version)]
pub enum Command {
    /// Fit a model to a table and report how good it is
    Fit(Fit),
    /// Print the mean and its deviations for each row of a table, as CSV
    Predict(Predict),
    /// Print the input that gives each reading of the target, with its 95% interval, as CSV
    Invert(Invert),
    /// Report a model's error, bias and coverage on a second table. Exits with 3 if its band fails
    Check(Check),
    /// Write a model as a C header, Rust source, an Arduino library or an ESPHome package
    Export(Export),
    /// Draw a model against a table, as SVG
    Plot(Plot),
}

#[derive(Args)]
pub struct Fit {
    /// The table of readings
    #[arg(value_name = "DATA.csv")]
    pub data: PathBuf,
    /// The column to predict, by name or by number from 1. It may be within ln(), sqrt() or 1/.
    /// May be repeated
    #[arg(long, value_name = "COLUMN", required = true)]
    pub target: Vec<String>,
    /// The columns to predict it from, written likewise [default: every other column of numbers]
    #[arg(long, value_name = "A,B")]
    pub inputs: Option<String>,
    /// Fit a Gaussian process with this kernel: sums and products of se, matern12, matern32, matern52,
    /// rq, periodic, linear and constant [default: average over many forms]
    #[arg(long, value_name = "EXPR")]
    pub kernel: Option<Formula>,
    /// Fit a polynomial by least squares
    #[arg(long, value_name = "DEGREE", conflicts_with_all = ["kernel", "points"])]
    pub polynomial: Option<usize>,
    /// Fit a curve of one input that never turns back
    #[arg(long, conflicts_with_all = ["kernel", "polynomial"])]
    pub monotone: bool,
    /// Fit a known equation. `thermistor` is Steinhart-Hart, from ohms to degrees Celsius or kelvins
    #[arg(long, value_name = "NAME", value_parser = ["thermistor"])]
    #[arg(conflicts_with_all = ["kernel", "polynomial", "monotone"])]
    pub form: Option<String>,
    /// An input or a target that wraps, and its full turn, such as count=16384. May be repeated
    #[arg(long, value_name = "COLUMN=FULL_TURN", value_parser = angle)]
    pub angle: Vec<(String, f64)>,
    /// The standard deviation of a reading's noise, in the target's units [default: estimate it]
    #[arg(long, value_name = "SD", allow_negative_numbers = true)]
    pub noise: Option<f64>,
    /// The column that holds each row's own standard deviation
    #[arg(long, value_name = "COLUMN", conflicts_with = "noise")]
    pub noise_column: Option<String>,
    /// The column that tells the units of a fleet apart, by numbers or names. The model is then of a new unit
    #[arg(long, value_name = "COLUMN")]
    pub group: Option<String>,
    /// The column that holds a log's time, as numbers in any unit or as dates. The model is then a tracker of drift and cycles
    #[arg(long, value_name = "COLUMN")]
    pub time: Option<String>,
    /// Keep every row, even a typo or an error code
    #[arg(long)]
    pub keep_outliers: bool,
    /// Also leave out rows that are only likely to be outliers
    #[arg(long, conflicts_with = "keep_outliers")]
    pub robust: bool,
    /// List the forms of curve that were averaged, with their weights
    #[arg(long)]
    pub compare: bool,
    /// The most points that the model keeps. More rows are summed up in a sparse model
    #[arg(long, value_name = "N", default_value_t = 64)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_POINTS as u64))]
    pub points: usize,
    #[command(flatten)]
    pub dialect: Dialect,
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    pub output: PathBuf,
}

fn angle(text: &str) -> Result<(String, f64), &'static str> {
    let parts = text
        .rsplit_once('=')
        .and_then(|(name, turn)| Some((name.into(), turn.trim().parse().ok()?)));
    parts.ok_or("give a column and its full turn, such as degrees=360")
}

/// What a file cannot say about itself.
#[derive(Args)]
pub struct Dialect {
    /// A number or a word that stands for a missing value. May be repeated
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    pub missing: Vec<String>,
    /// The decimal mark, for a file in which 1,234 or 1.234 could be read either way
    #[arg(long, value_name = "MARK", value_parser = ["point", "comma"])]
    pub decimal: Option<String>,
}

impl Dialect {
    pub fn for_tables(&self) -> table::Dialect {
        let decimal = self.decimal.as_deref().and_then(Mark::named);
        table::Dialect { missing: self.missing.clone(), decimal }
    }
}

/// A model file, or one of its targets.
#[derive(Args)]
pub struct ModelFile {
    /// A file from `picogp fit`
    #[arg(value_name = "MODEL")]
    pub path: PathBuf,
    /// Use only this one of the model's targets
    #[arg(long, value_name = "COLUMN")]
    pub target: Option<String>,
}

#[derive(Args)]
pub struct Invert {
    #[command(flatten)]
    pub model: ModelFile,
    /// A table with the model's target column, and all its inputs but the one to find
    #[arg(value_name = "READINGS.csv")]
    pub readings: PathBuf,
    /// The input to find [default: the one that the table lacks, or else the first]
    #[arg(long, value_name = "COLUMN")]
    pub input: Option<String>,
    #[command(flatten)]
    pub dialect: Dialect,
}

#[derive(Args)]
pub struct Predict {
    #[command(flatten)]
    pub model: ModelFile,
    /// A table with the model's input columns. A tracker also learns from any readings of its target there
    #[arg(value_name = "QUERIES.csv")]
    pub queries: PathBuf,
    /// Add the columns `low` and `high`, between which 95% of readings fall
    #[arg(long)]
    pub interval: bool,
    #[command(flatten)]
    pub dialect: Dialect,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub model: ModelFile,
    /// A table with the model's input and target columns, which it was not fitted to
    #[arg(value_name = "DATA.csv")]
    pub data: PathBuf,
    #[command(flatten)]
    pub dialect: Dialect,
}

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    pub model: ModelFile,
    /// Leave out the error bars, for a much smaller and faster model
    #[arg(long)]
    pub mean_only: bool,
    /// Compute in f64 [default: only if f32 cannot hold the model]
    #[arg(long)]
    pub f64: bool,
    /// Hold each input to the range that was fitted. The error bar grows by what that changes
    #[arg(long)]
    pub clamp: bool,
    /// Add a function from a reading of the target back to an input
    #[arg(long)]
    pub inverse: bool,
    /// The input that it finds [default: the first]
    #[arg(long, value_name = "COLUMN", requires = "inverse")]
    pub input: Option<String>,
    /// Add a unit, which calibrates itself on the device and saves that
    #[arg(long)]
    pub learnable: bool,
    /// How far a unit's offset and gain may differ from the fit's, as a share of the span [default: 0.05]
    #[arg(long, value_name = "SHARE")]
    pub spread: Option<f64>,
    /// Write a table of cubics, which predicts in constant time. For one or two inputs
    #[arg(long)]
    pub table: bool,
    /// How far the table may be off, in the target's units [default: a twentieth of the noise]
    #[arg(long, value_name = "ERROR", requires = "table")]
    pub tolerance: Option<f64>,
    /// Compute in integers, for a chip without an FPU. For a table, or the kernel `se` with or without `linear`
    #[arg(long)]
    pub fixed_point: bool,
    /// Add a function from whole counts to a whole number of this unit of the target, such as 0.001. It links no floats
    #[arg(long, value_name = "UNIT")]
    pub integer: Option<f64>,
    /// The file to write: .h or .hpp for C, .rs for Rust, .zip for an Arduino library, or .yaml for ESPHome
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
}

#[derive(Args)]
pub struct Plot {
    #[command(flatten)]
    pub model: ModelFile,
    /// A table with the model's input and target columns
    #[arg(value_name = "DATA.csv")]
    pub data: PathBuf,
    #[command(flatten)]
    pub dialect: Dialect,
    /// The SVG file to write
    #[arg(short, long, value_name = "fit.svg")]
    pub output: PathBuf,
}
