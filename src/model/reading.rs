//! The items of a batch.

use super::Noise;
use super::prediction::only;
use crate::error::{Error, Result, ensure};
use crate::input::{Input, IntoInput, finite};
use crate::scalar::{Real, stays_finite};
use core::borrow::Borrow;

/// An item of [`observe_all`](crate::Model::observe_all): `(x, y)`, or `(x, y, noise)` for a
/// reading with its own [`Noise`], which may be an `Option`. The tuple, its x and its y may each be a reference.
/// For [several outputs](crate::WithOutputs), y is an array.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a reading for this model",
    note = "a reading is `(x, y)` or `(x, y, Noise)`"
)]
pub trait Reading<X, T, Y = T>: Parts<X, T, Y> {}

impl<X, T, Y, R: Parts<X, T, Y>> Reading<X, T, Y> for R {}

/// Seals [`Reading`], because other crates cannot name it.
pub trait Parts<X, T, Y = T> {
    fn parts(&self) -> Observation<X, T, Y>;
}

/// A reading in the model's own types.
#[derive(Clone, Copy, Debug)]
pub struct Observation<X, T, Y = T> {
    pub x: X,
    pub y: Y,
    /// The reading's own noise variance, or `None` if it has the model's noise.
    pub noise: Option<T>,
}

impl<T: Real, X: Input<T>> Observation<X, T> {
    pub(crate) fn of(reading: &impl Reading<X, T>) -> Self {
        reading.parts()
    }

    #[inline(always)]
    pub fn checked(self) -> Result<Self> {
        Observation { x: self.x, y: [self.y], noise: self.noise }.check().map(|()| self)
    }
}

impl<T, X> Observation<X, T, [T; 1]> {
    /// Unwraps the single target, for a model that can have only one output.
    #[inline(always)]
    pub(crate) fn only(self) -> Observation<X, T> {
        Observation { x: self.x, y: only(self.y), noise: self.noise }
    }
}

impl<T: Real, X: Input<T>, const R: usize> Observation<X, T, [T; R]> {
    #[inline(always)]
    pub(crate) fn check(&self) -> Result<()> {
        finite(self.x)?;
        for v in 0..R {
            ensure(stays_finite(self.y[v]), Error::NonFiniteTarget)?;
        }
        if let Some(variance) = self.noise {
            Noise::variance(variance).checked()?;
        }
        Ok(())
    }
}

impl<X, T: Real, Y: Copy, I: IntoInput<X>, V: Borrow<Y>> Parts<X, T, Y> for (I, V) {
    #[inline(always)]
    fn parts(&self) -> Observation<X, T, Y> {
        Observation { x: self.0.into_input(), y: *self.1.borrow(), noise: None }
    }
}

impl<X, T: Real, Y: Copy, I: IntoInput<X>, V: Borrow<Y>, N> Parts<X, T, Y> for (I, V, N)
where
    N: Into<Option<Noise<T>>> + Copy,
{
    #[inline(always)]
    fn parts(&self) -> Observation<X, T, Y> {
        let noise = self.2.into().map(Noise::to_variance);
        Observation { x: self.0.into_input(), y: *self.1.borrow(), noise }
    }
}

impl<X, T, Y, R: Parts<X, T, Y>> Parts<X, T, Y> for &R {
    #[inline(always)]
    fn parts(&self) -> Observation<X, T, Y> {
        (**self).parts()
    }
}
