//! The part of a curve that the rows alone decide: a line, a plane, or the polynomial that the user named.

use crate::algebra::{matrix_of, principal_axes};
use crate::error::Result;
use crate::fitting::rows::Circle;
use crate::model::basis::Basis;
use nalgebra::{DMatrix, DVector};

/// The rows say nothing along a direction in which they spread by less than this share of the widest.
const UNSEEN: f64 = 1e-6;

#[derive(Clone)]
pub struct Trend {
    basis: Basis,
    /// The combinations of the basis's terms that the rows decide, as columns.
    seen: DMatrix<f64>,
    /// The combinations about which the rows say nothing.
    unseen: DMatrix<f64>,
}

impl Trend {
    /// Builds the trend for readings at these scaled inputs.
    pub fn new(inputs: &[Vec<f64>], degree: usize, circle: Option<Circle>) -> Result<Self> {
        let basis = Basis::monomials(inputs[0].len(), degree)?;
        let free = Vec::from_iter(Circle::free_terms(circle, &basis));
        let selection =
            DMatrix::from_fn(basis.len, free.len(), |term, column| f64::from(free[column] == term));
        let (spreads, axes) =
            principal_axes(matrix_of(inputs.iter().map(|x| terms(&basis, x))) * &selection)?;
        let rank = spreads.iter().filter(|&&spread| spread > UNSEEN * spreads[0]).count();
        let axes = selection * axes;
        Ok(Self {
            basis,
            seen: axes.columns(0, rank).into(),
            unseen: axes.columns_range(rank..).into(),
        })
    }

    pub fn len(&self) -> usize {
        self.seen.ncols()
    }

    pub fn at(&self, x: &[f64]) -> Vec<f64> {
        self.seen.tr_mul(&DVector::from(terms(&self.basis, x))).data.into()
    }

    /// Returns one deviation of doubt for each combination that the rows do not decide. Where inputs moved exactly
    /// together, either may be the cause.
    pub fn doubts(&self, x: &[f64]) -> Vec<f64> {
        self.unseen.tr_mul(&DVector::from(terms(&self.basis, x))).data.into()
    }
}

pub fn terms(basis: &Basis, x: &[f64]) -> Vec<f64> {
    let mut terms = vec![0.0; basis.len];
    basis.evaluate(x, &mut terms);
    terms
}
