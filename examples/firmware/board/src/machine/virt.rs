//! The instruction counter of the RISC-V `virt` machine: `minstret`, which QEMU advances once an
//! instruction under `shift=0`.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use riscv::register::{minstret, minstreth};

static START_LOW: AtomicU32 = AtomicU32::new(0);
static START_HIGH: AtomicU32 = AtomicU32::new(0);

#[inline(always)]
pub fn restart_counter() {
    START_HIGH.store(minstreth::read() as u32, Relaxed);
    START_LOW.store(minstret::read() as u32, Relaxed);
}

/// Instructions since the restart, unless they may not fit in 32 bits.
#[inline(always)]
pub fn read_counter() -> Option<u32> {
    // `read64` retries when the low word carries, which would change the overhead. A carry
    // between these separate reads can only raise a false alarm.
    let low = minstret::read() as u32;
    let high = minstreth::read() as u32;
    let (count, borrow) = low.overflowing_sub(START_LOW.load(Relaxed));
    (high.wrapping_sub(START_HIGH.load(Relaxed)) == u32::from(borrow)).then_some(count)
}
