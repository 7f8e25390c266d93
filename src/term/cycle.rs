//! A cycle, as weights on sines and cosines of the time.

use super::{AnyInput, Chain, Chains, Conversion, Query, Term, setter};
use crate::error::{Error, Result, literal};
use crate::identity::Identity;
use crate::kernel::Parameter;
use crate::linalg::{Count, Plus, keep_loop};
use crate::scalar::{Real, const_ops, cos_sin_pi, decay, real, remainder_of_ticks};
use core::f64::consts::TAU;

/// The name of a cycle's period, which the tuner searches for in a way of its own.
pub(crate) const PERIOD: &str = "cycle.period";

/// A pattern that repeats, made of the first H harmonics of a period.
///
/// One harmonic is a sine, and each further one allows finer detail. For times Δ apart its covariance
/// is variance · e^(−Δ/ℓ) Σ cos(2πkΔ/period), over k from 1 to H. It is fixed unless it is given a
/// lengthscale ℓ. Its parameters are `"cycle.variance"`, any `"cycle.lengthscale"`, and `"cycle.period"`.
///
/// The phase comes from the clock, and is exact after any number of periods, as that of
/// [`kernel::Periodic`](crate::kernel::Periodic) is. [Setting the clock](crate::DynamicGp::set_last_time) does
/// not move it.
///
/// ```
/// use picogp::prelude::*;
///
/// let daily = term::Cycle::<f32, 1>::new(24.0); // in hours
/// let mut model = DynamicGp::new(daily, Noise::std_dev(0.01));
/// model.observe_all([(0, 0.0), (6, 1.0)])?;
/// let ten_years = 24 * 3652;
/// assert!((model.predict(ten_years + 18).mean + 1.0).abs() < 1e-3);
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cycle<T, const H: usize> {
    period: T,
    variance: T,
    lengthscale: T,
}

impl<T: Real, const H: usize> Cycle<T, H> {
    /// Makes a fixed cycle whose period is this many ticks. Use this form for a literal.
    ///
    /// # Panics
    /// Where [`try_new`](Self::try_new) returns an error.
    #[track_caller]
    pub const fn new(period: T) -> Self {
        literal(Self::try_new(period))
    }

    /// A fixed cycle whose period is this many ticks, which need not be whole.
    ///
    /// # Errors
    /// [`Error::InvalidPeriod`].
    pub const fn try_new(period: T) -> Result<Self> {
        const { assert!(H > 0, "a cycle needs at least one harmonic") };
        if const_ops::is_positive(period) {
            Ok(Self { period, variance: T::ONE, lengthscale: T::INFINITY })
        } else {
            Err(Error::InvalidPeriod)
        }
    }

    setter! {
        /// Sets the variance of each harmonic, which is 1 by default. Use this form for a literal.
        with_variance, try_with_variance, variance, check_variance, InvalidVariance
    }

    setter! {
        /// Lets the cycle's shape change, so that it is new after about this many ticks. Use this form for a literal.
        with_lengthscale, try_with_lengthscale, lengthscale, check_lengthscale, InvalidLengthscale
    }

    /// Yields each harmonic's number and its [cos, sin] at this time.
    #[inline(always)]
    fn harmonics(&self, time: u64) -> impl Iterator<Item = (T, [T; 2])> {
        let half_turns = remainder_of_ticks(time, self.period) / self.period * real(2.0);
        let [cos, sin] = cos_sin_pi(half_turns);
        // Each harmonic is the previous harmonic, rotated by the angle of the first.
        let mut next = [cos, sin];
        (0..H).map(move |index| {
            let own = next;
            next = [own[0] * cos - own[1] * sin, own[1] * cos + own[0] * sin];
            (T::from_count(index + 1), own)
        })
    }
}

/// The states are the weights of each harmonic's cosine and sine.
impl<T: Real, const H: usize> Term for Cycle<T, H> {
    type Scalar = T;
    type Input = u64;
    type States = Plus<Count<H>, Count<H>>;
    const NOTES: usize = 1;

    #[inline(always)]
    fn chains(&self, which: Chains, mut visit: impl FnMut(usize, Chain<T>)) {
        if !which.only_moving || self.lengthscale.is_finite() {
            let chain = Chain::Fading {
                len: 1,
                variance: self.variance,
                frequency: T::ONE / self.lengthscale,
            };
            for state in which.first..which.first + 2 * H {
                visit(state, chain);
                keep_loop();
            }
        }
    }

    #[inline(always)]
    fn loadings(&self, query: Query<'_, T>, loadings: &mut [T]) -> T {
        let pairs = loadings.as_chunks_mut().0;
        for (pair, (number, [cos, sin])) in pairs.iter_mut().zip(self.harmonics(query.at.time)) {
            let speed = number * real(TAU) / self.period;
            *pair = if query.is_rate { [-speed * sin, speed * cos] } else { [cos, sin] };
        }
        -T::ZERO
    }

    fn covariance(&self, [a, b]: [AnyInput<'_, T>; 2], _: u64) -> T {
        let apart = a.time.abs_diff(b.time);
        let cosines: T = self.harmonics(apart).map(|(_, [cos, _])| cos).sum();
        self.variance * decay(T::from_ticks(apart) / self.lengthscale) * cosines
    }

    fn identify_term(&self, identity: &mut Identity) {
        identity.name("cycle").count(H).values(&[self.period, self.variance, self.lengthscale]);
    }

    fn describe_states(&self, layout: &mut Identity, note: &mut dyn FnMut(T), _: bool) {
        layout.name("cycle").count(H);
        note(self.period);
    }

    /// Under another period, each harmonic goes on from the phase that it has now.
    fn convert_states(&self, from: &mut Conversion<'_, T>, states: &mut [T]) {
        let old = Self { period: (from.next_note)(), ..*self };
        if old.period == self.period || !const_ops::is_positive(old.period) {
            return;
        }
        let phases = old.harmonics(from.time).zip(self.harmonics(from.time));
        for ([a, b], ((_, [old_cos, old_sin]), (_, [cos, sin]))) in
            states.as_chunks_mut().0.iter_mut().zip(phases)
        {
            let (value, slope) = (*a * old_cos + *b * old_sin, *b * old_cos - *a * old_sin);
            (*a, *b) = (value * cos - slope * sin, value * sin + slope * cos);
        }
    }

    fn parameter(&self, index: usize) -> Option<Parameter<T>> {
        let all = [
            ("cycle.variance", self.variance),
            ("cycle.lengthscale", self.lengthscale),
            (PERIOD, self.period),
        ];
        let mut own = all.into_iter().filter(|(_, value)| value.is_finite());
        own.nth(index).map(|(name, value)| Parameter::new(name, value))
    }

    fn set_parameter(&mut self, index: usize, value: T) -> Result<()> {
        *self = match (index, self.lengthscale.is_finite()) {
            (0, _) => self.try_with_variance(value)?,
            // An infinite lengthscale would change the number of parameters.
            (1, true) if !value.is_finite() => return Err(Error::InvalidLengthscale),
            (1, true) => self.try_with_lengthscale(value)?,
            (1, false) | (2, true) => Self { period: Self::try_new(value)?.period, ..*self },
            _ => return Err(Error::UnknownParameter),
        };
        Ok(())
    }
}
