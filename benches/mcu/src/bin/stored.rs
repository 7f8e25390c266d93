//! Learns three features, predicts, and keeps that in flash. Its size less that of `empty` is what picogp costs.

#![no_std]
#![no_main]

#[path = "footprint/store.rs"]
mod store;

use core::hint::black_box;
use picogp::prelude::*;

static mut MODEL: LinearModel<features::Quadratic<f32>, 3> =
    LinearModel::new(features::Quadratic::new(), WeightPrior::variance(1.0), Noise::variance(0.01));

#[board::entry]
fn main() -> ! {
    let model = black_box(&raw mut MODEL);
    // SAFETY: `main` runs once, and nothing else names the static.
    let model = unsafe { &mut *model };
    let has_learnt = model.observe(black_box(1.0), black_box(2.0)).is_ok();
    black_box(model.predict(black_box(1.0)));
    store::load_and_save::<{ cfg!(feature = "migration") }>(model);
    board::exit(has_learnt)
}
