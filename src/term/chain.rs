//! How states move. Every term is made of chains, and each chain has up to three states.
//!
//! White noise drives the last state of a chain, each state drives the one before it, and all fade at one
//! rate or not at all. So over a time τ the states are multiplied by
//!
//! ```text
//!            | 1  τ  τ²/2 |
//! A = fade · | 0  1  τ    |
//!            | 0  0  1    |
//! ```
//!
//! or its top left corner, and gain a noise Q. Since A is triangular, it keeps a factor triangular.
//!
//! All of this is inlined, so that a chain's length is a constant and its loops vanish.

use crate::kernel::state_space::{Fading, scaled_time};
use crate::linalg::{At, unroll};
use crate::scalar::{Compensated, Real, decay, power, real};

const LONGEST_CHAIN: usize = 3;

/// A number for each state of a chain, and zeros beyond its length.
type Links<T> = [T; LONGEST_CHAIN];

/// The random process that one chain follows.
#[derive(Clone, Copy, Debug)]
pub enum Chain<T> {
    /// White noise that is integrated `len` times, from independent states with the variances in `start`.
    Walk { len: usize, start: [T; 2], drift: T, ticks: u64 },
    /// A Matérn process of the order `len`, whose λ per tick is `frequency`.
    Fading { len: usize, variance: T, frequency: T },
}

/// How one chain moves from one time to a later one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transition<T> {
    pub len: usize,
    is_a_walk: bool,
    tau: T,
    pub fade: T,
    /// fade − 1, computed without the cancellation.
    pub faded: T,
    /// Q as U D Uᵀ: for each state, its column of U and its entry of D.
    pub noise: [(Links<T>, T); LONGEST_CHAIN],
}

/// A time in units of `ticks`.
#[inline(always)]
pub(super) fn in_units<T: Real>(time: u64, ticks: u64) -> T {
    T::from_ticks(time) / T::from_ticks(ticks)
}

impl<T: Real> Chain<T> {
    /// The number of states.
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        let (Self::Walk { len, .. } | Self::Fading { len, .. }) = *self;
        len.min(LONGEST_CHAIN)
    }

    pub(crate) fn fades(&self) -> bool {
        matches!(*self, Self::Fading { frequency, .. } if frequency > T::ZERO)
    }

    pub(crate) fn is_still(&self) -> bool {
        match *self {
            Self::Walk { len, drift, .. } => len == 1 && drift == T::ZERO,
            Self::Fading { .. } => !self.fades(),
        }
    }

    /// Returns τ, the fade and the noise's moments for a step of `elapsed` ticks. `None` stands for the time before the
    /// first reading, when a chain that fades has run for ever. If `NOISE` is false, only the fade is worked out.
    #[inline(always)]
    fn flow<const NOISE: bool>(&self, elapsed: Option<u64>) -> (T, Fading<T>) {
        match *self {
            Self::Fading { frequency, .. } if !NOISE => {
                let tau = scaled_time(elapsed, frequency);
                (
                    tau,
                    Fading {
                        fade: decay(tau),
                        faded: T::ZERO,
                        moments: [T::ZERO; 5],
                        density: T::ZERO,
                    },
                )
            }
            Self::Fading { variance, frequency, .. } => {
                let tau = scaled_time(elapsed, frequency);
                (tau, Fading::new(self.len(), variance, tau))
            }
            Self::Walk { drift, ticks, .. } => {
                let tau: T = in_units(elapsed.unwrap_or(0), ticks);
                let moments =
                    [tau, tau * tau * real(0.5), tau * tau * tau / real(3.0), T::ZERO, T::ZERO];
                (tau, Fading { fade: T::ONE, faded: T::ZERO, moments, density: drift * drift })
            }
        }
    }

    /// Returns the step over `elapsed` ticks. The step for `None` forgets the old states, and its noise is the prior at
    /// the first reading.
    #[cfg_attr(unroll_states, inline(always))]
    pub(crate) fn step(&self, elapsed: Option<u64>) -> Transition<T> {
        let (len, (tau, flow)) = (self.len(), self.flow::<true>(elapsed));
        let mut noise = [([T::ZERO; LONGEST_CHAIN], T::ZERO); LONGEST_CHAIN];
        if let (None, Self::Walk { start, .. }) = (elapsed, self) {
            (noise[0].1, noise[1].1) = (start[0], start[1]);
            return Transition { len, is_a_walk: true, tau, fade: T::ZERO, faded: -T::ONE, noise };
        }
        unroll!(for j in (0..len).rev() {
            let mut column = [T::ZERO; LONGEST_CHAIN];
            for (i, entry) in column.iter_mut().enumerate().take(j + 1) {
                let later = noise.iter().take(len).skip(j + 1);
                *entry = later.fold(self.moment(&flow, i, j), |rest, (later, variance)| {
                    rest - *later.at(i) * *variance * *later.at(j)
                });
            }
            // A variance that has underflowed drives nothing.
            let variance = *column.at(j);
            if let Some(own) = noise.get_mut(j).filter(|_| variance >= T::SMALLEST) {
                *own = ([column[0] / variance, column[1] / variance, T::ONE], variance);
            }
        });
        noise.iter_mut().take(len).for_each(|(_, variance)| *variance *= flow.density);
        let is_a_walk = matches!(self, Self::Walk { .. });
        Transition { len, is_a_walk, tau, fade: flow.fade, faded: flow.faded, noise }
    }

    /// Returns entry (i, j) of Q, divided by the density. For states that are a and b integrations from the noise, that
    /// is moments[a + b]/(a! b!).
    #[inline(always)]
    fn moment(&self, flow: &Fading<T>, i: usize, j: usize) -> T {
        let by_factorial: Links<T> = [T::ONE, T::ONE, real(0.5)];
        let [a, b] = [i, j].map(|state| self.len().saturating_sub(state + 1));
        *flow.moments.at(a + b) * *by_factorial.at(a) * *by_factorial.at(b)
    }

    /// Turns loadings h on the states after a step into loadings Aᵀh on the states before it. If `NOISE` is true,
    /// returns the variance hᵀQh that the step adds.
    #[cfg_attr(unroll_states, inline(always))]
    pub(crate) fn trace_back<const NOISE: bool>(
        &self,
        elapsed: Option<u64>,
        loadings: &mut [T],
    ) -> T {
        let (len, (tau, flow)) = (self.len(), self.flow::<NOISE>(elapsed));
        let at = |i: usize| loadings.get(i).copied().unwrap_or(T::ZERO);
        let (h, mut added) = ([at(0), at(1), at(2)], -T::ZERO);
        if let (None, Self::Walk { start, .. }) = (elapsed, self) {
            loadings.fill(T::ZERO);
            return h[0] * start[0] * h[0] + h[1] * start[1] * h[1];
        }
        unroll!(for i in 0..len {
            // Usually only the first state has a loading, and the compiler knows that. It may not drop a product with
            // zero by itself, so these tests do it.
            if len == 1 || h.at(i).to_word() != 0 {
                let loaded = (0..len).filter(|&j| len == 1 || h.at(j).to_word() != 0);
                let row = loaded.fold(-T::ZERO, |sum, j| sum + self.moment(&flow, i, j) * *h.at(j));
                added += *h.at(i) * flow.density * row;
            }
        });
        let moved = [h[0], h[1] + tau * h[0], h[2] + tau * (h[1] + tau * real(0.5) * h[0])];
        loadings.iter_mut().zip(moved).for_each(|(loading, moved)| *loading = flow.fade * moved);
        added
    }

    /// Returns how strongly the chain's first state moves in the short run and in the long run, if that state has this
    /// `variance`. The two numbers are the square roots of its spectrum at either end, up to constant factors.
    pub(crate) fn strengths(&self, variance: T) -> [T; 2] {
        let (last, Transition { tau, noise, .. }) =
            (self.len().saturating_sub(1), self.step(Some(1)));
        let quick = noise.at(last).1.sqrt() * power(tau, last);
        [quick, if self.fades() { variance.sqrt() / tau.sqrt() } else { T::ZERO }]
    }
}

impl<T: Real> Transition<T> {
    /// Whether the states keep most of their values. They are then moved by adding (A − I)s, since a
    /// fade near 1 has few digits of its rate left.
    #[inline(always)]
    pub fn is_short(&self) -> bool {
        self.fade > real(0.5)
    }

    /// Replaces s with As, where s is `states` followed by `last`, if given. The new value of `last` is not kept.
    #[cfg_attr(unroll_states, inline(always))]
    pub fn apply(&self, states: &mut [Compensated<T>], last: Option<T>) {
        let len = states.len();
        unroll!(for i in 0..len {
            let later =
                |i: usize| states.get(i).map(|state| state.sum).or(last.filter(|_| i == len));
            let push = match (later(i + 1), later(i + 2)) {
                (Some(next), Some(after)) => {
                    self.fade * self.tau * (next + self.tau * real(0.5) * after)
                }
                (Some(next), None) => self.fade * self.tau * next,
                _ => -T::ZERO,
            };
            match states.get_mut(i) {
                Some(state) if !self.is_short() => {
                    *state = Compensated::of(self.fade * state.sum + push)
                }
                Some(state) if !self.is_a_walk => state.add(self.faded * state.sum + push),
                Some(state) if i + 1 < self.len => state.add(push),
                _ => {}
            }
        });
    }
}
