//! What depends on the instruction set, for RV32.

use core::arch::asm;

pub use riscv_rt::entry;

/// Executes exactly `spin_length(TURNS)` instructions.
#[inline(always)]
pub fn spin<const TURNS: u32>() {
    // SAFETY: only the declared register changes.
    unsafe {
        asm!(
            "lui t0, %hi({turns})",
            "addi t0, t0, %lo({turns})",
            "2: addi t0, t0, -1",
            "bnez t0, 2b",
            turns = const TURNS,
            out("t0") _,
            options(nostack),
        );
    }
}

pub const fn spin_length(turns: u32) -> u32 {
    2 + 2 * turns
}

/// Writes `word` from `bottom` up to the stack pointer, which it returns. Compiled Rust could
/// keep a frame of its own in that range.
///
/// # Safety
/// The range must be aligned, unused and not empty.
#[inline(always)]
pub unsafe fn fill_to_stack_pointer(bottom: *mut u32, word: u32) -> *mut u32 {
    let top;
    // SAFETY: the caller vouches for the range.
    unsafe {
        asm!(
            "2: sw {word}, 0({cursor})",
            "addi {cursor}, {cursor}, 4",
            "bltu {cursor}, sp, 2b",
            cursor = inout(reg) bottom => top,
            word = in(reg) word,
        );
    }
    top
}

/// The default handler spins, which would hang QEMU.
#[unsafe(export_name = "ExceptionHandler")]
extern "C" fn exception(_: &riscv_rt::TrapFrame) -> ! {
    crate::fail("unhandled exception\n")
}
