//! A band that is corrected by what it has covered.
//!
//! It widens at each miss and narrows a little at each hit, and so settles where the share of misses is
//! the one asked for, whatever the shape of the errors. This is the adaptive conformal inference of
//! I. Gibbs and E. Candès (2021).

use crate::error::{Error, Result, ensure};
use crate::scalar::{Real, const_ops, real};
use core::f64::consts::FRAC_1_SQRT_2;

/// The share by which a miss widens the band. It is small beside the width, and corrects a band that is
/// half as wide as it should be within about a hundred readings.
const PACE: f64 = 0.05;

/// The band stays at least this share of a Gaussian one, so that it soon recovers from a quiet spell.
const NARROWEST: f64 = 0.5;

/// The share of readings that a band is to hold, and the number of deviations that hold that share of a Gaussian.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Coverage<T> {
    share: T,
    pub deviations: T,
}

impl<T: Real> Coverage<T> {
    pub const USUAL: Self = Self {
        share: const_ops::constant(0.95),
        deviations: const_ops::constant(1.959_963_984_540_054),
    };

    pub fn new(share: T) -> Result<Self> {
        ensure(share >= real(0.5) && share <= real(0.9999), Error::InvalidCoverage)?;
        // By bisection: each turn gives one more binary digit.
        let (mut deviations, mut stride) = (T::ZERO, real::<T>(2.0));
        for _ in 0..T::DIGITS {
            if ((deviations + stride) * real(FRAC_1_SQRT_2)).erfc() > T::ONE - share {
                deviations += stride;
            }
            stride *= real(0.5);
        }
        Ok(Self { share, deviations })
    }

    /// Returns the next `widening`, the factor on the Gaussian band, after an error whose `square` is this many
    /// variances.
    pub fn corrected(&self, widening: T, square: T) -> T {
        let reach = self.deviations * widening;
        let missed = if square > reach * reach { T::ONE } else { T::ZERO };
        (widening + (missed - (T::ONE - self.share)) * real(PACE)).at_least(real(NARROWEST))
    }
}
