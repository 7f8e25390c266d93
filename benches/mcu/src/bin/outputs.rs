//! What three outputs on one factor cost beside one, in a window of 32. Fails beyond the promised ratios.
//!
//! `cargo run --release --bin outputs --target thumbv7em-none-eabihf`

#![no_std]
#![no_main]

use board::{instructions, println};
use core::hint::black_box;
use mcu_bench::workload::{Readings, settings};
use picogp::prelude::*;

/// The most that three outputs may take, in hundredths of what one does.
const BARS: [(&str, u32); 3] = [("ram_bytes", 135), ("predict", 120), ("slide", 160)];

/// The figures of [`BARS`]. It is a macro because the two models' verbs are in different traits.
macro_rules! costs {
    ($model:expr, $targets:expr) => {{
        let (mut model, mut readings, mut is_ok) = ($model, Readings::new(), true);
        let model = black_box(&mut model);
        let mut next = || {
            let x: [f32; D] = readings.input();
            (x, $targets(readings.target(&x)))
        };
        (0..100).map(|_| next()).for_each(|(x, y)| is_ok &= model.observe(x, y).is_ok());
        let (x, y) = next();
        let predict = instructions(|| is_ok &= black_box(model.try_predict(black_box(x))).is_ok());
        let slide = instructions(|| is_ok &= model.observe(black_box(x), y).is_ok());
        assert!(is_ok, "a reading was refused");
        [size_of_val(model) as u32, predict, slide]
    }};
}

#[inline(never)]
fn is_within_bars<const D: usize>() -> bool {
    let settings = settings();
    let kernel = kernel::SquaredExponential::<f32, D>::new(settings.lengthscale);
    let (kernel, noise) =
        (kernel.with_variance(settings.kernel_variance), Noise::variance(settings.noise_variance));
    let one = costs!(Window::<_, 32>::new(kernel, noise), |y: f32| y);
    let three =
        costs!(Window::<_, 32>::with_outputs::<3>(kernel, noise), |y: f32| [y, -y, 0.5 * y]);
    let mut is_within = true;
    for (((name, bar), one), three) in BARS.into_iter().zip(one).zip(three) {
        println!("{D},{name},{one},{three},{:.3}", three as f32 / one as f32);
        is_within &= 100 * three <= bar * one;
    }
    is_within
}

#[board::entry]
fn main() -> ! {
    println!("inputs,figure,one_output,three_outputs,ratio");
    board::exit(is_within_bars::<1>() & is_within_bars::<3>() & board::counter_is_exact())
}
