//! The loops over a factor in panels, on the Cortex-M4F. `linalg::panels` has the layout.
//!
//! Each does nothing and returns `None` unless the scalar is `f32` and the slices are long enough.

use super::{as_type, as_type_mut, has_panels};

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

/// Does forward substitution for four right-hand sides, as its twin `linalg::solve::forward` does. `lower` must be
/// exactly the panels of `x`.
#[inline(always)]
pub(crate) fn forward_four<T: 'static>(lower: &[T], x: &mut [[[T; 4]; 4]]) -> Option<()> {
    let (lower, x) = (as_type::<T, f32>(lower)?, as_type_mut::<_, [[f32; 4]; 4]>(x)?);
    has_panels(lower, x.len())?;
    let x = x.as_mut_ptr_range();
    /// Subtracts an entry of the factor times a solved row from each of some rows. s16 to s19 take the products.
    macro_rules! eliminate {
        ($solved:tt from $($row:tt by $entry:literal),*) => {
            concat!($(
                four!("vmul" [16 17 18 19] [$entry $entry $entry $entry] $solved),
                four!("vsub" $row $row [16 17 18 19]),
            )*)
        };
    }
    // SAFETY: as in `forward`.
    unsafe {
        with_floats!([
            // s0 to s15 are the four rows that are being solved.
            "vldmia {rows}, {{s0-s15}}",
            "b 4f",
            "2:",
            "vldmia {rows}, {{s0-s15}}",
            "mov {solved}, {first}",
            // Each turn takes two columns.
            "3:",
            "vldmia {lower}!, {{s20-s27}}",
            "vldmia {solved}!, {{s28-s31}}",
            eliminate!([28 29 30 31] from [0 1 2 3] by 20, [4 5 6 7] by 21, [8 9 10 11] by 22, [12 13 14 15] by 23),
            "vldmia {solved}!, {{s28-s31}}",
            eliminate!([28 29 30 31] from [0 1 2 3] by 24, [4 5 6 7] by 25, [8 9 10 11] by 26, [12 13 14 15] by 27),
            "cmp {solved}, {rows}",
            "bne 3b",

            // Solve the corner.
            "4:",
            "vldmia {lower}!, {{s20-s25}}",
            eliminate!([0 1 2 3] from [4 5 6 7] by 21, [8 9 10 11] by 22, [12 13 14 15] by 23),
            eliminate!([4 5 6 7] from [8 9 10 11] by 24, [12 13 14 15] by 25),
            eliminate!([8 9 10 11] from [12 13 14 15] by 20),
            "vstmia {rows}!, {{s0-s15}}",
            "cmp {rows}, {end}",
            "bne 2b",
            ]
            lower = inout(reg) lower.as_ptr() => _,
            rows = inout(reg) x.start => _,
            first = in(reg) x.start,
            end = in(reg) x.end,
            solved = out(reg) _,
            out("d12") _, out("d13") _, out("d14") _, out("d15") _,
        );
    }
    Some(())
}
