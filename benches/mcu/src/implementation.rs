//! What an implementation fills in.
//!
//! Each method is one call that the compiler cannot merge with the harness: mark it
//! `#[inline(never)]`, or let it forward to a foreign function. Those that return `bool` say
//! whether they succeeded.

/// The mean and the latent variance at one input.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Prediction {
    pub mean: f32,
    pub variance: f32,
}

/// An exact Gaussian process on `N` points of `D` inputs, with a squared-exponential kernel.
pub trait Gp<const N: usize, const D: usize> {
    /// Replaces all the points, and ends ready for an O(N) mean.
    fn fit(&mut self, xs: &[[f32; D]; N], ys: &[f32; N]) -> bool;
    fn mean(&self, x: &[f32; D]) -> f32;
    fn predict(&self, x: &[f32; D]) -> Prediction;
    /// Drops the oldest point, adds this one, and ends ready for an O(N) mean.
    fn slide(&mut self, x: &[f32; D], y: f32) -> bool;
}

/// Bayesian linear regression on the features [x², x, 1].
pub trait Linear {
    fn update(&mut self, x: f32, y: f32) -> bool;
    fn predict(&self, x: f32) -> Prediction;
}
