//! All that the wrapper remembers of the readings, and how each judged reading changes that memory.

use super::band::Coverage;
use super::curve::CurveDoubt;
use super::judgement::{Explanation, Judgement, Sample, prior_could_cause};
use super::noise::NoiseEstimate;
use super::path::Path;
use super::pattern::Pattern;
use super::probation::{PROBATION, Probation};
use super::resolution::Resolution;
use super::run::Run;
use super::trust::Trust;
use super::{OUTLIER, WILD};
use crate::gaussian::Moments;
use crate::scalar::{Real, real};

/// The noise variance stays above this share of the guessed variance, which is a thirtieth of the guessed deviation.
/// Readings without any noise would otherwise take it to zero, and everything after them would be an outlier.
const LEAST_SHARE_OF_GUESS: f64 = 1e-3;

/// It costs little to lose this many readings from the start.
const FEW_READINGS: f64 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Memory<T> {
    /// The sum of all the steps, which is taken off each reading before the model sees it.
    pub offset: T,
    pub offset_variance: T,
    /// The factor by which the band is wider than a Gaussian band.
    pub widening: T,
    /// How many readings the model has learnt. The count stops rising once adding 1 is lost to rounding.
    pub readings: T,
    /// The error of the last reading that was learnt in full.
    pub lasting_error: T,
    pub noise: NoiseEstimate<T>,
    pub trust: Trust<T>,
    pub curve: CurveDoubt<T>,
    pub pattern: Pattern<T>,
    pub path: Path<T>,
    pub probation: Probation<T>,
    pub run: Run<T>,
    pub resolution: Resolution<T>,
    pub is_stuck: bool,
}

impl<T: Real> Memory<T> {
    pub const NEW: Self = Self {
        offset: T::ZERO,
        offset_variance: T::ZERO,
        widening: T::ONE,
        readings: T::ZERO,
        lasting_error: T::ZERO,
        noise: NoiseEstimate::NONE,
        trust: Trust::starting_from(T::ZERO),
        curve: CurveDoubt::NEW,
        pattern: Pattern::NEW,
        path: Path::starting_at(T::ZERO),
        probation: Probation::NEW,
        run: Run::after(T::ZERO),
        resolution: Resolution::NONE,
        is_stuck: false,
    };

    pub fn is_new(&self) -> bool {
        self.noise.variance == T::ZERO
    }

    /// Records a reading that the model has accepted. If the model's earlier readings are to lose weight, returns the
    /// share that they keep. `prior` gives the model's prior at this reading.
    #[inline(always)]
    pub(super) fn remember(
        &mut self,
        sample: &Sample<T>,
        judgement: &Judgement<T>,
        guess: T,
        coverage: Coverage<T>,
        prior: impl Fn() -> Moments<T>,
    ) -> Option<T> {
        let is_rare = !sample.is_routine;
        if is_rare && self.is_new() {
            self.noise = NoiseEstimate::starting_from(guess);
            self.trust = Trust::starting_from(guess);
            self.pattern.level = sample.latent.mean;
            self.resolution.last_target = sample.y;
        }
        self.resolution.learn(sample.y, judgement.is_repeat);
        self.remember_pattern(sample, judgement);
        self.remember_curve(sample, judgement);
        self.is_stuck = judgement.is_stuck;
        if is_rare && self.readings < real(PROBATION) && self.has_learnt_a_fault(sample, prior()) {
            self.start_again(guess);
            return Some(T::EPSILON);
        }

        let Judgement { error, run, .. } = *judgement;
        if judgement.explanation == Explanation::Step {
            self.offset += run.mean;
            self.offset_variance = judgement.variance / run.count;
            (self.run, self.lasting_error) = (Run::after(T::ZERO), T::ZERO);
            return None;
        }
        let is_explained =
            is_rare && run.is_beyond_chance() || judgement.explanation == Explanation::Ramp;
        self.run = if is_explained { Run::after(error) } else { run };
        self.offset += judgement.offset_gain * error;
        self.offset_variance -= judgement.offset_gain * self.offset_variance;
        let discount = self.remember_noise(sample, judgement, guess, coverage, prior);
        if judgement.counted_noise.is_some() {
            self.readings += T::ONE;
        }
        discount
    }

    /// Whether the model has learnt an early fault and should start again. That costs all its readings, so the answer
    /// is yes only if they are few, or if a roaming input will replace them.
    #[inline(never)]
    fn has_learnt_a_fault(&mut self, sample: &Sample<T>, prior: Moments<T>) -> bool {
        let (target, noise) = (sample.y - self.offset, self.trust.variance * sample.noise_factor);
        self.probation.has_failed(target, sample.latent.mean, prior, noise)
            && (self.path.is_roaming() || self.readings <= real(FEW_READINGS))
    }

    /// Resets the estimates after an early fault. The prior has proved right, so the curve gets no more allowance for a
    /// prior that is too small.
    #[cold]
    fn start_again(&mut self, guess: T) {
        (self.noise, self.trust) =
            (NoiseEstimate::starting_from(guess), Trust::starting_from(guess));
        (self.curve, self.lasting_error) = (CurveDoubt::TESTED, T::ZERO);
        (self.run, self.readings) = (Run::after(T::ZERO), real(PROBATION));
    }

    #[inline(always)]
    fn remember_pattern(&mut self, sample: &Sample<T>, judgement: &Judgement<T>) {
        if judgement.is_arrival || judgement.explanation == Explanation::Ramp {
            self.pattern.suspect();
        }
        let persists = (judgement.error > T::ZERO) == (self.run.last > T::ZERO);
        let swing = self.pattern.learn(persists, sample.latent.mean);
        // An error that keeps its sign is explained already. A repeated value never counts as held back by the prior.
        if judgement.is_repeat || !persists {
            self.pattern.learn_shrinkage(|| {
                (judgement.error > T::ZERO) == (swing > T::ZERO)
                    && !judgement.is_repeat
                    && prior_could_cause(judgement.error, sample.latent.variance)
            });
        }
    }

    #[inline(always)]
    fn remember_curve(&mut self, sample: &Sample<T>, judgement: &Judgement<T>) {
        let Judgement { explanation, error, doubt, is_arrival, .. } = *judgement;
        if !sample.is_routine && self.readings == T::ZERO {
            self.path = Path::starting_at(sample.position);
        }
        // After an outlier at a new set point, the next reading there is an arrival too.
        if !is_arrival {
            self.path.move_to(sample.position);
        } else if explanation != Explanation::Outlier {
            self.path.move_to(sample.position);
            self.curve.learn_misfit(error * error, self.trust.variance);
        }
        if explanation == Explanation::Ramp {
            self.curve.allow(doubt, (error - self.run.last) * (error - self.run.last));
        } else if judgement.counted_noise.is_some() {
            let change = (error - self.lasting_error).abs().at_most(error.abs());
            self.curve.learn(
                doubt,
                if sample.is_routine { T::ZERO } else { doubt.excess(change * change) },
            );
        }
        if explanation != Explanation::Outlier {
            self.lasting_error = error;
        }
    }

    #[inline(always)]
    fn remember_noise(
        &mut self,
        sample: &Sample<T>,
        judgement: &Judgement<T>,
        guess: T,
        coverage: Coverage<T>,
        prior: impl Fn() -> Moments<T>,
    ) -> Option<T> {
        let Judgement { error, variance, noise, .. } = *judgement;
        let before = self.trust.variance;
        // A routine error has a finite square, and no estimate grows beyond that.
        let finite = |it: T| if sample.is_routine { it } else { it.at_most(T::LARGEST) };
        // A repeated value would take the estimate to zero, and a small step would hide behind its own errors.
        if sample.is_routine || !judgement.is_repeat && !judgement.run.is_long() {
            let (in_variances, square) =
                (error / variance * error, error / sample.noise_factor * error);
            let clipped =
                |square: T, variance: T| square.at_most(variance * real(OUTLIER * OUTLIER));
            // Wild readings are faults, which no band should stretch to hold.
            let is_wild = !sample.is_routine && in_variances > real(WILD * WILD);
            if !is_wild {
                self.widening = coverage.corrected(self.widening, in_variances);
            }
            let in_variances =
                if sample.is_routine { in_variances } else { clipped(in_variances, T::ONE) };
            self.noise.learn(in_variances, is_wild, noise / variance);
            // The guess counts as one reading, and the current reading as another.
            let count = if sample.is_routine { real(PROBATION) } else { self.readings + real(2.0) };
            self.trust.learn(clipped(finite(square), self.trust.variance), count, guess);
        }
        let mut floor = guess * real(LEAST_SHARE_OF_GUESS);
        if self.resolution.count > T::ZERO {
            core::hint::cold_path();
            floor = self.resolution.noise(guess).at_least(floor);
        }
        self.noise.variance = finite(self.noise.variance.at_least(floor));
        if self.pattern.is_ruled_out() && self.noise.is_up_to_date() {
            self.trust.follow(self.noise.variance, self.readings, || {
                let Moments { mean, variance } = prior();
                (self.pattern.level - mean).abs() > variance.sqrt() * real(OUTLIER)
            });
        }
        self.trust.variance = self.trust.variance.at_least(floor);
        if self.trust.variance == before {
            return None;
        }
        self.trust.discount(before, sample.latent.variance, self.readings, self.path.is_roaming())
    }
}
