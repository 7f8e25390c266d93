//! The payload of the dynamic view.

use super::dynamic_terms::{self, SavedTerms};
use super::{Migration, ModelKind, Reader, Saved, State, Tunable, Writer, parameters, temporal};
use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::kernel::Parameter;
use crate::linalg::{Length, Vector, copy, packed_len, rows, span, span_mut};
use crate::model::Noise;
use crate::model::dynamic::{DynamicBuffers, DynamicGp, Filter, Origin};
use crate::scalar::{Compensated, Real};
use crate::term::{Chains, PERIOD, Term};
use core::borrow::BorrowMut;
use core::mem::swap;

/// Returns the size of the two times of an [`Origin`] and the time of each state, which versions 1 and 2 lack.
const fn times_size(states: usize) -> usize {
    (2 + states) * size_of::<u64>()
}

const fn belief_size<T>(states: usize) -> usize {
    4 + 8 + 2 * (packed_len(states) + states + 1) * size_of::<T>()
}

impl<T: Real, P: Term<Scalar = T>, S: BorrowMut<DynamicBuffers<P>>> State for DynamicGp<P, S> {
    const KIND: u8 = if P::IS_TEMPORAL { ModelKind::Temporal } else { ModelKind::Dynamic } as u8;
    const SCALAR_SIZE: usize = size_of::<T>();
    const CAPACITY: usize = P::States::LEN;
    const PAYLOAD_SIZE: usize = times_size(Self::CAPACITY) + belief_size::<T>(Self::CAPACITY);
    const EARLIER_PAYLOAD_SIZE: usize =
        if P::IS_TEMPORAL { temporal::size::<T>() } else { belief_size::<T>(Self::CAPACITY) };
    const NOTES_SIZE: usize = dynamic_terms::count_of_notes::<P>() * size_of::<T>();

    fn identify_model(&self, identity: &mut Identity) {
        self.terms.identify_term(identity.values(&[self.noise.to_variance()]));
    }

    fn describe_state(&self, layout: &mut Identity, notes: &mut Writer<'_>) {
        dynamic_terms::describe(&self.terms, self.noise, self.filter().age(), layout, notes);
    }

    fn earlier_layout(&self) -> Option<u32> {
        Some(dynamic_terms::layout(&self.terms, true))
    }

    fn write(&self, to: &mut Writer<'_>) {
        let filter = self.filter();
        to.word(filter.origin.behind, 8);
        to.word(filter.origin.after_start, 8);
        filter.times.iter().for_each(|&time| to.word(time, 8));
        to.time(filter.last_time());
        filter.covariance.iter().for_each(|entry| to.scalars(&[entry.sum], 1));
        filter.covariance.iter().for_each(|entry| to.scalars(&[entry.carry], 1));
        to.sums(&filter.mean);
        to.sums(&[filter.log_likelihood]);
    }

    fn inspect(&self, saved: Saved<'_>) -> Result<()> {
        if P::IS_TEMPORAL && saved.is_earlier() {
            return temporal::inspect::<T>(saved.payload);
        }
        let (origin, mut from) = split_times(saved, Self::CAPACITY);
        let has_started = { from }.time().is_some();
        from.check_time()?;
        let is_empty = origin.bytes().chain(from.bytes()).all(|byte| byte == 0);
        ensure(has_started || is_empty, Error::Corrupt)?;
        let factor = from;
        from.check_triangle::<T>(Self::CAPACITY)?;
        factor.check_carries::<T>(from, Self::CAPACITY)?;
        ensure(total_variance::<T>(factor, Self::CAPACITY).is_finite(), Error::Corrupt)?;
        from.check_rest::<T>()
    }

    fn read(&mut self, saved: Saved<'_>) {
        let (terms, filters) = self.parts_mut();
        read_filter(terms, filters, saved);
    }

    fn carry_over(&mut self, saved: Saved<'_>) -> Result<Migration> {
        if saved.fits(self) {
            self.read(saved);
            return Ok(Migration::exact(Self::CAPACITY));
        }
        let notes = saved.notes_for::<Self>()?;
        self.inspect(saved)?;
        let old_terms = SavedTerms::open(&self.terms, self.noise, &saved, notes)?;
        let (terms, [filter, old]) = self.parts_mut();
        read_filter(terms, [&mut *old, &mut *filter], saved);
        old_terms.carry(terms, old, filter);
        if filter.check_range().is_err() {
            filter.clear();
            return Ok(Migration { dropped: Self::CAPACITY, ..Migration::default() });
        }
        Ok(Migration::approximate(Self::CAPACITY))
    }

    fn clear_state(&mut self) {
        self.filter_mut().clear();
    }
}

/// Returns the sum of all the states' variances, from their saved `factor`. No filter lets that sum overflow.
fn total_variance<T: Real>(mut factor: Reader<'_>, states: usize) -> T {
    let mut total = T::ZERO;
    for row in 0..states {
        let (mut above, variance) = (factor.take_scalars::<T>(row), factor.scalar::<T>());
        total += variance;
        for _ in 0..row {
            let entry = above.scalar::<T>();
            total += entry * variance * entry;
        }
    }
    total
}

/// Splits the payload into the times and the rest. In a version without times, they read as zeros.
fn split_times(mut saved: Saved<'_>, states: usize) -> (Reader<'_>, Reader<'_>) {
    let size = if saved.is_earlier() { 0 } else { times_size(states) };
    (saved.payload.take(size), saved.payload)
}

fn read_filter<T: Real, P: Term<Scalar = T>>(
    terms: &P,
    [filter, spare]: [&mut Filter<T, P::States>; 2],
    saved: Saved<'_>,
) {
    if P::IS_TEMPORAL && saved.is_earlier() {
        filter.clear();
        return temporal::read(filter, saved.payload);
    }
    let (mut times, mut from) = split_times(saved, P::States::LEN);
    filter.origin = Origin { behind: times.word(8), after_start: times.word(8) };
    let time = from.time();
    (filter.has_started, filter.time) = (time.is_some(), time.unwrap_or(0));
    filter.times.fill_with(|| if saved.is_earlier() { time.unwrap_or(0) } else { times.word(8) });
    filter.covariance.iter_mut().for_each(|entry| entry.sum = from.scalar());
    filter.covariance.iter_mut().for_each(|entry| entry.carry = from.scalar());
    filter.mean.iter_mut().for_each(|mean| *mean = from.sum());
    filter.log_likelihood = from.sum();
    if saved.is_earlier() && P::HAS_WEIGHTS {
        put_in_order(terms, filter, spare);
    }
}

/// Moves the states into the filter's order. Versions 1 and 2 list the states of all terms from left to right.
fn put_in_order<T: Real, P: Term<Scalar = T>>(
    terms: &P,
    filter: &mut Filter<T, P::States>,
    old: &mut Filter<T, P::States>,
) {
    let each_state = |visit: &mut dyn FnMut(usize, usize)| {
        let mut saved = 0..;
        terms.chains(Chains::ALL, |first, chain| {
            (first..first + chain.len())
                .zip(&mut saved)
                .for_each(|(state, saved)| visit(state, saved));
        });
    };
    let mut is_in_order = true;
    each_state(&mut |state, saved| is_in_order &= state == saved);
    if is_in_order {
        return;
    }
    old.copy_from(filter);
    each_state(&mut |state, saved| {
        copy(span_mut(&mut filter.mean, state, state + 1), span(&old.mean, saved, saved + 1))
    });
    filter.covariance.fill(Compensated::ZERO);
    for (above, variance) in rows(&old.covariance) {
        let mut part = Vector::ZERO;
        let entry = |saved: usize| {
            above.get(saved).map_or(T::from_count((saved == above.len()).into()), |it| it.sum)
        };
        each_state(&mut |state, saved| part.set(state, entry(saved)));
        filter.covariance.add_outer(variance.sum, &part, P::States::LEN);
    }
}

impl<T: Real, P, S> Tunable for DynamicGp<P, S>
where
    P: Term<Scalar = T> + Clone,
    S: BorrowMut<DynamicBuffers<P>>,
{
    type Settings = (P, Noise<T>);

    fn write_parameters(&self, to: &mut Writer<'_>) {
        parameters::write(|| self.parameters(), to);
    }

    fn settings_from(&self, saved: Reader<'_>) -> Result<Self::Settings> {
        // Version 2 lists no periods, which then stay as they are.
        let is_listed = |parameter: &Parameter<T>| parameter.name != PERIOD;
        let trial = match parameters::read(self.parameters(), saved) {
            Ok(values) => self.trial(values)?,
            Err(_) => {
                let (mut values, mut own) = (
                    parameters::read(self.parameters().filter(is_listed), saved)?,
                    self.parameters(),
                );
                let mut value =
                    |it: Parameter<T>| if is_listed(&it) { values.next() } else { Some(it.value) };
                self.trial(
                    (0..self.parameters().count())
                        .map(|_| own.next().and_then(&mut value).unwrap_or(T::NAN)),
                )?
            }
        };
        Ok((trial.kernel, trial.noise))
    }

    fn swap_settings(&mut self, (terms, noise): &mut Self::Settings) {
        swap(&mut self.terms, terms);
        swap(&mut self.noise, noise);
    }
}
