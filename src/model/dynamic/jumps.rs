//! What a [`Tracker`](crate::Tracker) does to its model when the level or the clock has jumped.

use super::{DynamicBuffers, DynamicGp};
use crate::error::Result;
use crate::gaussian::Moments;
use crate::linalg::{Length, Vector, dot, span_mut};
use crate::model::Observation;
use crate::scalar::Real;
use crate::term::{Chain, Chains, Query, Term, TermInput};
use core::borrow::BorrowMut;

impl<T: Real, P: Term<Scalar = T>, S: BorrowMut<DynamicBuffers<P>>> DynamicGp<P, S> {
    /// Returns the variance that a forecast at `x` gains if the time since the last reading is not known. `level` is
    /// the variance that the level may have gained in that time.
    pub(crate) fn doubt_of_the_time(&self, x: &P::Input, level: T) -> T {
        let at = self.filter().origin.on_first_clock(x.point());
        let mut loadings = Vector::<T, P::States>::ZERO;
        self.terms.loadings(Query::value(at), &mut loadings);
        let mut sum = T::ZERO;
        each_doubt(&self.terms, level, |variance, along| {
            sum += variance * dot(along, &loadings) * dot(along, &loadings)
        });
        sum
    }

    /// Learns a reading after up to three changes, in this order. `afresh` forgets all that was learnt. `doubt` allows
    /// for an unknown time, in which the level gained that variance. `step` adds its mean and its variance to the
    /// level.
    pub(crate) fn learn_after(
        &mut self,
        reading: Observation<P::Input, T>,
        afresh: bool,
        doubt: Option<T>,
        step: Option<Moments<T>>,
    ) -> Result<()> {
        self.change_or_go_back(|filter, settings| {
            if afresh {
                filter.clear();
            }
            if doubt.is_some() || step.is_some() {
                settings.move_clock(filter, reading.x.point().time)?;
                filter.catch_up(settings.terms);
            }
            if let Some(level) = doubt {
                each_doubt(settings.terms, level, |variance, along| {
                    filter.covariance.add_outer(variance, along, P::States::LEN);
                });
            }
            if let Some(step) = step {
                filter.add_along(&level_of(settings.terms), step);
            }
            settings.teach(filter, reading)
        })
    }
}

/// The change of the states that raises the sum of the terms by 1.
fn level_of<T: Real, P: Term<Scalar = T>>(terms: &P) -> Vector<T, P::States> {
    let mut along = Vector::ZERO;
    // Terms that all fade have nothing better to hold a level than their fading states.
    if !terms.add_level(T::ONE, &mut along, false) {
        terms.add_level(T::ONE, &mut along, true);
    }
    along
}

/// Visits each direction in which the states may have moved in an unknown time, with its variance. A state that fades
/// or repeats may be anywhere within its prior.
fn each_doubt<T: Real, P: Term<Scalar = T>>(
    terms: &P,
    level: T,
    mut visit: impl FnMut(T, &Vector<T, P::States>),
) {
    visit(level, &level_of(terms));
    terms.chains(Chains::ALL, |first, chain| {
        if let Chain::Fading { len, variance, .. } = chain {
            let mut along = Vector::ZERO;
            span_mut(&mut along, first, first + len).fill(T::ONE);
            // The difference of two independent draws from the prior has twice the prior's variance.
            visit(variance + variance, &along);
        }
    });
}
