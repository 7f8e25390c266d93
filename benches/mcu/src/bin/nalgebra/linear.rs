//! Recursive least squares in covariance form: the cheapest update, though it can lose the
//! variance altogether in f32.

use mcu_bench::{Linear, Prediction, workload::Settings};
use nalgebra::{Matrix3, Vector3};

pub struct Model {
    weights: Vector3<f32>,
    covariance: Matrix3<f32>,
    noise: f32,
}

impl Model {
    pub fn new(settings: Settings) -> Self {
        Self {
            weights: Vector3::zeros(),
            covariance: Matrix3::from_diagonal_element(settings.weight_variance),
            noise: settings.noise_variance,
        }
    }
}

impl Linear for Model {
    #[inline(never)]
    fn update(&mut self, x: f32, y: f32) -> bool {
        let features = Vector3::new(x * x, x, 1.0);
        let spread = self.covariance * features;
        let gain = spread / (self.noise + features.dot(&spread));
        self.weights += gain * (y - features.dot(&self.weights));
        self.covariance.ger(-1.0, &gain, &spread, 1.0);
        true
    }

    #[inline(never)]
    fn predict(&self, x: f32) -> Prediction {
        let features = Vector3::new(x * x, x, 1.0);
        Prediction {
            mean: features.dot(&self.weights),
            variance: features.dot(&(self.covariance * features)),
        }
    }
}
