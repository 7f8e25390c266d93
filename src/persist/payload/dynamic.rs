//! The payload of the dynamic view.

use super::{Migration, ModelKind, Parameters, Reader, Saved, State, Writer, parameters};
use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::linalg::{ColumnFactor, Length, Vector, front_mut, packed_len, span_mut};
use crate::model::Noise;
use crate::model::dynamic::{DynamicBuffers, DynamicGp, Filter};
use crate::scalar::{Compensated, Real};
use crate::term::{Conversion, Term};
use core::borrow::BorrowMut;
use core::mem::swap;

impl<T: Real, P: Term<Scalar = T>, S: BorrowMut<DynamicBuffers<P>>> State for DynamicGp<P, S> {
    const KIND: u8 = ModelKind::Dynamic as u8;
    const SCALAR_SIZE: usize = size_of::<T>();
    const CAPACITY: usize = P::States::LEN;
    const PAYLOAD_SIZE: usize =
        4 + 8 + 2 * (packed_len(Self::CAPACITY) + Self::CAPACITY + 1) * size_of::<T>();
    const NOTES_SIZE: usize = P::NOTES * size_of::<T>();

    fn identify_model(&self, identity: &mut Identity) {
        self.terms.identify_term(identity.values(&[self.noise.to_variance()]));
    }

    fn describe_state(&self, layout: &mut Identity, notes: &mut Writer<'_>) {
        self.terms.describe_states(layout, &mut |note| notes.scalars(&[note], 1));
    }

    fn write(&self, to: &mut Writer<'_>) {
        let filter = self.filter();
        to.time(filter.last_time());
        filter.covariance.iter().for_each(|entry| to.scalars(&[entry.sum], 1));
        filter.covariance.iter().for_each(|entry| to.scalars(&[entry.carry], 1));
        to.sums(&filter.mean);
        to.sums(&[filter.log_likelihood]);
    }

    fn inspect(&self, mut from: Reader<'_>) -> Result<()> {
        let has_started = { from }.time().is_some();
        from.check_time()?;
        ensure(has_started || from.bytes().all(|byte| byte == 0), Error::Corrupt)?;
        let factor = from;
        from.check_triangle::<T>(Self::CAPACITY)?;
        factor.check_carries::<T>(from, Self::CAPACITY)?;
        from.check_rest::<T>()
    }

    fn read(&mut self, mut from: Reader<'_>) {
        let (filter, time) = (self.filter_mut(), from.time());
        (filter.has_started, filter.time) = (time.is_some(), time.unwrap_or(0));
        filter.covariance.iter_mut().for_each(|entry| entry.sum = from.scalar());
        filter.covariance.iter_mut().for_each(|entry| entry.carry = from.scalar());
        filter.mean.iter_mut().for_each(|mean| *mean = from.sum());
        filter.log_likelihood = from.sum();
    }

    fn carry_over(&mut self, saved: Saved<'_>) -> Result<Migration> {
        if saved.fits(self) {
            self.read(saved.payload);
            return Ok(Migration::exact(Self::CAPACITY));
        }
        let notes = saved.notes_for::<Self>()?;
        self.inspect(saved.payload)?;
        self.change_or_go_back(|filter, settings| {
            convert(settings.terms, notes, saved.payload, filter)?;
            filter.check_range()
        })?;
        Ok(Migration::approximate(Self::CAPACITY))
    }

    fn clear_state(&mut self) {
        self.filter_mut().clear();
    }
}

/// Fills the `filter` with a saved belief, in the states of these `terms`. The covariance is a sum of
/// independent parts, so each is converted and added on its own.
fn convert<T: Real, P: Term<Scalar = T>>(
    terms: &P,
    notes: Reader<'_>,
    mut from: Reader<'_>,
    filter: &mut Filter<T, P::States>,
) -> Result<()> {
    filter.clear();
    let Some(time) = from.time() else { return Ok(()) };
    (filter.has_started, filter.time) = (true, time);
    // Returns what no term could take of a change in the constants.
    let convert_states = |states: &mut [T], is_mean: bool| {
        let mut notes = notes;
        let next_note = &mut || notes.scalar();
        let mut conversion = Conversion { next_note, time, is_mean, offset: T::ZERO };
        terms.convert_states(&mut conversion, states);
        conversion.offset
    };

    for index in 0..P::States::LEN {
        let mut column = Vector::<T, P::States>::ZERO;
        from.scalars(front_mut(&mut column, index), index);
        span_mut(&mut column, index, index + 1).fill(T::ONE);
        convert_states(&mut column, false);
        ColumnFactor(&mut *filter.covariance).add_outer(from.scalar(), &mut column);
    }

    let (mut from, mut mean) =
        (from.after::<T>(packed_len(P::States::LEN)), Vector::<T, P::States>::ZERO);
    mean.iter_mut().for_each(|mean| *mean = from.sum().sum);
    ensure(convert_states(&mut mean, true) == T::ZERO, Error::DifferentModel)?;
    filter.mean.iter_mut().zip(&*mean).for_each(|(to, &mean)| *to = Compensated::of(mean));
    filter.log_likelihood = from.sum();
    Ok(())
}

impl<T: Real, P, S> Parameters for DynamicGp<P, S>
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
