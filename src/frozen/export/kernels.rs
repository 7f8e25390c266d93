//! [`Export`] for the kernels that hold no other.

use super::{Export, monomials_constructor};
use crate::frozen::narrow::{narrow, narrow_array};
use crate::kernel::{
    Constant, Lengthscales, Linear, LinearQuadratic, Matern12, Matern32, Matern52, Metric,
    Monomials, Periodic, Polynomial, RationalQuadratic, SquaredExponential, White,
};
use crate::scalar::Real;
use core::fmt::{self, Display};

impl<T: Real, const D: usize, L: Lengthscales> Metric<T, D, L> {
    /// Formats the type of the kernel of this name.
    fn type_named(&self, name: &str) -> impl Display {
        let sharing = if L::SHARED { "" } else { ", picogp::kernel::PerInput" };
        fmt::from_fn(move |f| write!(f, "picogp::kernel::{name}<{}, {D}{sharing}>", T::NAME))
    }

    /// Formats a call of the kernel's constructor. The turbofish lets a builder method follow before the type is
    /// inferred.
    fn constructor(&self, name: &str) -> impl Display {
        fmt::from_fn(move |f| match self.lengthscales.as_slice() {
            [shared, ..] if L::SHARED => {
                write!(f, "picogp::kernel::{name}::<{}, {D}>::new({shared:?})", T::NAME)
            }
            each => write!(f, "picogp::kernel::{name}::per_input({each:?})"),
        })
    }
}

/// Implements [`Export`] for kernels that hold their lengthscales and at most one more field, with its two setters.
macro_rules! export_with_metric {
    ($($kernel:ident $(: $field:ident, $with:ident, $try_with:ident)?;)*) => {$(
        export! {
            self;

            [T: Real, const D: usize, L: Lengthscales]
            $kernel<T, D, L> {
                single: $kernel<f32, D, L> =
                    $kernel::from_lengthscales(narrow_array(&self.metric.lengthscales)?)
                        $(.and_then(|kernel| kernel.$try_with(narrow(self.$field)?)))?,
                type: ("{}", self.metric.type_named(stringify!($kernel))),
                value: (
                    concat!("{}" $(, ".", stringify!($with), "({:?})")?),
                    self.metric.constructor(stringify!($kernel)) $(, self.$field)?
                ),
            }
        }
    )*};
}

export_with_metric! {
    SquaredExponential;
    Matern12;
    Matern32;
    Matern52;
    RationalQuadratic: alpha, with_alpha, try_with_alpha;
    Periodic: period, with_period, try_with_period;
}

/// Implements [`Export`] for kernels that have nothing to set.
macro_rules! export_fixed {
    ($($kernel:ident),*) => {$(
        export! {
            self;

            [T: Real, const D: usize]
            $kernel<T, D> {
                single: $kernel<f32, D> = Ok($kernel::new()),
                type: ("picogp::kernel::{}<{}, {D}>", stringify!($kernel), T::NAME),
                value: ("picogp::kernel::{}::new()", stringify!($kernel)),
            }
        }
    )*};
}

export_fixed!(Constant, White, Linear, LinearQuadratic);

export! {
    self;

    [T: Real, const D: usize, const P: usize]
    Polynomial<T, D, P> {
        single: Polynomial<f32, D, P> = Polynomial::try_new(narrow(self.offset)?),
        type: ("picogp::kernel::Polynomial<{}, {D}, {P}>", T::NAME),
        value: ("picogp::kernel::Polynomial::new({:?})", self.offset),
    }

    [T: Real, const D: usize, const P: usize]
    Monomials<T, D, P> {
        single: Monomials<f32, D, P> = Ok(Monomials { constant: narrow(self.constant)? }),
        type: ("picogp::kernel::Monomials<{}, {D}, {P}>", T::NAME),
        value: ("picogp::kernel::Monomials::{}", monomials_constructor(self.constant == T::ONE)),
    }
}
