//! A local basis, for a curve of unknown form.

use super::{DifferentiableMap, FeatureMap};
use crate::error::{Error, Result, literal};
use crate::identity::Identity;
use crate::input::{entries, entries_mut, vector};
use crate::linalg::{At, copy, dot, span};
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
/// The true curve need not go on straight, so beyond the knots the error band of a linear or a dynamic model grows with
/// the square of the distance. A [`FromFeatures`](crate::kernel::FromFeatures) kernel has only the features, and lacks
/// this extra growth.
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
    /// Creates splines with the knots spread evenly over a literal range, ends included.
    ///
    /// # Panics
    /// Where [`try_new`](Self::try_new) returns an error.
    #[track_caller]
    pub const fn new(range: RangeInclusive<T>) -> Self {
        literal(Self::try_new(range))
    }

    /// Creates splines with the knots spread evenly over a range, ends included.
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

    /// Creates splines from literal knots.
    ///
    /// # Panics
    /// Where [`try_from_knots`](Self::try_from_knots) returns an error.
    #[track_caller]
    pub const fn from_knots(knots: [T; F]) -> Self {
        literal(Self::try_from_knots(knots))
    }

    /// Creates splines from these knots, which can be closer where the curve bends more.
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

    /// The index of the first of the four B-splines that are not zero at `x`, and their values and slopes.
    #[inline(always)]
    fn values_and_slopes(&self, x: T) -> (usize, [[T; 4]; 2]) {
        let inside = x.at_least(self.knots[0]).at_most(self.knots[F - 1]);
        let (mut piece, mut pieces) = (0, F - 1);
        while pieces > 1 {
            let half = pieces / 2;
            piece += if *self.knots.at(piece + half) <= inside { half } else { 0 };
            pieces -= half;
        }
        // The piece lies between the third and the fourth of these. The end knots repeat.
        let near: [T; 6] = match span(&self.knots, piece.wrapping_sub(2), piece + 4).first_chunk() {
            Some(&near) => near,
            None => array::from_fn(|i| *self.knots.at((piece + i).saturating_sub(2))),
        };

        // Cox and de Boor's recurrence. Each spline of one degree is shared between two of the next.
        let (mut values, mut slopes) = ([T::ONE, T::ZERO, T::ZERO, T::ZERO], [T::ZERO; 4]);
        for degree in 1..4 {
            let (mut carried, mut carried_slope) = (-T::ZERO, T::ZERO);
            for i in 0..degree {
                let (left, right) = (*near.at(3 + i - degree), *near.at(3 + i));
                let share = values[i] / (right - left);
                (values[i], slopes[i]) =
                    (carried + (right - inside) * share, carried_slope - share * real(3.0));
                (carried, carried_slope) = ((inside - left) * share, share * real(3.0));
            }
            (values[degree], slopes[degree]) = (carried, carried_slope);
        }
        if x != inside {
            core::hint::cold_path();
            for i in 0..4 {
                values[i] += slopes[i] * (x - inside);
            }
        }
        (piece, [values, slopes])
    }

    /// Converts the values of four of the F + 2 B-splines, counted from `first`, to the F features. The second B-spline
    /// from each end is shared between its neighbours, so that the curve is straight at that end.
    #[inline(always)]
    fn folded(&self, first: usize, [mut a, mut b, mut c, mut d]: [T; 4]) -> [T; F] {
        // A literal zero would become a call of `memset`, which is slower than these few stores.
        #[expect(clippy::eq_op)]
        let (knots, mut features) = (&self.knots, [self.knots[0] - self.knots[0]; F]);
        if first >= 2
            && first + 3 < F
            && let Some(window) = features.get_mut(first - 1..first + 3)
        {
            copy(window, &[a, b, c, d]);
            return features;
        }
        let mut share_out = |spline: &mut T, inner: usize, [end, next, third]: [T; 3]| {
            let share = (next - end) / ((next - end) + (third - end));
            features[inner] += *spline * share;
            *spline *= T::ONE - share;
        };
        if first < 2 {
            share_out(if first == 0 { &mut b } else { &mut a }, 1, [knots[0], knots[1], knots[2]]);
        }
        if first + 3 >= F {
            let spline = if first + 3 == F { &mut d } else { &mut c };
            share_out(spline, F - 2, [knots[F - 1], knots[F - 2], knots[F - 3]]);
        }
        for (index, value) in (first..).zip([a, b, c, d]) {
            features[index.saturating_sub(1).min(F - 1)] += value;
        }
        features
    }
}

/// Returns the most by which the curve's rise may change from one knot spacing to the next.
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

    #[cfg_attr(unroll_states, inline(always))]
    fn features(&self, x: &SVector<T, 1>) -> SVector<T, F> {
        let (first, [values, _]) = self.values_and_slopes(entries(x)[0]);
        vector(self.folded(first, values))
    }

    /// Returns the doubt beyond the knots, where the curve may go on bending as sharply as it does
    /// anywhere between them.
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
        let (first, [_, slopes]) = self.values_and_slopes(entries(x)[0]);
        entries_mut(slope)[0] += dot(&self.folded(first, slopes), entries(weights));
    }
}
