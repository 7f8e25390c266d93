//! The models in fixed point as Rust source.

use super::{FixedCurve, FixedGp, FixedMean};
use crate::frozen::source::{Arguments, Item, Limits, source_method};
use crate::linalg::{front, packed_len};
use core::fmt;

impl<const D: usize, const N: usize> FixedMean<D, N> {
    source_method!();

    /// A curve without its padding.
    fn trimmed<'a>(
        &self,
        (weights, unit, level, slopes): &'a FixedCurve<D, N>,
        inputs: usize,
    ) -> impl fmt::Debug + 'a {
        (front(weights, self.len), unit, level, front(slopes, inputs))
    }
}

impl<const D: usize, const N: usize> Item for FixedMean<D, N> {
    fn shape(&self, _: Limits) -> (&'static str, usize) {
        ("FixedMean", self.len)
    }

    fn shared_scalars(&self, limits: Limits) -> usize {
        (self.len + 3) * limits.inputs.min(D)
    }

    fn write_parameter(&self, limits: Limits, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", limits.inputs.min(D))
    }

    fn write_arguments(&self, arguments: &mut Arguments<'_, '_>) -> fmt::Result {
        let axes = arguments.for_inputs(&self.axes);
        arguments.literal("The centre and the factor of each input", axes)?;
        arguments.scalars("Points", self.points().iter().map(|point| front(point, axes.len())))?;
        arguments.literal("The mean", self.trimmed(&self.curve, axes.len()))
    }
}

impl<const D: usize, const N: usize> FixedGp<D, N> {
    source_method!();
}

impl<const D: usize, const N: usize> Item for FixedGp<D, N> {
    fn shape(&self, _: Limits) -> (&'static str, usize) {
        ("FixedGp", self.mean.len)
    }

    /// It has room for a trend whether or not there is one. Four shifts take a word.
    fn shared_scalars(&self, limits: Limits) -> usize {
        let (len, inputs) = (self.mean.len, limits.inputs.min(D));
        self.mean.shared_scalars(limits)
            + packed_len(len)
            + len / 4
            + (inputs + 1) * (len + inputs + 2)
    }

    fn write_parameter(&self, limits: Limits, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.mean.write_parameter(limits, f)
    }

    fn write_arguments(&self, arguments: &mut Arguments<'_, '_>) -> fmt::Result {
        let (rows, shifts, unit, _, noise) = self.v1_numbers();
        self.mean.write_arguments(arguments)?;
        arguments.scalars("The rows that explain the variance", rows)?;
        arguments.scalars("Their shifts", shifts)?;
        arguments.literal("The unit of the variance", unit)?;
        let trend = self.trend.as_ref().map(|(first, further)| {
            let further = arguments.for_inputs(further);
            let trimmed = |curve| self.mean.trimmed(curve, further.len());
            (
                trimmed(first),
                fmt::from_fn(move |f| f.debug_list().entries(further.iter().map(trimmed)).finish()),
            )
        });
        arguments.literal("What a trend adds to it", trend)?;
        arguments.noise(noise)
    }
}
