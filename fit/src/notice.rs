//! What a user should know of a result that is usable all the same.

use crate::text::{Spelling, as_code, counted, quoted, quoted_list, rounded};
use std::fmt;

/// A warning about a fit or an export. Its numbers are in the user's units.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// This many rows were left out, for a value that is NaN or infinite.
    IncompleteRows(usize),
    /// These inputs never vary, and were left out.
    ConstantInputs(Vec<String>),
    /// The target of this name never varies.
    ConstantTarget(String),
    /// There are too few rows to trust the noise.
    FewRows,
    /// The model is hardly better than the target's mean.
    LearntNothing,
    /// The 95% band covers clearly less than that.
    NarrowBand,
    /// The sparse model is clearly worse than an exact one on a sample.
    TooFewPoints {
        /// The most that it was allowed.
        points: usize,
        /// The rows of the exact model.
        exact_rows: usize,
        /// That model's leave-one-out error.
        exact_rmse: f64,
    },

    /// An input's offset uses up the digits of `f32`, as a timestamp's does.
    InputOffset {
        /// Its name.
        input: String,
        /// Its largest magnitude.
        size: f64,
        /// The gap between `f32` numbers there.
        step: f64,
        /// A round number to subtract.
        origin: f64,
    },
    /// The exported model assumes more noise than the fit, so that `f32` can hold it.
    NoiseRaised {
        /// The fit's standard deviation.
        fitted: f64,
        /// The exported model's.
        exported: f64,
    },
    /// `f32` moves predictions by enough to matter.
    ChangedByF32 {
        /// The most, in standard deviations of a reading.
        std_devs: f64,
        /// Whether the model is a polynomial already.
        is_polynomial: bool,
    },
}

impl Notice {
    /// The finding and any advice, with the options in this spelling.
    pub fn message(&self, option: Spelling) -> String {
        match self {
            Self::IncompleteRows(count) => {
                format!("skipped {} with NaN or infinity", counted(*count, "row"))
            }
            Self::ConstantInputs(names) => format!(
                "every row has the same {}, which the model therefore leaves out",
                quoted_list(names.iter().map(String::as_str))
            ),
            Self::ConstantTarget(name) => {
                format!("the target {} is constant, so the error bars mean nothing", quoted(name))
            }
            Self::FewRows => {
                "with so few rows the noise and the error bars are rough guesses".into()
            }
            Self::LearntNothing => {
                "the model predicts hardly better than the target's mean: look for \
                 outliers, or try other inputs or another kernel"
                    .into()
            }
            Self::NarrowBand => format!(
                "the error bars are too narrow: look for outliers, or try another kernel or more {}",
                option("points")
            ),
            Self::TooFewPoints { points, exact_rows, exact_rmse } => format!(
                "{} cannot follow this data: an exact model of {} has an RMSE of only {}. Raise {}",
                counted(*points, "point"),
                counted(*exact_rows, "row"),
                rounded(*exact_rmse),
                option("points")
            ),
            Self::InputOffset { input, size, step, origin } => format!(
                "the input {} does not fit f32, which near {} moves in steps of {}. Subtract an \
                 origin such as {origin:?} from it, in the table and in the firmware before the cast, \
                 or export with {}",
                quoted(input),
                rounded(*size),
                rounded(*step),
                option("f64")
            ),
            Self::NoiseRaised { fitted, exported } => format!(
                "f32 cannot resolve a noise as small as {}, so the exported model assumes {}",
                rounded(*fitted),
                rounded(*exported)
            ),
            Self::ChangedByF32 { std_devs, is_polynomial } => format!(
                "f32 changes predictions by up to {} times the standard deviation of a reading. Export \
                 with {}, or {}",
                rounded(*std_devs),
                option("f64"),
                if *is_polynomial {
                    "subtract any large offset from the data".into()
                } else {
                    format!("fit with {}, which needs less precision", option("polynomial"))
                }
            ),
        }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message(as_code))
    }
}
