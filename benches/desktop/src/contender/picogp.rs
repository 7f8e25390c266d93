use std::hint::black_box;

use picogp::prelude::*;

use super::Contender;
use crate::workload::{INPUTS, Input, LENGTHSCALE, NOISE_VARIANCE, Workload};

pub struct Picogp<'a, const N: usize> {
    workload: &'a Workload,
    model: Gp<kernel::SquaredExponential<f64, INPUTS>, N>,
}

impl<'a, const N: usize> Picogp<'a, N> {
    pub fn new(workload: &'a Workload) -> Self {
        let kernel = kernel::SquaredExponential::new(black_box(LENGTHSCALE));
        let model = Gp::new(kernel, Noise::variance(black_box(NOISE_VARIANCE)));
        Self { workload, model }
    }
}

impl<const N: usize> Contender for Picogp<'_, N> {
    fn library(&self) -> &'static str {
        "picogp"
    }

    fn fit(&mut self) {
        let Workload { xs, ys, .. } = self.workload;
        self.model.clear();
        self.model.observe_all(xs.iter().zip(ys)).unwrap();
    }

    fn predict(&mut self, x: &Input) -> (f64, f64) {
        let prediction = self.model.predict(x);
        (prediction.mean, prediction.variance)
    }
}
