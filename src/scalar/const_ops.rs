//! Arithmetic on a generic scalar inside a `const fn`, which cannot call a trait's methods. It goes
//! through a union instead.

#![allow(unsafe_code)]

use super::Real;

/// One number, seen as `T` or as its concrete type. `Real` is sealed, so `T` is whichever
/// of `f32` and `f64` has its size.
#[repr(C)]
union Float<T: Real> {
    generic: T,
    single: f32,
    double: f64,
}

/// Evaluates an expression on `T`s as the concrete type, and reads the result as `generic`.
macro_rules! concretely {
    ($($operand:ident),* => $value:expr) => {
        // SAFETY: each field that is read has the type of the one that was written; see `Float`.
        unsafe {
            if size_of::<T>() == size_of::<f32>() {
                $(let $operand = Float { generic: $operand }.single;)*
                Float { single: $value }.generic
            } else {
                $(let $operand = Float { generic: $operand }.double;)*
                Float { double: $value }.generic
            }
        }
    };
}

#[inline(always)]
pub(crate) const fn constant<T: Real>(value: f64) -> T {
    concretely!(=> value as _)
}

#[inline(always)]
pub(crate) const fn count<T: Real>(count: usize) -> T {
    concretely!(=> count as _)
}

#[inline(always)]
pub(crate) const fn multiply<T: Real>(a: T, b: T) -> T {
    concretely!(a, b => a * b)
}

#[inline(always)]
pub(crate) const fn divide<T: Real>(a: T, b: T) -> T {
    concretely!(a, b => a / b)
}

#[inline(always)]
pub(crate) const fn add<T: Real>(a: T, b: T) -> T {
    concretely!(a, b => a + b)
}

#[inline(always)]
pub(crate) const fn subtract<T: Real>(a: T, b: T) -> T {
    concretely!(a, b => a - b)
}

/// Whether a < b, which is false for NaN.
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
    less(subtract(T::ZERO, T::INFINITY), value) && less(value, T::INFINITY)
}

/// Whether the value is finite and above zero.
#[inline(always)]
pub(crate) const fn is_positive<T: Real>(value: T) -> bool {
    less(T::ZERO, value) && less(value, T::INFINITY)
}

/// Whether the value is finite and not below zero.
#[inline(always)]
pub(crate) const fn is_non_negative<T: Real>(value: T) -> bool {
    !less(value, T::ZERO) && less(value, T::INFINITY)
}
