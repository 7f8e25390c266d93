//! The readings themselves, which retuning and removal need.

use super::hypothesis::LEAST_PIVOT;
use super::{Eviction, WhenFull};
use crate::input::Input;
use crate::linalg::{front, shift_forward, span_mut};
use crate::model::Observation;
use crate::scalar::{Real, real};

/// The least noise variance that a window counts, in units of ε · prior variance. It is twice the least
/// pivot that is accepted, so that rounding cannot bring a pivot below that.
const WINDOW_NOISE_FLOOR: f64 = 2.0 * LEAST_PIVOT;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Target<T, const R: usize = 1> {
    pub y: [T; R],
    /// The reading's own noise variance, or −1 if it follows the model's noise, which tuning may change.
    pub noise: T,
}

impl<T: Real, const R: usize> Target<T, R> {
    pub const ZERO: Self = Self { y: [T::ZERO; R], noise: T::ZERO };

    #[inline(always)]
    pub fn of<X>(reading: &Observation<X, T, [T; R]>) -> Self {
        Self { y: reading.y, noise: reading.noise.unwrap_or(-T::ONE) }
    }

    #[inline(always)]
    pub fn own_noise(&self) -> Option<T> {
        (self.noise >= T::ZERO).then_some(self.noise)
    }

    /// Returns the noise variance with which this reading counts, in a model with the policy `W` and
    /// the `default` noise.
    #[inline(always)]
    pub fn noise_in<W: WhenFull>(&self, default: T, prior_variance: T) -> T {
        noise_in::<T, W>(self.own_noise().unwrap_or(default), prior_variance)
    }
}

/// The least noise variance of a window, as a share of the prior variance.
#[inline(always)]
pub(super) fn window_floor<T: Real>() -> T {
    T::EPSILON * real(WINDOW_NOISE_FLOOR)
}

/// Returns the noise variance that counts under the policy `W`. A window raises `noise` to its floor.
#[inline(always)]
pub(super) fn noise_in<T: Real, W: WhenFull>(noise: T, prior_variance: T) -> T {
    if W::EVICTION == Eviction::Never {
        return noise;
    }
    // A window that refused readings as too alike would never move on.
    noise.at_least(prior_variance * window_floor())
}

/// The readings that a model holds, oldest first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct History<X, T, const N: usize, const R: usize = 1> {
    pub inputs: [X; N],
    pub targets: [Target<T, R>; N],
    pub len: usize,
}

impl<T: Real, X: Input<T>, const N: usize, const R: usize> History<X, T, N, R> {
    pub const EMPTY: Self = Self { inputs: [X::ORIGIN; N], targets: [Target::ZERO; N], len: 0 };

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len.min(N)
    }

    #[inline(always)]
    pub fn inputs(&self) -> &[X] {
        front(&self.inputs, self.len())
    }

    #[inline(always)]
    pub fn targets(&self) -> &[Target<T, R>] {
        front(&self.targets, self.len())
    }

    /// Writes a reading past the end, where it has no effect until `len` grows.
    #[inline(always)]
    pub fn stage(&mut self, index: usize, x: X, target: Target<T, R>) {
        if index < N {
            (self.inputs[index], self.targets[index]) = (x, target);
        }
    }

    /// Deletes one reading.
    #[inline(always)]
    pub fn remove(&mut self, index: usize) {
        let len = self.len();
        shift_forward(span_mut(&mut self.inputs, index, len));
        shift_forward(span_mut(&mut self.targets, index, len));
        self.len = self.len().saturating_sub(1);
    }
}
