//! From a reading back to the input that gave it.

use crate::error::{Error, Result, ensure};
use crate::scalar::{Real, difference_step, real};
use core::ops::RangeInclusive;

/// The range is first looked at in this many parts. A turn within one of them can go unseen.
const PARTS: usize = 16;

/// Noise can take a reading this many deviations beyond an end, and it still belongs to the range.
const WITHIN_NOISE: f64 = 4.0;

/// A peak or a trough within this many deviations of the reading is a second answer.
const NEAR_TURN: f64 = 2.0;

/// The input that a reading stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Inverse<T> {
    /// The input at which the mean is the reading.
    pub value: T,
    /// Its standard deviation, from the curve's uncertainty and the reading's noise together.
    pub std_dev: T,
}

/// [`Predict::invert`](crate::Predict::invert) for any curve, such as a frozen model that has only a mean.
///
/// `std_dev` gives the standard deviation of a reading at an input. It is called once, and `mean` at
/// most 31 times in `f32` and 45 in `f64`, all within the range.
///
/// ```
/// let radius = picogp::invert(9.0, 0.0..=5.0, |r: f32| r * r, |_| 0.06)?;
/// assert!((radius.value - 3.0).abs() < 1e-6 && (radius.std_dev - 0.01).abs() < 1e-6);
/// # Ok::<(), picogp::Error>(())
/// ```
///
/// # Errors
/// Those of [`Predict::invert`](crate::Predict::invert), with [`Error::NonFiniteMean`] where the curve has
/// no value.
pub fn invert<T: Real>(
    reading: T,
    range: RangeInclusive<T>,
    mean: impl Fn(T) -> T,
    std_dev: impl Fn(T) -> T,
) -> Result<Inverse<T>> {
    let finite = |value: T| ensure(value.is_finite(), Error::NonFiniteMean).map(|()| value);
    invert_checked(reading, range, &|x| finite(mean(x)), &|x| finite(std_dev(x)))
}

/// [`invert`] for functions that say why they have no value.
pub(super) fn invert_checked<T: Real>(
    reading: T,
    range: RangeInclusive<T>,
    mean: &dyn Fn(T) -> Result<T>,
    std_dev: &dyn Fn(T) -> Result<T>,
) -> Result<Inverse<T>> {
    let (low, high) = range.into_inner();
    ensure(reading.is_finite(), Error::NonFiniteTarget)?;
    ensure(low < high && (high - low).is_finite(), Error::InvalidRange)?;
    let curve = Curve { low, high, reading, mean };
    let survey = curve.survey()?;
    let at = match survey.crossing {
        Some(part) => curve.narrow_down(part)?,
        None => survey.nearest,
    };
    let spread = std_dev(at.x)?.abs();
    ensure(at.miss.abs() <= spread * real(WITHIN_NOISE), Error::ReadingOutOfRange)?;
    ensure(survey.highest - survey.lowest > spread + spread, Error::CurveIsFlat)?;
    ensure(
        survey.crossings <= 1 && survey.nearest_turn > spread * real(NEAR_TURN),
        Error::CurveTurnsBack,
    )?;

    // The delta method: an error in the reading is one in the input, over the slope.
    let slope = curve.slope(at.x)?;
    let inverse = Inverse { value: at.x - at.miss / slope, std_dev: spread / slope.abs() };
    // Beyond that, the reading tells less than the range does.
    let is_telling = inverse.std_dev + inverse.std_dev < high - low && inverse.value.is_finite();
    ensure(is_telling, Error::CurveIsFlat).map(|()| inverse)
}

struct Curve<'a, T> {
    low: T,
    high: T,
    reading: T,
    mean: &'a dyn Fn(T) -> Result<T>,
}

/// An input, and the mean there less the reading.
#[derive(Clone, Copy)]
struct Point<T> {
    x: T,
    miss: T,
}

/// What the ends of the parts show. All but the points are misses.
struct Survey<T> {
    crossings: usize,
    /// The last part in which the curve passes the reading.
    crossing: Option<[Point<T>; 2]>,
    nearest: Point<T>,
    /// How near the reading comes to a peak or a trough.
    nearest_turn: T,
    lowest: T,
    highest: T,
}

impl<T: Real> Curve<'_, T> {
    fn at(&self, x: T) -> Result<Point<T>> {
        let miss = (self.mean)(x)? - self.reading;
        ensure(miss.is_finite(), Error::Overflow).map(|()| Point { x, miss })
    }

    fn survey(&self) -> Result<Survey<T>> {
        let (mut last, mut last_rise) = (self.at(self.low)?, T::ZERO);
        let mut survey = Survey {
            crossings: 0,
            crossing: None,
            nearest: last,
            nearest_turn: T::INFINITY,
            lowest: last.miss,
            highest: last.miss,
        };
        for part in 1..PARTS + 1 {
            let left = T::from_count(PARTS - part) / T::from_count(PARTS);
            let next = self.at(self.high - (self.high - self.low) * left)?;
            if (last.miss < T::ZERO) != (next.miss < T::ZERO) {
                (survey.crossings, survey.crossing) = (survey.crossings + 1, Some([last, next]));
            }
            let rise = next.miss - last.miss;
            if rise != T::ZERO {
                if last_rise != T::ZERO && (rise < T::ZERO) != (last_rise < T::ZERO) {
                    survey.nearest_turn = survey.nearest_turn.at_most(last.miss.abs());
                }
                last_rise = rise;
            }
            if next.miss.abs() < survey.nearest.miss.abs() {
                survey.nearest = next;
            }
            survey.lowest = survey.lowest.at_most(next.miss);
            survey.highest = survey.highest.at_least(next.miss);
            last = next;
        }
        Ok(survey)
    }

    /// Halving gives half of the digits, and a straight line through what is left gives the others.
    fn narrow_down(&self, [mut first, mut second]: [Point<T>; 2]) -> Result<Point<T>> {
        for _ in 0..T::DIGITS / 2 {
            let middle = self.at(first.x + (second.x - first.x) * real(0.5))?;
            if (middle.miss < T::ZERO) == (first.miss < T::ZERO) {
                first = middle;
            } else {
                second = middle;
            }
        }
        let share = first.miss / (first.miss - second.miss);
        Ok(Point { x: first.x + (second.x - first.x) * share, miss: T::ZERO })
    }

    /// By a difference, so that every model has one. At an end it is one-sided.
    fn slope(&self, x: T) -> Result<T> {
        let step = (self.high - self.low) * difference_step();
        let below = self.at((x - step).at_least(self.low))?;
        let above = self.at((x + step).at_most(self.high))?;
        Ok((above.miss - below.miss) / (above.x - below.x))
    }
}
