//! A sine that stays in its own precision: libm's `sinf` computes in software `f64`.

use super::{Real, const_ops, nan_unless_finite, real};
use core::f64::consts::PI;

/// Returns the Taylor coefficients of sin(πx)/x in x².
const fn coefficients<T: Real>() -> [T; 11] {
    let (mut table, mut term, mut i) = ([T::ZERO; 11], PI, 0);
    while i < table.len() {
        table[i] = const_ops::constant(term);
        i += 1;
        term *= -PI * PI / (2 * i * (2 * i + 1)) as f64;
    }
    table
}

/// Returns sin(πx), with an error of at most 3 ulp of 1.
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

/// Returns cos(πx) and sin(πx), with an error of a few ulp of 1, for x within some turns of zero. The two
/// together cost hardly more than one.
#[inline(always)]
pub(crate) fn cos_sin_pi<T: Real>(x: T) -> [T; 2] {
    let rounder = real::<T>(1.5) / T::EPSILON;
    let rounded = x + rounder;
    // Work on half the angle, which is within an eighth of a turn, where a short series and a root are accurate.
    let half = (x - (rounded - rounder)) * real(0.5);
    let terms = if T::EPSILON > real(1e-10) { 5 } else { 9 };
    let table = const { coefficients::<T>() };
    let series = table.iter().take(terms).rev().copied().reduce(|sum, c| c + sum * (half * half));
    let sin = half * series.unwrap_or(T::ZERO);
    let two = if rounded.to_word() % 2 == 1 { real::<T>(-2.0) } else { real(2.0) };
    [two * (real::<T>(0.5) - sin * sin), two * sin * (T::ONE - sin * sin).sqrt()]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agrees_with_libm<T: Real>() {
        for i in -20_000..20_000 {
            let x = T::from_f64(f64::from(i) * 0.003_7);
            let exact = libm::sin(PI * libm::remainder(x.to_f64(), 2.0));
            assert!((sin_pi(x).to_f64() - exact).abs() < 3.0 * T::EPSILON.to_f64(), "{x}");
            let [cos, sin] = cos_sin_pi(x).map(T::to_f64);
            let exact_cos = libm::cos(PI * libm::remainder(x.to_f64(), 2.0));
            assert!(
                (sin - exact).abs().max((cos - exact_cos).abs()) < 3.0 * T::EPSILON.to_f64(),
                "{x}"
            );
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
