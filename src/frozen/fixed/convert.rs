//! Converting a frozen model in `f64` to integers.
//!
//! A model's covariances with its points are c = v·k + Hh, where h is 1 and then x − centre, and H is the
//! trend's part. Its mean is m + αᵀc. Its variance is v + hᵀPh − cᵀBc, with P as the trend's prior. Multiplied
//! out, that is v − v²·kᵀBk + hᵀ((P − HᵀBH)h − 2v·HᵀBk), in which the large P has cancelled while still in `f64`.

use super::kernel::{FURTHEST_POINT, PLACE_BITS};
use super::split::Parts;
use super::{FixedCurve, FixedGp, FixedMean, SHARE_BITS};
use crate::arch::wide::LARGEST_FACTOR;
use crate::error::{Error, Result, ensure};
use crate::frozen::agreement::{TOLERANCE, check_predictions};
use crate::frozen::narrow::narrow_noise;
use crate::frozen::{FrozenGp, FrozenMean, FrozenSparse};
use crate::input::{entries, vector};
use crate::kernel::ConstantMean;
use crate::linalg::{At, Padded, PanelFactor, copy, dot, front, front_mut, rows_mut};
use crate::model::exact::Workspace;
use crate::model::{Noise, Predict};
use core::array;
use nalgebra::SVector;

/// A product of a weight and k has this many fewer bits after the point than the weight.
const BITS_LOST: u32 = 2;

/// Returns the least value of one integer step at which each weight fits in a product, and all of them fit in a sum.
fn least_step(weights: impl Iterator<Item = f64> + Clone) -> f64 {
    let (largest, sum) =
        (weights.clone().map(f64::abs).fold(0.0, f64::max), weights.map(f64::abs).sum::<f64>());
    (largest.max(sum / f64::from(2 << BITS_LOST)) / f64::from(LARGEST_FACTOR))
        .max(f64::MIN_POSITIVE)
}

/// This is added to the diagonal of vB, which for a sparse model can be singular. It is far below the last bit of
/// `f32`.
const RIDGE: f64 = 1e-10;

/// Any kernel model as numbers: its mean is m(x) + Σ αᵢ k(x, xᵢ), and its variance k(x, x) − kᵀBk.
///
/// Use it to convert a model to fixed point if the model is not one of the frozen types, or is too large for the stack.
/// Unlike `to_fixed`, it does not compare the result with the original.
#[derive(Debug)]
pub struct KernelPosterior<'a, P, const D: usize> {
    /// The kernel and the mean.
    pub process: &'a P,
    /// The points xᵢ.
    pub points: &'a [SVector<f64, D>],
    /// The weights αᵢ, one for each point.
    pub weights: &'a [f64],
}

impl<P: ConstantMean<Scalar = f64, Input = SVector<f64, D>>, const D: usize>
    KernelPosterior<'_, P, D>
{
    /// Writes the mean over `fixed`, in O(N²).
    ///
    /// # Errors
    /// [`Error::Full`] for more than N points, and those of [`FrozenGp::to_fixed`]. `fixed` is then of no use.
    pub fn write_fixed_mean<const N: usize>(self, fixed: &mut FixedMean<D, N>) -> Result<()> {
        Converter::new(self)?.write_mean(fixed)
    }

    /// Writes the whole model over `fixed`, in O(N³). `times_b` replaces a vector k with Bk.
    ///
    /// # Errors
    /// Those of [`write_fixed_mean`](Self::write_fixed_mean).
    pub fn write_fixed<const N: usize>(
        self,
        times_b: impl Fn(&mut [f64]),
        noise: Noise<f64>,
        fixed: &mut FixedGp<D, N>,
        workspace: &mut Workspace<f64, N>,
    ) -> Result<()> {
        let (len, converter) = (self.points.len(), Converter::new(self)?);
        let explain = |k: &mut Padded<f64, N>| times_b(front_mut(k, len));
        converter.write_mean(&mut fixed.mean)?;
        fixed.unit = (converter.parts.variance / f64::from(1 << SHARE_BITS)) as f32;
        (fixed.noise, fixed.has_trend) =
            (narrow_noise(noise.checked()?)?, converter.parts.has_trend());
        if fixed.has_trend {
            converter.write_trend(explain, &mut fixed.trend)?;
        }
        converter.write_rows(explain, fixed, &mut workspace.0.factor)
    }
}

impl<P, const D: usize, const N: usize> FrozenMean<P, N>
where
    P: ConstantMean<Scalar = f64, Input = SVector<f64, D>>,
{
    /// Converts the mean to integers, and checks the result. Costs O(N²).
    ///
    /// # Errors
    /// Those of [`FrozenGp::to_fixed`].
    pub fn to_fixed(&self) -> Result<FixedMean<D, N>> {
        let mut fixed = FixedMean::EMPTY;
        self.posterior().write_fixed_mean(&mut fixed)?;
        self.check_means(TOLERANCE, |x| [fixed.predict_mean(x)]).map(|()| fixed)
    }

    fn posterior(&self) -> KernelPosterior<'_, P, D> {
        let (points, weights) = (self.expansion().points, self.weights.as_flattened());
        KernelPosterior { process: &self.process, points, weights }
    }

    /// Converts and checks the `original` model, whose mean is `self`. `explain` multiplies a vector by the model's B.
    fn to_fixed_with_variance(
        &self,
        original: &impl Predict<Scalar = f64, Input = SVector<f64, D>>,
        noise: Noise<f64>,
        explain: impl Fn(&mut Padded<f64, N>),
    ) -> Result<FixedGp<D, N>> {
        let times_b = |k: &mut [f64]| {
            let mut padded = Padded::ZERO;
            copy(&mut padded, k);
            explain(&mut padded);
            copy(k, &padded);
        };
        let mut fixed = FixedGp::EMPTY;
        self.posterior().write_fixed(times_b, noise, &mut fixed, &mut Workspace::new())?;
        check_predictions(self.expansion(), noise, TOLERANCE, original, &fixed).map(|()| fixed)
    }
}

impl<P, const D: usize, const N: usize> FrozenGp<P, N>
where
    P: ConstantMean<Scalar = f64, Input = SVector<f64, D>> + Clone,
{
    /// Converts the model to integers, and checks the result as [`to_f32`](Self::to_f32) does. It costs O(N³), and
    /// about N² scalars of stack, so it is a job for a desktop.
    ///
    /// # Errors
    /// [`Error::NoFixedPointForm`] unless the kernel is a squared exponential, plus any constant and any
    /// [`Linear`](crate::kernel::Linear) kernels; [`Error::PrecisionLost`] if the noise is too small;
    /// [`Error::InputsTooFarFromZero`], [`Error::Overflow`].
    pub fn to_fixed(&self) -> Result<FixedGp<D, N>> {
        self.mean.to_fixed_with_variance(self, self.noise, |k| self.factor.solve(k))
    }
}

impl<P, const D: usize, const M: usize> FrozenSparse<P, M>
where
    P: ConstantMean<Scalar = f64, Input = SVector<f64, D>> + Clone,
{
    /// Converts the model to integers. The result is as small and as quick as that for an exact model of M readings.
    ///
    /// # Errors
    /// Those of [`FrozenGp::to_fixed`].
    pub fn to_fixed(&self) -> Result<FixedGp<D, M>> {
        self.mean_only()
            .to_fixed_with_variance(self, self.noise, |k| self.basis.explain(&self.weights, k))
    }
}

struct Converter<'a, P, const D: usize> {
    original: KernelPosterior<'a, P, D>,
    parts: Parts<D>,
    /// The centre of the points' range, rounded to `f32`.
    center: [f64; D],
}

impl<'a, P: ConstantMean<Scalar = f64, Input = SVector<f64, D>>, const D: usize>
    Converter<'a, P, D>
{
    fn new(original: KernelPosterior<'a, P, D>) -> Result<Self> {
        ensure(original.weights.len() >= original.points.len(), Error::NoFixedPointForm)?;
        let center = array::from_fn(|i| {
            let values = original.points.iter().map(|point| entries(point)[i]);
            let ends = values.clone().reduce(f64::min).zip(values.reduce(f64::max));
            ends.map_or(0.0, |(low, high)| f64::from(low.midpoint(high) as f32))
        });
        Ok(Self { parts: Parts::of(original.process.kernel(), original.points)?, original, center })
    }

    fn points(&self) -> impl ExactSizeIterator<Item = &[f64; D]> {
        self.original.points.iter().map(entries)
    }

    fn write_mean<const N: usize>(&self, fixed: &mut FixedMean<D, N>) -> Result<()> {
        ensure(self.points().len() <= N, Error::Full)?;
        let factors = self.parts.rates.map(|rate| rate * f64::from(1 << PLACE_BITS));
        for (to, point) in fixed.points.iter_mut().zip(self.points()) {
            *to = array::from_fn(|i| libm::round((point[i] - self.center[i]) * factors[i]) as i32);
            ensure(
                to.iter().all(|place| place.unsigned_abs() <= FURTHEST_POINT as u32),
                Error::NoFixedPointForm,
            )?;
        }
        let level = self.original.process.prior_mean(&vector(self.center));
        fixed.curve = self.curve(self.original.weights, 1.0, (level, [0.0; D]))?;
        fixed.axes = array::from_fn(|i| [self.center[i] as f32, factors[i] as f32]);
        (fixed.len, fixed.has_slopes) = (self.points().len(), fixed.curve.3 != [0.0; D]);
        ensure(fixed.axes.as_flattened().iter().all(|number| number.is_finite()), Error::Overflow)
    }

    /// Builds the curve level + slopes · (x − centre) + weightsᵀ(multiple · v·k + Hh).
    fn curve<const N: usize>(
        &self,
        weights: &[f64],
        multiple: f64,
        (mut level, mut slopes): (f64, [f64; D]),
    ) -> Result<FixedCurve<D, N>> {
        let weights = front(weights, self.points().len());
        for (point, &weight) in self.points().zip(weights) {
            level += weight * self.parts.trend(point, &self.center);
            (0..D).for_each(|i| slopes[i] += weight * self.parts.slopes[i] * point[i]);
        }
        let step = least_step(weights.iter().copied());
        let integers = array::from_fn(|n| {
            weights.get(n).map_or(0, |weight| libm::round(weight / step) as i32)
        });
        let unit = (f64::from(1 << BITS_LOST) * step * multiple * self.parts.variance) as f32;
        let (level, slopes) = (level as f32, slopes.map(|slope| slope as f32));
        ensure((unit + level + slopes.iter().sum::<f32>()).is_finite(), Error::Overflow)?;
        Ok((integers, unit, level, slopes))
    }

    /// Writes the trend's curves. Each curve is a row of P, less (BH)ᵀ(2v·k + Hh) for its column of H.
    fn write_trend<const N: usize>(
        &self,
        explain: impl Fn(&mut Padded<f64, N>),
        (first, further): &mut (FixedCurve<D, N>, [FixedCurve<D, N>; D]),
    ) -> Result<()> {
        let Self { parts, center, .. } = self;
        let curve = |column: &dyn Fn(&[f64; D]) -> f64, prior| {
            let mut weights = Padded::ZERO;
            weights
                .iter_mut()
                .zip(self.points())
                .for_each(|(weight, point)| *weight = -column(point));
            explain(&mut weights);
            self.curve(&weights, 2.0, prior)
        };
        let at_center: [f64; D] = array::from_fn(|i| parts.slopes[i] * center[i]);
        *first = curve(
            &|point| parts.trend(point, center),
            (parts.constant + dot(&at_center, center), at_center),
        )?;
        for i in 0..D {
            let own = array::from_fn(|j| if j == i { parts.slopes[i] } else { 0.0 });
            further[i] = curve(&|point| parts.slopes.at(i) * point.at(i), (at_center[i], own))?;
        }
        Ok(())
    }

    /// Writes the lower triangle W for which WᵀW = vB. W is the usual factor of vB with its order reversed.
    fn write_rows<const N: usize>(
        &self,
        explain: impl Fn(&mut Padded<f64, N>),
        fixed: &mut FixedGp<D, N>,
        factor: &mut PanelFactor<f64, N>,
    ) -> Result<()> {
        let len = self.points().len();
        factor.clear();
        let reversed = |index: usize| len.saturating_sub(index + 1);
        for row in 0..len {
            let mut column = Padded::unit(reversed(row));
            explain(&mut column);
            let entry = |j: usize| {
                column.get(reversed(j)).unwrap_or(&0.0) * self.parts.variance
                    + if j == row { RIDGE } else { 0.0 }
            };
            factor.push_row_of(entry, |pivot| Ok(1.0 / pivot.max(RIDGE)))?;
        }
        for (i, ((left, last), shift)) in
            rows_mut(&mut fixed.rows).zip(&mut fixed.shifts).take(len).enumerate()
        {
            let root = libm::sqrt(1.0 / factor.get(reversed(i), reversed(i)));
            let entry =
                |j: usize| root * if j == i { 1.0 } else { factor.get(reversed(j), reversed(i)) };
            // The sum is to have 31 bits after the point once it is shifted.
            let step = |shift: u8| f64::from(1_u32 << shift) / (1_u64 << (31 + BITS_LOST)) as f64;
            let least = least_step((0..=i).map(entry));
            *shift = (0..32).find(|&shift| step(shift) >= least).ok_or(Error::PrecisionLost)?;
            for (j, to) in left.iter_mut().chain([last]).enumerate() {
                *to = libm::round(entry(j) / step(*shift)) as i32;
            }
        }
        Ok(())
    }
}
