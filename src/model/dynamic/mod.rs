//! The dynamic view: a sum of terms over time and sensor inputs, as a Kalman filter.

mod clock;
mod exchange;
mod filter;
mod jumps;
mod parameters;
mod verbs;

pub(crate) use clock::Origin;
pub(crate) use exchange::StatePrior;
pub(crate) use filter::Filter;

use super::{Noise, Prediction};
use crate::error::{Error, Result, ensure, literal};
use crate::gaussian::Moments;
use crate::input::{IntoInput, StoredInput};
use crate::linalg::{Vector, each_state};
use crate::scalar::{Real, nan_unless_finite};
use crate::term::{Query, Term, TermInput};
use clock::check_time;
use core::borrow::BorrowMut;
use core::fmt;

/// An exact Gaussian process whose prior is a sum of [terms](crate::term), such as
/// `curve + offset + daily`, in constant time and memory.
///
/// Each term keeps what it has learnt for as long as that holds: a curve stays while an offset moves.
/// With S states in all the terms, predicting is O(S²), and observing O(S²) for each state that changes.
/// It answers for the time of the last reading or any later one, and gives
/// [`Error::TimeRunsBackwards`] for the past. Its likelihood covers every reading so far.
///
/// ```
/// use picogp::prelude::*;
///
/// let line = features::FromFn::new(|[celsius]: [f32; 1]| [celsius - 25.0]);
/// let by_temperature = term::Weights::new(line, WeightPrior::variance(1.0));
/// let ageing = term::RandomWalk::new(0.001, 1);
/// let mut model = DynamicGp::new(by_temperature + ageing, Noise::std_dev(0.01));
/// for time in 0..1000 {
///     let celsius = (time * 7 % 50) as f32;
///     model.observe((time, celsius), 0.02 * (celsius - 25.0) + time as f32 / 5000.0)?;
/// }
/// let offset = model.share(1, (1000, 30.0))?;
/// assert!((offset.mean - 0.2).abs() < offset.std_dev());
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct DynamicGp<P: Term, S = DynamicBuffers<P>> {
    pub(crate) terms: P,
    pub(crate) noise: Noise<P::Scalar>,
    longest_gap: u64,
    pub(super) buffers: S,
}

/// An exact Gaussian process over time, at O(1) for each reading: a [`DynamicGp`] whose one term is a Matérn kernel,
/// with or without a variance and a constant mean.
///
/// Times are `u64` ticks of any clock, and the lengthscale is in the same ticks. Steps may be uneven or zero.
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
pub type TemporalGp<P> = DynamicGp<P>;

/// The memory of a [`DynamicGp`]: about 2S² + 10S scalars for S states.
///
/// It starts as all zeros, so in a `static` it costs no flash.
pub struct DynamicBuffers<P: Term> {
    filter: Filter<P::Scalar, P::States>,
    /// A copy of the filter to go back to if an update fails. It holds nothing between calls.
    spare: Filter<P::Scalar, P::States>,
}

impl<P: Term> DynamicBuffers<P> {
    /// Empty buffers.
    pub const fn new() -> Self {
        Self { filter: Filter::EMPTY, spare: Filter::EMPTY }
    }
}

impl<P: Term> Default for DynamicBuffers<P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: Term> Clone for DynamicBuffers<P> {
    fn clone(&self) -> Self {
        Self { filter: Filter { ..self.filter }, spare: Filter::EMPTY }
    }
}

impl<P: Term> fmt::Debug for DynamicBuffers<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Filter { mean, covariance, .. } = &self.filter;
        f.debug_struct("DynamicBuffers")
            .field("time", &self.filter.last_time())
            .field("mean", mean)
            .field("covariance", covariance)
            .finish_non_exhaustive()
    }
}

impl<P: Term> DynamicGp<P> {
    /// A model without readings.
    ///
    /// # Panics
    /// If the noise is not valid: see [`Noise::checked`].
    #[track_caller]
    pub const fn new(terms: P, noise: Noise<P::Scalar>) -> Self {
        Self::around(terms, noise, DynamicBuffers::new())
    }
}

impl<'a, P: Term> DynamicGp<P, &'a mut DynamicBuffers<P>> {
    /// Makes a model as [`new`](DynamicGp::new) does, but in borrowed buffers, which need never be on the stack.
    ///
    /// # Panics
    /// If the noise is not valid: see [`Noise::checked`].
    #[track_caller]
    pub const fn new_in(
        terms: P,
        noise: Noise<P::Scalar>,
        buffers: &'a mut DynamicBuffers<P>,
    ) -> Self {
        buffers.filter.clear();
        Self::around(terms, noise, buffers)
    }
}

impl<T: Real, P: Term<Scalar = T>, S: BorrowMut<DynamicBuffers<P>>> DynamicGp<P, S> {
    #[track_caller]
    #[inline(always)]
    const fn around(terms: P, noise: Noise<T>, buffers: S) -> Self {
        Self { terms, noise: literal(noise.checked()), longest_gap: u64::MAX, buffers }
    }

    /// Returns what one term adds to the prediction at `x`, with its own error bar and no noise. Terms are counted from
    /// 0, from the left of the sum.
    ///
    /// The means add up to the prediction's. The variances do not: where the readings cannot tell two
    /// terms apart, each is uncertain though their sum is known.
    ///
    /// # Errors
    /// [`Error::IndexOutOfRange`], and those of [`try_predict`](crate::Predict::try_predict).
    pub fn share(&self, term: usize, x: impl IntoInput<P::Input>) -> Result<Prediction<T>> {
        ensure(term < P::COUNT, Error::IndexOutOfRange)?;
        self.answer::<true>(&x.into_input(), Some(term), false, Noise::variance(T::ZERO))
    }

    /// Returns the rate of change at `x`, per tick and without noise. Only trends, cycles, `Matern32` and `Matern52`
    /// have a rate, and other terms add nothing to it.
    ///
    /// # Errors
    /// Those of [`try_predict`](crate::Predict::try_predict).
    pub fn rate(&self, x: impl IntoInput<P::Input>) -> Result<Prediction<T>> {
        self.answer::<true>(&x.into_input(), None, true, Noise::variance(T::ZERO))
    }

    /// The time of the last reading, if there is one.
    pub fn last_time(&self) -> Option<u64> {
        self.filter().last_time()
    }

    /// Makes the model refuse any reading more than `ticks` after the last, with [`Error::GapTooLong`].
    ///
    /// One corrupt timestamp far in the future makes the model forget its state, and then refuse the true times as
    /// [`Error::TimeRunsBackwards`]. With a limit, the corrupt timestamp is refused instead. After a real pause, lift
    /// the limit with `u64::MAX` for one reading. Forecasts have no limit. Like the terms, the limit is not saved, and
    /// it can be set in a `const`.
    pub const fn set_longest_gap(&mut self, ticks: u64) {
        self.longest_gap = ticks;
    }

    /// Takes the last reading to have been at `time`, earlier or later, and keeps all that was learnt. A cycle goes on
    /// from the phase that it had at that reading.
    ///
    /// Use this when the clock was set or has started again, or to recover from a corrupt timestamp. It does nothing if
    /// the model has no reading.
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
        let filter = self.filter_mut();
        if filter.has_started {
            filter.origin.set_clock(filter.time, time);
            filter.time = time;
        }
    }

    /// The terms, as they are after any tuning.
    pub fn terms(&self) -> &P {
        &self.terms
    }

    /// Predicts the value or the rate at `x`, of all the terms or of `only` one. If `VARIANCE` is false, the result's
    /// variance is left at zero.
    #[cfg_attr(unroll_states, inline(always))]
    fn answer<const VARIANCE: bool>(
        &self,
        x: &P::Input,
        only: Option<usize>,
        is_rate: bool,
        noise: Noise<T>,
    ) -> Result<Prediction<T>> {
        let (at, mut loadings) = (x.point(), Vector::<T, P::States>::ZERO);
        let filter = self.filter();
        check_time(filter.last_time(), at.time, u64::MAX)?;
        if P::HAS_WEIGHTS {
            // This many literal zeros would compile to a call of `memset`, so the zero is computed. These stores vanish
            // where a term writes over them.
            let zero = nan_unless_finite(noise.to_variance());
            each_state::<T, P::States>(loadings.len(), |i| loadings.set(i, zero));
        }
        let query = Query { at: filter.origin.on_first_clock(at), only, is_rate };
        let known = self.terms.loadings(query, &mut loadings);
        let Moments { mean, mut variance } =
            filter.forecast::<VARIANCE>(&self.terms, query.at.time, &mut loadings);
        if VARIANCE {
            variance += self.terms.variance_beyond(query, &filter.mean);
        }
        Prediction::new(Moments { mean: known + mean, variance }, noise, x.nan_unless_finite())
    }

    #[inline(always)]
    pub(crate) fn filter(&self) -> &Filter<T, P::States> {
        &self.buffers.borrow().filter
    }

    pub(crate) fn filter_mut(&mut self) -> &mut Filter<T, P::States> {
        &mut self.buffers.borrow_mut().filter
    }

    /// Returns the terms, the filter, and the spare filter, which is free for any use within a call.
    pub(crate) fn parts_mut(&mut self) -> (&P, [&mut Filter<T, P::States>; 2]) {
        let DynamicBuffers { filter, spare } = self.buffers.borrow_mut();
        (&self.terms, [filter, spare])
    }

    /// Runs `change` on the filter, and undoes it if it fails.
    pub(crate) fn change_or_go_back<R, E>(
        &mut self,
        change: impl FnOnce(&mut Filter<T, P::States>, Settings<'_, P>) -> Result<R, E>,
    ) -> Result<R, E> {
        let settings =
            Settings { terms: &self.terms, noise: self.noise, longest_gap: self.longest_gap };
        let DynamicBuffers { filter, spare } = self.buffers.borrow_mut();
        spare.copy_from(filter);
        change(filter, settings).inspect_err(|_| filter.copy_from(spare))
    }
}

/// Everything in a model except its filter.
pub(crate) struct Settings<'a, P: Term> {
    pub terms: &'a P,
    pub noise: Noise<P::Scalar>,
    pub longest_gap: u64,
}
