//! The weight view: Bayesian linear regression on explicit features.

mod validation;
mod verbs;

use super::weights::{Forgetting, Learner, Prior, Regression, Row, fits_registers};
use super::{Noise, Observation, OutputCount, Outputs, Prediction, Slopes};
use crate::error::{Error, Result, ensure, literal};
use crate::features::{DifferentiableMap, FeatureMap};
use crate::gaussian::{Gaussian, Moments, WeightBelief, WeightPrior};
use crate::input::{StoredInput, add_slope_by_differences, entries, vector};
use crate::linalg::{self, At};
use crate::scalar::Real;
use nalgebra::SVector;

/// The model y = wᵀφ(x) + noise with F features and the prior w ~ N(μ, Σp).
///
/// With A = ΦΦᵀ/σ² + Σp⁻¹ and μ = 0 it predicts N(φ*ᵀA⁻¹Φy/σ², φ*ᵀA⁻¹φ*). It takes any number of
/// readings in about 1.5F² scalars of memory. Observing and predicting are O(F²). R is its number of
/// [outputs](crate::WithOutputs).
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
pub struct LinearModel<M: FeatureMap, const F: usize, const R: usize = 1> {
    pub(crate) map: M,
    pub(crate) prior: WeightPrior<M::Scalar, F>,
    pub(crate) noise: Noise<M::Scalar>,
    pub(crate) forgetting: Forgetting<M::Scalar>,
    pub(crate) regression: Regression<M::Scalar, F, R>,
}

impl<T: Real, M: FeatureMap<Scalar = T, Output = SVector<T, F>>, const F: usize> LinearModel<M, F> {
    /// A model without readings.
    ///
    /// # Panics
    /// If the noise is not valid: see [`Noise::checked`].
    #[track_caller]
    pub const fn new(map: M, prior: WeightPrior<T, F>, noise: Noise<T>) -> Self {
        Self::around(map, prior, noise)
    }

    /// Like [`new`](Self::new), but for R [outputs](crate::WithOutputs), which each have this prior and noise.
    ///
    /// # Panics
    /// If the noise is not valid: see [`Noise::checked`].
    #[track_caller]
    pub const fn with_outputs<const R: usize>(
        map: M,
        prior: WeightPrior<T, F>,
        noise: Noise<T>,
    ) -> LinearModel<M, F, R>
    where
        Outputs: OutputCount<R>,
    {
        LinearModel::around(map, prior, noise)
    }

    /// The posterior over the weights. Its [`sample`](Gaussian::sample) is a draw of the whole
    /// function. Costs O(F³).
    ///
    /// # Errors
    /// [`Error::Overflow`].
    pub fn weights(&self) -> Result<Gaussian<T, F>> {
        self.regression.weights.to_gaussian()
    }
}

impl<T: Real, M, const F: usize, const R: usize> LinearModel<M, F, R>
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>>,
{
    #[track_caller]
    #[inline(always)]
    const fn around(map: M, prior: WeightPrior<T, F>, noise: Noise<T>) -> Self {
        let (noise, regression) = (literal(noise.checked()), Regression::new(prior.0.repeated()));
        Self { map, prior, noise, forgetting: Forgetting::NONE, regression }
    }

    /// Lets old readings fade. Each later reading multiplies the weight of all earlier ones by `factor`, so that the
    /// model remembers about 1/(1 − factor) readings. A factor of 1 turns this off.
    ///
    /// What is forgotten returns to the prior, so no variance ever exceeds the prior's, however long the input stands
    /// still. The prior counts for up to 11% more than it would under exact forgetting. An update is O(F²) while the
    /// model remembers at least 10F readings. A memory that is k times shorter than that takes about k such passes. The
    /// likelihood and the noise estimate count readings by their weights.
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

    /// The noise that the readings so far suggest. Costs O(F³).
    ///
    /// It is σ √(Σ(rᵢ/σᵢ)²/(n − γ)), for the model's noise σ, the residuals rᵢ and the noise σᵢ with which
    /// each reading was learnt. γ ≤ F counts the weights that the readings determine. If no reading brings
    /// its own noise, that is √(RSS/(n − γ)): MacKay's step towards the most likely noise. Under a vague
    /// prior that one step is exact. Otherwise, if it is far from σ, fit again with it and repeat.
    ///
    /// If readings have their own noises, the estimate divided by σ is the factor by which all those noises are off. So
    /// the estimate is σ when the readings are as noisy as they claim, whatever they claim.
    ///
    /// # Errors
    /// [`Error::NotEnoughData`], [`Error::InvalidNoise`] if the model's is zero, [`Error::Overflow`].
    pub fn estimate_noise(&self) -> Result<Noise<T>> {
        self.regression.estimate_noise(&self.prior, self.noise)
    }

    /// Borrows the map and the learner at once.
    #[inline(always)]
    fn split(&mut self) -> (&M, Learner<'_, T, WeightPrior<T, F>, F, R>) {
        let Self { map, prior, noise, forgetting, regression } = self;
        (map, Learner { regression, prior, noise: noise.to_variance(), forgetting: *forgetting })
    }

    /// Learns a reading with the model's noise. It is a function of its own so that this case tests for no other noise.
    #[inline]
    fn learn_plainly(&mut self, x: M::Input, y: [T; R]) -> Result<()> {
        self.learn_one(x, y, None)
    }

    /// This is out of line, since inside [`Robust`](crate::Robust) its numbers would no longer fit the registers.
    #[inline(never)]
    fn learn_with_noise(&mut self, x: M::Input, y: [T; R], noise: T) -> Result<()> {
        self.learn_one(x, y, Some(noise))
    }

    #[inline(always)]
    fn learn_one(&mut self, x: M::Input, y: [T; R], noise: Option<T>) -> Result<()> {
        if self.forgetting.is_on() {
            return if const { fits_registers::<T, F, R>() } {
                self.learn_and_forget(x, y, noise.unwrap_or(self.noise.to_variance()))
            } else {
                self.learn_carefully(x, y, noise)
            };
        }
        self.learn_quickly::<false>(x, y, noise)
    }

    /// This is out of line, so that a model that does not forget saves no registers for it.
    #[inline(never)]
    fn learn_and_forget(&mut self, x: M::Input, y: [T; R], noise: T) -> Result<()> {
        self.learn_quickly::<true>(x, y, Some(noise))
    }

    /// Learns an ordinary reading inline, and hands any other to the path that checks everything.
    #[inline(always)]
    fn learn_quickly<const FORGETS: bool>(
        &mut self,
        x: M::Input,
        y: [T; R],
        noise: Option<T>,
    ) -> Result<()> {
        let (map, mut learner) = self.split();
        match learner
            .learn_quickly::<FORGETS>(row(map, Observation { x, y, noise }), x.nan_unless_finite())
        {
            true => Ok(()),
            false => self.learn_carefully(x, y, noise),
        }
    }

    #[cold]
    #[inline(never)]
    fn learn_carefully(&mut self, x: M::Input, y: [T; R], noise: Option<T>) -> Result<()> {
        let ((map, mut learner), reading) = (self.split(), Observation { x, y, noise });
        reading.check()?;
        learner.learn(row(map, reading))
    }

    /// Sets the posterior to the prior. It works in place, since a new posterior would be built on the stack.
    pub(crate) fn reset(&mut self) {
        let (Regression { weights, carries, .. }, prior) = (&mut self.regression, &self.prior.0);
        linalg::copy(&mut weights.factor, &prior.factor);
        for (targets, &[target]) in weights.targets.iter_mut().zip(&prior.targets) {
            *targets = [target; R];
        }
        linalg::clear(&mut carries.factor);
        linalg::clear(carries.targets.as_flattened_mut());
        self.regression.clear_sums();
        self.regression.start_forgetting(&self.prior, self.forgetting);
    }
}

#[inline(always)]
fn row<T: Real, M, const F: usize, const R: usize>(
    map: &M,
    reading: Observation<M::Input, T, [T; R]>,
) -> Row<T, F, R>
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
pub(crate) fn predict<T: Real, M, const F: usize, const R: usize>(
    map: &M,
    weights: &WeightBelief<T, F, R>,
    noise: Noise<T>,
    x: &M::Input,
) -> Result<[Prediction<T>; R]>
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>>,
{
    let latent = weights.project_each(&mut { *entries(&map.features(x)) });
    let mut each = Prediction::each(latent, noise, x.nan_unless_finite())?;
    for output in 0..R {
        let doubt = doubt_beyond(map, weights, output, x);
        if doubt != T::ZERO {
            each[output].variance += doubt * doubt;
            ensure(each[output].variance.is_finite(), Error::Overflow)?;
        }
    }
    Ok(each)
}

/// Returns the standard deviation that the feature map adds at `x` for one output, as splines do beyond their knots.
#[inline(always)]
pub(crate) fn doubt_beyond<T: Real, M, const F: usize, const R: usize>(
    map: &M,
    weights: &WeightBelief<T, F, R>,
    output: usize,
    x: &M::Input,
) -> T
where
    M: FeatureMap<Scalar = T, Output = SVector<T, F>>,
{
    map.doubt_beyond(x, &|| vector(weights.means(F).map(|means| *means.at(output))))
}

/// Returns the slopes of the weight view's prediction, live or frozen.
pub(crate) fn slopes<T: Real, M, const F: usize>(
    map: &M,
    weights: &WeightBelief<T, F>,
    x: &M::Input,
) -> Result<Slopes<M::Input>>
where
    M: DifferentiableMap<Scalar = T, Output = SVector<T, F>>,
{
    let mut spread = entries(&map.features(x)).map(|feature| feature + feature);
    weights.apply_covariance(&mut spread);
    let mut slopes = Slopes { mean: M::Input::ORIGIN, variance: M::Input::ORIGIN };
    map.add_slope(x, &vector(weights.mean(F)), &mut slopes.mean);
    map.add_slope(x, &vector(spread), &mut slopes.variance);
    let doubt = |x: &M::Input| [doubt_beyond(map, weights, 0, x)];
    if doubt(x) != [T::ZERO] {
        add_slope_by_differences(
            doubt,
            x,
            &doubt(x).map(|doubt| doubt + doubt),
            &mut slopes.variance,
        );
    }
    slopes.checked()
}

impl<T: Real, const F: usize> Prior<T> for WeightPrior<T, F> {
    #[inline(always)]
    fn len(&self) -> usize {
        F
    }

    #[inline(always)]
    fn statement(&self, index: usize, row: &mut [T]) -> Moments<T> {
        let start = linalg::packed_len(index.min(F));
        let own = linalg::span(&self.0.factor, start, start + index.min(F) + 1)
            .split_last()
            .zip(self.0.targets.get(index));
        let ((&variance, entries), &[mean]) = own.unwrap_or(((&T::ZERO, &[]), &[T::ZERO]));
        for (column, entry) in row.iter_mut().enumerate() {
            *entry = entries.get(column).copied().unwrap_or(if column == index {
                T::ONE
            } else {
                T::ZERO
            });
        }
        Moments { mean, variance }
    }

    fn variance_of(&self, features: &mut [T]) -> T {
        self.0
            .add_projection_outlined(features, Moments { mean: [T::ZERO], variance: T::ZERO })
            .variance
    }
}
