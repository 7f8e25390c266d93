//! The items of a batch.

use super::Noise;
use crate::error::{Error, Result, ensure};
use crate::input::{Input, IntoInput, finite};
use crate::scalar::{Real, stays_finite};
use core::borrow::Borrow;

/// An item of [`observe_all`](crate::Model::observe_all): `(x, y)`, or `(x, y, noise)` for a
/// reading with its own [`Noise`], which may be an `Option`. The tuple, its x and its y may each be a reference.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a reading for this model",
    note = "a reading is `(x, y)` or `(x, y, Noise)`"
)]
pub trait Reading<X, T>: Parts<X, T> {}

impl<X, T, R: Parts<X, T>> Reading<X, T> for R {}

/// Unnameable outside, so it seals [`Reading`].
pub trait Parts<X, T> {
    fn parts(&self) -> Observation<X, T>;
}

/// A reading in the model's own types.
#[derive(Clone, Copy, Debug)]
pub struct Observation<X, T> {
    pub x: X,
    pub y: T,
    /// Its own noise variance, if it does not have the model's.
    pub noise: Option<T>,
}

impl<T: Real, X: Input<T>> Observation<X, T> {
    pub(crate) fn of(reading: &impl Reading<X, T>) -> Self {
        reading.parts()
    }

    #[inline(always)]
    pub fn checked(self) -> Result<Self> {
        finite(self.x)?;
        ensure(stays_finite(self.y), Error::NonFiniteTarget)?;
        if let Some(variance) = self.noise {
            Noise::variance(variance).checked()?;
        }
        Ok(self)
    }
}

impl<X, T: Real, I: IntoInput<X>, Y: Borrow<T>> Parts<X, T> for (I, Y) {
    #[inline(always)]
    fn parts(&self) -> Observation<X, T> {
        Observation { x: self.0.into_input(), y: *self.1.borrow(), noise: None }
    }
}

impl<X, T: Real, I: IntoInput<X>, Y: Borrow<T>> Parts<X, T> for (I, Y, Noise<T>) {
    #[inline(always)]
    fn parts(&self) -> Observation<X, T> {
        let noise = Some(self.2.to_variance());
        Observation { x: self.0.into_input(), y: *self.1.borrow(), noise }
    }
}

impl<X, T: Real, I: IntoInput<X>, Y: Borrow<T>> Parts<X, T> for (I, Y, Option<Noise<T>>) {
    #[inline(always)]
    fn parts(&self) -> Observation<X, T> {
        let noise = self.2.map(Noise::to_variance);
        Observation { x: self.0.into_input(), y: *self.1.borrow(), noise }
    }
}

impl<X, T, R: Parts<X, T>> Parts<X, T> for &R {
    #[inline(always)]
    fn parts(&self) -> Observation<X, T> {
        (**self).parts()
    }
}
