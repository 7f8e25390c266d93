//! A timer interrupt on the Cortex-M4F, and a critical section that measures how long it masks it.

use core::cell::Cell;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cortex_m::peripheral::SYST;
use cortex_m::peripheral::syst::SystClkSource;
use cortex_m::register::primask;
use critical_section::Mutex;

use crate::machine::{INSTRUCTIONS_PER_TICK, ticks_to_instructions};

static HANDLER: Mutex<Cell<fn()>> = Mutex::new(Cell::new(|| {}));
/// SysTick's count when interrupts were masked.
static MASKED_AT: AtomicU32 = AtomicU32::new(0);
static LONGEST_MASK: AtomicU32 = AtomicU32::new(0);

/// Calls `handler` from SysTick's interrupt, about once in this many instructions.
pub fn start(instructions: u32, handler: fn()) {
    critical_section::with(|section| HANDLER.borrow(section).set(handler));
    let (mut timer, [numerator, denominator]) = (timer(), INSTRUCTIONS_PER_TICK);
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(instructions * denominator / numerator);
    timer.clear_current();
    timer.enable_interrupt();
    timer.enable_counter();
}

/// Ends the interrupts.
pub fn stop() {
    timer().disable_counter();
}

/// The most instructions that a critical section took while the timer ran. Taking the time adds about ten
/// on either side, which are not counted.
pub fn longest_mask() -> u32 {
    ticks_to_instructions(LONGEST_MASK.load(Relaxed))
}

fn timer() -> SYST {
    // SAFETY: only this module uses SysTick.
    unsafe { cortex_m::Peripherals::steal() }.SYST
}

#[cortex_m_rt::exception]
fn SysTick() {
    critical_section::with(|section| HANDLER.borrow(section).get())();
}

struct Measured;
critical_section::set_impl!(Measured);

// SAFETY: on one core, masking interrupts excludes all other code.
unsafe impl critical_section::Impl for Measured {
    unsafe fn acquire() -> bool {
        let was_unmasked = primask::read().is_active();
        cortex_m::interrupt::disable();
        if was_unmasked {
            MASKED_AT.store(SYST::get_current(), Relaxed);
        }
        was_unmasked
    }

    unsafe fn release(was_unmasked: bool) {
        if was_unmasked {
            // The timer counts down, and starts again at zero.
            let (now, start) = (SYST::get_current(), MASKED_AT.load(Relaxed));
            let ticks =
                start.checked_sub(now).unwrap_or_else(|| start + SYST::get_reload() + 1 - now);
            LONGEST_MASK.fetch_max(ticks, Relaxed);
            // SAFETY: they were unmasked before the section.
            unsafe { cortex_m::interrupt::enable() }
        }
    }
}
