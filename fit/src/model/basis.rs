//! The library's monomials and splines, for sizes that are known only at run time.

use crate::error::{Error, Result};
use crate::kernel::{Point, padded};
use picogp::features::{Monomials, Splines, monomial_count};
use picogp::frozen::Export;
use picogp::nalgebra::SVector;
use picogp::{FeatureMap, Real};
use std::array;
use std::fmt::{self, Formatter};

/// The most terms of any basis below.
pub const MAX_TERMS: usize = monomial_count(5, 3);
/// The most knots of any basis below.
pub const MAX_KNOTS: usize = 32;

/// The monomials up to a degree, or the splines on some knots.
#[derive(Clone, Copy)]
pub struct Basis {
    pub len: usize,
    inputs: usize,
    /// Of monomials.
    degree: usize,
    /// Of splines.
    knots: [f64; MAX_KNOTS],
    single: Typed<f32>,
    double: Typed<f64>,
}

/// Works out the weights, which few predictions need.
type Weights<'a, T> = dyn Fn() -> Vec<T> + 'a;

/// The only code that is compiled for each size. The models are compiled once, for [`Terms`]. Each
/// function is given the knots.
#[derive(Clone, Copy)]
struct Typed<T> {
    /// Writes the terms at some inputs to the start of a slice.
    evaluate: fn(&[T], &[T], &mut [T]),
    /// The map's doubt at some inputs, given the weights.
    doubt_beyond: fn(&[T], &[T], &Weights<'_, T>) -> T,
    write_type: fn(&[T], &mut Formatter<'_>) -> fmt::Result,
    write_value: fn(&[T], &mut Formatter<'_>) -> fmt::Result,
}

impl<T: Real> Typed<T> {
    const fn monomials<const D: usize, const P: usize, const F: usize>() -> Self {
        Self {
            evaluate: |_, inputs, terms| evaluate(Monomials::<T, D, P, F>::new(), inputs, terms),
            doubt_beyond: |_, _, _| T::ZERO,
            write_type: |_, f| Monomials::<T, D, P, F>::new().write_type(f),
            write_value: |_, f| Monomials::<T, D, P, F>::new().write_value(f),
        }
    }

    /// The knots must have been checked.
    const fn splines<const F: usize>() -> Self {
        fn map<T: Real, const F: usize>(knots: &[T]) -> Splines<T, F> {
            Splines::from_knots(array::from_fn(|i| knots[i]))
        }
        Self {
            evaluate: |knots, inputs, terms| evaluate(map::<T, F>(knots), inputs, terms),
            doubt_beyond: |knots, inputs, weights| {
                let weights = || SVector::from_iterator(weights());
                map::<T, F>(knots).doubt_beyond(&[inputs[0]].into(), &weights)
            },
            write_type: |knots, f| map::<T, F>(knots).write_type(f),
            write_value: |knots, f| map::<T, F>(knots).write_value(f),
        }
    }
}

fn evaluate<T: Real, const D: usize, const F: usize>(
    map: impl FeatureMap<Input = SVector<T, D>, Output = SVector<T, F>>,
    inputs: &[T],
    terms: &mut [T],
) {
    terms[..F].copy_from_slice(&map.features(&array::from_fn(|i| inputs[i]).into()).data.0[0]);
}

/// A basis as a feature map: its terms, followed by zeros up to F.
#[derive(Clone, Copy)]
pub struct Terms<T, const F: usize = MAX_TERMS> {
    basis: Basis,
    knots: [T; MAX_KNOTS],
    typed: Typed<T>,
}

impl<T: Real, const F: usize> FeatureMap for Terms<T, F> {
    type Scalar = T;
    type Input = Point<T>;
    type Output = SVector<T, F>;

    fn features(&self, x: &Point<T>) -> SVector<T, F> {
        let mut terms = [T::ZERO; F];
        (self.typed.evaluate)(&self.knots, x.as_slice(), &mut terms);
        terms.into()
    }

    fn doubt_beyond(&self, x: &Point<T>, weights: &dyn Fn() -> SVector<T, F>) -> T {
        (self.typed.doubt_beyond)(&self.knots, x.as_slice(), &|| weights().as_slice().to_vec())
    }
}

impl<T: Real> Export for Terms<T> {
    type Single = Terms<f32>;

    fn to_f32(&self) -> picogp::Result<Terms<f32>> {
        let knots = self.basis.knots.map(|knot| knot as f32);
        if !knots[..self.basis.knot_count()].is_sorted_by(|a, b| a < b && (b - a).is_finite()) {
            return Err(picogp::Error::InvalidRange);
        }
        Ok(Terms { basis: self.basis, knots, typed: self.basis.single })
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        (self.typed.write_type)(&self.knots, f)
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        (self.typed.write_value)(&self.knots, f)
    }
}

macro_rules! bases {
    ($($inputs:literal: $($degree:literal)*;)*) => {
        &[$($(Basis::of_monomials::<$inputs, $degree, { monomial_count($inputs, $degree) }>(),)*)*]
    };
}

static MONOMIALS: &[Basis] = bases! {
    1: 1 2 3 4 5 6 7 8 9 10;
    2: 1 2 3 4 5 6;
    3: 1 2 3 4;
    4: 1 2 3;
    5: 1 2 3;
    6: 1 2; 7: 1 2; 8: 1 2;
    9: 1; 10: 1; 11: 1; 12: 1; 13: 1; 14: 1; 15: 1; 16: 1;
};

static SPLINES: [Basis; 3] =
    [Basis::of_splines::<8>(), Basis::of_splines::<16>(), Basis::of_splines::<MAX_KNOTS>()];

impl Basis {
    pub fn monomials(inputs: usize, degree: usize) -> Result<Self> {
        let found = MONOMIALS.iter().find(|basis| (basis.inputs, basis.degree) == (inputs, degree));
        found
            .copied()
            .ok_or_else(|| Error::Degree { inputs, highest: Self::highest_degree(inputs) })
    }

    pub fn highest_degree(inputs: usize) -> usize {
        MONOMIALS.iter().filter(|basis| basis.inputs == inputs).count()
    }

    /// On knots that rise, of which there are one of the [`knot_counts`](Self::knot_counts).
    pub fn splines(knots: &[f64]) -> Result<Self> {
        let is_valid = knots.is_sorted_by(|a, b| a < b && (b - knots[0]).is_finite());
        let basis = SPLINES.iter().find(|basis| basis.len == knots.len() && is_valid);
        let basis =
            basis.ok_or(Error::Damaged("the knots must be 8, 16 or 32 rising numbers".into()))?;
        Ok(Self { knots: padded::<f64, MAX_KNOTS>(knots).into(), ..*basis })
    }

    pub fn knot_counts() -> impl Iterator<Item = usize> {
        SPLINES.iter().map(|basis| basis.len)
    }

    pub fn knot_count(&self) -> usize {
        if self.degree == 0 { self.len } else { 0 }
    }

    const fn of_monomials<const D: usize, const P: usize, const F: usize>() -> Self {
        assert!(F <= MAX_TERMS);
        let (single, double) = (Typed::monomials::<D, P, F>(), Typed::monomials::<D, P, F>());
        Self { len: F, inputs: D, degree: P, knots: [0.0; MAX_KNOTS], single, double }
    }

    const fn of_splines<const F: usize>() -> Self {
        let (single, double) = (Typed::splines::<F>(), Typed::splines::<F>());
        Self { len: F, inputs: 1, degree: 0, knots: [0.0; MAX_KNOTS], single, double }
    }

    /// The doubt of splines with these `weights` at the input `x`.
    pub fn doubt_beyond(&self, x: f64, weights: &[f64]) -> f64 {
        (self.double.doubt_beyond)(&self.knots, &[x], &|| weights.to_vec())
    }

    pub fn terms<const F: usize>(self) -> Terms<f64, F> {
        Terms { basis: self, knots: self.knots, typed: self.double }
    }

    /// For each monomial, the power of each input: the base-2 logarithm of the term with that input at 2.
    pub fn exponents(&self) -> Vec<Vec<i32>> {
        let mut exponents = vec![Vec::new(); self.len];
        for input in 0..self.inputs {
            let (mut point, mut terms) = (vec![1.0; self.inputs], [0.0; MAX_TERMS]);
            point[input] = 2.0;
            (self.double.evaluate)(&[], &point, &mut terms);
            exponents
                .iter_mut()
                .zip(terms)
                .for_each(|(powers, term)| powers.push(term.log2().round() as i32));
        }
        exponents
    }
}
