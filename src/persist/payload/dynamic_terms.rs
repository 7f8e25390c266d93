//! Converting the belief of one dynamic model to that of another, whose terms have other numbers.
//!
//! The readings are gone, so the result cannot be exact. It is made to be never surer than a fresh fit:
//!
//! 1. The belief widens by the largest factor by which the noise or any drift has grown.
//! 2. The old prior is taken out, all but a trace that keeps the variances finite.
//! 3. The states are converted to the new units, and the new prior is put in.
//!
//! If something that was fixed is now free, the readings' share in it is unknown and any state may be wrong. The
//! means then stay, as the best guess, and the doubt starts again from the prior's.

use super::{Reader, Saved, Writer};
use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::linalg::{Length, Vector, rows};
use crate::model::Noise;
use crate::model::dynamic::{Filter, StatePrior};
use crate::scalar::{Compensated, Real, by_scalar, const_ops};
use crate::term::{Chains, Conversion, Subject, Term};

/// The trace of the old prior is this many times as wide as the new one, in `f32` and in `f64`. A wider one
/// would magnify the rounding of the means.
const TRACE: [f64; 2] = [1e3, 1e6];

/// Counts the notes: the terms' own, the noise, the constant, and three for each state.
pub(super) const fn count_of_notes<P: Term>() -> usize {
    P::NOTES + 2 + 3 * P::States::LEN
}

pub(super) fn describe<T: Real, P: Term<Scalar = T>>(
    terms: &P,
    noise: Noise<T>,
    age: Option<u64>,
    layout: &mut Identity,
    notes: &mut Writer<'_>,
) {
    terms.describe_states(layout, &mut |note| notes.scalars(&[note], 1), false);
    notes.scalars(&[noise.to_variance(), terms.constant()], 2);
    let prior = StatePrior::<T, P::States>::of(terms, age.unwrap_or(0));
    for list in [&prior.variances, &prior.quick, &prior.slow] {
        notes.scalars(list, P::States::LEN);
    }
}

pub(super) fn layout(terms: &impl Term, lists_means: bool) -> u32 {
    let mut layout = Identity::new();
    terms.describe_states(&mut layout, &mut |_| {}, lists_means);
    layout.finish()
}

/// What a record says of its terms.
pub(super) struct SavedTerms<'a, T> {
    /// The terms' own notes.
    notes: Reader<'a>,
    lists_means: bool,
    /// The three lists of a [`StatePrior`], which version 2 lacks.
    prior: Option<Reader<'a>>,
    /// The factor by which the noise variance has grown.
    noise_growth: T,
    /// How far the constant has fallen, apart from any change that the terms' own notes record.
    lost_level: T,
}

impl<'a, T: Real> SavedTerms<'a, T> {
    pub fn open<P: Term<Scalar = T>>(
        terms: &P,
        noise: Noise<T>,
        saved: &Saved<'_>,
        notes: Reader<'a>,
    ) -> Result<Self> {
        notes.check_rest::<T>()?;
        let lost_level = saved.shift::<T>() - terms.constant();
        let lists_means = saved.layout != Some(layout(terms, false));
        let mut old = Self { notes, lists_means, prior: None, noise_growth: T::ONE, lost_level };
        if !saved.is_earlier() {
            let mut rest = notes.after::<T>(P::NOTES);
            let [old_noise, constant]: [T; 2] = rest.array();
            let is_valid = rest.values::<T>().chain([old_noise]).all(const_ops::is_non_negative);
            ensure(is_valid && !lists_means, Error::Corrupt)?;
            if !saved.has_learnt_noise {
                old.noise_growth = noise.to_variance() / old_noise;
            }
            (old.prior, old.lost_level) = (Some(rest), lost_level + constant);
        }
        Ok(old)
    }

    /// Fills the `filter` with the `old` belief, converted to these `terms`. This spoils `old`.
    pub fn carry<P: Term<Scalar = T>>(
        &self,
        terms: &P,
        old: &mut Filter<T, P::States>,
        filter: &mut Filter<T, P::States>,
    ) {
        filter.clear();
        if !old.has_started {
            return;
        }
        old.catch_up(terms);
        let (age, time) = (old.age(), old.origin.first_clock(old.time));
        let ours = StatePrior::<T, P::States>::of(terms, age.unwrap_or(0));
        let theirs = self.prior(terms, age);
        let guess = self.converted_mean(terms, old, time);

        let widening = self.widening(&theirs, &ours);
        // A state that stays fixed must also keep its value.
        let is_still_fixed = |i: usize| ours.variances.entry(i) + guess.0.entry(i).abs() == T::ZERO;
        let mut fixed = (0..P::States::LEN).filter(|&i| theirs.variances.entry(i) == T::ZERO);
        if guess.1 && widening * T::EPSILON < T::ONE && fixed.all(is_still_fixed) {
            old.widen(widening);
            let additions = take_out_prior(terms, old, widening, &theirs, &ours);
            self.convert_covariance(terms, old, filter, time);
            set_mean(filter, &self.converted_mean(terms, old, time).0);
            let additions = additions.iter().enumerate().filter(|(_, added)| added.is_finite());
            additions.for_each(|(index, &variance)| filter.add_prior(index, variance));
        } else {
            filter.start(terms, 0);
            filter.time = age.unwrap_or(0);
            filter.catch_up(terms);
            set_mean(filter, &guess.0);
            let fixed =
                filter.mean.iter_mut().zip(&*ours.variances).filter(|(_, v)| **v == T::ZERO);
            fixed.for_each(|(mean, _)| *mean = Compensated::ZERO);
        }
        (filter.time, filter.has_started, filter.origin) = (old.time, true, old.origin);
        (filter.times, filter.log_likelihood) = (old.times, old.log_likelihood);
    }

    /// Returns the saved prior. Whatever a record of version 2 leaves out is taken from the new `terms`.
    fn prior<P: Term<Scalar = T>>(&self, terms: &P, age: Option<u64>) -> StatePrior<T, P::States> {
        let mut prior = StatePrior::of(terms, age.unwrap_or(0));
        if let Some(mut from) = self.prior {
            for list in [&mut prior.variances, &mut prior.quick, &mut prior.slow] {
                from.scalars(list, P::States::LEN);
            }
        } else {
            let mut told = Vector::<T, P::States>::ZERO;
            told.fill(T::NAN);
            self.convert(terms, &mut told, Subject::SavedVariances, 0);
            let told = prior.variances.iter_mut().zip(&*told).filter(|(_, told)| **told >= T::ZERO);
            told.for_each(|(variance, &told)| *variance = told);
        }
        prior
    }

    /// Returns the largest factor of growth among the variances that act on every reading: the noise and the drifts.
    fn widening<L: Length>(&self, theirs: &StatePrior<T, L>, ours: &StatePrior<T, L>) -> T {
        let pairs =
            ours.quick.iter().zip(&*theirs.quick).chain(ours.slow.iter().zip(&*theirs.slow));
        // Zero over zero is NaN, which `max` passes over.
        let growths = pairs.map(|(&ours, &theirs)| (ours / theirs) * (ours / theirs));
        growths.fold(self.noise_growth.max(T::ONE), T::max)
    }

    /// Converts `states` to the new units, and returns the sum of the means that the notes list.
    fn convert(
        &self,
        terms: &impl Term<Scalar = T>,
        states: &mut [T],
        subject: Subject,
        time: u64,
    ) -> T {
        let (mut notes, lists_means) = (self.notes, self.lists_means);
        let next_note = &mut || notes.scalar();
        let mut conversion =
            Conversion { next_note, time, subject, lists_means, constant: T::ZERO };
        terms.convert_states(&mut conversion, states);
        conversion.constant
    }

    /// Returns the `old` mean in the new states, and whether those states could make up for the change of the constant.
    fn converted_mean<P: Term<Scalar = T>>(
        &self,
        terms: &P,
        old: &Filter<T, P::States>,
        time: u64,
    ) -> (Vector<T, P::States>, bool) {
        let mut mean = Vector::<T, P::States>::ZERO;
        mean.iter_mut().zip(&*old.mean).for_each(|(to, from)| *to = from.sum);
        let level = self.convert(terms, &mut mean, Subject::Mean, time) + self.lost_level;
        let is_whole = level == T::ZERO
            || terms.add_level(level, &mut mean, false)
            || terms.add_level(level, &mut mean, true);
        (mean, is_whole)
    }

    /// Converts the `old` covariance into the `filter`. It is a sum of independent parts, so each part is converted and
    /// added on its own.
    fn convert_covariance<P: Term<Scalar = T>>(
        &self,
        terms: &P,
        old: &Filter<T, P::States>,
        filter: &mut Filter<T, P::States>,
        time: u64,
    ) {
        for (above, variance) in rows(&old.covariance) {
            let mut column = Vector::<T, P::States>::ZERO;
            let entries = above.iter().map(|entry| entry.sum).chain([T::ONE]);
            column.iter_mut().zip(entries).for_each(|(to, entry)| *to = entry);
            self.convert(terms, &mut column, Subject::Direction, time);
            filter.covariance.add_outer(variance.sum, &column, P::States::LEN);
        }
    }
}

/// Takes the prior out of a belief that has been widened by `widening`. For each state it returns the variance
/// of the prior that is to be put in, or infinity for none.
fn take_out_prior<T: Real, P: Term<Scalar = T>>(
    terms: &P,
    belief: &mut Filter<T, P::States>,
    widening: T,
    theirs: &StatePrior<T, P::States>,
    ours: &StatePrior<T, P::States>,
) -> Vector<T, P::States> {
    let mut additions = Vector::<T, P::States>::ZERO;
    additions.fill(T::INFINITY);
    terms.chains(Chains::ALL, |first, chain| {
        let states = first..first + chain.len();
        // A fading chain of several states is skipped, since the widening covers it.
        for index in states.filter(|_| chain.len() == 1 || !chain.fades()) {
            let (mut old, mut new) =
                (theirs.variances.entry(index) * widening, ours.variances.entry(index));
            if belief.age().is_none() && !chain.fades() && !chain.is_still() {
                // How far a walk may have gone by now has to be guessed from where it is.
                let wandered = (belief.least_prior(index) - old).at_least(T::ZERO);
                (old, new) = (old + wandered, new + wandered / widening);
            }
            let trace = old.at_least(new) * by_scalar(TRACE);
            if old == T::ZERO || !trace.is_finite() {
                continue;
            }
            if chain.len() == 1 {
                belief.weaken_prior(index, old, trace / old);
                additions.set(index, new / (T::ONE - new / trace));
            } else if new > old {
                belief.weaken_prior(index, old, new / old);
            } else {
                // The prior ties a trend's two states together, so each may tell only half as much as it would alone.
                additions.set(index, (new + new) / (T::ONE - new / old));
            }
        }
    });
    additions
}

fn set_mean<T: Real, L: Length>(filter: &mut Filter<T, L>, mean: &[T]) {
    filter.mean.iter_mut().zip(mean).for_each(|(to, &mean)| *to = Compensated::of(mean));
}
