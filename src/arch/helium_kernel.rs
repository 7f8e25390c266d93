//! The squared exponential's loop in the vectors of the Cortex-M55 and M85.
//!
//! Vectors flush subnormal numbers to zero, so a value below about 1e-31 can differ from its twin's.

use super::squared_exponential::{COLUMNS, Constants, SUM};
use crate::scalar::SINGLE_DECAY;

/// Gathers one input of the four points, and squares its difference from x.
macro_rules! square {
    ($to:literal $input:literal) => {
        concat!(
            concat!("vldrw.u32 ", $to, ", [q4, #4 * ", $input, "]\n"),
            concat!("ldr {t}, [{x}, #4 * ", $input, "]\n"),
            concat!("vsub.f32 ", $to, ", ", $to, ", {t}\n"),
            concat!("vmul.f32 ", $to, ", ", $to, ", ", $to, "\n"),
            ".if {is_shared} == 0\n",
            concat!("ldr {t}, [{constants}, #4 * ", $input, "]\n"),
            concat!("vmul.f32 ", $to, ", ", $to, ", {t}\n"),
            ".endif",
        )
    };
}

/// Evaluates the kernel between x and four points, `count` times, as `run` in `cortex_m4_kernel.rs` does.
///
/// # Safety
/// D is at most 3, and the pointers cover `count` turns.
#[inline(always)]
pub(super) unsafe fn run<const D: usize, const IS_SHARED: bool, const JOB: u8>(
    constants: &mut Constants,
    x: *const f32,
    points: *const f32,
    data: *mut f32,
    count: usize,
) {
    if count == 0 {
        return;
    }
    // SAFETY: the caller vouches for the memory, and every register is declared or put back.
    unsafe {
        assembly!([
            // q4 holds the addresses of the four points, q5 the rounding constant, and q6
            // the mask of the table's index.
            "mov r0, #0",
            "vidup.u32 q4, r0, #4",
            "mov r0, #{inputs}",
            "vmul.i32 q4, q4, r0",
            "vadd.i32 q4, q4, {t}",
            "ldrd r0, r1, [{constants}, #12]",
            "vdup.32 q5, r0",
            // The caller may have a predicate in P0, and Rust has no way to declare that register. So it is kept in
            // place of the rounding constant, which has been read.
            "vstr p0, [{constants}, #12]",
            "vmov.i32 q6, #63",
            "ldrd r0, r2, [{constants}, #20]",
            "ldr r3, [{constants}]",
            "vldr s28, [{constants}, #28]",
            "2:",
            square!("q0" 0),
            ".if {inputs} > 1",
            square!("q1" 1),
            "vadd.f32 q0, q0, q1",
            ".endif",
            ".if {inputs} > 2",
            square!("q1" 2),
            "vadd.f32 q0, q0, q1",
            ".endif",
            ".if {is_shared}",
            "vmul.f32 q0, q0, r3",
            ".endif",

            // Round to whole steps, and look up their power of two.
            "vsub.f32 q1, q5, q0",
            "vand q2, q1, q6",
            "vldrw.u32 q3, [{table}, q2, uxtw #2]",
            "vshl.i32 q2, q1, #17",
            "vadd.i32 q3, q3, q2",

            // power + power · rest · (c₁ + rest · c₂), or zero on underflow, times the variance.
            "vsub.f32 q2, q5, q1",
            "vsub.f32 q0, q2, q0",
            "vmul.f32 q2, q0, r0",
            "vadd.f32 q2, q2, r1",
            "vmul.f32 q0, q0, q3",
            "vmul.f32 q0, q0, q2",
            "vadd.f32 q0, q0, q3",
            "vpt.s32 le, q1, {underflow}",
            "vmovt.i32 q0, #0",
            "vmul.f32 q0, q0, r2",
            ".if {sum}",
            "vldrw.u32 q1, [{data}], #16",
            "vmul.f32 q0, q0, q1",
            "vadd.f32 s28, s28, s0", "vadd.f32 s28, s28, s1", "vadd.f32 s28, s28, s2", "vadd.f32 s28, s28, s3",
            ".else",
            "vstrw.32 q0, [{data}], #16",
            ".endif",
            ".if {columns}",
            "add {x}, #4 * {inputs}",
            ".else",
            "mov {t}, #16 * {inputs}",
            "vadd.i32 q4, q4, {t}",
            ".endif",
            "subs {count}, #1",
            "bne 2b",
            "vstr s28, [{constants}, #28]",
            "vldr p0, [{constants}, #12]",
            ]
            inputs = const D,
            is_shared = const IS_SHARED as u8,
            sum = const (JOB == SUM) as u8,
            columns = const (JOB == COLUMNS) as u8,
            x = inout(reg) x => _,
            t = inout(reg) points => _,
            data = inout(reg) data => _,
            count = inout(reg) count => _,
            constants = in(reg) core::ptr::from_mut(constants),
            table = in(reg) SINGLE_DECAY.table.as_ptr(),
            underflow = in(reg) SINGLE_DECAY.underflow,
            out("r0") _, out("r1") _, out("r2") _, out("r3") _,
            out("d0") _, out("d1") _, out("d2") _, out("d3") _, out("d4") _, out("d5") _, out("d6") _, out("d7") _,
            out("d8") _, out("d9") _, out("d10") _, out("d11") _, out("d12") _, out("d13") _, out("d14") _,
            options(nostack),
        );
    }
}
