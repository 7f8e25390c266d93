//! Lengthscales, and distances measured in them.

use super::{Parameter, add_at};
use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::input::{entries, entries_mut};
use crate::linalg::{sum_over, unroll};
use crate::scalar::range::LENGTHSCALE_MARGIN;
use crate::scalar::{Real, const_ops};
use core::fmt::Debug;
use core::marker::PhantomData;
use nalgebra::SVector;

/// Whether a kernel's inputs have one lengthscale between them, [`Shared`], or one each, [`PerInput`].
pub trait Lengthscales: Sharing + Copy + Debug + PartialEq {}

/// Other crates cannot name this trait, so it seals [`Lengthscales`].
pub trait Sharing {
    const SHARED: bool;
}

/// One lengthscale for all inputs, as `new` makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shared {}

/// A lengthscale for each input, as `per_input` makes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PerInput {}

impl Lengthscales for Shared {}
impl Lengthscales for PerInput {}

impl Sharing for Shared {
    const SHARED: bool = true;
}

impl Sharing for PerInput {
    const SHARED: bool = false;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Metric<T, const D: usize, L> {
    pub lengthscales: [T; D],
    /// 1/ℓ² for each lengthscale ℓ.
    rates: [T; D],
    sharing: PhantomData<L>,
}

impl<T: Real, const D: usize, L: Lengthscales> Metric<T, D, L> {
    /// The number of parameters.
    pub const COUNT: usize = if L::SHARED { 1 } else { D };

    pub const fn new(lengthscales: [T; D]) -> Result<Self> {
        const { assert!(D > 0, "a kernel needs at least one input") };
        let room = const_ops::constant(LENGTHSCALE_MARGIN);
        let (mut rates, mut i) = (lengthscales, 0);
        while i < D {
            let square = const_ops::multiply(lengthscales[i], lengthscales[i]);
            rates[i] = const_ops::divide(T::ONE, square);
            if !(const_ops::is_positive(lengthscales[i])
                && const_ops::is_positive(const_ops::multiply(square, room))
                && const_ops::is_positive(const_ops::multiply(rates[i], room)))
            {
                return Err(Error::InvalidLengthscale);
            }
            i += 1;
        }
        Ok(Self { lengthscales, rates, sharing: PhantomData })
    }

    /// Returns factor · Σ dᵢ²/ℓᵢ². The factor is folded into 1/ℓ² first, so a loop over points multiplies only once.
    #[inline(always)]
    pub fn squared(&self, difference: &[T; D], factor: T) -> T {
        if L::SHARED {
            sum_over::<T, D>(|i| difference[i] * difference[i]) * (self.rates[0] * factor)
        } else {
            sum_over::<T, D>(|i| difference[i] * difference[i] * (self.rates[i] * factor))
        }
    }

    /// Returns factor/ℓᵢ² for each input. With a shared lengthscale only the first entry is set.
    #[cfg(any(cortex_m4, helium))]
    #[inline(always)]
    pub fn rates_times(&self, factor: T) -> [T; D] {
        core::array::from_fn(|i| if L::SHARED && i > 0 { T::ZERO } else { self.rates[i] * factor })
    }

    /// Returns factor · r, where r is the distance in lengthscales.
    #[inline(always)]
    pub fn distance(&self, difference: &[T; D], factor: T) -> T {
        if D == 1 {
            difference[0].abs() * (factor / self.lengthscales[0])
        } else {
            self.squared(difference, factor * factor).sqrt()
        }
    }

    pub fn parameter(&self, index: usize) -> Option<Parameter<T>> {
        let value = *self.lengthscales.get(index).filter(|_| index < Self::COUNT)?;
        Some(Parameter::new("lengthscale", value))
    }

    pub fn set_parameter(&mut self, index: usize, value: T) -> Result<()> {
        ensure(index < Self::COUNT, Error::UnknownParameter)?;
        let new = |i| if L::SHARED || i == index { value } else { self.lengthscales[i] };
        *self = Self::new(core::array::from_fn(new))?;
        Ok(())
    }

    /// Adds ∂k/∂ln ℓ, for a kernel whose `steepness` is −∂k/∂(r²/2).
    pub fn add_gradient(&self, difference: &[T; D], steepness: T, gradient: &mut [T]) {
        for (i, (&d, &rate)) in difference.iter().zip(&self.rates).enumerate() {
            add_at(gradient, if L::SHARED { 0 } else { i }, steepness * d * d * rate);
        }
    }

    /// Adds ∂k/∂a, for a kernel whose `steepness` is −∂k/∂(r²/2).
    pub fn add_slope(&self, difference: &[T; D], steepness: T, slope: &mut SVector<T, D>) {
        for (i, slope) in entries_mut(slope).iter_mut().enumerate() {
            *slope -= steepness * difference[i] * self.rates[i];
        }
    }

    pub fn identify(&self, identity: &mut Identity) {
        identity.values(&self.lengthscales);
    }
}

/// Returns a − b. Inputs are subtracted before any scaling, which would add rounding to large inputs' difference.
#[inline(always)]
pub(super) fn difference<T: Real, const D: usize>(a: &SVector<T, D>, b: &SVector<T, D>) -> [T; D] {
    let mut difference = *entries(a);
    unroll!(for i in 0..D {
        difference[i] -= entries(b)[i]
    });
    for i in 4..D {
        difference[i] -= entries(b)[i];
    }
    difference
}

/// Defines the four constructors of a kernel with a `metric` field. Any other field starts at 1.
macro_rules! constructors {
    ($kernel:ident $(, $field:ident)?) => {
        impl<T: Real, const D: usize, L: Lengthscales> $kernel<T, D, L> {
            pub(crate) const fn from_lengthscales(lengthscales: [T; D]) -> $crate::Result<Self> {
                match Metric::new(lengthscales) {
                    Ok(metric) => Ok(Self { metric $(, $field: T::ONE)? }),
                    Err(cause) => Err(cause),
                }
            }
        }

        impl<T: Real, const D: usize> $kernel<T, D> {
            /// Creates the kernel with one literal lengthscale ℓ for all inputs.
            ///
            /// # Panics
            /// Where [`try_new`](Self::try_new) returns an error.
            #[track_caller]
            pub const fn new(lengthscale: T) -> Self {
                $crate::error::literal(Self::try_new(lengthscale))
            }

            /// Creates the kernel with one lengthscale ℓ for all inputs.
            ///
            /// # Errors
            /// [`InvalidLengthscale`](crate::Error::InvalidLengthscale) unless it is positive, and
            /// in `f32` between 1e-17 and 1e17.
            pub const fn try_new(lengthscale: T) -> $crate::Result<Self> {
                Self::from_lengthscales([lengthscale; D])
            }
        }

        impl<T: Real, const D: usize> $kernel<T, D, super::PerInput> {
            /// Creates the kernel with a literal lengthscale for each input.
            ///
            /// # Panics
            /// Where [`try_per_input`](Self::try_per_input) returns an error.
            #[track_caller]
            pub const fn per_input(lengthscales: [T; D]) -> Self {
                $crate::error::literal(Self::try_per_input(lengthscales))
            }

            /// Creates the kernel with a lengthscale for each input.
            ///
            /// # Errors
            /// [`InvalidLengthscale`](crate::Error::InvalidLengthscale), as for `try_new`.
            pub const fn try_per_input(lengthscales: [T; D]) -> $crate::Result<Self> {
                Self::from_lengthscales(lengthscales)
            }
        }
    };
}
pub(super) use constructors;

/// Defines the setters and the parameter list of a kernel that has one positive `$field` after its lengthscales.
macro_rules! shape_parameter {
    ($kernel:ident, $field:ident, $with:ident, $try_with:ident, $invalid:ident) => {
        impl<T: Real, const D: usize, L: Lengthscales> $kernel<T, D, L> {
            #[doc = concat!("Sets the ", stringify!($field), ", which is 1 by default, from a literal.")]
            ///
            /// # Panics
            /// Where its `try_` twin returns an error.
            #[track_caller]
            pub const fn $with(self, $field: T) -> Self {
                $crate::error::literal(self.$try_with($field))
            }

            #[doc = concat!("Sets the ", stringify!($field), ", which is 1 by default.")]
            ///
            /// # Errors
            #[doc = concat!("[`Error::", stringify!($invalid), "`](crate::Error).")]
            pub const fn $try_with(self, $field: T) -> $crate::Result<Self> {
                if $crate::scalar::const_ops::is_positive($field) {
                    Ok(Self { $field, ..self })
                } else {
                    Err($crate::Error::$invalid)
                }
            }
        }

        impl<T: Real, const D: usize, L: Lengthscales> super::Hyperparameters for $kernel<T, D, L> {
            fn parameter(&self, index: usize) -> Option<super::Parameter<T>> {
                let own = super::Parameter::new(stringify!($field), self.$field);
                if index == Metric::<T, D, L>::COUNT { Some(own) } else { self.metric.parameter(index) }
            }

            fn set_parameter(&mut self, index: usize, value: T) -> $crate::Result<()> {
                if index != Metric::<T, D, L>::COUNT {
                    return self.metric.set_parameter(index, value);
                }
                *self = self.$try_with(value)?;
                Ok(())
            }

            fn add_gradient(&self, a: &Self::Input, b: &Self::Input, weight: T, gradient: &mut [T]) {
                let own = self.add_lengthscale_gradient(a, b, weight, gradient);
                super::add_at(gradient, Metric::<T, D, L>::COUNT, own);
            }
        }
    };
}
pub(super) use shape_parameter;
