//! Bayesian regression on a stream of feature vectors: the engine of the weight view and of the
//! sparse model.

mod evidence;
mod exchange;
mod forgetting;
mod learner;
mod leave_one_out;
mod update;

pub(crate) use exchange::{Statement, check_statements};
pub(crate) use forgetting::Forgetting;
pub(crate) use learner::{KNOWN_ROUNDINGS, Learner, Row, counted_noise, fits_registers};
pub(crate) use leave_one_out::without_reading;

use crate::gaussian::{Moments, WeightBelief};
use crate::scalar::{Compensated, Real};

/// The posterior over F weights for each of R outputs, and the sums that its likelihood needs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Regression<T: Real, const F: usize, const R: usize = 1> {
    pub weights: WeightBelief<T, F, R>,
    /// What rounding dropped from each entry of `weights`. Without it, learning in `f32` stalls
    /// after some millions of readings.
    pub carries: WeightBelief<T, F, R>,
    /// Σ residual²/variance, of each reading and output against the prediction before it.
    pub misfit: Compensated<T>,
    pub count: Compensated<T>,
    /// Σ ln(σᵢ²/σ²), over readings with their own noise.
    pub log_noise: Compensated<T>,
    /// Under forgetting, the share by which each statement of the prior is now counted too much.
    pub excess: [T; F],
    /// Under forgetting, the first statement of the prior that the next step renews.
    pub phase: usize,
}

impl<T: Real, const F: usize, const R: usize> Regression<T, F, R> {
    pub const fn new(weights: WeightBelief<T, F, R>) -> Self {
        Self {
            weights,
            carries: WeightBelief::ZERO,
            misfit: Compensated::ZERO,
            count: Compensated::ZERO,
            log_noise: Compensated::ZERO,
            excess: [T::ZERO; F],
            phase: 0,
        }
    }

    /// Resets everything but the weights and their carries.
    pub const fn clear_sums(&mut self) {
        (self.misfit, self.count) = (Compensated::ZERO, Compensated::ZERO);
        // The compiler would otherwise join these stores into a call of `memclr`, which a small program need not link.
        crate::linalg::keep_loop();
        (self.log_noise, self.excess, self.phase) = (Compensated::ZERO, [T::ZERO; F], 0);
    }
}

/// A prior as independent statements about the weights, as in [`WeightBelief`].
pub(crate) trait Prior<T> {
    /// The number of weights in use.
    fn len(&self) -> usize;

    /// Writes the coefficients of one statement into the zeroed `row`, and returns its moments.
    fn statement(&self, index: usize, row: &mut [T]) -> Moments<T>;

    /// Returns the prior variance φᵀΣp φ of these `features`, and may overwrite them.
    fn variance_of(&self, features: &mut [T]) -> T;
}
