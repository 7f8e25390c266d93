//! The instruction counter of the micro:bit (Cortex-M0): the nRF51's TIMER0, which has 32 bits
//! where SysTick's 24 wrap after eight million instructions.

const START: *mut u32 = 0x4000_8000 as _;
const STOP: *mut u32 = 0x4000_8004 as _;
const CLEAR: *mut u32 = 0x4000_800C as _;
const CAPTURE_0: *mut u32 = 0x4000_8040 as _;
const REACHED_1: *mut u32 = 0x4000_8144 as _;
const BIT_MODE: *mut u32 = 0x4000_8508 as _;
const PRESCALER: *mut u32 = 0x4000_8510 as _;
const CHANNEL_0: *mut u32 = 0x4000_8540 as _;
const CHANNEL_1: *mut u32 = 0x4000_8544 as _;

const THIRTY_TWO_BITS: u32 = 3;
/// Channel 1 flags this many ticks. QEMU misses a match that is close to the wrap itself.
const LIMIT: u32 = 0xF000_0000;

#[inline(always)]
pub fn restart_counter() {
    // SAFETY: these are the timer's registers, which nothing else uses.
    unsafe {
        STOP.write_volatile(1);
        BIT_MODE.write_volatile(THIRTY_TWO_BITS);
        PRESCALER.write_volatile(0);
        CLEAR.write_volatile(1);
        // QEMU drops part of a tick at each match, so the last capture must not stay in channel 0.
        CHANNEL_0.write_volatile(LIMIT);
        CHANNEL_1.write_volatile(LIMIT);
        REACHED_1.write_volatile(0);
        START.write_volatile(1);
    }
}

/// Instructions since the restart, unless the timer passed `LIMIT`.
#[inline(always)]
pub fn read_counter() -> Option<u32> {
    // SAFETY: as above.
    let (ticks, passed) = unsafe {
        CAPTURE_0.write_volatile(1);
        (CHANNEL_0.read_volatile(), REACHED_1.read_volatile())
    };
    // A tick is 62.5 ns (16 MHz) and an instruction 128 ns (`shift=7`); round to the nearest.
    (passed == 0).then_some(((u64::from(ticks) * 125 + 128) / 256) as u32)
}
