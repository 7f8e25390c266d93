//! One climb to a local maximum by BFGS within bounds, as a state machine that asks for one point at a time.
//!
//! Written here because the optimiser crates allocate, and cannot pause between evaluations.

use super::Stop;
use crate::linalg::{add_multiple, dot};
use crate::scalar::{Real, real};
use core::array;

/// A step must gain this share of what the slope promised (Armijo's rule).
const SUFFICIENT_GAIN: f64 = 1e-4;
/// A climb has converged when its slope is below this. It is the fourth root of the ε of `f64`, and serves `f32` too,
/// where a plateau far from the top can be flatter than the root of the ε of `f32`.
const FLAT: f64 = 1.0 / 8192.0;
/// A step counts as slow if it gains less than this share of the value: a hundred times the ε of `f64`.
const NEGLIGIBLE_GAIN: f64 = 100.0 * f64::EPSILON;
const MOST_SLOW_STEPS: u8 = 3;
/// The most steps in a row that may gain too little to show in the values. Strides double on a plateau, and
/// from [`FLAT`] it takes 13 to reach a length of 1, and some more to gain. At the top, such steps only
/// follow the rounding of the gradient.
const MOST_BLIND_STEPS: u8 = 20;

/// The lower and upper limit of each coordinate. Equal limits fix the coordinate.
pub(super) type Bounds<T, const P: usize> = [[T; 2]; P];

#[derive(Clone, Debug)]
pub(super) struct Climb<T, const P: usize> {
    /// Where to evaluate next.
    pub trial: [T; P],
    /// The highest point so far. Its value is −∞ before the first evaluation.
    point: [T; P],
    value: T,
    gradient: [T; P],
    /// The estimate of the inverse Hessian of −value.
    inverse: [[T; P]; P],
    /// Whether `inverse` holds no curvature yet.
    is_fresh: bool,
    is_at_bound: bool,
    slow_steps: u8,
    /// The last value that was clearly higher than the record before it. `blind_steps` counts the steps since then.
    record: T,
    blind_steps: u8,
}

impl<T: Real, const P: usize> Climb<T, P> {
    pub fn new(start: [T; P]) -> Self {
        Self {
            trial: start,
            point: start,
            value: -T::INFINITY,
            gradient: [T::ZERO; P],
            inverse: [[T::ZERO; P]; P],
            is_fresh: true,
            is_at_bound: false,
            slow_steps: 0,
            record: -T::INFINITY,
            blind_steps: 0,
        }
    }

    /// Takes the value and gradient at `trial`, if there are any, and chooses the next trial or stops.
    /// `rounding` is how far that value may be off.
    pub fn advance(
        &mut self,
        result: Option<(T, [T; P])>,
        rounding: T,
        bounds: &Bounds<T, P>,
    ) -> Option<Stop> {
        let step: [T; P] = array::from_fn(|i| self.trial[i] - self.point[i]);
        let promised = dot(&self.gradient, &step);
        let is_first = !self.value.is_finite();
        self.blind_steps = self.blind_steps.saturating_add(1);
        let gain = result.map(|(value, gradient)| self.gain(value, rounding, &gradient, &step));
        match result.zip(gain) {
            None if is_first => return Some(Stop::Failed),
            Some(((value, gradient), gain))
                if gain > promised.at_least(T::ZERO) * real(SUFFICIENT_GAIN) =>
            {
                let is_slow = gain <= real::<T>(NEGLIGIBLE_GAIN) * (T::ONE + value.abs());
                self.slow_steps = if is_slow { self.slow_steps.saturating_add(1) } else { 0 };
                if value > self.record + rounding {
                    (self.record, self.blind_steps) = (value, 0);
                }
                let change = array::from_fn(|i| self.gradient[i] - gradient[i]);
                (self.point, self.value, self.gradient) = (self.trial, value, gradient);
                if is_first { self.reset() } else { self.learn_curvature(step, change) }
            }
            _ if self.blind_steps > MOST_BLIND_STEPS => return self.stop(Stop::NoProgress),
            _ if promised > T::ZERO && largest(&step) > T::EPSILON.sqrt() => {
                // Step back to the top of the parabola that fits both values and the slope, but
                // keep 10% to 50% of the step.
                let top = |(value, _)| promised * real(0.5) / (promised + self.value - value);
                let share = result.map_or(real(0.25), top).at_least(real(0.1)).at_most(real(0.5));
                self.trial = array::from_fn(|i| self.point[i] + step[i] * share);
                return None;
            }
            _ if self.is_fresh => return self.stop(Stop::NoProgress),
            _ => self.reset(),
        }
        self.aim(bounds)
    }

    /// Returns how much higher the trial is than `point`. Where the two values are too close to tell apart, the gain is
    /// estimated from the slopes at both ends, which carries `f32` across the plateaus that `f64` crosses.
    fn gain(&self, value: T, rounding: T, gradient: &[T; P], step: &[T; P]) -> T {
        if (value - self.value).abs() > rounding {
            return value - self.value;
        }
        (dot(&self.gradient, step) + dot(gradient, step)) * real(0.5)
    }

    fn stop(&self, reason: Stop) -> Option<Stop> {
        Some(if self.is_at_bound { Stop::AtBound } else { reason })
    }

    /// Falls back to the gradient's direction.
    fn reset(&mut self) {
        self.set_inverse(T::ONE / largest(&self.gradient).at_least(T::ONE));
        self.is_fresh = true;
    }

    fn set_inverse(&mut self, scale: T) {
        for (i, row) in self.inverse.iter_mut().enumerate() {
            *row = array::from_fn(|j| if i == j { scale } else { T::ZERO });
        }
    }

    fn learn_curvature(&mut self, step: [T; P], change: [T; P]) {
        let change: [T; P] =
            array::from_fn(|i| if step[i] == T::ZERO { T::ZERO } else { change[i] });
        let (curvature, size) = (dot(&step, &change), dot(&change, &change));
        if curvature <= real::<T>(FLAT * FLAT) * (size * dot(&step, &step)).sqrt() {
            // The slope is not easing yet, so double the stride.
            self.inverse.as_flattened_mut().iter_mut().for_each(|entry| *entry *= real(2.0));
            return;
        }
        if core::mem::take(&mut self.is_fresh) {
            self.set_inverse(curvature / size);
        }
        let moved: [T; P] = array::from_fn(|i| dot(&self.inverse[i], &change) / curvature);
        let stretch = (T::ONE + dot(&change, &moved)) / curvature;
        for (i, row) in self.inverse.iter_mut().enumerate() {
            add_multiple(row, stretch * step[i] - moved[i], &step);
            add_multiple(row, -step[i], &moved);
        }
    }

    /// Sets the next trial by a quasi-Newton step in the coordinates that are free to move.
    fn aim(&mut self, bounds: &Bounds<T, P>) -> Option<Stop> {
        let flat = real(FLAT);
        let mut pull = self.gradient;
        self.is_at_bound = false;
        for (i, &[lower, upper]) in bounds.iter().enumerate() {
            let is_held =
                if pull[i] > T::ZERO { self.point[i] >= upper } else { self.point[i] <= lower };
            if is_held {
                self.is_at_bound |= lower < upper && pull[i].abs() > flat;
                pull[i] = T::ZERO;
                self.decouple(i);
            }
        }
        if largest(&pull) <= flat {
            return self.stop(Stop::Converged);
        }
        if self.slow_steps >= MOST_SLOW_STEPS || self.blind_steps > MOST_BLIND_STEPS {
            return self.stop(Stop::NoProgress);
        }
        let direction: [T; P] = array::from_fn(|i| dot(&self.inverse[i], &pull));
        // No parameter changes by more than a factor of e² at once.
        let length = T::ONE / (largest(&direction) * real(0.5)).at_least(T::ONE);
        for (i, &[lower, upper]) in bounds.iter().enumerate() {
            self.trial[i] = (self.point[i] + direction[i] * length).at_least(lower).at_most(upper);
        }
        None
    }

    /// Turns `inverse` into the inverse Hessian of the problem in which the coordinate `held` is fixed.
    #[inline(always)]
    fn decouple(&mut self, held: usize) {
        let column = self.inverse[held];
        if column[held] > T::ZERO {
            for (row, &entry) in self.inverse.iter_mut().zip(&column) {
                // Unused coordinates are all held, and have nothing to pass on.
                if entry != T::ZERO {
                    add_multiple(row, -entry / column[held], &column);
                }
                row[held] = T::ZERO;
            }
            self.inverse[held][held] = column[held];
        }
    }
}

fn largest<T: Real>(values: &[T]) -> T {
    values.iter().fold(T::ZERO, |largest, value| largest.at_least(value.abs()))
}
