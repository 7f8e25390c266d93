//! The library's monomials, for a number of inputs and a degree that are known only at run time.

use crate::error::{Error, Result};
use crate::kernel::Point;
use picogp::features::{Monomials, monomial_count};
use picogp::frozen::Export;
use picogp::nalgebra::SVector;
use picogp::{FeatureMap, Real};
use std::fmt::{self, Formatter};

/// The most terms of any basis below.
pub const MAX_TERMS: usize = monomial_count(5, 3);

/// The monomials up to a degree.
#[derive(Clone, Copy)]
pub struct Basis {
    pub degree: usize,
    pub len: usize,
    inputs: usize,
    single: Typed<f32>,
    double: Typed<f64>,
}

/// The only code that is compiled for each size. The models are compiled once, for [`Terms`].
#[derive(Clone, Copy)]
struct Typed<T> {
    /// Writes the monomials of some inputs to the start of a slice.
    evaluate: fn(&[T], &mut [T]),
    write_type: fn(&mut Formatter<'_>) -> fmt::Result,
    write_value: fn(&mut Formatter<'_>) -> fmt::Result,
}

impl<T: Real> Typed<T> {
    const fn of<const D: usize, const P: usize, const F: usize>() -> Self {
        Self {
            evaluate: |inputs, terms| {
                let inputs = std::array::from_fn(|i| inputs[i]).into();
                terms[..F]
                    .copy_from_slice(&Monomials::<T, D, P, F>::new().features(&inputs).data.0[0]);
            },
            write_type: |f| Monomials::<T, D, P, F>::new().write_type(f),
            write_value: |f| Monomials::<T, D, P, F>::new().write_value(f),
        }
    }
}

/// A basis as a feature map: its monomials, followed by zeros up to F.
#[derive(Clone, Copy)]
pub struct Terms<T, const F: usize = MAX_TERMS> {
    basis: Basis,
    typed: Typed<T>,
}

impl<T: Real, const F: usize> FeatureMap for Terms<T, F> {
    type Scalar = T;
    type Input = Point<T>;
    type Output = SVector<T, F>;

    fn features(&self, x: &Point<T>) -> SVector<T, F> {
        let mut terms = [T::ZERO; F];
        (self.typed.evaluate)(x.as_slice(), &mut terms);
        terms.into()
    }
}

impl<T: Real> Export for Terms<T> {
    type Single = Terms<f32>;

    fn to_f32(&self) -> picogp::Result<Terms<f32>> {
        Ok(Terms { basis: self.basis, typed: self.basis.single })
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        (self.typed.write_type)(f)
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        (self.typed.write_value)(f)
    }
}

macro_rules! bases {
    ($($inputs:literal: $($degree:literal)*;)*) => {
        &[$($(Basis::of::<$inputs, $degree, { monomial_count($inputs, $degree) }>(),)*)*]
    };
}

const BASES: &[Basis] = bases! {
    1: 1 2 3 4 5 6 7 8 9 10;
    2: 1 2 3 4 5 6;
    3: 1 2 3 4;
    4: 1 2 3;
    5: 1 2 3;
    6: 1 2; 7: 1 2; 8: 1 2;
    9: 1; 10: 1; 11: 1; 12: 1; 13: 1; 14: 1; 15: 1; 16: 1;
};

impl Basis {
    pub fn new(inputs: usize, degree: usize) -> Result<Self> {
        let candidates = BASES.iter().filter(|basis| basis.inputs == inputs);
        match candidates.clone().find(|basis| basis.degree == degree) {
            Some(basis) => Ok(*basis),
            None => Err(Error::Degree { inputs, highest: candidates.count() }),
        }
    }

    const fn of<const D: usize, const P: usize, const F: usize>() -> Self {
        assert!(F <= MAX_TERMS);
        let (single, double) = (Typed::of::<D, P, F>(), Typed::of::<D, P, F>());
        Self { inputs: D, degree: P, len: F, single, double }
    }

    pub fn terms<const F: usize>(self) -> Terms<f64, F> {
        Terms { basis: self, typed: self.double }
    }

    /// For each term, the power of each input: the base-2 logarithm of the term with that input at 2.
    pub fn exponents(&self) -> Vec<Vec<i32>> {
        let mut exponents = vec![Vec::new(); self.len];
        for input in 0..self.inputs {
            let (mut point, mut terms) = (vec![1.0; self.inputs], [0.0; MAX_TERMS]);
            point[input] = 2.0;
            (self.double.evaluate)(&point, &mut terms);
            exponents
                .iter_mut()
                .zip(terms)
                .for_each(|(powers, term)| powers.push(term.log2().round() as i32));
        }
        exponents
    }
}
