//! A posterior over weights, which is the payload of the weight view and the end of the sparse model's.

use super::{Migration, Reader, Saved, Writer};
use crate::error::{Error, Result, ensure};
use crate::linalg::{front, front_mut, packed_len, span_mut};
use crate::model::weights::{Prior, Regression, Statement};
use crate::scalar::{Compensated, Real, const_ops};

/// How many scalars end the payload: the misfit, the count and the sum of the noises' logarithms, each with its carry.
const SUM_SCALARS: usize = 6;

pub(super) const fn size<T>(capacity: usize, outputs: usize) -> usize {
    4 + (2 * packed_len(capacity) + (2 * outputs + 1) * capacity + SUM_SCALARS) * size_of::<T>()
}

pub(super) fn inspect<T: Real>(
    capacity: usize,
    outputs: usize,
    mut from: Reader<'_>,
) -> Result<()> {
    ensure(from.count() <= capacity, Error::Corrupt)?;
    let factor = from;
    from.check_triangle::<T>(capacity)?;
    let carries = from.after::<T>(outputs * capacity);
    factor.check_carries::<T>(carries, capacity)?;
    let excess =
        carries.after::<T>(packed_len(capacity) + outputs * capacity).take_scalars::<T>(capacity);
    ensure(excess.values::<T>().all(|excess| excess > -T::ONE), Error::Corrupt)?;
    from.check_rest::<T>()
}

impl<T: Real, const F: usize, const R: usize> Regression<T, F, R> {
    pub(super) fn write(&self, len: usize, to: &mut Writer<'_>) {
        to.count(self.phase);
        for belief in [&self.weights, &self.carries] {
            to.scalars(front(&belief.factor, packed_len(len)), packed_len(F));
            to.scalars(front(&belief.targets, len).as_flattened(), R * F);
        }
        to.scalars(&self.excess, F);
        to.sums(&[self.misfit, self.count, self.log_noise]);
    }

    pub(super) fn read(&mut self, mut from: Reader<'_>) {
        self.phase = from.count();
        for belief in [&mut self.weights, &mut self.carries] {
            from.scalars(&mut belief.factor, packed_len(F));
            from.scalars(belief.targets.as_flattened_mut(), R * F);
        }
        from.scalars(&mut self.excess, F);
        for sum in [&mut self.misfit, &mut self.count, &mut self.log_noise] {
            *sum = from.sum();
        }
    }
}

/// Returns the whole part of the count of readings in a payload that ends in a regression. It is worked out from the
/// bits, so that a chip needs no software `f64` for it.
pub(in crate::persist) fn count_of_readings(mut payload: Reader<'_>, scalar_size: usize) -> u64 {
    let from_the_end = SUM_SCALARS - 2;
    payload.take(payload.len().saturating_sub(from_the_end * scalar_size));
    let (fraction_bits, bias) = match scalar_size {
        4 => (f32::MANTISSA_DIGITS - 1, f32::MAX_EXP - 1),
        _ => (f64::MANTISSA_DIGITS - 1, f64::MAX_EXP - 1),
    };
    let bits = payload.word(scalar_size);
    // The significand with its leading 1 in the top bit, which is worth 2^exponent.
    let significand = 1 << 63 | bits << (63 - fraction_bits);
    match (bits >> fraction_bits) as i32 - bias {
        exponent @ 0..64 => significand >> (63 - exponent),
        _ => 0,
    }
}

/// A statement about a saved model's weights, whose coefficients are still in the record.
#[derive(Clone, Copy)]
pub(super) struct SavedStatement<'a, T, const R: usize> {
    pub index: usize,
    /// The coefficients before the 1 at `index`.
    pub entries: Reader<'a>,
    pub targets: [T; R],
    pub variance: T,
}

impl<'a, T: Real, const R: usize> SavedStatement<'a, T, R> {
    /// Reads the first `len` rows of a `factor` as statements.
    pub fn rows(
        mut factor: Reader<'a>,
        len: usize,
        mut targets: impl FnMut() -> [T; R] + Clone,
    ) -> impl ExactSizeIterator<Item = Self> + Clone {
        (0..len).map(move |index| {
            let entries = factor.take_scalars::<T>(index);
            Self { index, entries, targets: targets(), variance: factor.scalar() }
        })
    }

    /// Writes the statement's coefficients into a zeroed `row`.
    pub fn fill(mut self, row: &mut [T]) {
        self.entries.scalars(front_mut(row, self.index), self.index);
        span_mut(row, self.index, self.index + 1).fill(T::ONE);
    }

    /// Returns the statement as it stands, for a model whose weights mean the same as the saved ones.
    pub fn unchanged<const F: usize>(self) -> Statement<T, F, R> {
        let mut features = [T::ZERO; F];
        self.fill(&mut features);
        Statement { features, targets: self.targets, variance: self.variance }
    }
}

/// A regression of any capacity, in its record.
pub(super) struct SavedRegression<'a, T, const R: usize> {
    pub factor: Reader<'a>,
    pub targets: Reader<'a>,
    excess: Reader<'a>,
    misfit: T,
    count: Compensated<T>,
    log_noise: T,
    /// The factor on the variance of every reading, for another noise or a shorter memory.
    noise_ratio: T,
    /// Whether the readings count as they would in a fresh fit.
    is_exact: bool,
}

impl<'a, T: Real, const R: usize> SavedRegression<'a, T, R> {
    /// Checks and opens the regression in `from`. `old` is the saved model's noise variance and forgetting factor, if
    /// they are known, and the last argument is the new model's.
    pub fn open(
        saved: &Saved<'_>,
        mut from: Reader<'a>,
        old: Option<[T; 2]>,
        [noise, forgetting]: [T; 2],
    ) -> Result<Self> {
        let capacity = saved.header.capacity;
        inspect::<T>(capacity, R, from)?;
        from.count();
        let (factor, targets) =
            (from.take_scalars::<T>(packed_len(capacity)), from.take_scalars::<T>(R * capacity));
        from = from.after::<T>(packed_len(capacity) + R * capacity);
        let excess = from.take_scalars::<T>(capacity);
        let (misfit, mut count, mut log_noise) = (from.sum().sum, from.sum::<T>(), from.sum().sum);

        let [old_noise, old_forgetting] = old.unwrap_or([noise, forgetting]);
        let mut is_exact = old.is_some() && old_forgetting == T::ONE && forgetting == T::ONE;
        let mut noise_ratio = T::ONE;
        if noise != old_noise {
            // An exact reading leaves no trace of how much a noisy one would have told, nor the reverse.
            let ratio = noise / old_noise;
            ensure(const_ops::is_positive(ratio), Error::NotInRecord)?;
            if saved.has_learnt_noise {
                log_noise -= count.sum * ratio.ln();
            } else if log_noise == T::ZERO {
                noise_ratio = ratio;
            } else {
                // Readings with their own noise cannot be told apart any more, and must not gain weight.
                (noise_ratio, is_exact) = (ratio.at_least(T::ONE), false);
            }
        }
        if forgetting < old_forgetting {
            // The readings together keep no more weight than the new model would have left them.
            let memories = count.sum * (T::ONE - forgetting);
            let excess = (memories / (T::ONE - (-memories).exp())).max(T::ONE);
            noise_ratio *= excess;
            (count, log_noise) = (Compensated::of(count.sum / excess), log_noise / excess);
        }
        Ok(Self { factor, targets, excess, misfit, count, log_noise, noise_ratio, is_exact })
    }

    /// Returns the statements of the saved posterior.
    pub fn posterior(&self, len: usize) -> impl Iterator<Item = SavedStatement<'a, T, R>> + Clone {
        let mut targets = self.targets;
        SavedStatement::rows(self.factor, len, move || targets.array())
    }

    /// Returns the statements of the saved posterior, and the matching statements of its `prior`, under the new noise.
    /// `translate` expresses each in the new weights. A weight that was fixed is left out.
    pub fn statements<const F: usize>(
        &self,
        prior: impl ExactSizeIterator<Item = SavedStatement<'a, T, R>> + Clone,
        translate: impl Fn(SavedStatement<'a, T, R>) -> Statement<T, F, R> + Copy,
    ) -> [impl Iterator<Item = Statement<T, F, R>> + Clone; 2] {
        let pairs = self.posterior(prior.len()).zip(prior).zip(self.excess.values::<T>());
        let (free, ratio) =
            (pairs.filter(|((_, prior), _)| prior.variance > T::ZERO), self.noise_ratio);
        [false, true].map(|of_prior| {
            free.clone().map(move |((posterior, prior), excess)| {
                let (statement, count) =
                    if of_prior { (prior, T::ONE + excess) } else { (posterior, T::ONE) };
                let variance = (statement.variance / count * ratio).at_least(T::SMALLEST);
                translate(SavedStatement { variance, ..statement })
            })
        })
    }

    /// Adds what the saved readings told to a `regression` that holds only its prior. Returns `None` if the result is
    /// not finite.
    pub fn teach<const F: usize>(
        &self,
        regression: &mut Regression<T, F, R>,
        prior: &impl Prior<T>,
        [posterior, old_prior]: [impl Iterator<Item = Statement<T, F, R>>; 2],
        len: usize,
    ) -> Option<Migration> {
        regression.misfit.add(self.misfit / self.noise_ratio);
        (regression.count, regression.log_noise) = (self.count, Compensated::of(self.log_noise));
        let inaccurate = regression.exchange(prior, posterior, old_prior)?;
        let approximate = if self.is_exact { inaccurate.min(len) } else { len };
        Some(Migration { approximate, ..Migration::exact(len - approximate) })
    }
}
