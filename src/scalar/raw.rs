//! All of the library's unsafe code: two things that stable Rust cannot say about a generic scalar.
//!
//! A `const fn` cannot call a trait's methods, so arithmetic on literals goes through a union. An
//! array's length cannot be N + 3 or N(N + 1)/2, so such buffers are structs viewed as slices.

#![allow(unsafe_code)]

use super::Real;
use core::ops::{Deref, DerefMut};
use core::{fmt, ptr, slice};

/// `Real` is sealed, so a `T` is whichever of the other two fields has its size.
#[repr(C)]
union Float<T: Real> {
    generic: T,
    single: f32,
    double: f64,
}

/// Evaluates an expression on `T`s as the concrete type, and reads the result as `generic`.
macro_rules! concretely {
    ($($operand:ident),* => $single:expr, $double:expr) => {
        // SAFETY: each field that is read has the type of the one that was written; see `Float`.
        unsafe {
            if size_of::<T>() == size_of::<f32>() {
                $(let $operand = Float { generic: $operand }.single;)*
                Float { single: $single }.generic
            } else {
                $(let $operand = Float { generic: $operand }.double;)*
                Float { double: $double }.generic
            }
        }
    };
}

#[inline(always)]
pub(crate) const fn constant<T: Real>(value: f64) -> T {
    concretely!(=> value as f32, value)
}

#[inline(always)]
pub(crate) const fn multiply<T: Real>(a: T, b: T) -> T {
    concretely!(a, b => a * b, a * b)
}

#[inline(always)]
pub(crate) const fn divide<T: Real>(a: T, b: T) -> T {
    concretely!(a, b => a / b, a / b)
}

#[inline(always)]
pub(crate) const fn add<T: Real>(a: T, b: T) -> T {
    concretely!(a, b => a + b, a + b)
}

#[inline(always)]
pub(crate) const fn subtract<T: Real>(a: T, b: T) -> T {
    concretely!(a, b => a - b, a - b)
}

/// a < b, which is false for NaN.
#[inline(always)]
pub(crate) const fn less<T: Real>(a: T, b: T) -> bool {
    let (a, b) = (Float { generic: a }, Float { generic: b });
    // SAFETY: as in `concretely`.
    unsafe {
        if size_of::<T>() == size_of::<f32>() { a.single < b.single } else { a.double < b.double }
    }
}

#[inline(always)]
pub(crate) const fn is_finite<T: Real>(value: T) -> bool {
    less(multiply(value, T::ZERO), T::ONE)
}

/// Finite and above zero.
#[inline(always)]
pub(crate) const fn is_positive<T: Real>(value: T) -> bool {
    less(T::ZERO, value) && less(value, T::INFINITY)
}

/// Finite and not below zero.
#[inline(always)]
pub(crate) const fn is_non_negative<T: Real>(value: T) -> bool {
    !less(value, T::ZERO) && less(value, T::INFINITY)
}

/// N + 3 items, which is room for N rounded up to a multiple of four.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Padded<X, const N: usize>([X; N], [X; 3]);

impl<X: Copy, const N: usize> Padded<X, N> {
    #[inline(always)]
    pub const fn filled(item: X) -> Self {
        Self([item; N], [item; 3])
    }

    /// Without the padding.
    #[inline(always)]
    pub const fn head(&self) -> &[X; N] {
        &self.0
    }
}

impl<T: Real, const N: usize> Padded<T, N> {
    pub const ZERO: Self = Self::filled(T::ZERO);

    pub const fn new(values: [T; N]) -> Self {
        Self(values, [T::ZERO; 3])
    }

    /// One at `index`, and zero elsewhere.
    pub fn unit(index: usize) -> Self {
        let mut unit = Self::ZERO;
        unit.0.get_mut(index).into_iter().for_each(|one| *one = T::ONE);
        unit
    }
}

/// The N(N + 1)/2 scalars of a packed triangle, which are exactly N(N + 1) half-width words.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Triangle<T: Real, const N: usize>([T; 0], [[T::Half; N]; N], [T::Half; N]);

impl<T: Real, const N: usize> Triangle<T, N> {
    pub const ZERO: Self = Self([], [[T::HALF_ZERO; N]; N], [T::HALF_ZERO; N]);
}

/// The (N + 3)(N + 2)/2 scalars below the diagonal of a [`Padded`] number of rows.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct PaddedTriangle<T: Real, const N: usize>(Triangle<T, N>, [T; N], Padded<T, N>);

impl<T: Real, const N: usize> PaddedTriangle<T, N> {
    pub const ZERO: Self = Self(Triangle::ZERO, [T::ZERO; N], Padded::ZERO);
}

/// Lets a buffer be used as a slice. The buffer must be `repr(C)`, aligned as its items, and
/// consist of `$len` valid items without padding. Any bits are both a valid float and two halves.
macro_rules! slice_of {
    ($buffer:ident<$item:ident $(: $bound:ident)?>, $len:expr) => {
        impl<$item $(: $bound)?, const N: usize> $buffer<$item, N> {
            #[inline(always)]
            pub const fn items_mut(&mut self) -> &mut [$item] {
                // SAFETY: as in `deref`, and the borrow is exclusive.
                unsafe { slice::from_raw_parts_mut(ptr::from_mut(self).cast(), $len) }
            }
        }

        impl<$item $(: $bound)?, const N: usize> Deref for $buffer<$item, N> {
            type Target = [$item];

            #[inline(always)]
            fn deref(&self) -> &[$item] {
                const { assert!(size_of::<Self>() == $len * size_of::<$item>()) };
                // SAFETY: the macro's contract, whose size is asserted above.
                unsafe { slice::from_raw_parts(ptr::from_ref(self).cast(), $len) }
            }
        }

        impl<$item $(: $bound)?, const N: usize> DerefMut for $buffer<$item, N> {
            #[inline(always)]
            fn deref_mut(&mut self) -> &mut [$item] {
                self.items_mut()
            }
        }

        impl<$item: fmt::Debug $(+ $bound)?, const N: usize> fmt::Debug for $buffer<$item, N> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                (**self).fmt(f)
            }
        }

        impl<$item: PartialEq $(+ $bound)?, const N: usize> PartialEq for $buffer<$item, N> {
            fn eq(&self, other: &Self) -> bool {
                **self == **other
            }
        }
    };
}

slice_of!(Padded<X>, N + 3);
slice_of!(Triangle<T: Real>, N * (N + 1) / 2);
slice_of!(PaddedTriangle<T: Real>, (N + 3) * (N + 2) / 2);
