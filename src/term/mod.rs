//! The parts that a [`DynamicGp`](crate::DynamicGp) adds up.
//!
//! | Term | Is | States |
//! |---|---|---|
//! | [`Weights`] | wᵀφ(x) for any feature map, with weights that are fixed or drift | F |
//! | [`RandomWalk`] | an offset that wanders without limit | 1 |
//! | [`Trend`] | a level whose slope wanders, as a clock's error does | 2 |
//! | [`Matern`] | a disturbance that comes and goes | 1 to 3 |
//! | [`Cycle`] | H harmonics of a period, fixed or slowly changing | 2H |
//!
//! Times and lengthscales are in `u64` ticks of any clock. A sum's input is that time, or
//! `(time, inputs)` if it has [`Weights`].
//!
//! ```
//! use picogp::prelude::*;
//!
//! let (hour, day) = (3600, 86_400.0); // in seconds
//! let bumps = features::Splines::<f32, 8>::new(-10.0..=60.0);
//! let curve = term::Weights::new(bumps, WeightPrior::variance(1.0));
//! let offset = term::RandomWalk::new(0.01, hour);
//! let daily = term::Cycle::<_, 2>::new(day).with_variance(0.04);
//! let mut model = DynamicGp::new(curve + offset + daily, Noise::std_dev(0.05));
//!
//! let (now, celsius) = (1_800_000_000, 21.5);
//! model.observe((now, celsius), 0.3)?;
//! assert!((model.predict((now + hour, celsius)).mean - 0.3).abs() < 0.01);
//! # Ok::<(), picogp::Error>(())
//! ```
//!
//! A parameter's name starts with the name of its term, as `"walk.drift"` does.
//!
//! As with kernels, constructors for literals are `const` and panic on a bad value, and each has a
//! `try_` twin.

mod as_kernel;
mod chain;
mod cycle;
mod inputs;
mod matern;
mod sum;
mod walk;
mod weights;

pub use as_kernel::AsKernel;
pub(crate) use chain::{Chain, Transition};
pub use cycle::Cycle;
pub(crate) use cycle::PERIOD;
pub(crate) use inputs::{AnyInput, TermInput};
pub use matern::Matern;
pub use sum::{Sum, WithMean};
pub use walk::{RandomWalk, Trend};
pub use weights::Weights;

use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::kernel::Parameter;
use crate::linalg::{Length, Vector};
use crate::scalar::{Compensated, Real, const_ops};

/// A term of a [`DynamicGp`](crate::DynamicGp), or a sum of them.
///
/// Its value is m(t, x) + h(t, x)ᵀs: a known mean, and *loadings* h times *states* s that change at random.
/// Other crates cannot name the types that its hidden methods take, so the trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a term of a dynamic model",
    note = "a `TemporalGp` takes Matern12, Matern32 or Matern52 of one input; wrap a feature map in `term::Weights`"
)]
pub trait Term {
    /// `f32` or `f64`.
    type Scalar: Real;
    /// A `u64` timestamp, or [a timestamp with sensor inputs](crate::Timed).
    type Input: TermInput<Self::Scalar>;

    #[doc(hidden)]
    type States: Length;
    /// The number of terms in this sum, or 1 for a single term.
    #[doc(hidden)]
    const COUNT: usize = 1;

    /// Whether the term is the kernel of a [`TemporalGp`](crate::TemporalGp), whose records are of a kind of their own.
    #[doc(hidden)]
    const IS_TEMPORAL: bool = false;

    /// Whether the term holds [`Weights`]. `ALWAYS_MOVES` is whether it holds only walks, trends and Matérn terms.
    #[doc(hidden)]
    const HAS_WEIGHTS: bool = false;
    #[doc(hidden)]
    const ALWAYS_MOVES: bool = false;

    /// Visits the term's chains of states from left to right, each with the index of its first state.
    #[doc(hidden)]
    fn chains(&self, which: Chains, visit: impl FnMut(usize, Chain<Self::Scalar>));

    /// Writes h into zeroed `loadings`, and returns m. A term without a mean returns −0, since adding −0 changes no bit
    /// and the compiler drops the addition.
    #[doc(hidden)]
    fn loadings(
        &self,
        query: Query<'_, Self::Scalar>,
        loadings: &mut [Self::Scalar],
    ) -> Self::Scalar;

    /// Returns the variance of what the term's features cannot express, if the states have these means.
    #[doc(hidden)]
    #[inline(always)]
    fn variance_beyond(
        &self,
        _: Query<'_, Self::Scalar>,
        _: &[Compensated<Self::Scalar>],
    ) -> Self::Scalar {
        -Self::Scalar::ZERO
    }

    /// Returns the prior covariance of two points by the term's formula, if the first reading is at the time `start`.
    #[doc(hidden)]
    fn covariance(&self, points: [AnyInput<'_, Self::Scalar>; 2], start: u64) -> Self::Scalar;

    #[doc(hidden)]
    fn identify_term(&self, identity: &mut Identity);

    /// How many numbers `describe_states` passes to `note`.
    #[doc(hidden)]
    const NOTES: usize;

    /// Describes the states for a saved record. `layout` gets what the states are, and `note` gets the *notes*: the
    /// numbers that set their units and their origin. With `lists_means` the notes also hold each `with_mean`, as they
    /// do in version 2 of a record.
    #[doc(hidden)]
    fn describe_states(
        &self,
        layout: &mut Identity,
        note: &mut dyn FnMut(Self::Scalar),
        lists_means: bool,
    );

    /// Converts `states` that were saved by a term with the same layout but other notes into this term's states.
    #[doc(hidden)]
    fn convert_states(&self, from: &mut Conversion<'_, Self::Scalar>, states: &mut [Self::Scalar]);

    /// The sum of all that `with_mean` has added.
    #[doc(hidden)]
    fn constant(&self) -> Self::Scalar {
        Real::ZERO
    }

    /// Changes the `states` so that the term's value rises by `level` everywhere, and returns whether that was
    /// possible. States that fade would not hold the level for long, so they take it only if `may_fade` is true.
    #[doc(hidden)]
    fn add_level(
        &self,
        _level: Self::Scalar,
        _states: &mut [Self::Scalar],
        _may_fade: bool,
    ) -> bool {
        false
    }

    /// Returns the parameter at `index`, as in [`Hyperparameters`](crate::kernel::Hyperparameters).
    #[doc(hidden)]
    fn parameter(&self, index: usize) -> Option<Parameter<Self::Scalar>>;

    #[doc(hidden)]
    fn set_parameter(&mut self, index: usize, value: Self::Scalar) -> Result<()>;
}

pub(crate) use private::{Chains, Conversion, Query, Subject};

mod private {
    /// Which chains of a term are wanted.
    #[derive(Clone, Copy, Debug)]
    pub struct Chains {
        /// The index of the term's first state.
        pub first: usize,
        /// Whether the term may leave out the chains that stay still.
        pub only_moving: bool,
        /// Whether a visit is so little code that it may be repeated for each state, in place of a loop.
        pub is_brief: bool,
    }

    impl Chains {
        pub const ALL: Self = Self { first: 0, only_moving: false, is_brief: false };
        pub const MOVING: Self = Self { only_moving: true, ..Self::ALL };
    }

    /// What is asked of a sum of terms.
    #[derive(Clone, Copy, Debug)]
    pub struct Query<'a, T> {
        pub at: super::AnyInput<'a, T>,
        /// The index from the left of the only term that is wanted, or `None` for all the terms.
        pub only: Option<usize>,
        /// Whether the derivative by time is wanted, in place of the value.
        pub is_rate: bool,
    }

    impl<'a, T> Query<'a, T> {
        /// Asks for the value of all the terms.
        #[inline(always)]
        pub fn value(at: super::AnyInput<'a, T>) -> Self {
            Self { at, only: None, is_rate: false }
        }
    }

    /// What a term needs to take over saved states.
    #[allow(missing_debug_implementations, reason = "it is unnameable outside")]
    pub struct Conversion<'a, T> {
        /// Gives the saved terms' notes in order.
        pub next_note: &'a mut dyn FnMut() -> T,
        /// The time that the states are for.
        pub time: u64,
        pub subject: Subject,
        /// Whether the notes hold each `with_mean`.
        pub lists_means: bool,
        /// The sum of the `with_mean` constants that have been read from the notes so far.
        pub constant: T,
    }

    /// What is being converted.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Subject {
        Mean,
        /// A direction of the covariance, which ignores changes of origin.
        Direction,
        /// Nothing is converted. Instead, a term whose notes hold the saved prior writes that prior's variances over
        /// the states.
        SavedVariances,
    }
}

/// The prior mean m(t, x) of all the terms.
pub(crate) fn known_mean<P: Term>(terms: &P, at: AnyInput<'_, P::Scalar>) -> P::Scalar {
    terms.loadings(Query::value(at), &mut { Vector::<P::Scalar, P::States>::ZERO })
}

/// All the parameters, in order.
pub(crate) fn parameters<P: Term>(terms: &P) -> impl Iterator<Item = Parameter<P::Scalar>> {
    (0..usize::MAX).map_while(|index| terms.parameter(index))
}

const fn check_variance<T: Real>(variance: T) -> Result<()> {
    ensure(const_ops::is_non_negative(variance), Error::InvalidVariance)
}

/// Checks that a drift of `std_dev` in this many `ticks` is valid.
const fn check_drift<T: Real>(std_dev: T, ticks: u64) -> Result<()> {
    let is_in_range = const_ops::is_finite(const_ops::multiply(std_dev, std_dev));
    ensure(const_ops::is_non_negative(std_dev) && is_in_range && ticks > 0, Error::InvalidDrift)
}

/// An infinite lengthscale is allowed, and means that nothing changes.
const fn check_lengthscale<T: Real>(lengthscale: T) -> Result<()> {
    ensure(const_ops::less(T::SMALLEST, lengthscale), Error::InvalidLengthscale)
}

/// Defines a setter for literals and its `try_` twin, for a field that a `check` guards.
macro_rules! setter {
    ($(#[$doc:meta])* $with:ident, $try_with:ident, $field:ident, $check:ident, $cause:ident) => {
        $(#[$doc])*
        ///
        /// # Panics
        /// Where its `try_` twin returns an error.
        #[track_caller]
        pub const fn $with(self, $field: T) -> Self {
            $crate::error::literal(self.$try_with($field))
        }

        #[doc = concat!("[`", stringify!($with), "`](Self::", stringify!($with), ") for a value known at run time.")]
        ///
        /// # Errors
        #[doc = concat!("[`Error::", stringify!($cause), "`](crate::Error).")]
        pub const fn $try_with(self, $field: T) -> $crate::Result<Self> {
            match super::$check($field) {
                Ok(()) => Ok(Self { $field, ..self }),
                Err(cause) => Err(cause),
            }
        }
    };
}
use setter;
