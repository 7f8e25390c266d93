//! Feature maps φ(x), for the weight view.
//!
//! | Map | Features | Its kernel φ(x)ᵀφ(z) |
//! |---|---|---|
//! | [`Quadratic`] | x², x, 1 | [`kernel::Monomials`] of degree 2 |
//! | [`Monomials`] | every monomial up to a degree | [`kernel::Monomials`] |
//! | [`Polynomial`] | the same, weighted | [`kernel::Polynomial`], (c + xᵀz)ᵖ |
//! | [`LinearQuadratic`] | xᵢ, xᵢ², √2xᵢxⱼ | [`kernel::LinearQuadratic`], xᵀz + (xᵀz)² |
//! | [`ExponentialSeries`] | F terms of a series | nearly [`kernel::SquaredExponential`] |
//! | [`Splines`] | F local bumps over a range | [`kernel::FromFeatures`] |
//! | [`Waves`] | another map's, then sines and cosines | [`kernel::FromFeatures`] |
//! | [`FromFn`] | your own function | [`kernel::FromFeatures`] |
//! | [`Normalized`] | another map's, of centred and scaled inputs | [`kernel::FromFeatures`] |
//!
//! A map whose size `F` is wrong for its inputs and degree does not build, though `cargo check`
//! lets it pass:
//!
//! ```compile_fail
//! let map = picogp::features::Monomials::<f32, 2, 2, 5>::new(); // has 6 features
//! ```

mod constant;
mod normalized;
mod on_inputs;
mod polynomial;
mod series;
mod splines;
mod terms;
mod waves;

pub(crate) use constant::weights_of_a_constant;
pub use normalized::Normalized;
pub use polynomial::{LinearQuadratic, Monomials, Polynomial, Quadratic};
pub use series::ExponentialSeries;
pub use splines::Splines;
pub use terms::monomial_count;
pub use waves::Waves;

use crate::identity::Identity;
use crate::input::{Input, add_slope_by_differences, entries, vector};
#[cfg(doc)]
use crate::kernel;
use crate::scalar::Real;
use core::fmt;
use core::marker::PhantomData;
use nalgebra::SVector;

/// A function φ from an input to a vector of features.
///
/// [`FromFn`] makes one from a closure. The same input must always give the same features.
pub trait FeatureMap {
    /// `f32` or `f64`.
    type Scalar: Real;
    /// An `SVector` of inputs, a `u64` timestamp, or [both](crate::Timed).
    type Input: Input<Self::Scalar>;
    /// An `SVector` of features.
    type Output;

    /// φ(x).
    fn features(&self, x: &Self::Input) -> Self::Output;

    /// Describes the map to a saved model, as [`Kernel::identify`](crate::Kernel::identify) does.
    fn identify(&self, identity: &mut Identity) {
        identity.name("custom");
    }

    /// Returns how far the true curve may stray at `x` from anything that these features can
    /// express, as a standard deviation. `weights` returns the weights as they are known so far. The
    /// weight view adds the square of the result to its variance.
    #[inline(always)]
    fn doubt_beyond(&self, _x: &Self::Input, _weights: &dyn Fn() -> Self::Output) -> Self::Scalar {
        Real::ZERO
    }
}

/// A feature map with a derivative, which gives its models a [`Slope`](crate::Slope).
pub trait DifferentiableMap: FeatureMap {
    /// Adds the gradient of weightsᵀφ(x) with respect to x to `slope`.
    fn add_slope(&self, x: &Self::Input, weights: &Self::Output, slope: &mut Self::Input);
}

/// Your own function from D inputs to F features.
///
/// ```
/// use picogp::prelude::*;
///
/// let map = features::FromFn::new(|[raw, celsius]: [f32; 2]| [1.0, raw, raw * celsius]);
/// let mut model = LinearModel::new(map, WeightPrior::variance(1e4), Noise::std_dev(0.1));
/// model.observe([0.5, 21.0], 1.2)?;
/// # Ok::<(), picogp::Error>(())
/// ```
///
/// In a `static`, name it `FromFn<f32, 2, 3>`: the function is then a plain `fn`.
///
/// Its [slopes](crate::Slope) come from differences, with 5 to 161 calls for each input. Where the function
/// is smooth they have about four digits in `f32`, and nine in `f64`.
#[derive(Clone, Copy)]
pub struct FromFn<T, const D: usize, const F: usize, Function = fn([T; D]) -> [T; F]> {
    function: Function,
    name: &'static str,
    scalar: PhantomData<T>,
}

impl<T: Real, const D: usize, const F: usize, Function> FromFn<T, D, F, Function>
where
    Function: Fn([T; D]) -> [T; F],
{
    /// The map φ(x) = function(x).
    pub const fn new(function: Function) -> Self {
        Self { function, name: "custom", scalar: PhantomData }
    }

    /// Names the function for saved models, which cannot see inside it. Change the name when you change
    /// the function, and [`restore`](crate::Persist::restore) refuses what the old one learnt.
    #[must_use]
    pub const fn named(mut self, name: &'static str) -> Self {
        self.name = name;
        self
    }
}

impl<T: Real, const D: usize, const F: usize, Function> FeatureMap for FromFn<T, D, F, Function>
where
    Function: Fn([T; D]) -> [T; F],
{
    type Scalar = T;
    type Input = SVector<T, D>;
    type Output = SVector<T, F>;

    #[inline]
    fn features(&self, x: &SVector<T, D>) -> SVector<T, F> {
        vector((self.function)(*entries(x)))
    }

    fn identify(&self, identity: &mut Identity) {
        identity.name(self.name);
    }
}

impl<T: Real, const D: usize, const F: usize, Function> DifferentiableMap
    for FromFn<T, D, F, Function>
where
    Function: Fn([T; D]) -> [T; F],
{
    fn add_slope(&self, x: &SVector<T, D>, weights: &SVector<T, F>, slope: &mut SVector<T, D>) {
        add_slope_by_differences(|x| (self.function)(*entries(x)), x, entries(weights), slope);
    }
}

impl<T, const D: usize, const F: usize, Function> fmt::Debug for FromFn<T, D, F, Function> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FromFn").field("name", &self.name).finish_non_exhaustive()
    }
}
