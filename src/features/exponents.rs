//! Tables of monomials, built at compile time, and their values and slopes.

use crate::scalar::{Real, power, raw};
use core::array;

/// The number of monomials in `inputs` variables up to `degree`, the constant included:
/// (inputs + degree)! / (inputs! degree!).
///
/// ```
/// use picogp::features::{Monomials, monomial_count};
///
/// let cubic = Monomials::<f32, 2, 3, { monomial_count(2, 3) }>::new();
/// assert_eq!(monomial_count(2, 3), 10);
/// ```
pub const fn monomial_count(inputs: usize, degree: usize) -> usize {
    let (mut count, mut k) = (1_usize, 1);
    while k <= degree {
        count = count.saturating_mul(inputs.saturating_add(k)) / k;
        k += 1;
    }
    count
}

/// weight · Π xᵢ^exponents[i].
#[derive(Clone, Copy)]
pub(super) struct Term<T, const D: usize> {
    pub weight: T,
    exponents: [u8; D],
}

impl<T: Real, const D: usize> Term<T, D> {
    pub const fn degree(&self) -> usize {
        let (mut degree, mut i) = (0, 0);
        while i < D {
            degree += self.exponents[i] as usize;
            i += 1;
        }
        degree
    }

    /// Whether it is the constant or the highest power of one input.
    const fn is_pure(&self, degree: usize) -> bool {
        let (mut pure, mut i) = (self.degree() == 0, 0);
        while i < D {
            pure |= self.exponents[i] as usize == degree;
            i += 1;
        }
        pure
    }

    /// Weighted by the root of its coefficient in (1 + Σxᵢ)^degree.
    pub const fn with_multinomial_weight(mut self, degree: usize) -> Self {
        let (mut coefficient, mut left, mut i) = (1, degree, 0);
        while i < D {
            left -= self.exponents[i] as usize;
            coefficient *= monomial_count(left, self.exponents[i] as usize);
            i += 1;
        }
        let (mut root, mut step) = (coefficient as f64, 0);
        while step < 64 {
            root -= (root - coefficient as f64 / root) / 2.0;
            step += 1;
        }
        self.weight = raw::constant(root);
        self
    }

    #[inline]
    pub fn value(&self, x: &[T; D]) -> T {
        let powers = x.iter().zip(self.exponents).map(|(&x, exponent)| power(x, exponent.into()));
        powers.fold(self.weight, |product, power| product * power)
    }

    fn add_slope(&self, x: &[T; D], weight: T, slope: &mut [T; D]) {
        for (i, slope) in slope.iter_mut().enumerate().filter(|(i, _)| self.exponents[*i] > 0) {
            let exponents = array::from_fn(|j| self.exponents[j] - u8::from(i == j));
            let weight = weight * self.weight * T::from_count(self.exponents[i].into());
            *slope += Self { weight, exponents }.value(x);
        }
    }
}

/// The first F monomials from degree `lowest` on: by degree, and within one as x₁², x₁x₂, …, x_d².
pub(super) const fn graded<T: Real, const D: usize, const F: usize>(lowest: u8) -> [Term<T, D>; F] {
    assert!(D > 0, "a feature map needs at least one input");
    let mut term = Term { weight: T::ONE, exponents: [0; D] };
    term.exponents[0] = lowest;
    let (mut terms, mut n) = ([term; F], 1);
    while n < F {
        // Move one power from the last input that can give to its neighbour, which also takes
        // the final input's; if none can give, start the next degree.
        let moved = term.exponents[D - 1] + 1;
        term.exponents[D - 1] = 0;
        let mut receiver = D - 1;
        while receiver > 0 && term.exponents[receiver - 1] == 0 {
            receiver -= 1;
        }
        if receiver > 0 {
            term.exponents[receiver - 1] -= 1;
        }
        term.exponents[receiver] = moved;
        terms[n] = term;
        n += 1;
    }
    terms
}

/// The terms of (1 + xᵀz)^degree: the constant and the pure highest powers, then the others.
pub(super) const fn multinomial<T: Real, const D: usize, const F: usize>(
    degree: usize,
) -> [Term<T, D>; F] {
    let all = graded::<T, D, F>(0);
    let (mut terms, mut placed, mut i) = (all, 0, 0);
    while i < 2 * F {
        if all[i % F].is_pure(degree) == (i < F) {
            terms[placed] = all[i % F].with_multinomial_weight(degree);
            placed += 1;
        }
        i += 1;
    }
    terms
}

/// Adds the gradient of Σ weights[k] · terms[k] at x to `slope`.
pub(super) fn add_slopes<T: Real, const D: usize>(
    terms: &[Term<T, D>],
    x: &[T; D],
    weights: &[T],
    slope: &mut [T; D],
) {
    for (term, &weight) in terms.iter().zip(weights) {
        term.add_slope(x, weight, slope);
    }
}
