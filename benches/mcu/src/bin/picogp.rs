//! picogp, through its public API.

#![no_std]
#![no_main]

use mcu_bench::{self as bench, for_each_size, measure, workload::settings};
use picogp::prelude::*;

type Se<const D: usize> = kernel::Scaled<kernel::SquaredExponential<f32, D>>;
type Storage<const N: usize, const D: usize> = Buffers<Se<D>, N>;

struct GpModel<const N: usize, const D: usize>(Window<Se<D>, N, &'static mut Storage<N, D>>);

impl<const N: usize, const D: usize> GpModel<N, D> {
    fn new(buffers: &'static mut Storage<N, D>) -> Self {
        let settings = settings();
        let kernel = kernel::SquaredExponential::new(settings.lengthscale)
            .with_variance(settings.kernel_variance);
        let noise = Noise::variance(settings.noise_variance);
        Self(Window::new_in(kernel, noise, buffers))
    }
}

impl<const N: usize, const D: usize> bench::Gp<N, D> for GpModel<N, D> {
    #[inline(never)]
    fn fit(&mut self, xs: &[[f32; D]; N], ys: &[f32; N]) -> bool {
        self.0.clear();
        self.0.observe_all(xs.iter().zip(ys)).is_ok()
    }

    #[inline(never)]
    fn mean(&self, x: &[f32; D]) -> f32 {
        self.0.predict_mean(x)
    }

    #[inline(never)]
    fn predict(&self, x: &[f32; D]) -> bench::Prediction {
        let Prediction { mean, variance, .. } = self.0.predict(x);
        bench::Prediction { mean, variance }
    }

    #[inline(never)]
    fn slide(&mut self, x: &[f32; D], y: f32) -> bool {
        self.0.observe(x, y).is_ok()
    }
}

struct QuadraticModel(LinearModel<features::Quadratic<f32>, 3>);

impl QuadraticModel {
    fn new() -> Self {
        let settings = settings();
        let prior = WeightPrior::variance(settings.weight_variance);
        let noise = Noise::variance(settings.noise_variance);
        Self(LinearModel::new(features::Quadratic::new(), prior, noise))
    }
}

impl bench::Linear for QuadraticModel {
    #[inline(never)]
    fn update(&mut self, x: f32, y: f32) -> bool {
        self.0.observe(x, y).is_ok()
    }

    #[inline(never)]
    fn predict(&self, x: f32) -> bench::Prediction {
        let Prediction { mean, variance, .. } = self.0.predict(x);
        bench::Prediction { mean, variance }
    }
}

#[board::entry]
fn main() -> ! {
    macro_rules! measure_gp {
        ($n:literal, $d:literal) => {{
            static mut BUFFERS: Storage<$n, $d> = Buffers::new();
            let buffers = &raw mut BUFFERS;
            // SAFETY: this block runs once, and nothing outside it can name the static.
            measure::gp(&mut GpModel::<$n, $d>::new(unsafe { &mut *buffers }));
        }};
    }
    measure::main(|| {
        for_each_size!(measure_gp);
        measure::linear(&mut QuadraticModel::new());
    })
}
