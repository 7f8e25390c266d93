//! The one error type.

use crate::limits::{
    MAX_DEPTH, MAX_INPUTS, MAX_KERNELS, MAX_POINTS, MAX_TARGETS, MODEL_FILE_VERSION,
};
use crate::text::{Neutral, Wording, counted, quoted, quoted_list, rounded};
use std::fmt;

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no fit, model or source.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A kernel expression cannot be read.
    Syntax {
        /// What the parser expected.
        expected: String,
        /// The position of the fault, in characters counted from 1.
        position: usize,
        /// The rest of the text from there.
        found: String,
    },
    /// A kernel expression names more than [`MAX_KERNELS`] kernels.
    TooManyKernels,
    /// A kernel expression is nested deeper than [`MAX_DEPTH`].
    NestedTooDeeply,

    /// A table cannot be read, or its columns cannot serve as they were asked to.
    Table {
        /// The place and the cause, as a sentence.
        cause: String,
        /// The option whose name completes that sentence, if any.
        option: Option<&'static str>,
    },

    /// There are this many inputs, and not 1 to [`MAX_INPUTS`].
    InputCount(usize),
    /// There are this many targets, and not 1 to [`MAX_TARGETS`].
    TargetCount(usize),
    /// These two options, by the tool's names for them, cannot be given together.
    Conflict(&'static str, &'static str),
    /// The time in the row of this index lies before an earlier row's.
    TimeRunsBackwards(usize),
    /// A log has too few different times for a tracker.
    TooFewTimes {
        /// The least number of different times that a tracker needs.
        needed: usize,
        /// The number of different times in the log.
        found: usize,
    },
    /// A tracker cannot have this option, by the tool's name for it.
    NotForATracker(&'static str),
    /// The model cannot be exported with an integer function, for this reason.
    NoIntegers(&'static str),
    /// A tracker's time or target has a transform.
    TransformedTracker,
    /// A fleet has this many units with more than one row, which is too few.
    TooFewUnits(usize),
    /// The number of points is not 1 to [`MAX_POINTS`].
    PointCount,
    /// The series of this name is not as long as the target.
    UnequalLengths(String),
    /// There are too few complete rows.
    TooFewRows {
        /// The number of complete rows that the fit needs.
        needed: usize,
        /// The number of complete rows that were given.
        found: usize,
    },
    /// A value lies outside the domain of its column's transform.
    OutsideDomain {
        /// The transformed column, such as `ln(ohms)`.
        column: String,
        /// The row's index.
        row: usize,
        /// The value.
        value: f64,
    },
    /// A known noise is not positive and finite. If each row has its own noise, this is the row's index.
    InvalidNoise(Option<usize>),
    /// A monotone curve takes one input, but there are this many.
    MonotoneInputs(usize),
    /// Every input is constant. These are their names.
    NoInputVaries(Vec<String>),
    /// The input of this name rises like a clock, but the other inputs cannot do without it.
    InputMayBeAClock(String),
    /// An input is nearly the target, and the other inputs can do without it.
    InputIsTheTarget {
        /// The input's name.
        input: String,
        /// The target's name.
        target: String,
    },
    /// An input has no value in many rows.
    InputCostsRows {
        /// The input's name.
        input: String,
        /// The number of rows in which the input has no value.
        lost: usize,
        /// The number of rows that have a target.
        rows: usize,
    },
    /// The only input stops and goes back as the target moves on, so one input stands for two targets.
    TurnsBack {
        /// The input's name.
        input: String,
        /// The target's name.
        target: String,
        /// The values of the input and the target at the turn.
        at: [f64; 2],
    },
    /// The only input or the target jumps from one end of its range to the other, as an angle does.
    Seam {
        /// The input's name.
        input: String,
        /// The target's name.
        target: String,
        /// The target's value where the input jumps.
        at: f64,
    },
    /// The angle of this name has a transform, or a full turn that is not positive.
    InvalidTurn(String),
    /// The rows are not those of a thermistor.
    NoThermistor,
    /// The polynomial's degree is zero, or too high for the number of inputs.
    Degree {
        /// The number of inputs.
        inputs: usize,
        /// The highest degree that is allowed with that many inputs.
        highest: usize,
    },
    /// A polynomial leaves no row from which to find the noise.
    TooManyCoefficients {
        /// The number of coefficients that the polynomial has.
        coefficients: usize,
        /// The number of complete rows.
        rows: usize,
    },
    /// The rows do not determine the polynomial.
    Undetermined,
    /// The kernel's likelihood cannot be computed from any start.
    UnusableKernel,
    /// No placement of points gives a sparse model.
    NoInducingPoints,

    /// The text is not a model file.
    NotAModelFile,
    /// The model file has this version, which is unknown.
    UnknownVersion(u64),
    /// The model file is damaged, in this way.
    Damaged(String),
    /// The fit gave numbers that are not a valid model, for this reason.
    UnusableFit(String),

    /// A column's values leave the range of the exported scalar.
    OutOfScalarRange {
        /// The column's name.
        column: String,
        /// Whether the scalar is `f32`.
        single: bool,
    },
    /// This option is for a model of one target.
    NeedsOneTarget(&'static str),
    /// The model has no input of this index.
    NoSuchInput(usize),
    /// The inverse was asked of a model whose target is an angle.
    InverseOfAnAngle,
    /// No form of the model works in `f32`.
    NeedsF64,
    /// A process that was fitted elsewhere cannot be a model, for this reason.
    Unusable(String),
    /// The spread is not above 0 and at most 1, or was given for an export that is not learnable.
    InvalidSpread,
    /// The ending of this file's name matches no export language.
    UnknownEnding(String),
    /// An exported table takes one or two inputs, but the model has this many.
    TooManyInputsForATable(usize),
    /// Even the largest table is not within the tolerance of the model.
    TableTooLarge {
        /// The tolerance, in the target's units.
        tolerance: f64,
        /// The number of nodes in the largest table.
        nodes: usize,
    },
    /// The model has no form in fixed point.
    NoFixedPoint {
        /// Whether its kernel would do, but its noise is too small.
        is_too_precise: bool,
        /// Whether the model has few enough inputs for a table, which always has a fixed-point form.
        can_be_a_table: bool,
    },

    /// There is no plot, for this reason.
    NoPlot(String),

    /// The library refused a computation.
    Numerics(picogp::Error),
}

impl Error {
    /// Returns the cause and any advice, with options and rows named as `wording` names them.
    pub fn message(&self, wording: &dyn Wording) -> String {
        let option = |name| wording.option(name);
        match self {
            Self::Syntax { expected, position, found } => {
                let found = if found.is_empty() { "the end".into() } else { quoted(found) };
                format!("expected {expected} at character {position}, but found {found}")
            }
            Self::TooManyKernels => {
                format!("there are more kernels than the limit of {MAX_KERNELS}")
            }
            Self::NestedTooDeeply => {
                format!("parentheses are nested deeper than the limit of {MAX_DEPTH}")
            }
            Self::Table { cause, option: None } => cause.clone(),
            Self::Table { cause, option: Some(name) } => format!("{cause} {}", option(name)),
            Self::NoPlot(reason) => reason.clone(),
            Self::InputCount(0) => "there is no input".into(),
            Self::InputCount(count) => format!(
                "there are {count} inputs and the limit is {MAX_INPUTS}: choose some with {}",
                option("inputs")
            ),
            Self::TargetCount(count) => {
                format!("there are {count} targets, and a model has 1 to {MAX_TARGETS}")
            }
            Self::Conflict(first, second) => {
                format!("{} cannot be used with {}", option(first), option(second))
            }
            Self::TimeRunsBackwards(row) => format!(
                "{}: the time runs backwards. Sort the rows by it, or split the log where its clock started again",
                wording.row(*row)
            ),
            Self::TooFewTimes { needed, found } => format!("a tracker needs readings at {needed} different times, and there are {found}"),
            Self::NotForATracker(other) => format!("{} is not for a model that was fitted with {}", option(other), option("time")),
            Self::NoIntegers(reason) => format!("cannot export with {}: {reason}", option("integer")),
            Self::TransformedTracker => format!("with {}, only the other inputs can have a transform", option("time")),
            Self::TooFewUnits(count) => format!(
                "{} needs at least 3 units with more than one row each, to tell their spread from \
                 the noise, and found {count}",
                option("group")
            ),
            Self::NeedsOneTarget(what) => format!(
                "{} is for one target, and the model has several: choose one with {}",
                option(what),
                option("target")
            ),
            Self::NoSuchInput(index) => format!("the model has no input of the index {index}"),
            Self::PointCount => format!("{} must be from 1 to {MAX_POINTS}", option("points")),
            Self::UnequalLengths(name) => {
                format!("{} and the target have different numbers of rows", quoted(name))
            }
            Self::TooFewRows { needed: needed @ ..=2, found } => {
                format!("a fit needs at least {needed} complete rows, and found {found}")
            }
            Self::TooFewRows { needed, found } => format!(
                "a fit needs at least {needed} complete rows to tell noise from signal, or 2 with a known {}, and found {found}",
                option("noise")
            ),
            Self::OutsideDomain { column, row, value } => format!(
                "{}: {} has no value at {value:?}. It takes only numbers above zero, and sqrt zero too",
                wording.row(*row),
                quoted(column)
            ),
            Self::InvalidNoise(None) => {
                format!("{} must be a standard deviation above zero", option("noise"))
            }
            Self::InvalidNoise(Some(row)) => {
                format!("{}: the noise must be a standard deviation above zero", wording.row(*row))
            }
            Self::MonotoneInputs(count) => format!(
                "{} takes one input, and there are {count}: choose one with {}",
                option("monotone"),
                option("inputs")
            ),
            Self::NoInputVaries(names) => format!(
                "no input varies: every row has the same {}",
                quoted_list(names.iter().map(String::as_str))
            ),
            Self::InputMayBeAClock(name) => format!(
                "{} looks like a clock, but no other column predicts the target. Name the inputs with {}",
                quoted(name),
                option("inputs")
            ),
            Self::InputIsTheTarget { input, target } => format!(
                "{} is nearly the same as {}, so it may be a setting or a clock that the device will not have. Name the \
                 inputs with {}",
                quoted(input),
                quoted(target),
                option("inputs")
            ),
            Self::InputCostsRows { input, lost, rows } => format!(
                "{} has no value in {lost} of {rows} rows, which a model that uses it would lose. Name the inputs with {}",
                quoted(input),
                option("inputs")
            ),
            Self::TurnsBack { input, target, at: [x, y] } => format!(
                "the response turns back: {input} reaches {} where {target} is {}, and then goes the other way, so one \
                 {input} stands for two values of {target}. Keep only the rows on one side of the turn",
                rounded(*x),
                rounded(*y),
                input = quoted(input),
                target = quoted(target)
            ),
            Self::Seam { input, target, at } => format!(
                "{input} jumps from one end of its range to the other where {target} is {}, so one of them is an angle \
                 that wraps. Give its name and its full turn to {}",
                rounded(*at),
                option("angle"),
                input = quoted(input),
                target = quoted(target)
            ),
            Self::InvalidTurn(name) => {
                format!("{} needs a full turn above zero for {}, and takes no transform", option("angle"), quoted(name))
            }
            Self::NoThermistor => "a thermistor's equation takes one input, which is a resistance above zero, and a temperature \
                 in °C or kelvins, at three set points or more and without transforms"
                .into(),
            Self::InverseOfAnAngle => {
                "the target is an angle, which has no inverse: fit the other column as the target instead".into()
            }
            Self::Degree { inputs, highest } => format!(
                "with {} the degree of a polynomial must be from 1 to the limit of {highest}",
                counted(*inputs, "input")
            ),
            Self::TooManyCoefficients { coefficients, rows } => format!(
                "this polynomial has {coefficients} coefficients, and to find the noise too it needs \
                 more rows than that, but there are {rows}: lower the degree"
            ),
            Self::Undetermined => format!(
                "the rows do not determine this polynomial: an input has too few different values for \
                 the degree, or follows from the others. Lower the degree, or choose {}",
                option("inputs")
            ),
            Self::UnusableKernel => {
                "this kernel cannot be evaluated on these rows: try a simpler one".into()
            }
            Self::NoInducingPoints => {
                "no inducing points suit this kernel: try a simpler one".into()
            }
            Self::NotAModelFile => "this is not a model file from `picogp fit`".into(),
            Self::UnknownVersion(version) => format!(
                "the model file has version {version}, and this picogp reads up to {MODEL_FILE_VERSION}: install a \
                 newer picogp"
            ),
            Self::Damaged(how) => {
                format!("the model file is damaged or was edited, so fit it again: {how}")
            }
            Self::UnusableFit(how) => format!("the fit did not give a usable model: {how}"),
            Self::OutOfScalarRange { column, single: true } => format!(
                "{} does not fit f32: fit it in other units, or export with {}",
                quoted(column),
                option("f64")
            ),
            Self::OutOfScalarRange { column, single: false } => {
                format!("{} does not fit f64: fit it in other units", quoted(column))
            }
            Self::NeedsF64 => format!("f32 cannot hold this model: export with {}", option("f64")),
            Self::Unusable(reason) => format!("the process cannot be used: {reason}"),
            Self::UnknownEnding(file) => format!(
                "cannot export to {}: its name must end in .h or .hpp for a C header, .rs for Rust, .zip for an Arduino library or .yaml for ESPHome",
                quoted(file)
            ),
            Self::InvalidSpread => format!(
                "{} goes with {}, and is a share of the span: above 0, and at most 1",
                option("spread"),
                option("learnable")
            ),
            Self::TooManyInputsForATable(count) => {
                format!("{} is for one or two inputs, and the model has {count}", option("table"))
            }
            Self::TableTooLarge { tolerance, nodes } => format!(
                "no table of up to {nodes} nodes is within {}: give a larger {}",
                rounded(*tolerance),
                option("tolerance")
            ),
            Self::NoFixedPoint { is_too_precise, can_be_a_table } => {
                let cause = match is_too_precise {
                    true => "the model's noise is too small for fixed point",
                    false => {
                        "fixed point is for tables, and for the kernels `se` and `se + linear`"
                    }
                };
                let way_out = match (can_be_a_table, is_too_precise) {
                    (true, _) => format!("add {}", option("table")),
                    (false, true) => format!("export without {}", option("fixed-point")),
                    (false, false) => {
                        format!("fit again with one of those as the {}", option("kernel"))
                    }
                };
                format!("{cause}: {way_out}")
            }
            Self::Numerics(cause) => cause.to_string(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message(&Neutral))
    }
}

impl std::error::Error for Error {}

impl From<picogp::Error> for Error {
    fn from(cause: picogp::Error) -> Self {
        Self::Numerics(cause)
    }
}

pub(crate) fn ensure<E>(condition: bool, cause: E) -> Result<(), E> {
    if condition { Ok(()) } else { Err(cause) }
}
