//! Telling a kernel's squared exponential from its trend.
//!
//! The split goes by the kernel's values, so it works however the kernel is written: with variances, in any order, on
//! some of the inputs, or in a type of the user's own.

use crate::error::{Error, Result, ensure};
use crate::input::{entries, vector};
use crate::kernel::Kernel;
use crate::linalg::dot;
use nalgebra::SVector;

/// A distance beyond any lengthscale.
const FAR: f64 = 1e100;

/// The share of the kernel's size by which the parts may miss it: above rounding, and below what `f32` shows.
const MISMATCH: f64 = 1e-9;

/// The parts of a kernel k(a, b) = variance · 2^(−Σ (rateᵢ (aᵢ − bᵢ))²) + constant + Σ slopeᵢ aᵢ bᵢ.
pub(super) struct Parts<const D: usize> {
    pub variance: f64,
    pub rates: [f64; D],
    pub constant: f64,
    pub slopes: [f64; D],
}

impl<const D: usize> Parts<D> {
    /// Finds the parts of a `kernel`, and checks that they reproduce it at and near the `points` and the origin.
    pub fn of(
        kernel: &impl Kernel<Scalar = f64, Input = SVector<f64, D>>,
        points: &[SVector<f64, D>],
    ) -> Result<Self> {
        let along = |input: usize, distance: f64| {
            vector(core::array::from_fn(|i| if i == input { distance } else { 0.0 }))
        };
        // When one argument is the origin, the slopes add nothing.
        let from_origin = |x: SVector<f64, D>| kernel.eval(&vector([0.0; D]), &x);
        let constant = from_origin(vector([FAR; D]));
        let variance = from_origin(vector([0.0; D])) - constant;

        let rates = core::array::from_fn(|input| {
            let share_at = |distance| (from_origin(along(input, distance)) - constant) / variance;
            // Find the first distance at which the kernel has fallen to a half. An input that it ignores has none.
            let mut distances =
                core::iter::successors(Some(1.0 / FAR), |&last| (last < FAR).then_some(1.5 * last));
            distances
                .find(|&distance| share_at(distance) <= 0.5)
                .map_or(0.0, |distance| libm::sqrt(-libm::log2(share_at(distance))) / distance)
        });
        let slopes = core::array::from_fn(|input| {
            let x = along(input, FAR);
            (kernel.variance_at(&x) - variance - constant) / FAR / FAR
        });

        let parts = Self { variance, rates, constant, slopes };
        let agrees = |a: &SVector<f64, D>, b: &SVector<f64, D>| {
            let size = kernel.variance_at(a) + kernel.variance_at(b);
            (parts.eval(entries(a), entries(b)) - kernel.eval(a, b)).abs() <= MISMATCH * size
        };
        // A step of less than a lengthscale shows the shape, even if the points lie far apart.
        let step = |a: &SVector<f64, D>| {
            vector(core::array::from_fn(|i| {
                entries(a)[i] + if rates[i] > 0.0 { 0.3 / rates[i] } else { 1.0 }
            }))
        };
        let mut probes = points.iter().copied().chain([vector([0.0; D])]);
        let has_the_form =
            probes.all(|a| agrees(&a, &step(&a)) && points.iter().all(|b| agrees(&a, b)));
        ensure(variance > 0.0 && has_the_form, Error::NoFixedPointForm).map(|()| parts)
    }

    fn eval(&self, a: &[f64; D], b: &[f64; D]) -> f64 {
        let steps: [f64; D] = core::array::from_fn(|i| (a[i] - b[i]) * self.rates[i]);
        self.variance * libm::exp2(-dot(&steps, &steps)) + self.trend(a, b)
    }

    pub fn trend(&self, a: &[f64; D], b: &[f64; D]) -> f64 {
        self.constant + (0..D).map(|i| self.slopes[i] * a[i] * b[i]).sum::<f64>()
    }

    pub fn has_trend(&self) -> bool {
        self.constant != 0.0 || self.slopes != [0.0; D]
    }
}
