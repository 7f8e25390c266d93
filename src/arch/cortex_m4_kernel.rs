//! The squared exponential's loop on the Cortex-M4F.
//!
//! | Registers | Hold |
//! |---|---|
//! | s0, s4, s8, s12 and the two after each | The four points, and then their differences from x |
//! | s16 to s18 | x |
//! | s19 to s26 | The [`Constants`] |
//! | s27 to s30 | The exponents, in steps of the table |

use super::squared_exponential::{COLUMNS, Constants, SUM};
use crate::scalar::SINGLE_DECAY;

/// Repeats one instruction for each of the four points. An operand lists its four registers.
macro_rules! four {
    ($instruction:literal [$($to:literal)*] [$($a:literal)*] [$($b:literal)*]) => {
        concat!($($instruction, ".f32 s", $to, ", s", $a, ", s", $b, "\n",)*)
    };
}

/// Squares the differences in one input, and weights them if each input has its own rate.
macro_rules! square {
    ($points:tt $x:tt $rate:tt) => {
        concat!(
            four!("vsub" $points $points [$x $x $x $x]),
            four!("vmul" $points $points $points),
            ".if {is_shared} == 0\n",
            four!("vmul" $points $points [$rate $rate $rate $rate]),
            ".endif",
        )
    };
}

/// If a point's exponent underflows, makes its value come out as zero.
macro_rules! zero_if_far {
    ($whole:literal $rounded:literal $steps:literal) => {
        concat!(
            concat!("cmp ", $whole, ", {underflow}\n", "ittt le\n"),
            concat!("vmovle.f32 s", $rounded, ", s22\n"),
            concat!("vsuble.f32 s", $steps, ", s22, s22\n"),
            concat!("movle ", $whole, ", {t}"),
        )
    };
}

/// Turns two rounded exponents into powers of two, by the table.
macro_rules! look_up {
    ($first:literal $second:literal) => {
        concat!(
            concat!("and {t}, ", $first, ", #63\n", "and {u}, ", $second, ", #63\n"),
            "ldr {t}, [{table}, {t}, lsl #2]\n ldr {u}, [{table}, {u}, lsl #2]\n",
            concat!("add ", $first, ", {t}, ", $first, ", lsl #17\n"),
            concat!("add ", $second, ", {u}, ", $second, ", lsl #17"),
        )
    };
}

/// Evaluates the kernel between x and four points, `count` times. With [`COLUMNS`] each turn takes the next x and keeps
/// the points. Otherwise it keeps x and takes the next four points. With [`SUM`] it reads weights from `data`, and
/// otherwise it writes the values there.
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
    // SAFETY: the caller vouches for the memory, and every register is declared.
    unsafe {
        assembly!([
            "push {{{t}}}",
            "vldmia {t}, {{s19-s26}}",
            ".if {columns} == 0",
            "vldmia {x}, {{s16-s{last_x}}}",
            ".endif",
            "2:",
            "vldmia {points}!, {{s0-s{last_0}}}",
            "vldmia {points}!, {{s4-s{last_4}}}",
            "vldmia {points}!, {{s8-s{last_8}}}",
            "vldmia {points}!, {{s12-s{last_12}}}",
            ".if {columns}",
            "vldmia {x}!, {{s16-s{last_x}}}",
            "sub {points}, #16 * {inputs}",
            ".endif",

            square!([0 4 8 12] 16 19),
            ".if {inputs} > 1",
            square!([1 5 9 13] 17 20),
            four!("vadd" [0 4 8 12] [0 4 8 12] [1 5 9 13]),
            ".endif",
            ".if {inputs} > 2",
            square!([2 6 10 14] 18 21),
            four!("vadd" [0 4 8 12] [0 4 8 12] [2 6 10 14]),
            ".endif",
            ".if {is_shared}",
            four!("vmul" [27 28 29 30] [0 4 8 12] [19 19 19 19]),
            ".else",
            "vmov.f32 s27, s0", "vmov.f32 s28, s4", "vmov.f32 s29, s8", "vmov.f32 s30, s12",
            ".endif",

            // Round to whole steps, and see whether any underflows.
            four!("vsub" [0 1 2 3] [22 22 22 22] [27 28 29 30]),
            "vmov {a}, {b}, s0, s1",
            "vmov {c}, {d}, s2, s3",
            "cmp {a}, {underflow}",
            "ittt gt",
            "cmpgt {b}, {underflow}", "cmpgt {c}, {underflow}", "cmpgt {d}, {underflow}",
            "ble 5f",
            "3:",
            look_up!("{a}" "{b}"),
            look_up!("{c}" "{d}"),
            "vmov s4, s5, {a}, {b}",
            "vmov s6, s7, {c}, {d}",

            // power + power · rest · (c₁ + rest · c₂), times the variance.
            four!("vsub" [0 1 2 3] [22 22 22 22] [0 1 2 3]),
            four!("vsub" [0 1 2 3] [0 1 2 3] [27 28 29 30]),
            four!("vmul" [8 9 10 11] [0 1 2 3] [24 24 24 24]),
            four!("vadd" [8 9 10 11] [8 9 10 11] [23 23 23 23]),
            four!("vmul" [0 1 2 3] [0 1 2 3] [4 5 6 7]),
            four!("vmul" [0 1 2 3] [0 1 2 3] [8 9 10 11]),
            four!("vadd" [0 1 2 3] [0 1 2 3] [4 5 6 7]),
            four!("vmul" [0 1 2 3] [0 1 2 3] [25 25 25 25]),
            "4:",
            ".if {sum}",
            "vldmia {data}!, {{s4-s7}}",
            "vmul.f32 s0, s0, s4", "vmul.f32 s1, s1, s5", "vadd.f32 s26, s26, s0",
            "vmul.f32 s2, s2, s6", "vadd.f32 s26, s26, s1",
            "vmul.f32 s3, s3, s7", "vadd.f32 s26, s26, s2",
            "subs {count}, #1",
            "vadd.f32 s26, s26, s3",
            ".else",
            "vstmia {data}!, {{s0-s3}}",
            "subs {count}, #1",
            ".endif",
            "bne 2b",
            "b 6f",

            // Some of the points are far away. If all are, there is nothing to compute.
            "5:",
            "cmp {a}, {underflow}",
            "ittt le",
            "cmple {b}, {underflow}", "cmple {c}, {underflow}", "cmple {d}, {underflow}",
            "bgt 7f",
            four!("vsub" [0 1 2 3] [22 22 22 22] [22 22 22 22]),
            "b 4b",
            "7:",
            // These whole steps cancel the exponent of the table's first entry.
            "mov {t}, #{cancelling}",
            zero_if_far!("{a}" 0 27),
            zero_if_far!("{b}" 1 28),
            zero_if_far!("{c}" 2 29),
            zero_if_far!("{d}" 3 30),
            "b 3b",

            "6:",
            "pop {{{t}}}",
            ".if {sum}",
            "vstr s26, [{t}, #28]",
            ".endif",
            ]
            cancelling = const 1.0_f32.to_bits().wrapping_neg() >> 17,
            inputs = const D,
            is_shared = const IS_SHARED as u8,
            sum = const (JOB == SUM) as u8,
            columns = const (JOB == COLUMNS) as u8,
            last_0 = const (D - 1) % 3,
            last_4 = const (D - 1) % 3 + 4,
            last_8 = const (D - 1) % 3 + 8,
            last_12 = const (D - 1) % 3 + 12,
            last_x = const (D - 1) % 3 + 16,
            x = inout(reg) x => _,
            points = inout(reg) points => _,
            data = inout(reg) data => _,
            count = inout(reg) count => _,
            table = in(reg) SINGLE_DECAY.table.as_ptr(),
            underflow = in(reg) SINGLE_DECAY.underflow,
            t = inout(reg) core::ptr::from_mut(constants) => _,
            u = out(reg) _, a = out(reg) _, b = out(reg) _, c = out(reg) _, d = out(reg) _,
            out("d0") _, out("d1") _, out("d2") _, out("d3") _, out("d4") _, out("d5") _, out("d6") _, out("d7") _,
            out("d8") _, out("d9") _, out("d10") _, out("d11") _, out("d12") _, out("d13") _, out("d14") _, out("d15") _,
        );
    }
}
