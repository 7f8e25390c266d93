//! Matérn kernels as linear systems driven by white noise, which the dynamic model runs.
//!
//! With λ = √(2ν)/ℓ and time as τ = λt, a Matérn process of order n = ν + ½ is white noise that has
//! passed through n lags, each of which fades as e^−τ.

use super::radial::{SQRT_3, SQRT_5};
use super::{
    Hyperparameters, Kernel, Lengthscales, Matern12, Matern32, Matern52, OverTime, Scaled,
};
use crate::linalg::unroll;
use crate::linalg::{Count, Length};
use crate::scalar::{Real, decay, real};

/// A kernel of one input that a [`TemporalGp`](crate::TemporalGp) or a
/// [`term::Matern`](crate::term::Matern) can run: [`Matern12`],
/// [`Matern32`] or [`Matern52`], with or without a variance.
#[diagnostic::on_unimplemented(
    message = "a temporal model cannot run the kernel `{Self}`",
    note = "use Matern12, Matern32 or Matern52 of one input, or a `Window` with `.over_time()`"
)]
pub trait StateSpace: Hyperparameters + System<<Self as Kernel>::Scalar> {}

impl<K: Hyperparameters + System<K::Scalar>> StateSpace for K {}

/// A Matérn kernel as a linear system. Other crates cannot name this trait, so it seals [`StateSpace`].
pub trait System<T> {
    /// The size of the state.
    type Order: Length;
    const ORDER: usize = Self::Order::LEN;

    /// Returns λ = √(2ν)/ℓ, per tick.
    fn frequency(&self) -> T;

    fn variance(&self) -> T;
}

macro_rules! systems {
    ($($kernel:ident: $order:literal, $root:expr;)*) => {$(
        impl<T: Real, L: Lengthscales> System<T> for $kernel<T, 1, L> {
            type Order = Count<$order>;

            #[inline(always)]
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

/// Returns τ for the ticks since the last reading. Before the first reading, the process has run forever.
#[inline(always)]
pub(crate) fn scaled_time<T: Real>(elapsed: Option<u64>, frequency: T) -> T {
    elapsed.map_or(real(FOREVER), |ticks| (T::from_ticks(ticks) * frequency).at_most(real(FOREVER)))
}

/// The numbers from which a step of length τ is built.
pub(crate) struct Fading<T> {
    /// e^−τ, the share of a lag's state that is left after the step.
    pub fade: T,
    /// e^−τ − 1, computed without the cancellation of a subtraction.
    pub faded: T,
    /// ∫ sᵏ e^(−2s) ds from 0 to τ, for k up to twice the order less 2.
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
        let fade = decay(tau);
        let moments = moments(2 * order.saturating_sub(1), tau, fade * fade);
        // The first moment is (1 − e^(−2τ))/2.
        Self { fade, faded: -(moments[0] + moments[0]) / (T::ONE + fade), moments, density }
    }
}

/// Below this τ a moment is summed from a series, since its closed form cancels.
const SHORT_STEP: f64 = 2.0;

/// Returns the moments mₖ = ∫ sᵏ e^(−2s) ds from 0 to τ, for k = 0 to `top`, given `fade` = e^(−2τ).
///
/// By parts, 2mₖ = k mₖ₋₁ − τᵏe^(−2τ). That is stable upwards for a long step, and downwards for a short one.
#[inline(always)]
fn moments<T: Real>(top: usize, tau: T, fade: T) -> [T; 5] {
    let (top, square) = (top.min(4), tau * tau * fade);
    let ends = [fade, tau * fade, square, tau * square, tau * tau * square];
    let mut moments = [T::ZERO; 5];
    if tau < real(SHORT_STEP) {
        let mut count = T::from_count(top + 1);
        let (mut term, mut sum) = (T::ONE / count, T::ONE / count);
        while term > T::EPSILON * real(0.25) {
            count += T::ONE;
            term *= (tau + tau) / count;
            sum += term;
        }
        moments[top] = sum * tau * ends[top];
        unroll!(for k in (0..top).rev() {
            moments[k] = (moments[k + 1] + moments[k + 1] + ends[k + 1]) / T::from_count(k + 1);
        });
    } else {
        moments[0] = (T::ONE - fade) * real(0.5);
        unroll!(for k in 0..top {
            moments[k + 1] = (T::from_count(k + 1) * moments[k] - ends[k + 1]) * real(0.5);
        });
    }
    moments
}
