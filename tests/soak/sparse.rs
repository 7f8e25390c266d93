//! The sparse model, with and without forgetting.

use crate::common::{Random, real, smooth};
use crate::{Inputs, MILLION, Worst, grid, teach};
use picogp::prelude::*;

pub fn sparse<T: Real>(
    noise_variance: f32,
    forgetting: f32,
) -> SparseGp<kernel::SquaredExponential<T>, 16> {
    let mut model = SparseGp::new(smooth(), Noise::variance(real(noise_variance.into())));
    model.place_on_grid([real(-3.75)..=real(3.75)], [16]).unwrap();
    model.set_forgetting(real(forgetting.into())).unwrap();
    model
}

#[test]
#[ignore = "slow without --release"]
fn a_million_sparse_updates() {
    for forgetting in [1.0, 0.999] {
        let (mut single, mut double) = (sparse(1e-2, forgetting), sparse(1e-2, forgetting));
        let (mut random, mut worst) = (Random::new(4), Worst::default());
        for step in 0..MILLION {
            let (x, y) = Inputs::Uniform.reading(&mut random, 1e-2);
            teach(&mut single, &mut double, x, y);
            if step % 499 == 0 {
                worst.probe(&single, &double, grid(3.0));
            }
        }
        worst.assert_within(&format!("sparse, forgetting {forgetting}"), [1.5e-3, 1.2e-4]);
    }
}
