//! The models, and the verbs that they share.

mod accuracy;
pub(crate) mod dynamic;
pub(crate) mod exact;
pub(crate) mod expansion;
mod inverse;
pub(crate) mod linear;
mod noise;
mod outputs;
pub(crate) mod prediction;
pub(crate) mod raw_units;
mod reading;
pub(crate) mod robust;
pub(crate) mod sparse;
pub(crate) mod tracker;
mod trial;
pub(crate) mod unit;
pub(crate) mod weights;

pub use accuracy::Accuracy;
pub use inverse::{Inverse, invert};
pub use linear::LinearModel;
pub use noise::Noise;
pub use outputs::{OutputCount, Outputs, PerOutput, WithOutputs};
pub use prediction::{Prediction, Score, Slopes};
pub use raw_units::{RawUnits, Scaling, Transform};
pub(crate) use reading::Observation;
pub use reading::Reading;
pub(crate) use trial::Trial;
pub use unit::{Unit, UnitPrior};

use crate::error::{Error, Result};
use crate::gaussian::{Gaussian, Moments};
use crate::input::{Input, IntoInput, entries};
use crate::linalg::At;
use crate::scalar::Real;
use core::ops::RangeInclusive;
use reading::Parts;

/// Seals the model traits, because other crates cannot name it.
pub trait Sealed {}

/// Anything that predicts with error bars: every live model, and every [frozen](crate::frozen) model
/// that keeps more than a mean.
///
/// R is the number of [outputs](WithOutputs). With several, each answer is an array.
pub trait Predict<const R: usize = 1>: Sealed
where
    Outputs: OutputCount<R>,
{
    /// `f32` or `f64`.
    type Scalar: Real;
    /// An `SVector` of inputs, a `u64` timestamp, or [both](crate::Timed).
    type Input: Input<Self::Scalar>;

    /// The mean and variance at `x`.
    ///
    /// # Errors
    /// [`Error::NonFiniteInput`], [`Error::Overflow`], [`Error::PrecisionLost`], or in a temporal
    /// model [`Error::TimeRunsBackwards`].
    #[inline(always)]
    fn try_predict(
        &self,
        x: impl IntoInput<Self::Input>,
    ) -> Result<PerOutput<Prediction<Self::Scalar>, R>> {
        self.predict_outputs(&x.into_input()).map(Outputs::from_array)
    }

    /// The mean and variance at `x`. Where [`try_predict`](Self::try_predict) gives an error, the
    /// mean is NaN and the variance infinite.
    #[inline]
    fn predict(&self, x: impl IntoInput<Self::Input>) -> PerOutput<Prediction<Self::Scalar>, R> {
        Outputs::from_array(
            self.predict_outputs(&x.into_input()).unwrap_or([Prediction::INVALID; R]),
        )
    }

    /// Returns the mean alone, or NaN for a query that cannot be answered. In the kernel view this costs only O(N).
    #[inline]
    fn predict_mean(&self, x: impl IntoInput<Self::Input>) -> PerOutput<Self::Scalar, R> {
        Outputs::from_array(self.predict_means(x))
    }

    /// How surprising a reading is, without learning it.
    ///
    /// ```
    /// # use picogp::prelude::*;
    /// # let mut model = Window::<_, 8>::new(kernel::Matern32::new(1.0_f32), Noise::std_dev(0.1));
    /// # let (x, y) = (0.0, 50.0);
    /// if model.score(x, y)?.standardized_residual.abs() < 4.0 {
    ///     model.observe(x, y)?;
    /// }
    /// # assert!(model.is_empty());
    /// # Ok::<(), picogp::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`try_predict`](Self::try_predict) and [`Prediction::score`].
    fn score(
        &self,
        x: impl IntoInput<Self::Input>,
        y: PerOutput<Self::Scalar, R>,
    ) -> Result<PerOutput<Score<Self::Scalar>, R>> {
        let mut scores = [Score { standardized_residual: Real::ZERO, log_density: Real::ZERO }; R];
        let (predictions, y) = (self.predict_outputs(&x.into_input())?, Outputs::to_array(y));
        for output in 0..R {
            scores[output] = predictions[output].score(y[output])?;
        }
        Ok(Outputs::from_array(scores))
    }

    /// Finds the value of one input, within `range`, at which the model expects this `reading`. `inputs` builds the
    /// model's whole input from that value, with the other inputs held fixed. With a single input, pass `|x| x`.
    ///
    /// The result's standard deviation is that of a new reading, divided by the curve's slope. Beside a plateau or a
    /// dead band it is widened to cover all the inputs that could have given the reading. Noise can take a reading past
    /// an end of the range, so a reading up to four deviations beyond gives a value just outside the range.
    ///
    /// A call costs three predictions, and 31 means in `f32` or 45 in `f64`, or more beside a plateau. The range is
    /// surveyed in 16 parts, and two turns within one part can go unseen.
    ///
    /// ```
    /// use picogp::prelude::*;
    ///
    /// let plane = features::FromFn::new(|[grams, celsius]: [f32; 2]| [1.0, grams, celsius]);
    /// let mut scale = LinearModel::new(plane, WeightPrior::variance(1e6), Noise::std_dev(0.5));
    /// scale.observe_all([([0.0, 20.0], 100.0), ([50.0, 20.0], 600.0), ([0.0, 40.0], 110.0)])?;
    ///
    /// let (counts, celsius) = (355.0, 30.0);
    /// let grams = scale.invert(counts, 0.0..=50.0, |grams| [grams, celsius])?;
    /// assert!((grams.value - 25.0).abs() < 0.01 && grams.std_dev < 0.1);
    /// # Ok::<(), picogp::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::ReadingOutOfRange`]; [`Error::CurveTurnsBack`] if the curve comes within 3.5 deviations of
    /// the reading on a second branch or at a turn; [`Error::CurveIsFlat`] if the deviation would be half of the
    /// range; [`Error::NonFiniteTarget`], [`Error::InvalidRange`], and those of
    /// [`try_predict`](Self::try_predict).
    fn invert<X: IntoInput<Self::Input>>(
        &self,
        reading: Self::Scalar,
        range: RangeInclusive<Self::Scalar>,
        inputs: impl Fn(Self::Scalar) -> X,
    ) -> Result<Inverse<Self::Scalar>> {
        const { assert!(R == 1, "the inverse takes a model of one output") };
        let predict = |x| self.predict_outputs(&inputs(x).into_input());
        let mean = |x| match self.predict_means(inputs(x))[0] {
            mean if mean.is_finite() => Ok(mean),
            _ => Err(predict(x).err().unwrap_or(Error::Overflow)),
        };
        let std_dev = |x| Ok(predict(x)?[0].observed_std_dev());
        inverse::invert_checked(reading, range, &mean, &std_dev)
    }

    // A model implements these two methods, which return an array even for one output.

    #[doc(hidden)]
    fn predict_outputs(&self, x: &Self::Input) -> Result<[Prediction<Self::Scalar>; R]>;

    #[doc(hidden)]
    #[inline]
    fn predict_means(&self, x: impl IntoInput<Self::Input>) -> [Self::Scalar; R] {
        let predictions = self.predict_outputs(&x.into_input()).unwrap_or([Prediction::INVALID; R]);
        predictions.map(|prediction| prediction.mean)
    }
}

/// Anything that learns. A call that returns an error leaves the model as it was, but for two cases
/// that [`observe_all`](Self::observe_all) and [`ExactGp`](crate::ExactGp) describe.
///
/// With [several outputs](WithOutputs), a reading has an array of targets, and is learnt or refused as a whole.
///
/// ```
/// use picogp::prelude::*;
///
/// /// Works for f32 and f64, and for every model.
/// fn learn_and_check<M: Model>(model: &mut M, x: M::Input, y: M::Scalar) -> picogp::Result<bool> {
///     model.observe(x, y)?;
///     Ok(model.predict(x).std_dev() < Real::from_f64(0.5))
/// }
///
/// let mut gp = Gp::<_, 4>::new(kernel::Matern52::new(1.0_f32), Noise::std_dev(0.1));
/// assert!(learn_and_check(&mut gp, [0.0].into(), 1.0)?);
/// # Ok::<(), picogp::Error>(())
/// ```
pub trait Model<const R: usize = 1>: Predict<R>
where
    Outputs: OutputCount<R>,
{
    /// Learns that the function is `y` at `x`, give or take the model's noise.
    ///
    /// # Errors
    /// [`Error::NonFiniteInput`], [`Error::NonFiniteTarget`], [`Error::Overflow`] or
    /// [`Error::PrecisionLost`]; and by model, [`Error::Full`], [`Error::NoInducingPoints`],
    /// [`Error::TimeRunsBackwards`] or [`Error::GapTooLong`].
    #[inline]
    fn observe(
        &mut self,
        x: impl IntoInput<Self::Input>,
        y: PerOutput<Self::Scalar, R>,
    ) -> Result<()> {
        self.learn(Observation { x: x.into_input(), y: Outputs::to_array(y), noise: None })
    }

    /// Learns a reading that has its own noise.
    ///
    /// # Errors
    /// [`Error::InvalidNoise`], and those of [`observe`](Self::observe).
    #[inline]
    fn observe_with_noise(
        &mut self,
        x: impl IntoInput<Self::Input>,
        y: PerOutput<Self::Scalar, R>,
        noise: Noise<Self::Scalar>,
    ) -> Result<()> {
        let noise = Some(noise.to_variance());
        self.learn(Observation { x: x.into_input(), y: Outputs::to_array(y), noise })
    }

    /// Learns all the readings in order, or none of them.
    ///
    /// A model too large to copy goes through the readings twice: once to check them, and once to learn them. So read a
    /// sensor into an array first, or call [`observe`](Self::observe).
    ///
    /// If a reading fails only in the second pass, a window refits the readings that it held before the call. A linear
    /// or sparse model of more than 1.5 KB keeps the readings before the bad one, and returns
    /// [`Error::ReadingsChanged`]. [`Robust`](crate::Robust) and a model of an angle do likewise, also if a
    /// reading fails only because of those before it.
    ///
    /// ```
    /// # use picogp::prelude::*;
    /// # let mut gp = Gp::<_, 8>::new(kernel::Matern32::new(1.0_f32), Noise::std_dev(0.1));
    /// gp.observe_all([(0.0, 1.0), (1.0, 2.0)])?;
    /// let (xs, ys) = ([2.0, 3.0], [2.5, 2.0]);
    /// gp.observe_all(xs.iter().zip(&ys))?;
    /// gp.observe_all([(4.0, 1.0, Noise::std_dev(0.5))])?;
    /// # assert_eq!(gp.len(), 5);
    /// # Ok::<(), picogp::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`observe_with_noise`](Self::observe_with_noise).
    #[inline]
    fn observe_all(
        &mut self,
        readings: impl IntoIterator<
            Item: Reading<Self::Input, Self::Scalar, PerOutput<Self::Scalar, R>>,
            IntoIter: Clone,
        >,
    ) -> Result<()> {
        self.learn_all(readings.into_iter().map(|reading| {
            let Observation { x, y, noise } = reading.parts();
            Observation { x, y: Outputs::to_array(y), noise }
        }))
    }

    /// Returns ln p(y) of the readings that the model holds, summed over its outputs. Higher is better, and a model
    /// without readings gives 0.
    fn log_marginal_likelihood(&self) -> Self::Scalar;

    /// The noise of a reading that does not bring its own.
    fn noise(&self) -> Noise<Self::Scalar>;

    /// Forgets every reading, and keeps the prior and the settings.
    fn clear(&mut self);

    #[doc(hidden)]
    fn noise_of_reading_at(&self, _: &Self::Input) -> Noise<Self::Scalar> {
        self.noise()
    }

    #[doc(hidden)]
    fn learn(
        &mut self,
        reading: Observation<Self::Input, Self::Scalar, [Self::Scalar; R]>,
    ) -> Result<()>;

    #[doc(hidden)]
    fn learn_all(
        &mut self,
        readings: impl Iterator<Item = Observation<Self::Input, Self::Scalar, [Self::Scalar; R]>>
        + Clone,
    ) -> Result<()>;

    // The remaining methods are what `Robust` needs of the model that it wraps.

    /// Checks that there is room for readings at these inputs, and that their times are in order.
    #[doc(hidden)]
    fn check_inputs(&self, _: impl Iterator<Item = Self::Input>) -> Result<()> {
        Ok(())
    }

    /// Takes note of a reading that is not to be learnt, so that a clock moves on.
    #[doc(hidden)]
    fn pass_over(&mut self, x: &Self::Input) -> Result<()> {
        self.check_inputs(core::iter::once(*x))
    }

    /// Multiplies the weight of everything learnt so far by `share`, which is between 0 and 1.
    #[doc(hidden)]
    fn discount(&mut self, share: Self::Scalar);

    /// The function at `x` before any reading.
    #[doc(hidden)]
    fn prior_at(&self, x: &Self::Input) -> Moments<Self::Scalar>;

    /// The noise variance below which a reading at `x` might be refused as `PrecisionLost`.
    #[doc(hidden)]
    fn least_accurate_noise(&self, _: &Self::Input) -> Self::Scalar {
        Real::ZERO
    }
}

/// A model that gives the function at several inputs at once, as a [`Gaussian`].
///
/// Its [`sample`](Gaussian::sample) is a draw of the function. These calls keep a few M × M matrices
/// and M vectors of the model's size on the stack.
///
/// ```
/// use picogp::prelude::*;
/// # use rand_xoshiro::rand_core::SeedableRng;
/// # let mut rng = rand_xoshiro::Xoshiro128PlusPlus::seed_from_u64(1);
///
/// let mut gp = Gp::<_, 8>::new(kernel::SquaredExponential::new(1.0_f32), Noise::std_dev(0.01));
/// gp.observe(0.0, 2.0)?;
/// let draw = gp.predict_joint(&[0.0, 0.5, 1.0])?.sample(&mut rng);
/// assert!((draw[0] - 2.0).abs() < 0.05);
/// # Ok::<(), picogp::Error>(())
/// ```
pub trait Joint: Model {
    /// The latent function at these inputs before any reading.
    ///
    /// # Errors
    /// [`Error::NonFiniteInput`], [`Error::Overflow`].
    fn prior_joint<const M: usize>(
        &self,
        points: &[impl IntoInput<Self::Input>; M],
    ) -> Result<Gaussian<Self::Scalar, M>>;

    /// The latent function f* at these inputs, given the readings.
    ///
    /// # Errors
    /// [`Error::NonFiniteInput`], [`Error::Overflow`].
    fn predict_joint<const M: usize>(
        &self,
        points: &[impl IntoInput<Self::Input>; M],
    ) -> Result<Gaussian<Self::Scalar, M>>;

    /// New readings y* at these inputs: the latent function plus independent noise.
    ///
    /// # Errors
    /// [`Error::NonFiniteInput`], [`Error::Overflow`].
    fn predict_joint_observed<const M: usize>(
        &self,
        points: &[impl IntoInput<Self::Input>; M],
    ) -> Result<Gaussian<Self::Scalar, M>> {
        let latent = self.predict_joint(points)?;
        let noises = points.map(|x| self.noise_of_reading_at(&x.into_input()).to_variance());
        Gaussian::derived(*entries(latent.mean()), |i, j| {
            latent.entry(i, j) + if i == j { *noises.at(i) } else { Real::ZERO }
        })
    }
}

/// A model, live or frozen, whose predictions have a derivative in the input.
///
/// ```
/// use picogp::prelude::*;
///
/// let mut model = LinearModel::new(features::Quadratic::new(), WeightPrior::variance(1e6), Noise::std_dev(1e-3));
/// model.observe_all([(0.0, 0.0), (1.0, 1.0), (2.0, 4.0_f32)])?;
/// let gain = model.slopes(1.5)?.mean[0];
/// assert!((gain - 3.0).abs() < 1e-3); // so an error of 0.1 in x is one of 0.3 in y
/// # Ok::<(), picogp::Error>(())
/// ```
pub trait Slope: Predict {
    /// The gradients of the mean and the variance at `x`, at about twice the cost of a prediction.
    ///
    /// # Errors
    /// [`Error::NonFiniteInput`], [`Error::Overflow`].
    fn slopes(&self, x: impl IntoInput<Self::Input>) -> Result<Slopes<Self::Input>>;
}
