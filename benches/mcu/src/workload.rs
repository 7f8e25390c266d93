//! The hyperparameters and the data, which are the same on every target.

use core::{array, hint::black_box};

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Settings {
    pub lengthscale: f32,
    pub kernel_variance: f32,
    pub noise_variance: f32,
    /// The prior variance of each weight of the linear model.
    pub weight_variance: f32,
}

/// The hyperparameters, hidden from the optimiser so that nobody gains from their being 1.
pub fn settings() -> Settings {
    black_box(Settings {
        lengthscale: 1.0,
        kernel_variance: 1.0,
        noise_variance: 0.01,
        // The peers' covariance form loses its f32 variances under a much vaguer prior.
        weight_variance: 1.0,
    })
}

/// Noisy readings of a smooth function, at inputs uniform in [−3, 3].
pub struct Readings {
    state: u32,
}

impl Default for Readings {
    fn default() -> Self {
        Self::new()
    }
}

impl Readings {
    pub fn new() -> Self {
        Self { state: 0x9E37_79B9 }
    }

    pub fn input<const D: usize>(&mut self) -> [f32; D] {
        array::from_fn(|_| 3.0 * self.uniform())
    }

    pub fn target(&mut self, x: &[f32]) -> f32 {
        x.iter().map(|&x| libm::sinf(x)).sum::<f32>() + 0.1 * self.uniform()
    }

    /// Marsaglia's xorshift32, scaled to [−1, 1).
    fn uniform(&mut self) -> f32 {
        self.state ^= self.state << 13;
        self.state ^= self.state >> 17;
        self.state ^= self.state << 5;
        (self.state >> 8) as f32 / (1 << 23) as f32 - 1.0
    }
}
