//! The one error type.

use core::fmt;

/// A result whose error is a picogp [`Error`].
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// Declares each cause once: its sentence is both the documentation and the message.
macro_rules! causes {
    ($($cause:ident => $message:literal,)*) => {
        /// Why a call was refused. A model that returns an error is as it was before the call,
        /// with the exceptions that [`Model`](crate::Model) names.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[non_exhaustive]
        pub enum Error {
            $(#[doc = $message] $cause,)*
        }

        impl Error {
            const fn message(self) -> &'static str {
                match self {
                    $(Self::$cause => $message,)*
                }
            }
        }
    };
}

causes! {
    NonFiniteInput => "an input is NaN or infinite",
    NonFiniteTarget => "a target is NaN or infinite",
    NonFiniteMean => "a mean is NaN or infinite",
    NonFiniteCovariance => "a covariance is NaN or infinite",
    Overflow => "a result is not finite: scale the inputs and targets, or narrow the prior",
    PrecisionLost => "precision is lost: the noise is too small for inputs this close together",
    Full => "the model is full",
    TimeRunsBackwards => "the time is earlier than the last reading's",
    GapTooLong => "the time is further after the last reading's than the longest gap that was set",
    NoInducingPoints => "the sparse model has no inducing points",
    NotEnoughData => "there are too few readings or candidates",
    IndexOutOfRange => "an index is out of range",
    ReadingsHaveFaded => "the model forgets, so its readings no longer count in full",
    ReadingsChanged => "a batch gave other readings the second time through; those before the bad one were learnt",
    Busy => "the snapshot's spare copy is still being read or written",

    AbsurdReading => "the reading is further from the unit's curve than this sensor can be",
    SlippedDecimalPoint => "the reference is ten times too large or too small for the unit's curve",

    ReadingOutOfRange => "the reading is outside the range of the curve",
    CurveIsFlat => "the curve is too flat there for the reading to tell the input",
    CurveTurnsBack => "the curve turns back, so the reading fits more than one input",

    InvalidNoise => "the noise must be finite and not negative",
    InvalidLengthscale => "a lengthscale must be positive, with a square well within range",
    InvalidVariance => "a variance must be finite and not negative",
    InvalidPeriod => "a period must be finite and positive",
    InvalidAlpha => "alpha must be finite and positive",
    InvalidOffset => "a polynomial's offset must be finite and not negative",
    InvalidRange => "a range must be finite, with its lower end below its upper end",
    InvalidForgetting => "a forgetting factor must be between 0.5 and 1",
    InvalidJitter => "the jitter must be above 0 and below 1",
    InvalidDrift => "a drift must be finite and not negative, over at least one tick",
    InvalidCoverage => "a band's coverage must be between 0.5 and 0.9999",
    InvalidScaling => "a scale must be finite and positive, and a centre finite",
    InvalidTolerance => "a tolerance must be finite and positive",

    NotSymmetric => "the matrix is not symmetric",
    NotPositiveSemiDefinite => "the matrix has a negative eigenvalue",
    Singular => "the covariance is singular",

    UnknownParameter => "no hyperparameter has that name or index",
    WrongParameterCount => "the number of hyperparameters does not fit the model or the tuner",
    InvalidBounds => "bounds must be finite and positive, and contain the starting value",

    InvalidName => "a static's name must be ASCII capitals, digits and underscores, and start with a capital",
    InputsTooFarFromZero => "f32 cannot resolve inputs this far from zero: subtract an origin from them",
    OutsideTable => "an input is outside the range of the table",
    TableTooSmall => "no table that fits the buffer is within the tolerance",
    NoFixedPointForm => "fixed point needs a squared exponential, with or without a straight trend, whose points lie within 280 lengthscales",

    BufferTooSmall => "the buffer is shorter than the saved model",
    NotASavedModel => "the bytes are erased or are not a saved model",
    UnsupportedVersion => "the model was saved in a newer format",
    Corrupt => "the saved model is damaged",
    DifferentScalar => "the model was saved with another scalar type",
    DifferentModel => "the saved model is of another kind or size",
    DifferentPrior => "the model was saved with another kernel, mean, prior or hyperparameter",
    NotInRecord => "the record does not hold what this change of the model needs",
    InvalidFlashRange => "the range must be two or more whole pages within the flash",
    FlashTooSmall => "the range of flash has no room for two records of this size",
    NotWritten => "the flash does not hold what was written to it",
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl core::error::Error for Error {}

#[inline(always)]
pub(crate) const fn ensure(condition: bool, cause: Error) -> Result<()> {
    if condition { Ok(()) } else { Err(cause) }
}

/// Unwraps the result of checking a literal argument. An error panics, which in a `const` or `static` fails the build.
#[track_caller]
pub(crate) const fn literal<T: Copy>(checked: Result<T>) -> T {
    match checked {
        Ok(value) => value,
        Err(cause) => panic!("{}", cause.message()),
    }
}
