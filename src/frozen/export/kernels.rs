//! [`Export`] for the kernels that hold no other.

use super::{Export, monomials_constructor};
use crate::error::Result;
use crate::frozen::narrow::{narrow, narrow_array};
use crate::kernel::{
    Constant, Lengthscales, Linear, LinearQuadratic, Matern12, Matern32, Matern52, Metric,
    Monomials, Periodic, Polynomial, RationalQuadratic, SquaredExponential, White,
};
use crate::scalar::Real;
use core::fmt::{self, Formatter};

impl<T: Real, const D: usize, L: Lengthscales> Metric<T, D, L> {
    /// The type of the kernel of this name.
    fn write_type(&self, name: &str, f: &mut Formatter<'_>) -> fmt::Result {
        let sharing = if L::SHARED { "" } else { ", picogp::kernel::PerInput" };
        write!(f, "picogp::kernel::{name}<{}, {D}{sharing}>", T::NAME)
    }

    /// Its constructor. The turbofish lets a builder method follow before the type is inferred.
    fn write_value(&self, name: &str, f: &mut Formatter<'_>) -> fmt::Result {
        match self.lengthscales.as_slice() {
            [shared, ..] if L::SHARED => {
                write!(f, "picogp::kernel::{name}::<{}, {D}>::new({shared:?})", T::NAME)
            }
            each => write!(f, "picogp::kernel::{name}::per_input({each:?})"),
        }
    }
}

impl<T: Real, const D: usize, L: Lengthscales> Export for SquaredExponential<T, D, L> {
    type Single = SquaredExponential<f32, D, L>;

    fn to_f32(&self) -> Result<Self::Single> {
        SquaredExponential::from_lengthscales(narrow_array(&self.metric.lengthscales)?)
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.metric.write_type("SquaredExponential", f)
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.metric.write_value("SquaredExponential", f)
    }
}

impl<T: Real, const D: usize, L: Lengthscales> Export for Matern12<T, D, L> {
    type Single = Matern12<f32, D, L>;

    fn to_f32(&self) -> Result<Self::Single> {
        Matern12::from_lengthscales(narrow_array(&self.metric.lengthscales)?)
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.metric.write_type("Matern12", f)
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.metric.write_value("Matern12", f)
    }
}

impl<T: Real, const D: usize, L: Lengthscales> Export for Matern32<T, D, L> {
    type Single = Matern32<f32, D, L>;

    fn to_f32(&self) -> Result<Self::Single> {
        Matern32::from_lengthscales(narrow_array(&self.metric.lengthscales)?)
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.metric.write_type("Matern32", f)
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.metric.write_value("Matern32", f)
    }
}

impl<T: Real, const D: usize, L: Lengthscales> Export for Matern52<T, D, L> {
    type Single = Matern52<f32, D, L>;

    fn to_f32(&self) -> Result<Self::Single> {
        Matern52::from_lengthscales(narrow_array(&self.metric.lengthscales)?)
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.metric.write_type("Matern52", f)
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.metric.write_value("Matern52", f)
    }
}

impl<T: Real, const D: usize, L: Lengthscales> Export for RationalQuadratic<T, D, L> {
    type Single = RationalQuadratic<f32, D, L>;

    fn to_f32(&self) -> Result<Self::Single> {
        RationalQuadratic::from_lengthscales(narrow_array(&self.metric.lengthscales)?)?
            .try_with_alpha(narrow(self.alpha)?)
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.metric.write_type("RationalQuadratic", f)
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.metric.write_value("RationalQuadratic", f)?;
        write!(f, ".with_alpha({:?})", self.alpha)
    }
}

impl<T: Real, const D: usize, L: Lengthscales> Export for Periodic<T, D, L> {
    type Single = Periodic<f32, D, L>;

    fn to_f32(&self) -> Result<Self::Single> {
        Periodic::from_lengthscales(narrow_array(&self.metric.lengthscales)?)?
            .try_with_period(narrow(self.period)?)
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.metric.write_type("Periodic", f)
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.metric.write_value("Periodic", f)?;
        write!(f, ".with_period({:?})", self.period)
    }
}

impl<T: Real, const D: usize> Export for Constant<T, D> {
    type Single = Constant<f32, D>;

    fn to_f32(&self) -> Result<Self::Single> {
        Ok(Constant::new())
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::kernel::Constant<{}, {D}>", T::NAME)
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("picogp::kernel::Constant::new()")
    }
}

impl<T: Real, const D: usize> Export for White<T, D> {
    type Single = White<f32, D>;

    fn to_f32(&self) -> Result<Self::Single> {
        Ok(White::new())
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::kernel::White<{}, {D}>", T::NAME)
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("picogp::kernel::White::new()")
    }
}

impl<T: Real, const D: usize> Export for Linear<T, D> {
    type Single = Linear<f32, D>;

    fn to_f32(&self) -> Result<Self::Single> {
        Ok(Linear::new())
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::kernel::Linear<{}, {D}>", T::NAME)
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("picogp::kernel::Linear::new()")
    }
}

impl<T: Real, const D: usize> Export for LinearQuadratic<T, D> {
    type Single = LinearQuadratic<f32, D>;

    fn to_f32(&self) -> Result<Self::Single> {
        Ok(LinearQuadratic::new())
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::kernel::LinearQuadratic<{}, {D}>", T::NAME)
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("picogp::kernel::LinearQuadratic::new()")
    }
}

impl<T: Real, const D: usize, const P: usize> Export for Polynomial<T, D, P> {
    type Single = Polynomial<f32, D, P>;

    fn to_f32(&self) -> Result<Self::Single> {
        Polynomial::try_new(narrow(self.offset)?)
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::kernel::Polynomial<{}, {D}, {P}>", T::NAME)
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::kernel::Polynomial::new({:?})", self.offset)
    }
}

impl<T: Real, const D: usize, const P: usize> Export for Monomials<T, D, P> {
    type Single = Monomials<f32, D, P>;

    fn to_f32(&self) -> Result<Self::Single> {
        Ok(Monomials { constant: narrow(self.constant)? })
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::kernel::Monomials<{}, {D}, {P}>", T::NAME)
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::kernel::Monomials::{}", monomials_constructor(self.constant == T::ONE))
    }
}
