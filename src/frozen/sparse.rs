//! The frozen sparse model.

use super::narrow::{narrow_factor, narrow_noise, narrow_points, narrow_weights};
use super::source::{Arguments, Item, source_method};
use super::{Export, FrozenMean, factor_v1, points_v1, weights_v1};
use crate::error::{Error, Result, ensure, literal};
use crate::gaussian::Triangular;
use crate::input::{IntoInput, Words};
use crate::kernel::Process;
use crate::linalg::{copy, diagonal, front, packed_len};
use crate::model::sparse::{Basis, SparseBuffers, SparseGp};
use crate::model::{Noise, Predict, Prediction, Sealed};
use crate::scalar::{Real, raw};
use core::borrow::BorrowMut;
use core::fmt;
use nalgebra::SVector;

/// A [`SparseGp`] that only predicts, with the same bits.
#[derive(Clone, Debug, PartialEq)]
pub struct FrozenSparse<P: Process, const M: usize> {
    process: P,
    basis: Basis<P::Input, P::Scalar, M>,
    weights: Triangular<P::Scalar, M>,
    noise: Noise<P::Scalar>,
}

impl<P: Process + Clone, const M: usize, S: BorrowMut<SparseBuffers<P, M>>> SparseGp<P, M, S> {
    /// A predict-only copy. It is returned by value, so this is a job for a desktop.
    pub fn freeze(&self) -> FrozenSparse<P, M> {
        let SparseBuffers { basis, regression } = self.buffers();
        FrozenSparse {
            process: self.process.clone(),
            basis: Basis {
                points: core::array::from_fn(|i| {
                    basis.points().get(i).copied().unwrap_or(Words::ORIGIN)
                }),
                ..*basis
            },
            weights: regression.weights,
            noise: self.noise,
        }
    }
}

impl<P: Process + Clone, const M: usize> FrozenSparse<P, M> {
    /// The mean without the variance. Take it before converting to `f32`.
    pub fn mean_only(&self) -> FrozenMean<P, M> {
        let weights = self.basis.mean_coefficients(&self.weights);
        FrozenMean::new(self.process.clone(), self.basis.points(), &weights)
    }
}

impl<T: Real, P: Process<Scalar = T, Input = SVector<T, D>>, const D: usize, const M: usize>
    FrozenSparse<P, M>
{
    /// The model as exported source holds it.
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
        Self {
            process,
            basis: Basis { points: points_v1(points), factor: factor_v1(kernel_factor) },
            weights: weights_v1(targets, factor),
            noise: literal(noise.checked()),
        }
    }

    /// [`v1`](Self::v1) for up to M points, whose number is known only at run time.
    ///
    /// # Errors
    /// [`Error::Full`], [`Error::InvalidNoise`]; [`Error::Corrupt`] if the lengths do not agree or a
    /// row ends in a negative number.
    pub fn try_v1(
        process: P,
        points: &[SVector<T, D>],
        kernel_factor: &[T],
        targets: &[T],
        factor: &[T],
        noise: Noise<T>,
    ) -> Result<Self> {
        let len = points.len();
        ensure(len <= M, Error::Full)?;
        let lengths = [kernel_factor.len(), targets.len(), factor.len()];
        ensure(lengths == [packed_len(len), len, packed_len(len)], Error::Corrupt)?;
        let (mut basis, mut weights) = (Basis::EMPTY, Triangular::ZERO);
        copy(&mut basis.points, points);
        basis.factor.load(len, kernel_factor.iter().copied());
        copy(&mut weights.targets, targets);
        copy(&mut weights.factor, factor);
        let mut variances = diagonal(kernel_factor).chain(diagonal(factor));
        ensure(variances.all(raw::is_non_negative), Error::Corrupt)?;
        Ok(Self { process, basis, weights, noise: noise.checked()? })
    }

    /// The `kernel_factor`, `targets` and `factor` that [`v1`](Self::v1) takes, for a file format
    /// of your own.
    pub fn v1_numbers(
        &self,
    ) -> (impl Iterator<Item = T>, impl Iterator<Item = T>, impl Iterator<Item = T>) {
        let len = self.basis.factor.len();
        let targets = front(&self.weights.targets, len).iter().copied();
        let factor = front(&self.weights.factor, packed_len(len)).iter().copied();
        (self.basis.factor.entries(), targets, factor)
    }
}

impl<T: Real, P, const D: usize, const M: usize> FrozenSparse<P, M>
where
    P: Process<Scalar = T, Input = SVector<T, D>>,
    P: Export<Single: Process<Scalar = f32, Input = SVector<f32, D>>>,
{
    /// The same model in `f32`.
    ///
    /// # Errors
    /// [`Error::PrecisionLost`] if the jitter is far too small for `f32`, and those of
    /// [`FrozenMean::to_f32`].
    pub fn to_f32(&self) -> Result<FrozenSparse<P::Single, M>> {
        let (process, points) = (self.process.to_f32()?, narrow_points(&self.basis.points)?);
        let basis =
            Basis { factor: narrow_factor(&self.basis.factor, process.kernel(), &points)?, points };
        let (weights, noise) = (narrow_weights(&self.weights)?, narrow_noise(self.noise)?);
        Ok(FrozenSparse { process, basis, weights, noise })
    }

    source_method!();
}

impl<P: Process, const M: usize> Sealed for FrozenSparse<P, M> {}

impl<T: Real, P: Process<Scalar = T>, const M: usize> Predict for FrozenSparse<P, M> {
    type Scalar = T;
    type Input = P::Input;

    fn try_predict(&self, x: impl IntoInput<P::Input>) -> Result<Prediction<T>> {
        self.basis.predict(&self.process, &self.weights, self.noise, &x.into_input())
    }
}

impl<T: Real, P, const D: usize, const M: usize> Item for FrozenSparse<P, M>
where
    P: Process<Scalar = T, Input = SVector<T, D>> + Export,
{
    fn shape(&self) -> (&'static str, usize) {
        ("FrozenSparse", self.basis.factor.len())
    }

    fn write_parameter(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.process.write_type(f)
    }

    fn write_arguments(&self, arguments: &mut Arguments<'_, '_>) -> fmt::Result {
        arguments.value(&self.process)?;
        arguments.points(self.basis.points())?;
        arguments
            .scalars("The factor of the points' kernel matrix", self.basis.factor.entries())?;
        arguments.weights(&self.weights, self.basis.factor.len())?;
        arguments.noise(self.noise)
    }
}
