//! The hyperparameters and the data.

use std::array;

pub const INPUTS: usize = 3;
pub const LENGTHSCALE: f64 = 1.0;
pub const NOISE_VARIANCE: f64 = 0.01;

pub type Input = [f64; INPUTS];

/// Noisy readings of a smooth function at inputs uniform in [−3, 3]³, and inputs to predict at.
pub struct Workload {
    pub xs: Vec<Input>,
    pub ys: Vec<f64>,
    pub queries: Vec<Input>,
}

impl Workload {
    pub fn new(points: usize) -> Self {
        // Marsaglia's xorshift64, scaled to [−1, 1).
        let mut state = 0x9E37_79B9_7F4A_7C15_u64;
        let mut uniform = || {
            state ^= state << 13;
            state ^= state >> 7;
            state ^= state << 17;
            (state >> 11) as f64 / (1_u64 << 52) as f64 - 1.0
        };
        let mut inputs = |count| -> Vec<Input> {
            (0..count).map(|_| array::from_fn(|_| 3.0 * uniform())).collect()
        };
        let (xs, queries) = (inputs(points), inputs(16));
        let target = |x: &Input| x.iter().map(|x| x.sin()).sum::<f64>() + 0.1 * uniform();
        let ys = xs.iter().map(target).collect();
        Self { xs, ys, queries }
    }

    /// The inputs one feature after another, as both peers store them.
    pub fn column_major(&self) -> Vec<f64> {
        (0..INPUTS).flat_map(|i| self.xs.iter().map(move |x| x[i])).collect()
    }
}
