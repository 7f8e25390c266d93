//! How states move. Every term is made of chains, and a chain of up to three states.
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

use crate::kernel::state_space::{Fading, scaled_time};
use crate::linalg::{At, dot};
use crate::scalar::{Compensated, Real, power, real};
use core::array;

const LONGEST_CHAIN: usize = 3;

/// A number for each state of a chain, and zeros beyond its length.
type Links<T> = [T; LONGEST_CHAIN];

/// How one chain moves from one time to a later one.
#[derive(Clone, Copy, Debug)]
pub struct ChainTransition<T> {
    len: usize,
    tau: T,
    pub(crate) fade: T,
    /// fade − 1, without the cancellation.
    pub(crate) faded: T,
    /// Q as U D Uᵀ: for each state, its column of U and its entry of D.
    pub(crate) noise: [(Links<T>, T); LONGEST_CHAIN],
}

impl<T: Real> ChainTransition<T> {
    /// Forgets everything, and leaves independent states with these variances.
    pub(super) fn start<const LEN: usize>(variances: [T; LEN]) -> Self {
        let noise = array::from_fn(|i| (unit(i), variances.get(i).copied().unwrap_or(T::ZERO)));
        Self { len: LEN, tau: T::ZERO, fade: T::ZERO, faded: -T::ONE, noise }
    }

    /// One state that stays as it is.
    pub(super) fn still() -> Self {
        Self { fade: T::ONE, faded: T::ZERO, ..Self::start([T::ZERO]) }
    }

    /// A Matérn process of this order and variance, whose λ per tick is `frequency`.
    #[inline(never)]
    pub(super) fn matern(order: usize, variance: T, frequency: T, elapsed: Option<u64>) -> Self {
        let tau = scaled_time(elapsed, frequency);
        Self::new(order, tau, Fading::new(order, variance, tau))
    }

    /// White noise of this density, integrated `len` times. Nothing fades.
    #[inline(never)]
    pub(super) fn walk(len: usize, density: T, tau: T) -> Self {
        let mut power = T::ONE;
        let moments = array::from_fn(|k| {
            power *= tau;
            power / T::from_count(k + 1)
        });
        Self::new(len, tau, Fading { fade: T::ONE, faded: T::ZERO, moments, density })
    }

    /// A state that is a integrations from the noise and one that is b have the covariance
    /// density · moments[a + b]/(a! b!).
    fn new(len: usize, tau: T, Fading { fade, faded, moments, density }: Fading<T>) -> Self {
        let mut noise = [([T::ZERO; LONGEST_CHAIN], T::ZERO); LONGEST_CHAIN];
        let by_factorial: Links<T> = [T::ONE, T::ONE, real(0.5)];
        let len = len.min(LONGEST_CHAIN);
        for j in (0..len).rev() {
            let mut column = [T::ZERO; LONGEST_CHAIN];
            for (i, entry) in column.iter_mut().enumerate().take(j + 1) {
                let (a, b) = (len - 1 - i, len - 1 - j);
                let covariance = *moments.at(a + b) * *by_factorial.at(a) * *by_factorial.at(b);
                let explained =
                    noise.iter().map(|(later, variance)| *later.at(i) * *variance * *later.at(j));
                *entry = covariance - explained.sum();
            }
            // A variance that has underflowed drives nothing.
            let variance = *column.at(j);
            noise[j] = match variance < T::SMALLEST {
                true => (unit(j), T::ZERO),
                false => (column.map(|entry| entry / variance), variance),
            };
        }
        noise.iter_mut().for_each(|(_, variance)| *variance *= density);
        Self { len, tau, fade, faded, noise }
    }

    /// The number of states.
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len.min(LONGEST_CHAIN)
    }

    /// Whether the step changes nothing.
    pub(crate) fn is_still(&self) -> bool {
        self.len == 1 && self.faded == T::ZERO && self.noise[0].1 == T::ZERO
    }

    pub(crate) fn fades(&self) -> bool {
        self.faded != T::ZERO
    }

    /// For a step of one tick: how strongly the chain's first state moves in the short run and in the long,
    /// if it has this `variance`. They are the roots of its spectrum at either end, up to constant factors.
    pub(crate) fn strengths(&self, variance: T) -> [T; 2] {
        let last = self.len().saturating_sub(1);
        let quick = self.noise.at(last).1.sqrt() * power(self.tau, last);
        [quick, if self.fades() { variance.sqrt() / self.tau.sqrt() } else { T::ZERO }]
    }

    /// Whether the states keep most of their values. They are then moved by adding (A − I)s, since a
    /// fade near 1 has few digits of its rate left.
    pub(crate) fn is_short(&self) -> bool {
        self.fade > real(0.5)
    }

    /// Replaces s with As, where s is `states` and then `last`, which is not kept.
    pub(crate) fn apply(&self, mut states: &mut [Compensated<T>], last: T) {
        while let [state, later @ ..] = states {
            let [next, after_next] = match later {
                [] => [last, T::ZERO],
                [next] => [next.sum, last],
                [next, after_next, ..] => [next.sum, after_next.sum],
            };
            let push = self.fade * self.tau * (next + self.tau * real(0.5) * after_next);
            if self.is_short() {
                state.add(self.faded * state.sum + push);
            } else {
                *state = Compensated::of(self.fade * state.sum + push);
            }
            states = later;
        }
    }

    /// Turns loadings on the states after the step into loadings on those before it, Aᵀh, and returns
    /// the variance hᵀQh that the step adds.
    pub(crate) fn trace_back(&self, loadings: &mut [T]) -> T {
        let added = self.noise.iter().take(self.len).map(|(column, variance)| {
            let loading = dot(column, loadings);
            loading * *variance * loading
        });
        let added = added.sum();
        // Aᵀ is A with the states in the opposite order.
        let mut reversed = [Compensated::ZERO; LONGEST_CHAIN];
        reversed.iter_mut().rev().zip(&*loadings).for_each(|(to, &from)| to.sum = from);
        self.apply(&mut reversed, T::ZERO);
        loadings.iter_mut().zip(reversed.iter().rev()).for_each(|(to, from)| *to = from.sum);
        added
    }
}

fn unit<T: Real>(index: usize) -> Links<T> {
    array::from_fn(|i| if i == index { T::ONE } else { T::ZERO })
}
