//! The frozen sparse model.

use super::narrow::{check_pivots, narrow_noise, narrow_points, narrow_triangle, narrow_weights};
use super::source::{Arguments, Item, source_method};
use super::{Export, FrozenMean, copy, points_v1, triangle_v1};
#[cfg(doc)]
use crate::error::Error;
use crate::error::{Result, literal};
use crate::gaussian::Triangular;
use crate::input::IntoInput;
use crate::kernel::Process;
use crate::linalg::{front, packed_len};
use crate::model::sparse::{Basis, SparseBuffers, SparseGp};
use crate::model::{Noise, Predict, Prediction, Sealed};
use crate::scalar::Real;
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
        let SparseBuffers { basis: live, regression } = self.buffers();
        let mut basis = Basis { len: live.len, ..Basis::EMPTY };
        copy(&mut basis.points, live.points());
        copy(&mut basis.factor, front(&live.factor, packed_len(live.len)));
        FrozenSparse {
            process: self.process.clone(),
            basis,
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
            basis: Basis { points: points_v1(points), factor: triangle_v1(kernel_factor), len: M },
            weights: Triangular { factor: triangle_v1(factor), targets: *targets },
            noise: literal(noise.checked()),
        }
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
        let (process, Basis { points, factor, len }) = (self.process.to_f32()?, &self.basis);
        let basis =
            Basis { points: narrow_points(points)?, factor: narrow_triangle(factor)?, len: *len };
        check_pivots(process.kernel(), basis.points(), &basis.factor)?;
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
        ("FrozenSparse", self.basis.len)
    }

    fn write_parameter(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.process.write_type(f)
    }

    fn write_arguments(&self, arguments: &mut Arguments<'_, '_>) -> fmt::Result {
        let Basis { factor, len, .. } = &self.basis;
        arguments.value(&self.process)?;
        arguments.points(self.basis.points())?;
        arguments
            .scalars("The factor of the points' kernel matrix", front(factor, packed_len(*len)))?;
        arguments.weights(&self.weights, *len)?;
        arguments.noise(self.noise)
    }
}
