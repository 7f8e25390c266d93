//! How each built-in kernel and feature map converts to `f32` and writes itself as Rust.

use super::narrow::{narrow, narrow_array};
use crate::error::Result;
use crate::features::{self, FeatureMap, Normalized};
use crate::kernel::{self, Kernel, Lengthscales, Metric, OnInputs, Product, Scaled, Sum, WithMean};
use crate::scalar::Real;
use core::fmt::{self, Display, Formatter};
use nalgebra::SVector;

/// A kernel, process or feature map that can be converted to `f32` and written as Rust source.
///
/// The built-in ones can, but for those that hold a function, a [`WeightPrior`](crate::WeightPrior)
/// or a timestamp. Implement it to export your own.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be converted to f32 or written as source"
)]
pub trait Export {
    /// The same in `f32`.
    type Single;

    /// Converts to `f32`.
    ///
    /// # Errors
    /// The cause that makes a parameter invalid in `f32`.
    fn to_f32(&self) -> Result<Self::Single>;

    /// Writes the type, with its full path.
    ///
    /// # Errors
    /// The formatter's.
    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result;

    /// Writes a `const` expression of that type for this value.
    ///
    /// # Errors
    /// The formatter's.
    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result;
}

fn type_of(item: &impl Export) -> impl Display {
    fmt::from_fn(|f| item.write_type(f))
}

fn value_of(item: &impl Export) -> impl Display {
    fmt::from_fn(|f| item.write_value(f))
}

/// One row for each type: its `f32` twin and the conversion, its generic arguments, and what
/// follows its path in an expression.
macro_rules! exports {
    (|$this:ident| $(
        [$($generics:tt)*] $module:ident::$name:ident<$($from:tt),*> => $single:ty = $convert:expr,
            type($($arguments:tt)*), value($($value:tt)*);
    )*) => {$(
        #[allow(unused_variables, reason = "some types have nothing to convert")]
        impl<$($generics)*> Export for $module::$name<$($from),*> {
            type Single = $single;

            fn to_f32(&self) -> Result<$single> {
                let $this = self;
                $convert
            }

            fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
                let $this = self;
                let path = concat!("picogp::", stringify!($module), "::", stringify!($name));
                write!(f, "{path}<{}>", format_args!($($arguments)*))
            }

            fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
                let $this = self;
                let path = concat!("picogp::", stringify!($module), "::", stringify!($name));
                write!(f, "{path}{}", format_args!($($value)*))
            }
        }
    )*};
}

impl<T: Real, const D: usize, L: Lengthscales> Metric<T, D, L> {
    fn arguments(&self) -> impl Display {
        let sharing = if L::SHARED { "" } else { ", picogp::kernel::PerInput" };
        fmt::from_fn(move |f| write!(f, "{}, {D}{sharing}", T::NAME))
    }

    /// The turbofish lets a builder method follow before the type is inferred.
    fn constructor(&self) -> impl Display {
        fmt::from_fn(|f| match self.lengthscales.as_slice() {
            [shared, ..] if L::SHARED => write!(f, "::<{}>::new({shared:?})", self.arguments()),
            each => write!(f, "::per_input({each:?})"),
        })
    }
}

macro_rules! with_lengthscales {
    ($($name:ident $(, $field:ident, $with:ident, $try_with:ident)?;)*) => {
        exports! { |this| $(
            [T: Real, const D: usize, L: Lengthscales] kernel::$name<T, D, L> => kernel::$name<f32, D, L> =
                kernel::$name::from_lengthscales(narrow_array(&this.metric.lengthscales)?)
                    $(?.$try_with(narrow(this.$field)?))?,
                type("{}", this.metric.arguments()),
                value(
                    concat!("{}" $(, ".", stringify!($with), "({:?})")?),
                    this.metric.constructor() $(, this.$field)?
                );
        )* }
    };
}

with_lengthscales! {
    SquaredExponential;
    Matern12;
    Matern32;
    Matern52;
    RationalQuadratic, alpha, with_alpha, try_with_alpha;
    Periodic, period, with_period, try_with_period;
}

macro_rules! without_parameters {
    ($($name:ident),*) => {
        exports! { |this| $(
            [T: Real, const D: usize] kernel::$name<T, D> => kernel::$name<f32, D> = Ok(kernel::$name::new()),
                type("{}, {}", T::NAME, D), value("::new()");
        )* }
    };
}

without_parameters!(Constant, White, Linear, LinearQuadratic);

const fn monomials_constructor(has_constant: bool) -> &'static str {
    if has_constant { "::new()" } else { "::without_constant()" }
}

exports! { |this|
    [T: Real, const D: usize, const P: usize] kernel::Polynomial<T, D, P> => kernel::Polynomial<f32, D, P> =
        kernel::Polynomial::try_new(narrow(this.offset)?),
        type("{}, {D}, {P}", T::NAME), value("::new({:?})", this.offset);

    [T: Real, const D: usize, const P: usize] kernel::Monomials<T, D, P> => kernel::Monomials<f32, D, P> =
        Ok(kernel::Monomials { constant: narrow(this.constant)? }),
        type("{}, {D}, {P}", T::NAME), value("{}", monomials_constructor(this.constant == T::ONE));

    [K: Kernel + Export<Single: Kernel<Scalar = f32>>] kernel::Scaled<K> => Scaled<K::Single> =
        this.kernel.to_f32()?.try_with_variance(narrow(this.variance)?),
        type("{}", type_of(&this.kernel)),
        value("::new({}, {:?})", value_of(&this.kernel), this.variance);

    [K: Kernel + Export<Single: Kernel<Scalar = f32>>] kernel::WithMean<K> => WithMean<K::Single> =
        Ok(WithMean::new(this.kernel.to_f32()?, narrow(this.mean)?)),
        type("{}", type_of(&this.kernel)),
        value("::new({}, {:?})", value_of(&this.kernel), this.mean);

    [A: Export, B: Export] kernel::Sum<A, B> => Sum<A::Single, B::Single> =
        Ok(Sum(this.0.to_f32()?, this.1.to_f32()?)),
        type("{}, {}", type_of(&this.0), type_of(&this.1)),
        value("({}, {})", value_of(&this.0), value_of(&this.1));

    [A: Export, B: Export] kernel::Product<A, B> => Product<A::Single, B::Single> =
        Ok(Product(this.0.to_f32()?, this.1.to_f32()?)),
        type("{}, {}", type_of(&this.0), type_of(&this.1)),
        value("({}, {})", value_of(&this.0), value_of(&this.1));

    [K: Export, const D: usize, const S: usize] kernel::OnInputs<K, D, S> => OnInputs<K::Single, D, S> =
        OnInputs::try_new(this.kernel.to_f32()?, this.inputs),
        type("{}, {D}, {S}", type_of(&this.kernel)),
        value("::new({}, {:?})", value_of(&this.kernel), this.inputs);

    [T: Real] features::Quadratic<T> => features::Quadratic<f32> = Ok(features::Quadratic::new()),
        type("{}", T::NAME), value("::new()");

    [T: Real, const D: usize, const P: usize, const F: usize] features::Monomials<T, D, P, F>
        => features::Monomials<f32, D, P, F> = Ok(this.cast()),
        type("{}, {D}, {P}, {F}", T::NAME), value("{}", monomials_constructor(Self::HAS_CONSTANT));

    [T: Real, const D: usize, const F: usize] features::LinearQuadratic<T, D, F>
        => features::LinearQuadratic<f32, D, F> = Ok(features::LinearQuadratic::new()),
        type("{}, {D}, {F}", T::NAME), value("::new()");

    [T: Real, const D: usize, const P: usize, const F: usize] features::Polynomial<T, D, P, F>
        => features::Polynomial<f32, D, P, F> = features::Polynomial::try_new(narrow(this.offset)?),
        type("{}, {D}, {P}, {F}", T::NAME), value("::new({:?})", this.offset);

    [T: Real, const F: usize] features::ExponentialSeries<T, F> => features::ExponentialSeries<f32, F> =
        features::ExponentialSeries::try_new(narrow(this.lengthscale)?),
        type("{}, {F}", T::NAME), value("::new({:?})", this.lengthscale);

    [M: FeatureMap + Export<Single: FeatureMap<Scalar = f32, Input = SVector<f32, D>>>, const D: usize]
        features::Normalized<M, D> => Normalized<M::Single, D> = {
            let ranges = this.ranges.map(|[low, high]| low.to_f64() as f32..=high.to_f64() as f32);
            Normalized::try_new(this.map.to_f32()?, ranges)
        },
        type("{}, {D}", type_of(&this.map)),
        value("::new({}, {:?})", value_of(&this.map), this.ranges.map(|[low, high]| low..=high));
}
