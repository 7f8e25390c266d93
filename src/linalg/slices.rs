//! Vectors and row-packed triangles as slices. A slice that is too short ends the work early, and causes no panic.

use crate::scalar::Real;
use core::iter;

/// Indexing that cannot panic, for an index that is in range although the compiler cannot see that it is.
pub(crate) trait At<X> {
    fn at(&self, index: usize) -> &X;
}

impl<X, const N: usize> At<X> for [X; N] {
    #[inline(always)]
    fn at(&self, index: usize) -> &X {
        &self[index.min(N.saturating_sub(1))]
    }
}

/// Returns the first `len` items, or all of them if there are fewer.
#[inline(always)]
pub(crate) fn front<X>(items: &[X], len: usize) -> &[X] {
    items.get(..len).unwrap_or(items)
}

#[inline(always)]
pub(crate) fn front_mut<X>(items: &mut [X], len: usize) -> &mut [X] {
    let len = len.min(items.len());
    &mut items[..len]
}

/// Returns the items from `start` up to `end`, or none if there are too few.
#[inline(always)]
pub(crate) fn span<X>(items: &[X], start: usize, end: usize) -> &[X] {
    items.get(start..end).unwrap_or_default()
}

#[inline(always)]
pub(crate) fn span_mut<X>(items: &mut [X], start: usize, end: usize) -> &mut [X] {
    items.get_mut(start..end).unwrap_or_default()
}

/// Keeps a short loop as it is written. On a chip the compiler would unroll it again, or make it a
/// call to `memmove`, which at these lengths costs kilobytes of flash and gains nothing.
#[inline(always)]
pub(crate) const fn keep_loop() {
    if cfg!(target_os = "none") {
        core::hint::black_box(());
    }
}

/// Writes zeros, without the call of `memclr` that a small program would have to link for it.
pub(crate) fn clear<T: Real>(values: &mut [T]) {
    for value in values {
        *value = T::ZERO;
        keep_loop();
    }
}

/// Copies as many items as the shorter slice has.
pub(crate) fn copy<X: Copy>(to: &mut [X], from: &[X]) {
    to.iter_mut().zip(from).for_each(|(to, &from)| *to = from);
}

/// Does what [`copy`] does, in blocks that a chip moves with a few instructions each. A chip's `memcpy` takes several
/// instructions for each word.
#[inline(always)]
pub(crate) fn copy_in_blocks<X: Copy>(to: &mut [X], from: &[X]) {
    if !cfg!(unroll_states) {
        return copy(to, from);
    }
    let (from, to) = (front(from, to.len()), front_mut(to, from.len()));
    let ((blocks, rest), (from_blocks, from_rest)) =
        (to.as_chunks_mut::<8>(), from.as_chunks::<8>());
    for (to, from) in blocks.iter_mut().zip(from_blocks) {
        *to = *from;
        keep_loop();
    }
    copy(rest, from_rest);
}

/// Moves each item but the first one place towards the front. Where speed counts it moves four in each turn of
/// its loop.
#[inline(always)]
pub(crate) fn shift_forward<X: Copy>(mut items: &mut [X]) {
    while cfg!(unroll_states)
        && let Some(five) = items.first_chunk_mut::<5>()
    {
        unroll!(for i in 0..4 {
            five[i] = five[i + 1]
        });
        items = core::mem::take(&mut items).get_mut(4..).unwrap_or_default();
        keep_loop();
    }
    while let [to, rest @ ..] = items
        && let Some(&from) = rest.first()
    {
        (*to, items) = (from, rest);
        keep_loop();
    }
}

/// Copies `from` to the front of `to`, and fills the rest with `blank`.
pub(crate) fn copy_and_fill<X: Copy>(to: &mut [X], from: &[X], blank: X) {
    for (index, to) in to.iter_mut().enumerate() {
        *to = from.get(index).copied().unwrap_or(blank);
    }
}

/// Returns Σ term(i) for i < D, as straight-line code for the few inputs that most kernels have.
#[inline(always)]
pub(crate) fn sum_over<T: Real, const D: usize>(term: impl Fn(usize) -> T) -> T {
    // Adding to −0 changes no bit, so the compiler drops the first addition.
    let mut sum = -T::ZERO;
    unroll!(for i in 0..D {
        sum += term(i)
    });
    (4..D).fold(sum, |sum, i| sum + term(i))
}

/// Visits the rows from `len − 1` down to 0, the last four as straight-line code. Code that `is_rare` stays a loop
/// in a build for size.
#[inline(always)]
pub(super) fn for_each_row(len: usize, is_rare: bool, mut visit: impl FnMut(usize)) {
    // Where floats are computed in software, each unrolled row takes hundreds of bytes.
    if is_rare && cfg!(all(optimize_for_size, not(arm_fpu), not(riscv_fpu))) {
        return (0..len).rev().for_each(|i| {
            visit(i);
            keep_loop();
        });
    }
    for i in (4..len).rev() {
        visit(i);
    }
    unroll!(for i in (0..len).rev() {
        visit(i)
    });
}

/// Returns aᵀb.
#[inline(always)]
pub(crate) fn dot<T: Real>(a: &[T], b: &[T]) -> T {
    a.iter().zip(b).map(|(&a, &b)| a * b).sum()
}

/// Returns aᵀb for each of the R columns of a.
#[inline(always)]
pub(crate) fn dots<T: Real, const R: usize>(a: &[[T; R]], b: &[T]) -> [T; R] {
    let mut sums = [-T::ZERO; R];
    for (row, &b) in a.iter().zip(b) {
        for v in 0..R {
            sums[v] += row[v] * b;
        }
    }
    sums
}

/// Returns Σ aᵢ²/variance, without forming a², which may overflow or underflow.
#[inline(always)]
pub(crate) fn squares_over<T: Real, const R: usize>(a: &[T; R], variance: T) -> T {
    sum_over::<T, R>(|v| a[v] / variance * a[v])
}

/// Adds `shift` to each of R values.
#[inline(always)]
pub(crate) fn shifted_by<T: Real, const R: usize>(mut values: [T; R], shift: T) -> [T; R] {
    for v in 0..R {
        values[v] += shift;
    }
    values
}

/// Returns Σ wᵢaᵢbᵢ, with the same bits if a and b swap, and without forming ab, which may overflow or underflow.
#[inline(always)]
pub(crate) fn weighted_dot<T: Real>(weights: impl Iterator<Item = T>, a: &[T], b: &[T]) -> T {
    let terms = a.iter().zip(b).zip(weights);
    terms.map(|((&a, &b), weight)| if a < b { a * weight * b } else { b * weight * a }).sum()
}

/// Adds multiple · terms to `sums`.
#[inline]
pub(crate) fn add_multiple<T: Real>(sums: &mut [T], multiple: T, terms: &[T]) {
    for (sum, &term) in sums.iter_mut().zip(terms) {
        *sum += multiple * term;
    }
}

/// Subtracts multiple · x from `sums`. This is one step of an elimination, for each of R right-hand sides.
#[inline(always)]
pub(super) fn subtract_multiple<T: Real, const R: usize>(
    sums: &mut [T; R],
    multiple: T,
    x: &[T; R],
) {
    for v in 0..R {
        sums[v] -= multiple * x[v];
    }
}

/// Returns the number of entries in the first `rows` rows of a triangle.
#[inline(always)]
pub(crate) const fn packed_len(rows: usize) -> usize {
    rows * (rows + 1) / 2
}

/// Lists the (row, column) of each entry of a triangle, row by row.
pub(crate) fn packed_positions(rows: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..rows).flat_map(|row| (0..row + 1).map(move |column| (row, column)))
}

/// Lists each row of a triangle, as its entries left of the diagonal and its diagonal entry.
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

#[inline(always)]
pub(crate) fn diagonal<X: Copy>(packed: &[X]) -> impl Iterator<Item = X> {
    rows(packed).map(|(_, &entry)| entry)
}
