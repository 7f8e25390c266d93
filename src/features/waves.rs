//! Sines and cosines beside another map's features, for a curve with cycles.

use super::{DifferentiableMap, FeatureMap};
use crate::error::{Error, Result, literal};
use crate::identity::Identity;
use crate::input::{entries, entries_mut, vector};
use crate::linalg::At;
use crate::scalar::{Real, const_ops, real, sin_pi};
use core::array;
use core::f64::consts::TAU;
use nalgebra::SVector;

/// Another map's features, and then a sine and a cosine of one input for each of K frequencies: F in all.
///
/// An encoder's error is a curve that these features suit, with a whole number of cycles in a turn.
///
/// ```
/// use picogp::prelude::*;
///
/// // An offset, and the first two harmonics of a turn of 360°.
/// let level = features::Monomials::<f32, 1, 0, 1>::new();
/// let waves = features::Waves::<_, 2, 5>::new(level, 0, [1.0 / 360.0, 2.0 / 360.0]);
/// let mut model = LinearModel::new(waves, WeightPrior::variance(1.0), Noise::std_dev(0.001));
/// model.observe_all((0..8).map(|step| 45.0 * step as f32).map(|at| (at, at.to_radians().sin())))?;
/// assert!((model.predict(390.0).mean - 0.5).abs() < 0.001);
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waves<M: FeatureMap, const K: usize, const F: usize> {
    pub(crate) map: M,
    pub(crate) input: usize,
    pub(crate) frequencies: [M::Scalar; K],
}

impl<T: Real, M, const D: usize, const G: usize, const K: usize, const F: usize> Waves<M, K, F>
where
    M: FeatureMap<Scalar = T, Input = SVector<T, D>, Output = SVector<T, G>>,
{
    /// Adds waves to `map`, along the input of index `input`. The `frequencies` are literals, in
    /// cycles for each unit of that input.
    ///
    /// # Panics
    /// Where [`try_new`](Self::try_new) returns an error.
    #[track_caller]
    pub const fn new(map: M, input: usize, frequencies: [T; K]) -> Self {
        literal(Self::check(input, &frequencies));
        Self { map, input, frequencies }
    }

    /// Like [`new`](Self::new), but for values that are known only at run time.
    ///
    /// # Errors
    /// [`Error::IndexOutOfRange`], or [`Error::InvalidPeriod`] for a frequency that is not positive and finite.
    pub fn try_new(map: M, input: usize, frequencies: [T; K]) -> Result<Self> {
        Self::check(input, &frequencies).map(|()| Self { map, input, frequencies })
    }

    const fn check(input: usize, frequencies: &[T; K]) -> Result<()> {
        const { assert!(F == G + 2 * K, "F must count the map's features, and two for each wave") };
        let mut i = 0;
        while i < K {
            if !const_ops::is_positive(frequencies[i]) {
                return Err(Error::InvalidPeriod);
            }
            i += 1;
        }
        if input < D { Ok(()) } else { Err(Error::IndexOutOfRange) }
    }

    /// Returns the wave of this `index` among the 2K sines and cosines, advanced by `quarters` quarter cycles.
    fn wave(&self, x: &SVector<T, D>, index: usize, quarters: usize) -> T {
        let cycles = *self.frequencies.at(index / 2) * *entries(x).at(self.input);
        sin_pi(cycles + cycles + T::from_count(index % 2 + quarters) * real(0.5))
    }
}

fn of_the_map<T: Real, const G: usize, const F: usize>(all: &SVector<T, F>) -> SVector<T, G> {
    vector(array::from_fn(|i| *entries(all).at(i)))
}

impl<T: Real, M, const D: usize, const G: usize, const K: usize, const F: usize> FeatureMap
    for Waves<M, K, F>
where
    M: FeatureMap<Scalar = T, Input = SVector<T, D>, Output = SVector<T, G>>,
{
    type Scalar = T;
    type Input = SVector<T, D>;
    type Output = SVector<T, F>;

    fn features(&self, x: &SVector<T, D>) -> SVector<T, F> {
        let own = self.map.features(x);
        vector(array::from_fn(|i| match entries(&own).get(i) {
            Some(&feature) => feature,
            None => self.wave(x, i.saturating_sub(G), 0),
        }))
    }

    #[inline(always)]
    fn doubt_beyond(&self, x: &SVector<T, D>, weights: &dyn Fn() -> SVector<T, F>) -> T {
        self.map.doubt_beyond(x, &|| of_the_map(&weights()))
    }

    fn identify(&self, identity: &mut Identity) {
        identity.name("waves").count(self.input).values(&self.frequencies);
        self.map.identify(identity);
    }
}

impl<T: Real, M, const D: usize, const G: usize, const K: usize, const F: usize> DifferentiableMap
    for Waves<M, K, F>
where
    M: DifferentiableMap<Scalar = T, Input = SVector<T, D>, Output = SVector<T, G>>,
{
    fn add_slope(&self, x: &SVector<T, D>, weights: &SVector<T, F>, slope: &mut SVector<T, D>) {
        self.map.add_slope(x, &of_the_map(weights), slope);
        for (index, &weight) in entries(weights).iter().skip(G).enumerate() {
            let rate = *self.frequencies.at(index / 2) * real(TAU);
            if let Some(along) = entries_mut(slope).get_mut(self.input) {
                *along += weight * rate * self.wave(x, index, 1);
            }
        }
    }
}
