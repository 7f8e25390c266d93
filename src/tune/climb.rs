//! One climb by BFGS within a box, as a state machine that asks for one point at a time.
//!
//! Written here because the optimiser crates allocate, and cannot pause between evaluations.

use super::Stop;
use crate::linalg::{add_multiple, dot};
use crate::scalar::{Real, real};
use core::array;

/// The limits of each coordinate. Equal ones fix it.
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
        }
    }

    /// Takes the value and gradient at `trial`, if there are any, and chooses the next trial or stops.
    pub fn advance(&mut self, result: Option<(T, [T; P])>, bounds: &Bounds<T, P>) -> Option<Stop> {
        let step: [T; P] = array::from_fn(|i| self.trial[i] - self.point[i]);
        let promised = dot(&self.gradient, &step);
        let is_first = !self.value.is_finite();
        match result {
            None if is_first => return Some(Stop::Failed),
            Some((value, gradient))
                if value > self.value + promised.at_least(T::ZERO) * real(1e-4) =>
            {
                let is_slow =
                    value - self.value <= T::EPSILON * real(100.0) * (T::ONE + value.abs());
                self.slow_steps = if is_slow { self.slow_steps.saturating_add(1) } else { 0 };
                let change = array::from_fn(|i| self.gradient[i] - gradient[i]);
                (self.point, self.value, self.gradient) = (self.trial, value, gradient);
                if is_first { self.reset() } else { self.learn_curvature(step, change) }
            }
            _ if promised > T::ZERO && largest(&step) > T::EPSILON.sqrt() => {
                // Back to the top of the parabola through what we know, within reason.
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
        if curvature <= T::EPSILON.sqrt() * (size * dot(&step, &step)).sqrt() {
            // The slope is not easing yet, so stride out.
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
        let flat = T::EPSILON.sqrt().sqrt();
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
        if self.slow_steps >= 3 {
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

    /// Turns `inverse` into that of the problem in which one coordinate is held.
    #[inline(always)]
    fn decouple(&mut self, held: usize) {
        let column = self.inverse[held];
        if column[held] > T::ZERO {
            for (row, &entry) in self.inverse.iter_mut().zip(&column) {
                add_multiple(row, -entry / column[held], &column);
                row[held] = T::ZERO;
            }
            self.inverse[held][held] = column[held];
        }
    }
}

fn largest<T: Real>(values: &[T]) -> T {
    values.iter().fold(T::ZERO, |largest, value| largest.at_least(value.abs()))
}
