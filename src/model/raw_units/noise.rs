//! A target's noise in raw units: constant, or a curve.

use crate::error::{Error, Result};
use crate::scalar::{Real, const_ops};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum RawNoise<T: 'static> {
    Variance(T),
    /// Raw standard deviations at places along a scaled input or, for `None`, along the scaled mean.
    Curve {
        input: Option<usize>,
        points: &'static [[T; 2]],
    },
}

impl<T: Real> RawNoise<T> {
    /// Makes a noise curve. It refuses places that do not rise, and deviations that are not positive.
    pub const fn curve(input: Option<usize>, points: &'static [[T; 2]]) -> Result<Self> {
        let (mut is_valid, mut i) = (!points.is_empty(), 0);
        while i < points.len() {
            let [place, std_dev] = points[i];
            is_valid &= const_ops::is_finite(place) && const_ops::is_positive(std_dev);
            is_valid &=
                i == 0 || const_ops::is_positive(const_ops::subtract(place, points[i - 1][0]));
            i += 1;
        }
        if is_valid { Ok(Self::Curve { input, points }) } else { Err(Error::InvalidNoise) }
    }

    /// The raw variance at these scaled inputs, where the target has this scaled value.
    #[inline(always)]
    pub fn variance_at(&self, inputs: &[T], target: T) -> T {
        match *self {
            Self::Variance(variance) => variance,
            Self::Curve { input, points } => {
                let place = input.and_then(|input| inputs.get(input)).map_or(target, |&x| x);
                let std_dev = interpolate(points, place);
                std_dev * std_dev
            }
        }
    }
}

/// Interpolates linearly between the `points`, and stays level beyond the first and the last.
fn interpolate<T: Real>(points: &[[T; 2]], place: T) -> T {
    let mut value = points.first().map_or(T::ZERO, |first| first[1]);
    for (&[left, before], &[right, after]) in points.iter().zip(points.iter().skip(1)) {
        if place > left {
            value = before + (after - before) * ((place.at_most(right) - left) / (right - left));
        }
    }
    value
}
