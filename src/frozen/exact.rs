//! The frozen kernel view, and the mean of any kernel model.

use super::agreement::{Notes, TOLERANCE, check_kernel_model, least_spread, mean_and_spread};
use super::narrow::{narrow_factor, narrow_into, narrow_noise, narrow_points};
use super::source::{Arguments, Item, Limits, source_method};
use super::{Export, factor_v1, points_v1};
#[cfg(doc)]
use crate::error::Error;
use crate::error::{Result, literal};
use crate::input::{IntoInput, StoredInput};
use crate::kernel::Process;
use crate::linalg::{PanelFactor, copy_and_fill, front, panel_factor_scalars};
use crate::model::exact::{Buffers, ExactGp, WhenFull};
use crate::model::expansion::Expansion;
use crate::model::{Noise, Predict, Prediction, Sealed};
use crate::scalar::Real;
use core::borrow::BorrowMut;
use core::fmt;
use nalgebra::SVector;

/// The mean m(x) + Σ wᵢ k(x, xᵢ) of a kernel or sparse model, in O(N) memory and time.
#[derive(Clone, Debug, PartialEq)]
pub struct FrozenMean<P: Process, const N: usize> {
    process: P,
    points: [P::Input; N],
    weights: [P::Scalar; N],
    len: usize,
    /// The first is the deviation of the noise.
    notes: Notes<P::Scalar>,
}

impl<T: Real, P: Process<Scalar = T>, const N: usize> FrozenMean<P, N> {
    pub(super) const fn empty(process: P) -> Self {
        Self {
            process,
            points: [P::Input::ORIGIN; N],
            weights: [T::ZERO; N],
            len: 0,
            notes: Notes::NONE,
        }
    }

    pub(super) fn set(&mut self, points: &[P::Input], weights: &[T]) {
        self.len = points.len();
        copy_and_fill(&mut self.points, points, P::Input::ORIGIN);
        copy_and_fill(&mut self.weights, front(weights, self.len), T::ZERO);
    }

    /// Remembers the noise by which a conversion is measured.
    pub(super) fn with_noise(mut self, noise: Noise<T>) -> Self {
        self.notes = Notes::new(|| [noise.to_std_dev(), T::ZERO, T::ZERO]);
        self
    }

    /// The mean at `x`, or NaN for a query that cannot be answered.
    #[inline]
    pub fn predict_mean(&self, x: impl IntoInput<P::Input>) -> T {
        self.expansion().mean(&self.weights, &x.into_input())
    }

    #[inline(always)]
    fn expansion(&self) -> Expansion<'_, P> {
        Expansion { process: &self.process, points: front(&self.points, self.len) }
    }
}

impl<T: Real, P: Process<Scalar = T, Input = SVector<T, D>>, const D: usize, const N: usize>
    FrozenMean<P, N>
{
    /// The model as exported source holds it.
    pub const fn v1(process: P, points: &[[T; D]; N], weights: &[T; N]) -> Self {
        Self { process, points: points_v1(points), weights: *weights, len: N, notes: Notes::NONE }
    }
}

impl<T: Real, P, const D: usize, const N: usize> FrozenMean<P, N>
where
    P: Process<Scalar = T, Input = SVector<T, D>>,
    P: Export<Single: Process<Scalar = f32, Input = SVector<f32, D>>>,
{
    /// The same model in `f32`. The check costs O(N²).
    ///
    /// # Errors
    /// [`Error::InputsTooFarFromZero`]; [`Error::PrecisionLost`] if the noise is too small for `f32`;
    /// [`Error::Overflow`], or the cause that makes a hyperparameter invalid in `f32`.
    pub fn to_f32(&self) -> Result<FrozenMean<P::Single, N>> {
        self.to_f32_within(TOLERANCE)
    }

    /// [`to_f32`](Self::to_f32) with another `tolerance` than [`TOLERANCE`]. Infinity skips the check.
    ///
    /// # Errors
    /// Those of [`to_f32`](Self::to_f32).
    pub fn to_f32_within(&self, tolerance: f64) -> Result<FrozenMean<P::Single, N>> {
        let mut single = FrozenMean::empty(self.process.to_f32()?);
        self.narrow_numbers(&mut single)?;
        let [noise, ..] = self.notes.get();
        check_kernel_model(
            front(&self.points, self.len),
            tolerance,
            |x| ([self.predict_mean(x).to_f64(), 0.0], least_spread(&self.process, noise, x)),
            |x| [single.predict_mean(x).into(), 0.0],
        )?;
        Ok(single)
    }

    fn narrow_numbers(&self, single: &mut FrozenMean<P::Single, N>) -> Result<()> {
        narrow_points(&mut single.points, &self.points)?;
        narrow_into(&mut single.weights, &self.weights)?;
        single.len = self.len;
        Ok(())
    }

    source_method!();
}

impl<T: Real, P, const D: usize, const N: usize> Item for FrozenMean<P, N>
where
    P: Process<Scalar = T, Input = SVector<T, D>> + Export,
{
    fn shape(&self, _: Limits) -> (&'static str, usize) {
        ("FrozenMean", self.len)
    }

    fn scalar_count(&self, limits: Limits) -> usize {
        self.len * (limits.inputs.min(D) + 1)
    }

    fn write_parameter(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.process.write_type(f)
    }

    fn write_arguments(&self, arguments: &mut Arguments<'_, '_>) -> fmt::Result {
        arguments.value(&self.process)?;
        arguments.points(front(&self.points, self.len))?;
        arguments.scalars("Weights", front(&self.weights, self.len))
    }
}

/// A [`Gp`](crate::Gp) that only predicts, with the same bits.
#[derive(Clone, Debug, PartialEq)]
pub struct FrozenGp<P: Process, const N: usize> {
    mean: FrozenMean<P, N>,
    factor: PanelFactor<P::Scalar, N>,
    noise: Noise<P::Scalar>,
}

impl<P: Process + Clone, const N: usize, W: WhenFull, S: BorrowMut<Buffers<P, N>>>
    ExactGp<P, N, W, S>
{
    /// A predict-only copy. It is returned by value, so this is a job for a desktop.
    pub fn freeze(&self) -> FrozenGp<P, N> {
        let mut frozen = FrozenGp::empty(self.process.clone());
        self.freeze_into(&mut frozen);
        frozen
    }

    /// [`freeze`](Self::freeze) in place of another frozen model, without a copy on the stack. Costs O(N²).
    pub fn freeze_into(&self, frozen: &mut FrozenGp<P, N>) {
        let Buffers { history, solution } = self.buffers();
        frozen.mean.process.clone_from(&self.process);
        frozen.mean.set(history.inputs(), &solution.weights);
        frozen.factor.copy_from(&solution.factor);
        frozen.noise = self.noise_at_newest_input();
    }
}

impl<T: Real, P: Process<Scalar = T>, const N: usize> FrozenGp<P, N> {
    const fn empty(process: P) -> Self {
        let mean = FrozenMean::empty(process);
        Self { mean, factor: PanelFactor::EMPTY, noise: Noise::variance(T::ZERO) }
    }
}

impl<P: Process + Clone, const N: usize> FrozenGp<P, N> {
    /// The mean without the variance.
    pub fn mean_only(&self) -> FrozenMean<P, N> {
        self.mean.clone().with_noise(self.noise)
    }
}

impl<T: Real, P: Process<Scalar = T, Input = SVector<T, D>>, const D: usize, const N: usize>
    FrozenGp<P, N>
{
    /// The model as exported source holds it.
    ///
    /// # Panics
    /// If the noise or the factor's length is wrong, which in a `static` is a compile error.
    pub const fn v1(
        process: P,
        points: &[[T; D]; N],
        weights: &[T; N],
        factor: &[T],
        noise: Noise<T>,
    ) -> Self {
        let mean = FrozenMean::v1(process, points, weights);
        Self { mean, factor: factor_v1(factor), noise: literal(noise.checked()) }
    }
}

impl<T: Real, P, const D: usize, const N: usize> FrozenGp<P, N>
where
    P: Process<Scalar = T, Input = SVector<T, D>>,
    P: Export<Single: Process<Scalar = f32, Input = SVector<f32, D>>>,
{
    /// The same model in `f32`. The check costs O(N³).
    ///
    /// # Errors
    /// Those of [`FrozenMean::to_f32`].
    pub fn to_f32(&self) -> Result<FrozenGp<P::Single, N>> {
        let mut single = FrozenGp::empty(self.mean.process.to_f32()?);
        self.to_f32_into(&mut single, TOLERANCE).map(|()| single)
    }

    /// [`to_f32`](Self::to_f32) in place of another frozen model, without a copy on the stack, and with
    /// any `tolerance` for [`TOLERANCE`]. Infinity skips the check.
    ///
    /// # Errors
    /// Those of [`to_f32`](Self::to_f32). `single` is then left without readings.
    pub fn to_f32_into(&self, single: &mut FrozenGp<P::Single, N>, tolerance: f64) -> Result<()> {
        self.narrow_all(single, tolerance).inspect_err(|_| {
            single.mean.len = 0;
            single.factor.clear();
        })
    }

    fn narrow_all(&self, single: &mut FrozenGp<P::Single, N>, tolerance: f64) -> Result<()> {
        let FrozenGp { mean, factor, noise } = single;
        mean.process = self.mean.process.to_f32()?;
        self.mean.narrow_numbers(mean)?;
        narrow_factor(factor, &self.factor, mean.process.kernel(), &mean.points)?;
        *noise = narrow_noise(self.noise)?;
        let (process, noise) = (&self.mean.process, self.noise.to_std_dev().to_f64());
        check_kernel_model(
            front(&self.mean.points, self.mean.len),
            tolerance,
            |x| (mean_and_spread(self.predict(x)), least_spread(process, noise, x)),
            |x| mean_and_spread(single.predict(x)),
        )
    }

    source_method!();
}

impl<P: Process, const N: usize> Sealed for FrozenGp<P, N> {}

impl<T: Real, P: Process<Scalar = T>, const N: usize> Predict for FrozenGp<P, N> {
    type Scalar = T;
    type Input = P::Input;

    fn try_predict(&self, x: impl IntoInput<P::Input>) -> Result<Prediction<T>> {
        self.mean.expansion().predict::<N>(
            &self.factor,
            &self.mean.weights,
            |_| self.noise,
            &x.into_input(),
        )
    }

    fn predict_mean(&self, x: impl IntoInput<P::Input>) -> T {
        self.mean.predict_mean(x)
    }
}

impl<T: Real, P, const D: usize, const N: usize> Item for FrozenGp<P, N>
where
    P: Process<Scalar = T, Input = SVector<T, D>> + Export,
{
    fn shape(&self, _: Limits) -> (&'static str, usize) {
        ("FrozenGp", self.mean.len)
    }

    fn scalar_count(&self, limits: Limits) -> usize {
        self.mean.scalar_count(limits) + panel_factor_scalars(self.mean.len) + 1
    }

    fn write_parameter(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.mean.write_parameter(f)
    }

    fn write_arguments(&self, arguments: &mut Arguments<'_, '_>) -> fmt::Result {
        self.mean.write_arguments(arguments)?;
        arguments.scalars("The factor of K + noise", self.factor.entries())?;
        arguments.noise(self.noise)
    }
}
