//! Stack depth, by painting the free stack and finding the deepest word overwritten.

use crate::{cpu, fail};

const PAINT: u32 = 0xC5AC_CE55;

unsafe extern "C" {
    /// The lowest address of the stack, from the linker script.
    static mut _stack_end: u32;
}

/// Measures how many bytes of stack `region` writes to, from its first frame to its deepest word.
///
/// A region that overflows the stack stops the program with a failure.
#[inline(never)]
pub fn stack_bytes(region: impl FnOnce()) -> u32 {
    let bottom = &raw mut _stack_end;
    // SAFETY: nothing lives between the end of the stack and the stack pointer, and no interrupt
    // is enabled.
    let top = unsafe { cpu::fill_to_stack_pointer(bottom, PAINT) };
    in_own_frame(region);

    let mut deepest = bottom;
    // SAFETY: the word is aligned and inside the range just painted.
    while deepest < top && unsafe { deepest.read_volatile() } == PAINT {
        deepest = deepest.wrapping_add(1);
    }
    if deepest == bottom {
        fail("the stack overflowed\n");
    }
    (top.addr() - deepest.addr()) as u32
}

/// Keeps the region's locals out of the caller's frame, which lies above the paint.
#[inline(never)]
fn in_own_frame(region: impl FnOnce()) {
    region();
}
