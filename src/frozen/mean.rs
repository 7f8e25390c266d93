//! The frozen mean of any kernel model.

use super::agreement::{Notes, TOLERANCE, check_kernel_model};
use super::export::{Export, type_of};
use super::narrow::{narrow_into, narrow_points};
use super::source::{Item, Writer, source_method};
use super::{one_output, points_v1};
use crate::error::{Error, Result, ensure};
use crate::input::{IntoInput, StoredInput, finite};
use crate::kernel::{Differentiable, Process};
use crate::linalg::{copy_and_fill, front};
use crate::model::expansion::Expansion;
use crate::model::raw_units::MeanOnly;
use crate::model::{Noise, OutputCount, Outputs, PerOutput};
use crate::scalar::Real;
use core::fmt;
use nalgebra::SVector;

/// The mean m(x) + Σ wᵢ k(x, xᵢ) of a kernel or sparse model, in O(N) memory and time.
#[derive(Clone, Debug, PartialEq)]
pub struct FrozenMean<P: Process, const N: usize, const R: usize = 1> {
    pub(super) process: P,
    pub(super) points: [P::Input; N],
    pub(super) weights: [[P::Scalar; R]; N],
    pub(super) len: usize,
    /// What the check of a conversion needs. The first note is the deviation of the noise.
    pub(super) notes: Notes,
}

impl<T: Real, P: Process<Scalar = T>, const N: usize, const R: usize> FrozenMean<P, N, R> {
    /// Creates a model of the prior mean alone, for `freeze_mean_into` to overwrite.
    pub const fn new(process: P) -> Self {
        Self {
            process,
            points: [P::Input::ORIGIN; N],
            weights: [[T::ZERO; R]; N],
            len: 0,
            notes: Notes::NONE,
        }
    }

    pub(super) fn set(&mut self, points: &[P::Input], weights: &[[T; R]]) {
        self.len = points.len();
        copy_and_fill(&mut self.points, points, P::Input::ORIGIN);
        copy_and_fill(&mut self.weights, front(weights, self.len), [T::ZERO; R]);
    }

    /// Remembers the noise, against which the error of a conversion is measured.
    pub(super) fn note_noise(&mut self, noise: Noise<T>) {
        self.notes = Notes::new(|| [noise.to_std_dev(), T::ZERO, T::ZERO]);
    }

    /// Returns the mean at `x`, or NaN for a query that cannot be answered.
    #[inline]
    pub fn predict_mean(&self, x: impl IntoInput<P::Input>) -> PerOutput<T, R>
    where
        Outputs: OutputCount<R>,
    {
        Outputs::from_array(self.predict_means(x))
    }

    /// Returns the mean of each output. Exported source with several targets calls this method, so its name is part of
    /// a stored format.
    #[doc(hidden)]
    #[inline]
    pub fn predict_means(&self, x: impl IntoInput<P::Input>) -> [T; R] {
        self.means(x.into_input())
    }

    #[inline(always)]
    pub(super) fn expansion(&self) -> Expansion<'_, P> {
        Expansion { process: &self.process, points: front(&self.points, self.len) }
    }
}

impl<
    T: Real,
    P: Process<Scalar = T, Input = SVector<T, D>>,
    const D: usize,
    const N: usize,
    const R: usize,
> FrozenMean<P, N, R>
{
    /// Builds a model of R outputs, as [`v1`](FrozenMean::v1) does for one.
    pub const fn v1_outputs(process: P, points: &[[T; D]; N], weights: &[[T; R]; N]) -> Self {
        Self { process, points: points_v1(points), weights: *weights, len: N, notes: Notes::NONE }
    }

    /// Checks that the `converted` means agree with this model's.
    pub(super) fn check_means(
        &self,
        tolerance: f64,
        converted: impl Fn(&SVector<f32, D>) -> [f32; R],
    ) -> Result<()> {
        let [noise, ..] = self.notes.get();
        let original = |x: &SVector<T, D>| self.predict_means(x).map(|mean| [mean.to_f64(), 0.0]);
        let converted = |x: &_| converted(x).map(|mean| [mean.into(), 0.0]);
        check_kernel_model(self.expansion(), noise, tolerance, original, converted)
    }

    pub(super) fn write_arguments(&self, to: &mut Writer<'_, '_>) -> fmt::Result
    where
        P: Export,
    {
        to.value(&self.process)?;
        to.points(front(&self.points, self.len))?;
        to.per_output("Weights", front(&self.weights, self.len))
    }
}

impl<T: Real, P: Process<Scalar = T, Input = SVector<T, D>>, const D: usize, const N: usize>
    FrozenMean<P, N>
{
    /// Builds the model from the numbers in exported source.
    pub const fn v1(process: P, points: &[[T; D]; N], weights: &[T; N]) -> Self {
        Self::v1_outputs(process, points, &one_output(weights))
    }
}

impl<T: Real, P: Process<Scalar = T>, const N: usize> FrozenMean<P, N> {
    /// Returns the gradient of the mean at `x`, in O(N).
    ///
    /// # Errors
    /// [`Error::NonFiniteInput`], [`Error::Overflow`].
    pub fn mean_slope(&self, x: impl IntoInput<P::Input>) -> Result<P::Input>
    where
        P::Kernel: Differentiable,
    {
        let slope = self.expansion().mean_slope(self.weights.as_flattened(), &finite(x)?);
        ensure(slope.nan_unless_finite() == T::ZERO, Error::Overflow).map(|()| slope)
    }
}

impl<T: Real, P, const D: usize, const N: usize, const R: usize> FrozenMean<P, N, R>
where
    P: Process<Scalar = T, Input = SVector<T, D>>,
    P: Export<Single: Process<Scalar = f32, Input = SVector<f32, D>>>,
{
    /// Converts the model to `f32`, and checks that its predictions still agree. The check costs O(N²).
    ///
    /// # Errors
    /// [`Error::InputsTooFarFromZero`]; [`Error::PrecisionLost`] if the noise is too small for `f32`;
    /// [`Error::Overflow`], or the cause that makes a hyperparameter invalid in `f32`.
    pub fn to_f32(&self) -> Result<FrozenMean<P::Single, N, R>> {
        self.to_f32_within(TOLERANCE)
    }

    /// Converts as [`to_f32`](Self::to_f32) does, with `tolerance` in place of [`TOLERANCE`]. Infinity skips the check.
    ///
    /// # Errors
    /// Those of [`to_f32`](Self::to_f32).
    pub fn to_f32_within(&self, tolerance: f64) -> Result<FrozenMean<P::Single, N, R>> {
        let mut single = FrozenMean::new(self.process.to_f32()?);
        self.narrow_numbers(&mut single)?;
        self.check_means(tolerance, |x| single.predict_means(x))?;
        Ok(single)
    }

    pub(super) fn narrow_numbers(&self, single: &mut FrozenMean<P::Single, N, R>) -> Result<()> {
        narrow_points(&mut single.points, &self.points)?;
        narrow_into(single.weights.as_flattened_mut(), self.weights.as_flattened())?;
        single.len = self.len;
        Ok(())
    }

    source_method!();
}

impl<T: Real, P, const D: usize, const N: usize, const R: usize> Item for FrozenMean<P, N, R>
where
    P: Process<Scalar = T, Input = SVector<T, D>> + Export,
{
    fn write(&self, to: &mut Writer<'_, '_>) -> fmt::Result {
        to.start("FrozenMean", type_of(&self.process), self.len, R)?;
        self.write_arguments(to)
    }
}

impl<T: Real, P: Process<Scalar = T>, const N: usize, const R: usize> MeanOnly<T, R>
    for FrozenMean<P, N, R>
{
    type Input = P::Input;

    #[inline(always)]
    fn means(&self, x: Self::Input) -> [T; R] {
        self.expansion().means(&self.weights, &x)
    }
}
