//! The features of a polynomial or a spline, and of any waves, for sizes that are known only at run time.

use crate::error::{Error, Result, ensure};
use crate::kernel::{Point, padded};
use picogp::features::{self, Monomials, Splines, monomial_count};
use picogp::nalgebra::SVector;
use picogp::{FeatureMap, Real};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The most terms of any polynomial.
pub const MAX_TERMS: usize = monomial_count(5, 3);
/// The most knots of any basis.
pub const MAX_KNOTS: usize = 64;
/// The most waves of any basis.
pub const MAX_WAVES: usize = 24;
/// The sizes for which the library's splines are compiled.
pub const KNOT_COUNTS: [usize; 4] = [8, 16, 32, MAX_KNOTS];
/// The highest degree for one input, two inputs and so on. With more inputs than are listed, a polynomial is a plane.
const HIGHEST_DEGREES: [usize; 8] = [10, 6, 4, 3, 3, 2, 2, 2];

/// A sine and a cosine of one input for each frequency.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Waves {
    pub input: usize,
    /// The frequencies, in cycles per scaled unit of the input.
    pub frequencies: Vec<f64>,
}

/// The monomials up to a degree, or the splines on some knots; and after them any waves.
#[derive(Clone)]
pub struct Basis {
    /// The number of features, including the waves.
    pub len: usize,
    pub inputs: usize,
    pub kind: Kind,
    pub waves: Option<Waves>,
}

#[derive(Clone, Copy)]
#[allow(clippy::large_enum_variant, reason = "a feature map must be `Copy`, so it holds no box")]
pub enum Kind {
    /// Monomials in the library's order. Each after the constant is an earlier term times an input, and `factors` holds
    /// the indices of those two.
    Monomials {
        degree: usize,
        factors: [[u8; 2]; MAX_TERMS],
    },
    Splines {
        knots: [f64; MAX_KNOTS],
    },
}

/// Evaluates `$body` on the library's splines, with the knots of a basis in the scalar `T`.
macro_rules! with_splines {
    ($basis:expr, |$splines:ident| $body:block) => {
        with_splines!($basis, $splines, $body, 8 16 32 64)
    };
    ($basis:expr, $splines:ident, $body:block, $($count:literal)*) => {
        match $basis.knots().len() {
            $($count => {
                let $splines = Splines::from_knots(padded::<T, $count>($basis.knots()).into());
                $body
            })*
            _ => unreachable!("the number of knots has been checked"),
        }
    };
}

impl Basis {
    pub fn monomials(inputs: usize, degree: usize) -> Result<Self> {
        let highest = Self::highest_degree(inputs);
        ensure((1..=highest).contains(&degree), Error::Degree { inputs, highest })?;
        let (len, mut factors, mut next) = (monomial_count(inputs, degree), [[0; 2]; MAX_TERMS], 1);
        for earlier in 0..monomial_count(inputs, degree - 1) {
            // The inputs of a term never fall from left to right, so that no term comes twice.
            for input in factors[earlier][1]..inputs as u8 {
                (factors[next], next) = ([earlier as u8, input], next + 1);
            }
        }
        Ok(Self { len, inputs, kind: Kind::Monomials { degree, factors }, waves: None })
    }

    pub fn highest_degree(inputs: usize) -> usize {
        HIGHEST_DEGREES.get(inputs.wrapping_sub(1)).copied().unwrap_or(1)
    }

    /// Builds splines on rising knots, whose number must be one of the [`KNOT_COUNTS`].
    pub fn splines(knots: &[f64]) -> Result<Self> {
        let is_valid = KNOT_COUNTS.contains(&knots.len())
            && knots.is_sorted_by(|a, b| a < b && (b - knots[0]).is_finite());
        ensure(
            is_valid,
            Error::Damaged("the knots must be 8, 16, 32 or 64 rising numbers".into()),
        )?;
        let kind = Kind::Splines { knots: padded::<f64, MAX_KNOTS>(knots).into() };
        Ok(Self { len: knots.len(), inputs: 1, kind, waves: None })
    }

    pub fn with_waves(self, waves: Option<&Waves>) -> Result<Self> {
        let Some(Waves { input, frequencies }) = waves else { return Ok(self) };
        let is_valid = *input < self.inputs
            && (1..=MAX_WAVES).contains(&frequencies.len())
            && frequencies
                .iter()
                .all(|&frequency| frequency > 0.0 && (frequency as f32).is_normal());
        let fault = format!("the waves must be 1 to {MAX_WAVES} positive frequencies of one input");
        ensure(is_valid, Error::Damaged(fault))?;
        Ok(Self { len: self.len + 2 * frequencies.len(), waves: waves.cloned(), ..self })
    }

    /// Returns a basis without the monomials that are neither wanted nor a factor of one that is, and the indices of
    /// the features that it keeps.
    pub fn with_only(&self, is_wanted: impl Fn(usize) -> bool) -> (Self, Vec<usize>) {
        let Kind::Monomials { degree, factors: all } = self.kind else {
            return (self.clone(), (0..self.len).collect());
        };
        let mut kept = BTreeSet::from_iter((self.trend_len()..self.len).chain([0]));
        for term in (1..self.trend_len()).rev() {
            if is_wanted(term) || kept.contains(&term) {
                kept.extend([term, all[term][0].into()]);
            }
        }
        let mut factors = [[0; 2]; MAX_TERMS];
        for (own, &term) in factors.iter_mut().zip(kept.range(..self.trend_len())) {
            let [earlier, input] = all[term];
            *own = [kept.range(..usize::from(earlier)).count() as u8, input];
        }
        let kind = Kind::Monomials { degree, factors };
        (Self { len: kept.len(), kind, ..self.clone() }, kept.into_iter().collect())
    }

    /// The number of features before the waves.
    pub fn trend_len(&self) -> usize {
        self.len - self.waves.as_ref().map_or(0, |waves| 2 * waves.frequencies.len())
    }

    /// Returns the knots of the splines. Monomials have none.
    pub fn knots(&self) -> &[f64] {
        match &self.kind {
            Kind::Monomials { .. } => &[],
            Kind::Splines { knots } => &knots[..self.trend_len()],
        }
    }

    /// Refuses knots that are so close that the scalar `T` cannot tell them apart.
    pub fn check_knots<T: Real>(&self) -> Result<()> {
        let knots = self.knots().iter().map(|&knot| T::from_f64(knot));
        ensure(
            knots.is_sorted_by(|&a, &b| a < b && (b - a).is_finite()),
            picogp::Error::InvalidRange.into(),
        )
    }

    /// Writes the terms at `x` to the start of a slice.
    pub fn evaluate<T: Real>(&self, x: &[T], terms: &mut [T]) {
        let (terms, pairs) = terms[..self.len].split_at_mut(self.trend_len());
        if let Some(Waves { input, frequencies }) = &self.waves {
            for (pair, &frequency) in pairs.chunks_mut(2).zip(frequencies) {
                let level = Monomials::<T, 1, 0, 1>::new();
                let wave = features::Waves::<_, 1, 3>::new(level, 0, [T::from_f64(frequency)]);
                pair.copy_from_slice(&wave.features(&[x[*input]].into()).as_slice()[1..]);
            }
        }
        let Kind::Monomials { factors, .. } = &self.kind else {
            return with_splines!(self, |splines| {
                terms.copy_from_slice(splines.features(&[x[0]].into()).as_slice());
            });
        };
        terms[0] = T::ONE;
        for (index, &[earlier, input]) in factors.iter().enumerate().take(terms.len()).skip(1) {
            terms[index] = terms[usize::from(earlier)] * x[usize::from(input)];
        }
    }

    /// Computes the library's [`FeatureMap::doubt_beyond`]. `weights` is a closure because few values of `x` need it.
    pub fn doubt_beyond<T: Real>(&self, x: &[T], weights: &dyn Fn() -> Vec<T>) -> T {
        match self.kind {
            Kind::Monomials { .. } => T::ZERO,
            Kind::Splines { .. } => with_splines!(self, |splines| {
                splines.doubt_beyond(&[x[0]].into(), &|| SVector::from_iterator(weights()))
            }),
        }
    }

    /// The basis as a feature map, for fitting.
    pub fn terms<const F: usize>(&self) -> Terms<'_, F> {
        Terms(self)
    }

    /// For each monomial, the power of each input.
    pub fn exponents(&self) -> Vec<Vec<i32>> {
        let mut exponents = vec![vec![0; self.inputs]];
        if let Kind::Monomials { factors, .. } = &self.kind {
            for &[earlier, input] in &factors[1..self.trend_len()] {
                let mut powers = exponents[usize::from(earlier)].clone();
                powers[usize::from(input)] += 1;
                exponents.push(powers);
            }
        }
        exponents
    }
}

/// A basis as a feature map: its terms, followed by zeros up to F.
#[derive(Clone, Copy)]
pub struct Terms<'a, const F: usize>(&'a Basis);

impl<const F: usize> FeatureMap for Terms<'_, F> {
    type Scalar = f64;
    type Input = Point;
    type Output = SVector<f64, F>;

    fn features(&self, x: &Point) -> SVector<f64, F> {
        let mut terms = [0.0; F];
        self.0.evaluate(x.as_slice(), &mut terms);
        terms.into()
    }
}
