//! What a unit is like before it has a reading of its own: the fit, and the ways in which it may differ from that.

use super::belief::Belief;
use crate::error::{Error, Result, ensure};
use crate::linalg::At;
use crate::model::{Prediction, Scaling};
use crate::scalar::{Real, real};

/// The most modes: the shift of the earlier readings, six of a fleet, and two of the shape.
pub(super) const MODES: usize = 9;

/// No real sensor is this many half spans from its fit. Such a reading is refused, since it could make a sum overflow.
pub(super) const FARTHEST: f64 = 1e4;

/// A term of a mode: the mode's index, a power of the fit's scaled mean, a power of each scaled input, and a factor.
type Term<T, const D: usize> = (u8, u8, [u8; D], T);

/// The fit's two functions, in raw units: the first gives a whole prediction, and the second only the mean.
type Fit<T, const D: usize> = (fn([T; D]) -> Prediction<T>, fn([T; D]) -> T);

/// What `picogp export --learnable` writes for a [`Unit`](super::Unit) to start from.
///
/// A unit's curve is the fit's, plus a weighted sum of a few *modes*: an offset, a gain and some bends, or the ways in
/// which the units of a fleet differed. Each mode is a polynomial, in units in which the target runs from −1 to 1.
#[derive(Clone, Copy, Debug)]
pub struct UnitPrior<T: 'static, const D: usize> {
    predict: fn([T; D]) -> Prediction<T>,
    predict_mean: fn([T; D]) -> T,
    pub(super) inputs: [Scaling<T>; D],
    pub(super) target: Scaling<T>,
    pub(crate) columns: &'static [&'static str],
    terms: &'static [Term<T, D>],
    /// Modes 1 to `usual_modes` have weights with a prior deviation of 1. The later modes change the shape.
    usual_modes: usize,
    /// For a fleet, the variance between units that its modes leave out.
    pub(super) fleet_rest: Option<T>,
    /// The least and the greatest deviation of a change of the shape, or of the offset over time.
    pub(super) changes: [T; 2],
    /// An offset or a gain may act on the sensor's input or on the target, which on a bent curve are not the same. So
    /// the shape's deviation is at least these times the weights of modes 1 and 2.
    pub(super) bends: [T; 2],
}

/// The fit and the modes at one input, in scaled units.
#[derive(Clone, Copy)]
pub(super) struct Place<T> {
    pub mean: T,
    pub modes: [T; MODES],
    /// The variance of the curve that no mode can learn. `noise` is the variance of a reading's noise.
    pub doubt: T,
    pub noise: T,
}

impl<T: Real, const D: usize> UnitPrior<T, D> {
    /// Builds the prior from format 1 of exported source. docs/formats.md lists the arguments.
    pub const fn v1(
        (predict, predict_mean): Fit<T, D>,
        (inputs, target): ([Scaling<T>; D], Scaling<T>),
        columns: &'static [&'static str],
        (terms, usual_modes): (&'static [Term<T, D>], usize),
        fleet_rest: Option<T>,
        [changes, bends]: [[T; 2]; 2],
    ) -> Self {
        Self {
            predict,
            predict_mean,
            inputs,
            target,
            columns,
            terms,
            usual_modes,
            fleet_rest,
            changes,
            bends,
        }
    }

    pub(super) fn scaled(&self, mut x: [T; D]) -> [T; D] {
        x.iter_mut().zip(&self.inputs).for_each(|(x, scaling)| *x = scaling.to_model(*x));
        x
    }

    /// Returns the place at `x` with its doubt and its noise left at zero. The mean may be NaN.
    pub(super) fn place_of_the_mean(&self, x: [T; D]) -> Place<T> {
        self.place_at(x, (self.predict_mean)(x))
    }

    pub(super) fn place(&self, x: [T; D]) -> Result<Place<T>> {
        ensure(self.scaled(x).iter().all(|x| x.is_finite()), Error::NonFiniteInput)?;
        let Prediction { mean, variance, noise_variance, .. } = (self.predict)(x);
        // Under a square-root transform the stretch vanishes at zero, so the divisor needs a floor.
        let stretch = self.target.stretch(mean).at_least(noise_variance.sqrt());
        let place = Place {
            doubt: self.fleet_rest.unwrap_or(variance / stretch / stretch),
            noise: noise_variance / stretch / stretch,
            ..self.place_at(x, mean)
        };
        ensure(place.size().is_finite(), Error::Overflow).map(|()| place)
    }

    fn place_at(&self, x: [T; D], raw_mean: T) -> Place<T> {
        let (x, mean, mut modes) =
            (self.scaled(x), self.target.to_model(raw_mean), [T::ZERO; MODES]);
        let times = |product: T, (&factor, &power): (&T, &u8)| {
            (0..power).fold(product, |product, _| product * factor)
        };
        for (mode, of_mean, powers, factor) in self.terms {
            if let Some(sum) = modes.get_mut(usize::from(*mode)) {
                *sum += x.iter().zip(powers).fold(times(*factor, (&mean, of_mean)), times);
            }
        }
        Place { mean, modes, doubt: T::ZERO, noise: T::ZERO }
    }

    /// How far a raw `reference` lies above the fit. For an angle, that is the shorter way round.
    pub(super) fn residual(&self, place: &Place<T>, reference: T) -> T {
        let scaled = match self.target.is_an_angle() {
            true => self.target.scaled_near(reference, place.mean),
            false => self.target.to_model(reference),
        };
        scaled - place.mean
    }

    /// Returns the place and the residual of a reading, or an error if the reading cannot be learnt.
    pub(super) fn locate(&self, x: [T; D], reference: T) -> Result<(Place<T>, T)> {
        let is_too_far =
            |cause| if cause == Error::Overflow { Error::AbsurdReading } else { cause };
        let place = self.place(x).map_err(is_too_far)?;
        let residual = self.residual(&place, reference);
        ensure(residual.is_finite(), Error::NonFiniteTarget)?;
        let is_near = place.size() + residual.abs() < real(FARTHEST);
        ensure(is_near, Error::AbsurdReading).map(|()| (place, residual))
    }

    /// The variance of each mode's weight: none for the shift, 1 for a usual mode, and `shape` for the rest.
    pub(super) const fn variances(&self, shape: T) -> [T; MODES] {
        let (mut variances, mut mode) = ([T::ZERO; MODES], 1);
        while mode < MODES {
            variances[mode] = if mode <= self.usual_modes { T::ONE } else { shape };
            mode += 1;
        }
        variances
    }

    /// The belief before any reading, which allows for no change of shape.
    pub(super) const fn belief(&self) -> Belief<T> {
        Belief::new(self.variances(T::ZERO))
    }
}

impl<T: Real> Place<T> {
    fn size(&self) -> T {
        let own = self.mean.abs() + self.doubt + self.noise;
        (0..MODES).fold(own, |sum, mode| sum + self.modes.at(mode).abs())
    }
}
