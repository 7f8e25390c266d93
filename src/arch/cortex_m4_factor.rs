//! The loops over a factor in panels, on the Cortex-M4F. `linalg::panels` has the layout.
//!
//! Each does nothing and returns `None` unless the scalar is `f32` and the slices are long enough.

use super::{as_type, as_type_mut, has_panels};
use core::cell::Cell;

/// Subtracts entries · x from up to four sums. The entries are overwritten.
macro_rules! subtract {
    ([$($sum:literal)*] [$($entry:literal)*] $x:literal) => {
        concat!(
            $("vmul.f32 s", $entry, ", s", $entry, ", s", $x, "\n",)*
            $("vsub.f32 s", $sum, ", s", $sum, ", s", $entry, "\n",)*
        )
    };
}

/// Runs the lines with the first 24 float registers at their disposal.
macro_rules! with_floats {
    ($($body:tt)*) => {
        assembly!(
            $($body)*
            out("d0") _, out("d1") _, out("d2") _, out("d3") _, out("d4") _, out("d5") _,
            out("d6") _, out("d7") _, out("d8") _, out("d9") _, out("d10") _, out("d11") _,
            options(nostack),
        )
    };
}

/// Does forward substitution, as its twin `linalg::solve::forward` does. `lower` must be exactly the panels
/// of `x`, which is not empty.
#[inline(always)]
pub(crate) fn forward<T: Copy + 'static>(
    lower: &[T],
    reciprocals: &[T],
    x: &mut [[T; 4]],
    zero: T,
) -> Option<T> {
    let (lower, reciprocals) = (as_type::<T, f32>(lower)?, as_type::<T, f32>(reciprocals)?);
    let x = as_type_mut::<[T; 4], [f32; 4]>(x)?;
    has_panels(lower, x.len()).filter(|()| reciprocals.len() >= 4 * x.len())?;
    let (mut form, x) = (zero, x.as_mut_ptr_range());
    // SAFETY: the lengths were checked, and the registers are declared.
    unsafe {
        with_floats!([
            // s20 to s23 are the four rows that are being solved, and s24 the sum of their squares.
            "vldr s24, [{form}]",
            "vldmia {rows}, {{s20-s23}}",
            "b 4f",
            "2:",
            "vldmia {rows}, {{s20-s23}}",
            "mov {solved}, {first}",
            "3:",
            "vldmia {lower}!, {{s0-s15}}",
            "vldmia {solved}!, {{s16-s19}}",
            subtract!([20 21 22 23] [0 1 2 3] 16),
            subtract!([20 21 22 23] [4 5 6 7] 17),
            subtract!([20 21 22 23] [8 9 10 11] 18),
            subtract!([20 21 22 23] [12 13 14 15] 19),
            "cmp {solved}, {rows}",
            "bne 3b",

            // Solve the corner. The sum of squares is computed between its steps, to fill their stalls.
            "4:",
            "vldmia {lower}!, {{s0-s5}}",
            "vldmia {reciprocals}!, {{s8-s11}}",
            subtract!([21 22 23] [1 2 3] 20),
            subtract!([22 23] [4 5] 21),
            "vmul.f32 s0, s0, s22", "vmul.f32 s8, s8, s20", "vsub.f32 s23, s23, s0",
            "vmul.f32 s9, s9, s21", "vmul.f32 s10, s10, s22",
            "vmul.f32 s8, s8, s20", "vmul.f32 s9, s9, s21", "vadd.f32 s24, s24, s8",
            "vmul.f32 s10, s10, s22", "vadd.f32 s24, s24, s9",
            "vmul.f32 s11, s11, s23", "vadd.f32 s24, s24, s10", "vmul.f32 s11, s11, s23",
            "vstmia {rows}!, {{s20-s23}}",
            "vadd.f32 s24, s24, s11",
            "cmp {rows}, {end}",
            "bne 2b",
            "vstr s24, [{form}]",
            ]
            lower = inout(reg) lower.as_ptr() => _,
            reciprocals = inout(reg) reciprocals.as_ptr() => _,
            rows = inout(reg) x.start => _,
            first = in(reg) x.start,
            end = in(reg) x.end,
            form = in(reg) &raw mut form,
            solved = out(reg) _,
            out("s24") _,
        );
    }
    Some(form)
}

/// Does back substitution for one right-hand side, as its twin `linalg::solve::backward` does.
#[inline(always)]
pub(crate) fn backward<T: 'static>(lower: &[T], x: &mut [[T; 4]]) -> Option<()> {
    let (lower, x) = (as_type::<T, f32>(lower)?, as_type_mut::<[T; 4], [f32; 4]>(x)?);
    has_panels(lower, x.len())?;
    let x = x.as_mut_ptr_range();
    // SAFETY: as in `forward`.
    unsafe {
        with_floats!([
            // The corner solves s20 to s23, from the last row up.
            "2:",
            "vldmdb {lower}!, {{s0-s5}}",
            "vldmdb {rows}!, {{s20-s23}}",
            subtract!([22 21 20] [0 5 3] 23),
            subtract!([21 20] [4 2] 22),
            subtract!([20] [1] 21),
            "vstmia {rows}, {{s20-s23}}",
            "mov {sums}, {rows}",
            "cmp {rows}, {first}",
            "beq 4f",
            "3:",
            "vldmdb {lower}!, {{s0-s15}}",
            "vldmdb {sums}!, {{s16-s19}}",
            subtract!([16 17 18 19] [0 4 8 12] 20),
            subtract!([16 17 18 19] [1 5 9 13] 21),
            subtract!([16 17 18 19] [2 6 10 14] 22),
            subtract!([16 17 18 19] [3 7 11 15] 23),
            "cmp {sums}, {first}",
            "vstmia {sums}, {{s16-s19}}",
            "bne 3b",
            "b 2b",
            "4:",
            ]
            lower = inout(reg) lower.as_ptr_range().end => _,
            rows = inout(reg) x.end => _,
            first = in(reg) x.start,
            sums = out(reg) _,
        );
    }
    Some(())
}

/// sums[r] −= column[r] · x, for each column and its four x. The twin is `linalg::solve::eliminate`.
#[inline(always)]
pub(crate) fn eliminate_four<T: 'static>(sums: &mut [T], columns: &[T], x: &[T]) -> Option<()> {
    let sums: &mut [f32; 16] = as_type_mut(sums)?.first_chunk_mut()?;
    let (columns, x) = (as_type::<T, f32>(columns)?.as_chunks::<4>().0, as_type::<T, f32>(x)?);
    (!columns.is_empty() && x.len() >= 4 * columns.len()).then_some(())?;
    macro_rules! row {
        ([$($sum:literal)*] $entry:literal [$($x:literal)*]) => {
            concat!(
                row!(@products $entry [$($x)*] [16 17 18 19]),
                row!(@differences [$($sum)*] [16 17 18 19]),
            )
        };
        (@products $entry:literal [$($x:literal)*] [$($to:literal)*]) => {
            concat!($("vmul.f32 s", $to, ", s", $entry, ", s", $x, "\n",)*)
        };
        (@differences [$($sum:literal)*] [$($product:literal)*]) => {
            concat!($("vsub.f32 s", $sum, ", s", $sum, ", s", $product, "\n",)*)
        };
    }
    // SAFETY: as in `forward`.
    unsafe {
        with_floats!([
            "vldmia {sums}, {{s0-s15}}",
            "2:",
            "vldmia {columns}!, {{s20-s23}}",
            "vldmia {x}!, {{s24-s27}}",
            row!([0 1 2 3] 20 [24 25 26 27]),
            row!([4 5 6 7] 21 [24 25 26 27]),
            row!([8 9 10 11] 22 [24 25 26 27]),
            row!([12 13 14 15] 23 [24 25 26 27]),
            "cmp {columns}, {end}",
            "bne 2b",
            "vstmia {sums}, {{s0-s15}}",
            ]
            sums = in(reg) sums.as_mut_ptr(),
            columns = inout(reg) columns.as_ptr() => _,
            end = in(reg) columns.as_ptr_range().end,
            x = inout(reg) x.as_ptr() => _,
            out("d12") _, out("d13") _,
        );
    }
    Some(())
}

/// Applies the quick rotation to tiles, as its twin `linalg::remove::rotate_tiles` does. Each rotation is three floats,
/// of which only the first and the last are used.
#[inline(always)]
pub(crate) fn rotate_quickly<T: 'static, Rotation>(
    [targets, own, next]: [&[[[Cell<T>; 4]; 4]]; 3],
    rotations: &[[Rotation; 4]],
    leftovers: &mut [T; 4],
) -> Option<()> {
    let leftovers = as_type_mut::<T, f32>(leftovers)?;
    const { assert!(size_of::<Rotation>() == 3 * size_of::<T>()) };
    let count = targets.len();
    (count > 0 && own.len() >= count && next.len() >= count && rotations.len() >= count)
        .then_some(())?;
    // The entries are s1 to s4: three of this panel's rows, and the first of the next.
    macro_rules! column {
        () => {
            "vldmia {own}!, {{s0-s3}}
            vldr s4, [{next}]
            add {next}, #16
            vldmia {rotations}!, {{s5-s7}}
            vmul.f32 s8, s5, s1;    vmul.f32 s9, s5, s2;    vmul.f32 s10, s5, s3;   vmul.f32 s11, s5, s4
            vsub.f32 s12, s12, s8;  vsub.f32 s13, s13, s9;  vsub.f32 s14, s14, s10; vsub.f32 s15, s15, s11
            vmul.f32 s8, s7, s12;   vmul.f32 s9, s7, s13;   vmul.f32 s10, s7, s14;  vmul.f32 s11, s7, s15
            vadd.f32 s1, s1, s8;    vadd.f32 s2, s2, s9;    vadd.f32 s3, s3, s10;   vadd.f32 s4, s4, s11
            vstmia {targets}!, {{s1-s4}}"
        };
    }
    // SAFETY: as in `forward`. The targets are cells, so they may be written.
    unsafe {
        assembly!([
            "vldmia {leftovers}, {{s12-s15}}",
            "2:",
            column!(), column!(), column!(), column!(),
            "subs {count}, #1",
            "bne 2b",
            "vstmia {leftovers}, {{s12-s15}}",
            ]
            targets = inout(reg) targets.as_ptr() => _,
            own = inout(reg) own.as_ptr() => _,
            next = inout(reg) next.as_ptr() => _,
            rotations = inout(reg) rotations.as_ptr() => _,
            count = inout(reg) count => _,
            leftovers = in(reg) leftovers.as_mut_ptr(),
            out("d0") _, out("d1") _, out("d2") _, out("d3") _, out("d4") _, out("d5") _, out("d6") _, out("d7") _,
            options(nostack),
        );
    }
    Some(())
}
