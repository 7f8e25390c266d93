//! From a frozen model in `f64` to integers.
//!
//! A model's covariances with its points are c = v·k + Hh, where h is 1 and then x − centre, and H is the
//! trend's part. Its mean is m + αᵀc. Its variance is v + hᵀPh − cᵀBc, with P as the trend's prior. Multiplied
//! out, that is v − v²·kᵀBk + hᵀ((P − HᵀBH)h − 2v·HᵀBk), in which the large P has cancelled while still in `f64`.

use super::kernel::{FURTHEST_POINT, PLACE_BITS};
use super::split::Parts;
use super::{FixedCurve, FixedGp, FixedMean, SHARE_BITS};
use crate::arch::wide::LARGEST_FACTOR;
use crate::error::{Error, Result, ensure};
use crate::frozen::agreement::{TOLERANCE, check_kernel_model, least_spread, means_and_spreads};
use crate::frozen::narrow::narrow_noise;
use crate::frozen::{FrozenGp, FrozenMean, FrozenSparse};
use crate::input::{entries, vector};
use crate::kernel::ConstantMean;
use crate::linalg::{At, Padded, PanelFactor, WordTriangle, dot, front, rows_mut};
use crate::model::{Noise, Predict};
use core::array;
use nalgebra::SVector;

/// A product of a weight and k has this many fewer bits after the point than the weight.
const BITS_LOST: u32 = 2;

/// The least value of one integer step at which these weights fit: each a product, and all of them a sum.
fn least_step(weights: impl Iterator<Item = f64> + Clone) -> f64 {
    let (largest, sum) =
        (weights.clone().map(f64::abs).fold(0.0, f64::max), weights.map(f64::abs).sum::<f64>());
    (largest.max(sum / f64::from(2 << BITS_LOST)) / f64::from(LARGEST_FACTOR))
        .max(f64::MIN_POSITIVE)
}

/// Added to the diagonal of vB, which for a sparse model can be singular. It is far below the last bit of `f32`.
const RIDGE: f64 = 1e-10;

impl<P, const D: usize, const N: usize> FrozenMean<P, N>
where
    P: ConstantMean<Scalar = f64, Input = SVector<f64, D>>,
{
    /// The same mean in integers. Costs O(N²).
    ///
    /// # Errors
    /// Those of [`FrozenGp::to_fixed`].
    pub fn to_fixed(&self) -> Result<FixedMean<D, N>> {
        let (fixed, [noise, ..]) = (Converter::new(self)?.mean()?, self.notes.get());
        check_kernel_model(
            self.expansion().points,
            TOLERANCE,
            |x| ([[self.predict_mean(x), 0.0]], least_spread(&self.process, noise, x)),
            |x| [[fixed.predict_mean(x).into(), 0.0]],
        )?;
        Ok(fixed)
    }
}

impl<P, const D: usize, const N: usize> FrozenGp<P, N>
where
    P: ConstantMean<Scalar = f64, Input = SVector<f64, D>> + Clone,
{
    /// The same model in integers, checked as [`to_f32`](Self::to_f32) checks. It costs O(N³), and about N²
    /// scalars of stack, so it is a job for a desktop.
    ///
    /// # Errors
    /// [`Error::NoFixedPointForm`] unless the kernel is a squared exponential, plus any constant and any
    /// [`Linear`](crate::kernel::Linear) kernels; [`Error::PrecisionLost`] if the noise is too small;
    /// [`Error::InputsTooFarFromZero`], [`Error::Overflow`].
    pub fn to_fixed(&self) -> Result<FixedGp<D, N>> {
        Converter::new(&self.mean)?.model(self, self.noise, |k| self.factor.solve(k))
    }
}

impl<P, const D: usize, const M: usize> FrozenSparse<P, M>
where
    P: ConstantMean<Scalar = f64, Input = SVector<f64, D>> + Clone,
{
    /// The same model in integers, which is as small and as quick as an exact one of M readings.
    ///
    /// # Errors
    /// Those of [`FrozenGp::to_fixed`].
    pub fn to_fixed(&self) -> Result<FixedGp<D, M>> {
        Converter::new(&self.mean_only())?
            .model(self, self.noise, |k| self.basis.explain(&self.weights, k))
    }
}

struct Converter<'a, P: ConstantMean, const D: usize, const N: usize> {
    original: &'a FrozenMean<P, N>,
    parts: Parts<D>,
    /// As `f32` holds it.
    center: [f64; D],
}

impl<'a, P, const D: usize, const N: usize> Converter<'a, P, D, N>
where
    P: ConstantMean<Scalar = f64, Input = SVector<f64, D>>,
{
    fn new(original: &'a FrozenMean<P, N>) -> Result<Self> {
        let points = original.expansion().points;
        let center = array::from_fn(|i| {
            let values = points.iter().map(|point| entries(point)[i]);
            let ends = values.clone().reduce(f64::min).zip(values.reduce(f64::max));
            ends.map_or(0.0, |(low, high)| f64::from(low.midpoint(high) as f32))
        });
        Ok(Self { original, parts: Parts::of(original.process.kernel(), points)?, center })
    }

    fn points(&self) -> impl Iterator<Item = &[f64; D]> {
        self.original.expansion().points.iter().map(entries)
    }

    fn mean(&self) -> Result<FixedMean<D, N>> {
        let factors = self.parts.rates.map(|rate| rate * f64::from(1 << PLACE_BITS));
        let mut points = [[0; D]; N];
        for (to, point) in points.iter_mut().zip(self.points()) {
            *to = array::from_fn(|i| libm::round((point[i] - self.center[i]) * factors[i]) as i32);
            ensure(
                to.iter().all(|place| place.unsigned_abs() <= FURTHEST_POINT as u32),
                Error::NoFixedPointForm,
            )?;
        }
        let level = self.original.process.prior_mean(&vector(self.center));
        let curve = self.curve(self.original.weights.as_flattened(), 1.0, (level, [0.0; D]))?;
        let axes = array::from_fn(|i| [self.center[i] as f32, factors[i] as f32]);
        ensure(axes.as_flattened().iter().all(|number| number.is_finite()), Error::Overflow)?;
        Ok(FixedMean { len: self.original.len, ..FixedMean::v1(axes, &points, curve) })
    }

    /// level + slopes · (x − centre) + weightsᵀ(multiple · v·k + Hh).
    fn curve(
        &self,
        weights: &[f64],
        multiple: f64,
        (mut level, mut slopes): (f64, [f64; D]),
    ) -> Result<FixedCurve<D, N>> {
        let weights = front(weights, self.original.len);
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

    /// `explain` multiplies by B.
    fn model(
        &self,
        original: &impl Predict<Scalar = f64, Input = SVector<f64, D>>,
        noise: Noise<f64>,
        explain: impl Fn(&mut Padded<f64, N>),
    ) -> Result<FixedGp<D, N>> {
        let mut fixed = FixedGp {
            mean: self.mean()?,
            rows: WordTriangle::ZERO,
            shifts: [0; N],
            unit: (self.parts.variance / f64::from(1 << SHARE_BITS)) as f32,
            trend: self.parts.has_trend().then(|| self.trend(&explain)).transpose()?,
            noise: narrow_noise(noise)?,
        };
        self.write_rows(&explain, &mut fixed)?;
        let process = &self.original.process;
        check_kernel_model(
            self.original.expansion().points,
            TOLERANCE,
            |x| {
                (
                    means_and_spreads(original.try_predict(x).map(|only| [only])),
                    least_spread(process, noise.to_std_dev(), x),
                )
            },
            |x| means_and_spreads(fixed.try_predict(x).map(|only| [only])),
        )?;
        Ok(fixed)
    }

    /// Each is a row of P, less (BH)ᵀ(2v·k + Hh) for its column of H.
    fn trend(
        &self,
        explain: impl Fn(&mut Padded<f64, N>),
    ) -> Result<(FixedCurve<D, N>, [FixedCurve<D, N>; D])> {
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
        let first = curve(
            &|point| parts.trend(point, center),
            (parts.constant + dot(&at_center, center), at_center),
        )?;
        let mut further = [first; D];
        for i in 0..D {
            let own = array::from_fn(|j| if j == i { parts.slopes[i] } else { 0.0 });
            further[i] = curve(&|point| parts.slopes.at(i) * point.at(i), (at_center[i], own))?;
        }
        Ok((first, further))
    }

    /// WᵀW = vB. A lower triangle W is the usual factor of that matrix with its order reversed.
    fn write_rows(
        &self,
        explain: impl Fn(&mut Padded<f64, N>),
        fixed: &mut FixedGp<D, N>,
    ) -> Result<()> {
        let (mut factor, len) = (PanelFactor::<f64, N>::EMPTY, self.original.len);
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
