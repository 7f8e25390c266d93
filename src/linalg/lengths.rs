//! Vectors and triangles whose length is a sum.
//!
//! On stable Rust an array's length cannot be A + B. So a length is a type, and its array is two arrays
//! side by side that are viewed as one slice. That spares users from counting a model's states.

#![allow(unsafe_code)]

use super::slices::packed_len;
use super::storage::slice_of;
use crate::scalar::{Compensated, Real};
use core::marker::PhantomData;

/// A length as a type. Other crates cannot name this trait.
///
/// # Safety
/// `Array<X>` must be exactly `LEN` values of `X`, without padding.
pub unsafe trait Length {
    const LEN: usize;
    type Array<X: Copy + Send + Sync>: Copy + Send + Sync;
}

#[derive(Debug)]
pub struct Count<const N: usize>;

#[derive(Debug)]
pub struct Plus<A, B>(PhantomData<(A, B)>);

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SideBySide<A, B>(A, B);

// SAFETY: it is an array of that length.
unsafe impl<const N: usize> Length for Count<N> {
    const LEN: usize = N;
    type Array<X: Copy + Send + Sync> = [X; N];
}

// SAFETY: both fields are aligned as `X` is, so `repr(C)` leaves no gap.
unsafe impl<A: Length, B: Length> Length for Plus<A, B> {
    const LEN: usize = A::LEN + B::LEN;
    type Array<X: Copy + Send + Sync> = SideBySide<A::Array<X>, B::Array<X>>;
}

/// L scalars.
#[repr(C)]
pub(crate) struct Vector<T: Real, L: Length>(L::Array<T>);

/// L compensated sums.
#[repr(C)]
pub(crate) struct CompensatedSums<T: Real, L: Length>(L::Array<Compensated<T>>);

/// L timestamps.
#[repr(C)]
pub(crate) struct Times<T, L: Length>(L::Array<u64>, PhantomData<T>);

/// The [factor of a covariance](super::columns): L(L + 1)/2 compensated sums, which are exactly L(L + 1) scalars.
#[repr(C)]
pub(crate) struct ColumnFactor<T: Real, L: Length>(L::Array<L::Array<T>>, L::Array<T>);

/// Makes a buffer of numbers a slice of `$len` items, which are made of the same numbers.
macro_rules! numbers {
    ($buffer:ident, $item:ty, $len:expr) => {
        slice_of!([T: Real, L: Length] $buffer<T, L>, $item, $len);

        impl<T: Real, L: Length> $buffer<T, L> {
            // SAFETY: it holds only numbers.
            pub const ZERO: Self = unsafe { core::mem::zeroed() };
        }

        impl<T: Real, L: Length> Copy for $buffer<T, L> {}

        impl<T: Real, L: Length> Clone for $buffer<T, L> {
            fn clone(&self) -> Self {
                *self
            }
        }
    };
}

numbers!(Times, u64, L::LEN);
numbers!(Vector, T, L::LEN);
numbers!(CompensatedSums, Compensated<T>, L::LEN);
numbers!(ColumnFactor, Compensated<T>, packed_len(L::LEN));

impl<T: Real, L: Length> Vector<T, L> {
    /// One entry, or zero beyond the end, so that no index can panic.
    #[inline(always)]
    pub fn entry(&self, index: usize) -> T {
        self.get(index).copied().unwrap_or(T::ZERO)
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, value: T) {
        self.get_mut(index).into_iter().for_each(|entry| *entry = value);
    }
}
