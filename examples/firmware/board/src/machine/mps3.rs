//! The instruction counter of the MPS3 AN547 (Cortex-M55): the free-running counter of its FPGA.

const COUNTER: *mut u32 = 0x5930_2018 as _;

#[inline(always)]
pub fn restart_counter() {
    // SAFETY: this is the counter's register, which nothing else uses.
    unsafe { COUNTER.write_volatile(0) }
}

/// Instructions since the restart. The counter does not flag a wrap, so only its lower half is trusted.
#[inline(always)]
pub fn read_counter() -> Option<u32> {
    // SAFETY: as above.
    let ticks = unsafe { COUNTER.read_volatile() };
    // A tick is 50 ns (20 MHz) and an instruction 128 ns (`shift=7`); round to the nearest.
    (ticks < 1 << 31).then_some(((u64::from(ticks) * 25 + 32) / 64) as u32)
}
