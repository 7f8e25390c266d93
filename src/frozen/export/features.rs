//! [`Export`] for the feature maps.

use super::{Export, monomials_constructor, type_of, value_of};
use crate::features::{
    DifferentiableMap, ExponentialSeries, FeatureMap, LinearQuadratic, Monomials, Normalized,
    Polynomial, Quadratic, Splines, Waves,
};
use crate::frozen::cancellation::{largest_shift, shift_after_normalizing, shift_of_splines};
use crate::frozen::narrow::{narrow, narrow_array};
use crate::scalar::Real;
use nalgebra::SVector;

export! {
    self;

    [T: Real]
    Quadratic<T> {
        single: Quadratic<f32> = Ok(Quadratic::new()),
        type: ("picogp::features::Quadratic<{}>", T::NAME),
        value: ("picogp::features::Quadratic::new()"),
        input_shift: largest_shift,
    }

    [T: Real, const D: usize, const P: usize, const F: usize]
    Monomials<T, D, P, F> {
        single: Monomials<f32, D, P, F> = Ok(self.cast()),
        type: ("picogp::features::Monomials<{}, {D}, {P}, {F}>", T::NAME),
        value: ("picogp::features::Monomials::{}", monomials_constructor(Self::HAS_CONSTANT)),
        input_shift: largest_shift,
    }

    [T: Real, const D: usize, const F: usize]
    LinearQuadratic<T, D, F> {
        single: LinearQuadratic<f32, D, F> = Ok(LinearQuadratic::new()),
        type: ("picogp::features::LinearQuadratic<{}, {D}, {F}>", T::NAME),
        value: ("picogp::features::LinearQuadratic::new()"),
        input_shift: largest_shift,
    }

    [T: Real, const D: usize, const P: usize, const F: usize]
    Polynomial<T, D, P, F> {
        single: Polynomial<f32, D, P, F> = Polynomial::try_new(narrow(self.offset)?),
        type: ("picogp::features::Polynomial<{}, {D}, {P}, {F}>", T::NAME),
        value: ("picogp::features::Polynomial::new({:?})", self.offset),
        input_shift: largest_shift,
    }

    [T: Real, const F: usize]
    ExponentialSeries<T, F> {
        single: ExponentialSeries<f32, F> = ExponentialSeries::try_new(narrow(self.lengthscale)?),
        type: ("picogp::features::ExponentialSeries<{}, {F}>", T::NAME),
        value: ("picogp::features::ExponentialSeries::new({:?})", self.lengthscale),
        input_shift: largest_shift,
    }

    [M: FeatureMap + Export<Single: FeatureMap<Scalar = f32, Input = SVector<f32, D>>>,
     const D: usize]
    Normalized<M, D> {
        single: Normalized<M::Single, D> = Normalized::try_new(
            self.map.to_f32()?,
            self.ranges.map(|[low, high]| low.to_f64() as f32..=high.to_f64() as f32),
        ),
        type: ("picogp::features::Normalized<{}, {D}>", type_of(&self.map)),
        value: (
            "picogp::features::Normalized::new({}, {:?})",
            value_of(&self.map),
            self.ranges.map(|[low, high]| low..=high)
        ),
        input_shift: shift_after_normalizing,
    }

    [T: Real, const F: usize]
    Splines<T, F> {
        single: Splines<f32, F> = Splines::try_from_knots(narrow_array(&self.knots)?),
        type: ("picogp::features::Splines<{}, {F}>", T::NAME),
        value: ("picogp::features::Splines::from_knots({:?})", self.knots),
        input_shift: shift_of_splines,
    }

    [T: Real,
     M: DifferentiableMap<Scalar = T, Input = SVector<T, D>, Output = SVector<T, G>>
        + Export<Single: FeatureMap<Scalar = f32, Input = SVector<f32, D>, Output = SVector<f32, G>>>,
     const D: usize, const G: usize, const K: usize, const F: usize]
    Waves<M, K, F> {
        single: Waves<M::Single, K, F> =
            Waves::try_new(self.map.to_f32()?, self.input, narrow_array(&self.frequencies)?),
        type: ("picogp::features::Waves<{}, {K}, {F}>", type_of(&self.map)),
        value: (
            "picogp::features::Waves::new({}, {}, {:?})",
            value_of(&self.map),
            self.input,
            self.frequencies
        ),
        input_shift: largest_shift,
    }
}
