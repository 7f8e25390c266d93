//! Squared-exponential models in 32-bit integers, for chips without an FPU.
//!
//! Inputs are scaled so that the kernel is 2^(−r²) times its variance v. With k as the vector of those powers, the mean
//! is a weighted sum of k, and the variance is v(1 − ‖Wk‖²) for a triangle W. No entry of k is above 1, and each list
//! of weights is scaled so that the sum would fit even if every entry were 1. So nothing can overflow.
//!
//! A trend has no bound, so its few terms are in `f32`, as the scaling of inputs and results is.

mod convert;
mod kernel;
mod source;
mod split;

pub use convert::KernelPosterior;

use crate::arch::wide::{high_product, scaled_square};
use crate::error::{Error, Result, literal};
use crate::input::{IntoInput, entries};
use crate::linalg::{WordTriangle, dot, front, packed_len};
use crate::model::raw_units::MeanOnly;
use crate::model::{Noise, Predict, Prediction, Sealed};
use kernel::{covariance, place};
use nalgebra::SVector;

/// The share of the variance that is explained has this many bits after the point.
const SHARE_BITS: u32 = 30;

/// A curve as exported source holds it: the weights, the unit, the level and the slopes. Its value is level + slopes ·
/// (x − centre) + unit · Σ ⌊weightᵢ kᵢ / 2³²⌋.
pub type FixedCurve<const D: usize, const N: usize> = ([i32; N], f32, f32, [f32; D]);

/// The mean of a [`FixedGp`] alone, in O(N) memory and time.
#[derive(Clone, Debug, PartialEq)]
pub struct FixedMean<const D: usize, const N: usize> {
    /// The centre of each input, and the factor that turns a distance from the centre into an integer coordinate.
    axes: [[f32; 2]; D],
    points: [[i32; D]; N],
    len: usize,
    curve: FixedCurve<D, N>,
    has_slopes: bool,
}

/// A frozen model of a squared exponential, exact or sparse, that predicts in integers. It takes and gives `f32`, and
/// is as accurate as a model in `f32`. Without an FPU it is over ten times faster.
///
/// It takes N²/2 + (2D + 3)N words, and its predictions are the same, bit for bit, on every target.
///
/// ```
/// use picogp::prelude::*;
///
/// let kernel = kernel::SquaredExponential::new(2.0_f64) + kernel::Linear::new();
/// let mut gp = Gp::<_, 8>::new(kernel, Noise::std_dev(0.1));
/// gp.observe_all([(0.0, 1.0), (1.0, 1.5), (3.0, 0.5)])?;
///
/// let fixed = gp.freeze().to_fixed()?;
/// assert!((f64::from(fixed.predict(2.0).mean) - gp.predict(2.0).mean).abs() < 1e-5);
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
// The small fields come first, where a load reaches them without an instruction to add the offset.
#[repr(C)]
pub struct FixedGp<const D: usize, const N: usize> {
    /// The variance that one step of the unexplained share is worth: v/2³⁰.
    unit: f32,
    noise: Noise<f32>,
    has_trend: bool,
    /// The curves by which a trend adds to the variance. The first is added as it is, and each further curve is
    /// multiplied by its input's x − centre.
    trend: (FixedCurve<D, N>, [FixedCurve<D, N>; D]),
    shifts: [u8; N],
    mean: FixedMean<D, N>,
    /// The triangle W by rows, with each row divided by a power of two.
    rows: WordTriangle<i32, N>,
}

impl<const D: usize, const N: usize> FixedMean<D, N> {
    const FLAT: FixedCurve<D, N> = ([0; N], 0.0, 0.0, [0.0; D]);
    const EMPTY: Self = Self::v1([[0.0; 2]; D], &[[0; D]; N], Self::FLAT);

    /// Builds the model from the numbers in exported source.
    pub const fn v1(axes: [[f32; 2]; D], points: &[[i32; D]; N], curve: FixedCurve<D, N>) -> Self {
        let (mut has_slopes, mut i) = (false, 0);
        while i < D {
            (has_slopes, i) = (has_slopes || curve.3[i] != 0.0, i + 1);
        }
        Self { axes, points: *points, len: N, curve, has_slopes }
    }

    /// Returns what [`v1`](Self::v1) takes, for a file format of your own. Weights past the last point are zero.
    pub fn v1_numbers(&self) -> (&[[f32; 2]; D], &[[i32; D]], &FixedCurve<D, N>) {
        (&self.axes, self.points(), &self.curve)
    }

    /// Returns the mean at `x`, or NaN for a query that cannot be answered.
    #[inline]
    pub fn predict_mean(&self, x: impl IntoInput<SVector<f32, D>>) -> f32 {
        let Ok((offsets, query)) = place(&self.axes, entries(&x.into_input())) else {
            return f32::NAN;
        };
        let covariances = self.points().iter().map(
            #[inline(always)]
            |point| covariance(&query, point),
        );
        let mean = value(&self.curve, covariances, self.has_slopes.then_some(&offsets));
        if mean.is_finite() { mean } else { f32::NAN }
    }

    #[inline(always)]
    fn points(&self) -> &[[i32; D]] {
        front(&self.points, self.len)
    }
}

#[inline(always)]
fn weighted_sum(weights: &[i32], covariances: impl Iterator<Item = i32>) -> i32 {
    let mut sum = 0_i32;
    for (covariance, &weight) in covariances.zip(weights) {
        sum = sum.wrapping_add(high_product(weight, covariance));
    }
    sum
}

#[inline(always)]
fn value<const D: usize, const N: usize>(
    (weights, unit, level, slopes): &FixedCurve<D, N>,
    covariances: impl Iterator<Item = i32>,
    offsets: Option<&[f32; D]>,
) -> f32 {
    let value = level + weighted_sum(weights, covariances) as f32 * unit;
    offsets.map_or(value, |offsets| value + dot(slopes, offsets))
}

impl<const D: usize, const N: usize> FixedGp<D, N> {
    const EMPTY: Self = Self {
        mean: FixedMean::EMPTY,
        rows: WordTriangle::ZERO,
        shifts: [0; N],
        unit: 0.0,
        trend: (FixedMean::FLAT, [FixedMean::FLAT; D]),
        has_trend: false,
        noise: Noise::variance(0.0),
    };

    /// Builds the model from the numbers in exported source.
    ///
    /// # Panics
    /// If the noise or the number of entries in the rows is wrong, which in a `static` is a compile error.
    #[expect(clippy::too_many_arguments)]
    pub const fn v1(
        axes: [[f32; 2]; D],
        points: &[[i32; D]; N],
        curve: FixedCurve<D, N>,
        rows: &[i32],
        shifts: &[u8; N],
        unit: f32,
        trend: Option<(FixedCurve<D, N>, [FixedCurve<D, N>; D])>,
        noise: Noise<f32>,
    ) -> Self {
        let mut triangle = WordTriangle::ZERO;
        triangle.items_mut().copy_from_slice(super::checked_rows::<i32, N>(rows));
        let (mean, noise) = (FixedMean::v1(axes, points, curve), literal(noise.checked()));
        let (has_trend, trend) = match trend {
            Some(trend) => (true, trend),
            None => (false, Self::EMPTY.trend),
        };
        Self { mean, rows: triangle, shifts: *shifts, unit, trend, has_trend, noise }
    }

    /// Returns the model of the mean alone, without the variance.
    pub fn mean_only(&self) -> &FixedMean<D, N> {
        &self.mean
    }

    /// Returns what [`v1`](Self::v1) takes beyond the mean's numbers: the rows, their shifts, the unit, the trend's
    /// curves and the noise.
    pub fn v1_numbers(
        &self,
    ) -> (&[i32], &[u8], f32, impl Iterator<Item = &FixedCurve<D, N>>, Noise<f32>) {
        let (rows, shifts) =
            (front(&self.rows, packed_len(self.mean.len)), front(&self.shifts, self.mean.len));
        let trend = core::iter::once(&self.trend.0).chain(&self.trend.1).filter(|_| self.has_trend);
        (rows, shifts, self.unit, trend, self.noise)
    }

    /// Returns 1 − ‖Wk‖², the share of the kernel's variance that the readings leave unexplained.
    #[inline(always)]
    fn unexplained_share(&self, covariances: &[i32]) -> u32 {
        let (mut share, mut rows) = (1_u32 << SHARE_BITS, &*self.rows);
        for (len, &shift) in (1..).zip(front(&self.shifts, covariances.len())) {
            // Each product is rounded down, by a half on average.
            let sum = weighted_sum(
                rows.split_off(..len).unwrap_or_default(),
                covariances.iter().copied(),
            )
            .wrapping_add(len as i32 / 2);
            // Once shifted, the sum has 31 bits after the point and is at most 1. Squaring it needs 26 of those bits.
            let size = sum.unsigned_abs().wrapping_shl(shift.into()) >> 5;
            share = share.saturating_sub(scaled_square(size as i32));
        }
        share
    }
}

impl<const D: usize, const N: usize> Sealed for FixedGp<D, N> {}

impl<const D: usize, const N: usize> Predict for FixedGp<D, N> {
    type Scalar = f32;
    type Input = SVector<f32, D>;

    fn predict_outputs(&self, x: &SVector<f32, D>) -> Result<[Prediction<f32>; 1]> {
        let (offsets, query) = place(&self.mean.axes, entries(x))?;
        let mut covariances = [0; N];
        for (to, point) in covariances.iter_mut().zip(self.mean.points()) {
            *to = covariance(&query, point);
        }
        let covariances = front(&covariances, self.mean.len);
        let value = |curve, offsets| value(curve, covariances.iter().copied(), offsets);

        let mean = value(&self.mean.curve, self.mean.has_slopes.then_some(&offsets));
        let mut variance = self.unexplained_share(covariances) as f32 * self.unit;
        if self.has_trend {
            let (first, further) = &self.trend;
            let terms = further
                .iter()
                .zip(offsets)
                .map(|(curve, offset)| offset * value(curve, Some(&offsets)));
            variance += value(first, Some(&offsets)) + terms.sum::<f32>();
        }
        // These tests read the bits, where `Prediction::new` would take software arithmetic.
        if !(mean.is_finite() && variance.is_finite()) {
            return Err(Error::Overflow);
        }
        let variance = if variance.is_sign_negative() { 0.0 } else { variance };
        Ok([Prediction::from_parts(mean, variance, self.noise.to_variance())])
    }

    #[inline]
    fn predict_means(&self, x: impl IntoInput<SVector<f32, D>>) -> [f32; 1] {
        [self.mean.predict_mean(x)]
    }
}

impl<const D: usize, const N: usize> MeanOnly<f32, 1> for FixedMean<D, N> {
    type Input = SVector<f32, D>;

    #[inline(always)]
    fn means(&self, x: Self::Input) -> [f32; 1] {
        [self.predict_mean(x)]
    }
}
