//! Four floats at a time on the Cortex-M4F, which has no vectors. The twin is in `scalar::lanes`.
//!
//! Left alone, the compiler picks the fewest instructions, and not the fewest cycles:
//!
//! - It fuses a product and a sum into one instruction of three cycles, where the two take one each.
//! - It puts an instruction right behind the one whose result it needs, which stalls for a cycle.
//! - It loads floats singly at two cycles each, where n in a row take n + 1.

use core::arch::asm;

/// Defines `a op b` into fresh registers, and `a op= b` in place.
macro_rules! operations {
    ($($instruction:literal: $name:ident, $in_place:ident;)*) => {$(
        #[inline(always)]
        pub fn $name(a: [f32; 4], b: [f32; 4]) -> [f32; 4] {
            let mut c = [0.0; 4];
            // SAFETY: it touches only these registers.
            unsafe {
                asm!(
                    concat!($instruction, " {0}, {4}, {8}"),
                    concat!($instruction, " {1}, {5}, {9}"),
                    concat!($instruction, " {2}, {6}, {10}"),
                    concat!($instruction, " {3}, {7}, {11}"),
                    out(sreg) c[0], out(sreg) c[1], out(sreg) c[2], lateout(sreg) c[3],
                    in(sreg) a[0], in(sreg) a[1], in(sreg) a[2], in(sreg) a[3],
                    in(sreg) b[0], in(sreg) b[1], in(sreg) b[2], in(sreg) b[3],
                    options(pure, nomem, nostack),
                );
            }
            c
        }

        #[inline(always)]
        pub fn $in_place(mut a: [f32; 4], b: [f32; 4]) -> [f32; 4] {
            // SAFETY: as above.
            unsafe {
                asm!(
                    concat!($instruction, " {0}, {0}, {4}"),
                    concat!($instruction, " {1}, {1}, {5}"),
                    concat!($instruction, " {2}, {2}, {6}"),
                    concat!($instruction, " {3}, {3}, {7}"),
                    inout(sreg) a[0], inout(sreg) a[1], inout(sreg) a[2], inout(sreg) a[3],
                    in(sreg) b[0], in(sreg) b[1], in(sreg) b[2], in(sreg) b[3],
                    options(pure, nomem, nostack),
                );
            }
            a
        }
    )*};
}

operations! {
    "vadd.f32": add, add_assign;
    "vsub.f32": sub, sub_assign;
    "vmul.f32": mul, mul_assign;
}

/// Loads neighbouring floats into neighbouring registers, which have to be named.
macro_rules! load {
    ($from:expr, $range:literal: $($register:tt)*) => {{
        let mut values = [0.0; 16];
        let mut places = values.iter_mut();
        // SAFETY: the caller has checked that there is a float for each register.
        unsafe {
            asm!(
                concat!("vldmia {}, {{", $range, "}}"),
                in(reg) $from.as_ptr(),
                $(lateout($register) *places.next().unwrap_or(&mut 0.0),)*
                options(pure, readonly, nostack, preserves_flags),
            );
        }
        values
    }};
}

/// 4, 8, 12 or 16 floats from s0 on, and then zeros. `None` for any other number.
#[inline(always)]
pub fn load(from: &[f32]) -> Option<[f32; 16]> {
    Some(match from.len() {
        4 => load!(from, "s0-s3": "s0" "s1" "s2" "s3"),
        8 => load!(from, "s0-s7": "s0" "s1" "s2" "s3" "s4" "s5" "s6" "s7"),
        12 => load!(from, "s0-s11": "s0" "s1" "s2" "s3" "s4" "s5" "s6" "s7" "s8" "s9" "s10" "s11"),
        16 => {
            load!(from, "s0-s15": "s0" "s1" "s2" "s3" "s4" "s5" "s6" "s7" "s8" "s9" "s10" "s11" "s12" "s13" "s14" "s15")
        }
        _ => return None,
    })
}

/// Four floats, into registers that [`load`] leaves alone.
#[inline(always)]
pub fn load_aside(from: &[f32; 4]) -> [f32; 4] {
    let [a, b, c, d, ..] = load!(from, "s16-s19": "s16" "s17" "s18" "s19");
    [a, b, c, d]
}
