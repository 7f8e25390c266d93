//! The buffers of factors and of the vectors that they work on.
//!
//! On stable Rust an array's length cannot be N + 3 or N(N + 1)/2, so these are structs of arrays
//! that are viewed as slices.

#![allow(unsafe_code)]

use super::slices::packed_len;
use crate::scalar::Real;

/// The number of rows in a panel of a [`PanelFactor`](super::PanelFactor). Four sums and their
/// operands fit the registers of a Cortex-M4F.
pub(crate) const PANEL_ROWS: usize = 4;

/// The most rows that rounding up to whole panels can add.
const PADDING: usize = PANEL_ROWS - 1;

/// Room for N items rounded up to whole panels.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Padded<X, const N: usize>([X; N], [X; PADDING]);

impl<X: Copy, const N: usize> Padded<X, N> {
    #[inline(always)]
    pub const fn filled(item: X) -> Self {
        Self([item; N], [item; PADDING])
    }

    /// Creates a buffer of these items, with `blank` as the padding.
    pub const fn new(items: [X; N], blank: X) -> Self {
        Self(items, [blank; PADDING])
    }

    /// Returns the N items without the padding.
    #[inline(always)]
    pub const fn head(&self) -> &[X; N] {
        &self.0
    }
}

impl<T: Real, const N: usize> Padded<T, N> {
    pub const ZERO: Self = Self::filled(T::ZERO);

    /// Returns the vector that is 1 at `index`, and zero elsewhere.
    pub fn unit(index: usize) -> Self {
        let mut unit = Self::ZERO;
        unit.0.get_mut(index).into_iter().for_each(|one| *one = T::ONE);
        unit
    }
}

/// R right-hand sides of a factor's system, as one `[T; R]` for each of its rows. A plain vector is
/// one right-hand side.
pub(crate) trait RightSides<T, const N: usize, const R: usize> {
    fn rows_mut(&mut self) -> &mut [[T; R]];
}

impl<T: Real, const N: usize> RightSides<T, N, 1> for Padded<T, N> {
    #[inline(always)]
    fn rows_mut(&mut self) -> &mut [[T; 1]] {
        self.as_chunks_mut().0
    }
}

impl<T: Real, const N: usize, const R: usize> RightSides<T, N, R> for Padded<[T; R], N> {
    #[inline(always)]
    fn rows_mut(&mut self) -> &mut [[T; R]] {
        self
    }
}

/// Room for N(N + 1)/2 scalars, which are exactly N(N + 1) half-width words.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct HalfSquare<T: Real, const N: usize>([T; 0], [[T::Half; N]; N], [T::Half; N]);

impl<T: Real, const N: usize> HalfSquare<T, N> {
    pub const ZERO: Self = Self([], [[T::HALF_ZERO; N]; N], [T::HALF_ZERO; N]);
}

/// Room for N(N + 1)/2 integers of 32 bits, which are exactly N(N + 1) half-width words.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct WordTriangle<X, const N: usize>([X; 0], [[u16; N]; N], [u16; N]);

impl<const N: usize> WordTriangle<i32, N> {
    pub const ZERO: Self = Self([], [[0; N]; N], [0; N]);
}

/// Room for the entries below the diagonal of a [`Padded`] number of rows.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Panels<T: Real, const N: usize>(
    HalfSquare<T, N>,
    [[T; N]; PADDING - 1],
    [T; packed_len(PADDING - 1)],
);

impl<T: Real, const N: usize> Panels<T, N> {
    pub const ZERO: Self =
        Self(HalfSquare::ZERO, [[T::ZERO; N]; PADDING - 1], [T::ZERO; packed_len(PADDING - 1)]);
}

/// Returns the number of scalars in the [`Panels`] of this many rows.
const fn panels_len(rows: usize) -> usize {
    packed_len(rows + PADDING - 1)
}

/// Lets a buffer be used as a slice. The buffer must be `repr(C)`, aligned as its items, and
/// consist of `$len` valid items without padding. Any bits are both a valid float and two halves.
macro_rules! slice_of {
    ([$($generics:tt)*] $buffer:ty, $item:ty, $len:expr) => {
        impl<$($generics)*> $buffer {
            #[inline(always)]
            pub const fn items_mut(&mut self) -> &mut [$item] {
                // SAFETY: as in `deref`, and the borrow is exclusive.
                unsafe { core::slice::from_raw_parts_mut(core::ptr::from_mut(self).cast(), $len) }
            }
        }

        impl<$($generics)*> core::ops::Deref for $buffer {
            type Target = [$item];

            #[inline(always)]
            fn deref(&self) -> &[$item] {
                const { assert!(size_of::<Self>() == $len * size_of::<$item>()) };
                // SAFETY: the macro's contract, whose size is asserted above.
                unsafe { core::slice::from_raw_parts(core::ptr::from_ref(self).cast(), $len) }
            }
        }

        impl<$($generics)*> core::ops::DerefMut for $buffer {
            #[inline(always)]
            fn deref_mut(&mut self) -> &mut [$item] {
                self.items_mut()
            }
        }

        impl<$($generics)*> core::fmt::Debug for $buffer where $item: core::fmt::Debug {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                (**self).fmt(f)
            }
        }

        impl<$($generics)*> PartialEq for $buffer where $item: PartialEq {
            fn eq(&self, other: &Self) -> bool {
                **self == **other
            }
        }
    };
}
pub(super) use slice_of;

slice_of!([X, const N: usize] Padded<X, N>, X, N + PADDING);
slice_of!([T: Real, const N: usize] HalfSquare<T, N>, T, packed_len(N));
slice_of!([X, const N: usize] WordTriangle<X, N>, X, packed_len(N));
slice_of!([T: Real, const N: usize] Panels<T, N>, T, panels_len(N));
