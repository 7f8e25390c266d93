//! What a full model does with one more reading.

use super::ranking::{Precisions, Ranking};
use crate::scalar::Real;
use core::fmt::Debug;

/// What a full [`ExactGp`](super::ExactGp) does with one more reading.
pub trait WhenFull: Policy + Copy + Debug {}

/// Seals [`WhenFull`], because other crates cannot name it.
pub trait Policy {
    const EVICTION: Eviction;
    type Ranking<T: Real, const N: usize>: Ranking<T, N>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Eviction {
    Never,
    Oldest,
    LeastInformative,
}

macro_rules! policies {
    ($($(#[$doc:meta])* $policy:ident => $eviction:ident, $ranking:ty;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $policy {}

        impl WhenFull for $policy {}

        impl Policy for $policy {
            const EVICTION: Eviction = Eviction::$eviction;
            type Ranking<T: Real, const N: usize> = $ranking;
        }
    )*};
}

policies! {
    /// The policy of a [`Gp`](super::Gp).
    Refuse => Never, ();
    /// The policy of a [`Window`](super::Window).
    DropOldest => Oldest, ();
    /// The policy of an [`InformativeWindow`](super::InformativeWindow).
    DropLeastInformative => LeastInformative, Precisions<T, N>;
}
