//! The input of a sum of terms, of which some see only the time.

use crate::input::{Input, Timed, entries, vector};
use crate::scalar::Real;
use core::array;
use nalgebra::SVector;

/// The input of any term, in one form: a time and a slice of sensor inputs.
#[derive(Clone, Copy, Debug)]
pub struct AnyInput<'a, T> {
    pub time: u64,
    pub inputs: &'a [T],
}

/// An input that has a time.
pub trait TermInput<T: Real>: Input<T> {
    fn point(&self) -> AnyInput<'_, T>;

    fn at_time(self, time: u64) -> Self;
}

impl<T: Real> TermInput<T> for u64 {
    #[inline(always)]
    fn point(&self) -> AnyInput<'_, T> {
        AnyInput { time: *self, inputs: &[] }
    }

    fn at_time(self, time: u64) -> Self {
        time
    }
}

impl<T: Real, const D: usize> TermInput<T> for Timed<T, D> {
    #[inline(always)]
    fn point(&self) -> AnyInput<'_, T> {
        AnyInput { time: self.time, inputs: entries(&self.inputs) }
    }

    fn at_time(self, time: u64) -> Self {
        Self { time, ..self }
    }
}

/// The input of a feature map, which can be taken from the input of its term.
pub trait MapInput<T: Real> {
    type WithTime: TermInput<T>;

    fn of(point: AnyInput<'_, T>) -> Self;
}

impl<T: Real, const D: usize> MapInput<T> for SVector<T, D> {
    type WithTime = Timed<T, D>;

    #[inline(always)]
    fn of(point: AnyInput<'_, T>) -> Self {
        vector(array::from_fn(|i| point.inputs.get(i).copied().unwrap_or(T::NAN)))
    }
}

impl<T: Real> MapInput<T> for u64 {
    type WithTime = Self;

    fn of(point: AnyInput<'_, T>) -> Self {
        point.time
    }
}

impl<T: Real, const D: usize> MapInput<T> for Timed<T, D> {
    type WithTime = Self;

    fn of(point: AnyInput<'_, T>) -> Self {
        Self { time: point.time, inputs: MapInput::of(point) }
    }
}

/// Finds the input type that serves both terms of a sum.
#[diagnostic::on_unimplemented(
    message = "these terms take different numbers of sensor inputs: `{Self}` and `{Other}`",
    note = "give all of them the same inputs, and let a term choose among those with `.on_inputs([..])`"
)]
pub trait Join<Other, T: Real> {
    type Both: TermInput<T>;
}

impl<T: Real, Other: TermInput<T>> Join<Other, T> for u64 {
    type Both = Other;
}

impl<T: Real, const D: usize> Join<u64, T> for Timed<T, D> {
    type Both = Self;
}

impl<T: Real, const D: usize> Join<Self, T> for Timed<T, D> {
    type Both = Self;
}
