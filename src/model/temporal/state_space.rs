//! Matérn kernels as linear systems driven by white noise.
//!
//! The state is (f, f′/λ, f″/λ²) with λ = √(2ν)/ℓ, cut to the kernel's order, and time is τ = λt.

use crate::kernel::{
    Kernel, Lengthscales, Matern12, Matern32, Matern52, OverTime, SQRT_3, SQRT_5, Scaled,
};
use crate::scalar::{Real, const_ops, decay, real};

/// A kernel of one input that a [`TemporalGp`](super::TemporalGp) can run: [`Matern12`],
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
    const ORDER: usize;

    /// λ, per tick.
    fn frequency(&self) -> T;

    fn variance(&self) -> T;
}

macro_rules! systems {
    ($($kernel:ident: $order:literal, $root:expr;)*) => {$(
        impl<T: Real, L: Lengthscales> System<T> for $kernel<T, 1, L> {
            const ORDER: usize = $order;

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
    const ORDER: usize = K::ORDER;

    fn frequency(&self) -> T {
        self.kernel.frequency()
    }

    fn variance(&self) -> T {
        self.variance * self.kernel.variance()
    }
}

impl<T, K: System<T>> System<T> for OverTime<K> {
    const ORDER: usize = K::ORDER;

    fn frequency(&self) -> T {
        self.kernel.frequency()
    }

    fn variance(&self) -> T {
        self.kernel.variance()
    }
}

/// Room for the largest state. Smaller ones use the top left corner.
pub(super) type Matrix<T> = [[T; 3]; 3];

/// After this long e^−τ is zero in either precision, so nothing is left of even the largest state.
pub(super) const FOREVER: f64 = 750.0;

/// The coefficients of s⁰, s¹ and s² in eˢA(s), where A is the transition matrix.
const fn transition_polynomial<T: Real>(order: usize) -> [Matrix<T>; 3] {
    let identity = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let none = [[0.0; 3]; 3];
    let table = match order {
        1 => [identity, none, none],
        2 => [identity, [[1.0, 1.0, 0.0], [-1.0, -1.0, 0.0], [0.0; 3]], none],
        _ => [
            identity,
            [[1.0, 1.0, 0.0], [0.0, 1.0, 1.0], [-1.0, -3.0, -2.0]],
            [[0.5, 1.0, 0.5], [-0.5, -1.0, -0.5], [0.5, 1.0, 0.5]],
        ],
    };
    let (mut converted, mut i) = ([[[T::ZERO; 3]; 3]; 3], 0);
    while i < 27 {
        converted[i / 9][i / 3 % 3][i % 3] = const_ops::constant(table[i / 9][i / 3 % 3][i % 3]);
        i += 1;
    }
    converted
}

/// How the state moves in one step.
pub(super) struct Step<T> {
    /// A.
    pub transition: Matrix<T>,
    /// A − I, without the cancellation.
    pub change: Matrix<T>,
    /// Q.
    pub noise: Matrix<T>,
}

impl<T: Real> Step<T> {
    /// Q = q ∫ a aᵀ ds from 0 to τ, where a is A's last column. The usual P∞ − A P∞ Aᵀ cancels to
    /// nothing for small steps.
    #[inline(always)]
    pub fn new<K: System<T>>(kernel: &K, tau: T) -> Self {
        let (order, polynomial) = (K::ORDER, const { transition_polynomial::<T>(K::ORDER) });
        let density = match order {
            1 => real(2.0),
            2 => real(4.0),
            _ => real::<T>(16.0 / 3.0),
        } * kernel.variance();
        let (fade, faded) = (decay(tau), (-tau).exp_m1());
        let moments = moments(tau, fade * fade);

        let zero = [[T::ZERO; 3]; 3];
        let mut step = Self { transition: zero, change: zero, noise: zero };
        for i in 0..order {
            for j in 0..order {
                let growth = fade * tau * (polynomial[1][i][j] + tau * polynomial[2][i][j]);
                step.transition[i][j] = if i == j { fade + growth } else { growth };
                step.change[i][j] = if i == j { faded + growth } else { growth };
                for k in 0..order {
                    for l in 0..order {
                        let coefficient = polynomial[k][i][order - 1] * polynomial[l][j][order - 1];
                        if j <= i && coefficient != T::ZERO {
                            step.noise[i][j] += coefficient * moments[k + l];
                        }
                    }
                }
                step.noise[i][j] *= density;
            }
        }
        step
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
