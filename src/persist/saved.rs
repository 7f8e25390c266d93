//! A record of any version, checked and split into its parts.

use super::State;
use super::bytes::Reader;
use super::header::{DESCRIBED, Header, NEWEST, PLAIN, fingerprint};
use super::record::DESCRIPTION_SIZE;
use crate::error::{Error, Result, ensure};
use crate::scalar::Real;

/// A record of a larger model is refused, so that no size computed from it overflows 32 bits.
const LARGEST_CAPACITY: usize = 8192;

/// A checked record of any model, split into its parts. The type cannot be named outside the crate.
#[derive(Clone, Copy)]
#[allow(missing_debug_implementations, reason = "it is unnameable outside")]
pub struct Saved<'a> {
    pub(super) header: Header,
    pub(super) is_small: bool,
    /// Whether the readings were learnt with a noise that `Robust` estimated, and not with the model's.
    pub(super) has_learnt_noise: bool,
    /// The bits of the scalar that [`shift`](Self::shift) gives.
    pub(super) shift_bits: u64,
    /// The fingerprint of what the model's numbers stand for. It is `None` in version 1, as the `notes` are.
    pub(super) layout: Option<u32>,
    pub(super) notes: Option<Reader<'a>>,
    /// The tuned parameters, which are empty unless the record was saved with them.
    pub(super) parameters: Reader<'a>,
    pub(super) payload: Reader<'a>,
}

impl<'a> Saved<'a> {
    pub(super) fn open(record: Reader<'a>) -> Result<Self> {
        let (header, mut payload) = Header::open(record)?;
        ensure(matches!(header.version, PLAIN..=NEWEST), Error::UnsupportedVersion)?;
        ensure(header.capacity <= LARGEST_CAPACITY, Error::DifferentModel)?;
        let (mut is_small, mut layout, mut notes, mut parameters) =
            (false, None, None, Reader::ZEROS);
        if header.version >= DESCRIBED {
            let mut words = payload.take(DESCRIPTION_SIZE);
            let form = words.count();
            ensure(form <= 1, Error::UnsupportedVersion)?;
            (is_small, layout) = (form == 1, Some(words.word(4) as u32));
            parameters = payload.take(words.count());
            notes = Some(payload.take(words.count()));
        }
        Ok(Self {
            header,
            is_small,
            has_learnt_noise: false,
            shift_bits: 0,
            layout,
            notes,
            parameters,
            payload,
        })
    }

    /// Whether the record is of a version before the newest, and so lacks some numbers.
    pub(super) fn is_earlier(&self) -> bool {
        self.header.version < NEWEST
    }

    /// Returns the amount to add to every reading that the record holds.
    pub(super) fn shift<T: Real>(&self) -> T {
        T::from_word(self.shift_bits)
    }

    /// Checks that the `model` is built as the saved one was, and can read the payload as it is.
    pub(super) fn check_fit<M: State>(&self, model: &M) -> Result<()> {
        ensure(self.header.scalar_size == M::SCALAR_SIZE, Error::DifferentScalar)?;
        ensure(!self.is_small, Error::NotInRecord)?;
        if !M::FITS_ANY_PRIOR {
            ensure(self.is_sized_for::<M>(), Error::DifferentModel)?;
            ensure(self.header.fingerprint == fingerprint(model), Error::DifferentPrior)?;
        }
        model.inspect(*self)
    }

    /// Fails, and clears the `model`, if the flash failed while the model was reading from it.
    pub(super) fn check_source(&self, model: &mut impl State) -> Result<()> {
        ensure(!self.payload.has_failed(), Error::Corrupt).inspect_err(|_| model.clear_state())
    }

    pub(super) fn fits<M: State>(&self, model: &M) -> bool {
        self.check_fit(model).is_ok()
    }

    /// Checks that the record is of the kind and the size of `M`, and returns its notes. Earlier versions may have
    /// fewer notes, and the missing ones read as zeros.
    pub(super) fn notes_for<M: State>(&self) -> Result<Reader<'a>> {
        ensure(self.is_sized_for::<M>(), Error::DifferentModel)?;
        let notes = self.notes.ok_or(Error::NotInRecord)?;
        ensure(self.is_earlier() || notes.len() == M::NOTES_SIZE, Error::Corrupt).map(|()| notes)
    }

    fn is_sized_for<M: State>(&self) -> bool {
        let size = if self.is_earlier() { M::EARLIER_PAYLOAD_SIZE } else { M::PAYLOAD_SIZE };
        self.header.has_shape_of::<M>() && self.payload.len() == size
    }
}
