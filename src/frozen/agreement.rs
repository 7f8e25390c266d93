//! Whether a model in `f32` still predicts what the original does.

use crate::error::{Error, Result, ensure};
use crate::input::{entries, vector};
use crate::kernel::{Kernel, Process};
use crate::linalg::front;
use crate::model::expansion::Expansion;
use crate::model::{Noise, OutputCount, Outputs, Predict, Prediction};
use crate::scalar::{Real, least_accurate_noise};
use core::array;
use nalgebra::SVector;

/// How far `to_f32` lets a mean or a deviation move, in standard deviations of a reading. An error this
/// large takes the coverage of a 95% band to 94.5%.
pub const TOLERANCE: f64 = 0.2;

/// Inputs are to blame for a disagreement if they are this many times further from zero than from each
/// other, since that costs four of their bits.
pub(super) const FAR_FROM_ZERO: f64 = 16.0;

/// Where predictions are compared, as shares of the way from each point to the next. The small ones find
/// the flanks of a point that stands alone. None is round, so that `f32` has to round the query too.
const SHARES: [f64; 4] = [0.0, 0.011, 0.089, 0.382];

/// What a frozen model remembers of the live model, in order to check its conversion. The notes play no part in
/// equality. They are all zero for a model built from stored numbers, and for a model that is in `f32` already.
#[derive(Clone, Copy, Debug)]
pub(super) struct Notes([f32; 3]);

impl Notes {
    pub const NONE: Self = Self([0.0; 3]);

    /// Calls `notes` only for a model that can be converted.
    pub fn new<T: Real>(notes: impl FnOnce() -> [T; 3]) -> Self {
        if size_of::<T>() == size_of::<f32>() {
            return Self::NONE;
        }
        Self(notes().map(|note| note.to_f64() as f32))
    }

    pub fn get(&self) -> [f64; 3] {
        self.0.map(f64::from)
    }
}

impl PartialEq for Notes {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Returns the deviation that stands in for a noise of zero: the least noise for which `f32` is accurate.
pub(super) fn stand_in_noise(prior_variance: f64) -> f64 {
    Real::sqrt(prior_variance * f64::from(least_accurate_noise(1.0_f32)))
}

/// Compares the means and observed deviations of two kernel models, as [`check_kernel_model`] does.
pub(super) fn check_predictions<T: Real, const D: usize, const R: usize>(
    expansion: Expansion<'_, impl Process<Scalar = T, Input = SVector<T, D>>>,
    noise: Noise<T>,
    tolerance: f64,
    original: &impl Predict<R, Scalar = T, Input = SVector<T, D>>,
    single: &impl Predict<R, Scalar = f32, Input = SVector<f32, D>>,
) -> Result<()>
where
    Outputs: OutputCount<R>,
{
    let original = |x: &_| means_and_spreads(original.predict_outputs(x));
    let single = |x: &_| means_and_spreads(single.predict_outputs(x));
    check_kernel_model(expansion, noise.to_std_dev().to_f64(), tolerance, original, single)
}

fn means_and_spreads<T: Real, const R: usize>(each: Result<[Prediction<T>; R]>) -> [[f64; 2]; R] {
    let each = each.unwrap_or([Prediction::INVALID; R]);
    each.map(|prediction| [prediction.mean.to_f64(), prediction.observed_std_dev().to_f64()])
}

/// Compares two kernel models at and between the original's points. Each closure gives means and deviations. A
/// difference is measured against at least the deviation of the `noise` or, if that is zero, its stand-in.
pub(super) fn check_kernel_model<T: Real, const D: usize, const R: usize>(
    Expansion { process, points }: Expansion<'_, impl Process<Scalar = T, Input = SVector<T, D>>>,
    noise: f64,
    tolerance: f64,
    original: impl Fn(&SVector<T, D>) -> [[f64; 2]; R],
    single: impl Fn(&SVector<f32, D>) -> [[f64; 2]; R],
) -> Result<()> {
    if tolerance == f64::INFINITY || size_of::<T>() == size_of::<f32>() {
        return Ok(());
    }
    let agrees_at = |x: [T; D]| {
        let (singles, x) = (single(&vector(x.map(|x| x.to_f64() as f32))), &vector(x));
        let least_spread = if noise > 0.0 {
            noise
        } else {
            stand_in_noise(process.kernel().variance_at(x).to_f64())
        };
        original(x).iter().zip(singles).all(|(&[mean, spread], [single_mean, single_spread])| {
            let allowed = tolerance * spread.max(least_spread);
            (single_mean - mean).abs() <= allowed && (single_spread - spread).abs() <= allowed
        })
    };
    let next_points = points.iter().skip(1).chain(front(points, 1));
    let agrees = points.iter().zip(next_points).all(|(from, to)| {
        let (from, to) = (entries(from), entries(to));
        let on_the_way =
            |share| array::from_fn(|i| from[i] + (to[i] - from[i]) * T::from_f64(share));
        SHARES.into_iter().all(|share| agrees_at(on_the_way(share)))
    });
    let is_far = (0..D).any(|i| is_far_from_zero(points.iter().map(|x| entries(x)[i].to_f64())));
    ensure(agrees, if is_far { Error::InputsTooFarFromZero } else { Error::PrecisionLost })
}

fn is_far_from_zero(values: impl Iterator<Item = f64>) -> bool {
    let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), x| (low.min(x), high.max(x)));
    low < high && low.abs().min(high.abs()) > FAR_FROM_ZERO * (high - low)
}
