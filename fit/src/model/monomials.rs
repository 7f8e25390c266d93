//! The library's monomials, for a number of inputs and a degree that are known only at run time.

use super::{Form, Frozen, Weights};
use crate::error::{Error, Result};
use crate::kernel::padded;
use picogp::features::{Monomials, monomial_count};
use picogp::frozen::FrozenLinear;
use picogp::{FeatureMap, Noise};

/// The most terms of any basis below.
pub const MAX_TERMS: usize = monomial_count(5, 3);

#[derive(Clone, Copy)]
pub struct Basis {
    pub inputs: usize,
    pub degree: usize,
    pub len: usize,
    /// Writes the monomials of some inputs to the start of a slice.
    pub evaluate: fn(&[f64], &mut [f64]),
    pub(super) freeze: fn(&Weights, Noise<f64>, Form) -> Result<Box<dyn Frozen>>,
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
        Self {
            inputs: D,
            degree: P,
            len: F,
            evaluate: |inputs, terms| {
                let features = Monomials::<f64, D, P, F>::new().features(&padded(inputs));
                terms[..F].copy_from_slice(features.as_slice());
            },
            freeze: |weights, noise, form| {
                let (map, targets) =
                    (Monomials::<f64, D, P, F>::new(), std::array::from_fn(|i| weights.targets[i]));
                let frozen = FrozenLinear::v1(map, &targets, &weights.factor.packed(), noise);
                Ok(match (form.mean_only, form.single) {
                    (false, false) => Box::new(frozen),
                    (false, true) => Box::new(frozen.to_f32()?),
                    (true, false) => Box::new(frozen.mean_only()),
                    (true, true) => Box::new(frozen.mean_only().to_f32()?),
                })
            },
        }
    }

    /// For each term, the power of each input: the base-2 logarithm of the term with that input at 2.
    pub fn exponents(&self) -> Vec<Vec<i32>> {
        let mut exponents = vec![Vec::new(); self.len];
        for input in 0..self.inputs {
            let (mut point, mut terms) = (vec![1.0; self.inputs], [0.0; MAX_TERMS]);
            point[input] = 2.0;
            (self.evaluate)(&point, &mut terms);
            exponents
                .iter_mut()
                .zip(terms)
                .for_each(|(powers, term)| powers.push(term.log2().round() as i32));
        }
        exponents
    }
}
