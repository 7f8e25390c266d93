//! The terms that wander without limit.

use super::chain::in_units;
use super::{AnyInput, Chain, Chains, Conversion, Query, Term, check_drift, setter};
use crate::error::{Error, Result, literal};
use crate::identity::Identity;
use crate::kernel::Parameter;
use crate::linalg::Count;
use crate::scalar::{Real, real};

/// The times since `start` of the earlier and the later point, in units of `ticks`.
pub(super) fn ages<T: Real>([a, b]: [AnyInput<'_, T>; 2], start: u64, ticks: u64) -> [T; 2] {
    [a.time.min(b.time), a.time.max(b.time)].map(|time| in_units(time.saturating_sub(start), ticks))
}

fn add_to_first<T: Real>(level: T, states: &mut [T]) -> bool {
    states.first_mut().map(|first| *first += level).is_some()
}

/// An offset that wanders, as a sensor's zero does when it ages.
///
/// With s ≤ t as times since the first reading, in units of `ticks`, its covariance is
/// variance + drift² · s. Its parameters are `"walk.variance"` and `"walk.drift"`.
///
/// ```
/// use picogp::prelude::*;
///
/// let offset = term::RandomWalk::new(0.5_f32, 100).with_variance(0.0);
/// let mut model = DynamicGp::new(offset, Noise::std_dev(0.1));
/// model.observe(1000, 0.0)?;
/// assert_eq!(model.predict(1400).std_dev(), 1.0); // twice as far in four times as long
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RandomWalk<T> {
    variance: T,
    drift: T,
    ticks: u64,
}

impl<T: Real> RandomWalk<T> {
    /// Makes an offset that moves by a standard deviation of `drift` in this many `ticks`. Use this form for literals.
    ///
    /// # Panics
    /// Where [`try_new`](Self::try_new) returns an error.
    #[track_caller]
    pub const fn new(drift: T, ticks: u64) -> Self {
        literal(Self::try_new(drift, ticks))
    }

    /// An offset that moves by a standard deviation of `drift` in this many `ticks`.
    ///
    /// # Errors
    /// [`Error::InvalidDrift`].
    pub const fn try_new(drift: T, ticks: u64) -> Result<Self> {
        match check_drift(drift, ticks) {
            Ok(()) => Ok(Self { variance: T::ONE, drift, ticks }),
            Err(cause) => Err(cause),
        }
    }

    setter! {
        /// Sets the offset's variance at the first reading, which is 1 by default. Use this form for a literal.
        with_variance, try_with_variance, variance, check_variance, InvalidVariance
    }
}

impl<T: Real> Term for RandomWalk<T> {
    type Scalar = T;
    type Input = u64;
    type States = Count<1>;
    const ALWAYS_MOVES: bool = true;
    const NOTES: usize = 0;

    #[inline(always)]
    fn chains(&self, which: Chains, mut visit: impl FnMut(usize, Chain<T>)) {
        visit(
            which.first,
            Chain::Walk {
                len: 1,
                start: [self.variance, T::ZERO],
                drift: self.drift,
                ticks: self.ticks,
            },
        );
    }

    #[inline(always)]
    fn loadings(&self, query: Query<'_, T>, loadings: &mut [T]) -> T {
        loadings.fill(if query.is_rate { T::ZERO } else { T::ONE });
        -T::ZERO
    }

    fn covariance(&self, points: [AnyInput<'_, T>; 2], start: u64) -> T {
        let [earlier, _] = ages(points, start, self.ticks);
        self.variance + self.drift * self.drift * earlier
    }

    fn identify_term(&self, identity: &mut Identity) {
        identity.name("random_walk").ticks(self.ticks).values(&[self.variance, self.drift]);
    }

    fn describe_states(&self, layout: &mut Identity, _: &mut dyn FnMut(T), _: bool) {
        layout.name("random_walk");
    }

    fn convert_states(&self, _: &mut Conversion<'_, T>, _: &mut [T]) {}

    fn add_level(&self, level: T, states: &mut [T], _: bool) -> bool {
        self.variance + self.drift > T::ZERO && add_to_first(level, states)
    }

    fn parameter(&self, index: usize) -> Option<Parameter<T>> {
        let all = [
            Parameter::new("walk.variance", self.variance),
            Parameter::new("walk.drift", self.drift),
        ];
        all.get(index).copied()
    }

    fn set_parameter(&mut self, index: usize, value: T) -> Result<()> {
        *self = match index {
            0 => self.try_with_variance(value)?,
            1 => check_drift(value, self.ticks).map(|()| Self { drift: value, ..*self })?,
            _ => return Err(Error::UnknownParameter),
        };
        Ok(())
    }
}

/// A level whose slope wanders: an integrated random walk, such as the error of a clock.
///
/// Its forecast is a straight line. The slope is measured as the *rise* in `ticks`. With s ≤ t as times
/// since the first reading in those units, its covariance is
/// variance + rise variance · st + drift² · s²(3t − s)/6.
/// Its parameters are `"trend.variance"`, `"trend.rise_variance"` and `"trend.drift"`.
///
/// ```
/// use picogp::prelude::*;
///
/// // A clock's error in milliseconds: it gains up to some 100 an hour, which changes by 1 in an hour.
/// let hour = 3600;
/// let error = term::Trend::new(1.0_f32, hour).with_rise_variance(1e4);
/// let mut model = DynamicGp::new(error, Noise::std_dev(0.5));
/// model.observe_all([(0, 0.0), (hour, 72.0), (2 * hour, 144.0)])?;
/// assert!((model.predict(3 * hour).mean - 216.0).abs() < 0.1);
/// assert!((model.rate(2 * hour)?.mean - 0.02).abs() < 1e-4); // each second
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trend<T> {
    variance: T,
    rise_variance: T,
    drift: T,
    ticks: u64,
}

impl<T: Real> Trend<T> {
    /// Makes a trend whose rise in `ticks` changes by a standard deviation of `drift` in that time. Use this form for
    /// literals.
    ///
    /// # Panics
    /// Where [`try_new`](Self::try_new) returns an error.
    #[track_caller]
    pub const fn new(drift: T, ticks: u64) -> Self {
        literal(Self::try_new(drift, ticks))
    }

    /// A trend whose rise in `ticks` changes by a standard deviation of `drift` in that time. A drift of
    /// zero makes it a straight line.
    ///
    /// # Errors
    /// [`Error::InvalidDrift`].
    pub const fn try_new(drift: T, ticks: u64) -> Result<Self> {
        match check_drift(drift, ticks) {
            Ok(()) => Ok(Self { variance: T::ONE, rise_variance: T::ONE, drift, ticks }),
            Err(cause) => Err(cause),
        }
    }

    setter! {
        /// Sets the level's variance at the first reading, which is 1 by default. Use this form for a literal.
        with_variance, try_with_variance, variance, check_variance, InvalidVariance
    }

    setter! {
        /// Sets the rise's variance at the first reading, which is 1 by default. Use this form for a literal.
        with_rise_variance, try_with_rise_variance, rise_variance, check_variance, InvalidVariance
    }
}

/// The states are the level and the rise.
impl<T: Real> Term for Trend<T> {
    type Scalar = T;
    type Input = u64;
    type States = Count<2>;
    const ALWAYS_MOVES: bool = true;
    const NOTES: usize = 1;

    #[inline(always)]
    fn chains(&self, which: Chains, mut visit: impl FnMut(usize, Chain<T>)) {
        visit(
            which.first,
            Chain::Walk {
                len: 2,
                start: [self.variance, self.rise_variance],
                drift: self.drift,
                ticks: self.ticks,
            },
        );
    }

    #[inline(always)]
    fn loadings(&self, query: Query<'_, T>, loadings: &mut [T]) -> T {
        match loadings {
            [_, rise] if query.is_rate => *rise = in_units(1, self.ticks),
            [level, _] => *level = T::ONE,
            _ => {}
        }
        -T::ZERO
    }

    fn covariance(&self, points: [AnyInput<'_, T>; 2], start: u64) -> T {
        let [s, t] = ages(points, start, self.ticks);
        let bend = self.drift * s * self.drift * s * (t * real(3.0) - s) / real(6.0);
        self.variance + self.rise_variance * s * t + bend
    }

    fn identify_term(&self, identity: &mut Identity) {
        let values = [self.variance, self.rise_variance, self.drift];
        identity.name("trend").ticks(self.ticks).values(&values);
    }

    fn describe_states(&self, layout: &mut Identity, note: &mut dyn FnMut(T), _: bool) {
        layout.name("trend");
        note(T::from_ticks(self.ticks));
    }

    fn convert_states(&self, from: &mut Conversion<'_, T>, states: &mut [T]) {
        let [_, rise] = states else { return };
        *rise *= T::from_ticks(self.ticks) / (from.next_note)();
    }

    fn add_level(&self, level: T, states: &mut [T], _: bool) -> bool {
        self.variance + self.drift > T::ZERO && add_to_first(level, states)
    }

    fn parameter(&self, index: usize) -> Option<Parameter<T>> {
        let all = [
            Parameter::new("trend.variance", self.variance),
            Parameter::new("trend.rise_variance", self.rise_variance),
            Parameter::new("trend.drift", self.drift),
        ];
        all.get(index).copied()
    }

    fn set_parameter(&mut self, index: usize, value: T) -> Result<()> {
        *self = match index {
            0 => self.try_with_variance(value)?,
            1 => self.try_with_rise_variance(value)?,
            2 => check_drift(value, self.ticks).map(|()| Self { drift: value, ..*self })?,
            _ => return Err(Error::UnknownParameter),
        };
        Ok(())
    }
}
