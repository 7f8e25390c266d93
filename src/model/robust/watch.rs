//! Judging one reading: all that the wrapper remembers, and how that changes.

use super::band::Coverage;
use super::noise::NoiseEstimate;
use super::resolution::Resolution;
use super::run::Run;
use super::{OUTLIER, Verdict, WILD};
use crate::error::{Error, Result, ensure};
use crate::gaussian::Moments;
use crate::scalar::range::leaves_room;
use crate::scalar::{Real, real, stays_finite};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Watch<T> {
    pub noise: NoiseEstimate<T>,
    pub run: Run<T>,
    /// The sum of all the steps, which is taken off each reading before the model sees it.
    pub offset: T,
    pub offset_variance: T,
    /// The factor on a Gaussian band.
    pub widening: T,
    pub resolution: Resolution<T>,
}

/// What to do about a reading.
pub(super) struct Ruling<T> {
    pub verdict: Verdict,
    /// The target and the noise variance to teach the model, if any.
    pub lesson: Option<(T, T)>,
    /// The share of their weight that the model's readings keep after that, if they lose any.
    pub discount: Option<T>,
}

impl<T: Real> Watch<T> {
    pub const NEW: Self = Self {
        noise: NoiseEstimate::NONE,
        run: Run::NONE,
        offset: T::ZERO,
        offset_variance: T::ZERO,
        widening: T::ONE,
        resolution: Resolution::NONE,
    };

    /// Judges the reading `y`, where the model expects `latent`. `guess` is the model's noise variance, and
    /// `own_noise` the reading's. An error leaves the watch spoilt.
    #[inline(never)]
    pub(super) fn judge(
        &mut self,
        latent: Moments<T>,
        (y, own_noise): (T, Option<T>),
        guess: T,
        coverage: Coverage<T>,
    ) -> Result<Ruling<T>> {
        let is_first = self.noise.variance == T::ZERO;
        // A repeated value tells nothing of the noise, and would take its estimate to zero.
        let is_repeat = !is_first && self.resolution.is_repeat(y);
        (self.noise, self.resolution.last_target) = (self.noise.or_guess(guess), y);
        let noise =
            own_noise.map_or(self.noise.variance, |own| own * (self.noise.variance / guess));
        ensure(guess > T::ZERO && own_noise != Some(T::ZERO), Error::InvalidNoise)?;
        ensure(leaves_room(y - latent.mean, noise), Error::Overflow)?;

        let (target, variance) = (y - self.offset, latent.variance + self.offset_variance + noise);
        let (error, deviation) = (target - latent.mean, variance.sqrt());
        let square = error / variance * error;
        ensure(stays_finite(square + variance), Error::Overflow)?;

        self.run = self.run.with(error, deviation);
        if self.run.is_a_step() {
            self.offset += self.run.mean;
            (self.offset_variance, self.run) = (variance / self.run.count, Run::NONE);
            return Ok(Ruling { verdict: Verdict::Step, lesson: None, discount: None });
        }
        if !is_repeat {
            self.noise.learn(square, noise / variance);
            self.widening = coverage.corrected(self.widening, error / deviation);
        }
        self.noise.keep_above(self.resolution.noise(guess), guess);

        // An outlier counts as if its variance were larger by this factor.
        let excess = (square / real(OUTLIER * OUTLIER)).at_least(T::ONE);
        let counted_variance = variance * excess;
        // An outlier that repeats itself comes from a stuck sensor.
        let furthest: T = if is_repeat { real(OUTLIER) } else { real(WILD) };
        let lesson = (square <= furthest * furthest).then(|| {
            let counted_noise = noise + self.offset_variance + (counted_variance - variance);
            let gain = self.offset_variance / counted_variance;
            self.offset += gain * error;
            self.offset_variance -= gain * self.offset_variance;
            (target, counted_noise)
        });
        let verdict = if excess > T::ONE { Verdict::Outlier } else { Verdict::Normal };
        Ok(Ruling { verdict, lesson, discount: self.noise.take_discount(latent.variance) })
    }
}
