//! Following the input, since the curve may be to blame for an error that comes with a move of the input.

use crate::input::Input;
use crate::scalar::{Real, real};

/// The input has *arrived* at a new set point if it moves this many times as far as it lately did. Set points pass this
/// test if each is held for four readings, and random inputs hardly ever do.
const ARRIVAL: f64 = 14.0;

/// The input roams if it moves this share of its whole range between readings. Random inputs move a third.
const ROAMING: f64 = 0.05;

/// Each input counts this many times as much as the next. With the golden ratio, no two points of a grid
/// get the same position.
const WEIGHT: f64 = 0.618_033_988_749_895;

/// Folds all the sensor inputs into one number, so that the wrapper's size does not grow with the number of inputs.
#[inline(always)]
pub(super) fn position<T: Real>(mut x: impl Input<T>) -> T {
    let inputs = x.sensors_mut().iter();
    let position = inputs.fold(T::ZERO, |position, &input| position * real(WEIGHT) + input);
    // The distance between two positions must not overflow.
    let largest = T::LARGEST * real(0.25);
    if position.abs() > largest {
        core::hint::cold_path();
        return position.at_most(largest).at_least(-largest);
    }
    position
}

/// Returns an input that has this `position`. With a single sensor input, no other input has it.
pub(crate) fn input_at<T: Real, X: Input<T>>(position: T) -> X {
    let filled = |value: T| {
        let mut x = X::ORIGIN;
        x.sensors_mut().fill(value);
        x
    };
    filled(position / self::position(filled(T::ONE)))
}

/// `stride` can be relied on after this many readings.
const SETTLING: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Path<T> {
    pub last: T,
    pub lowest: T,
    pub highest: T,
    /// A mean of the latest moves, in which the last counts for half.
    pub stride: T,
}

impl<T: Real> Path<T> {
    pub const fn starting_at(position: T) -> Self {
        Self { last: position, lowest: position, highest: position, stride: T::ZERO }
    }

    /// Whether the input was held still and has jumped to this `position`. The answer is no while `readings`, the
    /// number learnt so far, is below `SETTLING`.
    pub fn arrives_at(&self, position: T, readings: T) -> bool {
        readings >= real(SETTLING) && self.jumps_to(position)
    }

    pub fn jumps_to(&self, position: T) -> bool {
        (position - self.last).abs() > self.stride * real(ARRIVAL)
    }

    /// Whether this `position` lies clearly outside all those so far.
    pub fn is_beyond(&self, position: T) -> bool {
        let outside = (position - self.highest).at_least(self.lowest - position);
        outside > self.stride * real(ARRIVAL)
    }

    /// Whether the latest readings come from all over the range, so that they can replace the earlier ones.
    pub fn is_roaming(&self) -> bool {
        self.stride > (self.highest - self.lowest) * real(ROAMING)
    }

    #[inline(always)]
    pub fn move_to(&mut self, position: T) {
        self.stride += ((position - self.last).abs() - self.stride) * real(0.5);
        self.lowest = self.lowest.at_most(position);
        self.highest = self.highest.at_least(position);
        self.last = position;
    }
}
