//! Several outputs on one factor: their verbs, and each model's answers to them.

use super::exact::{Buffers, ExactGp, WhenFull};
use super::linear::{self, LinearModel};
use super::reading::Parts;
use super::sparse::{SparseBuffers, SparseGp};
#[cfg(doc)]
use super::{Model, Predict};
use super::{Noise, Observation, Prediction, Reading, Sealed};
use crate::error::Result;
use crate::features::FeatureMap;
use crate::input::{Input, IntoInput};
use crate::kernel::Process;
use crate::scalar::Real;
use core::borrow::BorrowMut;
use nalgebra::SVector;

/// The type of the model `M` with R outputs, from 2 to 16, that share their inputs, prior and noise.
///
/// It gives the answers of R models of the type `M`, for little more memory and time than one. Make it with
/// `with_outputs` in place of `new`, on a [`LinearModel`], a [`Gp`](crate::Gp), a window or a [`SparseGp`].
/// Its verbs take and give arrays, and are in [`ModelOutputs`], [`PredictOutputs`] and
/// [`PersistOutputs`](crate::PersistOutputs). It freezes and exports as `M` does.
///
/// Tuning, slopes, the inverse and [`Robust`](crate::Robust) are for one output. Tune on one, and give its
/// kernel to all.
///
/// ```
/// use picogp::prelude::*;
///
/// type Gyro = WithOutputs<Window<kernel::Matern52<f32>, 32>, 3>;
/// let mut bias: Gyro = Window::with_outputs::<3>(kernel::Matern52::new(20.0), Noise::std_dev(0.02));
/// let celsius = 25.0;
/// bias.observe(celsius, [0.3, -0.1, 0.7])?;
/// let [x, y, z] = bias.predict(celsius);
/// assert!((z.mean - 0.7).abs() < 0.01 && x.std_dev() == y.std_dev());
/// # Ok::<(), picogp::Error>(())
/// ```
pub type WithOutputs<M, const R: usize> = <M as Widen<R>>::Wide;

/// Unnameable outside. It names a model's type with R outputs.
pub trait Widen<const R: usize> {
    type Wide;
}

/// A number of outputs, as a type.
#[derive(Debug)]
pub struct Outputs<const R: usize>;

/// More than one. It keeps these verbs off a model of one output, which has others of the same names.
#[diagnostic::on_unimplemented(message = "a model with several outputs has 2 to 16 of them")]
pub trait Several {}

macro_rules! several {
    ($($count:literal)*) => { $(impl Several for Outputs<$count> {})* };
}

several!(2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);

/// [`Predict`] for a model [with R outputs](WithOutputs), live or frozen.
pub trait PredictOutputs<const R: usize>: Sealed {
    /// `f32` or `f64`.
    type Scalar: Real;
    /// An `SVector` of inputs, a `u64` timestamp, or [both](crate::Timed).
    type Input: Input<Self::Scalar>;

    /// Each output's mean at `x`, and the variance that they share.
    ///
    /// # Errors
    /// Those of [`Predict::try_predict`].
    fn try_predict(&self, x: impl IntoInput<Self::Input>) -> Result<[Prediction<Self::Scalar>; R]>;

    /// The same, with means of NaN and infinite variances in place of an error.
    #[inline]
    fn predict(&self, x: impl IntoInput<Self::Input>) -> [Prediction<Self::Scalar>; R] {
        self.try_predict(x).unwrap_or([Prediction::INVALID; R])
    }

    /// The means alone, which in the kernel view is O(RN). NaN for a query that cannot be answered.
    #[inline]
    fn predict_means(&self, x: impl IntoInput<Self::Input>) -> [Self::Scalar; R] {
        self.predict(x).map(|prediction| prediction.mean)
    }
}

/// [`Model`] for a model [with R outputs](WithOutputs). A reading has a value for each, and is learnt or refused
/// as a whole.
pub trait ModelOutputs<const R: usize>: PredictOutputs<R> {
    /// Learns that the outputs are `y` at `x`, give or take the model's noise.
    ///
    /// # Errors
    /// Those of [`Model::observe`].
    #[inline]
    fn observe(&mut self, x: impl IntoInput<Self::Input>, y: [Self::Scalar; R]) -> Result<()> {
        self.learn((x, y).parts())
    }

    /// Learns a reading whose outputs all have this noise.
    ///
    /// # Errors
    /// Those of [`Model::observe_with_noise`].
    #[inline]
    fn observe_with_noise(
        &mut self,
        x: impl IntoInput<Self::Input>,
        y: [Self::Scalar; R],
        noise: Noise<Self::Scalar>,
    ) -> Result<()> {
        self.learn((x, y, noise).parts())
    }

    /// Learns all the readings in order, or none of them, as [`Model::observe_all`] does.
    ///
    /// # Errors
    /// Those of [`Model::observe_all`].
    #[inline]
    fn observe_all(
        &mut self,
        readings: impl IntoIterator<
            Item: Reading<Self::Input, Self::Scalar, [Self::Scalar; R]>,
            IntoIter: Clone,
        >,
    ) -> Result<()> {
        self.learn_all(readings.into_iter().map(|reading| reading.parts()))
    }

    /// The sum of the outputs' ln p(y).
    fn log_marginal_likelihood(&self) -> Self::Scalar;

    /// The noise of a reading that does not bring its own.
    fn noise(&self) -> Noise<Self::Scalar>;

    /// Forgets every reading, and keeps the prior and the settings.
    fn clear(&mut self);

    #[doc(hidden)]
    fn learn(&mut self, reading: ReadingOf<Self, R>) -> Result<()>;

    #[doc(hidden)]
    fn learn_all(
        &mut self,
        readings: impl Iterator<Item = ReadingOf<Self, R>> + Clone,
    ) -> Result<()>;
}

type ReadingOf<M, const R: usize> = Observation<
    <M as PredictOutputs<R>>::Input,
    <M as PredictOutputs<R>>::Scalar,
    [<M as PredictOutputs<R>>::Scalar; R],
>;

/// The verbs that every model passes on under the same names.
macro_rules! learning {
    () => {
        fn clear(&mut self) {
            self.reset();
        }

        #[inline]
        fn learn(&mut self, reading: ReadingOf<Self, R>) -> Result<()> {
            self.learn_outputs(reading)
        }

        fn learn_all(
            &mut self,
            readings: impl Iterator<Item = ReadingOf<Self, R>> + Clone,
        ) -> Result<()> {
            self.learn_all_outputs(readings)
        }
    };
}

impl<M: FeatureMap, const F: usize, const R: usize> Widen<R> for LinearModel<M, F> {
    type Wide = LinearModel<M, F, R>;
}

impl<T: Real, M, const F: usize, const R: usize> PredictOutputs<R> for LinearModel<M, F, R>
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>>,
    Outputs<R>: Several,
{
    type Scalar = T;
    type Input = M::Input;

    #[inline]
    fn try_predict(&self, x: impl IntoInput<M::Input>) -> Result<[Prediction<T>; R]> {
        linear::predict(&self.map, &self.regression.weights, self.noise, &x.into_input())
    }
}

impl<T: Real, M, const F: usize, const R: usize> ModelOutputs<R> for LinearModel<M, F, R>
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>>,
    Outputs<R>: Several,
{
    fn log_marginal_likelihood(&self) -> T {
        self.regression.log_marginal_likelihood(&self.prior, self.noise)
    }

    fn noise(&self) -> Noise<T> {
        self.noise
    }

    learning!();
}

impl<P: Process, const N: usize, W: WhenFull, const R: usize> Widen<R> for ExactGp<P, N, W> {
    type Wide = ExactGp<P, N, W, Buffers<P, N, R>, R>;
}

impl<T: Real, P, const N: usize, W: WhenFull, S, const R: usize> PredictOutputs<R>
    for ExactGp<P, N, W, S, R>
where
    P: Process<Scalar = T>,
    S: BorrowMut<Buffers<P, N, R>>,
    Outputs<R>: Several,
{
    type Scalar = T;
    type Input = P::Input;

    #[inline]
    fn try_predict(&self, x: impl IntoInput<P::Input>) -> Result<[Prediction<T>; R]> {
        self.predict_outputs(&x.into_input())
    }

    #[inline]
    fn predict_means(&self, x: impl IntoInput<P::Input>) -> [T; R] {
        self.means(&x.into_input())
    }
}

impl<T: Real, P, const N: usize, W: WhenFull, S, const R: usize> ModelOutputs<R>
    for ExactGp<P, N, W, S, R>
where
    P: Process<Scalar = T>,
    S: BorrowMut<Buffers<P, N, R>>,
    Outputs<R>: Several,
{
    fn log_marginal_likelihood(&self) -> T {
        self.buffers().solution.log_marginal_likelihood()
    }

    fn noise(&self) -> Noise<T> {
        self.reported_noise()
    }

    learning!();
}

impl<P: Process, const M: usize, const R: usize> Widen<R> for SparseGp<P, M> {
    type Wide = SparseGp<P, M, SparseBuffers<P, M, R>, R>;
}

impl<T: Real, P, const M: usize, S, const R: usize> PredictOutputs<R> for SparseGp<P, M, S, R>
where
    P: Process<Scalar = T>,
    S: BorrowMut<SparseBuffers<P, M, R>>,
    Outputs<R>: Several,
{
    type Scalar = T;
    type Input = P::Input;

    fn try_predict(&self, x: impl IntoInput<P::Input>) -> Result<[Prediction<T>; R]> {
        let SparseBuffers { basis, regression } = self.buffers();
        basis.predict(&self.process, &regression.weights, self.noise, &x.into_input())
    }

    fn predict_means(&self, x: impl IntoInput<P::Input>) -> [T; R] {
        let SparseBuffers { basis, regression } = self.buffers();
        basis.means(&self.process, &regression.weights, &x.into_input())
    }
}

impl<T: Real, P, const M: usize, S, const R: usize> ModelOutputs<R> for SparseGp<P, M, S, R>
where
    P: Process<Scalar = T>,
    S: BorrowMut<SparseBuffers<P, M, R>>,
    Outputs<R>: Several,
{
    fn log_marginal_likelihood(&self) -> T {
        self.buffers().regression.log_marginal_likelihood(&self.buffers().basis, self.noise)
    }

    fn noise(&self) -> Noise<T> {
        self.noise
    }

    learning!();
}
