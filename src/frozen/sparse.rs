//! The frozen sparse model.

use super::agreement::{TOLERANCE, check_predictions};
use super::export::{Export, type_of};
use super::narrow::{narrow_factor, narrow_noise, narrow_points, narrow_weights};
use super::source::{Item, Writer, source_method};
use super::{FrozenMean, factor_v1, one_output, points_v1, weights_v1};
use crate::error::{Result, literal};
use crate::gaussian::WeightBelief;
use crate::input::{IntoInput, StoredInput, finite};
use crate::kernel::{Differentiable, Process};
use crate::linalg::{copy_and_fill, front, front_mut, packed_len};
use crate::model::expansion::Expansion;
use crate::model::sparse::{Basis, SparseBuffers, SparseGp};
use crate::model::weights::Regression;
use crate::model::{Noise, OutputCount, Outputs, Predict, Prediction, Sealed, Slope, Slopes};
use crate::scalar::Real;
use core::borrow::BorrowMut;
use core::fmt;
use nalgebra::SVector;

/// A [`SparseGp`] that only predicts, and matches the live model bit for bit. Its mean costs O(M²), and that of
/// [`mean_only`](Self::mean_only) O(M).
#[derive(Clone, Debug, PartialEq)]
pub struct FrozenSparse<P: Process, const M: usize, const R: usize = 1> {
    process: P,
    pub(super) basis: Basis<P::Input, P::Scalar, M>,
    pub(super) weights: WeightBelief<P::Scalar, M, R>,
    pub(super) noise: Noise<P::Scalar>,
}

impl<P: Process + Clone, const M: usize, const R: usize, S: BorrowMut<SparseBuffers<P, M, R>>>
    SparseGp<P, M, S, R>
{
    /// Returns a predict-only copy. The copy is returned by value, so this is a job for a desktop.
    pub fn freeze(&self) -> FrozenSparse<P, M, R> {
        let mut frozen = FrozenSparse::empty(self.process.clone());
        self.freeze_into(&mut frozen);
        frozen
    }

    /// Overwrites `frozen` with what [`freeze`](Self::freeze) would return, without a copy on the stack. Costs O(M²).
    pub fn freeze_into(&self, frozen: &mut FrozenSparse<P, M, R>) {
        let SparseBuffers { basis, regression } = self.buffers();
        let (len, weights) = (basis.factor.len(), &regression.weights);
        frozen.set(
            basis.points(),
            front(&weights.targets, len),
            front(&weights.factor, packed_len(len)),
        );
        frozen.basis.factor.copy_from(&basis.factor);
        frozen.process.clone_from(&self.process);
        frozen.noise = self.noise;
    }

    /// Overwrites `mean` with this model's mean alone, which then predicts in O(M). Costs O(M²).
    pub fn freeze_mean_into(&self, mean: &mut FrozenMean<P, M, R>) {
        let SparseBuffers { basis, regression } = self.buffers();
        mean.process.clone_from(&self.process);
        mean.set(basis.points(), &basis.mean_coefficients(&regression.weights));
        mean.note_noise(self.noise);
    }
}

impl<T: Real, P: Process<Scalar = T>, const M: usize, const R: usize> FrozenSparse<P, M, R> {
    const fn empty(process: P) -> Self {
        let noise = Noise::variance(T::ZERO);
        Self { process, basis: Basis::EMPTY, weights: WeightBelief::ZERO, noise }
    }

    /// Replaces the points and the weights. What they leave unused is zeroed, so that equal models
    /// compare equal.
    fn set(&mut self, points: &[P::Input], targets: &[[T; R]], factor: &[T]) {
        let in_use = packed_len(self.basis.factor.len()).max(factor.len());
        copy_and_fill(&mut self.basis.points, points, StoredInput::ORIGIN);
        copy_and_fill(&mut self.weights.targets, targets, [T::ZERO; R]);
        copy_and_fill(front_mut(&mut self.weights.factor, in_use), factor, T::ZERO);
    }

    fn clear(&mut self) {
        self.set(&[], &[], &[]);
        self.basis.factor.clear();
    }
}

impl<P: Process + Clone, const M: usize, const R: usize> FrozenSparse<P, M, R> {
    /// Returns a model of the mean alone, without the variance. Call this before converting to `f32`.
    pub fn mean_only(&self) -> FrozenMean<P, M, R> {
        let weights = self.basis.mean_coefficients(&self.weights);
        let mut mean = FrozenMean::new(self.process.clone());
        mean.set(self.basis.points(), &weights);
        mean.note_noise(self.noise);
        mean
    }
}

impl<T: Real, P, const D: usize, const M: usize, const R: usize> FrozenSparse<P, M, R>
where
    P: Process<Scalar = T, Input = SVector<T, D>>,
{
    /// Builds a model of R outputs, as [`v1`](FrozenSparse::v1) does for one.
    ///
    /// # Panics
    /// As `v1` does.
    pub const fn v1_outputs(
        process: P,
        points: &[[T; D]; M],
        kernel_factor: &[T],
        targets: &[[T; R]; M],
        factor: &[T],
        noise: Noise<T>,
    ) -> Self {
        Self {
            process,
            basis: Basis { points: points_v1(points), factor: factor_v1(kernel_factor) },
            weights: weights_v1(targets, factor),
            noise: literal(noise.checked()),
        }
    }
}

impl<T: Real, P: Process<Scalar = T, Input = SVector<T, D>>, const D: usize, const M: usize>
    FrozenSparse<P, M>
{
    /// Builds the model from the numbers in exported source.
    ///
    /// # Panics
    /// If the noise or a factor's length is wrong, which in a `static` is a compile error.
    pub const fn v1(
        process: P,
        points: &[[T; D]; M],
        kernel_factor: &[T],
        targets: &[T; M],
        factor: &[T],
        noise: Noise<T>,
    ) -> Self {
        Self::v1_outputs(process, points, kernel_factor, &one_output(targets), factor, noise)
    }

    /// Returns the `kernel_factor`, `targets` and `factor` that [`v1`](Self::v1) takes, for a file format of your own.
    pub fn v1_numbers(
        &self,
    ) -> (impl Iterator<Item = T>, impl Iterator<Item = T>, impl Iterator<Item = T>) {
        let len = self.basis.factor.len();
        let targets = front(&self.weights.targets, len).as_flattened().iter().copied();
        let factor = front(&self.weights.factor, packed_len(len)).iter().copied();
        (self.basis.factor.entries(), targets, factor)
    }
}

impl<P: Process + Copy, const M: usize> FrozenSparse<P, M> {
    /// Returns a live model that carries on from this one. In a `static` it costs no start-up work.
    ///
    /// The live model does not know how many readings came before, so its likelihood and its noise estimate mean
    /// nothing. [`clear`](crate::Model::clear) and forgetting lead back to the kernel's prior, not to this model; thaw
    /// again to start over.
    pub const fn thaw(&self) -> SparseGp<P, M> {
        let buffers =
            SparseBuffers { basis: self.basis, regression: Regression::new(self.weights) };
        SparseGp::around(self.process, self.noise, buffers)
    }
}

impl<T: Real, P, const D: usize, const M: usize, const R: usize> FrozenSparse<P, M, R>
where
    P: Process<Scalar = T, Input = SVector<T, D>>,
    P: Export<Single: Process<Scalar = f32, Input = SVector<f32, D>>>,
    Outputs: OutputCount<R>,
{
    /// Converts the model to `f32`, and checks that its predictions still agree. The check costs O(M³).
    ///
    /// # Errors
    /// [`Error::PrecisionLost`](crate::Error::PrecisionLost) if the jitter is far too small for `f32`, and those of
    /// [`FrozenMean::to_f32`].
    pub fn to_f32(&self) -> Result<FrozenSparse<P::Single, M, R>> {
        let mut single = FrozenSparse::empty(self.process.to_f32()?);
        self.to_f32_into(&mut single, TOLERANCE).map(|()| single)
    }

    /// Overwrites `single` with what [`to_f32`](Self::to_f32) would return, without a copy on the stack. The check uses
    /// `tolerance` in place of [`TOLERANCE`], and infinity skips it.
    ///
    /// # Errors
    /// Those of [`to_f32`](Self::to_f32). `single` is then left without points.
    pub fn to_f32_into(
        &self,
        single: &mut FrozenSparse<P::Single, M, R>,
        tolerance: f64,
    ) -> Result<()> {
        single.clear();
        self.narrow_all(single, tolerance).inspect_err(|_| single.clear())
    }

    fn narrow_all(&self, single: &mut FrozenSparse<P::Single, M, R>, tolerance: f64) -> Result<()> {
        let FrozenSparse { process, basis, weights, noise } = single;
        *process = self.process.to_f32()?;
        narrow_points(&mut basis.points, &self.basis.points)?;
        narrow_factor(&mut basis.factor, &self.basis.factor, process.kernel(), &basis.points)?;
        narrow_weights(weights, &self.weights, self.basis.factor.len())?;
        *noise = narrow_noise(self.noise)?;
        let expansion = Expansion { process: &self.process, points: self.basis.points() };
        check_predictions(expansion, self.noise, tolerance, self, single)
    }

    source_method!();
}

impl<P: Process, const M: usize, const R: usize> Sealed for FrozenSparse<P, M, R> {}

impl<T: Real, P: Process<Scalar = T>, const M: usize, const R: usize> Predict<R>
    for FrozenSparse<P, M, R>
where
    Outputs: OutputCount<R>,
{
    type Scalar = T;
    type Input = P::Input;

    fn predict_outputs(&self, x: &P::Input) -> Result<[Prediction<T>; R]> {
        self.basis.predict(&self.process, &self.weights, self.noise, x)
    }

    fn predict_means(&self, x: impl IntoInput<P::Input>) -> [T; R] {
        self.basis.means(&self.process, &self.weights, &x.into_input())
    }
}

impl<P: Process<Kernel: Differentiable>, const M: usize> Slope for FrozenSparse<P, M> {
    fn slopes(&self, x: impl IntoInput<P::Input>) -> Result<Slopes<P::Input>> {
        self.basis.slopes(&self.process, &self.weights, &finite(x)?)
    }
}

impl<T: Real, P, const D: usize, const M: usize, const R: usize> Item for FrozenSparse<P, M, R>
where
    P: Process<Scalar = T, Input = SVector<T, D>> + Export,
{
    fn write(&self, to: &mut Writer<'_, '_>) -> fmt::Result {
        to.start("FrozenSparse", type_of(&self.process), self.basis.factor.len(), R)?;
        to.value(&self.process)?;
        to.points(self.basis.points())?;
        to.scalars("The factor of the points' kernel matrix", self.basis.factor.entries())?;
        to.weights(&self.weights, self.basis.factor.len())?;
        to.noise(self.noise)
    }
}
