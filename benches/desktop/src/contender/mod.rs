//! The libraries compared. Each keeps the data in its own layout, so conversion is not timed.

mod friedrich;
mod gprx;
mod picogp;

use crate::workload::{Input, Workload};

/// An exact Gaussian process with a squared-exponential kernel and fixed hyperparameters.
pub trait Contender {
    fn library(&self) -> &'static str;
    /// Fits all the points afresh: the covariances, the factor and whatever prediction needs.
    fn fit(&mut self);
    /// The mean and the latent variance at one input.
    fn predict(&mut self, x: &Input) -> (f64, f64);
}

/// Every library, in every configuration that could be its fastest.
pub fn all<const N: usize>(workload: &Workload) -> Vec<Box<dyn Contender + '_>> {
    let mut contenders: Vec<Box<dyn Contender>> = vec![
        Box::new(picogp::Picogp::<N>::new(workload)),
        Box::new(friedrich::Friedrich::new(workload)),
    ];
    for gprx in gprx::Gprx::configurations(workload) {
        contenders.push(Box::new(gprx));
    }
    contenders
}
