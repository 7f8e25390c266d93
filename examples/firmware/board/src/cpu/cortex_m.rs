//! What depends on the instruction set, in the Thumb subset that the M0 and the M4 share.

use core::arch::asm;

pub use cortex_m_rt::entry;

/// Executes exactly `spin_length(TURNS)` instructions.
#[inline(always)]
pub fn spin<const TURNS: u32>() {
    // SAFETY: only the declared register and the flags change.
    unsafe {
        asm!(
            "movs r0, #{high}",
            "lsls r0, r0, #8",
            "adds r0, #{middle}",
            "lsls r0, r0, #8",
            "adds r0, #{low}",
            "2: subs r0, #1",
            "bne 2b",
            high = const TURNS >> 16,
            middle = const (TURNS >> 8) & 0xFF,
            low = const TURNS & 0xFF,
            out("r0") _,
            options(nostack),
        );
    }
}

pub const fn spin_length(turns: u32) -> u32 {
    5 + 2 * turns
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
            "mov r2, sp",
            "2: stmia r0!, {{r1}}",
            "cmp r0, r2",
            "blo 2b",
            inout("r0") bottom => _,
            in("r1") word,
            out("r2") top,
        );
    }
    top
}

/// The default handler spins, which would hang QEMU.
#[cortex_m_rt::exception(trampoline = false)]
unsafe fn HardFault() -> ! {
    crate::fail("hard fault\n")
}
