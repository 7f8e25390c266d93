//! Learns and predicts with a trend, a Matérn term and a cycle. Its size less that of `empty` is what picogp costs.

#![no_std]
#![no_main]

use core::hint::black_box;
use picogp::prelude::*;

#[board::entry]
fn main() -> ! {
    let slow = term::Trend::new(0.1_f32, 1000) + term::Matern::new(kernel::Matern32::new(1000.0));
    let mut model = DynamicGp::new(slow + term::Cycle::<_, 2>::new(864.0), Noise::variance(0.01));
    let model = black_box(&mut model);
    let has_learnt = model.observe(black_box(10), black_box(2.0)).is_ok();
    black_box(model.predict(black_box(20)));
    board::exit(has_learnt)
}
