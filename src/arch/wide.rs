//! The upper bits of a 64-bit product. A Cortex-M0 would call a slow routine for it, so there it is put
//! together from parts.

const HALF: u32 = 16;
const LOWER_HALF: i32 = 0xFFFF;

/// The largest |a| for [`high_product`]: a little under 2³⁰.
pub(crate) const LARGEST_FACTOR: i32 = (1 << 30) - (1 << 20);

/// Returns ⌊a · b / 2³²⌋, for b from 0 to 2³⁰ + 2¹⁶ and |a| up to [`LARGEST_FACTOR`]. Within those bounds the product
/// by halves needs no carry.
#[inline(always)]
pub(crate) fn high_product(a: i32, b: i32) -> i32 {
    if cfg!(narrow_multiplier) {
        product_by_halves(a, b)
    } else {
        ((i64::from(a) * i64::from(b)) >> 32) as i32
    }
}

/// The number of bits that [`scaled_square`] drops.
pub(crate) const SQUARE_SHIFT: u32 = 22;

/// Returns ⌊a² / 2²²⌋, for |a| below 2²⁷.
#[inline(always)]
pub(crate) fn scaled_square(a: i32) -> u32 {
    if cfg!(narrow_multiplier) {
        scaled_square_by_parts(a)
    } else {
        (i64::from(a).pow(2) >> SQUARE_SHIFT) as u32
    }
}

#[inline(always)]
fn product_by_halves(a: i32, b: i32) -> i32 {
    let (a_high, a_low, b_high, b_low) = (a >> HALF, a & LOWER_HALF, b >> HALF, b & LOWER_HALF);
    let lowest = ((a_low as u32 * b_low as u32) >> HALF) as i32;
    let middle = (a_high * b_low).wrapping_add(a_low * b_high).wrapping_add(lowest);
    a_high * b_high + (middle >> HALF)
}

#[inline(always)]
fn scaled_square_by_parts(a: i32) -> u32 {
    const LOW_BITS: u32 = SQUARE_SHIFT / 2;
    let (high, low) = (a >> LOW_BITS, a & ((1 << LOW_BITS) - 1));
    let middle = high * low + ((low * low) >> (LOW_BITS + 1));
    high.wrapping_mul(high).wrapping_add(middle >> (LOW_BITS - 1)) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_give_the_bits_of_the_whole() {
        let edges =
            [0, 1, 0x7FFF, 0x8000, 0xFFFF, 0x1_0000, 0x3FEF_FFFF, 0x4000_FFFF, 0x8000_FFFF, !0];
        let words = edges.into_iter().chain((1..300_u32).map(|i| i.wrapping_mul(0x9E37_79B9)));
        for word in words.clone() {
            let small = (word % (1 << 27)) as i32;
            assert_eq!([small, -small].map(scaled_square_by_parts), [scaled_square(small); 2]);
            let a = (word % LARGEST_FACTOR as u32) as i32;
            for b in words.clone().map(|b| (b % 0x4001_0000) as i32) {
                assert_eq!(
                    [a, -a].map(|a| product_by_halves(a, b)),
                    [a, -a].map(|a| high_product(a, b))
                );
            }
        }
    }
}
