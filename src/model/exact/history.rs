//! The readings themselves, which retuning and removal need.

use super::{Eviction, WhenFull};
use crate::error::{Error, Result};
use crate::input::Input;
use crate::linalg::front;
use crate::model::Observation;
use crate::scalar::{Real, real};
use crate::scalar::raw::OneMore;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Target<T> {
    pub y: T,
    /// Its own noise variance, or −1 if it follows the model's, which tuning may change.
    pub noise: T,
}

impl<T: Real> Target<T> {
    #[inline(always)]
    pub fn own_noise(&self) -> Option<T> {
        (self.noise >= T::ZERO).then_some(self.noise)
    }

    /// The noise variance that counts in a model with this policy and default.
    #[inline(always)]
    pub fn noise_in<W: WhenFull>(&self, default: T, prior_variance: T) -> T {
        let noise = self.own_noise().unwrap_or(default);
        if W::EVICTION == Eviction::Never || noise == T::ZERO {
            return noise;
        }
        // A window that refused readings as too alike would never move on.
        noise.at_least(prior_variance * (T::EPSILON * real(64.0)))
    }
}

/// Oldest first, with a spare place for the reading that is about to displace another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct History<X, T, const N: usize> {
    pub inputs: OneMore<X, N>,
    pub targets: OneMore<Target<T>, N>,
    pub len: usize,
}

impl<T: Real, X: Input<T>, const N: usize> History<X, T, N> {
    pub const EMPTY: Self = Self {
        inputs: OneMore::filled(X::ORIGIN),
        targets: OneMore::filled(Target { y: T::ZERO, noise: T::ZERO }),
        len: 0,
    };

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len.min(N)
    }

    #[inline(always)]
    pub fn inputs(&self) -> &[X] {
        front(&self.inputs, self.len())
    }

    #[inline(always)]
    pub fn targets(&self) -> &[Target<T>] {
        front(&self.targets, self.len())
    }

    pub fn observations(&self) -> impl Iterator<Item = Observation<X, T>> {
        let readings = self.inputs().iter().zip(self.targets());
        readings.map(|(&x, target)| Observation { x, y: target.y, noise: target.own_noise() })
    }

    /// Writes a reading past the end, where it has no effect until `len` grows.
    #[inline(always)]
    pub fn stage(&mut self, index: usize, reading: Observation<X, T>) -> Result<()> {
        let Observation { x, y, noise } = reading.checked()?;
        *self.inputs.get_mut(index).ok_or(Error::Full)? = x;
        *self.targets.get_mut(index).ok_or(Error::Full)? =
            Target { y, noise: noise.unwrap_or(-T::ONE) };
        Ok(())
    }

    /// Deletes one of the first `len` readings.
    #[inline(always)]
    pub fn remove(&mut self, index: usize, len: usize) {
        // One loop over both arrays is shorter and faster than two calls to a generic memmove.
        let len = len.min(N + 1);
        for later in index.saturating_add(1)..len {
            self.inputs[later - 1] = self.inputs[later];
            self.targets[later - 1] = self.targets[later];
        }
        self.len = len.saturating_sub(1);
    }
}
