//! Guards on the range of a scalar: the test for finiteness, and the room that is left below overflow.
//!
//! A model changes in place, so it must know beforehand that the change will stay finite. It multiplies
//! a quantity that it already has by one of the margins here, each a bound on how much larger the
//! later ones can be, and refuses the call unless the product is finite.

use super::Real;

/// Returns zero for a finite value, and otherwise NaN. A sum of these tests many values with one comparison.
#[inline(always)]
pub(crate) fn nan_unless_finite<T: Real>(value: T) -> T {
    value * T::ZERO
}

/// Whether a value is finite, tested without moving it out of the FPU as [`Real::is_finite`] does.
#[inline(always)]
pub(crate) fn stays_finite<T: Real>(value: T) -> bool {
    nan_unless_finite(value) == T::ZERO
}

/// The margin from one reading's own size, (y − m)²/σ², to everything that a model ever computes from its targets.
///
/// The sum of these sizes bounds the misfit of any set of the readings, and so each residual²/variance. A model that
/// leaves this much room for each reading alone can therefore never be driven to refuse the ordinary readings that
/// follow. The value allows for ten thousand such readings, times [`RESIDUAL_MARGIN`].
pub(crate) const TARGET_MARGIN: f64 = 1e4 * RESIDUAL_MARGIN;

/// The margin from a reading's residual/pivot to the kernel view's weights, and from its residual²/pivot to the
/// likelihood. Each is a sum of one such term for each reading, of which there are at most thousands.
pub(crate) const RESIDUAL_MARGIN: f64 = 1e4;

/// Whether a target this far from the prior mean, and its weight offset/σ², leave the [`TARGET_MARGIN`].
#[inline(always)]
pub(crate) fn leaves_room<T: Real>(offset: T, noise: T) -> bool {
    offset.abs() * (T::from_f64(TARGET_MARGIN) / T::LARGEST) * (offset.abs() + T::ONE) <= noise
}

/// The margin from a squared lengthscale to a squared difference, and from its inverse to a kernel's exponent.
///
/// A difference then overflows only 100 lengthscales away, and the inverse may be multiplied by the 46
/// steps of the exponential's table that make half a neper.
pub(crate) const LENGTHSCALE_MARGIN: f64 = 1e4;

/// The margin from a temporal model's state to its state at any later time.
///
/// No row of a transition matrix A sums to more than 3 in magnitude, so Am is within 3 of the largest
/// mean and APAᵀ within 9 of the largest variance. The rest is for the residual of the next reading and
/// its gain, which for a slope is up to the root of the ratio of two variances.
pub(crate) const STATE_MARGIN: f64 = 1e4;

/// The margin from a prior variance over the rate of forgetting, 1 − λ, to the largest variance
/// that forgetting handles.
///
/// Forgetting renews the prior by statements that count for at least half of that rate, which doubles their variance.
/// An update adds the posterior's variance to that, which at most doubles it again.
pub(crate) const RENEWAL_MARGIN: f64 = 4.0;

/// Returns the largest variance that forgetting handles for this prior variance, at any rate. The slowest rate is ε/2,
/// the gap between 1 and the next smaller number.
#[inline(always)]
pub(crate) fn with_room_to_forget<T: Real>(variance: T) -> T {
    variance * T::from_f64(2.0 * RENEWAL_MARGIN) / T::EPSILON
}

/// The margin from a compensated sum to the sum plus its carry, which is less than the sum itself.
pub(crate) const CARRY_MARGIN: f64 = 2.0;

/// Returns the least noise variance for which the kernel view is accurate under this prior variance: 1e-4 of it in
/// `f32`, and as many units of ε in `f64`. `docs/performance.md` gives the errors at that limit.
#[inline(always)]
pub(crate) fn least_accurate_noise<T: Real>(prior_variance: T) -> T {
    prior_variance * (T::from_f64(1e-4 / f32::EPSILON as f64) * T::EPSILON)
}
