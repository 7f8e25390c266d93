//! Windows that slide a million times.

use crate::common::{Random, smooth};
use crate::{Inputs, MILLION, Worst, grid};
use picogp::policy::{DropLeastInformative, DropOldest, WhenFull};
use picogp::prelude::*;

/// Compares a window with a fresh fit in `f64` of the readings that it holds.
fn slide<W: WhenFull>(label: &str, inputs: Inputs, r: f32, slides: usize, tolerance: [f64; 2]) {
    let mut window = picogp::ExactGp::<_, 32, W>::new(smooth(), Noise::variance(r));
    let (mut random, mut worst) = (Random::new(1), Worst::default());
    for step in 0..slides + 32 {
        let (x, y) = inputs.reading(&mut random, r.into());
        window.observe(x, y).unwrap();
        if step % 499 == 0 {
            let mut fresh = Gp::<_, 32>::new(smooth(), Noise::variance(r.into()));
            fresh
                .observe_all(
                    window.readings_with_noise().map(|(x, y, _)| (f64::from(x[0]), f64::from(y))),
                )
                .unwrap();
            worst.probe(&window, &fresh, grid(3.0));
        }
    }
    worst.assert_within(&format!("{label}, {inputs:?}, r = {r:e}"), tolerance);
}

#[test]
#[ignore = "slow without --release"]
fn a_million_slides() {
    for inputs in Inputs::ALL {
        slide::<DropOldest>("window", inputs, 1e-2, MILLION, [3e-3, 6e-4]);
        slide::<DropOldest>("window", inputs, 1e-4, MILLION, [0.3, 0.07]);
    }
}

#[test]
#[ignore = "slow without --release"]
fn a_million_informative_slides() {
    for inputs in Inputs::ALL {
        slide::<DropLeastInformative>("informative", inputs, 1e-2, MILLION, [3e-3, 6e-4]);
    }
}
