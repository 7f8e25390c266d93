//! Checking readings, so that an update in place can never stop halfway.

use super::{Forgetting, Prior, Regression};
use crate::error::{Error, Result, ensure};
use crate::gaussian::Moments;
use crate::linalg::{dot, front, front_mut, keep_loop, squares_over, sum_over};
use crate::scalar::range::{RENEWAL_MARGIN, TARGET_MARGIN};
use crate::scalar::{Real, nan_unless_finite, real};

/// A value is known if its deviation is within this many times ε · its prior deviation. An exact
/// reading leaves one such unit, and projecting onto tens of features adds about one for each.
pub(crate) const KNOWN_ROUNDINGS: f64 = 64.0;

/// The largest posterior that a batch copies to the stack. A window of 64 readings takes as much to slide through a
/// batch. It covers 17 weights in `f32`.
const MOST_BYTES_TO_COPY: usize = 1536;

/// A change is small while the reading's variance is under twice its noise. Forgetting first raises that variance by up
/// to a ninth, which this factor leaves room for.
const SMALL_BEFORE_FORGETTING: f64 = 1.875;

/// Whether a posterior of F weights for R outputs, with its carries, about fits the 32 registers of an FPU.
pub(crate) const fn fits_registers<T, const F: usize, const R: usize>() -> bool {
    cfg!(unroll_states) && size_of::<T>() == size_of::<f32>() && F + R <= 5
}

/// A reading as features, with the prior mean function already taken out of its target.
#[derive(Clone, Copy)]
pub(crate) struct Row<T, const F: usize, const R: usize> {
    pub features: [T; F],
    pub target: [T; R],
    pub noise: Option<T>,
    /// The variance that the features leave out. The reading's noise counts as at least this.
    pub unexplained: T,
}

impl<T: Real, const F: usize, const R: usize> Row<T, F, R> {
    /// Returns this row's [`counted_noise`], or `None` for an exact reading.
    fn counted_noise(&self, default: T) -> Option<T> {
        let noise = self.noise.unwrap_or(default);
        (noise > T::ZERO).then(|| counted_noise(noise, self.unexplained))
    }
}

/// Returns the noise variance with which a reading is learnt, which is at least its `unexplained` variance. What the
/// features cannot express would otherwise bend the weights, while they still claimed the noise's accuracy.
pub(crate) fn counted_noise<T: Real>(noise: T, unexplained: T) -> T {
    // This order keeps a NaN in `unexplained`, for the test of overflow.
    unexplained.at_least(noise)
}

/// A borrowed posterior, with the prior, noise and forgetting that its model needs to update it.
pub(crate) struct Learner<'a, T: Real, P, const F: usize, const R: usize> {
    pub regression: &'a mut Regression<T, F, R>,
    pub prior: &'a P,
    pub noise: T,
    pub forgetting: Forgetting<T>,
}

impl<T: Real, P: Prior<T>, const F: usize, const R: usize> Learner<'_, T, P, F, R> {
    /// Learns a reading that changes the weights little, or returns false and changes nothing. `input_check` is the
    /// input's `nan_unless_finite`. `FORGETS` must say whether forgetting is on, which needs [few weights](fits_registers).
    #[inline(always)]
    pub fn learn_quickly<const FORGETS: bool>(
        &mut self,
        mut row: Row<T, F, R>,
        input_check: T,
    ) -> bool {
        let noise = row.noise.unwrap_or(self.noise);
        let size = self.quick_size(&row, noise);
        // Any NaN fails this test, and so does a noise that is not positive.
        let is_small = |variance: T, misfit: T| {
            variance + (nan_unless_finite(misfit + size + (variance + variance)) + input_check)
                < if FORGETS { noise * real(SMALL_BEFORE_FORGETTING) } else { noise + noise }
        };
        if const { FORGETS || !(cfg!(cortex_m4) && fits_registers::<T, F, R>()) } {
            let Moments { mean: error, variance } = self.forecast::<true>(&row, noise);
            let misfit = self.regression.misfit.sum + squares_over(&error, variance);
            if FORGETS && !self.forgetting.is_slow_for(F) || !is_small(variance, misfit) {
                core::hint::cold_path();
                return false;
            }
            if FORGETS {
                self.regression.forget_a_little(self.prior, self.forgetting);
            } else if cfg!(riscv_fpu) {
                // To keep the forecast's numbers for the update would take more registers than it saves loads.
                keep_loop();
            }
            self.regression.absorb::<FORGETS, true>(&mut row.features, row.target, noise);
            self.regression.count.add(T::ONE);
        } else {
            // A Cortex-M4F keeps the copy in registers, so trying costs less than forecasting.
            let mut trial = *self.regression;
            let variance = trial.absorb::<false, true>(&mut row.features, row.target, noise);
            trial.count.add(T::ONE);
            if !is_small(variance, trial.misfit.sum) {
                core::hint::cold_path();
                return false;
            }
            // The compiler would otherwise make each of the stores conditional.
            keep_loop();
            *self.regression = trial;
        }
        self.count_noise(noise, row.noise.is_some());
        true
    }

    /// Computes [`own_size`](Self::own_size) with only one division. Zero noise makes the result infinite or NaN.
    #[inline(always)]
    fn quick_size(&self, row: &Row<T, F, R>, noise: T) -> T {
        let targets = sum_over::<T, R>(|v| row.target[v] * row.target[v]);
        (dot(&row.features, &row.features) + targets * real(TARGET_MARGIN)) / noise
    }

    #[inline(always)]
    fn count_noise(&mut self, noise: T, may_differ: bool) {
        if may_differ && noise != self.noise {
            self.regression.log_noise.add(super::evidence::log_ratio(noise, self.noise));
        }
    }

    pub fn learn(&mut self, row: Row<T, F, R>) -> Result<()> {
        let noise = match row.counted_noise(self.noise) {
            Some(noise) => noise,
            None => self.noise_for_exact(&row)?,
        };
        self.ensure_room_for(self.overflow_bound(&row, noise))?;
        self.commit(row, noise);
        Ok(())
    }

    /// Learns all the rows or none, unless a large model finds other rows on its second pass.
    pub fn learn_all(
        &mut self,
        mut rows: impl Iterator<Item = Result<Row<T, F, R>>> + Clone,
    ) -> Result<()> {
        if size_of::<Regression<T, F, R>>() <= MOST_BYTES_TO_COPY {
            return self.learn_all_or_go_back(rows);
        }
        let (mut bound, mut misfit_if_unmoved) = (T::ZERO, T::ZERO);
        for row in rows.clone() {
            let row = row?;
            // Whether an exact reading is acceptable depends on those before it.
            let Some(noise) = row.counted_noise(self.noise) else {
                return self.learn_all_or_go_back(rows);
            };
            let Moments { mean: error, .. } = self.forecast::<false>(&row, noise);
            misfit_if_unmoved += squares_over(&error, noise);
            // Whatever comes before it, a reading's variance lies between the noise's and the prior's.
            let variance = (self.prior_variance(&row) + noise) * real(RENEWAL_MARGIN);
            bound += self.own_size(&row, noise) + nan_unless_finite(variance);
        }
        // The best weights have no more misfit than the present weights have, or than weights of zero have.
        self.ensure_room_for(
            bound + misfit_if_unmoved.min(self.regression.weights.misfit_of_zero(self.prior.len())),
        )?;
        rows.try_for_each(|row| self.learn(row?)).map_err(|_| Error::ReadingsChanged)
    }

    /// Learns the rows in one pass. After an error it restores the posterior from a copy on the stack.
    #[inline(never)]
    fn learn_all_or_go_back(
        &mut self,
        mut rows: impl Iterator<Item = Result<Row<T, F, R>>>,
    ) -> Result<()> {
        let before = *self.regression;
        rows.try_for_each(|row| self.learn(row?)).inspect_err(|_| *self.regression = before)
    }

    /// A sum that is finite only if the update will be.
    fn overflow_bound(&self, row: &Row<T, F, R>, noise: T) -> T {
        let Moments { mean: error, variance } = self.forecast::<false>(row, noise);
        // Forgetting may double the variance before the update.
        self.own_size(row, noise) + (squares_over(&error, variance) + (variance + variance))
    }

    /// Returns the part of the overflow bound that depends only on the row. No entry of the posterior can exceed
    /// √(prior variance · Σ φ²/σ²), or the like sum over the targets.
    fn own_size(&self, row: &Row<T, F, R>, noise: T) -> T {
        let size: T = front(&row.features, self.prior.len()).iter().map(|&x| x / noise * x).sum();
        size + squares_over(&row.target, noise) * real(TARGET_MARGIN)
    }

    /// Returns the error of the posterior's prediction for a row, and the variance of that error.
    #[inline(always)]
    fn forecast<const IS_HOT: bool>(&self, row: &Row<T, F, R>, noise: T) -> Moments<T, [T; R]> {
        let (len, mut features) = (self.prior.len(), row.features);
        let mut start = Moments { mean: row.target, variance: noise };
        for v in 0..R {
            start.mean[v] = -start.mean[v];
        }
        let (weights, features) = (&self.regression.weights, front_mut(&mut features, len));
        if IS_HOT {
            weights.add_projection(features, start)
        } else {
            weights.add_projection_outlined(features, start)
        }
    }

    fn ensure_room_for(&self, bound: T) -> Result<()> {
        ensure((self.regression.misfit.sum + bound).is_finite(), Error::Overflow)
    }

    fn prior_variance(&self, row: &Row<T, F, R>) -> T {
        self.prior.variance_of(front_mut(&mut { row.features }, self.prior.len()))
    }

    /// Returns the noise variance with which to learn an exact reading: that of rounding, plus what the features leave
    /// out. It refuses the reading if the model already knows the value.
    fn noise_for_exact(&self, row: &Row<T, F, R>) -> Result<T> {
        let latent = self.forecast::<false>(row, -T::ZERO);
        ensure(latent.variance.is_finite(), Error::Overflow)?;
        let rounding = T::EPSILON * T::EPSILON;
        let known = self.prior_variance(row) * rounding * real(KNOWN_ROUNDINGS * KNOWN_ROUNDINGS)
            + row.unexplained * real(2.0);
        let is_news = latent.variance > known;
        ensure(is_news, Error::PrecisionLost)?;
        Ok(latent.variance * rounding + row.unexplained)
    }

    fn commit(&mut self, mut row: Row<T, F, R>, noise: T) {
        if self.forgetting.is_on() {
            self.regression.forget(self.prior, self.forgetting);
        }
        let features = front_mut(&mut row.features, self.prior.len());
        self.regression.absorb_outlined(features, row.target, noise);
        self.regression.count.add(T::ONE);
        self.count_noise(noise, true);
    }
}
