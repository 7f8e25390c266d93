//! New units of the fleet in ../cases/fleet.csv calibrate themselves from three points at 25 °C, through the
//! exported source. Fails unless they are then right, and honest, over the whole range.

#![no_std]
#![no_main]

mod model {
    include!(env!("MODEL_SOURCE"));
}

use picogp::prelude::*;

const UNITS: usize = 200;
const NOISE: f32 = 0.05;

/// Marsaglia's xorshift32.
struct Random(u32);

impl Random {
    fn uniform(&mut self, low: f32, high: f32) -> f32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        low + (high - low) * (self.0 as f32 / u32::MAX as f32)
    }

    /// The sum of twelve uniform numbers is all but normal.
    fn normal(&mut self) -> f32 {
        (0..12).map(|_| self.uniform(-0.5, 0.5)).sum()
    }
}

/// The formula from which the file was made.
fn kilopascals([counts, celsius]: [f32; 2], offset: f32, gain_error: f32) -> f32 {
    let (u, warmth) = (counts / 4095.0, celsius - 25.0);
    let nominal = 20.0
        + 180.0 * u
        + 8.0 * u * (1.0 - u)
        + 0.04 * warmth * (1.0 + u)
        + 0.0006 * warmth * warmth;
    nominal + offset + gain_error * 180.0 * u
}

/// The RMSE and the coverage of new readings, after a reboot.
fn score() -> picogp::Result<Option<(f32, f32)>> {
    let (mut random, mut accuracy) = (Random(0x9E37_79B9), picogp::Accuracy::new());
    for _ in 0..UNITS {
        let (offset, gain_error) = (random.normal(), 0.015 * random.normal());
        let read = |inputs, random: &mut Random| {
            kilopascals(inputs, offset, gain_error) + NOISE * random.normal()
        };
        let (mut unit, mut flash) = (model::unit(), [0xFF; model::Unit::SAVED_SIZE]);
        for inputs in [[400.0, 25.0], [2000.0, 25.0], [3700.0, 25.0]] {
            unit.observe(inputs, read(inputs, &mut random))?;
        }
        unit.save(&mut flash)?;
        let mut rebooted = model::unit();
        rebooted.restore(&flash)?;
        for _ in 0..20 {
            let inputs = [random.uniform(200.0, 3900.0), random.uniform(-10.0, 70.0)];
            accuracy.add(&rebooted.predict(inputs), read(inputs, &mut random))?;
        }
    }
    Ok(accuracy.rmse().zip(accuracy.coverage()))
}

#[board::entry]
fn main() -> ! {
    let outcome = score();
    board::println!("RMSE and coverage of {UNITS} new units: {outcome:?}");
    board::exit(matches!(outcome, Ok(Some((..=0.08, 0.92..=0.98)))))
}
