//! Matérn kernels as linear systems driven by white noise, which the temporal and the dynamic model run.
//!
//! With λ = √(2ν)/ℓ and time as τ = λt, a Matérn process of order n = ν + ½ is white noise that has
//! passed through n lags, each of which fades as e^−τ.

use super::radial::{SQRT_3, SQRT_5};
use super::{Kernel, Lengthscales, Matern12, Matern32, Matern52, OverTime, Scaled};
use crate::linalg::{Count, Length};
use crate::scalar::{Real, decay, real};

/// A kernel of one input that a [`TemporalGp`](crate::TemporalGp) or a
/// [`term::Matern`](crate::term::Matern) can run: [`Matern12`],
/// [`Matern32`] or [`Matern52`], with or without a variance.
#[diagnostic::on_unimplemented(
    message = "a temporal model cannot run the kernel `{Self}`",
    note = "use Matern12, Matern32 or Matern52 of one input, or a `Window` with `.over_time()`"
)]
pub trait StateSpace: Kernel + System<<Self as Kernel>::Scalar> {}

impl<K: Kernel + System<K::Scalar>> StateSpace for K {}

/// Unnameable outside, so it seals [`StateSpace`].
pub trait System<T> {
    /// The size of the state.
    type Order: Length;
    const ORDER: usize = Self::Order::LEN;

    /// λ, per tick.
    fn frequency(&self) -> T;

    fn variance(&self) -> T;
}

macro_rules! systems {
    ($($kernel:ident: $order:literal, $root:expr;)*) => {$(
        impl<T: Real, L: Lengthscales> System<T> for $kernel<T, 1, L> {
            type Order = Count<$order>;

            fn frequency(&self) -> T {
                real::<T>($root) / self.metric.lengthscales[0]
            }

            fn variance(&self) -> T {
                T::ONE
            }
        }
    )*};
}

systems! {
    Matern12: 1, 1.0;
    Matern32: 2, SQRT_3;
    Matern52: 3, SQRT_5;
}

impl<T: Real, K: Kernel<Scalar = T> + System<T>> System<T> for Scaled<K> {
    type Order = K::Order;

    fn frequency(&self) -> T {
        self.kernel.frequency()
    }

    fn variance(&self) -> T {
        self.variance * self.kernel.variance()
    }
}

impl<T, K: System<T>> System<T> for OverTime<K> {
    type Order = K::Order;

    fn frequency(&self) -> T {
        self.kernel.frequency()
    }

    fn variance(&self) -> T {
        self.kernel.variance()
    }
}

/// After this long e^−τ is zero in either precision, so nothing is left of even the largest state.
const FOREVER: f64 = 750.0;

/// τ for the ticks since the last reading. Before the first reading, the process has run forever.
#[inline(always)]
pub(crate) fn scaled_time<T: Real>(elapsed: Option<u64>, frequency: T) -> T {
    elapsed.map_or(real(FOREVER), |ticks| (T::from_ticks(ticks) * frequency).at_most(real(FOREVER)))
}

/// The numbers from which a step of length τ is built.
pub(crate) struct Fading<T> {
    /// e^−τ.
    pub fade: T,
    /// e^−τ − 1, without the cancellation.
    pub faded: T,
    /// ∫ sᵏ e^(−2s) ds from 0 to τ, for k = 0 to 4.
    pub moments: [T; 5],
    /// The spectral density of the white noise that gives the process its variance.
    pub density: T,
}

impl<T: Real> Fading<T> {
    #[inline(always)]
    pub fn new(order: usize, variance: T, tau: T) -> Self {
        let density = match order {
            1 => real(2.0),
            2 => real(4.0),
            _ => real::<T>(16.0 / 3.0),
        } * variance;
        let (fade, faded) = (decay(tau), (-tau).exp_m1());
        Self { fade, faded, moments: moments(tau, fade * fade), density }
    }
}

/// ∫ sᵏ e^(−2s) ds from 0 to τ for k = 0 to 4, given e^(−2τ).
///
/// That is k!/2ᵏ⁺¹ times the chance that a Poisson variable with mean 2τ exceeds k.
fn moments<T: Real>(tau: T, fade: T) -> [T; 5] {
    let mean = tau + tau;
    let mut chances = [fade; 5];
    for k in 1..5 {
        chances[k] = chances[k - 1] * mean / T::from_count(k);
    }
    let mut tail = T::ONE - chances.into_iter().sum();
    if mean < real(4.0) {
        // The difference above has cancelled, so sum the tail itself.
        let mut term = chances[4];
        tail = T::ZERO;
        for k in 5..40 {
            term *= mean / T::from_count(k);
            tail += term;
            if term <= tail * T::EPSILON {
                break;
            }
        }
    }
    let mut moments = [real(0.5), real(0.25), real(0.25), real(0.375), real(0.75)];
    for k in (0..5).rev() {
        moments[k] *= tail;
        tail += chances[k];
    }
    moments
}
