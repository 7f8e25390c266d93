//! The closed forms of the polynomial feature maps, each O(D) however many features it stands for.

use super::plain::fixed_kernel;
use super::{Differentiable, Hyperparameters, Kernel, Parameter, add_at, no_parameters};
use crate::error::{Error, Result, ensure, literal};
use crate::identity::Identity;
use crate::input::{entries, entries_mut};
use crate::linalg;
use crate::scalar::{Real, const_ops, power};
use core::marker::PhantomData;
use nalgebra::SVector;

#[inline(always)]
fn dot<T: Real, const D: usize>(a: &SVector<T, D>, b: &SVector<T, D>) -> T {
    linalg::dot(entries(a), entries(b))
}

fn add_multiple<T: Real, const D: usize>(sum: &mut SVector<T, D>, multiple: T, b: &SVector<T, D>) {
    linalg::add_multiple(entries_mut(sum), multiple, entries(b));
}

fixed_kernel! {
    /// The linear kernel xᵀz, whose functions are planes through the origin.
    Linear, "linear", |a, b| dot(a, b)
}

impl<T: Real, const D: usize> Differentiable for Linear<T, D> {
    fn add_slope(&self, _: &Self::Input, b: &Self::Input, weight: T, slope: &mut Self::Input) {
        add_multiple(slope, weight, b);
    }
}

fixed_kernel! {
    /// xᵀz + (xᵀz)², the kernel of [`features::LinearQuadratic`](crate::features::LinearQuadratic).
    LinearQuadratic, "linear_quadratic", |a, b| {
        let dot = dot(a, b);
        dot + dot * dot
    }
}

impl<T: Real, const D: usize> Differentiable for LinearQuadratic<T, D> {
    fn add_slope(&self, a: &Self::Input, b: &Self::Input, weight: T, slope: &mut Self::Input) {
        let dot = dot(a, b);
        add_multiple(slope, weight * (T::ONE + dot + dot), b);
    }
}

/// (c + xᵀz)ᴾ in D inputs, the kernel of [`features::Polynomial`](crate::features::Polynomial).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Polynomial<T, const D: usize, const P: usize> {
    pub(crate) offset: T,
}

impl<T: Real, const D: usize, const P: usize> Polynomial<T, D, P> {
    /// Creates the kernel from a literal offset c.
    ///
    /// # Panics
    /// Where [`try_new`](Self::try_new) returns an error.
    #[track_caller]
    pub const fn new(offset: T) -> Self {
        literal(Self::try_new(offset))
    }

    /// Creates the kernel with offset c.
    ///
    /// # Errors
    /// [`Error::InvalidOffset`].
    pub const fn try_new(offset: T) -> Result<Self> {
        if const_ops::is_non_negative(offset) {
            Ok(Self { offset })
        } else {
            Err(Error::InvalidOffset)
        }
    }

    /// Returns ∂k/∂(xᵀz), which is also ∂k/∂c.
    fn derivative(&self, a: &SVector<T, D>, b: &SVector<T, D>) -> T {
        T::from_count(P) * power(self.offset + dot(a, b), P.saturating_sub(1))
    }
}

impl<T: Real, const D: usize, const P: usize> Kernel for Polynomial<T, D, P> {
    type Scalar = T;
    type Input = SVector<T, D>;

    #[inline]
    fn eval(&self, a: &SVector<T, D>, b: &SVector<T, D>) -> T {
        power(self.offset + dot(a, b), P)
    }

    fn identify(&self, identity: &mut Identity) {
        identity.name("polynomial").count(P).values(&[self.offset]);
    }
}

impl<T: Real, const D: usize, const P: usize> Hyperparameters for Polynomial<T, D, P> {
    fn parameter(&self, index: usize) -> Option<Parameter<T>> {
        (index == 0).then_some(Parameter::new("offset", self.offset))
    }

    fn set_parameter(&mut self, index: usize, value: T) -> Result<()> {
        ensure(index == 0, Error::UnknownParameter)?;
        *self = Self::try_new(value)?;
        Ok(())
    }

    fn add_gradient(&self, a: &Self::Input, b: &Self::Input, weight: T, gradient: &mut [T]) {
        add_at(gradient, 0, weight * self.offset * self.derivative(a, b));
    }
}

impl<T: Real, const D: usize, const P: usize> Differentiable for Polynomial<T, D, P> {
    fn add_slope(&self, a: &Self::Input, b: &Self::Input, weight: T, slope: &mut Self::Input) {
        add_multiple(slope, weight * self.derivative(a, b), b);
    }
}

/// The sum of m(x) m(z) over the monomials m up to degree P in D inputs, in O(DP): the kernel of
/// [`features::Monomials`](crate::features::Monomials).
///
/// For D = 1 and P = 2 it is x²z² + xz + 1, the kernel of [`features::Quadratic`](crate::features::Quadratic).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Monomials<T, const D: usize, const P: usize> {
    pub(crate) constant: T,
}

impl<T: Real, const D: usize, const P: usize> Monomials<T, D, P> {
    /// Creates the kernel with the constant monomial included.
    pub const fn new() -> Self {
        Self { constant: T::ONE }
    }

    /// Creates the kernel without the constant monomial.
    pub const fn without_constant() -> Self {
        Self { constant: T::ZERO }
    }

    /// Returns, for each degree from 1 to P, the sum of that degree's monomials in the products aᵢbᵢ.
    #[inline]
    fn by_degree(a: &SVector<T, D>, b: &SVector<T, D>) -> [T; P] {
        let mut sums = [T::ZERO; P];
        for (&a, &b) in entries(a).iter().zip(entries(b)) {
            let mut lower = T::ONE;
            for sum in &mut sums {
                *sum += a * b * lower;
                lower = *sum;
            }
        }
        sums
    }
}

impl<T: Real, const D: usize, const P: usize> Default for Monomials<T, D, P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Real, const D: usize, const P: usize> Kernel for Monomials<T, D, P> {
    type Scalar = T;
    type Input = SVector<T, D>;

    #[inline]
    fn eval(&self, a: &SVector<T, D>, b: &SVector<T, D>) -> T {
        self.constant + Self::by_degree(a, b).into_iter().sum()
    }

    fn identify(&self, identity: &mut Identity) {
        identity.name("monomials").count(P).values(&[self.constant]);
    }
}

no_parameters!([T: Real, const D: usize, const P: usize] Monomials<T, D, P>);

impl<T: Real, const D: usize, const P: usize> Differentiable for Monomials<T, D, P> {
    /// With hₚ the sum of degree p and t = aᵢbᵢ, ∂hₚ/∂t = hₚ₋₁ + t ∂hₚ₋₁/∂t.
    fn add_slope(&self, a: &Self::Input, b: &Self::Input, weight: T, slope: &mut Self::Input) {
        let sums = Self::by_degree(a, b);
        for ((slope, &a), &b) in entries_mut(slope).iter_mut().zip(entries(a)).zip(entries(b)) {
            let (mut lower, mut derivative) = (T::ONE, T::ZERO);
            for sum in sums {
                derivative = lower + a * b * derivative;
                *slope += weight * b * derivative;
                lower = sum;
            }
        }
    }
}
