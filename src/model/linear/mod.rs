//! The weight view: Bayesian linear regression on explicit features.

mod validation;

use super::weights::{Forgetting, Learner, Prior, Regression, Row};
use super::{Joint, Model, Noise, Observation, Predict, Prediction, Sealed, Slope, Slopes};
use crate::error::{Error, Result, ensure, literal};
use crate::features::{DifferentiableMap, FeatureMap};
use crate::gaussian::{Gaussian, Moments, WeightBelief, WeightPrior};
use crate::input::{IntoInput, StoredInput, all_finite, entries, finite, vector};
use crate::linalg::{self, span_mut};
use crate::scalar::Real;
use nalgebra::SVector;

/// The model y = wᵀφ(x) + noise with F features and the prior w ~ N(μ, Σp).
///
/// With A = ΦΦᵀ/σ² + Σp⁻¹ and μ = 0 it predicts N(φ*ᵀA⁻¹Φy/σ², φ*ᵀA⁻¹φ*). It takes any number of
/// readings in about 1.5F² scalars of memory. Observing and predicting are O(F²).
///
/// ```
/// use picogp::prelude::*;
///
/// let quadratic = features::Quadratic::new();
/// let mut model = LinearModel::new(quadratic, WeightPrior::variance(1e6), Noise::std_dev(0.01_f32));
/// model.observe_all([(0.0, 1.0), (1.0, 2.0), (2.0, 5.0)])?;
/// assert!((model.predict(3.0).mean - 10.0).abs() < 1e-3);
/// assert!((model.weights()?.mean()[0] - 1.0).abs() < 1e-3); // of x²
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LinearModel<M: FeatureMap, const F: usize> {
    pub(crate) map: M,
    pub(crate) prior: WeightPrior<M::Scalar, F>,
    pub(crate) noise: Noise<M::Scalar>,
    pub(crate) forgetting: Forgetting<M::Scalar>,
    pub(crate) regression: Regression<M::Scalar, F>,
}

impl<T: Real, M: FeatureMap<Scalar = T, Output = SVector<T, F>>, const F: usize> LinearModel<M, F> {
    /// A model without readings.
    ///
    /// # Panics
    /// If the noise is not valid: see [`Noise::checked`].
    #[track_caller]
    pub const fn new(map: M, prior: WeightPrior<T, F>, noise: Noise<T>) -> Self {
        let (noise, regression) = (literal(noise.checked()), Regression::new(prior.0));
        Self { map, prior, noise, forgetting: Forgetting::NONE, regression }
    }

    /// From now on each reading multiplies the weight of all earlier ones by `factor`, so that the
    /// model remembers about 1/(1 − factor) of them. A factor of 1 turns this off.
    ///
    /// What is forgotten returns to the prior, so no variance ever exceeds the prior's, however long
    /// the input stands still. The prior counts for up to 11% more than its due. An update is O(F²)
    /// while the memory is at least 10F readings, and takes one more such pass for each time that it
    /// falls short of that. The likelihood and the noise estimate count readings by their weights.
    ///
    /// # Errors
    /// [`Error::InvalidForgetting`] unless 0.5 ≤ factor ≤ 1; [`Error::Overflow`] for a prior
    /// variance near the largest number.
    pub fn set_forgetting(&mut self, factor: T) -> Result<()> {
        let forgetting = Forgetting::new(factor, F)?;
        let mut variances = linalg::diagonal(&self.prior.0.factor);
        ensure(variances.all(|variance| forgetting.has_room_for(variance)), Error::Overflow)?;
        self.forgetting = forgetting;
        self.regression.start_forgetting(&self.prior, forgetting);
        Ok(())
    }

    /// The posterior over the weights. Its [`sample`](Gaussian::sample) is a draw of the whole
    /// function. Costs O(F³).
    ///
    /// # Errors
    /// [`Error::Overflow`].
    pub fn weights(&self) -> Result<Gaussian<T, F>> {
        self.regression.weights.to_gaussian()
    }

    /// The noise that the readings so far suggest. Costs O(F³).
    ///
    /// It is σ √(Σ(rᵢ/σᵢ)²/(n − γ)), for the model's noise σ, the residuals rᵢ and the noise σᵢ with which
    /// each reading was learnt. γ ≤ F counts the weights that the readings determine. If no reading brings
    /// its own noise, that is √(RSS/(n − γ)): MacKay's step towards the most likely noise. Under a vague
    /// prior that one step is exact. Otherwise, if it is far from σ, fit again with it and repeat.
    ///
    /// With noises of their own, the estimate over σ is the factor by which all the noises are off. So
    /// readings that are as noisy as they say confirm σ, whatever their noise.
    ///
    /// # Errors
    /// [`Error::NotEnoughData`], [`Error::InvalidNoise`] if the model's is zero, [`Error::Overflow`].
    pub fn estimate_noise(&self) -> Result<Noise<T>> {
        self.regression.estimate_noise(&self.prior, self.noise)
    }

    /// Borrows the map and the learner at once.
    #[inline(always)]
    fn split(&mut self) -> (&M, Learner<'_, T, WeightPrior<T, F>, F>) {
        let Self { map, prior, noise, forgetting, regression } = self;
        (map, Learner { regression, prior, noise: noise.to_variance(), forgetting: *forgetting })
    }

    #[cold]
    #[inline(never)]
    fn learn_carefully(&mut self, x: M::Input, y: T, noise: Option<T>) -> Result<()> {
        let (map, mut learner) = self.split();
        learner.learn(row(map, Observation { x, y, noise }.checked()?))
    }

    fn joint<const K: usize>(
        &self,
        weights: &WeightBelief<T, F>,
        points: &[impl IntoInput<M::Input>; K],
    ) -> Result<Gaussian<T, K>> {
        weights.joint(all_finite(points)?.map(|x| *entries(&self.map.features(&x))))
    }
}

#[inline(always)]
fn row<T: Real, M, const F: usize>(map: &M, reading: Observation<M::Input, T>) -> Row<T, F>
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>>,
{
    Row {
        features: *entries(&map.features(&reading.x)),
        target: reading.y,
        noise: reading.noise,
        unexplained: T::ZERO,
    }
}

/// The weight view's prediction, live or frozen.
#[inline(always)]
pub(crate) fn predict<T: Real, M, const F: usize>(
    map: &M,
    weights: &WeightBelief<T, F>,
    noise: Noise<T>,
    x: &M::Input,
) -> Result<Prediction<T>>
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>>,
{
    Prediction::new(
        weights.project(&mut { *entries(&map.features(x)) }),
        noise,
        x.nan_unless_finite(),
    )
}

impl<T: Real, const F: usize> Prior<T> for WeightPrior<T, F> {
    #[inline(always)]
    fn len(&self) -> usize {
        F
    }

    fn statement(&self, index: usize, row: &mut [T]) -> Moments<T> {
        let statement = linalg::rows(&self.0.factor).zip(self.0.targets).nth(index);
        let ((entries, &variance), mean) = statement.unwrap_or(((&[], &T::ZERO), T::ZERO));
        linalg::copy(row, entries);
        span_mut(row, index, index + 1).fill(T::ONE);
        Moments { mean, variance }
    }

    fn variance_of(&self, features: &mut [T]) -> T {
        self.0.project(features).variance
    }
}

impl<M: FeatureMap, const F: usize> Sealed for LinearModel<M, F> {}

impl<T: Real, M, const F: usize> Predict for LinearModel<M, F>
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>>,
{
    type Scalar = T;
    type Input = M::Input;

    #[inline]
    fn try_predict(&self, x: impl IntoInput<M::Input>) -> Result<Prediction<T>> {
        predict(&self.map, &self.regression.weights, self.noise, &x.into_input())
    }
}

impl<T: Real, M, const F: usize> Model for LinearModel<M, F>
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>>,
{
    #[inline]
    fn learn(&mut self, reading: Observation<M::Input, T>) -> Result<()> {
        let (map, mut learner) = self.split();
        if learner.learn_quickly(row(map, reading), reading.x.nan_unless_finite()) {
            return Ok(());
        }
        self.learn_carefully(reading.x, reading.y, reading.noise)
    }

    fn learn_all(
        &mut self,
        readings: impl Iterator<Item = Observation<M::Input, T>> + Clone,
    ) -> Result<()> {
        let (map, mut learner) = self.split();
        learner.learn_all(readings.map(|reading| Ok(row(map, reading.checked()?))))
    }

    fn log_marginal_likelihood(&self) -> T {
        self.regression.log_marginal_likelihood(&self.prior, self.noise)
    }

    fn noise(&self) -> Noise<T> {
        self.noise
    }

    fn clear(&mut self) {
        // In place: a new posterior would be built on the stack.
        let (Regression { weights, carries, .. }, prior) = (&mut self.regression, &self.prior.0);
        linalg::copy(&mut weights.factor, &prior.factor);
        linalg::copy(&mut weights.targets, &prior.targets);
        carries.factor.fill(T::ZERO);
        carries.targets.fill(T::ZERO);
        self.regression.clear_sums();
        self.regression.start_forgetting(&self.prior, self.forgetting);
    }

    fn discount(&mut self, share: T) {
        self.regression.discount(&self.prior, self.forgetting, share);
    }
}

impl<T: Real, M, const F: usize> Joint for LinearModel<M, F>
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>>,
{
    fn prior_joint<const K: usize>(
        &self,
        points: &[impl IntoInput<M::Input>; K],
    ) -> Result<Gaussian<T, K>> {
        self.joint(&self.prior.0, points)
    }

    fn predict_joint<const K: usize>(
        &self,
        points: &[impl IntoInput<M::Input>; K],
    ) -> Result<Gaussian<T, K>> {
        self.joint(&self.regression.weights, points)
    }
}

impl<T: Real, M, const F: usize> Slope for LinearModel<M, F>
where
    M: DifferentiableMap<Scalar = T, Output = SVector<T, F>>,
{
    fn slopes(&self, x: impl IntoInput<M::Input>) -> Result<Slopes<M::Input>> {
        let (x, weights) = (finite(x)?, &self.regression.weights);
        let mut spread = entries(&self.map.features(&x)).map(|feature| feature + feature);
        weights.apply_covariance(&mut spread);
        let mut slopes = Slopes { mean: M::Input::ORIGIN, variance: M::Input::ORIGIN };
        self.map.add_slope(&x, &vector(weights.mean(F)), &mut slopes.mean);
        self.map.add_slope(&x, &vector(spread), &mut slopes.variance);
        slopes.checked()
    }
}
