//! The instruction counter of the MPS2 AN386 (Cortex-M4F): its first CMSDK timer, which has 32
//! bits where SysTick's 24 wrap after five million instructions.

const CONTROL: *mut u32 = 0x4000_0000 as _;
const VALUE: *mut u32 = 0x4000_0004 as _;
const RELOAD: *mut u32 = 0x4000_0008 as _;
const WRAPPED: *mut u32 = 0x4000_000C as _;

const ENABLE: u32 = 1;
/// Raises an interrupt on a wrap. The NVIC masks it, so it only sets `WRAPPED`.
const FLAG_WRAPS: u32 = 1 << 3;

#[inline(always)]
pub fn restart_counter() {
    // SAFETY: these are the timer's registers, which nothing else uses.
    unsafe {
        CONTROL.write_volatile(0);
        RELOAD.write_volatile(u32::MAX);
        VALUE.write_volatile(u32::MAX);
        WRAPPED.write_volatile(1);
        CONTROL.write_volatile(ENABLE | FLAG_WRAPS);
    }
}

/// Instructions since the restart, unless the timer wrapped.
#[inline(always)]
pub fn read_counter() -> Option<u32> {
    // SAFETY: as above.
    let (value, wrapped) = unsafe { (VALUE.read_volatile(), WRAPPED.read_volatile()) };
    (wrapped == 0).then_some(ticks_to_instructions(u32::MAX - value))
}

/// As a fraction. A tick is 40 ns (25 MHz) and an instruction 128 ns (`shift=7`).
pub const INSTRUCTIONS_PER_TICK: [u32; 2] = [5, 16];

/// To the nearest.
#[inline(always)]
pub fn ticks_to_instructions(ticks: u32) -> u32 {
    let [numerator, denominator] = INSTRUCTIONS_PER_TICK.map(u64::from);
    ((u64::from(ticks) * numerator + denominator / 2) / denominator) as u32
}
