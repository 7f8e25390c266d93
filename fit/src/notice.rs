//! Warnings about a result that is still usable.

use crate::text::{Neutral, Wording, counted, quoted, quoted_list, rounded};
use std::fmt;

/// A row that a fit left out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BadRow {
    /// The row's index.
    pub row: usize,
    /// Why the row was left out.
    pub fault: Fault,
}

/// What is wrong with a row. Each pair is the name of a column and its value there.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fault {
    /// The value is one that sensors give when they have no reading.
    ErrorCode((String, f64)),
    /// An input is far from all its other values, and the target does not follow it.
    FarFromOtherValues((String, f64)),
    /// The column stands still, as at a rail, while another moves on.
    Stuck((String, f64)),
    /// The target is far from what the other rows predict.
    OffTheCurve {
        /// The target's name, and its value in this row.
        target: (String, f64),
        /// The value that the other rows predict, or NaN if they predict nothing there.
        expected: f64,
    },
}

impl BadRow {
    /// Describes the row and its fault, with the row named as `wording` names it.
    pub fn message(&self, wording: &dyn Wording) -> String {
        let is = |(name, value): &(String, f64)| format!("{} is {value}", quoted(name));
        let fault = match &self.fault {
            Fault::ErrorCode(cell) => format!("{}, which looks like an error code", is(cell)),
            Fault::FarFromOtherValues(cell) => {
                format!("{}, far from all its other values", is(cell))
            }
            Fault::Stuck((name, value)) => {
                format!("{} is stuck at {value} while the other columns move on", quoted(name))
            }
            Fault::OffTheCurve { target, expected } if expected.is_nan() => {
                format!("{}, where the curve has no value", is(target))
            }
            Fault::OffTheCurve { target, expected } => {
                format!("{}, where the other rows give {}", is(target), rounded(*expected))
            }
        };
        format!("{}: {fault}", wording.row(self.row))
    }
}

/// A warning about a table, a fit, a query or an export. Its numbers are in the user's units.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// A table has no header, and this line of it, with spaces in it, was taken for one number.
    ReadAsOneNumber(String),
    /// A table has no header, so its columns were taken for those of these names, in order.
    NoHeader(Vec<String>),
    /// This many rows were left out, for a value that is NaN or infinite.
    IncompleteRows(usize),
    /// These inputs never vary, and were left out.
    ConstantInputs(Vec<String>),
    /// The target of this name never varies.
    ConstantTarget(String),
    /// The input of this name only counts the rows, and was left out.
    RowNumber(String),
    /// The input of this name is a clock, and was left out.
    Clock(String),
    /// These rows were left out.
    BadRows(Vec<BadRow>),
    /// A log passes along the input of this name only once, and its noise wanders.
    OneSweep(String),
    /// A tracker's log does not follow the one that it was fitted to.
    StartsAfresh,
    /// A tracker was asked about a time before the end of its fitted log.
    BeforeTheEnd,
    /// Between its rows the model knows next to nothing.
    UselessBetweenRows {
        /// The name of the input along which the gap lies.
        input: String,
        /// The input's value in the gap.
        at: f64,
        /// The standard deviation of the model's mean at that value.
        std_dev: f64,
    },
    /// The residuals run in long streaks.
    Streaks {
        /// The name of the input along which the streaks run.
        input: String,
        /// The correlation between successive residuals.
        correlation: f64,
    },
    /// The band is wide, because few rows say little about the noise.
    FewRows,
    /// The model is hardly better than the target's mean.
    LearntNothing,
    /// The 95% band covers clearly less than 95% of the rows.
    NarrowBand,
    /// The 95% band covers clearly less than 95% of readings that the model was not fitted to.
    NarrowBandElsewhere,
    /// Readings that the model was not fitted to lie so far outside the 95% band that no noise explains them.
    FarOutsideTheBand {
        /// The number of such readings.
        rows: usize,
        /// The index of the first.
        first: usize,
    },
    /// The 95% band covers clearly less than 95% of the readings of a fleet's units that were left out.
    NarrowBandForNewUnits,
    /// The sparse model is clearly worse than an exact one on a sample.
    TooFewPoints {
        /// The most points that the sparse model was allowed.
        points: usize,
        /// The number of rows in the exact model.
        exact_rows: usize,
        /// The exact model's leave-one-out error.
        exact_rmse: f64,
    },

    /// Queries lie outside the domain of an input's transform.
    NoValue {
        /// The transformed input, such as `ln(ohms)`.
        input: String,
        /// The number of such queries.
        rows: usize,
        /// The index of the first such query.
        first: usize,
    },
    /// Queries lie outside the range that was fitted.
    OutsideRange {
        /// The input's name.
        input: String,
        /// The least and the greatest value that was fitted.
        range: [f64; 2],
        /// The number of such queries.
        rows: usize,
        /// The index of the first such query.
        first: usize,
    },

    /// `f32` cannot hold the model or its inputs, so it was exported in `f64`.
    F64Instead,
    /// The exported model assumes more noise than the fit, to cover its own rounding.
    NoiseRaised {
        /// The standard deviation of the noise in the fit.
        fitted: f64,
        /// The standard deviation of the noise in the exported model.
        exported: f64,
    },
    /// `f32` cannot hold the model's own numbers, so it was exported as a table.
    TableInstead,
}

impl Notice {
    /// Returns the notice of these rows, unless there are none.
    pub(crate) fn of_bad_rows(rows: &[BadRow]) -> Option<Self> {
        (!rows.is_empty()).then(|| Self::BadRows(rows.into()))
    }

    /// Returns the finding and any advice, with options and rows named as `wording` names them.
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
            Self::IncompleteRows(count) => {
                format!("skipped {} with NaN or infinity", counted(*count, "row"))
            }
            Self::ConstantInputs(names) => format!(
                "every row has the same {}, which the model therefore leaves out",
                quoted_list(names.iter().map(String::as_str))
            ),
            Self::ConstantTarget(name) => {
                format!("the target {} is constant, so the model always gives that value. Check that it is the right column", quoted(name))
            }
            Self::RowNumber(name) => format!(
                "{} only numbers the rows, so the model leaves it out. Name it in {} to keep it",
                quoted(name),
                option("inputs")
            ),
            Self::Clock(name) => format!(
                "{} is a clock, so the model leaves it out. Name it in {} to keep it",
                quoted(name),
                option("inputs")
            ),
            Self::BadRows(rows) => format!(
                "left out {}: {}. The report says why, and {} keeps them",
                counted(rows.len(), "outlier"),
                listed(rows, wording),
                option("keep-outliers")
            ),
            Self::StartsAfresh => "the times do not follow the fitted log, so the tracker starts afresh, as a device does".into(),
            Self::BeforeTheEnd => "a tracker forecasts only from the end of its fitted log on. To replay earlier times, give their readings too".into(),
            Self::OneSweep(input) => format!(
                "the rows are one sweep along {}, which cannot show hysteresis or a lag. Log the way back too, and fit both",
                quoted(input)
            ),
            Self::UselessBetweenRows { input, at, std_dev } => format!(
                "the model is useless between rows: at {} = {} it is uncertain by {}. Measure there, or \
                 fit a simpler model",
                quoted(input),
                rounded(*at),
                rounded(*std_dev)
            ),
            Self::Streaks { input, correlation } => format!(
                "the residuals run in long streaks along {} (correlation {correlation:.2}): the model misses \
                 a shape in the data",
                quoted(input)
            ),
            Self::FewRows => {
                "so few rows say little about the noise, so the band is wide. To narrow it, take more readings and repeat some".into()
            }
            Self::LearntNothing => {
                "the model predicts hardly better than the target's mean: try other inputs"
                    .into()
            }
            Self::NarrowBand => format!(
                "the error bars are too narrow: try another kernel or more {}",
                option("points")
            ),
            Self::NarrowBandElsewhere => {
                "the error bars are too narrow for these readings: something differs \
                 from the run that was fitted. Fit both runs together, or add the cause as an input"
                    .into()
            }
            Self::FarOutsideTheBand { rows, first } => format!(
                "the reading is far outside the error bars in {}, the first on {}: it was mistyped, or the \
                 sensor does not follow the model there",
                counted(*rows, "row"),
                wording.row(*first)
            ),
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
                "{} is outside the fitted range, {} to {}, in {}, the first on {}, so the band is wider there",
                quoted(input),
                rounded(*min),
                rounded(*max),
                counted(*rows, "row"),
                wording.row(*first)
            ),
            Self::F64Instead => "f32 has too few digits for this model or its inputs, so the source computes in f64 and takes \
                 f64 inputs. To get f32, subtract any large offset from the table's columns"
                .into(),
            Self::NoiseRaised { fitted, exported } => format!(
                "the exported model cannot resolve a noise as small as {}, so its error bars assume {}",
                rounded(*fitted),
                rounded(*exported)
            ),
            Self::TableInstead => format!(
                "f32 cannot hold this model's own numbers, so it is exported as a table. That gives NaN well outside \
                 the fitted ranges, unless you add {}; {} keeps the model as it is",
                option("clamp"),
                option("f64")
            ),
        }
    }
}

/// Names the first few rows.
fn listed(rows: &[BadRow], wording: &dyn Wording) -> String {
    const MOST_NAMED: usize = 10;
    let named: Vec<_> = rows.iter().take(MOST_NAMED).map(|bad| wording.row(bad.row)).collect();
    named.join(", ") + if rows.len() > MOST_NAMED { " and others" } else { "" }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message(&Neutral))
    }
}
