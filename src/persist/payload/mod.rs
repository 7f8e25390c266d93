//! Each model's side of the format: writing what it has learnt, reading that back, and taking over what a
//! model with other settings wrote.

mod dynamic;
mod dynamic_terms;
mod earlier_unit;
mod exact;
mod linear;
mod parameters;
mod points;
mod raw_units;
mod regression;
mod robust;
mod sparse;
mod sparse_points;
mod temporal;
mod tracker;
mod unit;

pub use earlier_unit::{EarlierFit, EarlierRecord};
pub(super) use regression::count_of_readings;
pub(super) use robust::without_wrapper;

use super::bytes::{Reader, Writer};
use super::migrate::Tunable;
use super::saved::Saved;
use super::{Migration, ModelKind};
use crate::error::Result;
use crate::identity::Identity;

/// How a model writes and reads its part of a record. The trait cannot be named outside the crate, so it seals the
/// traits that save a model.
pub trait State: Sized {
    const KIND: u8;
    const SCALAR_SIZE: usize;
    /// How many readings (N), features (F), inducing points (M) or states the model has room for.
    const CAPACITY: usize;
    const OUTPUTS: usize = 1;
    const PAYLOAD_SIZE: usize;
    /// The size of the payload in versions 1 and 2.
    const EARLIER_PAYLOAD_SIZE: usize = Self::PAYLOAD_SIZE;
    /// The most bytes that `write_small` gives.
    const SMALL_SIZE: usize = Self::PAYLOAD_SIZE;
    const NOTES_SIZE: usize;
    /// Whether the payload is only raw readings, so that `inspect` alone decides whether it can be read.
    const FITS_ANY_PRIOR: bool = false;

    fn identify_model(&self, identity: &mut Identity);

    /// Gives `layout` what the numbers stand for, and `notes` the settings that a migration must undo.
    fn describe_state(&self, layout: &mut Identity, notes: &mut Writer<'_>);

    /// Returns the layout that version 2 gave this model, if that differs from the newest version's.
    fn earlier_layout(&self) -> Option<u32> {
        None
    }

    fn write(&self, payload: &mut Writer<'_>);

    fn write_small(&self, payload: &mut Writer<'_>) {
        self.write(payload);
    }

    /// Finds anything wrong with a payload, so that `read` cannot fail halfway.
    fn inspect(&self, saved: Saved<'_>) -> Result<()>;

    fn read(&mut self, saved: Saved<'_>);

    /// Takes over a record that has this model's scalar, outputs and layout. An error leaves the model unchanged.
    fn carry_over(&mut self, saved: Saved<'_>) -> Result<Migration>;

    fn clear_state(&mut self);
}
