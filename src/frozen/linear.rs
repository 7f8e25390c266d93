//! The frozen weight view.

use super::agreement::{Notes, TOLERANCE};
use super::cancellation::{check_linear_model, notes_of};
use super::export::{Export, type_of};
use super::narrow::{narrow_into, narrow_noise, narrow_weights};
use super::source::{Item, Writer, source_method};
use super::{one_output, weights_v1};
use crate::error::{Error, Result, ensure, literal};
use crate::features::{DifferentiableMap, FeatureMap};
use crate::gaussian::{WeightBelief, WeightPrior};
use crate::input::{IntoInput, StoredInput, entries, finite, vector};
use crate::linalg::dots;
use crate::model::prediction::{means_or_nan, only};
use crate::model::raw_units::MeanOnly;
use crate::model::{
    LinearModel, Noise, OutputCount, Outputs, PerOutput, Predict, Prediction, Sealed, Slope,
    Slopes, linear,
};
use crate::scalar::{Real, nan_unless_finite};
use core::fmt;
use nalgebra::SVector;

/// A [`LinearModel`] that only predicts, and matches the live model bit for bit.
#[derive(Clone, Debug, PartialEq)]
pub struct FrozenLinear<M: FeatureMap, const F: usize, const R: usize = 1> {
    map: M,
    weights: WeightBelief<M::Scalar, F, R>,
    noise: Noise<M::Scalar>,
    notes: Notes,
}

/// The mean wᵀφ(x) of a [`LinearModel`], in O(F) memory and time.
#[derive(Clone, Debug, PartialEq)]
pub struct FrozenLinearMean<M: FeatureMap, const F: usize, const R: usize = 1> {
    map: M,
    weights: [[M::Scalar; R]; F],
    notes: Notes,
}

impl<M: FeatureMap + Clone, const F: usize, const R: usize> LinearModel<M, F, R> {
    /// Returns a predict-only copy. In `f64` it costs O(F³), to prepare the check of [`to_f32`](FrozenLinear::to_f32).
    pub fn freeze(&self) -> FrozenLinear<M, F, R> {
        FrozenLinear {
            map: self.map.clone(),
            weights: self.regression.weights,
            noise: self.noise,
            notes: notes_of(self),
        }
    }

    /// Overwrites `mean` with this model's mean alone, which then predicts in O(F). Costs O(F²), or in `f64` as much as
    /// [`freeze`](Self::freeze).
    pub fn freeze_mean_into(&self, mean: &mut FrozenLinearMean<M, F, R>) {
        mean.map.clone_from(&self.map);
        (mean.weights, mean.notes) = (self.regression.weights.means(F), notes_of(self));
    }
}

impl<T: Real, M, const F: usize, const R: usize> FrozenLinear<M, F, R>
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>>,
{
    /// Builds a model of R outputs, as [`v1`](FrozenLinear::v1) does for one.
    ///
    /// # Panics
    /// As `v1` does.
    pub const fn v1_outputs(map: M, targets: &[[T; R]; F], factor: &[T], noise: Noise<T>) -> Self {
        let (weights, noise) = (weights_v1(targets, factor), literal(noise.checked()));
        Self { map, weights, noise, notes: Notes::NONE }
    }

    /// Returns a model of the mean alone, without the variance. Call this before converting to `f32`.
    pub fn mean_only(&self) -> FrozenLinearMean<M, F, R>
    where
        M: Clone,
    {
        FrozenLinearMean {
            map: self.map.clone(),
            weights: self.weights.means(F),
            notes: self.notes,
        }
    }
}

impl<T: Real, M: FeatureMap<Scalar = T, Output = SVector<T, F>>, const F: usize>
    FrozenLinear<M, F>
{
    /// Builds the model from the numbers in exported source.
    ///
    /// # Panics
    /// If the noise or the factor's length is wrong, which in a `static` is a compile error.
    pub const fn v1(map: M, targets: &[T; F], factor: &[T], noise: Noise<T>) -> Self {
        Self::v1_outputs(map, &one_output(targets), factor, noise)
    }

    /// Returns the `targets` and `factor` that [`v1`](Self::v1) takes, for a file format of your own.
    pub fn v1_numbers(&self) -> (impl Iterator<Item = T>, impl Iterator<Item = T>) {
        (self.weights.targets.as_flattened().iter().copied(), self.weights.factor.iter().copied())
    }

    /// Returns a live model that carries on from this one, by taking this posterior as its prior.
    pub const fn thaw(&self) -> LinearModel<M, F>
    where
        M: Copy,
    {
        LinearModel::new(self.map, WeightPrior(self.weights), self.noise)
    }
}

impl<M: FeatureMap + Export<Single: FeatureMap<Scalar = f32>>, const F: usize, const R: usize>
    FrozenLinear<M, F, R>
{
    /// Converts the model to `f32`, and checks that its predictions would still agree.
    ///
    /// The model keeps no inputs, so the check is an estimate from the sizes of its terms. A model built by
    /// [`v1`](FrozenLinear::v1) knows nothing of its readings, and is not checked.
    ///
    /// # Errors
    /// [`Error::InputsTooFarFromZero`]; [`Error::PrecisionLost`] if the noise is too small beside the
    /// targets; [`Error::Overflow`], or the cause that makes the map invalid in `f32`.
    pub fn to_f32(&self) -> Result<FrozenLinear<M::Single, F, R>> {
        self.to_f32_within(TOLERANCE)
    }

    /// Converts as [`to_f32`](Self::to_f32) does, with `tolerance` in place of [`TOLERANCE`]. Infinity skips the check.
    ///
    /// # Errors
    /// Those of [`to_f32`](Self::to_f32).
    pub fn to_f32_within(&self, tolerance: f64) -> Result<FrozenLinear<M::Single, F, R>> {
        let mut weights = WeightBelief::ZERO;
        narrow_weights(&mut weights, &self.weights, F)?;
        let (map, noise) = (self.map.to_f32()?, narrow_noise(self.noise)?);
        check_linear_model(&self.map, &self.weights.means(F), self.notes, tolerance)?;
        Ok(FrozenLinear { map, weights, noise, notes: Notes::NONE })
    }

    source_method!();
}

impl<T: Real, M, const F: usize, const R: usize> FrozenLinearMean<M, F, R>
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>>,
{
    /// Creates a mean of zero, for [`freeze_mean_into`](LinearModel::freeze_mean_into) to overwrite.
    pub const fn new(map: M) -> Self {
        Self::v1_outputs(map, &[[T::ZERO; R]; F])
    }

    /// Builds a model of R outputs, as [`v1`](FrozenLinearMean::v1) does for one.
    pub const fn v1_outputs(map: M, weights: &[[T; R]; F]) -> Self {
        Self { map, weights: *weights, notes: Notes::NONE }
    }

    /// Returns the mean at `x`, or NaN for a query that cannot be answered.
    #[inline]
    pub fn predict_mean(&self, x: impl IntoInput<M::Input>) -> PerOutput<T, R>
    where
        Outputs: OutputCount<R>,
    {
        Outputs::from_array(self.predict_means(x))
    }

    /// Returns the mean of each output. Exported source with several targets calls this method, so its name is part of
    /// a stored format.
    #[doc(hidden)]
    #[inline]
    pub fn predict_means(&self, x: impl IntoInput<M::Input>) -> [T; R] {
        self.means(x.into_input())
    }
}

impl<T: Real, M: FeatureMap<Scalar = T, Output = SVector<T, F>>, const F: usize>
    FrozenLinearMean<M, F>
{
    /// Builds the model from the numbers in exported source.
    pub const fn v1(map: M, weights: &[T; F]) -> Self {
        Self::v1_outputs(map, &one_output(weights))
    }

    /// Returns the gradient of the mean at `x`, in O(F).
    ///
    /// # Errors
    /// [`Error::NonFiniteInput`], [`Error::Overflow`].
    pub fn mean_slope(&self, x: impl IntoInput<M::Input>) -> Result<M::Input>
    where
        M: DifferentiableMap,
    {
        let mut slope = M::Input::ORIGIN;
        self.map.add_slope(&finite(x)?, &vector(self.weights.map(only)), &mut slope);
        ensure(slope.nan_unless_finite() == T::ZERO, Error::Overflow).map(|()| slope)
    }
}

impl<M: FeatureMap + Export<Single: FeatureMap<Scalar = f32>>, const F: usize, const R: usize>
    FrozenLinearMean<M, F, R>
{
    /// Converts the model to `f32`, and checks that its predictions would still agree.
    ///
    /// # Errors
    /// Those of [`FrozenLinear::to_f32`].
    pub fn to_f32(&self) -> Result<FrozenLinearMean<M::Single, F, R>> {
        self.to_f32_within(TOLERANCE)
    }

    /// Converts as [`to_f32`](Self::to_f32) does, with `tolerance` in place of [`TOLERANCE`]. Infinity skips the check.
    ///
    /// # Errors
    /// Those of [`to_f32`](Self::to_f32).
    pub fn to_f32_within(&self, tolerance: f64) -> Result<FrozenLinearMean<M::Single, F, R>> {
        let (map, mut weights) = (self.map.to_f32()?, [[0.0; R]; F]);
        narrow_into(weights.as_flattened_mut(), self.weights.as_flattened())?;
        check_linear_model(&self.map, &self.weights, self.notes, tolerance)?;
        Ok(FrozenLinearMean { map, weights, notes: Notes::NONE })
    }

    source_method!();
}

impl<M: FeatureMap, const F: usize, const R: usize> Sealed for FrozenLinear<M, F, R> {}

impl<T: Real, M, const F: usize, const R: usize> Predict<R> for FrozenLinear<M, F, R>
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>>,
    Outputs: OutputCount<R>,
{
    type Scalar = T;
    type Input = M::Input;

    #[inline]
    fn predict_outputs(&self, x: &M::Input) -> Result<[Prediction<T>; R]> {
        linear::predict(&self.map, &self.weights, self.noise, x)
    }

    #[inline]
    fn predict_means(&self, x: impl IntoInput<M::Input>) -> [T; R] {
        let x = x.into_input();
        let means = self.weights.project_means(&mut { *entries(&self.map.features(&x)) });
        means.map(|mean| mean + (nan_unless_finite(mean) + x.nan_unless_finite()))
    }
}

impl<T: Real, M, const F: usize> Slope for FrozenLinear<M, F>
where
    M: DifferentiableMap<Scalar = T, Output = SVector<T, F>>,
{
    fn slopes(&self, x: impl IntoInput<M::Input>) -> Result<Slopes<M::Input>> {
        linear::slopes(&self.map, &self.weights, &finite(x)?)
    }
}

impl<M: FeatureMap + Export, const F: usize, const R: usize> Item for FrozenLinear<M, F, R> {
    fn write(&self, to: &mut Writer<'_, '_>) -> fmt::Result {
        to.start("FrozenLinear", type_of(&self.map), F, R)?;
        to.value(&self.map)?;
        to.weights(&self.weights, F)?;
        to.noise(self.noise)
    }
}

impl<M: FeatureMap + Export, const F: usize, const R: usize> Item for FrozenLinearMean<M, F, R> {
    fn write(&self, to: &mut Writer<'_, '_>) -> fmt::Result {
        to.start("FrozenLinearMean", type_of(&self.map), F, R)?;
        to.value(&self.map)?;
        to.per_output("Weights", &self.weights)
    }
}

impl<T: Real, M, const F: usize, const R: usize> MeanOnly<T, R> for FrozenLinearMean<M, F, R>
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>>,
{
    type Input = M::Input;

    #[inline(always)]
    fn means(&self, x: Self::Input) -> [T; R] {
        means_or_nan(dots(&self.weights, entries(&self.map.features(&x))), x.nan_unless_finite())
    }
}
