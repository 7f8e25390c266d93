//! The kernel view: an exact Gaussian process on at most N readings.

mod history;
mod hypothesis;
mod learn;
mod parameters;
mod policy;
mod predict;
mod ranking;
mod resolution;
mod solution;
mod verbs;

pub(crate) use history::{History, Target};
pub(crate) use hypothesis::Hypothesis;
pub use parameters::Workspace;
pub(crate) use policy::Eviction;
pub use policy::{DropLeastInformative, DropOldest, Refuse, WhenFull};
pub(crate) use ranking::Ranking;
pub(crate) use resolution::Resolution;
pub(crate) use solution::Solution;

use super::expansion::Expansion;
use super::prediction::only;
use super::{Noise, OutputCount, Outputs};
#[cfg(doc)]
use crate::error::Error;
use crate::error::literal;
use crate::kernel::Process;
use core::borrow::BorrowMut;

/// An exact Gaussian process on at most N readings, which returns [`Error::Full`] for any more.
///
/// ```
/// use picogp::prelude::*;
///
/// let mut gp = Gp::<_, 32>::new(kernel::SquaredExponential::new(1.0_f32), Noise::std_dev(0.5));
/// gp.observe(0.0, 1.0)?;
/// assert_eq!(gp.predict(0.0).mean, 0.8);
/// # Ok::<(), picogp::Error>(())
/// ```
pub type Gp<P, const N: usize, S = Buffers<P, N>> = ExactGp<P, N, Refuse, S>;

/// A [`Gp`] on the newest N readings: when it is full, each new reading replaces the oldest in O(N²).
pub type Window<P, const N: usize, S = Buffers<P, N>> = ExactGp<P, N, DropOldest, S>;

/// A [`Gp`] on the N readings that tell most: when it is full, each new one replaces, in O(N²), the
/// one that the others predict best.
///
/// A sensor that dwells at one value then keeps its calibration elsewhere. Age plays no part, so a
/// reading far from all the later ones stays for good. Rounding decides between equals.
pub type InformativeWindow<P, const N: usize, S = Buffers<P, N>> =
    ExactGp<P, N, DropLeastInformative, S>;

/// The type behind [`Gp`], [`Window`] and [`InformativeWindow`], which differ in what they do `W`hen full.
///
/// With K the kernel's matrix at the readings and k* its values against x*, it predicts
///
/// mean = m(x*) + k*ᵀ(K + σ²I)⁻¹(y − m), and variance = k** − k*ᵀ(K + σ²I)⁻¹k*.
///
/// Observing, removing and predicting are O(N²), and the mean alone is O(N). `S` holds the
/// [`Buffers`]: in the model after [`new`](Self::new), or borrowed after [`new_in`](Self::new_in).
///
/// An outlier leaves nothing behind once it is removed or evicted. That removal costs N²/2
/// multiplications more.
///
/// Two things are particular to windows:
///
/// - A noise variance counts as at least 64ε of the prior variance, which is 7.6e-6 in `f32`. So a
///   window keeps learning where a [`Gp`] returns [`Error::PrecisionLost`]. It gives that error for
///   a reading with zero noise that contradicts those it holds. Predictions and
///   [`noise`](crate::Model::noise) report the noise after this floor, and
///   [`parameters`](Self::parameters) reports the noise that was set.
/// - If a batch that overfills the window fails part of the way, the earlier readings are fitted afresh
///   from a copy on the stack, so the model is as it was only up to rounding.
#[derive(Clone, Debug)]
pub struct ExactGp<P: Process, const N: usize, W: WhenFull, S = Buffers<P, N>, const R: usize = 1> {
    pub(crate) process: P,
    pub(crate) noise: Noise<P::Scalar>,
    buffers: S,
    pub(crate) ranking: W::Ranking<P::Scalar, N>,
}

/// The memory of a [`Gp`] or a window: about N²/2 + (D + 7.5)N scalars for D inputs, and 3N more for
/// each further [output](crate::WithOutputs).
///
/// It starts as all zeros, so in a `static` it costs no flash.
#[derive(Clone, Debug)]
pub struct Buffers<P: Process, const N: usize, const R: usize = 1> {
    pub(crate) history: History<P::Input, P::Scalar, N, R>,
    pub(crate) solution: Solution<P::Scalar, N, R>,
}

impl<P: Process, const N: usize, const R: usize> Buffers<P, N, R> {
    /// Empty buffers.
    pub const fn new() -> Self {
        const { assert!(N > 0, "a model needs room for at least one reading") };
        Self { history: History::EMPTY, solution: Solution::ZERO }
    }

    const fn cleared(&mut self) -> &mut Self {
        self.history.len = 0;
        self.solution.factor.clear();
        self
    }
}

impl<P: Process, const N: usize, const R: usize> Default for Buffers<P, N, R> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: Process, const N: usize, W: WhenFull> ExactGp<P, N, W> {
    /// Creates an empty model. `process` is a kernel, with or without a mean.
    ///
    /// # Panics
    /// If the noise is not valid: see [`Noise::checked`].
    #[track_caller]
    pub const fn new(process: P, noise: Noise<P::Scalar>) -> Self {
        let noise = literal(noise.checked());
        Self { process, noise, buffers: Buffers::new(), ranking: Ranking::EMPTY }
    }

    /// Like [`new`](Self::new), but for R [outputs](crate::WithOutputs), which each have this prior and noise.
    ///
    /// # Panics
    /// If the noise is not valid: see [`Noise::checked`].
    #[track_caller]
    pub const fn with_outputs<const R: usize>(
        process: P,
        noise: Noise<P::Scalar>,
    ) -> ExactGp<P, N, W, Buffers<P, N, R>, R>
    where
        Outputs: OutputCount<R>,
    {
        let noise = literal(noise.checked());
        ExactGp { process, noise, buffers: Buffers::new(), ranking: Ranking::EMPTY }
    }
}

impl<'a, P: Process, const N: usize, W: WhenFull> ExactGp<P, N, W, &'a mut Buffers<P, N>> {
    /// An empty model in borrowed buffers, which need never be on the stack.
    ///
    /// # Panics
    /// If the noise is not valid: see [`Noise::checked`].
    #[track_caller]
    pub const fn new_in(
        process: P,
        noise: Noise<P::Scalar>,
        buffers: &'a mut Buffers<P, N>,
    ) -> Self {
        let (noise, buffers) = (literal(noise.checked()), buffers.cleared());
        Self { process, noise, buffers, ranking: Ranking::EMPTY }
    }

    /// Like [`with_outputs`](ExactGp::with_outputs), but in borrowed buffers.
    ///
    /// # Panics
    /// If the noise is not valid: see [`Noise::checked`].
    #[track_caller]
    pub const fn with_outputs_in<const R: usize>(
        process: P,
        noise: Noise<P::Scalar>,
        buffers: &'a mut Buffers<P, N, R>,
    ) -> ExactGp<P, N, W, &'a mut Buffers<P, N, R>, R>
    where
        Outputs: OutputCount<R>,
    {
        let (noise, buffers) = (literal(noise.checked()), buffers.cleared());
        ExactGp { process, noise, buffers, ranking: Ranking::EMPTY }
    }
}

impl<P: Process, const N: usize, W: WhenFull, S, const R: usize> ExactGp<P, N, W, S, R>
where
    S: BorrowMut<Buffers<P, N, R>>,
{
    /// The number of readings held.
    #[inline]
    pub fn len(&self) -> usize {
        self.buffers().history.len()
    }

    /// Whether the model holds no readings.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the model holds N readings.
    pub fn is_full(&self) -> bool {
        self.len() == N
    }

    /// The kernel and the mean, as they are after any tuning.
    pub fn process(&self) -> &P {
        &self.process
    }

    #[inline(always)]
    pub(crate) fn buffers(&self) -> &Buffers<P, N, R> {
        self.buffers.borrow()
    }

    #[inline(always)]
    pub(crate) fn state_mut(&mut self) -> (&mut Buffers<P, N, R>, &mut W::Ranking<P::Scalar, N>) {
        (self.buffers.borrow_mut(), &mut self.ranking)
    }

    #[inline(always)]
    fn expansion(&self) -> Expansion<'_, P> {
        Expansion { process: &self.process, points: self.buffers().history.inputs() }
    }
}

impl<P: Process, const N: usize, W: WhenFull, S: BorrowMut<Buffers<P, N>>> ExactGp<P, N, W, S> {
    /// Returns the readings `(x, y, noise)`, oldest first. `noise` is `Some` for a reading that has its own.
    ///
    /// They teach another model just what they taught this one.
    ///
    /// ```
    /// use picogp::prelude::*;
    ///
    /// let (kernel, noise) = (kernel::Matern32::new(1.0_f32), Noise::std_dev(0.03));
    /// let (mut small, mut large) = (Gp::<_, 2>::new(kernel, noise), Gp::<_, 8>::new(kernel, noise));
    /// small.observe(20.0, 0.0)?;
    /// small.observe_with_noise(20.0, 1.0, Noise::std_dev(1.0))?;
    /// large.observe_all(small.readings_with_noise())?;
    /// assert_eq!(large.predict(20.0), small.predict(20.0));
    /// # Ok::<(), picogp::Error>(())
    /// ```
    pub fn readings_with_noise(
        &self,
    ) -> impl ExactSizeIterator<Item = (P::Input, P::Scalar, Option<Noise<P::Scalar>>)> + Clone
    {
        let history = &self.buffers().history;
        let readings = history.inputs().iter().zip(history.targets());
        readings.map(|(&x, target)| (x, only(target.y), target.own_noise().map(Noise::variance)))
    }
}
