//! Tables of monomials, built at compile time, and their values and slopes.

use crate::linalg::{At, front};
use crate::scalar::{Real, const_ops};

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

/// A monomial: `weight` times the inputs at the first `degree` indices in `inputs`. The indices ascend and may repeat.
#[derive(Clone, Copy)]
pub(super) struct Term<T, const P: usize> {
    pub weight: T,
    pub degree: usize,
    inputs: [u16; P],
}

impl<T: Real, const P: usize> Term<T, P> {
    /// Whether the term is the constant, or the highest power of one input.
    const fn is_pure(&self) -> bool {
        self.degree == 0 || (self.degree == P && self.inputs[0] == self.inputs[P - 1])
    }

    /// Sets the term's weight to the square root of its coefficient in (1 + Σxᵢ)ᴾ.
    pub const fn with_multinomial_weight(mut self) -> Self {
        let (mut coefficient, mut repeats, mut k) = (1.0, 0, 0);
        while k < self.degree {
            repeats = if k > 0 && self.inputs[k] == self.inputs[k - 1] { repeats + 1 } else { 1 };
            coefficient = coefficient * (P - k) as f64 / repeats as f64;
            k += 1;
        }
        // Newton's method, which falls towards the root until rounding stops it.
        let mut root = coefficient;
        while let next = root - (root - coefficient / root) / 2.0
            && next < root
        {
            root = next;
        }
        self.weight = const_ops::constant(root);
        self
    }

    /// Yields the index and the value of each input that is a factor of the term.
    #[inline(always)]
    fn factors<const D: usize>(&self, x: &[T; D]) -> impl Iterator<Item = (usize, T)> {
        front(&self.inputs, self.degree).iter().map(|&input| (input.into(), *x.at(input.into())))
    }

    #[inline(always)]
    pub fn value<const D: usize>(&self, x: &[T; D]) -> T {
        self.factors(x).fold(self.weight, |product, (_, factor)| product * factor)
    }

    /// Adds `weight` times the term's gradient to `slope`, by the product rule.
    pub fn add_slope<const D: usize>(&self, x: &[T; D], weight: T, slope: &mut [T; D]) {
        for (left_out, (input, _)) in self.factors(x).enumerate() {
            let others = self.factors(x).enumerate().filter(|&(k, _)| k != left_out);
            let product =
                others.fold(weight * self.weight, |product, (_, (_, factor))| product * factor);
            slope.get_mut(input).into_iter().for_each(|slope| *slope += product);
        }
    }
}

/// Returns the first F monomials in `inputs` variables, from degree `lowest` on. They are ordered by degree, and within
/// a degree as x₁², x₁x₂, …, x_d².
pub(super) const fn graded<T: Real, const P: usize, const F: usize>(
    inputs: usize,
    lowest: usize,
) -> [Term<T, P>; F] {
    assert!(inputs > 0 && inputs <= u16::MAX as usize, "a feature map has 1 to 65,535 inputs");
    let mut term = Term { weight: T::ONE, degree: lowest, inputs: [0; P] };
    let (mut terms, mut n) = ([term; F], 1);
    // A wrong F runs out of terms here, and the constructors say so.
    while n < F && n + lowest < monomial_count(inputs, P) {
        // Count up like an odometer whose digits never fall from left to right.
        let mut digit = term.degree;
        while digit > 0 && term.inputs[digit - 1] as usize == inputs - 1 {
            digit -= 1;
        }
        let (mut k, next) =
            if digit > 0 { (digit - 1, term.inputs[digit - 1] + 1) } else { (0, 0) };
        term.degree += (digit == 0) as usize;
        while k < term.degree {
            term.inputs[k] = next;
            k += 1;
        }
        terms[n] = term;
        n += 1;
    }
    terms
}

/// The terms of (1 + xᵀz)ᴾ: the constant and the pure highest powers, then the others.
pub(super) const fn multinomial<T: Real, const P: usize, const F: usize>(
    inputs: usize,
) -> [Term<T, P>; F] {
    let all = graded::<T, P, F>(inputs, 0);
    let (mut terms, mut placed, mut i) = (all, 0, 0);
    while i < 2 * F {
        if all[i % F].is_pure() == (i < F) {
            terms[placed] = all[i % F].with_multinomial_weight();
            placed += 1;
        }
        i += 1;
    }
    terms
}
