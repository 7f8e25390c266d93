//! All the instructions that are particular to a processor. `build.rs` says which apply.
//!
//! Each routine has a portable twin, which its caller falls back on, and gives the same bits.
//! `examples/firmware/src/bin/twins` checks that on the emulated chips.
//!
//! On the Cortex-M4F the compiler picks the fewest instructions, and not the fewest cycles. It loads floats
//! singly at two cycles each, where n in a row take n + 1. It fuses a product and a sum into three cycles,
//! where apart they take two. And it stalls for a cycle on each result that it needs at once. The assembly
//! avoids all three by working on four rows or points at a time.
//!
//! Stable Rust cannot hand a float register to assembly on these targets, so floats pass through memory.

#![allow(unsafe_code)]

#[cfg(arm_fpu)]
#[macro_use]
mod declared;

/// Repeats one instruction four times. An operand lists its four registers.
#[cfg(cortex_m4)]
macro_rules! four {
    ($instruction:literal [$($to:literal)*] [$($a:literal)*] [$($b:literal)*]) => {
        concat!($($instruction, ".f32 s", $to, ", s", $a, ", s", $b, "\n",)*)
    };
}

#[cfg(any(cortex_m4, helium))]
#[cfg_attr(cortex_m4, path = "cortex_m4_factor.rs")]
#[cfg_attr(helium, path = "helium_factor.rs")]
pub(crate) mod factor;
#[cfg(any(cortex_m4, helium))]
#[cfg_attr(cortex_m4, path = "cortex_m4_kernel.rs")]
#[cfg_attr(helium, path = "helium_kernel.rs")]
mod kernel_loop;
#[cfg(cortex_m4)]
#[path = "cortex_m4_remove.rs"]
pub(crate) mod remove;
#[cfg(any(cortex_m4, helium))]
pub(crate) mod squared_exponential;
pub(crate) mod wide;

/// A request to evaluate a kernel at many `points`. Other crates cannot name this type.
#[derive(Debug)]
pub enum Batch<'a, X, T> {
    /// Writes k(x, point) for each point.
    Row { x: &'a X, points: &'a [X], row: &'a mut [T] },
    /// Writes the sum of weight · k(x, point), from zero and in order.
    Sum { x: &'a X, points: &'a [X], weights: &'a [T], sum: &'a mut T },
    /// Writes k(x, point) for each point and each x of the `four`.
    Columns { four: &'a [X; 4], points: &'a [X], columns: &'a mut [[T; 4]] },
}

/// Returns the square root, correctly rounded. In `no_std`, Rust would not use the FPU's own instruction.
#[inline(always)]
pub(crate) fn sqrt(value: f32) -> f32 {
    let root;
    // SAFETY: it touches only the registers that it declares, and the target has these instructions.
    #[cfg(arm_fpu)]
    unsafe {
        assembly!([
            "vmov s15, {bits}",
            "vsqrt.f32 s15, s15",
            "vmov {bits}, s15",
            ]
            bits = inout(reg) value => root,
            out("s15") _,
            options(pure, nomem, nostack),
        );
    }
    // SAFETY: as above.
    #[cfg(riscv_fpu)]
    unsafe {
        core::arch::asm!("fsqrt.s {}, {}", lateout(freg) root, in(freg) value, options(pure, nomem, nostack));
    }
    #[cfg(not(any(arm_fpu, riscv_fpu)))]
    {
        root = libm::sqrtf(value);
    }
    root
}

/// Returns the items as a slice of `B`, if `A` is `B`. The test is decided at compile time.
#[cfg(any(cortex_m4, helium))]
#[inline(always)]
fn as_type<A: 'static, B: 'static>(items: &[A]) -> Option<&[B]> {
    let is_same = core::any::TypeId::of::<A>() == core::any::TypeId::of::<B>();
    // SAFETY: the types are the same.
    is_same.then(|| unsafe { &*(core::ptr::from_ref(items) as *const [B]) })
}

#[cfg(any(cortex_m4, helium))]
#[inline(always)]
fn as_type_mut<A: 'static, B: 'static>(items: &mut [A]) -> Option<&mut [B]> {
    as_type::<A, B>(items)?;
    // SAFETY: as above.
    Some(unsafe { &mut *(core::ptr::from_mut(items) as *mut [B]) })
}

/// Whether `lower` is exactly this many panels, and at least one.
#[cfg(any(cortex_m4, helium))]
#[inline(always)]
fn has_panels(lower: &[f32], panels: usize) -> Option<()> {
    (panels > 0 && Some(lower.len()) == (8 * panels - 2).checked_mul(panels)).then_some(())
}
