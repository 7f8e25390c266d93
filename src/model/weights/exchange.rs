//! Swapping a model's prior while keeping what its readings taught.
//!
//! A posterior's precision is its prior's plus that of the readings. So a new prior, plus the old posterior,
//! less the old prior, is the new posterior. Each of the three is a list of independent statements about the weights.
//! A statement is taken out by learning it with a negative variance.

use super::{Prior, Regression};
use crate::error::{Error, Result, ensure};
use crate::linalg::{diagonal, front, front_mut, packed_len, squares_over};
use crate::scalar::range::{RENEWAL_MARGIN, TARGET_MARGIN};
use crate::scalar::{Real, real};

/// Taking a statement out subtracts two variances. Their difference is kept to at least this many ε of their size.
const LEAST_REST: f64 = 64.0;

/// A statement about the weights w: featuresᵀw = target ± √variance, for each of R outputs.
#[derive(Clone, Copy)]
pub(crate) struct Statement<T, const F: usize, const R: usize> {
    pub features: [T; F],
    pub targets: [T; R],
    pub variance: T,
}

/// Checks that these statements leave the same margin against overflow that a reading must leave.
pub(crate) fn check_statements<T: Real, const F: usize, const R: usize>(
    prior: &impl Prior<T>,
    statements: impl Iterator<Item = Statement<T, F, R>>,
) -> Result<()> {
    let sizes = statements.map(|Statement { mut features, targets, variance }| {
        let own = squares_over(&features, variance)
            + squares_over(&targets, variance) * real(TARGET_MARGIN);
        own + (prior.variance_of(front_mut(&mut features, prior.len())) + variance)
            * real(RENEWAL_MARGIN)
    });
    ensure(sizes.sum::<T>().is_finite(), Error::Overflow)
}

impl<T: Real, const F: usize, const R: usize> Regression<T, F, R> {
    /// Learns the statements of a `posterior`, and takes out those of its `old_prior`, in O(F³).
    ///
    /// Returns how many of the removals lost half of their digits or more, or `None` if the result is not finite.
    pub fn exchange(
        &mut self,
        prior: &impl Prior<T>,
        posterior: impl Iterator<Item = Statement<T, F, R>>,
        old_prior: impl Iterator<Item = Statement<T, F, R>>,
    ) -> Option<usize> {
        let len = prior.len();
        for Statement { mut features, targets, variance } in posterior {
            self.absorb_outlined(front_mut(&mut features, len), targets, variance);
        }
        let inaccurate = old_prior.filter(|&statement| !self.take_out(prior, statement)).count();

        let factor = front(&self.weights.factor, packed_len(len));
        let numbers = factor.iter().chain(front(&self.weights.targets, len).as_flattened());
        let size: T = numbers.map(|number| number.abs()).sum();
        let is_finite = (size + self.misfit.sum + self.log_noise.sum).is_finite();
        (is_finite && diagonal(factor).all(|variance| variance >= T::ZERO)).then_some(inaccurate)
    }

    /// Takes one statement of the old prior out of the posterior, and returns whether the result is accurate.
    fn take_out(&mut self, prior: &impl Prior<T>, statement: Statement<T, F, R>) -> bool {
        let (Statement { mut features, targets, variance }, len) = (statement, prior.len());
        let now = self.weights.project_each(front_mut(&mut { features }, len)).variance;
        let at_most = prior.variance_of(front_mut(&mut { features }, len));
        // With v as the statement's variance, `now` becomes now · v/(v − now). Rounding must not take that beyond the
        // new prior's variance.
        if now > T::ZERO && now < at_most {
            let least = (now / (T::ONE - now / at_most))
                .at_least(now + now * T::EPSILON * real(LEAST_REST));
            self.absorb_outlined(front_mut(&mut features, len), targets, -variance.at_least(least));
        }
        variance - now >= now * T::EPSILON.sqrt()
    }
}
