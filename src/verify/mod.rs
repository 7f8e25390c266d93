//! Checks for your own kernels and feature maps: the same ones that test the built-in ones.
//!
//! The functions here check one law on the points that you give, and run on a chip too. With the
//! `proptest` feature, `Laws` runs them on random points and shrinks a failure to a small one.
//!
//! ```
//! use picogp::{prelude::*, verify};
//!
//! let points = [-1.0, 0.5, 2.0_f32];
//! verify::kernel(&kernel::Matern32::new(1.0), &points)?;
//!
//! let wrong_kernel = kernel::Polynomial::<_, 1, 2>::new(1.0);
//! let broken = verify::features(&features::Quadratic::new(), &wrong_kernel, &points).unwrap_err();
//! assert_eq!(broken.law, verify::Law::FeaturesMatchKernel);
//! # Ok::<(), verify::Violation>(())
//! ```

mod derivatives;
mod kernels;
#[cfg(feature = "proptest")]
mod laws;
#[cfg(feature = "proptest")]
pub mod strategies;
mod views;

pub use derivatives::{gradients, slopes};
pub use kernels::{features, kernel};
#[cfg(feature = "proptest")]
pub use laws::{Counterexample, Laws};
pub use views::views_agree;

use crate::input::IntoInput;
use crate::scalar::Real;
use core::fmt;

/// A property that correct mathematics has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Law {
    /// Finite inputs give finite values.
    Finite,
    /// k(a, b) = k(b, a).
    Symmetric,
    /// No Gram matrix has a negative eigenvalue.
    PositiveSemiDefinite,
    /// φ(a)ᵀφ(b) = k(a, b).
    FeaturesMatchKernel,
    /// The weight view and the kernel view give the same means, covariances and likelihood.
    ViewsAgree,
    /// The gradient in the hyperparameters equals finite differences.
    Gradient,
    /// The slope in the input equals finite differences.
    Slope,
}

impl fmt::Display for Law {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Finite => "values must be finite",
            Self::Symmetric => "a kernel must be symmetric",
            Self::PositiveSemiDefinite => "a kernel must be positive semi-definite",
            Self::FeaturesMatchKernel => "the features' dot product must equal the kernel",
            Self::ViewsAgree => "the weight view and the kernel view must agree",
            Self::Gradient => "the hyperparameter gradient must equal finite differences",
            Self::Slope => "the slope must equal finite differences",
        })
    }
}

/// A broken law.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Violation {
    /// The law that was broken.
    pub law: Law,
    /// Two numbers that should have been equal, where the law compares any.
    pub values: Option<[f64; 2]>,
    /// The error of a model that refused the readings, and so could not be compared.
    pub refusal: Option<crate::Error>,
}

impl Violation {
    const fn of(law: Law) -> Self {
        Self { law, values: None, refusal: None }
    }

    const fn refused(law: Law, cause: crate::Error) -> Self {
        Self { law, values: None, refusal: Some(cause) }
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.law.fmt(f)?;
        if let Some([a, b]) = self.values {
            write!(f, ", but one side is {a:?} and the other {b:?}")?;
        }
        self.refusal.map_or(Ok(()), |cause| write!(f, ", but {cause}"))
    }
}

impl core::error::Error for Violation {}

/// Checks that two numbers are finite and within `tolerance` of each other.
fn compare<T: Real>(law: Law, a: T, b: T, tolerance: T) -> Result<(), Violation> {
    let is_finite = a.is_finite() && b.is_finite();
    if is_finite && (a - b).abs() <= tolerance {
        return Ok(());
    }
    let law = if is_finite { law } else { Law::Finite };
    Err(Violation { values: Some([a.to_f64(), b.to_f64()]), ..Violation::of(law) })
}

/// Checks a law for each ordered pair of the points.
fn check_pairs<X>(
    points: &[impl IntoInput<X>],
    law: impl Fn(&X, &X) -> Result<(), Violation>,
) -> Result<(), Violation> {
    let inputs = || points.iter().map(|x| x.into_input());
    inputs().try_for_each(|a| inputs().try_for_each(|b| law(&a, &b)))
}
