//! The solved system (K + σ²I) α = y − m.

use super::{History, WhenFull};
use crate::error::{Error, Result, ensure};
use crate::kernel::{Kernel, Process};
use crate::linalg::{self, BLOCK, front, front_mut, span, span_mut, unroll};
use crate::scalar::raw::{OneMore, TallTriangle};
use crate::scalar::{Real, log_normal_density, real};
use core::ops::Range;

/// Has one spare row, so that a window can check a new reading before it drops an old one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Solution<T: Real, const N: usize> {
    /// Of K + σ²I = L D Lᵀ.
    pub factor: TallTriangle<T, N>,
    /// D⁻¹L⁻¹(y − m).
    pub innovations: OneMore<T, N>,
    /// α.
    pub weights: [T; N],
}

impl<T: Real, const N: usize> Solution<T, N> {
    pub const ZERO: Self = Self {
        factor: TallTriangle::ZERO,
        innovations: OneMore::filled(T::ZERO),
        weights: [T::ZERO; N],
    };

    /// Factors these rows of the history, which changes nothing in the rows before them.
    ///
    /// `process` gives the mean alone, so that a tuner can try another `kernel` beside it.
    #[inline(always)]
    pub fn extend<P: Process<Scalar = T>, W: WhenFull>(
        &mut self,
        process: &P,
        kernel: &P::Kernel,
        noise: T,
        history: &History<P::Input, T, N>,
        Range { mut start, end }: Range<usize>,
    ) -> Result<()> {
        let readings =
            span(&history.inputs, start, end).iter().zip(span(&history.targets, start, end));
        for (residual, (x, target)) in
            span_mut(&mut self.innovations, start, end).iter_mut().zip(readings)
        {
            *residual = target.y - process.prior_mean(x);
        }
        if end - start >= BLOCK {
            start = self.append::<_, W, BLOCK>(kernel, noise, history, start..end)?;
        }
        if start < end {
            self.append::<_, W, 1>(kernel, noise, history, start..end)?;
        }
        Ok(())
    }

    /// Appends `R` rows at a time, and returns the first that is left over.
    #[inline(never)]
    fn append<K: Kernel<Scalar = T>, W: WhenFull, const R: usize>(
        &mut self,
        kernel: &K,
        noise: T,
        history: &History<K::Input, T, N>,
        Range { mut start, end }: Range<usize>,
    ) -> Result<usize> {
        let mut cross = [[T::ZERO; R]; N];
        while let Some((old, new)) = front(&history.inputs, end).split_at_checked(start)
            && let Some(&new) = new.first_chunk::<R>()
            && let Some(targets) = span(&history.targets, start, end).first_chunk::<R>()
        {
            let cross = front_mut(&mut cross, start);
            for (covariances, old) in cross.iter_mut().zip(old) {
                unroll!(for r in 0..R {
                    covariances[r] = kernel.eval(&new[r], old)
                });
            }
            let (mut corner, mut noises) = ([[T::ZERO; R]; R], [noise; R]);
            for r in 0..R {
                for k in 0..r + 1 {
                    corner[r][k] = kernel.eval(&new[r], &new[k]);
                }
                noises[r] = targets[r].noise_in::<W>(noise, corner[r][r]);
                corner[r][r] += noises[r];
            }

            let mut pivots = [T::ZERO; R];
            linalg::extend(&mut self.factor, &mut self.innovations, cross, corner, |r, pivot| {
                pivots[r] = accept_pivot(pivot, corner[r][r], noises[r])?;
                Ok(T::ONE / pivots[r])
            })?;
            // The room to spare keeps the weights and the likelihood finite too.
            for (&innovation, pivot) in span(&self.innovations, start, end).iter().zip(pivots) {
                let size = innovation * real(1e10) * T::ZERO + innovation * pivot * innovation;
                ensure(size * real(1e4) < T::INFINITY, Error::Overflow)?;
            }
            start += R;
        }
        Ok(start)
    }

    /// Makes the weights of the first `len` readings current, at N²/2 multiplications.
    #[inline(always)]
    pub fn update_weights(&mut self, len: usize) {
        self.weights = *self.innovations.head();
        linalg::backward(&self.factor, front_mut(&mut self.weights, len));
    }

    /// Copies the solution for `len` readings, without a temporary.
    pub fn copy_from(&mut self, other: &Self, len: usize) {
        let used = front(&other.factor, linalg::packed_len(len));
        self.factor.iter_mut().zip(used).for_each(|(to, &from)| *to = from);
        (self.innovations, self.weights) = (other.innovations, other.weights);
    }

    /// −½ (y − m)ᵀα − ½ ln |2π(K + σ²I)|.
    pub fn log_marginal_likelihood(&self, len: usize) -> T {
        let terms = front(&self.innovations, len).iter().zip(linalg::reciprocals(&self.factor));
        terms.fold(T::ZERO, |sum, (&innovation, reciprocal)| {
            sum + log_normal_density(innovation / reciprocal, T::ONE / reciprocal)
        })
    }

    /// Entry (index, index) of (K + σ²I)⁻¹ for `len` readings, in O(N²).
    pub fn precision(&self, index: usize, len: usize) -> T {
        linalg::forward(&self.factor, front_mut(&mut unit::<T, N>(index), len))
    }

    /// Column `index` of (K + σ²I)⁻¹ for `len` readings, in O(N²).
    pub fn precision_column(&self, index: usize, len: usize) -> OneMore<T, N> {
        let mut column = unit(index);
        linalg::solve(&self.factor, front_mut(&mut column, len));
        column
    }
}

fn unit<T: Real, const N: usize>(index: usize) -> OneMore<T, N> {
    let mut unit = OneMore::filled(T::ZERO);
    span_mut(&mut unit, index, index + 1).fill(T::ONE);
    unit
}

/// A pivot is the variance of a reading given the earlier ones, so it is at least the noise's. One
/// far below that, or at the level of the rounding in its `diagonal` entry, has no correct digit.
#[inline(always)]
fn accept_pivot<T: Real>(pivot: T, diagonal: T, noise: T) -> Result<T> {
    if pivot > noise * real(0.5) && pivot > diagonal.abs() * (T::EPSILON * real(32.0)) {
        return Ok(pivot.at_least(noise));
    }
    core::hint::cold_path();
    Err(if pivot.is_finite() { Error::PrecisionLost } else { Error::Overflow })
}
