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
    let ticks = u64::from(u32::MAX - value);
    // A tick is 40 ns (25 MHz) and an instruction 128 ns (`shift=7`); round to the nearest.
    (wrapped == 0).then_some(((ticks * 5 + 8) / 16) as u32)
}
