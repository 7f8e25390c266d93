//! The temporal model: a Matérn process over time, as a Kalman filter.

mod filter;
mod transition;

pub(crate) use filter::Filter;

use super::clock::check_times;
use super::{Model, Noise, Observation, Predict, Prediction, Sealed};
#[cfg(doc)]
use crate::error::Error;
use crate::error::{Result, literal};
use crate::gaussian::Moments;
use crate::input::StoredInput;
use crate::kernel::state_space::{StateSpace, System};
use crate::kernel::{ConstantMean, Differentiable, Process};
use crate::scalar::Real;

/// An exact Gaussian process over time, at O(1) for each reading and in about 110 bytes in `f32`.
///
/// Times are `u64` ticks of any clock, and the lengthscale is in the same ticks. Steps may be uneven
/// or zero. It answers for the time of the last reading or any later one, and gives
/// [`Error::TimeRunsBackwards`] for the past. Its likelihood covers every reading so far.
///
/// ```
/// use picogp::prelude::*;
///
/// let minute = 60_000.0_f32; // in milliseconds
/// let drift = kernel::Matern32::new(10.0 * minute).with_variance(4.0).with_mean(20.0);
/// let mut model = TemporalGp::new(drift, Noise::std_dev(0.05));
/// for second in 0..120 {
///     model.observe(second * 1000, 20.0 + second as f32 / 600.0)?;
/// }
/// assert!((model.rate(120_000)?.mean * minute - 0.1).abs() < 0.02);
/// let forecast = model.predict(180_000);
/// assert!((forecast.mean - 20.3).abs() < forecast.std_dev());
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TemporalGp<P: Process> {
    pub(crate) process: P,
    pub(crate) noise: Noise<P::Scalar>,
    pub(crate) filter: Filter<P::Scalar>,
    longest_gap: u64,
}

impl<T: Real, P: ConstantMean<Scalar = T, Kernel: StateSpace>> TemporalGp<P> {
    /// A model of a Matérn kernel, with or without a variance and a constant mean.
    ///
    /// # Panics
    /// If the noise is not valid: see [`Noise::checked`].
    #[track_caller]
    pub const fn new(process: P, noise: Noise<T>) -> Self {
        Self {
            process,
            noise: literal(noise.checked()),
            filter: Filter::EMPTY,
            longest_gap: u64::MAX,
        }
    }

    /// The time of the last reading, if there is one.
    pub fn last_time(&self) -> Option<u64> {
        self.filter.time
    }

    /// From now on a reading more than `ticks` after the last is refused with [`Error::GapTooLong`].
    ///
    /// One corrupt timestamp far in the future makes the model forget its state, and then refuse the
    /// true times as [`Error::TimeRunsBackwards`]. With a limit it is refused instead. After a real pause,
    /// lift the limit with `u64::MAX` for one reading. Forecasts have no limit. Like the kernel, it is a
    /// setting that is not saved, and it can be set in a `const`.
    pub const fn set_longest_gap(&mut self, ticks: u64) {
        self.longest_gap = ticks;
    }

    /// Takes the last reading to have been at `time`, earlier or later, and keeps all that was learnt.
    ///
    /// It is for a clock that was set or has started again, and for the way back from a corrupt
    /// timestamp. Without a reading it does nothing.
    ///
    /// ```
    /// use picogp::{Error, prelude::*};
    ///
    /// let mut model = TemporalGp::new(kernel::Matern32::new(100.0_f32), Noise::std_dev(0.1));
    /// model.observe(5000, 0.7)?;
    /// let forecast = model.predict(5010);
    /// assert_eq!(model.observe(10, 0.7), Err(Error::TimeRunsBackwards)); // after a reboot
    /// model.set_last_time(0);
    /// assert_eq!(model.predict(10), forecast);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn set_last_time(&mut self, time: u64) {
        self.filter.time = self.filter.time.and(Some(time));
    }

    /// The rate of change at `time`, per tick and without noise. `Matern12` has none.
    ///
    /// # Errors
    /// [`Error::TimeRunsBackwards`], [`Error::Overflow`].
    pub fn rate(&self, time: u64) -> Result<Prediction<T>>
    where
        P::Kernel: Differentiable,
    {
        let (Moments { mean, variance }, unit) =
            (self.state(1, time)?, self.process.kernel().frequency());
        let rate = Moments { mean: mean * unit, variance: variance * unit * unit };
        Prediction::new(rate, Noise::variance(T::ZERO), T::ZERO)
    }

    /// The kernel and the mean.
    pub fn process(&self) -> &P {
        &self.process
    }

    #[inline(always)]
    fn state(&self, component: usize, time: u64) -> Result<Moments<T>> {
        let Filter { mean, covariance, .. } =
            self.filter.advanced(self.process.kernel(), time, u64::MAX)?;
        let variance = covariance[component][component].at_least(T::ZERO);
        Ok(Moments { mean: mean[component].sum, variance })
    }

    pub(crate) fn level(&self) -> T {
        self.process.prior_mean(&P::Input::ORIGIN)
    }
}

impl<P: Process> Sealed for TemporalGp<P> {}

impl<T: Real, P: ConstantMean<Scalar = T, Kernel: StateSpace>> Predict for TemporalGp<P> {
    type Scalar = T;
    type Input = u64;

    fn predict_outputs(&self, time: &u64) -> Result<[Prediction<T>; 1]> {
        let Moments { mean, variance } = self.state(0, *time)?;
        Prediction::each(Moments { mean: [self.level() + mean], variance }, self.noise, T::ZERO)
    }
}

impl<T: Real, P: ConstantMean<Scalar = T, Kernel: StateSpace>> Model for TemporalGp<P> {
    fn learn(&mut self, reading: Observation<u64, T, [T; 1]>) -> Result<()> {
        let Observation { x: time, y, noise } = reading.only().checked()?;
        let (kernel, noise) = (self.process.kernel(), noise.unwrap_or(self.noise.to_variance()));
        let mut filter = self.filter.advanced(kernel, time, self.longest_gap)?;
        filter.update(kernel, y - self.level(), noise)?;
        self.filter = filter;
        Ok(())
    }

    fn learn_all(
        &mut self,
        mut readings: impl Iterator<Item = Observation<u64, T, [T; 1]>> + Clone,
    ) -> Result<()> {
        let before = self.filter;
        readings.try_for_each(|reading| self.learn(reading)).inspect_err(|_| self.filter = before)
    }

    fn log_marginal_likelihood(&self) -> T {
        self.filter.log_likelihood.sum
    }

    fn noise(&self) -> Noise<T> {
        self.noise
    }

    fn prior_at(&self, _: &u64) -> Moments<T> {
        Moments { mean: self.level(), variance: self.process.kernel().variance() }
    }

    fn clear(&mut self) {
        self.filter = Filter::EMPTY;
    }

    fn check_inputs(&self, times: impl Iterator<Item = u64>) -> Result<()> {
        check_times(self.filter.time, times, self.longest_gap)
    }

    fn pass_over(&mut self, time: &u64) -> Result<()> {
        self.filter = self.filter.advanced(self.process.kernel(), *time, self.longest_gap)?;
        Ok(())
    }

    /// Scales the covariance, until some state has the kernel's own variance.
    fn discount(&mut self, share: T) {
        let covariance = &mut self.filter.covariance;
        let largest = (0..3).fold(T::ZERO, |largest, i| largest.at_least(covariance[i][i]));
        let share = share.max(largest / self.process.kernel().variance()).at_most(T::ONE);
        covariance.as_flattened_mut().iter_mut().for_each(|entry| *entry /= share);
    }
}
