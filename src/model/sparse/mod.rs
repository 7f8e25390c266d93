//! The sparse model, which turns any kernel into M features for the weight view.

mod basis;
mod placement;
mod validation;
mod verbs;

pub(crate) use basis::Basis;

use super::weights::{Forgetting, Learner, Regression};
use super::{Noise, OutputCount, Outputs};
use crate::error::{Error, Result, ensure, literal};
use crate::gaussian::WeightBelief;
use crate::input::{IntoInput, finite};
use crate::kernel::Process;
use crate::scalar::{Real, const_ops};
use core::borrow::BorrowMut;

/// A Gaussian process that sums up any number of readings at up to M inducing points Z.
///
/// It learns weights for the features L⁻¹k(Z, x), where L D Lᵀ = k(Z, Z), and adds to each variance
/// what those cannot express, so that far from Z it returns to the prior. This is the
/// "deterministic training conditional". Observing and predicting are O(M²).
///
/// Place the inducing points first, at most half a lengthscale apart. A reading that they cannot express counts for
/// less: its noise variance is taken to be at least its [unexplained variance](Self::unexplained_variance). The points
/// are part of what is saved, so [`restore`](crate::Persist::restore) replaces them.
///
/// ```
/// use picogp::prelude::*;
///
/// let kernel = kernel::SquaredExponential::new(2.0_f32);
/// let mut model = SparseGp::<_, 12>::new(kernel, Noise::std_dev(0.1));
/// model.place_on_grid([0.0..=10.0], [12])?;
/// for i in 0..1000 {
///     let x = i as f32 / 100.0;
///     model.observe(x, (x / 2.0).sin())?;
/// }
/// assert!((model.predict(4.0).mean - 2.0_f32.sin()).abs() < 0.01);
/// assert_eq!(model.predict(100.0).variance, 1.0);
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SparseGp<P: Process, const M: usize, S = SparseBuffers<P, M>, const R: usize = 1> {
    pub(crate) process: P,
    pub(crate) noise: Noise<P::Scalar>,
    pub(crate) forgetting: Forgetting<P::Scalar>,
    pub(crate) jitter: P::Scalar,
    buffers: S,
}

/// The memory of a [`SparseGp`]: about 1.5M² + (D + 7.5)M scalars for D inputs, and 2M more for each
/// further [output](crate::WithOutputs).
///
/// It starts as all zeros, so in a `static` it costs no flash.
#[derive(Clone, Debug)]
pub struct SparseBuffers<P: Process, const M: usize, const R: usize = 1> {
    pub(crate) basis: Basis<P::Input, P::Scalar, M>,
    pub(crate) regression: Regression<P::Scalar, M, R>,
}

impl<P: Process, const M: usize, const R: usize> SparseBuffers<P, M, R> {
    /// Empty buffers.
    pub const fn new() -> Self {
        const { assert!(M > 0, "a sparse model needs room for at least one inducing point") };
        Self { basis: Basis::EMPTY, regression: Regression::new(WeightBelief::ZERO) }
    }

    const fn cleared(&mut self) -> &mut Self {
        self.basis.factor.clear();
        self.regression.clear_sums();
        self
    }
}

impl<P: Process, const M: usize, const R: usize> Default for SparseBuffers<P, M, R> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: Process, const M: usize> SparseGp<P, M> {
    /// Creates a model that has no inducing points yet. `process` is a kernel, with or without a mean.
    ///
    /// # Panics
    /// If the noise is not valid: see [`Noise::checked`].
    #[track_caller]
    pub const fn new(process: P, noise: Noise<P::Scalar>) -> Self {
        Self::around(process, noise, SparseBuffers::new())
    }

    /// Like [`new`](Self::new), but for R [outputs](crate::WithOutputs), which each have this prior and noise.
    ///
    /// # Panics
    /// If the noise is not valid: see [`Noise::checked`].
    #[track_caller]
    pub const fn with_outputs<const R: usize>(
        process: P,
        noise: Noise<P::Scalar>,
    ) -> SparseGp<P, M, SparseBuffers<P, M, R>, R>
    where
        Outputs: OutputCount<R>,
    {
        SparseGp::around(process, noise, SparseBuffers::new())
    }
}

impl<'a, P: Process, const M: usize> SparseGp<P, M, &'a mut SparseBuffers<P, M>> {
    /// Like [`new`](SparseGp::new), but in borrowed buffers, which need never be on the stack.
    ///
    /// # Panics
    /// If the noise is not valid: see [`Noise::checked`].
    #[track_caller]
    pub const fn new_in(
        process: P,
        noise: Noise<P::Scalar>,
        buffers: &'a mut SparseBuffers<P, M>,
    ) -> Self {
        Self::around(process, noise, buffers.cleared())
    }

    /// Like [`with_outputs`](SparseGp::with_outputs), but in borrowed buffers.
    ///
    /// # Panics
    /// If the noise is not valid: see [`Noise::checked`].
    #[track_caller]
    pub const fn with_outputs_in<const R: usize>(
        process: P,
        noise: Noise<P::Scalar>,
        buffers: &'a mut SparseBuffers<P, M, R>,
    ) -> SparseGp<P, M, &'a mut SparseBuffers<P, M, R>, R>
    where
        Outputs: OutputCount<R>,
    {
        SparseGp::around(process, noise, buffers.cleared())
    }
}

impl<T: Real, P: Process<Scalar = T>, const M: usize, S, const R: usize> SparseGp<P, M, S, R>
where
    S: BorrowMut<SparseBuffers<P, M, R>>,
{
    /// The default jitter, which is the least that works in `f32`. `f64` uses it too, so that both give the same model.
    const JITTER: T = const_ops::constant(3e-6);

    #[track_caller]
    #[inline(always)]
    pub(crate) const fn around(process: P, noise: Noise<T>, buffers: S) -> Self {
        let noise = literal(noise.checked());
        Self { process, noise, forgetting: Forgetting::NONE, jitter: Self::JITTER, buffers }
    }

    /// Lets old readings fade, as [`LinearModel::set_forgetting`](crate::LinearModel::set_forgetting) does.
    ///
    /// # Errors
    /// [`Error::InvalidForgetting`] unless 0.5 ≤ factor ≤ 1.
    pub fn set_forgetting(&mut self, factor: T) -> Result<()> {
        self.forgetting = Forgetting::new(factor, M)?;
        let SparseBuffers { basis, regression } = self.buffers.borrow_mut();
        regression.start_forgetting(basis, self.forgetting);
        Ok(())
    }

    /// The noise that the readings so far suggest, as in
    /// [`LinearModel::estimate_noise`](crate::LinearModel::estimate_noise).
    ///
    /// # Errors
    /// [`Error::NotEnoughData`], [`Error::InvalidNoise`] if the model's is zero, [`Error::Overflow`].
    pub fn estimate_noise(&self) -> Result<Noise<T>> {
        self.buffers().regression.estimate_noise(&self.buffers().basis, self.noise)
    }

    /// The inducing points.
    pub fn inducing_points(&self) -> &[P::Input] {
        self.buffers().basis.points()
    }

    /// The prior variance at `x` that the inducing points cannot express, and that no reading can
    /// therefore remove. Where it is not small beside the noise, there are too few points.
    ///
    /// # Errors
    /// [`Error::NonFiniteInput`], [`Error::Overflow`].
    pub fn unexplained_variance(&self, x: impl IntoInput<P::Input>) -> Result<T> {
        let (_, unexplained) = self.buffers().basis.features(&self.process, &finite(x)?);
        ensure(unexplained.is_finite(), Error::Overflow).map(|()| unexplained)
    }

    /// The kernel and the mean.
    pub fn process(&self) -> &P {
        &self.process
    }

    #[inline(always)]
    pub(crate) fn buffers(&self) -> &SparseBuffers<P, M, R> {
        self.buffers.borrow()
    }

    pub(crate) fn buffers_mut(&mut self) -> &mut SparseBuffers<P, M, R> {
        self.buffers.borrow_mut()
    }

    /// Borrows the process and the learner at once.
    fn split(&mut self) -> (&P, Learner<'_, T, Basis<P::Input, T, M>, M, R>) {
        let SparseBuffers { basis, regression } = self.buffers.borrow_mut();
        let noise = self.noise.to_variance();
        (&self.process, Learner { regression, prior: basis, noise, forgetting: self.forgetting })
    }

    /// Borrows the process and the buffers at once.
    pub(crate) fn parts_mut(&mut self) -> (&P, &mut SparseBuffers<P, M, R>, Forgetting<T>) {
        (&self.process, self.buffers.borrow_mut(), self.forgetting)
    }

    pub(crate) fn reset(&mut self) {
        let SparseBuffers { basis, regression } = self.buffers.borrow_mut();
        basis.reset(regression, self.forgetting);
    }
}
