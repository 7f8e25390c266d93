//! A tracker's payload: its last reading, which any later fit can use, and then its model's payload.

use super::{Migration, ModelKind, Saved, State, Writer};
use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::input::StoredInput;
use crate::model::dynamic::DynamicGp;
use crate::model::tracker::{Tracker, Widening};
use crate::model::{Model, Observation, Predict};
use crate::persist::header::fingerprint;
use crate::scalar::Real;
use crate::term::{Term, TermInput};

impl<T: Real, P: Term<Scalar = T>> Tracker<P> {
    /// The size of the tracker's own part: the fingerprint of the columns, a count, and the last reading. The count is
    /// 0 before any reading, and then 1 more than the steps of the widening.
    const OWN_SIZE: usize = 8 + P::Input::SHAPE.0 * P::Input::SHAPE.1 + size_of::<T>();

    /// Checks the record, and returns any last reading with its widening, and the model's part if this same fit saved
    /// it.
    #[expect(clippy::type_complexity)]
    fn open<'a>(
        &self,
        mut saved: Saved<'a>,
    ) -> Result<(Option<(Observation<P::Input, T>, Widening)>, Option<Saved<'a>>)> {
        let is_same = saved.header.fingerprint == fingerprint(self)
            && saved.payload.len() == Self::PAYLOAD_SIZE;
        let mut own = saved.payload.take(Self::OWN_SIZE);
        let is_ours =
            saved.header.kind == Self::KIND && own.len() == Self::OWN_SIZE && !saved.is_earlier();
        ensure(
            is_ours && own.word(4) == Identity::of_names(self.settings.columns),
            Error::DifferentModel,
        )?;
        let widening = own.count().checked_sub(1).map(|steps| Widening(steps.min(Widening::MOST)));
        let last = Observation { x: own.input(), y: own.scalar(), noise: None };
        let last = last.checked().map_err(|_| Error::Corrupt)?;
        Ok((widening.map(|widening| (last, widening)), is_same.then_some(saved)))
    }
}

impl<T: Real, P: Term<Scalar = T>> State for Tracker<P> {
    const KIND: u8 = ModelKind::Tracker as u8;
    const SCALAR_SIZE: usize = size_of::<T>();
    const CAPACITY: usize = DynamicGp::<P>::CAPACITY;
    const PAYLOAD_SIZE: usize = Self::OWN_SIZE + DynamicGp::<P>::PAYLOAD_SIZE;
    const NOTES_SIZE: usize = 0;
    const FITS_ANY_PRIOR: bool = true;

    fn identify_model(&self, identity: &mut Identity) {
        self.model.identify_model(identity);
    }

    fn describe_state(&self, layout: &mut Identity, _: &mut Writer<'_>) {
        layout.name("tracker");
    }

    fn write(&self, to: &mut Writer<'_>) {
        // Save the model's estimate at the last input: it draws on all the readings, without the last one's noise.
        let value =
            self.model.last_time().map(|time| self.model.predict_mean(self.last.at_time(time)));
        let value = value.filter(|value| value.is_finite());
        to.word(Identity::of_names(self.settings.columns), 4);
        to.count(value.map_or(0, |_| 1 + self.widening.0));
        to.inputs(&[self.last], 1);
        to.scalars(value.as_slice(), 1);
        self.model.write(to);
    }

    fn inspect(&self, saved: Saved<'_>) -> Result<()> {
        self.open(saved)?.1.map_or(Ok(()), |model| self.model.inspect(model))
    }

    fn read(&mut self, saved: Saved<'_>) {
        let _ = self.carry_over(saved);
    }

    fn carry_over(&mut self, saved: Saved<'_>) -> Result<Migration> {
        self.inspect(saved)?;
        let (last, model) = self.open(saved)?;
        self.clear();
        if let Some(model) = model {
            self.model.read(model);
            (self.last, self.widening) = last
                .map_or((P::Input::ORIGIN, Widening::NONE), |(last, widening)| (last.x, widening));
            return Ok(Migration::exact(Self::CAPACITY));
        }
        // The level is kept, unless this fit has no answer at that reading.
        let kept = usize::from(last.is_some_and(|(last, _)| self.start_from(last).is_ok()));
        Ok(Migration {
            dropped: saved.header.capacity.saturating_sub(kept),
            ..Migration::approximate(kept)
        })
    }

    fn clear_state(&mut self) {
        self.clear();
    }
}
