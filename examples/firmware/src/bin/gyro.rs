//! Learns the bias of a gyro's three axes against temperature, in `f32`, within the micro:bit's 16 KB of RAM.
//!
//! Whenever the device lies still, what the gyro reads is its bias. The gyro here is simulated.
//!
//! `cargo run --release --bin gyro --target thumbv6m-none-eabi`

#![no_std]
#![no_main]

use board::println;
use picogp::kernel::{Scaled, SquaredExponential};
use picogp::prelude::*;
use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// In degrees a second.
const NOISE: f32 = 0.03;
const POINTS: usize = 12;

type Bias = WithOutputs<SparseGp<Scaled<SquaredExponential<f32>>, POINTS>, 3>;

/// A bias of some 0.5°/s, which changes over about 20 °C.
fn fresh() -> picogp::Result<Bias> {
    let kernel = SquaredExponential::new(20.0).with_variance(0.25);
    let mut bias = SparseGp::with_outputs::<3>(kernel, Noise::std_dev(NOISE));
    bias.place_on_grid([-10.0..=60.0], [POINTS]).map(|()| bias)
}

fn true_bias(celsius: f32) -> [f32; 3] {
    let warmth = celsius - 25.0;
    [
        -0.2 + 0.01 * warmth + 0.2 * libm::sinf(celsius / 18.0),
        0.4 - 0.0003 * warmth * warmth,
        0.1 * libm::tanhf(warmth / 15.0),
    ]
}

/// Uniform between 0 and 1.
fn uniform(rng: &mut impl Rng) -> f32 {
    rng.next_u32() as f32 / u32::MAX as f32
}

/// Warms from −10 to 60 °C with a reboot on the way, and returns the worst error afterwards.
fn run() -> picogp::Result<f32> {
    let (mut bias, mut rng) = (fresh()?, Xoshiro128PlusPlus::seed_from_u64(1));
    for step in 0..=700 {
        let celsius = -10.0 + step as f32 / 10.0;
        // Uniform noise of this width has the deviation `NOISE`.
        let noisy = |rate: f32| rate + (uniform(&mut rng) - 0.5) * NOISE * libm::sqrtf(12.0);
        bias.observe(celsius, true_bias(celsius).map(noisy))?;
        if step == 350 {
            let mut flash = [0xFF; Bias::SAVED_SIZE];
            bias.save(&mut flash)?;
            bias = fresh()?;
            bias.restore(&flash)?;
        }
    }

    println!("  °C       x       y       z  deviation, °/s");
    let mut worst = 0.0_f32;
    for celsius in (-10..=60).step_by(10).map(|celsius| celsius as f32) {
        let axes @ [x, y, z] = bias.try_predict(celsius)?;
        println!("{celsius:4}{:8.3}{:8.3}{:8.3}{:11.4}", x.mean, y.mean, z.mean, x.std_dev());
        for (axis, truth) in axes.iter().zip(true_bias(celsius)) {
            worst = worst.max((axis.mean - truth).abs());
        }
    }
    Ok(worst)
}

#[board::entry]
fn main() -> ! {
    let mut outcome = Ok(f32::NAN);
    let stack = board::stack_bytes(|| outcome = run());
    println!("worst error: {outcome:.4?}");
    println!(
        "{} bytes for the model, and {stack} of stack with it and its record",
        size_of::<Bias>()
    );
    board::exit(outcome.is_ok_and(|worst| worst < NOISE))
}
