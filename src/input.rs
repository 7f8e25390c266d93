//! What a model takes as an input, and the forms in which a caller may give one.

use crate::error::{Error, Result, ensure};
use crate::linalg::{span_mut, sum_over};
use crate::scalar::{Real, derivative, nan_unless_finite};
use core::fmt::Debug;
use nalgebra::{ArrayStorage, SVector};

/// The input of a kernel or a model: an `SVector<T, D>`, a `u64` timestamp, or both as a [`Timed`].
pub trait Input<T: Real>:
    StoredInput<T> + IntoInput<Self> + Copy + Debug + PartialEq + Send + Sync + 'static
{
}

impl<T: Real, const D: usize> Input<T> for SVector<T, D> {}
impl<T: Real> Input<T> for u64 {}
impl<T: Real, const D: usize> Input<T> for Timed<T, D> {}

/// A time and D sensor inputs. Give it as a pair: `(time, celsius)` or `(time, [volts, celsius])`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timed<T, const D: usize = 1> {
    /// The time, in ticks of any clock.
    pub time: u64,
    /// What the sensors read.
    pub inputs: SVector<T, D>,
}

/// An input as the library stores and checks it. Other crates cannot name this trait, so it seals [`Input`].
pub trait StoredInput<T>: Sized {
    /// The input as a caller writes it: an array, a time, or a pair of both.
    type Plain: IntoInput<Self>;
    const ORIGIN: Self;
    /// The number of words in a stored input, and the number of bytes in each word.
    const SHAPE: (usize, usize);

    fn to_plain(&self) -> Self::Plain;
    /// Returns zero if the input is finite, and otherwise NaN.
    fn nan_unless_finite(&self) -> T;
    /// Returns the input that lies `ticks` from the origin, along the first coordinate.
    fn after(ticks: u64) -> Self;
    /// Returns the largest difference in any coordinate.
    fn distance_to(&self, other: &Self) -> T;
    /// Returns the sensor inputs, without the time.
    fn sensors_mut(&mut self) -> &mut [T];
    fn words(&self) -> impl Iterator<Item = u64>;
    fn from_words(next: impl FnMut() -> u64) -> Self;
}

impl<T: Real, const D: usize> StoredInput<T> for SVector<T, D> {
    type Plain = [T; D];
    const ORIGIN: Self = vector([T::ZERO; D]);
    const SHAPE: (usize, usize) = (D, size_of::<T>());

    #[inline(always)]
    fn to_plain(&self) -> [T; D] {
        *entries(self)
    }

    #[inline(always)]
    fn nan_unless_finite(&self) -> T {
        sum_over::<T, D>(|i| nan_unless_finite(entries(self)[i]))
    }

    #[inline(always)]
    fn after(ticks: u64) -> Self {
        vector(core::array::from_fn(|i| if i == 0 { T::from_ticks(ticks) } else { T::ZERO }))
    }

    fn distance_to(&self, other: &Self) -> T {
        let pairs = entries(self).iter().zip(entries(other));
        pairs.fold(T::ZERO, |largest, (&a, &b)| largest.at_least((a - b).abs()))
    }

    fn sensors_mut(&mut self) -> &mut [T] {
        entries_mut(self)
    }

    fn words(&self) -> impl Iterator<Item = u64> {
        entries(self).iter().map(|x| x.to_word())
    }

    fn from_words(mut next: impl FnMut() -> u64) -> Self {
        vector(core::array::from_fn(|_| T::from_word(next())))
    }
}

impl<T: Real> StoredInput<T> for u64 {
    type Plain = u64;
    const ORIGIN: Self = 0;
    const SHAPE: (usize, usize) = (1, size_of::<u64>());

    #[inline(always)]
    fn to_plain(&self) -> u64 {
        *self
    }

    #[inline(always)]
    fn nan_unless_finite(&self) -> T {
        T::ZERO
    }

    fn after(ticks: u64) -> Self {
        ticks
    }

    fn distance_to(&self, other: &Self) -> T {
        T::from_ticks(self.abs_diff(*other))
    }

    fn sensors_mut(&mut self) -> &mut [T] {
        &mut []
    }

    fn words(&self) -> impl Iterator<Item = u64> {
        core::iter::once(*self)
    }

    fn from_words(mut next: impl FnMut() -> u64) -> Self {
        next()
    }
}

impl<T: Real, const D: usize> StoredInput<T> for Timed<T, D> {
    type Plain = (u64, [T; D]);
    const ORIGIN: Self = Self { time: 0, inputs: StoredInput::<T>::ORIGIN };
    /// The time is split into words of the scalar's size, the low one first.
    const SHAPE: (usize, usize) = (size_of::<u64>() / size_of::<T>() + D, size_of::<T>());

    #[inline(always)]
    fn to_plain(&self) -> (u64, [T; D]) {
        (self.time, *entries(&self.inputs))
    }

    #[inline(always)]
    fn nan_unless_finite(&self) -> T {
        self.inputs.nan_unless_finite()
    }

    fn after(ticks: u64) -> Self {
        Self { time: ticks, ..Self::ORIGIN }
    }

    fn distance_to(&self, other: &Self) -> T {
        self.inputs.distance_to(&other.inputs).at_least(self.time.distance_to(&other.time))
    }

    fn sensors_mut(&mut self) -> &mut [T] {
        entries_mut(&mut self.inputs)
    }

    fn words(&self) -> impl Iterator<Item = u64> {
        word_shifts::<T>().map(|shift| self.time >> shift).chain(self.inputs.words())
    }

    fn from_words(mut next: impl FnMut() -> u64) -> Self {
        let time = word_shifts::<T>().fold(0, |time, shift| time | next() << shift);
        Self { time, inputs: StoredInput::from_words(next) }
    }
}

/// Marks an input that has D sensor values, with or without a time. Other crates cannot name this trait.
#[diagnostic::on_unimplemented(message = "`{Self}` does not have {D} sensor inputs")]
pub trait Sensors<const D: usize> {}

impl<T, const D: usize> Sensors<D> for SVector<T, D> {}
impl Sensors<0> for u64 {}
impl<T, const D: usize> Sensors<D> for Timed<T, D> {}

/// Returns the bit at which each word of the scalar's size starts in a `u64`.
fn word_shifts<T>() -> impl Iterator<Item = usize> {
    (0..size_of::<u64>() / size_of::<T>()).map(|word| word * size_of::<T>() * 8)
}

/// Anything that stands for the input `X`: a number where there is one input, an array, an
/// `SVector`, a `u64` timestamp, a pair of a timestamp and inputs, or a reference to one of them.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an input of this model, which takes `{X}`",
    note = "give a number for one input, an array `[T; D]` for D inputs, a `u64` for a time, or \
            `(time, inputs)` for both, in the model's own scalar type"
)]
pub trait IntoInput<X>: Copy {
    /// Converts this value to the model's input type.
    fn into_input(self) -> X;
}

macro_rules! into_input {
    ($([$($generics:tt)*] $from:ty => $to:ty, $convert:expr;)*) => {$(
        impl<$($generics)*> IntoInput<$to> for $from {
            #[inline(always)]
            fn into_input(self) -> $to {
                $convert(self)
            }
        }

        impl<$($generics)*> IntoInput<$to> for &$from {
            #[inline(always)]
            fn into_input(self) -> $to {
                $convert(*self)
            }
        }
    )*};
}

into_input! {
    [T: Real] T => SVector<T, 1>, |x| vector([x]);
    [T: Real, const D: usize] [T; D] => SVector<T, D>, vector;
    [T: Real, const D: usize] SVector<T, D> => SVector<T, D>, core::convert::identity;
    [] u64 => u64, core::convert::identity;
    [T: Real, const D: usize] Timed<T, D> => Timed<T, D>, core::convert::identity;
    [T: Real, const D: usize, I: IntoInput<SVector<T, D>>] (u64, I) => Timed<T, D>,
        |(time, inputs): (u64, I)| Timed { time, inputs: inputs.into_input() };
}

/// Converts an input and checks that it is finite.
#[inline(always)]
pub(crate) fn finite<T: Real, X: Input<T>>(x: impl IntoInput<X>) -> Result<X> {
    let x = x.into_input();
    ensure(x.nan_unless_finite() == T::ZERO, Error::NonFiniteInput)?;
    Ok(x)
}

/// Applies [`finite`] to each of `M` inputs.
pub(crate) fn all_finite<T: Real, X: Input<T>, const M: usize>(
    points: &[impl IntoInput<X>; M],
) -> Result<[X; M]> {
    let mut inputs = [X::ORIGIN; M];
    for (input, &point) in inputs.iter_mut().zip(points) {
        *input = finite(point)?;
    }
    Ok(inputs)
}

/// Adds the gradient of weightsᵀf at `x` to `slope`, by differences along each sensor input.
pub(crate) fn add_slope_by_differences<T: Real, X: Input<T>, const F: usize>(
    f: impl Fn(&X) -> [T; F],
    x: &X,
    weights: &[T; F],
    slope: &mut X,
) {
    let mut here = *x;
    for (index, (sum, &mut at)) in
        slope.sensors_mut().iter_mut().zip(here.sensors_mut()).enumerate()
    {
        let along = |value: T| {
            let mut moved = *x;
            span_mut(moved.sensors_mut(), index, index + 1).fill(value);
            f(&moved)
        };
        *sum += derivative(&along, weights, at);
    }
}

// Plain arrays index without nalgebra's panic paths, and work in a `const fn`.

#[inline(always)]
pub(crate) const fn vector<T, const D: usize>(entries: [T; D]) -> SVector<T, D> {
    SVector::from_array_storage(ArrayStorage([entries]))
}

#[inline(always)]
pub(crate) const fn entries<T, const D: usize>(vector: &SVector<T, D>) -> &[T; D] {
    &vector.data.0[0]
}

#[inline(always)]
pub(crate) const fn entries_mut<T, const D: usize>(vector: &mut SVector<T, D>) -> &mut [T; D] {
    &mut vector.data.0[0]
}
