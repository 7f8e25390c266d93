//! What a user should know of a result that is usable all the same.

use crate::text::{Neutral, Wording, counted, quoted, quoted_list, rounded};
use std::fmt;

/// A warning about a table, a fit, a query or an export. Its numbers are in the user's units.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// A table has no header, and this line of it, with spaces in it, was taken for one number.
    ReadAsOneNumber(String),
    /// A table has no header, so its columns were taken for those of these names, in order.
    NoHeader(Vec<String>),
    /// A row has fewer cells than its table has columns.
    ShortRow {
        /// The line of the first such row.
        line: usize,
        /// The number of columns.
        width: usize,
    },
    /// This many rows were left out, for a value that is NaN or infinite.
    IncompleteRows(usize),
    /// These inputs never vary, and were left out.
    ConstantInputs(Vec<String>),
    /// The target of this name never varies.
    ConstantTarget(String),
    /// The input of this name only counts the rows, and was left out.
    RowNumber(String),
    /// The rows of these indices are far from what the others predict. The worst comes first.
    Outliers(Vec<usize>),
    /// The rows of these indices were left out as outliers, the worst first.
    OutliersLeftOut(Vec<usize>),
    /// Between its rows the model knows next to nothing.
    UselessBetweenRows {
        /// The input along which that is.
        input: String,
        /// Where.
        at: f64,
        /// The standard deviation of its mean there.
        std_dev: f64,
    },
    /// The noise is clearly larger in one part of the range than in another.
    NoiseVaries {
        /// The column along which it changes.
        column: String,
        /// The middle of the quietest quarter of the rows, and the noise's standard deviation there.
        quietest: [f64; 2],
        /// The same for the noisiest.
        noisiest: [f64; 2],
    },
    /// The residuals run in long streaks.
    Streaks {
        /// The input along which they do, or `None` for the order of the rows.
        input: Option<String>,
        /// The correlation between successive residuals.
        correlation: f64,
    },
    /// There are too few rows to trust the noise.
    FewRows,
    /// The model is hardly better than the target's mean.
    LearntNothing,
    /// The 95% band covers clearly less than that.
    NarrowBand,
    /// The same, on readings that the model was not fitted to.
    NarrowBandElsewhere,
    /// The same, on units of a fleet that were left out.
    NarrowBandForNewUnits,
    /// The sparse model is clearly worse than an exact one on a sample.
    TooFewPoints {
        /// The most that it was allowed.
        points: usize,
        /// The rows of the exact model.
        exact_rows: usize,
        /// That model's leave-one-out error.
        exact_rmse: f64,
    },

    /// Queries lie outside the domain of an input's transform.
    NoValue {
        /// The transformed input, such as `ln(ohms)`.
        input: String,
        /// How many.
        rows: usize,
        /// The index of the first.
        first: usize,
    },
    /// Queries lie outside the range that was fitted.
    OutsideRange {
        /// The input's name.
        input: String,
        /// That range.
        range: [f64; 2],
        /// How many.
        rows: usize,
        /// The index of the first.
        first: usize,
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
    /// `f32` cannot hold the model's own numbers, so it was exported as a table.
    TableInstead,
    /// A table's tolerance is not small beside the error bars, which leave it out.
    CoarseTable {
        /// The most that it moves a prediction, in standard deviations of a reading.
        std_devs: f64,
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
    /// The finding and any advice, in this wording.
    pub fn message(&self, wording: &dyn Wording) -> String {
        let option = |name| wording.option(name);
        match self {
            Self::ReadAsOneNumber(row) => {
                format!("{} is read as one number: if it is more, add a header", quoted(row))
            }
            Self::NoHeader(names) => format!(
                "the table has no header, so its columns are read as {}",
                quoted_list(names.iter().map(String::as_str))
            ),
            Self::ShortRow { line, width } => format!(
                "line {line} is the first with fewer than {width} cells: the missing ones are taken to be the last"
            ),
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
            Self::RowNumber(name) => format!(
                "{} only numbers the rows, so the model leaves it out. Name it in {} to keep it",
                quoted(name),
                option("inputs")
            ),
            Self::Outliers(rows) => format!(
                "{} far from what the other rows predict: {}. Correct the table, or give {}",
                counted(rows.len(), "outlier"),
                listed(rows, wording),
                option("robust")
            ),
            Self::OutliersLeftOut(rows) => {
                format!("left out {}: {}", counted(rows.len(), "outlier"), listed(rows, wording))
            }
            Self::UselessBetweenRows { input, at, std_dev } => format!(
                "the model is useless between rows: at {} = {} it is uncertain by {}. Measure there, or \
                 fit a simpler model",
                quoted(input),
                rounded(*at),
                rounded(*std_dev)
            ),
            Self::NoiseVaries { column, quietest, noisiest } => format!(
                "the noise varies over the range, from {} where {} is near {} to {} near {}, and the error \
                 bars do not follow it. Give each row's noise with {}, or fit a logarithm",
                rounded(quietest[1]),
                quoted(column),
                rounded(quietest[0]),
                rounded(noisiest[1]),
                rounded(noisiest[0]),
                option("noise-column")
            ),
            Self::Streaks { input: None, correlation } => format!(
                "the residuals run in long streaks from row to row (correlation {correlation:.2}): the sensor \
                 drifts, lags or follows something else, so the error bars may be too narrow on another run"
            ),
            Self::Streaks { input: Some(input), correlation } => format!(
                "the residuals run in long streaks along {} (correlation {correlation:.2}): the model misses \
                 a shape in the data",
                quoted(input)
            ),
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
            Self::NarrowBandElsewhere => {
                "the error bars are too narrow for these readings: something differs \
                 from the run that was fitted. Fit both runs together, or add the cause as an input"
                    .into()
            }
            Self::NarrowBandForNewUnits => {
                "the error bars are too narrow for a new unit: measure more units, or look for one that \
                 is unlike the others"
                    .into()
            }
            Self::TooFewPoints { points, exact_rows, exact_rmse } => format!(
                "{} cannot follow this data: an exact model of {} has an RMSE of only {}. Raise {}",
                counted(*points, "point"),
                counted(*exact_rows, "row"),
                rounded(*exact_rmse),
                option("points")
            ),
            Self::NoValue { input, rows, first } => format!(
                "{} has no value in {}, the first on {}",
                quoted(input),
                counted(*rows, "row"),
                wording.row(*first)
            ),
            Self::OutsideRange { input, range: [min, max], rows, first } => format!(
                "{} is outside the fitted range, {} to {}, in {}, the first on {}: a prediction there is a guess",
                quoted(input),
                rounded(*min),
                rounded(*max),
                counted(*rows, "row"),
                wording.row(*first)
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
            Self::TableInstead => format!(
                "f32 cannot hold this model's own numbers, so it is exported as a table. That gives NaN well outside \
                 the fitted ranges, unless you add {}; {} keeps the model as it is",
                option("clamp"),
                option("f64")
            ),
            Self::CoarseTable { std_devs } => format!(
                "the table is off by up to {} times the standard deviation of a reading, which its error bars leave \
                 out. A smaller {} avoids that",
                rounded(*std_devs),
                option("tolerance")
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

/// The first few rows.
fn listed(rows: &[usize], wording: &dyn Wording) -> String {
    const MOST_NAMED: usize = 10;
    let named: Vec<_> = rows.iter().take(MOST_NAMED).map(|&row| wording.row(row)).collect();
    named.join(", ") + if rows.len() > MOST_NAMED { " and others" } else { "" }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message(&Neutral))
    }
}
