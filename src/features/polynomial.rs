//! The polynomial feature maps.

use super::terms::{Term, graded, monomial_count, multinomial};
use super::{DifferentiableMap, FeatureMap};
use crate::error::{Error, Result, literal};
use crate::identity::Identity;
use crate::input::{entries, entries_mut, vector};
use crate::scalar::{Real, const_ops, power};
use core::array;
use core::marker::PhantomData;
use nalgebra::SVector;

/// φ(x) = [x², x, 1], of one input.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Quadratic<T>(PhantomData<T>);

impl<T: Real> Quadratic<T> {
    /// Creates the map.
    pub const fn new() -> Self {
        Self(PhantomData)
    }
}

impl<T: Real> FeatureMap for Quadratic<T> {
    type Scalar = T;
    type Input = SVector<T, 1>;
    type Output = SVector<T, 3>;

    #[inline(always)]
    fn features(&self, x: &SVector<T, 1>) -> SVector<T, 3> {
        let &[x] = entries(x);
        vector([x * x, x, T::ONE])
    }

    fn identify(&self, identity: &mut Identity) {
        identity.name("quadratic");
    }
}

impl<T: Real> DifferentiableMap for Quadratic<T> {
    fn add_slope(&self, x: &SVector<T, 1>, weights: &SVector<T, 3>, slope: &mut SVector<T, 1>) {
        let (&[x], &[square, linear, _]) = (entries(x), entries(weights));
        entries_mut(slope)[0] += square * (x + x) + linear;
    }
}

/// The F plain monomials of D inputs up to degree P: [1, x₁ … x_d, x₁², x₁x₂, …, x_d², x₁³, …].
///
/// ```
/// use picogp::{FeatureMap, features::Monomials};
///
/// let map = Monomials::<f32, 2, 2, 5>::without_constant();
/// assert_eq!(map.features(&[2.0, 3.0].into()).as_slice(), [2.0, 3.0, 4.0, 6.0, 9.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Monomials<T, const D: usize, const P: usize, const F: usize>(PhantomData<T>);

impl<T: Real, const D: usize, const P: usize, const F: usize> Monomials<T, D, P, F> {
    pub(crate) const HAS_CONSTANT: bool = F == monomial_count(D, P);
    const TERMS: [Term<T, P>; F] = graded(D, !Self::HAS_CONSTANT as usize);

    /// Creates the map with the constant feature, so that F is [`monomial_count(D, P)`](monomial_count).
    pub const fn new() -> Self {
        const { assert!(Self::HAS_CONSTANT, "F must be monomial_count(D, P) = (D + P)!/(D! P!)") };
        Self(PhantomData)
    }

    /// Creates the map without the constant feature, so that F is `monomial_count(D, P) - 1`: (D² + 3D)/2 for degree 2.
    pub const fn without_constant() -> Self {
        const { assert!(F + 1 == monomial_count(D, P), "F must be monomial_count(D, P) - 1") };
        Self(PhantomData)
    }

    pub(crate) const fn cast<U>(self) -> Monomials<U, D, P, F> {
        Monomials(PhantomData)
    }

    #[inline(always)]
    fn terms(&self) -> [Term<T, P>; F] {
        Self::TERMS
    }

    fn describe(&self, identity: &mut Identity) {
        identity.name("monomials").count(P);
    }
}

impl<T: Real, const D: usize, const P: usize, const F: usize> Default for Monomials<T, D, P, F> {
    fn default() -> Self {
        Self::new()
    }
}

/// [x₁ … x_d, x₁², √2x₁x₂, …, x_d²], whose kernel is xᵀz + (xᵀz)². F is (D² + 3D)/2.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LinearQuadratic<T, const D: usize, const F: usize>(PhantomData<T>);

impl<T: Real, const D: usize, const F: usize> LinearQuadratic<T, D, F> {
    const TERMS: [Term<T, 2>; F] = {
        let (mut terms, mut i) = (graded::<T, 2, F>(D, 1), D);
        while i < F {
            terms[i] = terms[i].with_multinomial_weight();
            i += 1;
        }
        terms
    };

    /// Creates the map.
    pub const fn new() -> Self {
        const { assert!(2 * F == D * D + 3 * D, "F must be (D² + 3D)/2") };
        Self(PhantomData)
    }

    #[inline(always)]
    fn terms(&self) -> [Term<T, 2>; F] {
        Self::TERMS
    }

    fn describe(&self, identity: &mut Identity) {
        identity.name("linear_quadratic");
    }
}

impl<T: Real, const D: usize, const F: usize> Default for LinearQuadratic<T, D, F> {
    fn default() -> Self {
        Self::new()
    }
}

/// The F features whose kernel is (c + xᵀz)ᴾ in D inputs, with F = [`monomial_count(D, P)`](monomial_count).
///
/// The constant and the pure P-th powers come first, and then the other terms in the order of
/// [`Monomials`]. For c = 1 and D = P = 2 that is [1, x₁², x₂², √2x₁, √2x₂, √2x₁x₂].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Polynomial<T, const D: usize, const P: usize, const F: usize> {
    pub(crate) offset: T,
}

impl<T: Real, const D: usize, const P: usize, const F: usize> Polynomial<T, D, P, F> {
    const TERMS: [Term<T, P>; F] = multinomial(D);

    /// Creates the map from a literal offset c.
    ///
    /// # Panics
    /// Where [`try_new`](Self::try_new) returns an error.
    #[track_caller]
    pub const fn new(offset: T) -> Self {
        literal(Self::try_new(offset))
    }

    /// Creates the map from an offset c that may be known only at run time.
    ///
    /// # Errors
    /// [`Error::InvalidOffset`].
    pub const fn try_new(offset: T) -> Result<Self> {
        const { assert!(F == monomial_count(D, P), "F must be monomial_count(D, P) = (D + P)!/(D! P!)") };
        if const_ops::is_non_negative(offset) {
            Ok(Self { offset })
        } else {
            Err(Error::InvalidOffset)
        }
    }

    fn terms(&self) -> [Term<T, P>; F] {
        let (mut terms, root) = (Self::TERMS, self.offset.sqrt());
        for term in &mut terms {
            term.weight *= power(root, P.saturating_sub(term.degree));
        }
        terms
    }

    fn describe(&self, identity: &mut Identity) {
        identity.name("polynomial").count(P).values(&[self.offset]);
    }
}

/// Implements the traits for a map that has `terms` and `describe`.
macro_rules! from_terms {
    ($($map:ident<$($size:ident),*>),*) => {$(
        impl<T: Real, $(const $size: usize),*> FeatureMap for $map<T, $($size),*> {
            type Scalar = T;
            type Input = SVector<T, D>;
            type Output = SVector<T, F>;

            #[inline]
            fn features(&self, x: &SVector<T, D>) -> SVector<T, F> {
                let terms = self.terms();
                vector(array::from_fn(|i| terms[i].value(entries(x))))
            }

            fn identify(&self, identity: &mut Identity) {
                self.describe(identity);
            }
        }

        impl<T: Real, $(const $size: usize),*> DifferentiableMap for $map<T, $($size),*> {
            fn add_slope(&self, x: &Self::Input, weights: &Self::Output, slope: &mut Self::Input) {
                for (term, &weight) in self.terms().iter().zip(entries(weights)) {
                    term.add_slope(entries(x), weight, entries_mut(slope));
                }
            }
        }
    )*};
}

from_terms!(Monomials<D, P, F>, LinearQuadratic<D, F>, Polynomial<D, P, F>);
