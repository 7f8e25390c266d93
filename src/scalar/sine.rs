//! A sine that stays in its own precision: libm's `sinf` computes in software `f64`.

use super::{Real, const_ops, nan_unless_finite, real};
use core::f64::consts::PI;

/// The Taylor coefficients of sin(πx)/x in x².
const fn coefficients<T: Real>() -> [T; 11] {
    let (mut table, mut term, mut i) = ([T::ZERO; 11], PI, 0);
    while i < table.len() {
        table[i] = const_ops::constant(term);
        i += 1;
        term *= -PI * PI / (2 * i * (2 * i + 1)) as f64;
    }
    table
}

/// sin(πx), within 3 ulp of 1.
#[inline]
pub(crate) fn sin_pi<T: Real>(x: T) -> T {
    // Adding and subtracting this rounds a smaller magnitude to a whole number.
    let whole = T::ONE / T::EPSILON;
    let magnitude = x.abs();
    if magnitude >= whole {
        return nan_unless_finite(x);
    }
    let rounded = magnitude + whole;
    let rest = magnitude - (rounded - whole);
    let flipped = (rounded.to_word() % 2 == 1) != (x < T::ZERO);

    let terms = if T::EPSILON > real(1e-10) { 7 } else { 11 };
    let table = const { coefficients::<T>() };
    let series = table.iter().take(terms).rfold(T::ZERO, |sum, &c| c + sum * (rest * rest));
    if flipped { -rest * series } else { rest * series }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agrees_with_libm<T: Real>() {
        for i in -20_000..20_000 {
            let x = T::from_f64(f64::from(i) * 0.003_7);
            let exact = libm::sin(PI * libm::remainder(x.to_f64(), 2.0));
            assert!((sin_pi(x).to_f64() - exact).abs() < 3.0 * T::EPSILON.to_f64(), "{x}");
        }
        assert_eq!(sin_pi(T::from_f64(1e30)), T::ZERO);
        assert!(!sin_pi(T::INFINITY).is_finite());
    }

    #[test]
    fn is_within_three_ulp() {
        agrees_with_libm::<f32>();
        agrees_with_libm::<f64>();
    }
}
