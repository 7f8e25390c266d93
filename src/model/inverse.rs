//! From a reading back to the input that gave it.

use crate::error::{Error, Result, ensure};
use crate::scalar::{Real, difference_step, real};
use core::ops::RangeInclusive;

/// The number of equal parts in which the range is first surveyed. Two turns within one part can go unseen.
const PARTS: usize = 16;

/// The number of points in the survey: the ends of the parts, and a point just inside each end of the range, which
/// shows a turn in the first or last part.
const POINTS: usize = PARTS + 3;

/// Noise can take a reading this many deviations beyond an end, and it still belongs to the range.
const WITHIN_NOISE: f64 = 4.0;

/// An input whose mean is within this many deviations of the reading may be the true one. Noise goes further once
/// in 2,000 readings.
const POSSIBLE: f64 = 3.5;

/// On a straight curve every possible input lies within this many deviations of the answer. Where a
/// possible input lies further off, the answer's deviation grows by half of the excess, so that a
/// long plateau is within about two deviations.
const REACH: f64 = 4.0;

/// The far end of a plateau is found to within this many halvings of the last stride.
const EDGE_HALVINGS: usize = 3;

/// A part that rises or falls by less than this many deviations counts as level, so that rounding on
/// a plateau is not taken for a turn.
const LEVEL: f64 = 1e-3;

/// The input that a reading stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Inverse<T> {
    /// The input at which the mean is the reading.
    pub value: T,
    /// The standard deviation of `value`, from the curve's uncertainty and the reading's noise together.
    pub std_dev: T,
}

/// Does what [`Predict::invert`](crate::Predict::invert) does, for any curve, such as a frozen model
/// that has only a mean.
///
/// `std_dev` gives the standard deviation of a reading at an input, and is called three times. `mean` is called
/// at most 31 times in `f32` and 45 in `f64`, unless the curve flattens beside the answer. All calls are within the range.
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

/// Does the work of [`invert`], with functions that return an error where they have no value.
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
    let parts = || survey.iter().zip(survey.iter().skip(1)).map(|(&from, &to)| [from, to]);
    let crossings = || parts().filter(|[from, to]| (from.miss < T::ZERO) != (to.miss < T::ZERO));
    let nearer = |a: Probe<T>, b: &Probe<T>| if b.miss.abs() < a.miss.abs() { *b } else { a };
    let at = match crossings().last() {
        Some(part) => curve.narrow_down(part)?,
        None => survey.iter().fold(survey[0], nearer),
    };

    let spread = std_dev(at.x)?.abs();
    let (lowest, highest) =
        survey.iter().fold((T::INFINITY, -T::INFINITY), |(lowest, highest), point| {
            (lowest.at_most(point.miss), highest.at_least(point.miss))
        });
    ensure(at.miss.abs() <= spread * real(WITHIN_NOISE), Error::ReadingOutOfRange)?;
    ensure(highest - lowest > spread + spread, Error::CurveIsFlat)?;
    let ends = [(low, std_dev(low)?.abs()), (high, std_dev(high)?.abs())];
    let noise = Noise { x: at.x, spread, ends };
    let is_alone = crossings().count() <= 1 && !has_another_branch(&survey, &noise);
    ensure(is_alone, Error::CurveTurnsBack)?;

    // The delta method: the error in the input is the error in the reading divided by the slope.
    let slope = curve.slope(at.x)?;
    let (value, straight) = (at.x - at.miss / slope, spread / slope.abs());
    // Once the deviation reaches half of the range, the reading tells less than the range itself does.
    let is_telling = |std_dev: T| std_dev + std_dev < high - low;
    ensure(is_telling(straight) && value.is_finite(), Error::CurveIsFlat)?;
    let reach = straight * real(REACH);
    // Where the noise grows, there can be more possible inputs beyond a stretch of impossible ones.
    let possible = survey.iter().filter(|point| noise.allows(**point)).map(|point| point.x - value);
    let (down, up) =
        possible.fold((-reach, reach), |(down, up), by| (down.at_most(by), up.at_least(by)));
    let furthest =
        curve.furthest(value, down, &noise)?.at_least(curve.furthest(value, up, &noise)?);
    let std_dev = straight + (furthest - reach).at_least(T::ZERO) * real(0.5);
    ensure(is_telling(std_dev), Error::CurveIsFlat).map(|()| Inverse { value, std_dev })
}

/// Whether the reading may come from beyond a peak or a trough, or from one itself.
fn has_another_branch<T: Real>(survey: &[Probe<T>; POINTS], noise: &Noise<T>) -> bool {
    let width = (survey[POINTS - 1].x - survey[0].x) / T::from_count(PARTS);
    let level = noise.spread * real(LEVEL);
    // The turns that are nearest to the answer on either side.
    let (mut before, mut after, mut last_slope) = (-T::INFINITY, T::INFINITY, T::ZERO);
    for (point, next) in survey.iter().zip(survey.iter().skip(1)) {
        let rise = next.miss - point.miss;
        let slope = if rise.abs() > level { rise / (next.x - point.x) } else { T::ZERO };
        if slope != T::ZERO && last_slope != T::ZERO && (slope < T::ZERO) != (last_slope < T::ZERO)
        {
            // The turn itself lies between the points, and can be further out by a part's whole rise.
            let overshoot = slope.abs().at_least(last_slope.abs()) * width;
            let short_by = if slope < T::ZERO { -point.miss } else { point.miss };
            if short_by >= -noise.limit_at(point.x)
                && short_by <= overshoot + noise.limit_at(point.x)
            {
                return true;
            }
            if point.x < noise.x { before = point.x } else { after = after.at_most(point.x) }
        }
        last_slope = if slope == T::ZERO { last_slope } else { slope };
    }
    survey.iter().any(|point| (point.x < before || point.x > after) && noise.allows(*point))
}

/// A reading's standard deviation at the answer and at both ends of the range. It is interpolated
/// linearly between them.
struct Noise<T> {
    x: T,
    spread: T,
    ends: [(T, T); 2],
}

impl<T: Real> Noise<T> {
    /// Returns how far the mean at `x` may be from the reading for `x` to be a possible input.
    fn limit_at(&self, x: T) -> T {
        let (end, at_end) = if x < self.x { self.ends[0] } else { self.ends[1] };
        let share = if x == self.x { T::ZERO } else { (x - self.x) / (end - self.x) };
        (self.spread + (at_end - self.spread) * share) * real(POSSIBLE)
    }

    fn allows(&self, point: Probe<T>) -> bool {
        point.miss.abs() <= self.limit_at(point.x)
    }
}

struct Curve<'a, T> {
    low: T,
    high: T,
    reading: T,
    mean: &'a dyn Fn(T) -> Result<T>,
}

/// An input, and the mean there less the reading.
#[derive(Clone, Copy)]
struct Probe<T> {
    x: T,
    miss: T,
}

impl<T: Real> Curve<'_, T> {
    fn at(&self, x: T) -> Result<Probe<T>> {
        let miss = (self.mean)(x)? - self.reading;
        ensure(miss.is_finite(), Error::Overflow).map(|()| Probe { x, miss })
    }

    fn survey(&self) -> Result<[Probe<T>; POINTS]> {
        let mut survey = [Probe { x: self.low, miss: T::ZERO }; POINTS];
        for (index, point) in survey.iter_mut().enumerate() {
            let left = match index {
                0 => T::ONE,
                1 => T::ONE - difference_step(),
                _ if index == POINTS - 2 => difference_step(),
                _ => T::from_count((PARTS + 1).saturating_sub(index)) / T::from_count(PARTS),
            };
            *point = self.at((self.high - (self.high - self.low) * left).at_least(self.low))?;
        }
        Ok(survey)
    }

    /// Returns how far the possible inputs extend from `value`, in the direction of `stride`. The result is zero unless
    /// they reach at least as far as `stride`.
    fn furthest(&self, value: T, stride: T, noise: &Noise<T>) -> Result<T> {
        let within_range = |x: T| x.at_least(self.low).at_most(self.high);
        let (mut inside, mut outside) = (value, within_range(value + stride));
        // The stride doubles until it leaves the possible inputs, which takes at most as many steps
        // as a number has digits.
        for _ in 0..T::DIGITS {
            if outside == inside || !noise.allows(self.at(outside)?) {
                break;
            }
            (inside, outside) = (outside, within_range(outside + (outside - value)));
        }
        if inside == value {
            return Ok(T::ZERO);
        }
        for _ in 0..EDGE_HALVINGS {
            let middle = inside + (outside - inside) * real(0.5);
            if noise.allows(self.at(middle)?) { inside = middle } else { outside = middle }
        }
        Ok((outside - value).abs())
    }

    /// Finds where the curve crosses the reading between two probes. Bisection makes the curve nearly straight between
    /// them, and two steps of linear interpolation then give the remaining digits.
    fn narrow_down(&self, [mut first, mut second]: [Probe<T>; 2]) -> Result<Probe<T>> {
        let between = |a: Probe<T>, b: Probe<T>, share: T| a.x + (b.x - a.x) * share;
        let crossing = |a: Probe<T>, b: Probe<T>| between(a, b, a.miss / (a.miss - b.miss));
        for left in (0..T::DIGITS / 2 - PARTS.ilog2()).rev() {
            let x =
                if left > 0 { between(first, second, real(0.5)) } else { crossing(first, second) };
            let next = self.at(x.at_most(self.high))?;
            if (next.miss < T::ZERO) == (first.miss < T::ZERO) {
                first = next;
            } else {
                second = next;
            }
        }
        Ok(Probe { x: crossing(first, second).at_most(self.high), miss: T::ZERO })
    }

    /// Returns the slope at `x` from a finite difference, which works for every model. At an end of the range the
    /// difference is one-sided.
    fn slope(&self, x: T) -> Result<T> {
        let step = (self.high - self.low) * difference_step();
        let below = self.at((x - step).at_least(self.low))?;
        let above = self.at((x + step).at_most(self.high))?;
        Ok((above.miss - below.miss) / (above.x - below.x))
    }
}
