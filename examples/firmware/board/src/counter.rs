//! Exact instruction counts. They are not cycles: QEMU charges every instruction the same.

use core::hint::black_box;
use core::sync::atomic::{Ordering::SeqCst, compiler_fence};

use crate::{cpu, fail, machine};

/// Counts the instructions that `region` executes. Calls do not nest.
///
/// Pass inputs and results through [`core::hint::black_box`], or the compiler may move the work
/// out of the region. A region too long for the counter (over half a billion instructions) stops the
/// program with a failure.
#[inline(always)]
pub fn instructions(region: impl FnOnce()) -> u32 {
    with_overhead(region).saturating_sub(overhead())
}

/// Checks [`instructions`] on loops of known length. It fails when QEMU runs without the
/// `-icount` setting that the machine's timer is scaled for.
#[must_use]
pub fn counter_is_exact() -> bool {
    #[inline(never)]
    fn exact<const TURNS: u32>() -> bool {
        instructions(cpu::spin::<TURNS>) == cpu::spin_length(TURNS)
    }
    // Several short loops end at different phases of the timer's tick. The longest would wrap a
    // 24-bit timer such as SysTick.
    exact::<1>() && exact::<2>() && exact::<3>() && exact::<1_021>() && exact::<5_000_011>()
}

#[inline(always)]
fn with_overhead(region: impl FnOnce()) -> u32 {
    start();
    region();
    stop()
}

#[inline(never)]
fn overhead() -> u32 {
    // A tail call to `stop` would put this function's epilogue inside the count.
    black_box(with_overhead(|| {}))
}

// Never inlined, so that the same instructions surround every region, and a trace can find it.
#[inline(never)]
fn start() {
    machine::restart_counter();
    compiler_fence(SeqCst);
}

#[inline(never)]
fn stop() -> u32 {
    compiler_fence(SeqCst);
    machine::read_counter().unwrap_or_else(|| fail("the instruction counter overflowed\n"))
}
