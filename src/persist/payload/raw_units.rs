//! The payload of a model in raw units, which is the inner model's. The scalings say what its numbers stand for, so no
//! scaling may change.

use super::{Migration, Saved, State, Writer};
use crate::error::{Error, Result, ensure};
use crate::identity::Identity;
use crate::model::RawUnits;
use crate::persist::header::fingerprint;
use crate::scalar::Real;

impl<M, T: Real, const D: usize, const R: usize> RawUnits<M, T, D, R> {
    fn identify_scalings(&self, identity: &mut Identity) {
        self.inputs.iter().chain(&self.targets).for_each(|scaling| scaling.identify(identity));
    }
}

impl<M: State, T: Real, const D: usize, const R: usize> State for RawUnits<M, T, D, R> {
    const KIND: u8 = M::KIND;
    const SCALAR_SIZE: usize = M::SCALAR_SIZE;
    const CAPACITY: usize = M::CAPACITY;
    const OUTPUTS: usize = M::OUTPUTS;
    const PAYLOAD_SIZE: usize = M::PAYLOAD_SIZE;
    const SMALL_SIZE: usize = M::SMALL_SIZE;
    const NOTES_SIZE: usize = M::NOTES_SIZE;

    fn identify_model(&self, identity: &mut Identity) {
        self.model.identify_model(identity);
        self.identify_scalings(identity);
    }

    fn describe_state(&self, layout: &mut Identity, notes: &mut Writer<'_>) {
        self.model.describe_state(layout, notes);
        self.identify_scalings(layout);
    }

    fn write(&self, to: &mut Writer<'_>) {
        self.model.write(to);
    }

    fn write_small(&self, to: &mut Writer<'_>) {
        self.model.write_small(to);
    }

    fn inspect(&self, saved: Saved<'_>) -> Result<()> {
        self.model.inspect(saved)
    }

    fn read(&mut self, saved: Saved<'_>) {
        self.model.read(saved);
    }

    fn carry_over(&mut self, mut saved: Saved<'_>) -> Result<Migration> {
        // Version 1 has no layout, so its numbers may be in any units. A shift would be in raw units, not the model's.
        ensure(saved.layout.is_some(), Error::DifferentModel)?;
        ensure(saved.shift::<T>() == T::ZERO, Error::NotInRecord)?;
        // The model inside tells by its own fingerprint whether it has changed.
        if saved.header.fingerprint == fingerprint(self) {
            saved.header.fingerprint = fingerprint(&self.model);
        }
        self.model.carry_over(saved)
    }

    fn clear_state(&mut self) {
        self.model.clear_state();
    }
}
