//! The inducing points, as a feature map and a prior for its weights.

use crate::error::{Error, Result, ensure};
use crate::gaussian::{Moments, WeightBelief};
use crate::input::{Input, StoredInput};
use crate::kernel::{Differentiable, Kernel, Process};
use crate::linalg::{
    self, Padded, PanelFactor, add_multiple, front, front_mut, shifted_by, span_mut,
};
use crate::model::expansion::Expansion;
use crate::model::prediction::means_or_nan;
use crate::model::weights::{Forgetting, Prior, Regression, Row};
use crate::model::{Noise, Observation, Prediction, Slopes};
use crate::scalar::range::with_room_to_forget;
use crate::scalar::{Real, real};

/// The inducing points Z, and the factor L D Lᵀ of k(Z, Z) + jitter. The features are L⁻¹k(Z, x), and the prior of
/// their weights is N(0, D⁻¹).
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Basis<X, T: Real, const M: usize> {
    pub points: [X; M],
    pub factor: PanelFactor<T, M>,
}

impl<T: Real, X: Input<T>, const M: usize> Basis<X, T, M> {
    pub const EMPTY: Self = Self { points: [X::ORIGIN; M], factor: PanelFactor::EMPTY };

    #[inline(always)]
    pub fn points(&self) -> &[X] {
        front(&self.points, self.len())
    }

    pub fn expansion<'a, P: Process<Input = X>>(&'a self, process: &'a P) -> Expansion<'a, P> {
        Expansion { process, points: self.points() }
    }

    /// Appends an inducing point. An error changes nothing.
    pub fn push(
        &mut self,
        kernel: &impl Kernel<Scalar = T, Input = X>,
        jitter: T,
        point: X,
    ) -> Result<()> {
        let len = self.len();
        *self.points.get_mut(len).ok_or(Error::Full)? = point;
        let floor = jitter * kernel.eval(&point, &point);
        let entry = |column: usize| {
            let covariance = self.points.get(column).map_or(T::NAN, |old| kernel.eval(&point, old));
            if column == len { covariance + floor } else { covariance }
        };
        self.factor.push_row_of(entry, |pivot| {
            ensure(pivot.is_finite(), Error::Overflow)?;
            ensure(pivot > floor.abs() * real(0.5), Error::PrecisionLost)?;
            let reciprocal = T::ONE / pivot.at_least(floor);
            ensure(with_room_to_forget(reciprocal).is_finite(), Error::Overflow)?;
            Ok(reciprocal)
        })
    }

    /// Sets a posterior to this prior, in place.
    pub fn reset<const R: usize>(
        &self,
        regression: &mut Regression<T, M, R>,
        forgetting: Forgetting<T>,
    ) {
        for belief in [&mut regression.weights, &mut regression.carries] {
            // The rows past the last point are never read.
            front_mut(&mut belief.factor, linalg::packed_len(self.len())).fill(T::ZERO);
            belief.targets.fill([T::ZERO; R]);
        }
        let rows = linalg::rows_mut(&mut regression.weights.factor);
        for ((_, variance), &prior) in rows.zip(self.factor.reciprocals()) {
            *variance = prior;
        }
        regression.clear_sums();
        regression.start_forgetting(self, forgetting);
    }

    /// The features at x, and the prior variance that they leave out.
    pub fn features<P: Process<Scalar = T, Input = X>>(&self, process: &P, x: &X) -> ([T; M], T) {
        let (features, unexplained) = self.expansion(process).whiten(&self.factor, x);
        (*features.head(), unexplained.at_least(T::ZERO))
    }

    /// Checks a reading, and turns it into a row for the weight view's engine.
    pub fn row<P: Process<Scalar = T, Input = X>, const R: usize>(
        &self,
        process: &P,
        reading: Observation<X, T, [T; R]>,
    ) -> Result<Row<T, M, R>> {
        reading.check()?;
        ensure(self.len() > 0, Error::NoInducingPoints)?;
        let Observation { x, y, noise } = reading;
        let (features, unexplained) = self.features(process, &x);
        Ok(Row { features, target: shifted_by(y, -process.prior_mean(&x)), noise, unexplained })
    }

    /// The sparse model's prediction, live or frozen.
    pub fn predict<P: Process<Scalar = T, Input = X>, const R: usize>(
        &self,
        process: &P,
        weights: &WeightBelief<T, M, R>,
        noise: Noise<T>,
        x: &X,
    ) -> Result<[Prediction<T>; R]> {
        let (mut features, unexplained) = self.expansion(process).whiten(&self.factor, x);
        let Moments { mean, variance } = weights.project_each(front_mut(&mut features, self.len()));
        let latent = Moments {
            mean: shifted_by(mean, process.prior_mean(x)),
            variance: variance + unexplained.at_least(T::ZERO),
        };
        Prediction::each(latent, noise, StoredInput::nan_unless_finite(x))
    }

    /// Returns only the means of `predict`, or NaN. They still need both of its triangular solves.
    pub fn means<P: Process<Scalar = T, Input = X>, const R: usize>(
        &self,
        process: &P,
        weights: &WeightBelief<T, M, R>,
        x: &X,
    ) -> [T; R] {
        let (mut features, _) = self.expansion(process).whiten(&self.factor, x);
        let means = weights.project_means(front_mut(&mut features, self.len()));
        means_or_nan(shifted_by(means, process.prior_mean(x)), StoredInput::nan_unless_finite(x))
    }

    /// Returns the slopes of the sparse model's prediction, whose variance is k(x, x) − φᵀ(D⁻¹ − Σ)φ.
    pub fn slopes<P: Process<Scalar = T, Input = X, Kernel: Differentiable>>(
        &self,
        process: &P,
        weights: &WeightBelief<T, M>,
        x: &X,
    ) -> Result<Slopes<X>> {
        let mut explaining = Padded::ZERO;
        self.expansion(process).covariances(x, &mut explaining);
        self.explain(weights, &mut explaining);
        self.expansion(process).slopes(
            self.mean_coefficients(weights).as_flattened(),
            &explaining,
            x,
        )
    }

    /// Replaces k with Bk, where B is the matrix for which the predicted variance is k(x, x) − kᵀBk.
    pub fn explain(&self, weights: &WeightBelief<T, M>, k: &mut Padded<T, M>) {
        self.factor.forward(k);
        let mut learnt = *k;
        weights.apply_covariance(front_mut(&mut learnt, self.len()));
        self.factor.scale(k);
        add_multiple(k, -T::ONE, &learnt);
        self.factor.backward(k);
    }

    /// Returns each output's mean as coefficients of k(Z, x).
    pub fn mean_coefficients<const R: usize>(
        &self,
        weights: &WeightBelief<T, M, R>,
    ) -> [[T; R]; M] {
        let mut coefficients = Padded::new(weights.means(self.len()), [T::ZERO; R]);
        self.factor.backward(&mut coefficients);
        *coefficients.head()
    }
}

impl<T: Real, X: Input<T>, const M: usize> Prior<T> for Basis<X, T, M> {
    fn len(&self) -> usize {
        self.factor.len()
    }

    fn statement(&self, index: usize, row: &mut [T]) -> Moments<T> {
        span_mut(row, index, index + 1).fill(T::ONE);
        let variance = self.factor.reciprocals().get(index).copied();
        Moments { mean: T::ZERO, variance: variance.unwrap_or(T::ZERO) }
    }

    fn variance_of(&self, features: &mut [T]) -> T {
        self.factor.pivot_dot(features, features)
    }
}
