//! The models in fixed point as Rust source.

use super::{FixedCurve, FixedGp, FixedMean};
use crate::frozen::source::{Item, Writer, source_method};
use crate::linalg::front;
use core::fmt;

impl<const D: usize, const N: usize> FixedMean<D, N> {
    source_method!();

    fn write_arguments(&self, to: &mut Writer<'_, '_>) -> fmt::Result {
        to.literal("The centre and the factor of each input", self.axes)?;
        to.scalars("Points", self.points())?;
        to.literal("The mean", self.trimmed(&self.curve))
    }

    /// Returns a curve without the weights past the last point.
    fn trimmed<'a>(
        &self,
        (weights, unit, level, slopes): &'a FixedCurve<D, N>,
    ) -> impl fmt::Debug + 'a {
        (front(weights, self.len), unit, level, slopes)
    }
}

impl<const D: usize, const N: usize> Item for FixedMean<D, N> {
    fn write(&self, to: &mut Writer<'_, '_>) -> fmt::Result {
        to.start("FixedMean", D, self.len, 1)?;
        self.write_arguments(to)
    }
}

impl<const D: usize, const N: usize> FixedGp<D, N> {
    source_method!();
}

impl<const D: usize, const N: usize> Item for FixedGp<D, N> {
    fn write(&self, to: &mut Writer<'_, '_>) -> fmt::Result {
        to.start("FixedGp", D, self.mean.len, 1)?;
        let (rows, shifts, unit, _, noise) = self.v1_numbers();
        self.mean.write_arguments(to)?;
        to.scalars("The rows that explain the variance", rows)?;
        to.scalars("Their shifts", shifts)?;
        to.literal("The unit of the variance", unit)?;
        let (trimmed, (first, further)) = (|curve| self.mean.trimmed(curve), &self.trend);
        let trend = self.has_trend.then(|| (trimmed(first), further.each_ref().map(trimmed)));
        to.literal("What a trend adds to it", trend)?;
        to.noise(noise)
    }
}
