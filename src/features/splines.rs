//! A local basis, for a curve of unknown form.

use super::{DifferentiableMap, FeatureMap};
use crate::error::{Error, Result, literal};
use crate::identity::Identity;
use crate::input::{entries, entries_mut, vector};
use crate::linalg::{At, dot};
use crate::scalar::{Real, const_ops, real};
use core::array;
use core::ops::RangeInclusive;
use nalgebra::SVector;

/// A curve that is straight between the knots may still bend beyond them, by this share of its steepest rise.
const LEAST_BEND: f64 = 0.25;

/// The natural cubic B-splines on F knots, of one input: F smooth bumps that add up to 1.
///
/// Their sums are cubics between the knots, and straight lines beyond the first and the last. Each weight
/// is about the curve's value near its knot, so a prior variance is the square of how far the curve may
/// stray. Weights that rise give a curve that rises everywhere. Costs O(F).
///
/// The truth need not go on straight, so beyond the knots the band of a linear or a dynamic model grows with the
/// square of the distance. A [`FromFeatures`](crate::kernel::FromFeatures) kernel has only the features.
///
/// ```
/// use picogp::prelude::*;
///
/// let bumps = features::Splines::<f32, 8>::new(-10.0..=60.0);
/// let mut model = LinearModel::new(bumps, WeightPrior::variance(1.0), Noise::std_dev(0.01));
/// model.observe_all((-10..=60).map(|celsius| (celsius as f32, (celsius as f32 / 18.0).sin())))?;
/// assert!((model.predict(24.5).mean - (24.5_f32 / 18.0).sin()).abs() < 0.01);
/// # Ok::<(), picogp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Splines<T, const F: usize> {
    pub(crate) knots: [T; F],
}

impl<T: Real, const F: usize> Splines<T, F> {
    /// With the knots spread evenly over a range, ends included, for literals.
    ///
    /// # Panics
    /// Where [`try_new`](Self::try_new) returns an error.
    #[track_caller]
    pub const fn new(range: RangeInclusive<T>) -> Self {
        literal(Self::try_new(range))
    }

    /// With the knots spread evenly over a range, ends included.
    ///
    /// # Errors
    /// [`Error::InvalidRange`].
    pub const fn try_new(range: RangeInclusive<T>) -> Result<Self> {
        let width = const_ops::subtract(*range.end(), *range.start());
        let step = const_ops::divide(width, const { const_ops::constant((F - 1) as f64) });
        let (mut knots, mut steps, mut i) = ([*range.end(); F], T::ZERO, 0);
        while i + 1 < F {
            knots[i] = const_ops::add(*range.start(), const_ops::multiply(steps, step));
            (steps, i) = (const_ops::add(steps, T::ONE), i + 1);
        }
        Self::try_from_knots(knots)
    }

    /// With these knots, for literals.
    ///
    /// # Panics
    /// Where [`try_from_knots`](Self::try_from_knots) returns an error.
    #[track_caller]
    pub const fn from_knots(knots: [T; F]) -> Self {
        literal(Self::try_from_knots(knots))
    }

    /// With these knots, which can be closer where the curve bends more.
    ///
    /// # Errors
    /// [`Error::InvalidRange`] unless they are finite and each is above the one before.
    pub const fn try_from_knots(knots: [T; F]) -> Result<Self> {
        const { assert!(F >= 3, "splines need at least three knots") };
        let mut i = 1;
        while i < F {
            let step = const_ops::subtract(knots[i], knots[i - 1]);
            if !const_ops::is_positive(step)
                || !const_ops::is_finite(const_ops::subtract(knots[i], knots[0]))
            {
                return Err(Error::InvalidRange);
            }
            i += 1;
        }
        Ok(Self { knots })
    }

    /// The values and the slopes of all the features.
    fn values_and_slopes(&self, x: T) -> [[T; F]; 2] {
        let inside = x.at_least(self.knots[0]).at_most(self.knots[F - 1]);
        let piece = self.knots.iter().skip(1).take(F - 2).filter(|&&knot| knot <= inside).count();
        // The piece lies between the third and the fourth of these. The end knots repeat.
        let near: [T; 6] = array::from_fn(|i| *self.knots.at((piece + i).saturating_sub(2)));

        // Cox and de Boor's recurrence. Each spline of one degree is shared between two of the next.
        let (mut values, mut slopes) = ([T::ONE, T::ZERO, T::ZERO, T::ZERO], [T::ZERO; 4]);
        for degree in 1..4 {
            let (mut carried, mut carried_slope) = (T::ZERO, T::ZERO);
            for i in 0..degree {
                let (left, right) = (*near.at(3 + i - degree), *near.at(3 + i));
                let share = values[i] / (right - left);
                (values[i], slopes[i]) =
                    (carried + (right - inside) * share, carried_slope - share * real(3.0));
                (carried, carried_slope) = ((inside - left) * share, share * real(3.0));
            }
            (values[degree], slopes[degree]) = (carried, carried_slope);
        }
        let continued = array::from_fn(|i| values[i] + slopes[i] * (x - inside));
        [continued, slopes].map(|splines| self.folded(piece, splines))
    }

    /// From four of the F + 2 B-splines, counted from `first`, to the F features. The second from each
    /// end is shared between its neighbours so that the curve is straight at that end.
    fn folded(&self, first: usize, splines: [T; 4]) -> [T; F] {
        let inner_share = |end: T, next: T, third: T| (next - end) / ((next - end) + (third - end));
        let knots = &self.knots;
        let mut features = [T::ZERO; F];
        let mut add = |index: usize, value: T| features[index.min(F - 1)] += value;
        for (index, value) in (first..).zip(splines) {
            let (end, inner, share) = match index {
                1 => (0, 1, inner_share(knots[0], knots[1], knots[2])),
                _ if index == F => {
                    (F - 1, F - 2, inner_share(knots[F - 1], knots[F - 2], knots[F - 3]))
                }
                _ => (index.saturating_sub(1), 0, T::ZERO),
            };
            add(end, value * (T::ONE - share));
            add(inner, value * share);
        }
        features
    }
}

/// By how much the curve's rise may change from one spacing to the next.
#[cold]
fn sharpest_bend<T: Real>(weights: &[T]) -> T {
    let rises = weights.iter().zip(weights.iter().skip(1)).map(|(&left, &right)| right - left);
    let bends = rises.clone().zip(rises.clone().skip(1)).map(|(left, right)| (right - left).abs());
    let steepest = rises.map(T::abs).fold(T::ZERO, T::at_least);
    bends.fold(steepest * real(LEAST_BEND), T::at_least)
}

impl<T: Real, const F: usize> FeatureMap for Splines<T, F> {
    type Scalar = T;
    type Input = SVector<T, 1>;
    type Output = SVector<T, F>;

    fn features(&self, x: &SVector<T, 1>) -> SVector<T, F> {
        let [values, _] = self.values_and_slopes(entries(x)[0]);
        vector(values)
    }

    /// The curve may go on bending as sharply as it does anywhere between the knots.
    #[inline(always)]
    fn doubt_beyond(&self, x: &SVector<T, 1>, weights: &dyn Fn() -> SVector<T, F>) -> T {
        let (x, knots) = (entries(x)[0], &self.knots);
        let spacings = if x < knots[0] {
            (knots[0] - x) / (knots[1] - knots[0])
        } else if x > knots[F - 1] {
            (x - knots[F - 1]) / (knots[F - 1] - knots[F - 2])
        } else {
            return T::ZERO;
        };
        // The slope at the end is already off by half a spacing's bend, since the splines are straight there.
        sharpest_bend(entries(&weights())) * spacings * (spacings + T::ONE) * real(0.5)
    }

    fn identify(&self, identity: &mut Identity) {
        identity.name("splines").values(&self.knots);
    }
}

impl<T: Real, const F: usize> DifferentiableMap for Splines<T, F> {
    fn add_slope(&self, x: &SVector<T, 1>, weights: &SVector<T, F>, slope: &mut SVector<T, 1>) {
        let [_, slopes] = self.values_and_slopes(entries(x)[0]);
        entries_mut(slope)[0] += dot(&slopes, entries(weights));
    }
}
