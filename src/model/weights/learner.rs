//! Checking readings, so that an update in place can never stop halfway.

use super::{Forgetting, Prior, Regression};
use crate::error::{Error, Result, ensure};
use crate::gaussian::Moments;
use crate::linalg::{dot, front_mut};
use crate::scalar::{Real, nan_unless_finite, real};

/// A value is known if its deviation is within this many times ε · its prior deviation. An exact
/// reading leaves one such unit, and projecting onto tens of features adds about one for each.
const KNOWN_ROUNDINGS: f64 = 64.0;

/// A reading as features, with the prior mean function already taken out of its target.
#[derive(Clone, Copy)]
pub(crate) struct Row<T, const F: usize> {
    pub features: [T; F],
    pub target: T,
    pub noise: Option<T>,
    /// The variance that the features leave out, which even an exact reading cannot undercut.
    pub unexplained: T,
}

/// A posterior, with everything that its model holds beside it.
pub(crate) struct Learner<'a, T: Real, P, const F: usize> {
    pub regression: &'a mut Regression<T, F>,
    pub prior: &'a P,
    pub noise: T,
    pub forgetting: Forgetting<T>,
}

impl<T: Real, P: Prior<T>, const F: usize> Learner<'_, T, P, F> {
    /// Learns a reading of the usual kind inline, or returns false and changes nothing.
    /// `input_check` is the input's `nan_unless_finite`.
    #[inline(always)]
    pub fn learn_quickly(&mut self, mut row: Row<T, F>, input_check: T) -> bool {
        if row.noise.is_some() || self.forgetting.is_on() {
            return false;
        }
        // Zero noise makes the bound infinite or NaN.
        let size = (dot(&row.features, &row.features) + row.target * row.target) / self.noise;
        let bound = self.regression.misfit.sum + size + self.misfit_and_variance(&row, self.noise);
        if nan_unless_finite(bound) + input_check != T::ZERO {
            return false;
        }
        self.regression.absorb::<false>(&mut row.features, row.target, self.noise);
        self.regression.count.add(T::ONE);
        true
    }

    pub fn learn(&mut self, row: Row<T, F>) -> Result<()> {
        let noise = match row.noise.unwrap_or(self.noise) {
            noise if noise > T::ZERO => noise,
            _ => self.noise_for_exact(&row)?,
        };
        self.ensure_room_for(self.overflow_bound(&row, noise))?;
        self.commit(row, noise);
        Ok(())
    }

    /// Checks every row before it learns any.
    pub fn learn_all(
        &mut self,
        rows: impl Iterator<Item = Result<Row<T, F>>> + Clone,
    ) -> Result<()> {
        let mut bound = T::ZERO;
        for row in rows.clone() {
            let row = row?;
            let noise = row.noise.unwrap_or(self.noise);
            if noise == T::ZERO {
                return self.learn_all_exact(rows);
            }
            // Whatever comes before it, a reading's variance lies between the noise's and the prior's.
            let (len, mut features) = (self.prior.len(), row.features);
            let error =
                row.target - self.regression.weights.project(front_mut(&mut features, len)).mean;
            bound += self.overflow_bound(&row, noise)
                + error / noise * error
                + nan_unless_finite(self.prior_variance(&row));
        }
        self.ensure_room_for(bound)?;
        for row in rows.flatten() {
            self.commit(row, row.noise.unwrap_or(self.noise));
        }
        Ok(())
    }

    /// Whether an exact reading is acceptable depends on those before it, so this one case keeps a
    /// copy of the posterior.
    #[inline(never)]
    fn learn_all_exact(&mut self, mut rows: impl Iterator<Item = Result<Row<T, F>>>) -> Result<()> {
        let before = *self.regression;
        rows.try_for_each(|row| self.learn(row?)).inspect_err(|_| *self.regression = before)
    }

    /// A sum that is finite only if the update will be.
    ///
    /// No entry of the posterior can exceed √(prior variance · Σ φ²/σ²), or the same of the targets.
    fn overflow_bound(&self, row: &Row<T, F>, noise: T) -> T {
        let size: T = row.features.iter().chain([&row.target]).map(|&x| x / noise * x).sum();
        size + self.misfit_and_variance(row, noise)
    }

    /// The part of the bound that is the reading's misfit and variance.
    #[inline(always)]
    fn misfit_and_variance(&self, row: &Row<T, F>, noise: T) -> T {
        let (len, mut features) = (self.prior.len(), row.features);
        let start = Moments { mean: -row.target, variance: noise };
        let Moments { mean: error, variance } =
            self.regression.weights.add_projection(front_mut(&mut features, len), start);
        // Forgetting may double the variance before the update.
        error / variance * error + (variance + variance)
    }

    fn ensure_room_for(&self, bound: T) -> Result<()> {
        ensure((self.regression.misfit.sum + bound).is_finite(), Error::Overflow)
    }

    fn prior_variance(&self, row: &Row<T, F>) -> T {
        self.prior.variance_of(front_mut(&mut { row.features }, self.prior.len()))
    }

    /// An exact reading is given the noise of rounding and of the features, unless the model knows the value already.
    fn noise_for_exact(&self, row: &Row<T, F>) -> Result<T> {
        let mut features = row.features;
        let latent = self.regression.weights.project(front_mut(&mut features, self.prior.len()));
        ensure(latent.variance.is_finite(), Error::Overflow)?;
        let rounding = T::EPSILON * T::EPSILON;
        let known = self.prior_variance(row) * rounding * real(KNOWN_ROUNDINGS * KNOWN_ROUNDINGS)
            + row.unexplained * real(2.0);
        let is_news = latent.variance > known;
        ensure(is_news, Error::PrecisionLost)?;
        Ok(latent.variance * rounding + row.unexplained)
    }

    fn commit(&mut self, mut row: Row<T, F>, noise: T) {
        if self.forgetting.is_on() {
            self.regression.forget(self.prior, self.forgetting);
        }
        let features = front_mut(&mut row.features, self.prior.len());
        self.regression.absorb_outlined(features, row.target, noise);
        self.regression.count.add(T::ONE);
        if noise != self.noise {
            self.regression.log_noise.add(noise.ln() - super::evidence::log_reference(self.noise));
        }
    }
}
