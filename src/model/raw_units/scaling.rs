//! Converting one input or target between the sensor's own units and a model's.

use super::Transform;
use crate::error::{Error, Result, ensure, literal};
use crate::identity::Identity;
use crate::model::{Inverse, Prediction, invert};
use crate::scalar::{Real, const_ops, remainder};
use core::ops::RangeInclusive;

/// How a raw value becomes the number that a model sees: (transform(raw) − center) / scale.
///
/// See [`RawUnits`](super::RawUnits).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scaling<T> {
    transform: Option<Transform>,
    /// The transform takes (raw − origin)/unit.
    origin: T,
    unit: T,
    scale: T,
    /// The centre over the scale. Dividing before subtracting keeps the widest range from overflowing.
    shift: T,
}

impl<T: Real> Scaling<T> {
    /// A scaling without a transform, for literals. A `scale` that is a power of two costs no digits.
    ///
    /// # Panics
    /// Where [`try_new`](Self::try_new) returns an error.
    #[track_caller]
    pub const fn new(center: T, scale: T) -> Self {
        literal(Self::try_new(center, scale))
    }

    /// Like [`new`](Self::new), but for values that are known only at run time.
    ///
    /// # Errors
    /// [`Error::InvalidScaling`].
    pub const fn try_new(center: T, scale: T) -> Result<Self> {
        let shift = const_ops::divide(center, scale);
        if const_ops::is_positive(scale) && const_ops::is_finite(shift) {
            Ok(Self { transform: None, origin: T::ZERO, unit: T::ONE, scale, shift })
        } else {
            Err(Error::InvalidScaling)
        }
    }

    /// Puts raw values through a transform first. The centre and the scale are then of the transformed values.
    #[must_use]
    pub const fn after(self, transform: Transform) -> Self {
        Self { transform: Some(transform), ..self }
    }

    /// Makes the transform apply to (raw − `origin`)/`unit`. For example, 1/x can then work in kelvins where the raw
    /// value is in °C. The unit can be a converter's full scale, or a full turn.
    ///
    /// # Panics
    /// Unless the origin is finite and the unit positive.
    #[must_use]
    #[track_caller]
    pub const fn measured_from(self, origin: T, unit: T) -> Self {
        let is_valid = const_ops::is_finite(origin) && const_ops::is_positive(unit);
        literal(ensure(is_valid, Error::InvalidScaling));
        Self { origin, unit, ..self }
    }

    /// Wraps a raw angle into the one turn that starts at the origin. A value that is not an angle stays as it is.
    #[inline(always)]
    pub fn within_a_turn(&self, raw: T) -> T {
        if self.is_an_angle() { self.untransformed(self.transformed(raw)) } else { raw }
    }

    /// The model's number for a raw value, or NaN outside the domain of the transform.
    #[inline(always)]
    pub fn to_model(&self, raw: T) -> T {
        self.transformed(raw) / self.scale - self.shift
    }

    /// The raw value for a model's number, or NaN if there is none.
    #[inline(always)]
    pub fn to_raw(&self, scaled: T) -> T {
        self.untransformed((scaled + self.shift) * self.scale)
    }

    /// How far the raw value moves for one of the model's units, at `raw`.
    #[inline(always)]
    pub fn stretch(&self, raw: T) -> T {
        self.transform.map_or(self.scale, |transform| {
            self.scale * self.unit * transform.stretch(self.in_units(raw))
        })
    }

    /// Returns the raw mean of a model's `prediction`, and the factor that converts its standard
    /// deviations to raw units.
    #[inline(always)]
    pub fn raw_mean_and_stretch(&self, prediction: &Prediction<T>) -> (T, T) {
        let mean = self.to_raw(prediction.mean);
        let Some(transform) = self.transform else { return (mean, self.scale) };
        let variance = prediction.observed_variance() * self.scale * self.scale;
        (mean, self.scale * self.unit * transform.typical_stretch(self.in_units(mean), variance))
    }

    /// Runs [`invert`](crate::invert) along the input that has this scaling. The `range` and the arguments of the two
    /// functions are in raw units. The search is among the transformed values, where the curve is smooth.
    ///
    /// # Errors
    /// Those of [`invert`](crate::invert) and [`Transform::undo_inverse`].
    #[inline]
    pub fn invert(
        &self,
        reading: T,
        range: RangeInclusive<T>,
        mean: impl Fn(T) -> T,
        std_dev: impl Fn(T) -> T,
    ) -> Result<Inverse<T>> {
        let [first, last] = [range.start(), range.end()].map(|&end| self.transformed(end));
        let range =
            if self.transform == Some(Transform::Reciprocal) { last..=first } else { first..=last };
        let raw = |transformed| self.untransformed(transformed);
        let found = invert(reading, range, |x| mean(raw(x)), |x| std_dev(raw(x)))?;
        let Some(transform) = self.transform else { return Ok(found) };
        let Inverse { value, std_dev } = transform.undo_inverse(found)?;
        Ok(Inverse { value: value * self.unit + self.origin, std_dev: std_dev * self.unit })
    }

    /// The variance, in the model's units, of a reading of `raw` whose noise has this raw `variance`.
    pub(super) fn noise_to_model(&self, raw: T, variance: T) -> T {
        // A square root's stretch is zero at zero, but noise takes a reading about one deviation away from there.
        let is_root = self.transform == Some(Transform::Sqrt);
        let stretch =
            self.stretch(if is_root { raw.at_least(self.origin + variance.sqrt()) } else { raw });
        if variance == T::ZERO {
            T::ZERO
        } else {
            (variance / stretch / stretch).at_most(T::LARGEST)
        }
    }

    #[inline(always)]
    pub(crate) fn is_an_angle(&self) -> bool {
        self.transform == Some(Transform::Angle)
    }

    /// The model's number for a raw angle, in the turn that is nearest to the `expected` number.
    pub(crate) fn scaled_near(&self, raw: T, expected: T) -> T {
        expected + remainder(self.to_model(raw) - expected, T::ONE / self.scale)
    }

    pub(crate) fn identify(&self, identity: &mut Identity) {
        let transform = self.transform.map_or(0, |transform| transform as usize + 1);
        identity.count(transform).values(&[self.scale, self.shift, self.origin, self.unit]);
    }

    #[inline(always)]
    fn in_units(&self, raw: T) -> T {
        (raw - self.origin) / self.unit
    }

    #[inline(always)]
    fn transformed(&self, raw: T) -> T {
        self.transform.map_or(raw, |transform| transform.apply(self.in_units(raw)))
    }

    #[inline(always)]
    fn untransformed(&self, value: T) -> T {
        self.transform
            .map_or(value, |transform| transform.undo_mean(value) * self.unit + self.origin)
    }
}
