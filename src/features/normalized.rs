//! Centring and scaling inputs on their way into a feature map.

use super::{DifferentiableMap, FeatureMap};
use crate::error::{Error, Result, literal};
use crate::identity::Identity;
use crate::input::{entries, entries_mut, vector};
use crate::scalar::{Real, const_ops};
use core::array;
use core::ops::RangeInclusive;
use nalgebra::SVector;

/// Wraps another map, and centres and scales its inputs so that each input's range becomes −1 to 1.
///
/// In `f32` a narrow range far from zero, such as 1000 to 1010, needs this. Inputs outside the
/// range are fine. The model's weights belong to the normalised inputs.
///
/// ```
/// use picogp::{FeatureMap, features::{Normalized, Quadratic}};
///
/// let map = Normalized::new(Quadratic::new(), [1000.0..=1010.0_f32]);
/// assert_eq!(map.features(&[1000.0].into()).as_slice(), [1.0, -1.0, 1.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Normalized<M: FeatureMap, const D: usize = 1> {
    pub(crate) map: M,
    pub(crate) ranges: [[M::Scalar; 2]; D],
    /// Each range's centre and half its width.
    frames: [[M::Scalar; 2]; D],
}

impl<T: Real, M: FeatureMap<Scalar = T, Input = SVector<T, D>>, const D: usize> Normalized<M, D> {
    /// Wraps `map` for inputs in these ranges. It is meant for literal ranges.
    ///
    /// # Panics
    /// Where [`try_new`](Self::try_new) returns an error.
    #[track_caller]
    pub const fn new(map: M, ranges: [RangeInclusive<T>; D]) -> Self {
        let ends = ends(&ranges);
        Self { map, ranges: ends, frames: literal(frames(ends)) }
    }

    /// Wraps `map` for inputs in these ranges, which may be known only at run time.
    ///
    /// # Errors
    /// [`Error::InvalidRange`].
    pub fn try_new(map: M, ranges: [RangeInclusive<T>; D]) -> Result<Self> {
        let ranges = ends(&ranges);
        Ok(Self { map, ranges, frames: frames(ranges)? })
    }

    #[inline(always)]
    fn normalize(&self, x: &SVector<T, D>) -> SVector<T, D> {
        vector(array::from_fn(|i| (entries(x)[i] - self.frames[i][0]) / self.frames[i][1]))
    }
}

const fn ends<T: Real, const D: usize>(ranges: &[RangeInclusive<T>; D]) -> [[T; 2]; D] {
    let (mut ends, mut i) = ([[T::ZERO; 2]; D], 0);
    while i < D {
        ends[i] = [*ranges[i].start(), *ranges[i].end()];
        i += 1;
    }
    ends
}

const fn frames<T: Real, const D: usize>(mut ranges: [[T; 2]; D]) -> Result<[[T; 2]; D]> {
    let mut i = 0;
    while i < D {
        let [low, high] = ranges[i];
        let half_width =
            const_ops::multiply(const_ops::subtract(high, low), const_ops::constant(0.5));
        if !const_ops::is_positive(half_width) {
            return Err(Error::InvalidRange);
        }
        ranges[i] = [const_ops::subtract(high, half_width), half_width];
        i += 1;
    }
    Ok(ranges)
}

impl<T: Real, M, const D: usize> FeatureMap for Normalized<M, D>
where
    M: FeatureMap<Scalar = T, Input = SVector<T, D>>,
{
    type Scalar = T;
    type Input = SVector<T, D>;
    type Output = M::Output;

    #[inline]
    fn features(&self, x: &SVector<T, D>) -> M::Output {
        self.map.features(&self.normalize(x))
    }

    #[inline(always)]
    fn doubt_beyond(&self, x: &SVector<T, D>, weights: &dyn Fn() -> M::Output) -> T {
        self.map.doubt_beyond(&self.normalize(x), weights)
    }

    fn identify(&self, identity: &mut Identity) {
        self.map.identify(identity.name("normalized").values(self.ranges.as_flattened()));
    }
}

impl<T: Real, M, const D: usize> DifferentiableMap for Normalized<M, D>
where
    M: DifferentiableMap<Scalar = T, Input = SVector<T, D>>,
{
    fn add_slope(&self, x: &SVector<T, D>, weights: &M::Output, slope: &mut SVector<T, D>) {
        let mut inner = vector([T::ZERO; D]);
        self.map.add_slope(&self.normalize(x), weights, &mut inner);
        for (i, slope) in entries_mut(slope).iter_mut().enumerate() {
            *slope += entries(&inner)[i] / self.frames[i][1];
        }
    }
}
