//! The payload of the dynamic view.

use super::dynamic_terms::{self, SavedTerms};
use super::{Migration, ModelKind, Reader, Saved, State, Tunable, Writer, parameters};
use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::linalg::{Length, packed_len};
use crate::model::Noise;
use crate::model::dynamic::{DynamicBuffers, DynamicGp, Filter, Origin};
use crate::scalar::Real;
use crate::term::Term;
use core::borrow::BorrowMut;
use core::mem::swap;

/// The two times of an [`Origin`], which versions 1 and 2 lack.
const ORIGIN_SIZE: usize = 16;

impl<T: Real, P: Term<Scalar = T>, S: BorrowMut<DynamicBuffers<P>>> State for DynamicGp<P, S> {
    const KIND: u8 = ModelKind::Dynamic as u8;
    const SCALAR_SIZE: usize = size_of::<T>();
    const CAPACITY: usize = P::States::LEN;
    const PAYLOAD_SIZE: usize = ORIGIN_SIZE + Self::EARLIER_PAYLOAD_SIZE;
    const EARLIER_PAYLOAD_SIZE: usize =
        4 + 8 + 2 * (packed_len(Self::CAPACITY) + Self::CAPACITY + 1) * size_of::<T>();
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
        to.time(filter.last_time());
        filter.covariance.iter().for_each(|entry| to.scalars(&[entry.sum], 1));
        filter.covariance.iter().for_each(|entry| to.scalars(&[entry.carry], 1));
        to.sums(&filter.mean);
        to.sums(&[filter.log_likelihood]);
    }

    fn inspect(&self, saved: Saved<'_>) -> Result<()> {
        let (origin, mut from) = split_origin(saved);
        let has_started = { from }.time().is_some();
        from.check_time()?;
        let is_empty = origin.bytes().chain(from.bytes()).all(|byte| byte == 0);
        ensure(has_started || is_empty, Error::Corrupt)?;
        let factor = from;
        from.check_triangle::<T>(Self::CAPACITY)?;
        factor.check_carries::<T>(from, Self::CAPACITY)?;
        from.check_rest::<T>()
    }

    fn read(&mut self, saved: Saved<'_>) {
        read_filter(self.filter_mut(), saved);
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
        read_filter(old, saved);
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

/// The origin, which reads as zeros where there is none, and the rest of the payload.
fn split_origin(mut saved: Saved<'_>) -> (Reader<'_>, Reader<'_>) {
    let size = if saved.is_earlier() { 0 } else { ORIGIN_SIZE };
    (saved.payload.take(size), saved.payload)
}

fn read_filter<T: Real, L: Length>(filter: &mut Filter<T, L>, saved: Saved<'_>) {
    let (mut origin, mut from) = split_origin(saved);
    filter.origin = Origin { behind: origin.word(8), after_start: origin.word(8) };
    let time = from.time();
    (filter.has_started, filter.time) = (time.is_some(), time.unwrap_or(0));
    filter.covariance.iter_mut().for_each(|entry| entry.sum = from.scalar());
    filter.covariance.iter_mut().for_each(|entry| entry.carry = from.scalar());
    filter.mean.iter_mut().for_each(|mean| *mean = from.sum());
    filter.log_likelihood = from.sum();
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
        let trial = self.trial(parameters::read(self.parameters(), saved)?)?;
        Ok((trial.kernel, trial.noise))
    }

    fn swap_settings(&mut self, (terms, noise): &mut Self::Settings) {
        swap(&mut self.terms, terms);
        swap(&mut self.noise, noise);
    }
}
