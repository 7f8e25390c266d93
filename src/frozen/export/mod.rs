//! How each built-in kernel and feature map converts to `f32` and writes itself as Rust.

/// Implements [`Export`]. Each entry has the generics and the type, and then its twin in `f32` with the conversion, the
/// format of its type, the format of its value, and for a map the function behind `shift_by_inputs`.
/// `$this` names the value in all of them.
macro_rules! export {
    ($this:ident; $(
        [$($generics:tt)*] $exported:ty {
            single: $single:ty = $convert:expr,
            type: ($($type_format:tt)*),
            value: ($($value_format:tt)*),
            $(input_shift: $shift:path,)?
        }
    )*) => {$(
        impl<$($generics)*> Export for $exported {
            type Single = $single;

            fn to_f32(&$this) -> crate::Result<Self::Single> {
                $convert
            }

            fn write_type(&$this, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                write!(f, $($type_format)*)
            }

            fn write_value(&$this, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                write!(f, $($value_format)*)
            }

            $(fn shift_by_inputs(&$this, weights: &[f64], errors: &[f64]) -> f64 {
                $shift($this, weights, errors)
            })?
        }
    )*};
}

mod combinators;
mod features;
mod kernels;

use crate::error::Result;
use core::fmt::{self, Display, Formatter};

/// A kernel, process or feature map that can be converted to `f32` and written as Rust source.
///
/// The built-in types implement this trait, except for those that hold a function, a
/// [`WeightPrior`](crate::WeightPrior) or a timestamp. Implement it to export your own.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be converted to f32 or written as source"
)]
pub trait Export {
    /// The corresponding type in `f32`.
    type Single;

    /// Converts to `f32`.
    ///
    /// # Errors
    /// The cause that makes a parameter invalid in `f32`.
    fn to_f32(&self) -> Result<Self::Single>;

    /// Writes the type, with its full path.
    ///
    /// # Errors
    /// Any error from the formatter.
    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result;

    /// Writes a `const` expression of that type for this value.
    ///
    /// # Errors
    /// Any error from the formatter.
    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result;

    /// For a feature map, returns how far the weighted sum of its features moves if inputs within ±1 have these errors.
    /// By default each feature is taken to have a slope of 1.
    #[doc(hidden)]
    fn shift_by_inputs(&self, weights: &[f64], input_errors: &[f64]) -> f64 {
        let slope: f64 = weights.iter().map(|weight| weight.abs()).sum();
        slope * input_errors.iter().sum::<f64>()
    }
}

pub(super) fn type_of(item: &impl Export) -> impl Display {
    fmt::from_fn(|f| item.write_type(f))
}

pub(super) fn value_of(item: &impl Export) -> impl Display {
    fmt::from_fn(|f| item.write_value(f))
}

const fn monomials_constructor(has_constant: bool) -> &'static str {
    if has_constant { "new()" } else { "without_constant()" }
}
