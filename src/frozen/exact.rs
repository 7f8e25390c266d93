//! The frozen kernel view.

use super::agreement::{TOLERANCE, check_predictions};
use super::export::{Export, type_of};
use super::narrow::{narrow_factor, narrow_noise};
use super::source::{Item, Writer, source_method};
use super::{FrozenMean, factor_v1, one_output};
use crate::error::{Result, literal};
use crate::input::{IntoInput, finite};
use crate::kernel::{Differentiable, Process};
use crate::linalg::{PanelFactor, front};
use crate::model::exact::{Buffers, ExactGp, WhenFull};
use crate::model::{Noise, OutputCount, Outputs, Predict, Prediction, Sealed, Slope, Slopes};
use crate::scalar::Real;
use core::borrow::BorrowMut;
use core::fmt;
use nalgebra::SVector;

/// A [`Gp`](crate::Gp) that only predicts, and matches the live model bit for bit.
#[derive(Clone, Debug, PartialEq)]
pub struct FrozenGp<P: Process, const N: usize, const R: usize = 1> {
    pub(super) mean: FrozenMean<P, N, R>,
    pub(super) factor: PanelFactor<P::Scalar, N>,
    pub(super) noise: Noise<P::Scalar>,
}

impl<
    P: Process + Clone,
    const N: usize,
    const R: usize,
    W: WhenFull,
    S: BorrowMut<Buffers<P, N, R>>,
> ExactGp<P, N, W, S, R>
{
    /// Returns a predict-only copy. The copy is returned by value, so this is a job for a desktop.
    pub fn freeze(&self) -> FrozenGp<P, N, R> {
        let mut frozen = FrozenGp::empty(self.process.clone());
        self.freeze_into(&mut frozen);
        frozen
    }

    /// Overwrites `frozen` with what [`freeze`](Self::freeze) would return, without a copy on the stack. Costs O(N²).
    pub fn freeze_into(&self, frozen: &mut FrozenGp<P, N, R>) {
        self.freeze_mean_into(&mut frozen.mean);
        frozen.factor.copy_from(&self.buffers().solution.factor);
        frozen.noise = self.noise_at_newest_input();
    }

    /// Overwrites `mean` with this model's mean alone, which matches the live mean bit for bit. Costs O(N).
    pub fn freeze_mean_into(&self, mean: &mut FrozenMean<P, N, R>) {
        let Buffers { history, solution } = self.buffers();
        mean.process.clone_from(&self.process);
        mean.set(history.inputs(), &solution.weights);
        mean.note_noise(self.noise_at_newest_input());
    }
}

impl<T: Real, P: Process<Scalar = T>, const N: usize, const R: usize> FrozenGp<P, N, R> {
    const fn empty(process: P) -> Self {
        let mean = FrozenMean::new(process);
        Self { mean, factor: PanelFactor::EMPTY, noise: Noise::variance(T::ZERO) }
    }
}

impl<P: Process + Clone, const N: usize, const R: usize> FrozenGp<P, N, R> {
    /// Returns a model of the mean alone, without the variance.
    pub fn mean_only(&self) -> FrozenMean<P, N, R> {
        let mut mean = self.mean.clone();
        mean.note_noise(self.noise);
        mean
    }
}

impl<
    T: Real,
    P: Process<Scalar = T, Input = SVector<T, D>>,
    const D: usize,
    const N: usize,
    const R: usize,
> FrozenGp<P, N, R>
{
    /// Builds a model of R outputs, as [`v1`](FrozenGp::v1) does for one.
    ///
    /// # Panics
    /// As `v1` does.
    pub const fn v1_outputs(
        process: P,
        points: &[[T; D]; N],
        weights: &[[T; R]; N],
        factor: &[T],
        noise: Noise<T>,
    ) -> Self {
        let mean = FrozenMean::v1_outputs(process, points, weights);
        Self { mean, factor: factor_v1(factor), noise: literal(noise.checked()) }
    }
}

impl<T: Real, P: Process<Scalar = T, Input = SVector<T, D>>, const D: usize, const N: usize>
    FrozenGp<P, N>
{
    /// Builds the model from the numbers in exported source.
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
        Self::v1_outputs(process, points, &one_output(weights), factor, noise)
    }

    /// Returns the `weights` and `factor` that [`v1`](Self::v1) takes, for a file format of your own.
    pub fn v1_numbers(&self) -> (impl Iterator<Item = T>, impl Iterator<Item = T>) {
        (
            front(&self.mean.weights, self.mean.len).as_flattened().iter().copied(),
            self.factor.entries(),
        )
    }
}

impl<T: Real, P, const D: usize, const N: usize, const R: usize> FrozenGp<P, N, R>
where
    P: Process<Scalar = T, Input = SVector<T, D>>,
    P: Export<Single: Process<Scalar = f32, Input = SVector<f32, D>>>,
    Outputs: OutputCount<R>,
{
    /// Converts the model to `f32`, and checks that its predictions still agree. The check costs O(N³).
    ///
    /// # Errors
    /// Those of [`FrozenMean::to_f32`].
    pub fn to_f32(&self) -> Result<FrozenGp<P::Single, N, R>> {
        let mut single = FrozenGp::empty(self.mean.process.to_f32()?);
        self.to_f32_into(&mut single, TOLERANCE).map(|()| single)
    }

    /// Overwrites `single` with what [`to_f32`](Self::to_f32) would return, without a copy on the stack. The check uses
    /// `tolerance` in place of [`TOLERANCE`], and infinity skips it.
    ///
    /// # Errors
    /// Those of [`to_f32`](Self::to_f32). `single` is then left without readings.
    pub fn to_f32_into(
        &self,
        single: &mut FrozenGp<P::Single, N, R>,
        tolerance: f64,
    ) -> Result<()> {
        self.narrow_all(single, tolerance).inspect_err(|_| {
            single.mean.len = 0;
            single.factor.clear();
        })
    }

    fn narrow_all(&self, single: &mut FrozenGp<P::Single, N, R>, tolerance: f64) -> Result<()> {
        let FrozenGp { mean, factor, noise } = single;
        mean.process = self.mean.process.to_f32()?;
        self.mean.narrow_numbers(mean)?;
        narrow_factor(factor, &self.factor, mean.process.kernel(), &mean.points)?;
        *noise = narrow_noise(self.noise)?;
        check_predictions(self.mean.expansion(), self.noise, tolerance, self, single)
    }

    source_method!();
}

impl<P: Process, const N: usize, const R: usize> Sealed for FrozenGp<P, N, R> {}

impl<T: Real, P: Process<Scalar = T>, const N: usize, const R: usize> Predict<R>
    for FrozenGp<P, N, R>
where
    Outputs: OutputCount<R>,
{
    type Scalar = T;
    type Input = P::Input;

    #[inline]
    fn predict_outputs(&self, x: &P::Input) -> Result<[Prediction<T>; R]> {
        self.mean.expansion().predict(&self.factor, &self.mean.weights, |_| self.noise, x)
    }

    fn predict_means(&self, x: impl IntoInput<P::Input>) -> [T; R] {
        self.mean.predict_means(x)
    }
}

impl<P: Process<Kernel: Differentiable>, const N: usize> Slope for FrozenGp<P, N> {
    fn slopes(&self, x: impl IntoInput<P::Input>) -> Result<Slopes<P::Input>> {
        self.mean.expansion().exact_slopes(
            &self.factor,
            self.mean.weights.as_flattened(),
            &finite(x)?,
        )
    }
}

impl<T: Real, P, const D: usize, const N: usize, const R: usize> Item for FrozenGp<P, N, R>
where
    P: Process<Scalar = T, Input = SVector<T, D>> + Export,
{
    fn write(&self, to: &mut Writer<'_, '_>) -> fmt::Result {
        to.start("FrozenGp", type_of(&self.mean.process), self.mean.len, R)?;
        self.mean.write_arguments(to)?;
        to.scalars("The factor of K + noise", self.factor.entries())?;
        to.noise(self.noise)
    }
}
