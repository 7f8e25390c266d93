//! Writing a record of the newest version, which says how its model was built.

use super::bytes::{Writer, size_of_written, write_into};
use super::header::{Header, OVERHEAD};
use super::{State, Tunable};
use crate::error::Result;
use crate::identity::Identity;
#[cfg(doc)]
use crate::{Error, Persist};

/// The size of the four words between the header and the parameters.
pub(super) const DESCRIPTION_SIZE: usize = 16;

/// Returns the size of a record of `M` with this many bytes of payload and no parameters.
pub(super) const fn size_around<M: State>(payload: usize) -> usize {
    OVERHEAD + DESCRIPTION_SIZE + M::NOTES_SIZE + payload
}

/// A model that is about to be saved, from [`Persist::record`].
///
/// ```
/// use picogp::prelude::*;
///
/// let mut gp = Gp::<_, 24>::new(kernel::Matern32::new(1.0_f32), Noise::std_dev(0.1));
/// gp.observe_all((0..24).map(|i| (i as f32, 0.5)))?;
/// let mut buffer = [0; 256];
/// assert_eq!(gp.record().size(), 1648);
/// assert_eq!(gp.record().small().write(&mut buffer)?, 244);
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "a record does nothing until it is written"]
pub struct Record<'a, M> {
    model: &'a M,
    is_small: bool,
    write_parameters: fn(&M, &mut Writer<'_>),
}

impl<M> Clone for Record<'_, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> Copy for Record<'_, M> {}

impl<'a, M: State> Record<'a, M> {
    pub(super) fn of(model: &'a M) -> Self {
        Self { model, is_small: false, write_parameters: |_, _| {} }
    }

    /// Keeps only the readings of a [`Gp`](crate::Gp) or a window, in O(N) bytes. Loading then refits
    /// them in O(N³), which gives the same model up to rounding. Other models have no smaller form.
    pub fn small(self) -> Self {
        Self { is_small: M::SMALL_SIZE < M::PAYLOAD_SIZE, ..self }
    }

    /// Adds the model's `parameters()`, for [`Persist::restore_tuned`]. They take one scalar each, plus four bytes in
    /// all.
    pub fn with_parameters(self) -> Self
    where
        M: Tunable,
    {
        Self { write_parameters: M::write_parameters, ..self }
    }

    /// The number of bytes that [`write`](Self::write) gives.
    pub fn size(&self) -> usize {
        OVERHEAD + self.body_size()
    }

    /// Writes the record to the front of `buffer`, and returns its size.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`].
    pub fn write(&self, buffer: &mut [u8]) -> Result<usize> {
        self.write_numbered(0, buffer)
    }

    pub(super) fn write_numbered(&self, sequence: u32, buffer: &mut [u8]) -> Result<usize> {
        write_into(buffer, self.size(), |to| self.write_to(sequence, to))
    }

    pub(super) fn write_to(&self, sequence: u32, to: &mut Writer<'_>) {
        let header = Header::of(self.model, self.body_size(), sequence);
        header.write_around(to, |to| {
            to.count(self.is_small.into());
            to.word(layout(self.model).into(), 4);
            to.count(self.parameters_size());
            to.count(M::NOTES_SIZE);
            (self.write_parameters)(self.model, to);
            self.model.describe_state(&mut Identity::new(), to);
            if self.is_small { self.model.write_small(to) } else { self.model.write(to) }
        });
    }

    fn parameters_size(&self) -> usize {
        size_of_written(|to| (self.write_parameters)(self.model, to))
    }

    fn body_size(&self) -> usize {
        let payload = match self.is_small {
            true => size_of_written(|to| self.model.write_small(to)),
            false => M::PAYLOAD_SIZE,
        };
        DESCRIPTION_SIZE + self.parameters_size() + M::NOTES_SIZE + payload
    }
}

/// Returns the fingerprint of what a model's numbers stand for, which no migration can change.
pub(super) fn layout(model: &impl State) -> u32 {
    let mut identity = Identity::new();
    model.describe_state(&mut identity, &mut Writer(&mut |_| {}));
    identity.finish()
}
