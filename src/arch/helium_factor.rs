//! Forward substitution in the vectors of the Cortex-M55 and M85.

use super::{as_type, as_type_mut, has_panels};

/// Subtracts x times the next column of a tile from q0.
macro_rules! subtract {
    ($x:literal) => {
        concat!(
            "vldrw.u32 q1, [{lower}], #16\n",
            "vmul.f32 q1, q1, ",
            $x,
            "\n",
            "vsub.f32 q0, q0, q1"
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
        assembly!([
            // q0 is the four rows that are being solved, and s15 the sum of their squares.
            "vldr s15, [{form}]",
            "vldrw.u32 q0, [{rows}]",
            "b 4f",
            "2:",
            "vldrw.u32 q0, [{rows}]",
            "mov {solved}, {first}",
            "3:",
            "ldm {solved}!, {{r0-r3}}",
            subtract!("r0"), subtract!("r1"), subtract!("r2"), subtract!("r3"),
            "cmp {solved}, {rows}",
            "bne 3b",

            // The corner.
            "4:",
            "vldmia {lower}!, {{s4-s9}}",
            "vmls.f32 s1, s5, s0", "vmls.f32 s2, s6, s0", "vmls.f32 s3, s7, s0",
            "vmls.f32 s2, s8, s1", "vmls.f32 s3, s9, s1", "vmls.f32 s3, s4, s2",
            "vldrw.u32 q1, [{reciprocals}], #16",
            "vmul.f32 q1, q1, q0",
            "vmla.f32 s15, s4, s0", "vmla.f32 s15, s5, s1", "vmla.f32 s15, s6, s2", "vmla.f32 s15, s7, s3",
            "vstrw.32 q0, [{rows}], #16",
            "cmp {rows}, {end}",
            "bne 2b",
            "vstr s15, [{form}]",
            ]
            lower = inout(reg) lower.as_ptr() => _,
            reciprocals = inout(reg) reciprocals.as_ptr() => _,
            rows = inout(reg) x.start => _,
            first = in(reg) x.start,
            end = in(reg) x.end,
            form = in(reg) &raw mut form,
            solved = out(reg) _,
            out("r0") _, out("r1") _, out("r2") _, out("r3") _,
            out("d0") _, out("d1") _, out("d2") _, out("d3") _, out("d4") _, out("d7") _,
            options(nostack),
        );
    }
    Some(form)
}
