//! The frozen weight view.

use super::agreement::{Notes, TOLERANCE};
use super::cancellation::{check_linear_model, notes_of};
use super::narrow::{narrow_array, narrow_noise, narrow_weights};
use super::source::{Arguments, Item, Limits, source_method};
use super::{Export, weights_v1};
#[cfg(doc)]
use crate::error::Error;
use crate::error::{Result, literal};
use crate::features::FeatureMap;
use crate::gaussian::WeightBelief;
use crate::input::{IntoInput, StoredInput, entries};
use crate::linalg::{dot, front, packed_len};
use crate::model::prediction::mean_or_nan;
use crate::model::{LinearModel, Noise, Predict, Prediction, Sealed, linear};
use crate::scalar::Real;
use core::fmt;
use nalgebra::SVector;

/// A [`LinearModel`] that only predicts, with the same bits.
#[derive(Clone, Debug, PartialEq)]
pub struct FrozenLinear<M: FeatureMap, const F: usize> {
    map: M,
    weights: WeightBelief<M::Scalar, F>,
    noise: Noise<M::Scalar>,
    notes: Notes<M::Scalar>,
}

/// The mean wᵀφ(x) of a [`LinearModel`], in O(F) memory and time.
#[derive(Clone, Debug, PartialEq)]
pub struct FrozenLinearMean<M: FeatureMap, const F: usize> {
    map: M,
    weights: [M::Scalar; F],
    notes: Notes<M::Scalar>,
}

impl<M: FeatureMap + Clone, const F: usize> LinearModel<M, F> {
    /// A predict-only copy. In `f64` it costs O(F³), to prepare the check of [`to_f32`](FrozenLinear::to_f32).
    pub fn freeze(&self) -> FrozenLinear<M, F> {
        FrozenLinear {
            map: self.map.clone(),
            weights: self.regression.weights,
            noise: self.noise,
            notes: notes_of(self),
        }
    }
}

impl<T: Real, M: FeatureMap<Scalar = T, Output = SVector<T, F>>, const F: usize>
    FrozenLinear<M, F>
{
    /// The model as exported source holds it.
    ///
    /// # Panics
    /// If the noise or the factor's length is wrong, which in a `static` is a compile error.
    pub const fn v1(map: M, targets: &[T; F], factor: &[T], noise: Noise<T>) -> Self {
        Self {
            map,
            weights: weights_v1(targets, factor),
            noise: literal(noise.checked()),
            notes: Notes::NONE,
        }
    }

    /// The `targets` and `factor` that [`v1`](Self::v1) takes, for a file format of your own.
    pub fn v1_numbers(&self) -> (impl Iterator<Item = T>, impl Iterator<Item = T>) {
        (self.weights.targets.iter().copied(), self.weights.factor.iter().copied())
    }

    /// The mean without the variance. Take it before converting to `f32`.
    pub fn mean_only(&self) -> FrozenLinearMean<M, F>
    where
        M: Clone,
    {
        FrozenLinearMean { map: self.map.clone(), weights: self.weights.mean(F), notes: self.notes }
    }
}

impl<M: FeatureMap + Export<Single: FeatureMap<Scalar = f32>>, const F: usize> FrozenLinear<M, F> {
    /// The same model in `f32`.
    ///
    /// The model keeps no inputs, so the check is an estimate from the sizes of its terms. One from
    /// [`v1`](Self::v1) knows nothing of its readings, and is not checked.
    ///
    /// # Errors
    /// [`Error::InputsTooFarFromZero`]; [`Error::PrecisionLost`] if the noise is too small beside the
    /// targets; [`Error::Overflow`], or the cause that makes the map invalid in `f32`.
    pub fn to_f32(&self) -> Result<FrozenLinear<M::Single, F>> {
        self.to_f32_within(TOLERANCE)
    }

    /// [`to_f32`](Self::to_f32) with another `tolerance` than [`TOLERANCE`]. Infinity skips the check.
    ///
    /// # Errors
    /// Those of [`to_f32`](Self::to_f32).
    pub fn to_f32_within(&self, tolerance: f64) -> Result<FrozenLinear<M::Single, F>> {
        let mut weights = WeightBelief::ZERO;
        narrow_weights(&mut weights, &self.weights, F)?;
        let (map, noise) = (self.map.to_f32()?, narrow_noise(self.noise)?);
        check_linear_model(&self.map, &self.weights.mean(F), self.notes, tolerance)?;
        Ok(FrozenLinear { map, weights, noise, notes: Notes::NONE })
    }

    source_method!();
}

impl<T: Real, M: FeatureMap<Scalar = T, Output = SVector<T, F>>, const F: usize>
    FrozenLinearMean<M, F>
{
    /// The model as exported source holds it.
    pub const fn v1(map: M, weights: &[T; F]) -> Self {
        Self { map, weights: *weights, notes: Notes::NONE }
    }

    /// The mean at `x`, or NaN for a query that cannot be answered.
    #[inline]
    pub fn predict_mean(&self, x: impl IntoInput<M::Input>) -> T {
        let x = x.into_input();
        mean_or_nan(dot(entries(&self.map.features(&x)), &self.weights), x.nan_unless_finite())
    }
}

impl<M: FeatureMap + Export<Single: FeatureMap<Scalar = f32>>, const F: usize>
    FrozenLinearMean<M, F>
{
    /// The same model in `f32`.
    ///
    /// # Errors
    /// Those of [`FrozenLinear::to_f32`].
    pub fn to_f32(&self) -> Result<FrozenLinearMean<M::Single, F>> {
        self.to_f32_within(TOLERANCE)
    }

    /// [`to_f32`](Self::to_f32) with another `tolerance` than [`TOLERANCE`]. Infinity skips the check.
    ///
    /// # Errors
    /// Those of [`to_f32`](Self::to_f32).
    pub fn to_f32_within(&self, tolerance: f64) -> Result<FrozenLinearMean<M::Single, F>> {
        let (map, weights) = (self.map.to_f32()?, narrow_array(&self.weights)?);
        check_linear_model(&self.map, &self.weights, self.notes, tolerance)?;
        Ok(FrozenLinearMean { map, weights, notes: Notes::NONE })
    }

    source_method!();
}

impl<M: FeatureMap, const F: usize> Sealed for FrozenLinear<M, F> {}

impl<T: Real, M, const F: usize> Predict for FrozenLinear<M, F>
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>>,
{
    type Scalar = T;
    type Input = M::Input;

    #[inline]
    fn try_predict(&self, x: impl IntoInput<M::Input>) -> Result<Prediction<T>> {
        linear::predict(&self.map, &self.weights, self.noise, &x.into_input())
    }
}

impl<M: FeatureMap + Export, const F: usize> Item for FrozenLinear<M, F> {
    fn shape(&self, limits: Limits) -> (&'static str, usize) {
        ("FrozenLinear", limits.features.min(F))
    }

    fn scalar_count(&self, limits: Limits) -> usize {
        let len = limits.features.min(F);
        len + packed_len(len) + 1
    }

    fn write_parameter(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.map.write_type(f)
    }

    fn write_arguments(&self, arguments: &mut Arguments<'_, '_>) -> fmt::Result {
        arguments.value(&self.map)?;
        arguments.weights(&self.weights, arguments.limits.features.min(F))?;
        arguments.noise(self.noise)
    }
}

impl<M: FeatureMap + Export, const F: usize> Item for FrozenLinearMean<M, F> {
    fn shape(&self, limits: Limits) -> (&'static str, usize) {
        ("FrozenLinearMean", limits.features.min(F))
    }

    fn scalar_count(&self, limits: Limits) -> usize {
        limits.features.min(F)
    }

    fn write_parameter(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.map.write_type(f)
    }

    fn write_arguments(&self, arguments: &mut Arguments<'_, '_>) -> fmt::Result {
        arguments.value(&self.map)?;
        arguments.scalars("Weights", front(&self.weights, arguments.limits.features))
    }
}
