//! Judging one reading: the explanations of its error compete, and the winner decides what the model learns.
//!
//! Nothing here changes the memory, so a reading that the model then refuses leaves no trace.

use super::curve::{Doubt, PRIOR_TOO_SMALL};
use super::probation::PROBATION;
use super::run::{Run, evidence_of_jump, evidence_of_small_step, is_evidence};
use super::{Memory, OUTLIER, Verdict, WILD};
use crate::error::{Error, Result, ensure};
use crate::gaussian::Moments;
use crate::scalar::range::leaves_room;
use crate::scalar::{Real, real, stays_finite};

/// A reading, and what the model expected of it.
#[derive(Clone, Copy)]
pub(super) struct Sample<T> {
    pub y: T,
    /// The reading's own noise variance, divided by the model's.
    pub noise_factor: T,
    /// The reading's inputs, folded into one number.
    pub position: T,
    pub latent: Moments<T>,
    /// Whether the reading is [routine](Memory::is_routine), and so needs none of the rules for rare cases. Where this
    /// field is a constant, the compiler leaves those rules out.
    pub is_routine: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Explanation {
    /// Noise, correlated or not, or an error of the curve that was to be expected.
    Ordinary,
    /// The sensor has failed, or a run has begun. The reading counts for less, or for nothing.
    Outlier,
    /// The level climbs faster than the model thought it could.
    Ramp,
    /// The readings at a new set point agree with each other, and not with the curve.
    Misfit,
    /// The level has jumped where the curve is known.
    Step,
}

/// What is to be done about a reading, and what was worked out on the way.
pub(super) struct Judgement<T> {
    pub explanation: Explanation,
    /// The noise variance with which the model is to learn the reading, or `None` if it is not to be learnt.
    pub counted_noise: Option<T>,
    /// The share of the reading's error that goes into the offset.
    pub offset_gain: T,
    pub error: T,
    /// The variance of the error, and the noise's part of it.
    pub variance: T,
    pub noise: T,
    pub doubt: Doubt<T>,
    pub run: Run<T>,
    pub is_arrival: bool,
    pub is_repeat: bool,
    pub is_stuck: bool,
}

impl<T> Judgement<T> {
    pub fn verdict(&self) -> Verdict {
        match self.explanation {
            Explanation::Ordinary | Explanation::Ramp | Explanation::Misfit => Verdict::Normal,
            Explanation::Outlier => Verdict::Outlier,
            Explanation::Step => Verdict::Step,
        }
    }
}

/// Whether a prior that is too small could cause this `error`, at an input where the prior leaves this `variance`.
pub(super) fn prior_could_cause<T: Real>(error: T, variance: T) -> bool {
    error * error < variance * real(PRIOR_TOO_SMALL * OUTLIER * OUTLIER)
}

impl<T: Real> Memory<T> {
    /// Whether this is a small error in a settled stream, as nearly all are. Any NaN makes the answer no.
    #[inline(always)]
    pub(super) fn is_routine(&self, sample: &Sample<T>) -> bool {
        let error = sample.y - self.offset - sample.latent.mean;
        self.readings >= real(PROBATION)
            && error * error < self.noise.variance * real(OUTLIER * OUTLIER)
            && self.run.is_far_from_a_verdict()
            && !self.path.jumps_to(sample.position)
            && sample.y != self.resolution.last_target
    }

    /// Finds the explanation of a reading's error, and how much the reading counts. `guess` is the model's noise
    /// variance.
    #[inline(always)]
    pub(super) fn judge(&self, sample: &Sample<T>, guess: T) -> Result<Judgement<T>> {
        let Sample { y, noise_factor, position, latent, is_routine } = *sample;
        let (noise, taught) = match !is_routine && self.is_new() {
            true => (guess * noise_factor, guess * noise_factor),
            false => (self.noise.variance * noise_factor, self.trust.variance * noise_factor),
        };
        let (error, known) =
            (y - self.offset - latent.mean, latent.variance + self.offset_variance);
        let variance = known + noise;
        if !is_routine {
            ensure(noise > T::ZERO, Error::InvalidNoise)?;
            ensure(leaves_room(y - latent.mean, noise), Error::Overflow)?;
            ensure(stays_finite(error / variance * error + variance), Error::Overflow)?;
        }

        // The first explanation is the curve's own doubt, which widens the deviation that is allowed.
        let is_arrival = !is_routine && self.path.arrives_at(position, self.readings);
        let is_new_ground =
            is_arrival && (self.curve.is_untested() || self.path.is_beyond(position));
        let share = latent.variance / (known + taught);
        let doubt = Doubt {
            expected: known + noise.at_least(taught),
            from_prior: latent.variance * share * share,
            // An input that is held gives a second reading, so the first need not be believed.
            prior_factor: match is_arrival && self.run.count == T::ZERO {
                true => T::ONE,
                false => self.curve.prior_factor(self.readings, is_new_ground),
            },
        };
        let allowed = self.curve.allowed_variance(doubt, is_arrival).sqrt();

        // The second explanation is an error that lasts, from correlated noise or a model that lags. Only a jump in
        // such an error is news. A repeated value gets no such credit, and if the prediction moves on while the value
        // stays, the sensor is stuck.
        let is_repeat = !is_routine && !self.is_new() && y == self.resolution.last_target;
        let has_moved = (error - self.run.last).abs() > allowed * real(OUTLIER);
        let is_stuck = is_repeat && (self.is_stuck || has_moved);
        let jump = if is_repeat { error } else { self.jump_in(error) };

        // A jump that is still unexplained adds to a run. So does an error without a jump, but only if the errors were
        // plain noise before, and the curve is too well known to have caused this error.
        let run = if is_stuck
            || is_routine && self.run.count == T::ZERO && !is_evidence(error, allowed)
        {
            Run::after(error)
        } else {
            let was_plain = !is_arrival && self.pattern.was_absent_before(self.run.count);
            let size = error.abs().at_least(self.run.mean.abs());
            let mut evidence = evidence_of_jump(jump / allowed);
            if was_plain && size * size > latent.variance * real(PRIOR_TOO_SMALL) {
                evidence = evidence.at_least(evidence_of_small_step(error / allowed));
            }
            self.run.with(error, allowed, evidence)
        };

        let excess = jump / allowed * real(1.0 / OUTLIER);
        let explanation = if is_routine {
            Explanation::Ordinary
        } else if excess.abs() > T::ONE
            && self.noise.is_overrun()
            && self.run.is_left_behind_by(error)
        {
            Explanation::Ramp
        } else if !run.is_beyond_chance() {
            if is_stuck || excess.abs() > T::ONE {
                Explanation::Outlier
            } else {
                Explanation::Ordinary
            }
        } else if run.is_a_ramp(allowed) {
            Explanation::Ramp
        } else if is_new_ground || is_arrival && prior_could_cause(error, latent.variance * share) {
            Explanation::Misfit
        } else {
            Explanation::Step
        };

        // An outlier counts as a reading whose variance would put it just three deviations off.
        let factor = match explanation {
            Explanation::Step => None,
            Explanation::Outlier if is_repeat || excess.abs() > real(WILD / OUTLIER) => None,
            Explanation::Outlier => Some(excess * excess),
            _ => Some(T::ONE),
        };
        let in_full = known + taught;
        let added = |factor| if is_routine { -T::ZERO } else { in_full * (factor - T::ONE) };
        Ok(Judgement {
            explanation,
            counted_noise: factor.map(|factor| taught + self.offset_variance + added(factor)),
            offset_gain: factor.map_or(T::ZERO, |factor| self.offset_variance / (in_full * factor)),
            error,
            variance,
            noise,
            doubt,
            run,
            is_arrival,
            is_repeat,
            is_stuck,
        })
    }

    /// How far an `error` lies outside the span from zero to the error of the last ordinary reading.
    fn jump_in(&self, error: T) -> T {
        let (low, high) =
            (self.lasting_error.at_most(T::ZERO), self.lasting_error.at_least(T::ZERO));
        error - error.at_least(low).at_most(high)
    }
}
