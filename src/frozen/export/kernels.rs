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

/// Implements [`Export`] for kernels that hold nothing but their lengthscales.
macro_rules! export_radial {
    ($($kernel:ident),*) => {$(
        export! {
            self;

            [T: Real, const D: usize, L: Lengthscales]
            $kernel<T, D, L> {
                single: $kernel<f32, D, L> =
                    $kernel::from_lengthscales(narrow_array(&self.metric.lengthscales)?),
                type: ("{}", self.metric.type_named(stringify!($kernel))),
                value: ("{}", self.metric.constructor(stringify!($kernel))),
            }
        }
    )*};
}

export_radial!(SquaredExponential, Matern12, Matern32, Matern52);

export! {
    self;

    [T: Real, const D: usize, L: Lengthscales]
    RationalQuadratic<T, D, L> {
        single: RationalQuadratic<f32, D, L> =
            RationalQuadratic::from_lengthscales(narrow_array(&self.metric.lengthscales)?)?
                .try_with_alpha(narrow(self.alpha)?),
        type: ("{}", self.metric.type_named("RationalQuadratic")),
        value: ("{}.with_alpha({:?})", self.metric.constructor("RationalQuadratic"), self.alpha),
    }

    [T: Real, const D: usize, L: Lengthscales]
    Periodic<T, D, L> {
        single: Periodic<f32, D, L> =
            Periodic::from_lengthscales(narrow_array(&self.metric.lengthscales)?)?
                .try_with_period(narrow(self.period)?),
        type: ("{}", self.metric.type_named("Periodic")),
        value: ("{}.with_period({:?})", self.metric.constructor("Periodic"), self.period),
    }

    [T: Real, const D: usize]
    Constant<T, D> {
        single: Constant<f32, D> = Ok(Constant::new()),
        type: ("picogp::kernel::Constant<{}, {D}>", T::NAME),
        value: ("picogp::kernel::Constant::new()"),
    }

    [T: Real, const D: usize]
    White<T, D> {
        single: White<f32, D> = Ok(White::new()),
        type: ("picogp::kernel::White<{}, {D}>", T::NAME),
        value: ("picogp::kernel::White::new()"),
    }

    [T: Real, const D: usize]
    Linear<T, D> {
        single: Linear<f32, D> = Ok(Linear::new()),
        type: ("picogp::kernel::Linear<{}, {D}>", T::NAME),
        value: ("picogp::kernel::Linear::new()"),
    }

    [T: Real, const D: usize]
    LinearQuadratic<T, D> {
        single: LinearQuadratic<f32, D> = Ok(LinearQuadratic::new()),
        type: ("picogp::kernel::LinearQuadratic<{}, {D}>", T::NAME),
        value: ("picogp::kernel::LinearQuadratic::new()"),
    }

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
