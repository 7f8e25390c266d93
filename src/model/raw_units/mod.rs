//! A wrapper for any model that was fitted in scaled units, so that it takes and gives the sensor's own.

mod noise;
mod scaling;
mod transform;
mod verbs;

pub use scaling::Scaling;
pub use transform::Transform;

use super::{Noise, OutputCount, Outputs, PerOutput};
use crate::error::literal;
use crate::input::{Input, IntoInput, Sensors};
use crate::scalar::Real;
use noise::RawNoise;

/// Any model, live or frozen, behind a [`Scaling`] for each of its D sensor inputs and R targets.
///
/// Numbers near 1 keep `f32` accurate, and a transform can straighten a curve. This wrapper does both for its
/// model, and has the same verbs in raw units. It is what `picogp export` writes. A time passes through as it is.
///
/// ```
/// use picogp::{RawUnits, Scaling, Transform, prelude::*};
///
/// let line = features::Monomials::<f32, 1, 1, 2>::new();
/// let scaled = LinearModel::new(line, WeightPrior::variance(100.0), Noise::std_dev(0.01));
/// let (counts, lux) = (Scaling::new(2048.0, 2048.0), Scaling::new(0.0, 1.0).after(Transform::Ln));
/// let mut model = RawUnits::new(scaled, [counts], [lux]);
///
/// model.observe_all([(1000.0, 1.0), (3000.0, 100.0)])?;
/// let prediction = model.predict(2000.0);
/// assert!((prediction.mean - 10.0).abs() < 0.01 && (prediction.std_dev() - 0.07).abs() < 0.01);
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct RawUnits<M, T: 'static, const D: usize, const R: usize = 1> {
    pub(crate) model: M,
    pub(crate) inputs: [Scaling<T>; D],
    pub(crate) targets: [Scaling<T>; R],
    /// The noise in raw units of each target that does not use the model's noise.
    raw_noises: [Option<RawNoise<T>>; R],
    /// The least and the greatest value of each input of a query.
    limits: Option<[(T, T); D]>,
}

impl<M, T: Real, const D: usize, const R: usize> RawUnits<M, T, D, R> {
    /// Wraps a `model` whose prior, noise and readings are in scaled units.
    pub const fn new(model: M, inputs: [Scaling<T>; D], targets: [Scaling<T>; R]) -> Self {
        Self { model, inputs, targets, raw_noises: [None; R], limits: None }
    }

    /// Gives the target of this index a noise that is constant in raw units, in place of the model's. It is for a
    /// transformed target whose noise does not grow with it.
    ///
    /// # Panics
    /// If there is no such target, or the noise is not valid: see [`Noise::checked`].
    #[must_use]
    #[track_caller]
    pub const fn with_raw_noise(mut self, target: usize, noise: Noise<T>) -> Self {
        self.raw_noises[target] = Some(RawNoise::Variance(literal(noise.checked()).to_variance()));
        self
    }

    /// Gives the target of this index a noise that varies along an `input` or, for `None`, with the target itself. Each
    /// point is `[place, std_dev]`, with the place in the model's scaled units and the standard deviation in raw units.
    /// The curve is straight between the points, and level beyond the first and the last.
    ///
    /// # Panics
    /// If there is no such target or input, the places do not rise, or a deviation is not positive.
    #[must_use]
    #[track_caller]
    pub const fn with_noise_curve(
        mut self,
        target: usize,
        input: Option<usize>,
        points: &'static [[T; 2]],
    ) -> Self {
        assert!(!matches!(input, Some(input) if input >= D), "there is no such input");
        self.raw_noises[target] = Some(literal(RawNoise::curve(input, points)));
        self
    }

    /// Clamps each finite input of a query to its `(least, greatest)` limits. The error bar then grows by how far
    /// clamping moves the mean, and is infinite where the model has no answer for the unclamped query. Readings are
    /// learnt without clamping.
    #[must_use]
    pub const fn clamped_to(mut self, limits: [(T, T); D]) -> Self {
        self.limits = Some(limits);
        self
    }

    /// Wraps another `model` in these same units, such as the live model that a frozen one thaws into.
    pub const fn around<Other>(&self, model: Other) -> RawUnits<Other, T, D, R> {
        let Self { inputs, targets, raw_noises, limits, .. } = *self;
        RawUnits { model, inputs, targets, raw_noises, limits }
    }

    /// The scaling of each input.
    pub const fn inputs(&self) -> &[Scaling<T>; D] {
        &self.inputs
    }

    /// The model inside, which is in scaled units.
    pub const fn model(&self) -> &M {
        &self.model
    }

    /// The model inside, to change its settings.
    pub const fn model_mut(&mut self) -> &mut M {
        &mut self.model
    }

    #[inline(always)]
    fn scaled_input<X: Input<T> + Sensors<D>>(&self, mut x: X) -> X {
        for (value, scaling) in x.sensors_mut().iter_mut().zip(&self.inputs) {
            *value = scaling.to_model(*value);
        }
        x
    }

    /// Returns the raw query clamped to the limits, or `None` if it needs no clamping.
    #[inline(always)]
    fn held<X: Input<T> + Sensors<D>>(&self, mut x: X) -> Option<X> {
        let (limits, mut has_moved) = (self.limits.as_ref()?, false);
        for ((value, scaling), &(least, greatest)) in
            x.sensors_mut().iter_mut().zip(&self.inputs).zip(limits)
        {
            let raw = scaling.within_a_turn(*value);
            if raw.is_finite() && (raw < least || raw > greatest) {
                (*value, has_moved) = (raw.at_least(least).at_most(greatest), true);
            }
        }
        has_moved.then_some(x)
    }

    #[inline(always)]
    fn scaled_query<X: Input<T> + Sensors<D>>(&self, x: X) -> X {
        self.scaled_input(self.held(x).unwrap_or(x))
    }

    #[inline(always)]
    fn raw_means(&self, mut means: [T; R]) -> [T; R] {
        for output in 0..R {
            means[output] = self.targets[output].to_raw(means[output]);
        }
        means
    }
}

/// A frozen model that has no error bars, and so does not implement [`Predict`](super::Predict).
/// Other crates cannot name this trait.
pub trait MeanOnly<T, const R: usize> {
    type Input;

    fn means(&self, x: Self::Input) -> [T; R];
}

impl<M, T: Real, const D: usize, const R: usize> RawUnits<M, T, D, R>
where
    M: MeanOnly<T, R, Input: Input<T> + Sensors<D>>,
    Outputs: OutputCount<R>,
{
    /// The mean of a frozen model that keeps nothing else, or NaN for a query that cannot be answered.
    #[inline(always)]
    pub fn predict_mean(&self, x: impl IntoInput<M::Input>) -> PerOutput<T, R> {
        Outputs::from_array(self.raw_means(self.model.means(self.scaled_query(x.into_input()))))
    }
}
