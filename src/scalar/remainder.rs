//! Taking whole periods out of a number without any rounding.
//!
//! x/p is rounded to the scalar's digits, so after many periods little of its fraction is left.
//! libm's `fmod` is exact too, but works a bit at a time.

use super::Real;

/// Keeps the leading half of a number's digits. The product of two such halves is exact, and so is the product of a
/// leading half and the rest of a number.
#[inline(always)]
fn leading_half<T: Real>(value: T) -> T {
    T::from_word(value.to_word() & (u64::MAX << T::DIGITS.div_ceil(2)))
}

/// Returns x less a whole number of periods, within about half a period of zero. The result is 0 if the number of
/// periods overflows, since no two numbers then lie in the same cycle.
pub(crate) fn remainder<T: Real>(mut x: T, period: T) -> T {
    let (high, low) = (leading_half(period), period - leading_half(period));
    // From this size up, a number that has only its leading half of the digits is whole.
    let many = T::from_ticks(1 << (T::DIGITS / 2));
    loop {
        let periods = x / period;
        if !periods.is_finite() {
            return super::nan_unless_finite(x);
        }
        let is_last = periods.abs() < many;
        let rounder = T::from_f64(1.5) / T::EPSILON;
        let whole = if is_last { periods + rounder - rounder } else { leading_half(periods) };
        x = x - whole * high - whole * low;
        if is_last {
            return x;
        }
    }
}

/// Splits a count into as many leading digits as the scalar holds, and the rest.
#[inline]
pub(crate) fn split_ticks<T: Real>(ticks: u64) -> (T, u64) {
    let dropped = (u64::BITS - T::DIGITS).saturating_sub(ticks.leading_zeros());
    let rest = ticks & !(u64::MAX << dropped);
    (T::from_ticks(ticks - rest), rest)
}

/// Returns the [`remainder`] of a count that the scalar may not hold exactly, to within a few periods of zero.
#[inline]
pub(crate) fn remainder_of_ticks<T: Real>(ticks: u64, period: T) -> T {
    // Most periods are whole, and most clocks have 32 bits.
    let whole = period.to_count();
    match (u32::try_from(ticks), i32::try_from(whole)) {
        (Ok(ticks), Ok(short @ 1..)) if T::from_count(whole) == period => {
            T::from_ticks((ticks % short.unsigned_abs()).into())
        }
        _ => remainder_by_parts(ticks, period),
    }
}

#[inline(never)]
fn remainder_by_parts<T: Real>(mut ticks: u64, period: T) -> T {
    let mut sum = T::ZERO;
    while ticks > 0 {
        let leading;
        (leading, ticks) = split_ticks(ticks);
        sum += remainder(leading, period);
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agrees_with_libm<T: Real>() {
        for (i, period) in (0..4000).zip([1.0, 0.1, 86_400.0, 255.999_99, 3e-7].into_iter().cycle())
        {
            let x = T::from_f64(libm::pow(-1.017, f64::from(i)));
            let period = T::from_f64(period);
            let ours = remainder(x, period).to_f64();
            let exact = libm::remainder(x.to_f64(), period.to_f64());
            assert!(ours == exact || (ours - exact).abs() == period.to_f64(), "{x} {period}");
        }
    }

    #[test]
    fn is_exact() {
        agrees_with_libm::<f32>();
        agrees_with_libm::<f64>();
        assert_eq!(remainder(1e38_f32, 1e-3), 0.0);
        assert!(remainder(f32::INFINITY, 1.0).is_nan());
    }

    #[test]
    fn is_exact_for_any_count() {
        for ticks in (0..64).map(|shift| 0xDEAD_BEEF_F00D_CAFE_u64 >> shift).chain([0, u64::MAX]) {
            let expected = (ticks % 1001) as f64;
            assert_eq!(
                f64::from(remainder_of_ticks(ticks, 1001.0_f32)).rem_euclid(1001.0),
                expected
            );
            assert_eq!(remainder_of_ticks(ticks, 1001.0_f64).rem_euclid(1001.0), expected);
        }
    }
}
