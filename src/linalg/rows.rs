//! Walking a packed triangle, and slicing that cannot panic.

use core::iter;

/// The number of entries in the first `rows` rows.
#[inline(always)]
pub(crate) const fn packed_len(rows: usize) -> usize {
    rows * (rows + 1) / 2
}

/// At most the first `len` items.
#[inline(always)]
pub(crate) fn front<X>(items: &[X], len: usize) -> &[X] {
    items.get(..len).unwrap_or(items)
}

#[inline(always)]
pub(crate) fn front_mut<X>(items: &mut [X], len: usize) -> &mut [X] {
    let len = len.min(items.len());
    &mut items[..len]
}

/// The items from `start` up to `end`, or none if there are too few.
#[inline(always)]
pub(crate) fn span<X>(items: &[X], start: usize, end: usize) -> &[X] {
    items.get(start..end).unwrap_or_default()
}

#[inline(always)]
pub(crate) fn span_mut<X>(items: &mut [X], start: usize, end: usize) -> &mut [X] {
    items.get_mut(start..end).unwrap_or_default()
}

/// Each row, as its entries left of the diagonal and its diagonal entry.
#[inline(always)]
pub(crate) fn rows<X>(mut packed: &[X]) -> impl Iterator<Item = (&[X], &X)> {
    let mut len = 0;
    iter::from_fn(move || {
        len += 1;
        let (diagonal, row) = packed.split_off(..len)?.split_last()?;
        Some((row, diagonal))
    })
}

#[inline(always)]
pub(crate) fn rows_mut<X>(mut packed: &mut [X]) -> impl Iterator<Item = (&mut [X], &mut X)> {
    let mut len = 0;
    iter::from_fn(move || {
        len += 1;
        let (diagonal, row) = packed.split_off_mut(..len)?.split_last_mut()?;
        Some((row, diagonal))
    })
}

/// The diagonal: the reciprocal of each pivot.
#[inline(always)]
pub(crate) fn reciprocals<X: Copy>(packed: &[X]) -> impl Iterator<Item = X> {
    rows(packed).map(|(_, &reciprocal)| reciprocal)
}

/// `B` consecutive rows, split at the column where the first of them meets the diagonal.
pub(super) struct Panel<'a, X, const B: usize> {
    /// Equally long, and left of the diagonal.
    pub left: [&'a [X]; B],
    /// Row r of this triangle has r + 1 entries.
    pub corner: [&'a [X]; B],
}

impl<'a, X, const B: usize> Panel<'a, X, B> {
    /// Rows `first..first + B`.
    #[inline(always)]
    pub fn at(packed: &'a [X], first: usize) -> Option<Self> {
        let mut rest = packed.get(packed_len(first)..)?;
        let mut panel = Self { left: [&[]; B], corner: [&[]; B] };
        unroll!(for r in 0..B {
            panel.left[r] = rest.split_off(..first)?;
            panel.corner[r] = rest.split_off(..r + 1)?;
        });
        Some(panel)
    }
}
