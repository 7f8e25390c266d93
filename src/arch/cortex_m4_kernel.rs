//! The squared exponential's loop on the Cortex-M4F.
//!
//! | Registers | Hold |
//! |---|---|
//! | s0 to s11 | The four points, one after the other |
//! | s12 to s15 | The exponents in steps of the table, and then their powers of two |
//! | s16 to s18 | x |
//! | s19 to s26 | The [`Constants`] |
//! | s27 to s31 | Whatever is being worked on |

use super::squared_exponential::{COLUMNS, Constants, SUM};
use crate::scalar::SINGLE_DECAY;

/// Squares the differences in one input, and weights them if each input has its own rate.
macro_rules! square {
    ($to:tt $points:tt $x:tt $rate:tt) => {
        concat!(
            four!("vsub" $to $points [$x $x $x $x]),
            four!("vmul" $to $to $to),
            ".if {is_shared} == 0\n",
            four!("vmul" $to $to [$rate $rate $rate $rate]),
            ".endif\n",
        )
    };
}

/// Adds a further input's squares to the exponents.
macro_rules! add_square {
    ($points:tt $x:tt $rate:tt) => {
        concat!(
            square!([27 28 29 30] $points $x $rate),
            four!("vadd" [12 13 14 15] [12 13 14 15] [27 28 29 30]),
        )
    };
}

/// Replaces a rest with power · rest · (c₁ + rest · c₂). The instruction `meanwhile` fills a stall.
macro_rules! polynomial {
    ($rest:literal $power:literal $meanwhile:literal) => {
        concat!(
            concat!("vmul.f32 s31, s", $rest, ", s24\n"),
            concat!("vmul.f32 s", $rest, ", s", $rest, ", s", $power, "\n"),
            concat!("vadd.f32 s31, s31, s23\n", $meanwhile, "\n"),
            concat!("vmul.f32 s", $rest, ", s", $rest, ", s31"),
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
            ".if {columns}",
            "vldmia {points}, {{s0-s{last_of_points}}}",
            "2:",
            "vldmia {x}!, {{s16-s{last_of_x}}}",
            ".else",
            "vldmia {x}, {{s16-s{last_of_x}}}",
            "2:",
            "vldmia {points}!, {{s0-s{last_of_points}}}",
            ".endif",

            ".if {inputs} == 1",
            square!([12 13 14 15] [0 1 2 3] 16 19),
            ".elseif {inputs} == 2",
            square!([12 13 14 15] [0 2 4 6] 16 19),
            add_square!([1 3 5 7] 17 20),
            ".else",
            square!([12 13 14 15] [0 3 6 9] 16 19),
            add_square!([1 4 7 10] 17 20),
            add_square!([2 5 8 11] 18 21),
            ".endif",
            ".if {is_shared}",
            four!("vmul" [12 13 14 15] [12 13 14 15] [19 19 19 19]),
            ".endif",

            // Round to whole steps, and see whether any underflows.
            four!("vsub" [27 28 29 30] [22 22 22 22] [12 13 14 15]),
            "vmov {a}, {b}, s27, s28",
            "vmov {c}, {d}, s29, s30",
            "cmp {a}, {underflow}",
            "ittt gt",
            "cmpgt {b}, {underflow}", "cmpgt {c}, {underflow}", "cmpgt {d}, {underflow}",
            "ble 5f",
            "3:",
            look_up!("{a}" "{b}"),
            look_up!("{c}" "{d}"),

            // power + power · rest · (c₁ + rest · c₂), times the variance.
            four!("vsub" [27 28 29 30] [22 22 22 22] [27 28 29 30]),
            four!("vsub" [27 28 29 30] [27 28 29 30] [12 13 14 15]),
            "vmov s12, s13, {a}, {b}",
            polynomial!(27 12 "vmov s14, s15, {c}, {d}"),
            polynomial!(28 13 "vadd.f32 s27, s27, s12"),
            polynomial!(29 14 "vadd.f32 s28, s28, s13"),
            polynomial!(30 15 "vadd.f32 s29, s29, s14"),
            "vmul.f32 s27, s27, s25", "vadd.f32 s30, s30, s15",
            "vmul.f32 s28, s28, s25", "vmul.f32 s29, s29, s25", "vmul.f32 s30, s30, s25",
            "4:",
            ".if {sum}",
            "vldmia {data}!, {{s0-s3}}",
            "vmul.f32 s0, s27, s0", "vmul.f32 s1, s28, s1", "vadd.f32 s26, s26, s0",
            "vmul.f32 s2, s29, s2", "vadd.f32 s26, s26, s1",
            "vmul.f32 s3, s30, s3", "vadd.f32 s26, s26, s2",
            "subs {count}, #1",
            "vadd.f32 s26, s26, s3",
            ".else",
            "vstmia {data}!, {{s27-s30}}",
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
            four!("vsub" [27 28 29 30] [22 22 22 22] [22 22 22 22]),
            "b 4b",
            "7:",
            // These whole steps cancel the exponent of the table's first entry.
            "mov {t}, #{cancelling}",
            zero_if_far!("{a}" 27 12),
            zero_if_far!("{b}" 28 13),
            zero_if_far!("{c}" 29 14),
            zero_if_far!("{d}" 30 15),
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
            last_of_points = const 4 * ((D - 1) % 3) + 3,
            last_of_x = const (D - 1) % 3 + 16,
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
