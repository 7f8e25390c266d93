//! The logarithm in `f32`, in half of the instructions of libm's.

use core::f32::consts::LN_2;

/// Added to a number's bits, this carries into the exponent if the significand is √2 or more.
const CARRY_AT_ROOT_2: u32 = 0x004A_FB0D;
/// A minimax polynomial in s² for 2 atanh(s)/s, where |s| is up to 0.172.
const SERIES: [f32; 4] = [2.0, 0.666_667_8, 0.399_775_42, 0.298_717_3];

/// Returns ln x, within four roundings.
#[cfg_attr(not(optimize_for_size), inline)]
#[cfg_attr(optimize_for_size, inline(never))]
pub(super) fn ln(x: f32) -> f32 {
    let (mut bits, mut bias) = (x.to_bits(), 127);
    if !(f32::MIN_POSITIVE.to_bits()..f32::INFINITY.to_bits()).contains(&bits) {
        core::hint::cold_path();
        if bits << 1 == 0 {
            return f32::NEG_INFINITY;
        } else if bits >= f32::INFINITY.to_bits() {
            return if bits == f32::INFINITY.to_bits() { x } else { f32::NAN };
        }
        // x is subnormal, and multiplying it by 2²³ makes it normal.
        (bits, bias) = ((x * 8_388_608.0).to_bits(), bias + 23);
    }
    // x is a power of two times a rest from 0.71 to 1.41, whose logarithm is 2 atanh(s).
    let exponent = bits.wrapping_add(CARRY_AT_ROOT_2) >> 23;
    let rest = f32::from_bits(bits.wrapping_sub(exponent.wrapping_sub(127) << 23));
    let s = (rest - 1.0) / (rest + 1.0);
    let ([a, b, c, d], square) = (SERIES, s * s);
    (exponent as i32 - bias) as f32 * LN_2 + s * (a + square * (b + square * (c + square * d)))
}

#[cfg(test)]
mod tests {
    use super::ln;

    #[test]
    fn it_is_within_four_roundings_everywhere() {
        let near_one = 0x3F7F_F000..0x3F80_1000;
        for x in (1..0x7F80_0000).step_by(4099).chain(near_one).map(f32::from_bits) {
            let exact = libm::log(x.into());
            assert!(
                (f64::from(ln(x)) - exact).abs() <= 2.0 * f64::from(f32::EPSILON) * exact.abs(),
                "{x}"
            );
        }
        assert_eq!(
            [0.0, -0.0, f32::INFINITY].map(ln),
            [f32::NEG_INFINITY, f32::NEG_INFINITY, f32::INFINITY]
        );
        assert!([-1.0, -1e-40, f32::NEG_INFINITY, f32::NAN].map(ln).iter().all(|it| it.is_nan()));
    }
}
