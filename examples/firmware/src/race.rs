//! picogp beside a plain Gaussian process on nalgebra. `benches/mcu` has the tuned peers.

use crate::scenarios::{Data, co2_model, weeks};
use board::{instructions, println};
use core::hint::black_box;
use picogp::nalgebra::{Cholesky, Const, SMatrix, SVector};
use picogp::policy::Refuse;
use picogp::prelude::*;

const N: usize = 32;

struct Plain {
    xs: [f32; N],
    factor: Cholesky<f32, Const<N>>,
    weights: SVector<f32, N>,
}

/// The kernel of `co2_model`, whose mean is 332 and noise deviation 0.35.
fn covariance(a: f32, b: f32) -> f32 {
    9.0 * libm::expf(-0.005 * (a - b) * (a - b))
}

impl Plain {
    fn fit(readings: &[(f32, f32); N]) -> Option<Self> {
        let xs = readings.map(|(x, _)| x);
        let mut gram = SMatrix::<f32, N, N>::identity() * (0.35 * 0.35);
        for j in 0..N {
            (j..N).for_each(|i| gram[(i, j)] += covariance(xs[i], xs[j]));
        }
        let factor = gram.cholesky()?;
        let weights = factor.solve(&SVector::from(readings.map(|(_, y)| y - 332.0)));
        Some(Self { xs, factor, weights })
    }

    fn predict(&self, x: f32) -> (f32, f32) {
        let mut cross = SVector::from(self.xs.map(|point| covariance(x, point)));
        let mean = 332.0 + cross.dot(&self.weights);
        self.factor.l_dirty().solve_lower_triangular_unchecked_mut(&mut cross);
        (mean, 9.0 - cross.norm_squared())
    }
}

/// Whether picogp gives the same answer in fewer instructions.
pub fn picogp_wins(data: &Data) -> bool {
    let mut readings = [(0.0, 0.0); N];
    readings.iter_mut().zip(weeks(&data.co2)).for_each(|(to, reading)| *to = reading);
    let (mut gp, mut plain) = (co2_model::<f32, Refuse>(), None);
    let (gp, mut ours, mut theirs) = (black_box(&mut gp), None, None);

    let fit = [
        instructions(|| _ = black_box(gp.observe_all(black_box(&readings)))),
        instructions(|| plain = Plain::fit(black_box(&readings))),
    ];
    let predict = [
        instructions(|| ours = gp.try_predict(black_box(10.5)).ok()),
        instructions(|| theirs = plain.as_ref().map(|plain| plain.predict(black_box(10.5)))),
    ];
    println!(
        "\nInstructions (not cycles) for {N} weeks of CO2:\n{:>16}{:>10}",
        "picogp", "nalgebra"
    );
    println!("fit    {:>9}{:>10}\npredict{:>9}{:>10}", fit[0], fit[1], predict[0], predict[1]);

    let agree = ours.zip(theirs).is_some_and(|(ours, (mean, variance))| {
        (ours.mean - mean).abs() < 1e-3 && (ours.variance - variance).abs() < 1e-4
    });
    agree && board::counter_is_exact() && fit[0] < fit[1] && predict[0] < predict[1]
}
