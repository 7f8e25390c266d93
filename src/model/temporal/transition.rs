//! How a temporal model's state moves.
//!
//! The state is (f, f′/λ, f″/λ²), cut to the kernel's order, and time is τ = λt.

use crate::kernel::state_space::{Fading, System};
use crate::scalar::{Real, const_ops};

/// Room for the largest state. Smaller ones use the top left corner.
pub(super) type Matrix<T> = [[T; 3]; 3];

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
pub(super) struct Transition<T> {
    /// A.
    pub transition: Matrix<T>,
    /// A − I, without the cancellation.
    pub change: Matrix<T>,
    /// Q.
    pub noise: Matrix<T>,
}

impl<T: Real> Transition<T> {
    /// Q = q ∫ a aᵀ ds from 0 to τ, where a is A's last column. The usual P∞ − A P∞ Aᵀ cancels to
    /// nothing for small steps.
    #[inline(always)]
    pub fn new<K: System<T>>(kernel: &K, tau: T) -> Self {
        let (order, polynomial) = (K::ORDER, const { transition_polynomial::<T>(K::ORDER) });
        let Fading { fade, faded, moments, density } = Fading::new(order, kernel.variance(), tau);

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
