//! A record of any version, checked and split into its parts.

use super::State;
use super::bytes::Reader;
use super::header::{DESCRIBED, Header, NEWEST, PLAIN, fingerprint};
use super::record::DESCRIPTION_SIZE;
use crate::error::{Error, Result, ensure};
use crate::scalar::Real;

/// A record of a larger model is refused, so that no size computed from it overflows 32 bits.
const LARGEST_CAPACITY: usize = 8192;

/// What some model saved. Unnameable outside.
#[derive(Clone, Copy)]
#[allow(missing_debug_implementations, reason = "it is unnameable outside")]
pub struct Saved<'a> {
    pub(super) header: Header,
    pub(super) is_small: bool,
    /// Whether the readings were learnt with a noise that `Robust` estimated, and not with the model's.
    pub(super) has_learnt_noise: bool,
    /// The bits of the scalar that [`shift`](Self::shift) gives.
    pub(super) shift_bits: u64,
    /// `None` in version 1, as the `notes` are.
    pub(super) layout: Option<u32>,
    pub(super) notes: Option<Reader<'a>>,
    /// Empty unless they were asked for.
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

    /// Whether it is of a version before the newest, and so lacks some numbers.
    pub(super) fn is_earlier(&self) -> bool {
        self.header.version < NEWEST
    }

    /// What is to be added to every reading that it holds.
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

    /// Clears a `model` that has read from a flash which failed meanwhile.
    pub(super) fn check_source(&self, model: &mut impl State) -> Result<()> {
        ensure(!self.payload.has_failed(), Error::Corrupt).inspect_err(|_| model.clear_state())
    }

    pub(super) fn fits<M: State>(&self, model: &M) -> bool {
        self.check_fit(model).is_ok()
    }

    /// Checks that it is of the kind and the size of `M`, and returns its notes. Earlier versions may have
    /// fewer, and those then read as zeros.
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
