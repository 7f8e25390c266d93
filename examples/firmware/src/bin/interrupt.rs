//! A timer interrupt predicts while the main loop learns, and neither waits for the other.
//!
//! `cargo run --release --bin interrupt --target thumbv7em-none-eabihf`

#![no_std]
#![no_main]

use board::println;
use core::hint::black_box;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicU32};
use picogp::Snapshot;
use picogp::frozen::FrozenMean;
use picogp::kernel::SquaredExponential;
use picogp::prelude::*;

const N: usize = 64;
const PRIOR: SquaredExponential<f32, 3> = SquaredExponential::new(1.0);
const QUERY: [f32; 3] = [0.5, -0.25, 1.0];

/// The snapshot holds the mean, and for this demonstration what it should give at the `QUERY`.
static MEAN: Snapshot<(FrozenMean<SquaredExponential<f32, 3>, N>, f32)> =
    Snapshot::new((FrozenMean::new(PRIOR), 0.0), (FrozenMean::new(PRIOR), 0.0));

/// A prime, so that in time the interrupt falls on every part of the main loop.
const INSTRUCTIONS_BETWEEN_TICKS: u32 = 7_919;
const MOST_MASKED_INSTRUCTIONS: u32 = 200;

static IS_PUBLISHING: AtomicBool = AtomicBool::new(false);
static TICKS: AtomicU32 = AtomicU32::new(0);
static TICKS_WHILE_PUBLISHING: AtomicU32 = AtomicU32::new(0);
static WRONG_ANSWERS: AtomicU32 = AtomicU32::new(0);

fn on_tick() {
    let is_right = MEAN.read(|(mean, expected)| mean.predict_mean(black_box(QUERY)) == *expected);
    TICKS.fetch_add(1, Relaxed);
    TICKS_WHILE_PUBLISHING.fetch_add(IS_PUBLISHING.load(Relaxed).into(), Relaxed);
    WRONG_ANSWERS.fetch_add((!is_right).into(), Relaxed);
}

fn publish(window: &Window<SquaredExponential<f32, 3>, N>, expected: f32) -> picogp::Result<()> {
    MEAN.publish(|(mean, answer)| {
        IS_PUBLISHING.store(true, Relaxed);
        window.freeze_mean_into(mean);
        *answer = expected;
        IS_PUBLISHING.store(false, Relaxed);
    })
}

fn run() -> picogp::Result<bool> {
    let mut window = Window::new(PRIOR, Noise::std_dev(0.1));
    board::ticker::start(INSTRUCTIONS_BETWEEN_TICKS, on_tick);
    for step in 0..2000 {
        let x = [0.37, 0.61, 0.83].map(|pace| 3.0 * libm::sinf(pace * step as f32));
        window.observe(x, x[0] * x[1] - x[2])?;
        publish(&window, window.predict_mean(QUERY))?;
    }
    board::ticker::stop();

    let [ticks, within, wrong] =
        [&TICKS, &TICKS_WHILE_PUBLISHING, &WRONG_ANSWERS].map(|count| count.load(Relaxed));
    let masked = board::ticker::longest_mask();
    println!("{ticks} interrupts, {within} of them within a publish, and {wrong} wrong answers");
    println!("interrupts were masked for at most {masked} instructions");
    let publish = || _ = black_box(publish(black_box(&window), 0.0));
    let (instructions, stack) = (board::instructions(publish), board::stack_bytes(publish));
    println!(
        "publishing {N} readings takes {instructions} instructions and {stack} bytes of stack"
    );
    Ok(within > 0
        && wrong == 0
        && (1..=MOST_MASKED_INSTRUCTIONS).contains(&masked)
        && stack < 4 * N as u32)
}

#[board::entry]
fn main() -> ! {
    board::exit(run().inspect_err(|cause| println!("{cause}")) == Ok(true))
}
