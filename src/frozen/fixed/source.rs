//! The models in fixed point as Rust source.

use super::{FixedCurve, FixedGp, FixedMean};
use crate::frozen::source::{Arguments, Item, TypeName, source_method};
use crate::linalg::front;
use core::fmt;

impl<const D: usize, const N: usize> FixedMean<D, N> {
    source_method!();

    /// Returns a curve without the weights past the last point.
    fn trimmed<'a>(
        &self,
        (weights, unit, level, slopes): &'a FixedCurve<D, N>,
    ) -> impl fmt::Debug + 'a {
        (front(weights, self.len), unit, level, slopes)
    }
}

impl<const D: usize, const N: usize> Item for FixedMean<D, N> {
    fn type_name(&self) -> TypeName {
        TypeName { kind: "FixedMean", size: self.len, outputs: 1 }
    }

    fn write_parameter(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{D}")
    }

    fn write_arguments(&self, arguments: &mut Arguments<'_, '_>) -> fmt::Result {
        arguments.literal("The centre and the factor of each input", self.axes)?;
        arguments.scalars("Points", self.points())?;
        arguments.literal("The mean", self.trimmed(&self.curve))
    }
}

impl<const D: usize, const N: usize> FixedGp<D, N> {
    source_method!();
}

impl<const D: usize, const N: usize> Item for FixedGp<D, N> {
    fn type_name(&self) -> TypeName {
        TypeName { kind: "FixedGp", size: self.mean.len, outputs: 1 }
    }

    fn write_parameter(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.mean.write_parameter(f)
    }

    fn write_arguments(&self, arguments: &mut Arguments<'_, '_>) -> fmt::Result {
        let (rows, shifts, unit, _, noise) = self.v1_numbers();
        self.mean.write_arguments(arguments)?;
        arguments.scalars("The rows that explain the variance", rows)?;
        arguments.scalars("Their shifts", shifts)?;
        arguments.literal("The unit of the variance", unit)?;
        let (trimmed, (first, further)) = (|curve| self.mean.trimmed(curve), &self.trend);
        let trend = self.has_trend.then(|| (trimmed(first), further.each_ref().map(trimmed)));
        arguments.literal("What a trend adds to it", trend)?;
        arguments.noise(noise)
    }
}
