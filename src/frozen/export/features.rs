//! [`Export`] for the feature maps.

use super::{Export, monomials_constructor, type_of, value_of};
use crate::error::Result;
use crate::features::{
    DifferentiableMap, ExponentialSeries, FeatureMap, LinearQuadratic, Monomials, Normalized,
    Polynomial, Quadratic, Splines,
};
use crate::frozen::cancellation::largest_shift;
use crate::frozen::narrow::{narrow, narrow_array};
use crate::input::{entries, vector};
use crate::scalar::Real;
use core::fmt::{self, Formatter};
use nalgebra::SVector;

impl<T: Real> Export for Quadratic<T> {
    type Single = Quadratic<f32>;

    fn to_f32(&self) -> Result<Self::Single> {
        Ok(Quadratic::new())
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::features::Quadratic<{}>", T::NAME)
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("picogp::features::Quadratic::new()")
    }

    fn shift_by_inputs(&self, weight: &dyn Fn(usize) -> Option<f64>, input_errors: &[f64]) -> f64 {
        largest_shift(self, weight, input_errors)
    }
}

impl<T: Real, const D: usize, const P: usize, const F: usize> Export for Monomials<T, D, P, F> {
    type Single = Monomials<f32, D, P, F>;

    fn to_f32(&self) -> Result<Self::Single> {
        Ok(self.cast())
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::features::Monomials<{}, {D}, {P}, {F}>", T::NAME)
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::features::Monomials::{}", monomials_constructor(Self::HAS_CONSTANT))
    }

    fn shift_by_inputs(&self, weight: &dyn Fn(usize) -> Option<f64>, input_errors: &[f64]) -> f64 {
        largest_shift(self, weight, input_errors)
    }
}

impl<T: Real, const D: usize, const F: usize> Export for LinearQuadratic<T, D, F> {
    type Single = LinearQuadratic<f32, D, F>;

    fn to_f32(&self) -> Result<Self::Single> {
        Ok(LinearQuadratic::new())
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::features::LinearQuadratic<{}, {D}, {F}>", T::NAME)
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("picogp::features::LinearQuadratic::new()")
    }

    fn shift_by_inputs(&self, weight: &dyn Fn(usize) -> Option<f64>, input_errors: &[f64]) -> f64 {
        largest_shift(self, weight, input_errors)
    }
}

impl<T: Real, const D: usize, const P: usize, const F: usize> Export for Polynomial<T, D, P, F> {
    type Single = Polynomial<f32, D, P, F>;

    fn to_f32(&self) -> Result<Self::Single> {
        Polynomial::try_new(narrow(self.offset)?)
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::features::Polynomial<{}, {D}, {P}, {F}>", T::NAME)
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::features::Polynomial::new({:?})", self.offset)
    }

    fn shift_by_inputs(&self, weight: &dyn Fn(usize) -> Option<f64>, input_errors: &[f64]) -> f64 {
        largest_shift(self, weight, input_errors)
    }
}

impl<T: Real, const F: usize> Export for ExponentialSeries<T, F> {
    type Single = ExponentialSeries<f32, F>;

    fn to_f32(&self) -> Result<Self::Single> {
        ExponentialSeries::try_new(narrow(self.lengthscale)?)
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::features::ExponentialSeries<{}, {F}>", T::NAME)
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::features::ExponentialSeries::new({:?})", self.lengthscale)
    }

    fn shift_by_inputs(&self, weight: &dyn Fn(usize) -> Option<f64>, input_errors: &[f64]) -> f64 {
        largest_shift(self, weight, input_errors)
    }
}

impl<M, const D: usize> Export for Normalized<M, D>
where
    M: FeatureMap + Export<Single: FeatureMap<Scalar = f32, Input = SVector<f32, D>>>,
{
    type Single = Normalized<M::Single, D>;

    fn to_f32(&self) -> Result<Self::Single> {
        let ranges = self.ranges.map(|[low, high]| low.to_f64() as f32..=high.to_f64() as f32);
        Normalized::try_new(self.map.to_f32()?, ranges)
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::features::Normalized<{}, {D}>", type_of(&self.map))
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let ranges = self.ranges.map(|[low, high]| low..=high);
        write!(f, "picogp::features::Normalized::new({}, {ranges:?})", value_of(&self.map))
    }

    fn shift_by_inputs(&self, weight: &dyn Fn(usize) -> Option<f64>, input_errors: &[f64]) -> f64 {
        let errors: [f64; D] = core::array::from_fn(|i| {
            let [low, high] = self.ranges[i].map(Real::to_f64);
            let (single_low, single_high) = (low as f32, high as f32);
            let size = single_low.abs().max(single_high.abs());
            let input_error =
                input_errors.get(i).unwrap_or(&0.0) + f64::from(size.next_up() - size) / 2.0;
            // The centre is found from the ends, and rounded again.
            let single_half_width = (single_high - single_low) / 2.0;
            let (half_width, centre) = (high / 2.0 - low / 2.0, high / 2.0 + low / 2.0);
            let frame_error = (f64::from(single_high - single_half_width) - centre).abs()
                + (f64::from(single_half_width) - half_width).abs();
            (input_error + frame_error) / half_width
        });
        self.map.shift_by_inputs(weight, &errors)
    }
}

impl<T: Real, const F: usize> Export for Splines<T, F> {
    type Single = Splines<f32, F>;

    fn to_f32(&self) -> Result<Self::Single> {
        Splines::try_from_knots(narrow_array(&self.knots)?)
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::features::Splines<{}, {F}>", T::NAME)
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::features::Splines::from_knots({:?})", self.knots)
    }

    fn shift_by_inputs(&self, weight: &dyn Fn(usize) -> Option<f64>, input_errors: &[f64]) -> f64 {
        let weights = vector(core::array::from_fn(|i| T::from_f64(weight(i).unwrap_or(0.0))));
        let shift_at = |knot: T| {
            let mut slope = vector([T::ZERO]);
            self.add_slope(&vector([knot]), &weights, &mut slope);
            // The input and the knots are each rounded by up to half a step.
            let size = knot.to_f64().abs() as f32;
            let error = f64::from(size.next_up() - size) + input_errors.iter().sum::<f64>();
            entries(&slope)[0].to_f64().abs() * error
        };
        self.knots.into_iter().map(shift_at).fold(0.0, f64::max)
    }
}
